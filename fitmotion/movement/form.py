"""How well was a set done? Each repetition is held against a standard.

`_TOO_FAST` and `_TOO_SMALL` were chosen on the development people of docs/benchmarks.md. No public
set grades shape, steadiness or fading, so their scales are a matter of judgement.
"""

from typing import Literal, NamedTuple

import numpy as np
from msgspec import Struct

from fitmotion.arrays import Floats
from fitmotion.movement.standard import Standard, Traces

Cue = Literal["slower", "faster", "go-deeper", "follow-the-shape", "steadier", "finish-strong"]
Verdict = Literal["correct", "too-fast", "too-slow", "too-small"]

_TOO_FAST = 0.68
_TOO_SLOW = 1.7
_TOO_SMALL = 0.84
"""These three are shares of the standard's duration and range."""
_PASS_MARK = 70
_LEAST_REPS_TO_FADE = 6


class _Scale(NamedTuple):
    """A measure scores 100 up to `full`, and falls evenly through the pass mark at `passing`."""

    full: float
    passing: float

    def __call__(self, measures: Floats) -> Floats:
        shortfall = (measures - self.full) / (self.passing - self.full)
        return np.asarray(np.clip(100 - (100 - _PASS_MARK) * shortfall, 0, 100))


_HURRY = _Scale(np.log(0.87), np.log(_TOO_FAST))
_DAWDLE = _Scale(np.log(1.25), np.log(_TOO_SLOW))
_RANGE = _Scale(0.95, _TOO_SMALL)
_SHAPE = _Scale(0.9, 0.7)
_UNEVENNESS = _Scale(0.15, 0.45)
_FADING = _Scale(0.95, 0.8)


class Marks(Struct, frozen=True):
    """One repetition's scores, from 0 to 100, and its `curve` to draw over the standard's."""

    verdict: Verdict
    tempo: int | None
    range: int
    shape: int | None
    steadiness: int
    curve: list[int]


class Form(Struct, frozen=True):
    """A set's scores, from 0 to 100, and the one `cue` that matters most, if any does.

    With no recorded standard a set is scored `against` its own usual repetition. That shows
    whether it was even, but not whether its tempo or shape was right, so those are null.
    `stamina` falls as the range fades over the set.
    """

    score: int
    against: Literal["standard", "own-repetitions"]
    cue: Cue | None
    tempo: int | None
    range: int
    shape: int | None
    steadiness: int
    stamina: int | None
    standard_curve: list[int]
    repetitions: list[Marks]


def judge(traces: Traces, standard: Standard | None) -> Form:
    own = Standard.of([traces])
    held = standard or own
    curves = traces.aligned_to(held.curve)
    pace, reach = traces.durations_s / held.duration_s, traces.ranges / (held.range + 1e-9)
    unevenness = np.hypot(
        np.log(traces.durations_s / own.duration_s), 2 * (1 - _likeness(traces.curves, own.curve))
    )
    marks = {"range": _RANGE(reach), "steadiness": _UNEVENNESS(unevenness)}
    if standard is not None:
        marks["tempo"] = np.minimum(_HURRY(np.log(pace)), _DAWDLE(np.log(pace)))
        marks["shape"] = _SHAPE(_likeness(curves, held.curve))
    scores = {name: round(float(each.mean())) for name, each in marks.items()}
    if (third := len(reach) // 3) >= _LEAST_REPS_TO_FADE // 3:
        kept = np.median(reach[-third:]) / (np.median(reach[:third]) + 1e-9)
        scores["stamina"] = round(float(_FADING(kept)))

    columns = [
        marks[name].round().astype(int).tolist() if name in marks else [None] * len(reach)
        for name in ("tempo", "range", "shape", "steadiness")
    ]
    verdicts = map(_verdict, pace if standard else np.ones_like(pace), reach)
    lines = held.outline(np.concatenate([held.curve[None], curves])).round().astype(int).tolist()
    return Form(
        # The weakest part counts for half, so that one plain fault cannot hide among good marks.
        score=round((min(scores.values()) + sum(scores.values()) / len(scores)) / 2),
        against="standard" if standard else "own-repetitions",
        cue=_cue(scores, hurried=float(np.median(pace)) < 1),
        tempo=scores.get("tempo"),
        range=scores["range"],
        shape=scores.get("shape"),
        steadiness=scores["steadiness"],
        stamina=scores.get("stamina"),
        standard_curve=lines[0],
        repetitions=list(map(Marks, verdicts, *columns, lines[1:])),
    )


def _verdict(pace: float, reach: float) -> Verdict:
    # Speed first: what is rushed is often cut short too, and slowing down mends both.
    if pace < _TOO_FAST:
        return "too-fast"
    if reach < _TOO_SMALL:
        return "too-small"
    return "too-slow" if pace > _TOO_SLOW else "correct"


def _cue(scores: dict[str, int], *, hurried: bool) -> Cue | None:
    """Name the first fault in the order in which they are best mended."""
    cues: dict[str, Cue] = {
        "tempo": "slower" if hurried else "faster",
        "range": "go-deeper",
        "shape": "follow-the-shape",
        "stamina": "finish-strong",
        "steadiness": "steadier",
    }
    return next((cue for name, cue in cues.items() if scores.get(name, 100) < _PASS_MARK), None)


def _likeness(curves: Floats, curve: Floats) -> Floats:
    """Return the correlation of each of `curves` with `curve`, whatever their sizes."""
    curves, curve = curves - curves.mean(axis=1, keepdims=True), curve - curve.mean(axis=0)
    sizes = np.linalg.norm(curves, axis=(1, 2)) * np.linalg.norm(curve)
    return np.asarray((curves * curve).sum(axis=(1, 2)) / (sizes + 1e-9))
