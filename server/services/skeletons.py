"""Skeleton recordings: a coach's standards, and athletes' attempts at them."""

import io
import secrets
import time
from collections.abc import Iterator

from msgspec import Struct

from fitmotion.errors import InvalidInputError, NotFoundError
from fitmotion.skeleton.posture import Cycles, PoseStandard
from fitmotion.skeleton.read import parse_skeleton
from fitmotion.skeleton.skeleton import Skeleton
from fitmotion.store import Collection, Store
from fitmotion.store.blobs import Blobs
from server.services.accounts import User
from server.services.classes import Classes
from serving.registry import Registry
from serving.skeleton import TASK, SkeletonAnalysis, analyze, shipped_standards

_PARTS = ("skeleton", "angles")
"""Only UI-PRMD has the second."""


class _Standard(Struct, frozen=True):
    slug: str
    standard: PoseStandard


class Attempt(Struct, frozen=True):
    """Enough to list it. The rest is in its `Review`."""

    id: str
    added_at: float
    exercise: str
    reps: int


class Review(Struct, frozen=True):
    """For each set, its repetitions' poses and the standard that they were held against."""

    analysis: SkeletonAnalysis
    cycles: list[Cycles]
    standards: list[PoseStandard | None]


class Skeletons:
    def __init__(self, store: Store, registry: Registry, classes: Classes) -> None:
        self._registry = registry
        self._classes = classes
        self._standards = Collection(store, "pose_standards", _Standard)
        self._attempts = Collection(store, "pose_attempts", Attempt)
        self._reviews = Collection(store, "pose_reviews", Review)
        self._files = Blobs(store, "pose_files")

    def standards(self, user: User) -> dict[str, PoseStandard]:
        own = (
            each
            for teacher in self._classes.teachers(user.id)
            for each in self._standards.scan(teacher)
        )
        return shipped_standards() | {each.slug: each.standard for each in own}

    def analyze(self, user: User, skeleton: Skeleton, guide: str | None) -> SkeletonAnalysis:
        return analyze(self._registry.live(TASK), skeleton, self.standards(user), guide)

    def set_standard(self, coach: User, slug: str, files: list[bytes]) -> None:
        skeleton = parse_skeleton(*files)
        sets = self.analyze(coach, skeleton, slug).sets
        if not sets:
            raise InvalidInputError("this recording has no clear repetition")
        standard = PoseStandard.of([(skeleton, max(sets, key=lambda each: each.reps).repetitions)])
        self._standards.put(f"{coach.id}/{slug}", _Standard(slug, standard), owner=coach.id)
        self._forget_files(f"{coach.id}/{slug}")
        self._keep_files(f"{coach.id}/{slug}", files)

    def delete_standard(self, coach: User, slug: str) -> None:
        self._standards.delete(f"{coach.id}/{slug}")
        self._forget_files(f"{coach.id}/{slug}")

    def add_attempt(self, athlete: User, files: list[bytes], guide: str | None) -> Attempt:
        skeleton, standards = parse_skeleton(*files), self.standards(athlete)
        found = self.analyze(athlete, skeleton, guide)
        attempt = Attempt(
            secrets.token_hex(8), time.time(), found.exercise, sum(each.reps for each in found.sets)
        )
        key = f"{athlete.id}/{attempt.id}"
        cycles = [Cycles.of(skeleton, each.repetitions) for each in found.sets]
        self._keep_files(key, files)
        self._reviews.insert(
            key, Review(found, cycles, [standards.get(each.exercise) for each in found.sets])
        )
        self._attempts.insert(key, attempt, owner=athlete.id, rank=attempt.added_at)
        return attempt

    def attempts(self, athlete: User, limit: int | None = None) -> Iterator[Attempt]:
        return self._attempts.scan(athlete.id, descending=True, limit=limit)

    def review(self, athlete: User, key: str) -> Review:
        if review := self._reviews.get(f"{athlete.id}/{key}"):
            return review
        raise NotFoundError("there is no such attempt")

    def delete_attempt(self, athlete: User, key: str) -> None:
        self._forget_files(f"{athlete.id}/{key}")
        self._reviews.delete(f"{athlete.id}/{key}")
        self._attempts.delete(f"{athlete.id}/{key}")

    def files(self, user: User) -> Iterator[tuple[str, bytes]]:
        """Yield each file as it was uploaded, under its standard's slug or its attempt's id."""
        names = [each.slug for each in self._standards.scan(user.id)] + [
            each.id for each in self.attempts(user)
        ]
        for name in (f"{name}/{part}" for name in names for part in _PARTS):
            if content := self._files.read(f"{user.id}/{name}"):
                yield name, content

    def erase(self, user: User) -> None:
        for each in self._standards.scan(user.id):
            self.delete_standard(user, each.slug)
        for attempt in self.attempts(user):
            self.delete_attempt(user, attempt.id)

    def _keep_files(self, key: str, files: list[bytes]) -> None:
        for part, content in zip(_PARTS, files, strict=False):
            self._files.write(f"{key}/{part}", io.BytesIO(content))

    def _forget_files(self, key: str) -> None:
        for part in _PARTS:
            self._files.delete(f"{key}/{part}")
