"""The live count of a workout. All that it remembers is in a small `Cursor`, kept in the store.

So any worker can take any batch, and a batch costs the same in the first minute and the hundredth.
The live count is a preview: finishing a workout analyses the whole of it afresh.
"""

from dataclasses import dataclass, field, replace

import numpy as np
from msgspec import Struct

from fitmotion.arrays import Floats
from fitmotion.errors import InvalidInputError
from fitmotion.imu.batches import stream_of
from fitmotion.imu.plausibility import check_units
from fitmotion.imu.recording import Stream, merge
from fitmotion.imu.resample import RATE_HZ
from fitmotion.imu.windows import CHANNELS, HOP, WINDOW, window_starts
from fitmotion.movement.evidence import Evidence
from fitmotion.movement.tally import Tally, advance
from serving.imu import movement_of, observe
from serving.model import Model

_TAIL_ROWS = 20 * HOP
"""25.6 s: three of the slowest repetitions."""
_STEP_ROWS = 2 * RATE_HZ
"""A long batch is counted in steps, as if it had come in short ones."""
_RAW_TAIL_S = 2.0
_MOST_RAW_READINGS = 1000
_REDONE_ROWS = RATE_HZ
"""The latest rows are resampled again with each batch, in case one sensor's readings were late."""
_LONGEST_CATCH_UP_ROWS = 600 * RATE_HZ
_LONGEST_CLOCK_S = 1e9


class Live(Struct, frozen=True):
    """The set under way, numbered from 1."""

    set: int
    exercise: str
    reps: int
    looks_like: str | None = None


def _no_readings() -> Floats:
    return np.empty((0, 4))


@dataclass(frozen=True)
class Cursor:
    """How far a workout has been followed.

    Row 0 of the workout is at `origin_s` on the phone's clock, and `tail` holds the 50 Hz rows from
    `first_row`, which is always at the start of a window. The raw tails are rows of time, x, y, z.
    `heard_at` is when the latest batch came, in Unix time.
    """

    next_seq: int = 0
    heard_at: float = 0.0
    origin_s: float | None = None
    accelerometer: Floats = field(default_factory=_no_readings)
    gyroscope: Floats = field(default_factory=_no_readings)
    first_row: int = 0
    tail: Floats = field(default_factory=lambda: np.empty((0, CHANNELS), np.float32))
    model: str = ""
    evidence: Evidence | None = None
    tally: Tally = field(default_factory=Tally)

    @property
    def live(self) -> Live | None:
        tally = self.tally
        if tally.pattern is None:
            return None
        return Live(tally.number, tally.exercise, tally.reps, tally.looks_like)


def follow(
    cursor: Cursor, accelerometer: Floats, gyroscope: Floats, model: Model | None, guide: str | None
) -> Cursor:
    """Take in the next batch's rows. With no model the signal is kept, and counted later."""
    cursor = replace(cursor, next_seq=cursor.next_seq + 1)
    accelerometer = np.concatenate([cursor.accelerometer, accelerometer])
    gyroscope = np.concatenate([cursor.gyroscope, gyroscope])
    try:
        streams = stream_of("accelerometer", accelerometer), stream_of("gyroscope", gyroscope)
    except InvalidInputError:
        # The result will name the cause. Until then the batch is a gap.
        return replace(cursor, accelerometer=_no_readings(), gyroscope=_no_readings())
    cursor = replace(cursor, accelerometer=_recent(accelerometer), gyroscope=_recent(gyroscope))
    if not len(accelerometer):
        return cursor
    seen_rows = cursor.first_row + len(cursor.tail)
    cursor = _extended(cursor, *streams)
    if model is not None:
        cursor = _counted(_observed(cursor, model), seen_rows, guide)
    return _trimmed(cursor)


def _recent(rows: Floats) -> Floats:
    rows = rows[-_MOST_RAW_READINGS:]
    return rows[rows[:, 0] >= rows[-1, 0] - _RAW_TAIL_S] if len(rows) else rows


def _extended(cursor: Cursor, accelerometer: Stream, gyroscope: Stream) -> Cursor:
    first_s, last_s = accelerometer.time_s[[0, -1]].tolist()
    origin_s = first_s if cursor.origin_s is None else cursor.origin_s
    if not 0 <= last_s - origin_s < _LONGEST_CLOCK_S:
        return cursor
    end_row = int((last_s - origin_s) * RATE_HZ) + 1
    first_row, tail = cursor.first_row, cursor.tail
    if end_row <= first_row + len(tail):
        return cursor
    if end_row - first_row > _LONGEST_CATCH_UP_ROWS:
        first_row, tail = (end_row - _LONGEST_CATCH_UP_ROWS) // HOP * HOP, tail[:0]
    kept = tail[:-_REDONE_ROWS]
    from_row = first_row + len(kept)
    fresh = merge(accelerometer, gyroscope, origin_s + from_row / RATE_HZ, end_row - from_row)
    return replace(cursor, origin_s=origin_s, first_row=first_row, tail=np.vstack([kept, fresh]))


def _observed(cursor: Cursor, model: Model) -> Cursor:
    version = model.manifest.version
    earlier = cursor.evidence if cursor.model == version else None
    if earlier is not None and earlier.labels != model.manifest.labels:
        earlier = None  # An exercise was taught or deleted meanwhile.
    starts = window_starts(cursor.tail)
    if earlier is not None and len(earlier.middles_s):
        last_start = round(earlier.middles_s[-1] * RATE_HZ) - WINDOW // 2
        starts = starts[cursor.first_row + starts > last_start]
    fresh = observe(model, cursor.tail, starts, cursor.first_row)
    return replace(cursor, model=version, evidence=earlier.then(fresh) if earlier else fresh)


def _counted(cursor: Cursor, seen_rows: int, guide: str | None) -> Cursor:
    tally, rows = cursor.tally, len(cursor.tail)
    if cursor.evidence is None or not rows:
        return cursor
    first_end = max(seen_rows - cursor.first_row, 0) + _STEP_ROWS
    for end in (*range(first_end, rows, _STEP_ROWS), rows):
        start = max(end - _TAIL_ROWS, 0)
        samples, first_row = cursor.tail[start:end], cursor.first_row + start
        evidence = cursor.evidence.between(first_row / RATE_HZ, (cursor.first_row + end) / RATE_HZ)
        counted = advance(tally, movement_of(samples, evidence, guide, first_row))
        if counted.number == tally.number or _plausible(samples):
            tally = counted
    return replace(cursor, tally=tally)


def _plausible(samples: Floats) -> bool:
    try:
        check_units(samples)
    except InvalidInputError:
        return False
    return True


def _trimmed(cursor: Cursor) -> Cursor:
    dropped = max(len(cursor.tail) - _TAIL_ROWS, 0) // HOP * HOP
    first_row = cursor.first_row + dropped
    evidence = cursor.evidence and cursor.evidence.between(first_row / RATE_HZ, np.inf)
    return replace(cursor, first_row=first_row, tail=cursor.tail[dropped:], evidence=evidence)
