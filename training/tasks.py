"""All that differs between tasks once a model is fitted: how a folder is read, and an exam set."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from serving import skeleton
from training.clips import Clip
from training.datasets.skeletons import read_skeletons
from training.scoring import Exam, clip_exam, window_exam
from training.video.exam import list_videos, video_exam
from training.wifi.exam import pose_exam
from training.wifi.pairs import read_pairs
from training.windows import windows_of

_READERS: dict[str, Callable[[Path], list[Clip[Any]]]] = {
    "skeleton": read_skeletons,
    "wifi": read_pairs,
    "video": list_videos,
}
_EXAMS: dict[str, Callable[[Any, Any], Exam]] = {
    "imu": lambda known, items: window_exam(windows_of(known), windows_of(items)),
    "skeleton": partial(clip_exam, name=skeleton.name_of),
    "wifi": pose_exam,
    "video": video_exam,
}


def read_clips_for(task: str, folder: Path) -> list[Clip[Any]]:
    return _READERS[task](folder)


def exam_of(task: str, known: Sequence[Any], items: Sequence[Any]) -> Exam:
    """Set an exam on `items`. The trivial guess may use what is `known` from training."""
    return _EXAMS[task](known, items)
