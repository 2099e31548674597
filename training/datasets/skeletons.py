"""Labelled skeletons: the public sets in their authors' layouts, or `person/action/*`."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from fitmotion.errors import InvalidInputError, naming
from fitmotion.skeleton import read
from fitmotion.skeleton.skeleton import Skeleton
from training.clips import Clip, read_clips

PRMD = (
    "squat", "hurdle-step", "lunge", "side-lunge", "sit-to-stand", "straight-leg-raise",
    "lateral-raise", "shoulder-extension", "shoulder-rotation", "shoulder-scaption",
)  # fmt: skip
_SBU = ("approach", "depart", "kick", "push", "shake-hands", "hug", "exchange", "punch")
_NTU_NAME = re.compile(r"S\d+C\d+P(\d+)R\d+A(\d+)")

Clips = Iterator[Clip[Skeleton]]


def read_skeletons(folder: Path) -> list[Clip[Skeleton]]:
    for sign, reader in (
        ("**/actionLabel.txt", read_utkinect),
        ("s*s*/*/*/skeleton_pos.txt", read_sbu),
        ("*Segmented Movements/Kinect", read_prmd),
        ("**/S*C*P*R*A*.skeleton", read_ntu),
    ):
        if any(folder.glob(sign)):
            try:
                return list(reader(folder))
            except (OSError, ValueError, IndexError) as error:
                raise InvalidInputError(
                    f"{folder} is not laid out as its authors did: {error}"
                ) from error
    return read_clips(folder, (".json", ".skeleton", ".txt"), read.read_skeleton)


def read_utkinect(folder: Path) -> Clips:
    """The labels give frame numbers, not rows, and one range is NaN."""
    labels = next(folder.glob("**/actionLabel.txt"))
    for name, spans in re.findall(r"(s\d+_e\d+)((?:\s+\w+:\s+\w+\s+\w+)+)", labels.read_text()):
        rows = np.loadtxt(next(folder.glob(f"**/joints_{name}.txt")))
        for action, first, last in re.findall(r"(\w+):\s+(\d+)\s+(\d+)", spans):
            inside = rows[(rows[:, 0] >= int(first)) & (rows[:, 0] <= int(last))]
            slug = re.sub("([A-Z])", r"-\1", action).lower()
            yield Clip(
                "utkinect", name[1:3], f"{name}-{slug}", slug, read.utkinect_skeleton(inside)
            )


def read_sbu(folder: Path) -> Clips:
    """A pair of people stands for the person, so one of them may be met again in another pair."""
    for path in sorted(folder.glob("s*s*/*/*/skeleton_pos.txt")):
        pair, action, take, _ = path.relative_to(folder).parts
        yield Clip("sbu", pair, f"{action}-{take}", _SBU[int(action) - 1], _read(path))


def read_ntu(folder: Path) -> Clips:
    """A few hundred of its files hold no body, and those are passed over."""
    for path in sorted(folder.glob("**/*.skeleton")):
        if name := _NTU_NAME.fullmatch(path.stem):
            try:
                yield Clip("ntu", name[1], path.stem, f"a{name[2]}", read.read_skeleton(path))
            except InvalidInputError:
                continue


def read_prmd(folder: Path) -> Clips:
    """A set for each person and movement, named `correct` or `incorrect`, from its ten files."""
    for (person, name, label), repetitions in prmd_repetitions(folder).items():
        yield Clip("ui-prmd", person, name, label, _prmd(repetitions))


def prmd_repetitions(folder: Path) -> dict[tuple[str, str, str], list[Path]]:
    sets = defaultdict(list)
    for path in sorted(folder.glob("*Segmented Movements/Kinect/Positions/m*.txt")):
        name = "incorrect" if path.stem.endswith("_inc") else "correct"
        sets[path.name[5:7], name, PRMD[int(path.name[1:3]) - 1]].append(path)
    return sets


def _prmd(paths: list[Path]) -> Skeleton:
    angles = [
        path.parent.with_name("Angles") / path.name.replace("positions", "angles") for path in paths
    ]
    return read.prmd_skeleton(
        *(
            read.numbers_of([line for path in some for line in path.read_text().splitlines()])
            for some in (paths, angles)
        )
    )


def _read(path: Path) -> Skeleton:
    with naming(path):
        return read.read_skeleton(path)
