"""The pieces in which a phone uploads its motion."""

from collections.abc import Iterable
from itertools import chain
from typing import Annotated

import numpy as np
from msgspec import Meta, Struct

from fitmotion.arrays import Floats
from fitmotion.errors import TooLargeError
from fitmotion.imu.recording import MOST_READINGS, Recording, Stream
from fitmotion.imu.resample import RATE_HZ
from fitmotion.imu.units import SCALES, Source

MOST_BATCH_READINGS = 24_000
"""A minute at 400 Hz."""

Readings = Annotated[
    list[tuple[float, float, float, float]],
    Meta(max_length=MOST_BATCH_READINGS, description="Rows of [t_ms, x, y, z]."),
]


class Batch(Struct, frozen=True, forbid_unknown_fields=True):
    """Both sensors' readings, on one clock with any origin, in the workout's source's units."""

    accelerometer: Readings
    gyroscope: Readings = []

    def rows(self, source: Source) -> tuple[Floats, Floats]:
        """Return each sensor's unchecked (n, 4) rows in seconds and SI units."""
        scale = SCALES[source]
        return _rows(self.accelerometer, scale.accelerometer), _rows(
            self.gyroscope, scale.gyroscope
        )


def recording_of(batches: Iterable[Batch], source: Source) -> Recording:
    """Join batches, given in order, into a checked recording."""
    # These grow in place, where joining a list of arrays would need twice the memory.
    buffers = bytearray(), bytearray()
    for batch in batches:
        for buffer, rows in zip(buffers, batch.rows(source), strict=True):
            buffer += rows.tobytes()
            if len(buffer) > MOST_READINGS * 4 * rows.itemsize:
                raise TooLargeError(f"a workout may hold {MOST_READINGS:,} readings of each sensor")
    accelerometer, gyroscope = (np.frombuffer(buffer).reshape(-1, 4) for buffer in buffers)
    return Recording.from_streams(
        stream_of("accelerometer", accelerometer), stream_of("gyroscope", gyroscope)
    )


def batches_of(recording: Recording, batch_s: float = 1.0) -> list[Batch]:
    """Cut a recording into the batches that a phone of source `si` would have sent."""
    samples, size = recording.samples.astype(float), round(batch_s * RATE_HZ)
    time_ms = np.arange(len(samples)) * 1000 / RATE_HZ
    sensors = [np.column_stack([time_ms, xyz]) for xyz in (samples[:, :3], samples[:, 3:])]
    batches = (
        Batch(*(_readings(rows[first : first + size]) for rows in sensors))
        for first in range(0, len(samples), size)
    )
    return [batch for batch in batches if batch.accelerometer]


def stream_of(sensor: str, rows: Floats) -> Stream:
    """Check (n, 4) rows of time, x, y and z."""
    return Stream.checked(sensor, rows[:, 0], rows[:, 1:])


def _rows(readings: list[tuple[float, float, float, float]], scale: float) -> Floats:
    rows = np.fromiter(chain.from_iterable(readings), float, 4 * len(readings)).reshape(-1, 4)
    with np.errstate(over="ignore"):  # Infinities are reported when the stream is checked.
        return np.asarray(rows * (0.001, scale, scale, scale))


def _readings(rows: Floats) -> Readings:
    return list(map(tuple, rows[~np.isnan(rows[:, 1])].round(5).tolist()))
