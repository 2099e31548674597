"""Motion that can be solved on paper."""

import numpy as np

from fitmotion.imu.recording import Stream

RATE = 50
GRAVITY = 9.81


def still(seconds):
    return np.tile([0.0, 0.0, GRAVITY], (round(seconds * RATE), 1))


def raises(count, period_s=2.0, degrees=80):
    """An arm that swings up and back `count` times, starting and ending at rest."""
    phase = np.arange(round(count * period_s * RATE)) / (period_s * RATE)
    angle = np.radians(degrees) * (1 - np.cos(2 * np.pi * phase)) / 2
    return GRAVITY * np.column_stack([np.sin(angle), np.zeros_like(angle), np.cos(angle)])


def fumbling(seconds, seed=0):
    """Large motion that never repeats."""
    knots = np.random.default_rng(seed).normal(0, 5, (round(seconds * 4) + 1, 3))
    where = np.linspace(0, len(knots) - 1, round(seconds * RATE))
    swing = np.column_stack([np.interp(where, np.arange(len(knots)), axis) for axis in knots.T])
    return still(seconds) + swing


def joined(*pieces, noise=0.05):
    motion = np.concatenate(pieces)
    return motion + np.random.default_rng(1).normal(0, noise, motion.shape)


def stream(xyz, rate=RATE):
    return Stream(np.arange(len(xyz)) / rate, xyz)


def rotation(seed):
    matrix, _ = np.linalg.qr(np.random.default_rng(seed).normal(size=(3, 3)))
    return matrix * np.linalg.det(matrix)


def counts(sets):
    return [
        (s["exercise"], s["reps"]) if isinstance(s, dict) else (s.exercise, s.reps) for s in sets
    ]
