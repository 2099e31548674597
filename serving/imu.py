"""The phone pipeline: windows to names, and a recording to its sets."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from fitmotion.arrays import Floats, Ints
from fitmotion.exercises.catalogue import is_timed
from fitmotion.imu.recording import Recording
from fitmotion.imu.resample import RATE_HZ
from fitmotion.imu.series import LEAST_SWING_MS2, STEADY_MS2, movement_series
from fitmotion.imu.traces import phone_traces
from fitmotion.imu.windows import HOP, WINDOW, cut_windows, window_starts
from fitmotion.movement.evidence import Evidence
from fitmotion.movement.form import judge
from fitmotion.movement.holds import find_holds
from fitmotion.movement.runs import true_runs
from fitmotion.movement.sets import Movement, Set, find_sets
from fitmotion.movement.standard import Standard
from serving.model import Model, in_blocks

TASK = "imu"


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


@dataclass(frozen=True)
class Repertoire:
    """What one person's motion is judged by: a model with its lessons, and the standards.

    A lesson knows its move less well than a trained model would. So where the athlete has named
    one, the model in `guided` takes their word for it, as for an exercise that it has never met.
    The `signature` changes whenever the model or a lesson does.
    """

    model: Model
    standards: Mapping[str, Standard] = field(default_factory=dict)
    guided: Mapping[str, Model] = field(default_factory=dict)
    signature: str = ""

    def model_for(self, guide: str | None) -> Model:
        return self.guided.get(guide or "", self.model)


def predict(model: Model, windows: Floats) -> list[Prediction]:
    """Name each of the (n, 128, 6) windows by itself."""
    probabilities = model.runtime.run(windows)["probabilities"]
    return [
        Prediction(model.manifest.labels[best], round(float(row[best]), 4))
        for row, best in zip(probabilities, probabilities.argmax(axis=1), strict=True)
    ]


def analyze(known: Repertoire | Model, recording: Recording, guide: str | None = None) -> Analysis:
    """Find, name, count and score the sets. With a `guide`, each is taken to be that exercise."""
    known = Repertoire(known) if isinstance(known, Model) else known
    model, samples = known.model_for(guide), recording.samples
    if guide is not None and is_timed(guide):
        sets = find_holds(samples[:, :3], RATE_HZ, STEADY_MS2, guide)
    else:
        movement = movement_of(samples, observe(model, samples, window_starts(samples)), guide)
        sets = [_scored(each, movement.series, known) for each in find_sets(movement)]
    gaps = [Gap(a / RATE_HZ, b / RATE_HZ) for a, b in true_runs(np.isnan(samples[:, 0]))]
    return Analysis(model.manifest.version, recording.duration_s, sets, gaps)


def observe(model: Model, samples: Floats, starts: Ints, first_row: int = 0) -> Evidence:
    """Run the model on the windows at `starts`, where `samples` begins at row `first_row`."""
    outputs = in_blocks(model, partial(cut_windows, samples), starts)
    return Evidence(
        model.manifest.labels,
        HOP / RATE_HZ,
        (first_row + starts + WINDOW / 2) / RATE_HZ,
        *(outputs[name] for name in ("probabilities", "other", "period_s")),
    )


def movement_of(
    samples: Floats, evidence: Evidence, guide: str | None, first_row: int = 0
) -> Movement:
    series = movement_series(samples)
    return Movement(series, RATE_HZ, LEAST_SWING_MS2, evidence, guide, first_row / RATE_HZ)


def _scored(found: Set, series: Floats, known: Repertoire) -> Set:
    traces = phone_traces(series, found.repetitions)
    return replace(found, form=judge(traces, known.standards.get(found.exercise)))
