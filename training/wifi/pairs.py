"""A capture beside the poses that a camera saw, and the sets that are made of such pairs."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from fitmotion.arrays import Floats
from fitmotion.errors import InvalidInputError, naming
from fitmotion.files import read_bytes
from fitmotion.skeleton.keypoints import Keypoints
from fitmotion.wifi import read
from fitmotion.wifi.capture import PACKETS_A_FRAME, Capture
from training.clips import Clip, read_clips

_COCO_OF = {
    "coco17": list(range(17)),
    "mediapipe33": [0, 2, 5, 7, 8, 11, 12, 13, 14, 15, 16, 23, 24, 25, 26, 27, 28],
    "openpose18": [0, 15, 14, 17, 16, 5, 2, 6, 3, 7, 4, 11, 8, 12, 9, 13, 10],
}
_LEAST_PAIRED_FRAMES = 10
_MMFI_PACKETS = 10


@dataclass(frozen=True)
class Pair:
    """`poses` is (frames, 17, xy) at `times_s` on the capture's clock, and NaN where unseen."""

    capture: Capture
    times_s: Floats
    poses: Floats

    @classmethod
    def of(cls, capture: Capture, keypoints: Keypoints, offset_s: float) -> Self:
        """`offset_s` is added to the camera's times. Without `times_s`, both start together."""
        if keypoints.layout not in _COCO_OF:
            raise InvalidInputError(f"layout: needs coco17 or mediapipe33; got {keypoints.layout}")
        times_s, (first_s, last_s) = keypoints.time_s() + offset_s, capture.time_s[[0, -1]]
        times_s += first_s if keypoints.times_s is None else 0
        poses = keypoints.points()[:, _COCO_OF[keypoints.layout], :2]
        poses[~poses.any(axis=2)] = np.nan
        kept = (first_s <= times_s) & (times_s <= last_s) & np.isfinite(poses).any(axis=(1, 2))
        if kept.sum() < _LEAST_PAIRED_FRAMES:
            raise InvalidInputError(
                f"the capture runs from {first_s:.1f} to {last_s:.1f} s and the camera from "
                f"{times_s[0]:.1f} to {times_s[-1]:.1f} s, which leaves "
                f"{kept.sum()} frames; check --offset"
            )
        return cls(capture, times_s[kept], poses[kept])

    @classmethod
    def read(cls, path: Path) -> Self:
        arrays = read.npz_arrays(read_bytes(path, read.LARGEST_FILE_BYTES))
        if "poses" not in arrays:
            raise InvalidInputError("it has no poses; make it with `fitmotion wifi pair`")
        return cls(read.stored_capture(arrays), arrays["times_s"], arrays["poses"])

    def write(self, path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("xb") as file:
            np.savez(
                file, times_s=self.times_s, poses=self.poses, **read.capture_arrays(self.capture)
            )


def read_pairs(folder: Path) -> list[Clip[Pair]]:
    """Read MM-Fi, Wi-Pose, or the `person/action/*.npz` that `fitmotion wifi pair` writes."""
    clips = [*_mmfi(folder), *_wi_pose(folder)]
    return clips or read_clips(folder, (".npz",), Pair.read)


def _mmfi(folder: Path) -> Iterator[Clip[Pair]]:
    for csi in sorted(folder.glob("E*/S*/A*/wifi-csi")):
        room, person, action, _ = csi.relative_to(folder).parts
        with naming(csi):
            files = sorted(csi.glob("frame*.mat"))
            capture = read.public_capture([_arrays(file) for file in files])
            poses = [np.load(csi.with_name("rgb") / f"{file.stem}.npy") for file in files]
        yield Clip("mm-fi", person, room, action.lower(), _paired(capture, poses, _MMFI_PACKETS))


def _wi_pose(folder: Path) -> Iterator[Clip[Pair]]:
    """It does not say who did each recording, so it is split by recording."""
    recordings = defaultdict(list)
    for path in sorted(folder.glob("T*/*-frame*.mat")):
        recordings[path.stem.rpartition("-frame")[0]].append(path)
    for name, files in recordings.items():
        with naming(folder / name):
            frames = [_arrays(file) for file in sorted(files, key=lambda file: file.name)]
            capture = read.public_capture(frames)
        y, x, sureness = np.stack([each["SkeletonPoints"].reshape(3, 18) for each in frames], 1)
        poses = np.where(sureness[:, :, None] > 0, np.stack([x, y], 2), np.nan)
        pair = _paired(capture, poses[:, _COCO_OF["openpose18"]], PACKETS_A_FRAME)
        yield Clip("wi-pose", "anyone", name, re.sub(r"_\d+$", "", name), pair)


def _arrays(path: Path) -> dict[str, Floats]:
    return read.matlab_arrays(read_bytes(path, read.LARGEST_FILE_BYTES))


def _paired(capture: Capture, poses: Floats | list[Floats], packets: int) -> Pair:
    return Pair(capture, capture.time_s[packets // 2 :: packets], np.array(poses, float))
