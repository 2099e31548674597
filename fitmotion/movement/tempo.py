"""How long does one cycle take?"""

import math
from typing import NamedTuple

import numpy as np

from fitmotion.arrays import Floats
from fitmotion.movement.cycles import STEPS, in_steps, levelled

_OCTAVES_S = (0.43, 0.86, 1.7, 3.4, 6.9, 13.7)
"""Each is searched from 0.7 to 1.4 times itself: periods of 0.3 to 19 s in all."""
_LAGS = np.arange(round(STEPS * 0.7) - 1, round(STEPS * 1.4) + 2)
_LEAST_STRENGTH = 0.25
_NEARLY_AS_STRONG = 0.8
_HINT_WEIGHT = 2.0
"""Half or twice the hinted period must repeat better by about 1 to be preferred."""
_LEAN = 0.3
"""Hints run long by about this share: pauses stretch them, and no model has seen the fastest."""
_STRENGTH_OF_A_BARE_HINT = -0.2


class Period(NamedTuple):
    """A lag at which a series resembles itself, and how much: 1 is an exact repeat."""

    seconds: float
    strength: float


def best_period_s(series: Floats, rate_hz: float, hint_s: float | None = None) -> float | None:
    """Return the length of one repetition, or None if nothing repeats.

    The signal alone cannot say whether a left and a right lunge are one repetition or two. A
    rough `hint_s` from a model settles that; without one, the shortest clear period wins.
    """
    if hint_s is None:
        found = periods(series, rate_hz)
        strongest = max((period.strength for period in found), default=0)
        enough = max(_NEARLY_AS_STRONG * strongest, _LEAST_STRENGTH)
        return min((period.seconds for period in found if period.strength >= enough), default=None)
    found = periods(series, rate_hz, (0.7 * hint_s, 1.4 * hint_s))
    return max(
        [*found, Period(hint_s, _STRENGTH_OF_A_BARE_HINT)],
        key=lambda period: (
            period.strength - _HINT_WEIGHT * (math.log(period.seconds / hint_s) + _LEAN) ** 2
        ),
    ).seconds


def periods(
    series: Floats, rate_hz: float, octaves_s: tuple[float, ...] = _OCTAVES_S
) -> list[Period]:
    """Return the peaks of the autocorrelation.

    Each octave is searched at its own scale, where much faster and slower motion is filtered out.
    """
    found = []
    for octave_s in octaves_s:
        steps = in_steps(series, octave_s * rate_hz)
        lags = _LAGS[0.6 * len(steps) > _LAGS]
        if len(lags) < 3:
            break
        steps = levelled(steps)
        alike = np.array([np.vdot(steps[lag:], steps[:-lag]) for lag in lags])
        # Making up for only half of the lost overlap leaves a slight preference for short lags.
        alike /= (np.vdot(steps, steps) + 1e-9) * (1 - 0.5 * lags / len(steps))
        for peak in np.flatnonzero((alike[1:-1] > alike[:-2]) & (alike[1:-1] >= alike[2:])):
            before, top, after = alike[peak : peak + 3]
            lag = lags[peak + 1] + (before - after) / (2 * (before - 2 * top + after))
            found.append(Period(float(lag / STEPS * octave_s), float(top)))
    return found
