"""A capture made even and clean, and cut into the frames that a model sees.

The paper does not describe its preparation, so this is the usual one.
"""

from dataclasses import dataclass

import numpy as np

from fitmotion.arrays import Bools, Floats, Ints
from fitmotion.errors import TooLargeError
from fitmotion.movement.cycles import at, local_mean
from fitmotion.wifi.capture import PACKETS_A_FRAME, Capture

_HAMPEL_SIGMAS = 3 * 1.4826
_LONGEST_BRIDGE_S = 0.5
_LOW_PASS_ROWS = 2
_MOST_VALUES = 400_000_000


@dataclass(frozen=True)
class Prepared:
    """`rows` is (packets, receivers, transmitters, channels), at `rate_hz` from `start_s`.

    The channels are each subcarrier's amplitude and then, if wanted, each one's phase.
    """

    rows: Floats
    heard: Bools
    start_s: float
    rate_hz: float

    def frame_times_s(self, per_second: float) -> Floats:
        """Return the middles of evenly spaced frames, from the first that is whole to the last."""
        hop, half = max(round(self.rate_hz / per_second), 1), PACKETS_A_FRAME // 2
        middles = np.arange(half, max(len(self.rows) - half, half + 1), hop)
        return np.asarray(self.start_s + middles / self.rate_hz)

    def covers(self, times_s: Floats) -> Bools:
        rows = self._rows_at(times_s)
        return np.asarray(
            (rows >= 0) & (rows < len(self.rows)) & self.heard[rows.clip(0, len(self.rows) - 1)]
        )

    def frames(self, times_s: Floats) -> Floats:
        """Return (frames, receivers, transmitters, 5 packets x channels)."""
        around = self._rows_at(times_s)[:, None] + np.arange(PACKETS_A_FRAME) - PACKETS_A_FRAME // 2
        packets = self.rows[around.clip(0, len(self.rows) - 1)].transpose(0, 2, 3, 1, 4)
        return np.asarray(packets.reshape(*packets.shape[:3], -1))

    def _rows_at(self, times_s: Floats) -> Ints:
        return np.asarray(np.rint((times_s - self.start_s) * self.rate_hz).astype(int))


def prepare(capture: Capture, rate_hz: float, *, phase: bool) -> Prepared:
    """Mend unusable amplitudes and outliers, clean the phase, bridge lost packets and low-pass."""
    parts = [_mended(capture.amplitude_db)]
    if phase and capture.phase is not None:
        parts.append(cleaned_phase(capture.phase))
    values = np.concatenate(parts, axis=3)
    rows = without_outliers(values.reshape(len(values), -1))
    time_s = capture.time_s - capture.time_s[0]
    grid_s = np.arange(int(time_s[-1] * rate_hz + 1.5)) / rate_hz
    if len(grid_s) * rows.shape[1] > _MOST_VALUES:
        raise TooLargeError(
            "the capture is too long for its number of subcarriers; send it in parts"
        )
    positions = np.interp(grid_s, time_s, np.arange(len(time_s)))
    width = _LOW_PASS_ROWS * max(capture.rate_hz / rate_hz, 1)
    smooth = local_mean(rows, np.arange(len(rows)) + 0.5, width).astype(np.float32)
    before = np.minimum(positions.astype(int), len(time_s) - 2)
    return Prepared(
        at(smooth, positions.astype(np.float32)).astype(np.float32).reshape(-1, *values.shape[1:]),
        np.diff(time_s)[before] <= _LONGEST_BRIDGE_S,
        float(capture.time_s[0]),
        rate_hz,
    )


def cleaned_phase(phase: Floats) -> Floats:
    """Unwrap along the subcarriers and remove the straight line, which is the clocks' doing."""
    turns = np.rint(np.diff(phase, axis=-1, prepend=phase[..., :1]) / (2 * np.pi))
    unwrapped = phase - np.float32(2 * np.pi) * np.cumsum(turns, axis=-1)
    ramp = np.linspace(-1, 1, phase.shape[-1], dtype=np.float32)
    slopes = (unwrapped @ ramp / (ramp @ ramp))[..., None]
    return np.asarray(unwrapped - unwrapped.mean(axis=-1, keepdims=True) - slopes * ramp)


def without_outliers(rows: Floats) -> Floats:
    """The Hampel filter over five packets."""
    padded = np.pad(rows, [(2, 2), (0, 0)], "reflect")
    near = [padded[shift : shift + len(rows)] for shift in range(5)]
    median = _median_of_five(*near)
    spread = _median_of_five(*(np.abs(each - median) for each in near))
    return np.where(np.abs(rows - median) > _HAMPEL_SIGMAS * spread, median, rows)


def _median_of_five(a: Floats, b: Floats, c: Floats, d: Floats, e: Floats) -> Floats:
    """Ten comparisons, which is many times faster than sorting."""
    low = np.maximum(np.minimum(a, b), np.minimum(c, d))
    high = np.minimum(np.maximum(a, b), np.maximum(c, d))
    return np.asarray(np.maximum(np.minimum(low, high), np.minimum(np.maximum(low, high), e)))


def _mended(amplitude_db: Floats) -> Floats:
    rows = amplitude_db.reshape(len(amplitude_db), -1).copy()
    packets = np.arange(len(rows))
    for column in np.flatnonzero(np.isnan(rows).any(axis=0)):
        known = ~np.isnan(rows[:, column])
        rows[:, column] = (
            np.interp(packets, packets[known], rows[known, column]) if known.any() else 0
        )
    return rows.reshape(amplitude_db.shape)
