"""A small multipath simulator: a body as points that scatter and shade the signal in a room.

It is for tests and the demo. Its antennas stand apart, around a person who stays on one spot, which
makes pose far easier to read than from a real card: nothing learnt here works in a real room.
"""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from fitmotion.arrays import Floats
from fitmotion.wifi.capture import Capture
from training.clips import Clip
from training.figures import coco_poses, figure_of
from training.wifi.pairs import Pair

MOVES = ("squat", "jumping-jack", "lateral-raise", "good-morning", "lunge")
RATE_HZ = 50
_WAVES_A_METRE = (2.437e9 + np.linspace(-9e6, 9e6, 30)) / 3e8
_WALL_PATHS = 4
_FRESNEL_M = 0.25
_SHADE, _SCATTER, _WALL, _NOISE = 0.12, 0.02, 0.2, 0.02
"""Amplitudes, as shares of the direct path's."""
_PIXELS_A_METRE, _ORIGIN_PX = 200, (320, 460)
_BONES = ((5, 7), (7, 9), (6, 8), (8, 10), (11, 13), (13, 15), (12, 14), (14, 16), (5, 11), (6, 12))


@dataclass(frozen=True)
class Room:
    """Places in metres, with the person at the origin, y up, and the antennas before and behind."""

    receivers: Floats
    transmitters: Floats
    walls: Floats

    @classmethod
    def random(cls, seed: int) -> Self:
        random = np.random.default_rng(seed)
        receivers = np.array([(-0.9, 0.6, 2), (0.1, 1.3, 2), (0.9, 2.0, 2)])
        transmitters = np.array([(-0.5, 1.9, -2), (0.0, 0.3, -2), (0.5, 1.1, -2)])
        return cls(
            receivers + random.normal(0, 0.15, (3, 3)),
            transmitters + random.normal(0, 0.15, (3, 3)),
            random.uniform((-4, 0, -4), (4, 3, 4), (_WALL_PATHS, 3)),
        )

    def csi(self, body: Floats) -> Any:
        """Map (packets, points, xyz) to (packets, receivers, transmitters, subcarriers)."""
        ends = self.receivers[:, None, None], self.transmitters[None, :, None]

        def via(points: Floats) -> Floats:
            return np.asarray(
                sum(np.linalg.norm(points[:, None, None] - end, axis=-1) for end in ends)
            )

        def waves(lengths_m: Floats) -> Any:
            turns = (2 * np.pi * lengths_m[..., None] * _WAVES_A_METRE).astype(np.float32)
            return np.cos(turns) - 1j * np.sin(turns)

        direct_m, scattered_m = np.linalg.norm(ends[0] - ends[1], axis=-1), via(body)
        # A point shades the direct path in so far as the way through it is hardly longer.
        nearness = np.exp(-(scattered_m - direct_m) * direct_m / (2 * _FRESNEL_M**2) / 2)
        clear = np.exp(-_SHADE * nearness.sum(axis=-1, keepdims=True))
        reflected = _WALL * waves(via(self.walls[None])).sum(axis=3)
        return (
            clear * waves(direct_m[..., 0]) + reflected + _SCATTER * waves(scattered_m).sum(axis=3)
        )


def simulate(room: Room, person: int, move: str, duration_s: float = 10, take: int = 0) -> Pair:
    """Return one person doing a move of the catalogue, with the poses as a camera sees them."""
    build, random = (
        np.random.default_rng(seed) for seed in (person, [person, take, *move.encode()])
    )
    height_m, pace = build.uniform(1.55, 1.9), build.uniform(0.8, 1.25)
    time_s = np.arange(round(duration_s * RATE_HZ)) / RATE_HZ
    poses = coco_poses(figure_of(move), pace * time_s + random.uniform(0, 0.3)) * height_m
    poses[:, :, 0] += random.normal(0, 0.03)
    points = np.concatenate([poses[:, [0, *range(5, 17)]], poses[:, _BONES].mean(axis=2)], axis=1)
    depth_m = np.broadcast_to(random.normal(0, 0.05, (points.shape[1], 1)), (*points.shape[:2], 1))
    csi = room.csi(np.concatenate([points, depth_m], axis=2))
    csi += random.normal(0, _NOISE, (*csi.shape, 2)) @ (1, 1j)
    # The two cards' clocks disagree, which turns each packet's phase by a random line.
    offset, slope = random.uniform(-np.pi, np.pi, (2, len(time_s), 1, 1, 1))
    csi *= np.exp(1j * (offset + slope * np.linspace(-1, 1, csi.shape[3])))
    pixels = poses * (_PIXELS_A_METRE, -_PIXELS_A_METRE) + _ORIGIN_PX
    return Pair(Capture.of_csi(time_s, csi, simulated=True), time_s[2:-2:2], pixels[2:-2:2])


def simulated_set(room: Room, people: range, duration_s: float = 6) -> list[Clip[Pair]]:
    return [
        Clip("simulated", f"p{person}", move, move, simulate(room, person, move, duration_s))
        for person in people
        for move in MOVES
    ]
