"""The catalogue's stick figures as keypoints, for where no recording can be had."""

import numpy as np

from fitmotion.arrays import Floats
from fitmotion.exercises.catalogue import builtin
from fitmotion.exercises.figure import Figure, joints

_CYCLE_FRAMES = 200
_FACE = np.array([(0, 0), (2, 2), (-2, 2), (4, 1), (-4, 1)]) / 100


def figure_of(slug: str) -> Figure:
    exercise = builtin(slug)
    if exercise is None or exercise.figure is None:
        raise LookupError(f"{slug} has no figure")
    return exercise.figure


def coco_poses(figure: Figure, time_s: Floats) -> Floats:
    """Return (times, 17 COCO keypoints, xy), in body heights."""
    body = joints(figure, _CYCLE_FRAMES + 1)
    limbs = (body.shoulders, body.elbows, body.hands, body.hips, body.knees, body.feet)
    cycle = np.concatenate([body.head[:, :1] + _FACE, *limbs], axis=1)
    return np.asarray(cycle[(time_s / figure.cycle_s * _CYCLE_FRAMES).astype(int) % _CYCLE_FRAMES])
