"""Routines that a coach gives out, and how much of each has been counted."""

import secrets
import time
from collections import Counter
from collections.abc import Iterable, Sequence

from msgspec import Struct

from fitmotion.errors import InvalidInputError, NotFoundError, TooLargeError
from fitmotion.exercises.catalogue import Step
from fitmotion.store import Collection, Store
from server.services.accounts import User
from server.services.results import Result

MOST_STEPS = 20
_MOST_PLANS = 30


class Plan(Struct, frozen=True):
    """With no `athletes` it is for the whole class, and for those who join later."""

    id: str
    name: str
    steps: list[Step]
    athletes: list[str]
    given_at: float

    def is_for(self, athlete: User) -> bool:
        return not self.athletes or athlete.id in self.athletes

    def ticks(self, recent: Iterable[Result]) -> list[bool]:
        """Say which steps are done. What was counted for one step is not counted for the next.

        `recent` is the past week's workouts, so that a plan comes round again.
        """
        counted = Counter[str]()
        for result in recent:
            for each in result.sets if result.started_at >= self.given_at else ():
                counted[each.exercise] += each.reps or round(each.end_s - each.start_s)
        ticks = []
        for step in self.steps:
            # A hold is timed from when the athlete has settled, a few seconds into its step.
            counted[step.exercise] -= step.reps or round(0.85 * step.hold_s)
            ticks.append(counted[step.exercise] >= 0)
        return ticks


class Plans:
    def __init__(self, store: Store) -> None:
        self._plans = Collection(store, "plans", Plan)

    def of(self, coach_id: str) -> list[Plan]:
        return list(self._plans.scan(coach_id, descending=True))

    def give(self, coach: User, name: str, steps: list[Step], athletes: Sequence[User]) -> None:
        if not name.strip():
            raise InvalidInputError("name: a plan needs one")
        if not 0 < len(steps) <= MOST_STEPS or not all(each.reps or each.hold_s for each in steps):
            raise InvalidInputError(f"steps: a plan needs 1 to {MOST_STEPS}, each with an amount")
        if len(self._plans.ranks(coach.id)) >= _MOST_PLANS:
            raise TooLargeError(f"a coach may keep {_MOST_PLANS} plans; delete one first")
        chosen = [athlete.id for athlete in athletes]
        plan = Plan(secrets.token_hex(8), name.strip(), steps, chosen, time.time())
        self._plans.insert(f"{coach.id}/{plan.id}", plan, owner=coach.id, rank=plan.given_at)

    def delete(self, coach: User, key: str) -> None:
        if not self._plans.delete(f"{coach.id}/{key}"):
            raise NotFoundError("you have no such plan")

    def delete_all(self, coach: User) -> None:
        self._plans.delete_owned(coach.id)
