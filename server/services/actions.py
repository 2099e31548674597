"""The library of standard actions, as one person sees it: built in, taught, and their coach's."""

import re
from collections.abc import Sequence
from itertools import zip_longest
from typing import IO, Annotated

from msgspec import Meta, Struct
from msgspec.structs import asdict, replace

from fitmotion.errors import InvalidInputError, NotFoundError, TooLargeError
from fitmotion.exercises import NONE, checked_slug
from fitmotion.exercises.catalogue import Exercise, Placement, Text, builtin, builtin_slugs
from fitmotion.imu.recording import Recording
from fitmotion.store import Collection, Store
from server.services.accounts import User
from server.services.classes import Classes
from server.services.media import Demonstration, Media
from server.services.skeletons import Skeletons
from serving.imu import TASK
from serving.lessons import Lessons
from serving.registry import Registry
from serving.teaching import Taught

_MOST_ACTIONS = 200

Name = Annotated[str, Meta(max_length=60)]
Lines = Annotated[str, Meta(max_length=2000)]


class Action(Exercise, frozen=True, kw_only=True):
    """With `has_standard`, sets of it were recorded, and form is scored against those."""

    demonstration: Demonstration | None = None
    has_standard: bool = False


class Wording(Struct, frozen=True):
    """A coach's own words, with a cue or mistake to a line. Either language may be left empty."""

    name_en: Name = ""
    name_zh: Name = ""
    cues_en: Lines = ""
    cues_zh: Lines = ""
    mistakes_en: Lines = ""
    mistakes_zh: Lines = ""
    placement: Placement = "hand"


class _Own(Struct, frozen=True):
    slug: str
    wording: Wording | None = None
    demonstration: Demonstration | None = None
    tempo_s: float | None = None


class Actions:
    def __init__(
        self,
        store: Store,
        registry: Registry,
        lessons: Lessons,
        classes: Classes,
        skeletons: Skeletons,
    ) -> None:
        self._registry = registry
        self._lessons = lessons
        self._classes = classes
        self._skeletons = skeletons
        self._own = Collection(store, "actions", _Own)
        self.media = Media(store)

    def library(self, user: User) -> dict[str, Action]:
        teachers = self._classes.teachers(user.id)
        taught = self._lessons.keys(teachers)
        own = {each.slug: each for teacher in teachers for each in self._own.scan(teacher)}
        slugs = {*builtin_slugs(), *self._registry.live_manifest(TASK).labels, *taught, *own}
        return {
            slug: _action(own.get(slug) or _Own(slug), slug in taught)
            for slug in sorted(slugs - {NONE}, key=lambda slug: (slug not in own, slug))
        }

    def action(self, user: User, slug: str) -> Action:
        if found := self.library(user).get(slug):
            return found
        raise NotFoundError("there is no such exercise")

    def owned_by(self, coach: User) -> list[str]:
        return [each.slug for each in self._own.scan(coach.id)]

    def add(self, coach: User, name: str) -> str:
        """Return the slug of the exercise with this name, which is added if there is none."""
        slug, known = self._slug_for(coach, name)
        if not known:
            self._change(coach, slug, wording=Wording(name.strip()))
        return slug

    def claim(self, coach: User, slug: str) -> None:
        """Note that the coach added something to this exercise, which `delete` then removes."""
        self._change(coach, slug)

    def describe(self, coach: User, slug: str, wording: Wording) -> None:
        if not (wording.name_en + wording.name_zh).strip():
            raise InvalidInputError("name: it is needed in at least one language")
        self._change(coach, slug, wording=wording)

    def demonstrate(self, coach: User, slug: str, file: IO[bytes] | None) -> None:
        """Replace the coach's video or picture, or with None remove it."""
        before = self._own.get(f"{coach.id}/{slug}")
        self._change(coach, slug, demonstration=file and self.media.add(file))
        self.media.delete(before.demonstration if before else None)

    def teach(self, coach: User, name: str, recordings: Sequence[Recording]) -> Taught:
        """Teach the exercise with this name or slug. If that is refused, nothing is added."""
        slug, known = self._slug_for(coach, name)
        taught = self._lessons.teach(coach.id, slug, recordings)
        named = {} if known else {"wording": Wording(name.strip())}
        self._change(coach, slug, tempo_s=taught.tempo_s, **named)
        return taught

    def delete(self, coach: User, slug: str) -> None:
        """Remove all that the coach added to an exercise. A built-in one goes back to as it was."""
        own = self._own.get(f"{coach.id}/{slug}")
        if own is None:
            raise NotFoundError("you have added nothing to this exercise")
        if slug in self._lessons.of(coach.id):
            self._lessons.forget(coach.id, slug)
        self._skeletons.delete_standard(coach, slug)
        self.media.delete(own.demonstration)
        self._own.delete(f"{coach.id}/{slug}")

    def _slug_for(self, coach: User, name: str) -> tuple[str, bool]:
        library, wanted = self.library(coach), name.strip().casefold()
        for slug, action in library.items():
            if wanted in (slug, action.name.en.casefold(), action.name.zh.casefold()):
                return slug, True
        slug = checked_slug(re.sub(r"\W+", " ", name))
        if slug == NONE:
            raise InvalidInputError(f"name: {NONE} stands for no exercise; choose another")
        return slug, slug in library

    def _change(self, coach: User, slug: str, **fields: object) -> None:
        key = f"{coach.id}/{slug}"
        if self._own.get(key) is None and len(self._own.ranks(coach.id)) >= _MOST_ACTIONS:
            raise TooLargeError(f"a coach may keep {_MOST_ACTIONS} actions; delete one first")
        self._own.insert(key, _Own(slug), owner=coach.id)
        self._own.update(key, lambda own: replace(own, **fields))


def _action(own: _Own, has_standard: bool) -> Action:
    fields = asdict(builtin(own.slug) or Exercise(name=Text(own.slug, own.slug)))
    if words := own.wording:
        fields |= {
            "name": _texts(words.name_en, words.name_zh)[0],
            "cues": _texts(words.cues_en, words.cues_zh),
            "mistakes": _texts(words.mistakes_en, words.mistakes_zh),
            "placement": words.placement,
        }
    fields["tempo_s"] = own.tempo_s or fields["tempo_s"]
    return Action(**fields, demonstration=own.demonstration, has_standard=has_standard)


def _texts(english: str, chinese: str) -> list[Text]:
    """Pair the lines. One that has no translation stands for both languages."""
    lines = ([*filter(None, map(str.strip, text.splitlines()))] for text in (english, chinese))
    return [Text(en or zh, zh or en) for en, zh in zip_longest(*lines)]
