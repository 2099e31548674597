"""Raw streams, and the one checked recording that everything else works on."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from fitmotion.arrays import Floats
from fitmotion.errors import InvalidInputError, TooLargeError
from fitmotion.imu.plausibility import LARGEST_READING, check_units
from fitmotion.imu.resample import RATE_HZ, resample, typical_interval_s
from fitmotion.imu.windows import WINDOW_S, window_starts

LONGEST_RECORDING_S = 6 * 3600
MOST_READINGS = 5_000_000
"""Of one sensor in one recording: over three hours at 400 Hz."""
SLOWEST_RATE_HZ = 10
_RATE_TOLERANCE = 0.9


@dataclass(frozen=True)
class Stream:
    """One sensor's readings as they arrived: `time_s` is (n,) and `xyz` is (n, 3), in SI units."""

    time_s: Floats
    xyz: Floats

    @classmethod
    def checked(cls, sensor: str, time_s: Floats, xyz: Floats) -> Self:
        """Return the stream, or raise an error that names `sensor` and the first bad reading."""
        # Written as "not below" so that NaN fails too.
        unreadable = ~(np.isfinite(time_s) & (np.abs(xyz) < LARGEST_READING).all(axis=1))
        if unreadable.any():
            raise InvalidInputError(
                f"{sensor}: reading {unreadable.argmax() + 1} is NaN, infinite or out of range"
            )
        backwards = time_s[1:] < time_s[:-1]
        if backwards.any():
            row = int(backwards.argmax())
            raise InvalidInputError(
                f"{sensor}: time runs backwards at reading {row + 2}, "
                f"from {time_s[row]:.3f} s to {time_s[row + 1]:.3f} s"
            )
        return cls(time_s, xyz)


NO_STREAM = Stream(np.empty(0), np.empty((0, 3)))


@dataclass(frozen=True)
class Recording:
    """Motion at 50 Hz, timed from the first accelerometer reading.

    `samples` is (n, 6) float32: ax, ay, az in m/s² with gravity, then gx, gy, gz in rad/s. A
    sensor's columns are NaN wherever it was silent.
    """

    samples: Floats

    @property
    def duration_s(self) -> float:
        return len(self.samples) / RATE_HZ

    def between(self, start_s: float, end_s: float) -> Self:
        return type(self)(self.samples[round(start_s * RATE_HZ) : round(end_s * RATE_HZ)])

    @classmethod
    def from_streams(cls, accelerometer: Stream, gyroscope: Stream = NO_STREAM) -> Self:
        """Merge two streams on one clock, or raise an error that says why they cannot be judged."""
        _check_timing(accelerometer.time_s)
        start_s, end_s = accelerometer.time_s[[0, -1]]
        length = round((end_s - start_s) * RATE_HZ) + 1
        samples = merge(accelerometer, gyroscope, start_s, length)
        if not len(window_starts(samples)):
            raise InvalidInputError(
                f"accelerometer: too short to judge; {WINDOW_S} s without a gap are needed"
            )
        check_units(samples)
        return cls(samples)


def merge(accelerometer: Stream, gyroscope: Stream, start_s: float, length: int) -> Floats:
    """Return `length` unchecked rows of a recording, from `start_s` on the streams' clock."""
    return np.hstack(
        [resample(each.time_s, each.xyz, start_s, length) for each in (accelerometer, gyroscope)]
    )


def _check_timing(time_s: Floats) -> None:
    duration_s = float(time_s[-1]) - float(time_s[0]) if len(time_s) else 0.0
    if duration_s < WINDOW_S - 2 / RATE_HZ:
        raise InvalidInputError(
            f"accelerometer: too short to judge; {WINDOW_S} s are needed "
            f"and the readings span {duration_s:.2f} s"
        )
    if duration_s > LONGEST_RECORDING_S:
        raise TooLargeError(
            f"accelerometer: the readings span {duration_s / 3600:.3g} hours and the limit is "
            f"{LONGEST_RECORDING_S // 3600}; check the unit of time"
        )
    rate_hz = 1 / typical_interval_s(time_s)
    if rate_hz < SLOWEST_RATE_HZ * _RATE_TOLERANCE:
        raise InvalidInputError(
            f"accelerometer: too slow to judge; {SLOWEST_RATE_HZ} Hz are needed "
            f"and the readings come at {rate_hz:.2g} Hz; check the unit of time"
        )
