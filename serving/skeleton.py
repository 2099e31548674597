"""The skeleton pipeline: a clip to its name, and a recording to its sets and their joint angles."""

from collections.abc import Mapping
from functools import cache, partial

import numpy as np
from msgspec import Struct
from msgspec.structs import asdict

from fitmotion.arrays import Floats
from fitmotion.exercises import NONE
from fitmotion.movement.evidence import Evidence
from fitmotion.movement.repetitions import Repetition
from fitmotion.movement.runs import true_runs
from fitmotion.movement.sets import Movement, Set, find_sets
from fitmotion.skeleton.angles import movement_series
from fitmotion.skeleton.posture import PoseStandard, Posture, compare
from fitmotion.skeleton.skeleton import RATE_HZ, Skeleton, smoothed
from fitmotion.skeleton.windows import FRAMES, HOP_S, features, frames_at, window_spans
from fitmotion.store.packing import unpacker
from serving.bundle import STANDARDS, Manifest
from serving.model import Model, in_blocks
from serving.registry import starter

TASK = "skeleton"
_LEAST_SWING = 0.25
_LEAST_REPS = 2
_LONGEST_LONE_REPETITION_S = 8.0
_RETURNED = 0.5
"""A lone repetition ends this much nearer to its start than it went."""


class PoseSet(Set, frozen=True, kw_only=True):
    """`postures` has one for each repetition, where the exercise has a standard."""

    postures: list[Posture]


class SkeletonAnalysis(Struct, frozen=True):
    """`exercise` names the clip as a whole. With `flat`, the angles are as a 2D camera saw them."""

    model: str
    duration_s: float
    exercise: str
    confidence: float
    flat: bool
    sets: list[PoseSet]


@cache
def shipped_standards() -> dict[str, PoseStandard]:
    return unpacker(dict[str, PoseStandard])(starter(TASK).files[STANDARDS])


def windows_of(manifest: Manifest, skeleton: Skeleton, spans_s: Floats | None = None) -> Floats:
    spans_s = _spans(manifest, skeleton) if spans_s is None else spans_s
    times_s = np.linspace(spans_s[:, 0], spans_s[:, 1], FRAMES, axis=1)
    return features(frames_at(skeleton, times_s, int(manifest.settings["bodies"])))


def name_of(model: Model, skeleton: Skeleton) -> str:
    return _named(observe(model, skeleton))[0]


def analyze(
    model: Model,
    skeleton: Skeleton,
    standards: Mapping[str, PoseStandard],
    guide: str | None = None,
) -> SkeletonAnalysis:
    """Find, name and count the sets of the body that moves most, as for a phone."""
    evidence, series = observe(model, skeleton), movement_series(smoothed(skeleton.points[:, 0]))
    exercise, confidence = _named(evidence)
    sets = find_sets(
        Movement(series, RATE_HZ, _LEAST_SWING, evidence, guide, least_reps=_LEAST_REPS)
    )
    if not sets and (guide or exercise != NONE) and _is_one_repetition(series):
        end_s = round(skeleton.duration_s, 2)
        sure, whole = None if guide else confidence, Repetition(0, end_s, 1)
        sets = [Set(guide or exercise, 0, end_s, 1, end_s, sure, None, [whole])]
    if sets:
        longest = max(sets, key=lambda each: each.end_s - each.start_s)
        exercise, confidence = longest.exercise, longest.confidence or 0.0
    scored = [
        PoseSet(
            **asdict(each),
            postures=compare(skeleton, each.repetitions, standards[each.exercise])
            if each.exercise in standards
            else [],
        )
        for each in sets
    ]
    duration_s = round(skeleton.duration_s, 2)
    return SkeletonAnalysis(
        model.manifest.version, duration_s, exercise, confidence, skeleton.flat, scored
    )


def observe(model: Model, skeleton: Skeleton) -> Evidence:
    spans_s, labels = _spans(model.manifest, skeleton), model.manifest.labels
    cut = partial(windows_of, model.manifest, skeleton)
    shares = in_blocks(model, cut, spans_s)["probabilities"]
    if NONE not in labels:
        labels, shares = (*labels, NONE), np.pad(shares, [(0, 0), (0, 1)])
    # The first and last windows speak for the ends of the recording too, or a short set is cut.
    inner_s = spans_s.mean(axis=1)
    middles_s = np.unique(
        [
            *np.arange(HOP_S, inner_s[0], HOP_S),
            *inner_s,
            *np.arange(spans_s[-1, 1] - HOP_S, inner_s[-1], -HOP_S),
        ]
    )
    shares = shares[np.searchsorted(inner_s, middles_s).clip(0, len(shares) - 1)]
    # `none` here is other actions as much as rest, and the model makes no guess at the period.
    return Evidence(
        labels, HOP_S, middles_s, shares, shares[:, labels.index(NONE)] / 2, np.zeros(len(shares))
    )


def _spans(manifest: Manifest, skeleton: Skeleton) -> Floats:
    return window_spans(skeleton.duration_s, manifest.settings["window_s"])


def _named(evidence: Evidence) -> tuple[str, float]:
    best = np.log(evidence.probabilities + 1e-3).sum(axis=0).argmax()
    return evidence.labels[best], round(float(evidence.probabilities[:, best].mean()), 2)


def _is_one_repetition(series: Floats) -> bool:
    away = np.linalg.norm(series - series[0], axis=1)
    short = len(series) < _LONGEST_LONE_REPETITION_S * RATE_HZ
    once = len(true_runs(away > _RETURNED * away.max())) == 1
    return bool(
        short and once and away.max() > 3 * _LEAST_SWING and away[-1] < _RETURNED * away.max()
    )
