"""A series seen at the scale of one cycle, so that slow and fast moves are treated alike."""

import numpy as np

from fitmotion.arrays import Floats

STEPS = 20
"""Steps to a cycle."""


def in_steps(series: Floats, cycle_rows: float) -> Floats:
    """Smooth and resample `series`, so that `cycle_rows` rows become `STEPS` steps.

    Step `i` is centred on row position `(i + 0.5) * cycle_rows / STEPS`.
    """
    step_rows = cycle_rows / STEPS
    centres = (np.arange(int(len(series) / step_rows)) + 0.5) * step_rows
    return local_mean(series, centres, 2 * step_rows)


def local_mean(series: Floats, centres: Floats, width: float) -> Floats:
    """Average `series` over `width` rows around each of `centres`; both may be fractional."""
    sums = np.zeros((len(series) + 1, series.shape[1]))
    np.cumsum(series, axis=0, out=sums[1:])
    first = np.maximum(centres - width / 2, 0)
    last = np.minimum(centres + width / 2, len(series))
    return np.asarray((at(sums, last) - at(sums, first)) / (last - first)[:, None])


def at(series: Floats, positions: Floats) -> Floats:
    """Read `series` between its rows. The result has the shape of `positions`, then channels."""
    below = np.minimum(positions.astype(int), len(series) - 2)
    lower = series[below]
    return np.asarray(lower + (series[below + 1] - lower) * (positions - below)[..., None])


def levelled(steps: Floats) -> Floats:
    """Remove drift and even out loudness, so that one jolt cannot outweigh ten gentle cycles."""
    centres = np.arange(len(steps)) + 0.5
    swing = steps - local_mean(steps, centres, 2 * STEPS)
    power = local_mean((swing**2).sum(axis=1, keepdims=True), centres, STEPS)
    return np.asarray(swing / np.sqrt(power + 0.2 * np.median(power) + 1e-9))
