"""The phone pipeline: windows to names, and a recording to its sets."""

import numpy as np
from msgspec import Struct

from fitmotion.arrays import Floats, Ints
from fitmotion.exercises.catalogue import is_timed
from fitmotion.imu.recording import Recording
from fitmotion.imu.resample import RATE_HZ
from fitmotion.imu.series import LEAST_SWING_MS2, STEADY_MS2, movement_series
from fitmotion.imu.windows import HOP, WINDOW, cut_windows, window_starts
from fitmotion.movement.evidence import Evidence
from fitmotion.movement.holds import find_holds
from fitmotion.movement.runs import true_runs
from fitmotion.movement.sets import Movement, Set, find_sets
from serving.model import Model

TASK = "imu"
_BLOCK = 256
"""Windows cut out at once, which bounds the memory that a long recording needs."""


class Prediction(Struct, frozen=True):
    exercise: str
    confidence: float


class Gap(Struct, frozen=True):
    """A time in which the accelerometer was silent. Nothing in it is counted."""

    start_s: float
    end_s: float


class Analysis(Struct, frozen=True):
    """What was done in a recording. Times run from its first accelerometer reading."""

    model: str
    duration_s: float
    sets: list[Set]
    gaps: list[Gap]


def predict(model: Model, windows: Floats) -> list[Prediction]:
    """Name each of the (n, 128, 6) windows by itself."""
    probabilities = model.runtime.run(windows)["probabilities"]
    return [
        Prediction(model.manifest.labels[best], round(float(row[best]), 4))
        for row, best in zip(probabilities, probabilities.argmax(axis=1), strict=True)
    ]


def analyze(model: Model, recording: Recording, guide: str | None = None) -> Analysis:
    """Find, name and count the sets. With a `guide`, every set is taken to be that exercise."""
    samples = recording.samples
    if guide is not None and is_timed(guide):
        sets = find_holds(samples[:, :3], RATE_HZ, STEADY_MS2, guide)
    else:
        evidence = observe(model, samples, window_starts(samples))
        sets = find_sets(movement_of(samples, evidence, guide))
    gaps = [Gap(a / RATE_HZ, b / RATE_HZ) for a, b in true_runs(np.isnan(samples[:, 0]))]
    return Analysis(model.manifest.version, recording.duration_s, sets, gaps)


def observe(model: Model, samples: Floats, starts: Ints, first_row: int = 0) -> Evidence:
    """Run the model on the windows at `starts`, where `samples` begins at row `first_row`."""
    blocks = [
        model.runtime.run(cut_windows(samples, block))
        for block in np.split(starts, range(_BLOCK, len(starts), _BLOCK))
    ]
    return Evidence(
        model.manifest.labels,
        HOP / RATE_HZ,
        (first_row + starts + WINDOW / 2) / RATE_HZ,
        *(
            np.concatenate([block[name] for block in blocks])
            for name in ("probabilities", "other", "period_s")
        ),
    )


def movement_of(
    samples: Floats, evidence: Evidence, guide: str | None, first_row: int = 0
) -> Movement:
    series = movement_series(samples)
    return Movement(series, RATE_HZ, LEAST_SWING_MS2, evidence, guide, first_row / RATE_HZ)
