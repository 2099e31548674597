"""A WeChat cloud-database export: JSON Lines, with one set to a line and one list to an axis."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from fitmotion.arrays import Floats
from fitmotion.errors import InvalidInputError
from fitmotion.exercises import checked_slug
from fitmotion.imu.labelled import GYM, Labelled, person_key
from fitmotion.imu.recording import NO_STREAM, Recording, Stream
from fitmotion.imu.units import SCALES, Source

DEFAULT_FIELDS = {
    "person": "_openid", "exercise": "exercise", "reps": "reps",
    "time_ms": "time_ms", "ax": "ax", "ay": "ay", "az": "az",
    "gyro_time_ms": "gyro_time_ms", "gx": "gx", "gy": "gy", "gz": "gz",
}  # fmt: skip
_ACCELEROMETER, _GYROSCOPE = ("ax", "ay", "az"), ("gx", "gy", "gz")


@dataclass(frozen=True)
class WeChatLayout:
    """How one mini-program named its fields.

    `fields` maps our names to its own, with dots for nesting. `person` and `exercise` hold for
    every record. `renames` turns its exercise values into slugs. `rate_hz` is the accelerometer's,
    for records with no time stamps.
    """

    fields: Mapping[str, str] = field(default_factory=dict)
    renames: Mapping[str, str] = field(default_factory=dict)
    person: str | None = None
    exercise: str | None = None
    rate_hz: float | None = None
    units: Source = "wechat-ios"

    def __post_init__(self) -> None:
        if unknown := self.fields.keys() - DEFAULT_FIELDS.keys():
            raise InvalidInputError(
                f"--map: {min(unknown)} is not one of {', '.join(DEFAULT_FIELDS)}"
            )


def read_wechat(path: Path, layout: WeChatLayout) -> Iterator[Labelled | InvalidInputError]:
    """Yield each line's recording, or the reason why it cannot be used."""
    with path.open("rb") as lines:
        for number, line in enumerate(lines, start=1):
            try:
                if text := line.decode("utf-8-sig").strip():
                    record = _Record(msgspec.json.decode(text, type=dict[str, Any]), layout)
                    yield record.labelled(f"{path.stem}-{number}")
            except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
                yield InvalidInputError(f"{path}, line {number}: needs one JSON record; {error}")
            except InvalidInputError as error:
                yield InvalidInputError(f"{path}, line {number}: {error}")


@dataclass(frozen=True)
class _Record:
    values: dict[str, Any]
    layout: WeChatLayout

    def labelled(self, name: str) -> Labelled:
        layout = self.layout
        person = layout.person or self._text("person")
        exercise = layout.exercise or self._text("exercise")
        if exercise.isdigit() and exercise not in layout.renames:
            raise InvalidInputError(
                f"exercise: say what {exercise} is, with --rename {exercise}=SLUG"
            )
        slug = checked_slug(layout.renames.get(exercise, exercise))
        reps = self._optional("reps", int)
        return Labelled.whole(GYM, person_key(person), name, self._recording(), slug, reps)

    def _recording(self) -> Recording:
        scale = SCALES[self.layout.units]
        moved = self._axes(_ACCELEROMETER) * scale.accelerometer
        if self.layout.rate_hz:
            time_s = np.arange(len(moved)) / self.layout.rate_hz
        else:
            time_s = np.array(self._required("time_ms", list[float], "or give --rate")) / 1000
        accelerometer = _stream("accelerometer", time_s, moved)
        if not self._optional("gx", list[float]) or not len(time_s):
            return Recording.from_streams(accelerometer, NO_STREAM)
        turned = self._axes(_GYROSCOPE) * scale.gyroscope
        if stamps_ms := self._optional("gyro_time_ms", list[float]):
            time_s = np.array(stamps_ms) / 1000
        elif len(turned) != len(time_s):
            # Both sensors ran for the whole set, each at its own rate.
            time_s = np.linspace(time_s[0], time_s[-1], len(turned))
        return Recording.from_streams(accelerometer, _stream("gyroscope", time_s, turned))

    def _axes(self, keys: tuple[str, ...]) -> Floats:
        axes = [self._required(key, list[float]) for key in keys]
        if len({len(axis) for axis in axes}) > 1:
            raise InvalidInputError(f"{', '.join(keys)}: the lists differ in length")
        return np.array(axes).T

    def _text(self, key: str) -> str:
        value = self._required(key, str | float, f"or give --{key}")
        return value if isinstance(value, str) else f"{value:.15g}"

    def _required(self, key: str, kind: Any, otherwise: str = "") -> Any:
        if (value := self._optional(key, kind)) is None:
            raise InvalidInputError(
                f"{key}: there is no field {self._field(key)}; name one of "
                f"{', '.join(sorted(self.values)[:20])} with --map {key}=FIELD {otherwise}".strip()
            )
        return value

    def _optional(self, key: str, kind: Any) -> Any:
        value: Any = self.values
        for part in self._field(key).split("."):
            value = value.get(part) if isinstance(value, dict) else None
        try:
            return msgspec.convert(value, kind | None, strict=False)
        except msgspec.ValidationError as error:
            raise InvalidInputError(f"{self._field(key)}: {error}") from error

    def _field(self, key: str) -> str:
        return self.layout.fields.get(key, DEFAULT_FIELDS[key])


def _stream(sensor: str, time_s: Floats, xyz: Floats) -> Stream:
    if len(time_s) != len(xyz):
        raise InvalidInputError(f"{sensor}: {len(xyz)} readings have {len(time_s)} time stamps")
    return Stream.checked(sensor, time_s, xyz)
