"""What each platform's numbers mean."""

import math
from typing import Literal, NamedTuple

GRAVITY_MS2 = 9.80665
_DEGREE_RAD = math.pi / 180

Source = Literal["si", "wechat-ios", "wechat-android", "browser", "browser-ios"]


class Scale(NamedTuple):
    """Factors from a platform's readings to m/s² (z is +9.81 face up) and rad/s."""

    accelerometer: float
    gyroscope: float


# WeChat's signs are reported by third parties, not documented, so nothing later depends on them.
SCALES: dict[Source, Scale] = {
    "si": Scale(1.0, 1.0),
    "wechat-ios": Scale(-GRAVITY_MS2, 1.0),
    "wechat-android": Scale(-10.0, 1.0),
    "browser": Scale(1.0, _DEGREE_RAD),
    "browser-ios": Scale(-1.0, _DEGREE_RAD),
}
