"""Sets found, named and counted in whole recordings, by models that never met the person."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from fitmotion.exercises import NONE
from fitmotion.imu.labelled import Label, Labelled
from fitmotion.movement.sets import Set
from training.datasets.public import ABANDONED, OTHER_PREFIX

_USUAL_REPS = 10


@dataclass(frozen=True)
class Outcome:
    item: Labelled
    sets: list[Set]


def scores(outcomes: Sequence[Outcome]) -> dict[str, float]:
    """Score the outcomes of ulift's workouts, and of the one-exercise files of the other sets."""
    ulift, hiit, cara = (
        [outcome for outcome in outcomes if outcome.item.source == source]
        for source in ("ulift", "wechat-hiit", "cara")
    )
    chores = [outcome for outcome in cara if is_chore(outcome.item)]
    cara = [outcome for outcome in cara if not is_chore(outcome.item)]
    return _workout_scores(ulift) | {
        "hiit_named": share(map(named, hiit)),
        "hiit_within_1": share(map(counted, hiit)),
        "cara_named": share(map(named, cara)),
        "cara_within_1": share(map(counted, cara)),
        "chores_ignored": share(not outcome.sets for outcome in chores),
    }


def pairs(outcome: Outcome) -> list[tuple[Label, Set | None]]:
    """Give each real set the found one that overlaps it by over half of the longer of the two."""
    return [
        (label, next((found for found in outcome.sets if _overlap(label, found) > 0.5), None))
        for label in outcome.item.labels
        if label.exercise != ABANDONED
    ]


def named(outcome: Outcome) -> bool:
    """Say whether the exercise with most repetitions is the file's. No set at all is wrong."""
    reps = Counter[str]()
    for found in outcome.sets:
        reps[found.exercise] += found.reps
    return bool(reps) and reps.most_common(1)[0][0] == outcome.item.labels[0].exercise


def names_right(outcome: Outcome) -> list[bool]:
    """Say of each real set whether it was both found and named right."""
    if outcome.item.source != "ulift":
        return [named(outcome)]
    return [
        found is not None and found.exercise == label.exercise for label, found in pairs(outcome)
    ]


def counted(outcome: Outcome) -> bool:
    """Say whether all the repetitions found in a file, whatever their name, are within 1."""
    return within_1(outcome.item.labels[0], sum(found.reps for found in outcome.sets))


def share(flags: Iterable[bool]) -> float:
    return float(np.mean(list(flags)))


def _workout_scores(outcomes: Sequence[Outcome]) -> dict[str, float]:
    paired = [pair for outcome in outcomes for pair in pairs(outcome)]
    hits = [(label, found) for label, found in paired if found]
    claimed = sum(
        not any(
            label.exercise == ABANDONED and _overlap(label, found) > 0
            for label in outcome.item.labels
        )
        or any(found is hit for _, hit in hits)
        for outcome in outcomes
        for found in outcome.sets
    )
    # A set that was not found counts as miscounted.
    right = [(label, within_1(label, found.reps if found else 0)) for label, found in paired]
    return {
        "set_recall": len(hits) / len(paired),
        "set_precision": len(hits) / max(claimed, 1),
        "sets_named": share(label.exercise == found.exercise for label, found in hits),
        "ulift_within_1": share(flag for _, flag in right),
        "ulift_within_1_not_10": share(flag for label, flag in right if label.reps != _USUAL_REPS),
    }


def within_1(label: Label, reps: int) -> bool:
    return label.reps is not None and abs(reps - label.reps) <= 1


def _overlap(label: Label, found: Set) -> float:
    shared_s = min(label.end_s, found.end_s) - max(label.start_s, found.start_s)
    return shared_s / max(label.end_s - label.start_s, found.end_s - found.start_s)


def is_chore(item: Labelled) -> bool:
    exercise = item.labels[0].exercise
    return exercise == NONE or exercise.startswith(OTHER_PREFIX)
