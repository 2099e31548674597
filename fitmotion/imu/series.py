"""A recording as the plain multichannel series that the movement code works on."""

import numpy as np

from fitmotion.arrays import Floats

LEAST_SWING_MS2 = 0.12
"""A cycle with less RMS swing is breathing or vibration. The gentlest push-ups have about 0.25."""
STEADY_MS2 = 1.0
"""A hold trembles less than this. It is a guess: no public set has holds to choose it on."""
_MOST_COLUMNS = 3000
_LEVER = 2.0
"""The m/s² that one rad/s is worth, so that both sensors have a say."""


def movement_series(samples: Floats) -> Floats:
    """Return (n, 7): acceleration, its size, and rotation. A gap reads as holding still."""
    heard = ~np.isnan(samples[:, 0])
    if not heard.all():
        rows = np.where(heard, np.arange(len(samples)), heard.argmax())
        samples = samples[np.maximum.accumulate(rows)]
    samples = np.nan_to_num(samples)
    size = np.linalg.norm(samples[:, :3], axis=1, keepdims=True)
    return np.hstack([samples[:, :3], size, samples[:, 3:] * _LEVER])


def envelope(samples: Floats) -> Floats:
    """Return (columns, 2) for drawing: the least and greatest of the axis that moves most."""
    axis = samples[:, np.nanvar(samples[:, :3], axis=0).argmax()]
    firsts = np.linspace(0, len(axis), min(len(axis) // 2, _MOST_COLUMNS), endpoint=False).astype(
        int
    )
    return np.column_stack([end.reduceat(axis, firsts) for end in (np.fmin, np.fmax)])
