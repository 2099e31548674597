"""A capture's amplitudes as a picture."""

import numpy as np

from fitmotion.arrays import Floats
from fitmotion.wifi.capture import Capture

_MOST_COLUMNS = 1200


def heat_map(capture: Capture) -> Floats:
    """Return (every link's subcarriers, even times) in dB from each row's mean. Loss is NaN."""
    times_s = np.linspace(
        capture.time_s[0], capture.time_s[-1], min(len(capture.time_s), _MOST_COLUMNS)
    )
    packets = np.searchsorted(capture.time_s, times_s).clip(0, len(capture.time_s) - 1)
    rows = capture.amplitude_db[packets].reshape(len(packets), -1).T
    rows = rows - (np.nansum(rows, axis=1) / np.maximum(np.isfinite(rows).sum(axis=1), 1))[:, None]
    rows[:, capture.time_s[packets] - times_s > max(5 / capture.rate_hz, 0.1)] = np.nan
    return np.asarray(rows)
