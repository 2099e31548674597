"""The built-in exercises, one file each in builtin/, and the routines that ship."""

from functools import cache
from pathlib import Path
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from fitmotion.exercises.figure import Figure

_HERE = Path(__file__).parent

Placement = Literal["hand", "wrist"]


class Text(Struct, frozen=True):
    en: str
    zh: str


class Exercise(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """`placement` is where the phone goes: the left hand, or a wrist strap.

    An exercise is counted, at about `tempo_s` a repetition, or else `timed`. `one_rep` says what
    counts as one where that is not plain.
    """

    name: Text
    placement: Placement = "hand"
    timed: bool = False
    tempo_s: float = 2.0
    one_rep: Text | None = None
    cues: list[Text] = []
    mistakes: list[Text] = []
    figure: Figure | None = None


class Step(Struct, frozen=True, forbid_unknown_fields=True):
    """So many `reps` of an exercise, or `hold_s` seconds of it, and then a rest."""

    exercise: str
    reps: Annotated[int, Meta(ge=0, le=1000)] = 0
    hold_s: Annotated[int, Meta(ge=0, le=3600)] = 0
    rest_s: Annotated[int, Meta(ge=0, le=3600)] = 0


class Routine(Struct, frozen=True):
    """A coach's plan also says which of its steps are `done`."""

    id: str
    name: Text
    steps: list[Step]
    done: list[bool] | None = None


@cache
def builtin_slugs() -> tuple[str, ...]:
    return tuple(sorted(path.stem for path in (_HERE / "builtin").glob("*.toml")))


def builtin(slug: str) -> Exercise | None:
    return _read(slug) if slug in builtin_slugs() else None


def is_timed(slug: str) -> bool:
    exercise = builtin(slug)
    return exercise is not None and exercise.timed


@cache
def builtin_routines() -> list[Routine]:
    content = (_HERE / "routines.toml").read_bytes()
    return msgspec.toml.decode(content, type=dict[str, list[Routine]])["routines"]


@cache
def _read(slug: str) -> Exercise:
    return msgspec.toml.decode((_HERE / "builtin" / f"{slug}.toml").read_bytes(), type=Exercise)
