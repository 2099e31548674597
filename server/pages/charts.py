"""Numbers as SVG path data, in a box that is 1000 wide and 100 high. Templates do the rest."""

from collections.abc import Sequence

import numpy as np

from fitmotion.arrays import Floats
from fitmotion.movement.runs import true_runs

_WIDTH, _HEIGHT = 1000, 100


def band(envelope: Floats) -> str:
    """Return the area between (columns, 2) least and greatest values. NaN leaves a gap."""
    if not len(envelope):
        return ""
    low, high = np.nanquantile(envelope, (0.002, 0.998))
    y = _HEIGHT * (0.92 - 0.84 * (envelope - low) / max(high - low, 1))
    x = np.linspace(0, _WIDTH, len(envelope))
    return "".join(
        _line(np.r_[x[a:b], x[a:b][::-1]], np.r_[y[a:b, 0], y[a:b, 1][::-1]]) + "Z"
        for a, b in true_runs(~np.isnan(y[:, 0]))
    )


def curve(values: Sequence[float], top: float) -> str:
    """Return a line across the box, on which 0 is at the bottom and `top` at the top."""
    return _line(
        np.linspace(0, _WIDTH, len(values)), _HEIGHT * (0.97 - 0.94 * np.divide(values, top))
    )


def _line(x: Floats, y: Floats) -> str:
    return "M" + " ".join(map(str, np.column_stack([x, y]).astype(float).round(1).ravel().tolist()))
