"""A phone's repetitions, in the terms in which form is scored."""

from collections.abc import Sequence

import numpy as np

from fitmotion.arrays import Floats
from fitmotion.imu.resample import RATE_HZ
from fitmotion.imu.units import GRAVITY_MS2
from fitmotion.movement.cycles import STEPS
from fitmotion.movement.repetitions import Repetition
from fitmotion.movement.standard import Traces, cut_cycles

_LIMB_M = 0.6
_SLOWEST_TRAVEL_S = 3.0
"""Slower changes in the size of the acceleration are more the sensor's error than motion."""


def phone_traces(series: Floats, repetitions: Sequence[Repetition]) -> Traces:
    """Trace repetitions in a `movement_series`.

    Their range is roughly the metres that the phone went: round a limb's arc, as its tilt shows,
    and up and down. Acceleration alone would take a faster squat for a deeper one.
    """
    durations_s, curves = cut_cycles(series[:, :4], RATE_HZ, repetitions)
    axes, size = curves[:, :, :3], curves[:, :, 3]
    chords = np.linalg.norm(axes[:, :, None] - axes[:, None], axis=3)
    # The law of cosines, with the change in size taken out: that is travel, not tilt.
    across = np.sqrt(np.maximum(chords**2 - (size[:, :, None] - size[:, None]) ** 2, 0))
    scale = np.maximum(size.mean(axis=1), GRAVITY_MS2)
    tilt_rad = 2 * np.arcsin(np.minimum(across.max(axis=(1, 2)) / (2 * scale), 1))
    turns = np.arange(STEPS // 2 + 1) / durations_s[:, None]
    height_m = np.fft.irfft(
        np.fft.rfft(size) / (2 * np.pi * np.maximum(turns, 1 / _SLOWEST_TRAVEL_S)) ** 2, STEPS
    )
    return Traces(durations_s, np.hypot(_LIMB_M * tilt_rad, np.ptp(height_m, axis=1)), axes, True)
