"""A person's word on what was done. It points at a span of time, as recomputing renumbers sets."""

from collections.abc import Sequence

from msgspec.structs import replace

from fitmotion.errors import InvalidInputError, TooLargeError
from fitmotion.exercises import NONE, checked_slug
from fitmotion.imu.labelled import Label
from fitmotion.movement.repetitions import Repetition
from fitmotion.movement.sets import Set
from server.services.results import Result

MOST_CORRECTIONS = 500
MOST_REPS = 10_000
_SLACK_S = 0.5


def checked_correction(label: Label, result: Result) -> Label:
    """Return the label as it is stored. With no count given, it confirms the one that was found."""
    duration_s = result.duration_s
    if not 0 <= label.start_s < label.end_s <= duration_s + _SLACK_S:
        raise InvalidInputError(f"start_s, end_s: need a span within the workout's {duration_s} s")
    if label.reps is not None and not 0 <= label.reps <= MOST_REPS:
        raise InvalidInputError(f"reps: needs 0 to {MOST_REPS}; got {label.reps}")
    reps = len(_found_in(label, result.sets)) if label.reps is None else label.reps
    return replace(label, exercise=checked_slug(label.exercise), reps=reps)


def with_correction(corrections: Sequence[Label], label: Label) -> list[Label]:
    """Add a correction in place of any earlier one about the same time."""
    kept = [earlier for earlier in corrections if not _same_time(earlier, label)]
    if len(kept) >= MOST_CORRECTIONS:
        raise TooLargeError(f"a workout may have {MOST_CORRECTIONS} corrections")
    return [*kept, label]


def corrected(sets: Sequence[Set], corrections: Sequence[Label]) -> list[Set]:
    """Return the sets, with each correction standing in for those that it is about."""
    untouched = [each for each in sets if not any(_same_time(each, c) for c in corrections)]
    vouched = [_as_set(label, sets) for label in corrections if label.exercise != NONE]
    return sorted(untouched + vouched, key=lambda each: each.start_s)


def _found_in(label: Label, sets: Sequence[Set]) -> list[Repetition]:
    return [
        repetition
        for each in sets
        for repetition in each.repetitions
        if label.start_s <= repetition.middle_s <= label.end_s
    ]


def _as_set(label: Label, sets: Sequence[Set]) -> Set:
    reps = label.reps or 0
    same = next(
        (each for each in sets if (each.start_s, each.end_s) == (label.start_s, label.end_s)), None
    )
    form = same.form if same else None
    # A score against one exercise's standard says nothing about another exercise.
    if same and form and form.against == "standard" and same.exercise != label.exercise:
        form = None
    return Set(
        exercise=label.exercise,
        start_s=label.start_s,
        end_s=label.end_s,
        reps=reps,
        tempo_s=round((label.end_s - label.start_s) / max(reps, 1), 2),
        confidence=None,
        looks_like=None,
        repetitions=_found_in(label, sets),
        confirmed=True,
        form=form,
    )


def _same_time(one: Label | Set, other: Label) -> bool:
    """Say whether two spans share over half of the shorter one."""
    shared_s = min(one.end_s, other.end_s) - max(one.start_s, other.start_s)
    return 2 * shared_s > min(one.end_s - one.start_s, other.end_s - other.start_s)
