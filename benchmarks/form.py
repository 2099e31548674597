"""Correct, too fast or too small? Each repetition of uci-physical-therapy, from one sensor."""

from itertools import pairwise
from pathlib import Path

import numpy as np

from benchmarks.folds import datasets_folder
from benchmarks.output import Figures
from fitmotion.imu.recording import Recording, Stream
from fitmotion.imu.series import movement_series
from fitmotion.imu.traces import phone_traces
from fitmotion.movement.form import Verdict
from fitmotion.movement.repetitions import Repetition
from fitmotion.movement.standard import Standard
from serving.imu import TASK, analyze
from serving.registry import starter
from serving.teaching import Lesson, learn, repertoire_of

PEOPLE = {"development": ("s1", "s2"), "test": ("s3", "s4", "s5")}
_RATE_HZ = 25
_BLOCKS: tuple[Verdict, ...] = ("correct", "too-fast", "too-small")
_BLOCK_EDGES_S = (0, 100, 155, np.inf)
"""The authors began the three blocks of ten at fixed times, with rest around these."""
_REPS = 10


def form_scores(group: str) -> Figures:
    """The standard is the person's one correct template, and the repetitions are found by us.

    A repetition that is missed, or found too many, counts as wrong in `form_accuracy`.
    """
    right = judged = owed = 0
    for person in PEOPLE[group]:
        for folder in sorted((datasets_folder() / "uci-physical-therapy" / person).iterdir()):
            for truth, verdicts in zip(_BLOCKS, _verdicts(folder), strict=True):
                right += verdicts.count(truth)
                judged += len(verdicts)
                owed += max(len(verdicts), _REPS)
    return {
        "form_accuracy": right / owed,
        "form_accuracy_of_those_found": right / judged,
        "form_always_correct": 1 / len(_BLOCKS),
    }


def _verdicts(folder: Path) -> list[list[Verdict]]:
    times = np.loadtxt(folder / "template_times.txt", delimiter=";", skiprows=1)
    start_s, end_s = times[0, 1:] / _RATE_HZ
    session = _recording(folder, "template_session.txt")
    traces = phone_traces(movement_series(session.samples), [Repetition(start_s, end_s, 1)])
    lesson = Lesson("drill", [session.between(start_s, end_s)], Standard.of([traces]))
    known = repertoire_of(starter(TASK), [lesson], [learn(lesson, starter(TASK))])
    marked = [
        (repetition.middle_s, marks.verdict)
        for each in analyze(known, _recording(folder, "test.txt"), "drill").sets
        if each.form is not None
        for repetition, marks in zip(each.repetitions, each.form.repetitions, strict=True)
    ]
    return [
        [verdict for time_s, verdict in marked if start_s <= time_s < end_s]
        for start_s, end_s in pairwise(_BLOCK_EDGES_S)
    ]


def _recording(folder: Path, name: str) -> Recording:
    rows = np.loadtxt(next(folder.glob(f"u*/{name}")), delimiter=";", skiprows=1)
    time_s = rows[:, 0] / _RATE_HZ
    return Recording.from_streams(Stream(time_s, rows[:, 1:4]), Stream(time_s, rows[:, 4:7]))
