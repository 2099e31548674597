"""A workout's life: opened, fed with batches, finished and read. Each step can be repeated."""

import time
from collections.abc import Iterator
from itertools import islice

from msgspec import Struct
from msgspec.structs import replace

from fitmotion.errors import ConflictError, InvalidInputError, NotFoundError
from fitmotion.imu.batches import Batch
from fitmotion.imu.labelled import GYM, Label, Labelled, person_key
from fitmotion.imu.units import Source
from fitmotion.imu.windows import window_starts
from fitmotion.movement.sets import Set
from fitmotion.store import Collection, Store
from server.services.accounts import User
from server.services.corrections import checked_correction, corrected, with_correction
from server.services.uploads import Receipt, Uploads
from serving.imu import TASK, Gap, analyze
from serving.registry import Registry

_MOST_MISSING_LISTED = 1000


class Workout(Struct, frozen=True):
    """What was declared when the workout was opened. `exercise` is set if it is guided."""

    id: str
    athlete: str
    source: Source
    exercise: str | None
    opened_at: float


class Result(Struct, frozen=True, kw_only=True):
    """A workout and what was found in it; there are no sets until it is `finished`.

    `complete` says that the phone declared how many batches it sent and that exactly those are
    here. `error` says why the motion could not be judged. Times in `sets` and `gaps` are seconds
    from the first accelerometer reading; `opened_at` is Unix time.
    """

    id: str
    source: Source
    exercise: str | None
    opened_at: float
    finished: bool = False
    complete: bool = False
    batches: int = 0
    model: str | None = None
    duration_s: float = 0.0
    sets: list[Set] = []
    gaps: list[Gap] = []
    error: str | None = None


class _Ending(Struct, frozen=True):
    """`result` is as the model found it: corrections are laid over it whenever it is read."""

    declared_batches: int | None
    result: Result
    corrections: list[Label] = []

    @property
    def corrected(self) -> Result:
        return replace(self.result, sets=corrected(self.result.sets, self.corrections))


class Workouts:
    def __init__(self, store: Store, registry: Registry) -> None:
        self._registry = registry
        self._uploads = Uploads(store, registry)
        self._workouts = Collection(store, "workouts", Workout)
        # Apart from the workout, which every batch reads and which must therefore stay small.
        self._endings = Collection(store, "results", _Ending)

    def open(
        self, user: User, key: str, source: Source, exercise: str | None
    ) -> tuple[Result, bool]:
        """Return the workout as it stands, and whether this call made it."""
        workout = Workout(key, user.id, source, exercise, time.time())
        if self._workouts.insert(key, workout, owner=user.id, rank=workout.opened_at):
            return _blank(workout), True
        stored = self._own(user, key)
        if (stored.source, stored.exercise) != (source, exercise):
            raise ConflictError("this workout is already open, with another source or exercise")
        return self.result(user, key), False

    def add_batch(self, user: User, key: str, seq: int, sent: bytes, batch: Batch) -> Receipt:
        workout = self._own(user, key)
        self._uploads.add(key, seq, sent, batch)
        return self._uploads.catch_up(key, workout.source, workout.exercise)

    def finish(self, user: User, key: str, batches: int | None) -> Result:
        """Analyse the whole workout. Without `batches`, take whatever has arrived."""
        workout = self._own(user, key)
        stored = set(self._uploads.numbers(key))
        absent = (seq for seq in range(batches or 0) if seq not in stored)
        if missing := list(islice(absent, _MOST_MISSING_LISTED)):
            raise ConflictError(
                f"batches: {batches} were declared and some are missing, from {missing[0]}",
                missing=missing,
            )
        return self._ended(workout, batches)

    def result(self, user: User, key: str) -> Result:
        workout = self._own(user, key)
        if self._endings.get(key) is None:
            return replace(_blank(workout), batches=len(self._uploads.numbers(key)))
        return self._ended(workout, None)

    def recent(self, user: User, before: float | None, limit: int) -> list[Result]:
        """Return the user's workouts, newest first, unfinished ones among them."""
        workouts = self._workouts.scan(user.id, below=before, descending=True, limit=limit)
        return [self.result(user, workout.id) for workout in workouts]

    def correct(self, user: User, key: str, label: Label) -> Result:
        """Say what was really done in a span of a finished workout; `none` strikes a set out."""
        result = self.result(user, key)
        if not result.finished or result.error:
            raise ConflictError("only a workout that was finished and analysed can be corrected")
        label = checked_correction(label, result.duration_s)
        return self._endings.update(
            key,
            lambda ending: replace(ending, corrections=with_correction(ending.corrections, label)),
        ).corrected

    def training_items(self, user: User) -> Iterator[Labelled]:
        """Yield each span that a person confirmed or corrected, if the athlete has agreed to that.

        Nothing is copied, so withdrawing consent or deleting a workout takes it out of training.
        """
        for workout in self._workouts.scan(user.id) if user.training_consent else ():
            ending = self._endings.get(workout.id)
            if ending and ending.corrections and not ending.result.error:
                whole = self._uploads.recording(workout.id, workout.source)
                for label in ending.corrections:
                    part = whole.between(label.start_s, label.end_s)
                    if len(window_starts(part.samples)):
                        person = person_key(user.name)
                        yield Labelled.whole(
                            GYM, person, workout.id, part, label.exercise, label.reps
                        )

    def _ended(self, workout: Workout, declared: int | None) -> Result:
        """Return the stored result, analysing afresh if batches have come since it was made."""

        def up_to_date(ending: _Ending) -> _Ending:
            numbers, result = self._uploads.numbers(workout.id), ending.result
            if not result.finished or result.batches != len(numbers):
                result = replace(self._analysed(workout), finished=True, batches=len(numbers))
            count = ending.declared_batches if declared is None else declared
            complete = count is not None and numbers == list(range(count))
            return replace(
                ending, declared_batches=count, result=replace(result, complete=complete)
            )

        return self._endings.update(
            workout.id, up_to_date, default=lambda: _Ending(None, _blank(workout))
        ).corrected

    def _analysed(self, workout: Workout) -> Result:
        try:
            recording = self._uploads.recording(workout.id, workout.source)
        except InvalidInputError as error:
            return replace(_blank(workout), error=str(error))
        found = analyze(self._registry.live(TASK), recording, workout.exercise)
        return replace(
            _blank(workout),
            model=found.model,
            duration_s=found.duration_s,
            sets=found.sets,
            gaps=found.gaps,
        )

    def _own(self, user: User, key: str) -> Workout:
        workout = self._workouts.get(key)
        if workout is None or workout.athlete != user.id:
            raise NotFoundError("you have no workout with this id")
        return workout


def _blank(workout: Workout) -> Result:
    return Result(
        id=workout.id, source=workout.source, exercise=workout.exercise, opened_at=workout.opened_at
    )
