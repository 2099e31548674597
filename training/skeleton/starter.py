"""The skeleton model that ships: UI-PRMD's ten exercises, and `none`."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import msgspec
import numpy as np

from fitmotion.exercises import NONE
from fitmotion.skeleton.joints import NECK, PARENTS, SPINE
from fitmotion.skeleton.posture import Counted, PoseStandard
from fitmotion.skeleton.skeleton import RATE_HZ, Skeleton
from fitmotion.skeleton.windows import faced
from fitmotion.store.packing import pack
from serving.bundle import STANDARDS, Bundle
from serving.model import Model
from serving.skeleton import analyze
from training.clips import Clip
from training.skeleton.augment import jointed
from training.skeleton.drawn import drawn_clips
from training.skeleton.trainer import Recipe, fit_skeletons

_LIKE_AN_EXERCISE = ("sit-down", "stand-up", "pick-up")
_WHATEVER_THE_ARMS_DO = (
    "squat", "hurdle-step", "lunge", "side-lunge", "sit-to-stand", "straight-leg-raise",
)  # fmt: skip
_ARMS = [4, 5, 7, 8]
_LEGS, _THIGHS = [11, 12, 14, 15], [11, 14]
_COPIES, _STYLES = 6, 4
"""How often each set is drawn as it was recorded, against how often in another style."""


def train_starter(
    exercises: Sequence[Clip[Skeleton]],
    actions: Sequence[Clip[Skeleton]],
    seed: int = 0,
    on_epoch: Callable[[], None] = lambda: None,
) -> Bundle:
    """`exercises` are UI-PRMD's sets, and `actions` are UT-Kinect's, which become `none`."""
    random = np.random.default_rng(seed)
    others = [replace(clip, label=NONE) for clip in actions if clip.label not in _LIKE_AN_EXERCISE]
    clips = [
        *[*exercises] * _COPIES,
        *others,
        *_held_still(exercises, random),
        *_lying_down(exercises[::2], random),
        *_in_other_styles(exercises, random),
        *drawn_clips(random),
    ]
    fitted = fit_skeletons(clips, Recipe(steps=2000), seed, on_epoch=on_epoch)
    fitted = replace(fitted, manifest=msgspec.structs.replace(fitted.manifest, version="starter"))
    model = Model.load(fitted.exported())

    def counted(label: str, name: str) -> list[Counted]:
        return [
            (clip.content, found.repetitions)
            for clip in exercises
            if (clip.label, clip.name) == (label, name)
            for found in analyze(model, clip.content, {}, label).sets[:1]
        ]

    standards = {
        label: PoseStandard.of(
            counted(label, "correct"),
            counted(label, "incorrect"),
            arms=label not in _WHATEVER_THE_ARMS_DO,
        )
        for label in sorted({clip.label for clip in exercises})
    }
    return fitted.exported({STANDARDS: pack(standards)})


def _held_still(
    clips: Sequence[Clip[Skeleton]], random: np.random.Generator
) -> Iterator[Clip[Skeleton]]:
    for clip in clips:
        rows = np.full(
            3 * RATE_HZ, random.choice([0, int(random.integers(len(clip.content.points)))])
        )
        yield replace(
            clip, label=NONE, content=Skeleton(clip.content.points[rows], clip.content.seen[rows])
        )


def _in_other_styles(
    clips: Sequence[Clip[Skeleton]], random: np.random.Generator
) -> Iterator[Clip[Skeleton]]:
    """Here the arms and the stance give a leg exercise away, and every squat goes to the floor.

    In a gym the arms hang, reach or hold a bar, and people stand, lean and sink as they like.
    """
    legs = [clip for clip in clips if clip.label in _WHATEVER_THE_ARMS_DO]
    for clip in legs * _STYLES:
        points = faced(clip.content.points[None])[0]
        donor = faced(legs[random.integers(len(legs))].content.points[None])[0, 0, 0]
        bones = points - points[:, :, PARENTS]
        lengths = np.linalg.norm(bones, axis=3, keepdims=True)
        left = random.normal(size=(2, 3)) + [(0, -0.8, 0), (0, 0, 0)]
        bones[:, :, _ARMS] = (
            [*left, *(left * (-1, 1, 1))]
            if random.random() < 0.5
            else (donor - donor[PARENTS])[_ARMS]
        )
        if clip.label == "squat":
            bones = bones[:1] + random.uniform(0.6, 1) * (bones - bones[:1])
        if clip.label != "side-lunge":
            bones[:, :, _LEGS, 0] *= random.uniform(0, 1.2)
            bones[:, :, _THIGHS, 0] += random.uniform(0, 0.2) * np.array([-1, 1])
        bones[:, :, [SPINE, NECK], 2] *= random.uniform(0.3, 1.8)
        bones *= lengths / (np.linalg.norm(bones, axis=3, keepdims=True) + 1e-9)
        yield replace(clip, content=Skeleton(jointed(points, bones), clip.content.seen))


def _lying_down(
    clips: Sequence[Clip[Skeleton]], random: np.random.Generator
) -> Iterator[Clip[Skeleton]]:
    """All ten are done upright, so whatever is done on the floor is none of them."""
    for clip in clips:
        points = clip.content.points[..., [0, 2, 1]] * (1, random.choice([-1, 1]), 1)
        yield replace(clip, label=NONE, content=Skeleton(points, clip.content.seen))
