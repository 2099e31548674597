"""Recordings from files, and back."""

import io
from pathlib import Path

import numpy as np

from fitmotion.errors import InvalidInputError, TooLargeError
from fitmotion.imu.recording import NO_STREAM, Recording, Stream
from fitmotion.imu.resample import RATE_HZ
from fitmotion.tables import read_columns

LARGEST_FILE_BYTES = 400_000_000
"""Three hours of both sensors at 400 Hz take about 300 MB."""
_ACCELEROMETER = ("ax", "ay", "az")
_GYROSCOPE = ("gx", "gy", "gz")


def read_recording(path: Path) -> Recording:
    """Read a plain CSV file: `time_s,ax,ay,az[,gx,gy,gz]` in m/s² with gravity, and rad/s."""
    try:
        if path.stat().st_size > LARGEST_FILE_BYTES:
            raise TooLargeError(f"the file is over the limit of {LARGEST_FILE_BYTES // 10**6} MB")
        content = path.read_bytes()
    except OSError as error:
        raise InvalidInputError(f"cannot be read: {error.strerror}") from error
    return parse_recording(content)


def parse_recording(content: bytes) -> Recording:
    """Read the contents of a plain CSV file. A row whose gyroscope cells are empty has none."""
    columns = read_columns(content, ("time_s", *_ACCELEROMETER), _GYROSCOPE)
    time_s = columns["time_s"]
    accelerometer = Stream.checked(
        "accelerometer", time_s, np.column_stack([columns[name] for name in _ACCELEROMETER])
    )
    turning = [columns[name] for name in _GYROSCOPE if name in columns]
    if not turning:
        return Recording.from_streams(accelerometer, NO_STREAM)
    if len(turning) < len(_GYROSCOPE):
        raise InvalidInputError(f"gyroscope: needs 3 columns; this file has {len(turning)}")
    rotation = np.column_stack(turning)
    heard = ~np.isnan(rotation).all(axis=1)
    gyroscope = Stream.checked("gyroscope", time_s[heard], rotation[heard])
    return Recording.from_streams(accelerometer, gyroscope)


def plain_csv(recording: Recording, digits: int = 9) -> bytes:
    """Return the recording as a plain CSV file, with no rows in gaps. 9 digits lose nothing."""
    samples = recording.samples
    names = ["time_s", *_ACCELEROMETER, *_GYROSCOPE][: 4 if np.isnan(samples[:, 3]).all() else 7]
    rows = np.column_stack([np.arange(len(samples)) / RATE_HZ, samples])[:, : len(names)]
    text = io.BytesIO()
    formats = ["%.2f"] + [f"%.{digits}g"] * (len(names) - 1)
    np.savetxt(text, rows[~np.isnan(rows[:, 1])], formats, ",", header=",".join(names), comments="")
    return text.getvalue().replace(b"nan", b"")
