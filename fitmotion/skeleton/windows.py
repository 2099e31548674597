"""What a model sees of a skeleton: a few frames, free of the person's size, place and facing."""

import numpy as np

from fitmotion.arrays import Floats
from fitmotion.movement.cycles import at
from fitmotion.skeleton.joints import HIPS, JOINTS, PARENTS, PELVIS, SHOULDERS
from fitmotion.skeleton.skeleton import RATE_HZ, Skeleton

HOP_S = 0.75
STEPS, FRAMES_A_STEP = 6, 3
"""As in the ST-LSTM authors' own code, which is much cheaper than their paper's 20 steps of 1."""
FRAMES = STEPS * FRAMES_A_STEP
_ANCHORS = [0, 2, 5, 8, 12, 15]
"""The spine, head, wrists and ankles, to each of which every joint's distance is given."""


def window_spans(duration_s: float, window_s: float) -> Floats:
    """Return (windows, 2) starts and ends. A short clip is one window, stretched."""
    last_s = duration_s - 1 / RATE_HZ
    starts_s = np.linspace(
        0, max(last_s - window_s, 0), max(round((last_s - window_s) / HOP_S), 0) + 1
    )
    return np.column_stack([starts_s, np.minimum(starts_s + window_s, last_s)])


def frames_at(skeleton: Skeleton, times_s: Floats, bodies: int) -> Floats:
    """Return (..., bodies, 16, 3). A lone person stands in for an absent second one."""
    points = skeleton.points[:, np.arange(bodies) % skeleton.points.shape[1]]
    rows = at(points.reshape(len(points), -1), times_s * RATE_HZ)
    return rows.reshape(*times_s.shape, *points.shape[1:])


def features(frames: Floats) -> Floats:
    """Map (n, 18, bodies, 16, 3) to (n, 6, 16, each): positions, velocities, bones, distances."""
    frames = faced(frames - frames[:, :, :1, [PELVIS]].mean(axis=1, keepdims=True))
    bones = frames - frames[:, :, :, PARENTS]
    size = np.linalg.norm(bones, axis=4).sum(axis=3).mean(axis=(1, 2)) / 8
    positions = frames - frames[:, :, :, [PELVIS]]
    positions[:, :, :, PELVIS] = frames[:, :, :, PELVIS]
    parts = np.concatenate([positions, 4 * np.gradient(frames, axis=1), 2 * bones], axis=4)
    count = len(frames)
    by_step = parts.reshape(count, STEPS, -1, len(JOINTS), parts.shape[-1]).swapaxes(2, 3)
    middles = frames[:, FRAMES_A_STEP // 2 :: FRAMES_A_STEP].swapaxes(2, 3)
    anchors = middles[:, :, _ANCHORS].reshape(count, STEPS, 1, 1, -1, 3)
    distances = np.linalg.norm(middles[:, :, :, :, None] - anchors, axis=5)
    size = size.reshape(-1, 1, 1, 1) + 1e-6
    each = count, STEPS, len(JOINTS), -1
    nearness = np.log(distances.reshape(each) / size + 0.3)
    return np.concatenate([by_step.reshape(each) / size, 1.5 * nearness], axis=3, dtype=np.float32)


def faced(frames: Floats) -> Floats:
    """Turn about the vertical, until x runs from left to right, or toward the other person."""
    first = frames[:, :, 0]
    across = sum(first[:, :, right] - first[:, :, left] for left, right in (SHOULDERS, HIPS))
    across = across + 20 * (frames[:, :, -1, PELVIS] - first[:, :, PELVIS])
    x, _, z = across.mean(axis=1).T
    angle = np.arctan2(z, x).reshape(-1, 1, 1, 1)
    return turned(frames, angle)


def turned(points: Floats, radians: Floats) -> Floats:
    x, y, z = np.moveaxis(points, -1, 0)
    cos, sin = np.cos(radians).astype(points.dtype), np.sin(radians).astype(points.dtype)
    return np.stack([x * cos + z * sin, y, z * cos - x * sin], axis=-1)
