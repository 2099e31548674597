"""What recognition has learnt of each athlete. It is theirs alone, and goes with their account."""

import secrets
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

from msgspec import Struct

from fitmotion.imu.labelled import Label
from fitmotion.imu.recording import Recording
from fitmotion.store import Collection, Store
from server.services.results import Workout
from serving.adaptation import Example, Habits, example_of, learn_habits, with_habits
from serving.imu import Repertoire

_MOST_EXAMPLES = 60


class _Vouched(Struct, frozen=True):
    examples: list[Example]


class _Learnt(Struct, frozen=True):
    """`habits` hold for the repertoire with this `signature`; any other learns them afresh."""

    signature: str
    habits: Habits | None = None


class Adaptation:
    def __init__(self, store: Store) -> None:
        self._vouched = Collection(store, "vouched_sets", _Vouched)
        self._learnt = Collection(store, "habits", _Learnt)

    def adapted(self, known: Repertoire, athlete: str) -> Repertoire:
        learnt = self._learnt.get(athlete)
        if learnt is not None and learnt.signature != known.signature:
            learnt = self._learnt.update(athlete, lambda _: self._learn(known, athlete))
        if learnt is None or learnt.habits is None:
            return known
        return replace(known, model=with_habits(known.model, learnt.habits))

    def note(self, workout: Workout, recording: Recording, corrections: Sequence[Label]) -> None:
        """Replace what one workout teaches."""
        spans = (
            (each.exercise, recording.between(each.start_s, each.end_s))
            for each in corrections[-_MOST_EXAMPLES:]
        )
        vouched = _Vouched([example for span in spans if (example := example_of(*span))])
        self._vouched.put(workout.id, vouched, owner=workout.athlete, rank=workout.started_at)
        self._outdate(workout.athlete)

    def forget(self, workout: Workout) -> None:
        if self._vouched.delete(workout.id):
            self._outdate(workout.athlete)

    def reset(self, athlete: str) -> None:
        self._vouched.delete_owned(athlete)
        self._learnt.delete(athlete)

    def _outdate(self, athlete: str) -> None:
        self._learnt.put(athlete, _Learnt(secrets.token_hex(8)))

    def _learn(self, known: Repertoire, athlete: str) -> _Learnt:
        workouts = self._vouched.scan(athlete, descending=True, limit=_MOST_EXAMPLES)
        latest = islice(
            (each for workout in workouts for each in reversed(workout.examples)), _MOST_EXAMPLES
        )
        return _Learnt(known.signature, learn_habits(known.model, list(latest)[::-1]))
