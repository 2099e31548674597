"""Windows cut out at random, as another person with another phone might have made them."""

from collections.abc import Sequence

import numpy as np

from fitmotion.arrays import Floats, Ints
from fitmotion.imu.windows import WINDOW

_SPEED_RANGE = 0.3
_WARP = 0.04
_SIZE_SPREAD = 0.13
_SKEW_SPREAD = 0.06
_GRAVITY_SPREAD = 0.015
_SLOW_SHARE = 0.35
_SLOWEST_STRIDE = 4.5
"""A third of all windows are thinned to as little as 11 Hz, so that rate gives no class away."""


class Augmenter:
    """Draws accelerometer windows from gapless `bouts`, in proportion to `weights`."""

    def __init__(self, bouts: Sequence[Floats], weights: Floats, seed: int) -> None:
        self._rows = np.concatenate([bout[:, :3] for bout in bouts])
        self._lengths = np.array([len(bout) for bout in bouts])
        self._firsts = np.cumsum(self._lengths) - self._lengths
        self._shares = weights / weights.sum()
        self._random = np.random.default_rng(seed)

    def draw(self, count: int) -> tuple[Floats, Ints, Floats]:
        """Return (count, 128, 3) windows, the bout of each, and how much each was sped up."""
        random = self._random
        chosen = random.choice(len(self._shares), count, p=self._shares)
        last = self._lengths[chosen, None] - 1.001
        speed = np.exp(random.uniform(-_SPEED_RANGE, _SPEED_RANGE, (count, 1)))
        speed = np.minimum(speed, last / WINDOW)
        along = np.linspace(0, 1, WINDOW)
        wobble = along * random.uniform(0.5, 1.5, (count, 1)) + random.random((count, 1))
        along = along + random.uniform(-_WARP, _WARP, (count, 1)) * np.sin(2 * np.pi * wobble)
        start = random.random((count, 1)) * (last - WINDOW * speed)
        rows = self._firsts[chosen, None] + np.clip(start + along * WINDOW * speed, 0, last)
        return self._resized(self._thinned(_between(self._rows, rows))), chosen, speed[:, 0]

    def _thinned(self, windows: Floats) -> Floats:
        count = len(windows)
        slow = self._random.random((count, 1)) < _SLOW_SHARE
        stride = np.where(slow, self._random.uniform(1.5, _SLOWEST_STRIDE, (count, 1)), 1)
        taken = np.arange(WINDOW) / stride
        offsets = np.arange(count)[:, None] * WINDOW
        before, after = (
            windows.reshape(-1, 3).take(
                offsets + np.minimum(np.rint(index * stride), WINDOW - 1).astype(int), axis=0
            )
            for index in (np.floor(taken), np.floor(taken) + 1)
        )
        return np.asarray(before + (after - before) * (taken % 1).astype(np.float32)[:, :, None])

    def _resized(self, windows: Floats) -> Floats:
        random, count = self._random, len(windows)
        mean = windows.mean(axis=1, keepdims=True)
        size = np.exp(random.normal(0, _SIZE_SPREAD, (count, 1, 1)))
        reshaping = np.eye(3) * size + random.normal(0, _SKEW_SPREAD, (count, 3, 3))
        gravity = mean * random.normal(1, _GRAVITY_SPREAD, (count, 1, 1))
        return np.asarray(
            (gravity + (windows - mean) @ reshaping.astype(np.float32)).astype(np.float32)
        )


def _between(rows: Floats, positions: Floats) -> Floats:
    below = positions.astype(int)
    before, after = rows.take(below, axis=0), rows.take(below + 1, axis=0)
    return np.asarray(
        before + (after - before) * (positions - below).astype(np.float32)[:, :, None]
    )
