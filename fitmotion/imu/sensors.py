"""What a CSV file holds, by the header that we, phyphox, Sensor Logger or Physics Toolbox write."""

import re
from collections.abc import Callable
from functools import partial
from typing import Literal, NamedTuple

import numpy as np

from fitmotion.arrays import Floats
from fitmotion.errors import InvalidInputError
from fitmotion.imu.recording import Stream
from fitmotion.imu.units import GRAVITY_MS2
from fitmotion.tables import Table

Kind = Literal["accelerometer", "linear", "gravity", "gyroscope"]
"""An `accelerometer` has gravity, and is the sum of `linear` and `gravity`."""
Sensors = dict[Kind, Callable[[], Stream]]
"""Each is parsed only when it is called, as an export has many that are not needed."""

PLAIN = ("time_s", "ax", "ay", "az", "gx", "gy", "gz")
_KNOWN = re.compile(
    r"time(_s)?|seconds_elapsed|(a|g|w|gf|gravity)?[xyz]( ?\(.*\))?|.*\((s|m/s.*|rad/s)\)"
)
_PHYPHOX_AXIS = re.compile(
    r"(?P<before>.*?)\b(?P<axis>[xyz])\b(?P<after>.*\((?P<unit>m/s(\^2|²)|rad/s)\))"
)
_SENSOR_LOGGER_FILES: dict[str, Kind] = {
    "totalacceleration": "accelerometer",
    "accelerometer": "linear",
    "gravity": "gravity",
    "gyroscope": "gyroscope",
}
_HELD_S = 0.1


class _Columns(NamedTuple):
    time: str
    axes: list[str]
    scale: float = 1.0


def sensors_in(content: bytes, stem: str, *, alone: bool) -> Sensors:
    """`stem` is the file's name. A file that is not `alone` in its export may hold none."""
    table = Table.of(content, _KNOWN.fullmatch)
    if "time_s" not in table.names:
        for reader in (_toolbox, _sensor_logger, _phyphox):
            if found := reader(table, stem.lower(), alone):
                return {
                    kind: partial(_stream, table, kind, columns, held=reader is _toolbox)
                    for kind, columns in found.items()
                }
    return _plain(table) if alone or set(PLAIN[:4]) <= set(table.names) else {}


def _plain(table: Table) -> Sensors:
    """A row whose cells for one sensor are all empty is a reading of the other alone."""
    turning = [name for name in PLAIN[4:] if name in table.names]
    if missing := [name for name in PLAIN[:4] if name not in table.names]:
        raise InvalidInputError(
            f"the header needs the columns {','.join(PLAIN[:4])}; it has no {','.join(missing)}"
        )
    if 0 < len(turning) < 3:
        raise InvalidInputError(f"gyroscope: needs 3 columns; this file has {len(turning)}")
    rows = table.columns(*PLAIN[:4], *turning)
    sensors: Sensors = {"accelerometer": lambda: _heard("accelerometer", rows[:, 0], rows[:, 1:4])}
    return sensors | (
        {"gyroscope": lambda: _heard("gyroscope", rows[:, 0], rows[:, 4:])} if turning else {}
    )


def _toolbox(table: Table, _: str, __: bool) -> dict[Kind, _Columns]:
    bare = {name.partition("(")[0].strip(): name for name in table.names}
    if "time" not in bare or not bare.keys() & {"gfx", "wx"}:
        return {}
    kinds: dict[Kind, tuple[str, float]] = {
        "accelerometer": ("gf", GRAVITY_MS2),
        "linear": ("a", 1),
        "gyroscope": ("w", 1),
    }
    return {
        kind: _Columns(bare["time"], [bare[prefix + axis] for axis in "xyz"], scale)
        for kind, (prefix, scale) in kinds.items()
        if all(prefix + axis in bare for axis in "xyz")
    }


def _sensor_logger(table: Table, stem: str, alone: bool) -> dict[Kind, _Columns]:
    """A phone's files differ only by name. A watch's one file is in g."""
    kinds: dict[Kind, tuple[str, float]] = {
        "linear": ("acceleration", GRAVITY_MS2),
        "gravity": ("gravity", GRAVITY_MS2),
        "gyroscope": ("rotationrate", 1),
    }
    if "x" in table.names or (stem == "headphone" and not alone):
        kind = _SENSOR_LOGGER_FILES.get(stem, "accelerometer" if alone else None)
        kinds = {kind: ("", 1)} if kind else {}
    return {
        kind: _Columns("seconds_elapsed", [prefix + axis for axis in "xyz"], scale)
        for kind, (prefix, scale) in kinds.items()
        if {"seconds_elapsed", *(prefix + axis for axis in "xyz")} <= set(table.names)
    }


def _phyphox(table: Table, stem: str, _: bool) -> dict[Kind, _Columns]:
    """Its words change with the language and the experiment, but each column has its unit."""
    times = [name for name in table.names if name.endswith("(s)")]
    axes: dict[Kind, dict[str, str]] = {}
    for column in filter(None, map(_PHYPHOX_AXIS.fullmatch, table.names)):
        words = column["before"] or stem
        kind: Kind = (
            "linear"
            if "linear" in words
            else "gravity"
            if words.startswith("gravity")
            else "accelerometer"
        )
        axes.setdefault("gyroscope" if column["unit"] == "rad/s" else kind, {})[column["axis"]] = (
            column[0]
        )
    return {
        kind: _Columns(times[0], [names[axis] for axis in "xyz"])
        for kind, names in axes.items()
        if len(times) == 1 and len(names) == 3
    }


def _stream(table: Table, kind: Kind, columns: _Columns, *, held: bool) -> Stream:
    """Where values are `held`, each row repeats every sensor but the one that has just spoken."""
    rows = table.columns(columns.time, *columns.axes)
    if held:
        marks = np.column_stack([rows[:, 0] // _HELD_S, rows[:, 1:]])
        fresh = np.count_nonzero(np.diff(marks, axis=0, prepend=np.nan), axis=1) > 0
        fresh[-1] = True
        rows = rows[fresh]
    return _heard(
        "gyroscope" if kind == "gyroscope" else "accelerometer",
        rows[:, 0],
        rows[:, 1:] * columns.scale,
    )


def _heard(sensor: str, time_s: Floats, xyz: Floats) -> Stream:
    heard = ~np.isnan(xyz).all(axis=1)
    return (
        Stream.checked(sensor, time_s, xyz)
        if heard.all()
        else Stream.checked(sensor, time_s[heard], xyz[heard])
    )
