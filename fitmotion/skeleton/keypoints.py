"""Our own JSON for keypoints, in files and in the API."""

from itertools import chain
from typing import Annotated, Literal, Self

import numpy as np
from msgspec import Meta, Struct

from fitmotion.arrays import Floats
from fitmotion.errors import InvalidInputError
from fitmotion.files import decode_json
from fitmotion.skeleton.joints import LAYOUTS
from fitmotion.skeleton.skeleton import Skeleton

MOST_FRAMES = 330_000
"""Three hours at 30 Hz."""
_MOST_LISTS = 8_000_000
_LEAST_CONFIDENCE = 0.3
_PIXELS = 20

Joint = Annotated[tuple[float | None, ...], Meta(min_length=2, max_length=4)]


class Keypoints(Struct, frozen=True):
    """A joint is [x, y], [x, y, z] or [x, y, z, confidence]. A missing joint or frame is null.

    `confidences` may give one for each joint instead. `times_s` is for frames that are not evenly
    spaced, or that must be matched with another clock.
    """

    layout: Literal["kinect20", "kinect25", "coco17", "mediapipe33"]
    rate_hz: Annotated[float, Meta(ge=2, le=1000)]
    frames: Annotated[list[list[Joint | None] | None], Meta(max_length=MOST_FRAMES)]
    confidences: list[list[float] | None] | None = None
    times_s: list[float] | None = None

    @classmethod
    def from_json(cls, content: bytes) -> Self:
        return decode_json(content, cls, _MOST_LISTS)

    def skeleton(self) -> Skeleton:
        return Skeleton.of(self.layout, self.time_s(), self.points()[:, None])

    def time_s(self) -> Floats:
        if self.times_s is None:
            return np.arange(len(self.frames)) / self.rate_hz
        if len(self.times_s) != len(self.frames):
            raise InvalidInputError("times_s: needs one for each frame")
        return np.array(self.times_s)

    def points(self) -> Floats:
        """Return (frames, joints, 2 or 3), with NaN for what is missing or doubtful."""
        count = LAYOUTS[self.layout].size
        for number, frame in enumerate(self.frames):
            if frame and len(frame) != count:
                raise InvalidInputError(
                    f"frames[{number}]: {self.layout} has {count} joints; this has {len(frame)}"
                )
        given = list(chain.from_iterable(frame or [None] * count for frame in self.frames))
        sizes = {len(joint) for joint in given if joint}
        if len(sizes) != 1:
            raise InvalidInputError("frames: need joints, all with the same number of values")
        absent = (None,) * sizes.pop()
        points = np.array([joint or absent for joint in given], float)
        points = points.reshape(-1, count, len(absent))
        if len(absent) == 4 or _ends_in_confidence(points):
            points = _doubted(points[:, :, :-1], points[:, :, -1])
        if self.confidences is None:
            return points
        confidences = [each or [1.0] * count for each in self.confidences]
        if len(confidences) != len(points) or {len(each) for each in confidences} != {count}:
            raise InvalidInputError(f"confidences: need {count} for each frame")
        return _doubted(points, np.array(confidences))


def _ends_in_confidence(points: Floats) -> bool:
    """Detectors give [x, y, confidence]. Beside pixels, a value from 0 to 1 is no depth."""
    values = np.nan_to_num(points)
    last = values[:, :, -1]
    in_unit_range = last.any() and last.min() >= 0 and last.max() <= 1
    return bool(points.shape[2] == 3 and in_unit_range and np.abs(values).max() > _PIXELS)


def _doubted(points: Floats, confidences: Floats) -> Floats:
    return np.where((confidences < _LEAST_CONFIDENCE)[:, :, None], np.nan, points)
