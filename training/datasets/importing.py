"""Telling what a path holds, and reading it as recordings to import."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import msgspec

from fitmotion.errors import InvalidInputError
from fitmotion.exercises import NONE
from fitmotion.imu.labelled import Labelled
from fitmotion.imu.wechat import WeChatLayout, read_wechat
from training.datasets.folder import read_folder
from training.datasets.public import OTHER_PREFIX, read_public

_TELLTALES = {
    "wechat-hiit": "*/activity[1-4].json",
    "wechat-four-moves": "map.txt",
    "ulift": "*/*_whole.csv",
    "cara": "train/*/P[0-9]*/Session*",
    "spar": "watch_dataset.npy",
    "hapt": "RawData/labels.txt",
}


def read_path(
    path: Path, wechat: WeChatLayout, *, trust_pickle: bool = False
) -> Iterator[Labelled | InvalidInputError]:
    """Yield each recording in a WeChat export, a public set or a folder, or why it is unusable."""
    if path.is_file():
        if path.suffix.lower() in (".csv", ".zip"):
            raise InvalidInputError(f"{path}: put it at FOLDER/person/exercise/, and import FOLDER")
        return read_wechat(path, wechat)
    source = next((name for name, sign in _TELLTALES.items() if any(path.glob(sign))), None)
    if source == "spar" and not trust_pickle:
        raise InvalidInputError(
            f"{path}: watch_dataset.npy is a pickle, which can run code when it is read; "
            "if it came from the seglearn package, add --trust-pickle"
        )
    return read_folder(path) if source is None else map(plainly_named, read_public(source, path))


def plainly_named(item: Labelled) -> Labelled:
    """cara's chores become `none`; any other set's movements become exercises of their own."""

    def plain(exercise: str) -> str:
        is_chore = item.source == "cara" and exercise.startswith(OTHER_PREFIX)
        return NONE if is_chore else exercise.removeprefix(OTHER_PREFIX)

    labels = (msgspec.structs.replace(each, exercise=plain(each.exercise)) for each in item.labels)
    return replace(item, labels=tuple(labels))
