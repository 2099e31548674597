"""Stretches of one movement, cut from labelled recordings to train on.

A label often covers more than its movement: a file of 30 lunges may hold a pause, a chat and some
stretching too. Where the repetitions were counted, the counter finds them and the rest is dropped.
No model takes part, so nothing learnt from one person passes to another.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from fitmotion.arrays import Floats
from fitmotion.exercises import NONE
from fitmotion.imu.labelled import Label, Labelled
from fitmotion.imu.resample import RATE_HZ
from fitmotion.imu.series import movement_series
from fitmotion.imu.windows import WINDOW
from fitmotion.movement.repetitions import Repetition, find_repetitions, learn_pattern
from fitmotion.movement.runs import split_at_pauses, true_runs
from fitmotion.movement.tempo import best_period_s, periods
from training.datasets.public import ABANDONED

_COUNT_TOLERANCE = 0.25
_LEAST_SHARE_OF_LABEL = 0.15
_LEAST_STRENGTH = 0.1


@dataclass(frozen=True)
class Bout:
    """At least a window of one movement with no gap. `period_s` is NaN where it is not known."""

    source: str
    person: str
    exercise: str
    samples: Floats
    period_s: float


def bouts_of(item: Labelled) -> Iterator[Bout]:
    """Yield the recording's labelled movements, and the rests between them as `none`."""
    samples = item.recording.samples
    for exercise, start_s, end_s, period_s in _spans(item):
        span = samples[round(start_s * RATE_HZ) : round(end_s * RATE_HZ)]
        for first, last in true_runs(~np.isnan(span[:, 0])):
            if last - first >= WINDOW:
                yield Bout(item.source, item.person, exercise, span[first:last], period_s)


def _spans(item: Labelled) -> Iterator[tuple[str, float, float, float]]:
    rest_from_s = 0.0
    for label in sorted(item.labels, key=lambda label: label.start_s):
        yield NONE, rest_from_s, label.start_s, np.nan
        rest_from_s = label.end_s
        if label.exercise == ABANDONED:
            continue
        span = item.recording.samples[round(label.start_s * RATE_HZ) : round(label.end_s * RATE_HZ)]
        series = movement_series(span)
        chains = [] if label.exercise == NONE else _counted_chains(series, label)
        for chain in chains:
            period_s = float(np.median(np.diff([rep.middle_s for rep in chain])))
            start_s, end_s = label.start_s + chain[0].start_s, label.start_s + chain[-1].end_s
            yield label.exercise, start_s, end_s, period_s
        if not chains:
            uncounted = label.reps is None and label.exercise != NONE
            own_period_s = best_period_s(series, RATE_HZ) if uncounted else None
            yield label.exercise, label.start_s, label.end_s, own_period_s or np.nan
    yield NONE, rest_from_s, item.recording.duration_s, np.nan


def _counted_chains(series: Floats, label: Label) -> list[list[Repetition]]:
    """Return unbroken runs of repetitions, at the tempo that best agrees with the label's count."""
    if not (reps := label.reps):
        return []
    duration_s = label.end_s - label.start_s
    even_s = duration_s / reps
    candidates_s = [
        period.seconds
        for period in periods(series, RATE_HZ)
        if period.strength > _LEAST_STRENGTH
        and _LEAST_SHARE_OF_LABEL < period.seconds / even_s < 1 + _COUNT_TOLERANCE
    ]
    counts = [
        find_repetitions(series, RATE_HZ, pattern)
        for period_s in (*candidates_s, even_s)
        if (pattern := learn_pattern(series, RATE_HZ, period_s, (0, duration_s)))
    ]
    best = min(counts, key=lambda found: abs(len(found) - reps), default=[])
    if abs(len(best) - reps) > _COUNT_TOLERANCE * reps:
        return []
    usual_s = float(np.median([rep.end_s - rep.start_s for rep in best]))
    return [chain for chain in split_at_pauses(best, 1.2 * usual_s) if len(chain) > 1]
