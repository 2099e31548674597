"""A workout's life: opened, fed with batches, finished and read. Each step can be repeated."""

import time
from collections.abc import Callable, Iterator
from itertools import islice, takewhile

from msgspec.structs import asdict, replace

from fitmotion.errors import ConflictError, InvalidInputError, NotFoundError
from fitmotion.imu.labelled import GYM, Label, Labelled, person_key
from fitmotion.imu.recording import Recording
from fitmotion.imu.windows import window_starts
from fitmotion.store import Collection, Store
from server.services.accounts import User
from server.services.corrections import checked_correction, with_correction
from server.services.endings import Ending
from server.services.habits import Adaptation
from server.services.results import Result, Workout, blank_result
from server.services.uploads import Uploads
from serving.imu import Repertoire, analyze

_MOST_MISSING_LISTED = 1000


class Workouts:
    """Whoever holds a `Workout` may act on it, and `own` is where one is had."""

    def __init__(
        self, store: Store, repertoire_of: Callable[[str], Repertoire], adaptation: Adaptation
    ) -> None:
        """`repertoire_of` gives what an athlete, by id, is judged by."""
        self._repertoire_of = repertoire_of
        self._adaptation = adaptation
        self.uploads = Uploads(store, repertoire_of)
        self._workouts = Collection(store, "workouts", Workout)
        # Apart from the workout, which every batch reads and which must therefore stay small.
        self._endings = Collection(store, "results", Ending)

    def own(self, user: User, key: str) -> Workout:
        workout = self._workouts.get(key)
        if workout is None or workout.athlete != user.id:
            raise NotFoundError("there is no workout of yours with this id")
        return workout

    def of(
        self, user: User, before: float | None = None, limit: int | None = None
    ) -> Iterator[Workout]:
        """Yield the user's workouts, newest first, unfinished ones among them."""
        return self._workouts.scan(user.id, below=before, descending=True, limit=limit)

    def recent(self, user: User, within_s: float) -> list[Result]:
        """Return the summaries of the user's latest workouts, newest first."""
        since = time.time() - within_s
        workouts = takewhile(lambda workout: workout.started_at >= since, self.of(user))
        return list(map(self.summary, workouts))

    def open(self, user: User, workout: Workout) -> tuple[Result, bool]:
        """Return the workout as it stands, and whether this call made it."""
        if self._workouts.insert(workout.id, workout, owner=user.id, rank=workout.started_at):
            return blank_result(workout), True
        stored = self.own(user, workout.id)
        if (stored.source, stored.exercise) != (workout.source, workout.exercise):
            raise ConflictError("this workout is already open, with another source or exercise")
        return self.result(stored), False

    def finish(self, workout: Workout, batches: int | None) -> Result:
        """Analyse the whole workout. Without `batches`, take whatever has arrived."""
        stored = set(self.uploads.numbers(workout.id))
        absent = (seq for seq in range(batches or 0) if seq not in stored)
        if missing := list(islice(absent, _MOST_MISSING_LISTED)):
            raise ConflictError(
                f"batches: {batches} were declared and some are missing, from {missing[0]}",
                missing=missing,
            )
        result = self._ended(workout, batches)
        if result.complete:
            self.uploads.stop_following(workout.id)
        return result

    def result(self, workout: Workout) -> Result:
        if self._endings.get(workout.id) is None:
            return replace(blank_result(workout), batches=len(self.uploads.numbers(workout.id)))
        return self._ended(workout, None)

    def summary(self, workout: Workout) -> Result:
        """Return the result as last worked out, without each repetition: it is for lists."""
        ending = self._endings.get(workout.id)
        return self.result(workout) if ending is None else ending.summary

    def ending(self, workout: Workout) -> Ending | None:
        return self._endings.get(workout.id)

    def recording(self, workout: Workout) -> Recording:
        return self.uploads.recording(workout.id, workout.source)

    def correct(self, workout: Workout, label: Label) -> Result:
        """Say what was really done in a span of a finished workout; `none` strikes a set out."""
        result = self.result(workout)
        if not result.finished or result.error:
            raise ConflictError("only a workout that was finished and analysed can be corrected")
        label = checked_correction(label, result)
        ending = self._endings.update(
            workout.id,
            lambda ending: replace(ending, corrections=with_correction(ending.corrections, label)),
        )
        self._adaptation.note(workout, self.recording(workout), ending.corrections)
        return ending.result

    def comment(self, workout: Workout, text: str) -> None:
        if not self.result(workout).finished:
            raise ConflictError("only a finished workout can be commented on")
        self._endings.update(workout.id, lambda ending: replace(ending, comment=text.strip()))

    def delete(self, workout: Workout) -> None:
        # The workout's own record goes last, so that an interrupted deletion can be repeated.
        self._adaptation.forget(workout)
        self.uploads.delete(workout.id)
        self._endings.delete(workout.id)
        self._workouts.delete(workout.id)

    def training_items(self, user: User) -> Iterator[Labelled]:
        """Yield each span that a person confirmed or corrected, if the athlete has agreed to that.

        Nothing is copied, so withdrawing consent or deleting a workout takes it out of training.
        """
        for workout in self.of(user) if user.training_consent else ():
            ending = self._endings.get(workout.id)
            if ending is None or not ending.corrections or self.result(workout).error:
                continue
            whole, person = self.recording(workout), person_key(user.name)
            for label in ending.corrections:
                part = whole.between(label.start_s, label.end_s)
                if len(window_starts(part.samples)):
                    yield Labelled.whole(GYM, person, workout.id, part, label.exercise, label.reps)

    def _ended(self, workout: Workout, declared: int | None) -> Result:
        """Return the stored result, analysing afresh if batches have come since it was made."""

        def up_to_date(stored: Ending) -> Ending:
            ending, numbers = stored, self.uploads.numbers(workout.id)
            if not ending.found.finished or ending.found.batches != len(numbers):
                result, recording = self._analysed(workout)
                ending = ending.holding(
                    replace(result, finished=True, batches=len(numbers)), recording
                )
            count = ending.declared_batches if declared is None else declared
            found = replace(
                ending.found, complete=count is not None and numbers == list(range(count))
            )
            ending = replace(ending, declared_batches=count, found=found)
            return stored if declared is None and ending == stored else ending

        return self._endings.update(
            workout.id, up_to_date, default=lambda: Ending(blank_result(workout))
        ).result

    def _analysed(self, workout: Workout) -> tuple[Result, Recording | None]:
        try:
            recording = self.recording(workout)
        except InvalidInputError as error:
            return replace(blank_result(workout), error=str(error)), None
        found = analyze(self._repertoire_of(workout.athlete), recording, workout.exercise)
        return replace(blank_result(workout), **asdict(found)), recording
