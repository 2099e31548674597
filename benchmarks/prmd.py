"""The skeleton starter: its recipe on unseen people of UI-PRMD, and itself on a real video."""

from functools import cache, partial

import numpy as np
from sklearn.metrics import roc_auc_score

from benchmarks.folds import cached, check_strangers, datasets_folder
from benchmarks.output import Figures
from benchmarks.whole_sets import share
from fitmotion.movement.repetitions import Repetition
from fitmotion.skeleton.keypoints import Keypoints
from fitmotion.skeleton.posture import PoseStandard, compare
from fitmotion.skeleton.read import read_skeleton
from fitmotion.skeleton.skeleton import Skeleton
from fitmotion.store.packing import unpacker
from serving.bundle import STANDARDS, Bundle
from serving.model import Model
from serving.registry import starter
from serving.skeleton import TASK, analyze, name_of
from training.clips import Clip
from training.datasets.skeletons import PRMD, prmd_repetitions, read_skeletons

FOLDS = (("01", "02"), ("03", "05"), ("06", "07"), ("08", "10"))
"""Methods and thresholds were chosen on the first alone."""
RECIPE = (
    "training/skeleton/[at]*.py", "training/networks/st_lstm.py", "training/fitting.py",
    "fitmotion/skeleton/windows.py",
)  # fmt: skip
_REPS = 10


@cache
def clips_of(source: str) -> list[Clip[Skeleton]]:
    return read_skeletons(datasets_folder() / source)


def prmd_scores(folds: tuple[tuple[str, str], ...] = FOLDS) -> Figures:
    """Each person's ten correct repetitions of a movement, end to end, are one set."""
    flags: dict[str, list[bool]] = {}
    marks = []
    for people in folds:
        model = Model.load(
            cached(
                f"prmd-{people[0]}",
                (*RECIPE, "training/skeleton/[ds]*.py"),
                partial(_without, people),
            )
        )
        check_strangers(model.manifest, {f"ui-prmd/{person}" for person in people})
        standards = unpacker(dict[str, PoseStandard])(model.files[STANDARDS])
        for clip in (clip for clip in clips_of("ui-prmd") if clip.person in people):
            found = analyze(model, clip.content, {})
            kind = "" if clip.name == "correct" else "_incorrect"
            flags.setdefault(f"prmd_named{kind}", []).append(
                bool(found.sets) and found.exercise == clip.label
            )
            flags.setdefault(f"prmd_within_1{kind}", []).append(
                abs(sum(each.reps for each in found.sets) - _REPS) <= 1
            )
        for (person, name, label), paths in prmd_repetitions(datasets_folder() / "ui-prmd").items():
            for one in map(read_skeleton, paths if person in people else ()):
                (posture,) = compare(one, [Repetition(0, one.duration_s, 1)], standards[label])
                marks.append((name == "correct", posture.score, people == FOLDS[0]))
                if name == "correct":
                    flags.setdefault("prmd_named_from_one_repetition", []).append(
                        name_of(model, one) == label
                    )
    correct, scores, chosen_on = np.array(marks).T
    untouched = (
        {"form_auc_untouched": roc_auc_score(correct[chosen_on == 0], scores[chosen_on == 0])}
        if len(folds) > 1
        else {}
    )
    return (
        {key: share(each) for key, each in flags.items()}
        | untouched
        | {
            "prmd_chance": 1 / len(PRMD),
            "form_auc": roc_auc_score(correct, scores),
            "form_auc_chance": 0.5,
        }
    )


def mediapipe_squat(name: str) -> Keypoints:
    rows = np.genfromtxt(
        datasets_folder() / f"keypoint-samples/mediapipe33/squat_{name}.csv",
        delimiter=",",
        skip_header=1,
    )
    rate_hz = float(1 / np.diff(rows[:, 1]).mean())
    return Keypoints("mediapipe33", rate_hz, rows[:, 2:].reshape(-1, 33, 4).tolist())


def mediapipe_scores() -> Figures:
    figures: Figures = {}
    for name in ("world", "image"):
        found = analyze(starter(TASK), mediapipe_squat(name).skeleton(), {})
        figures[f"mediapipe_{name}_reps"] = sum(each.reps for each in found.sets)
        figures[f"mediapipe_{name}_named_squat"] = float(found.exercise == "squat")
    return figures


def _without(people: tuple[str, str]) -> Bundle:
    from training.skeleton.starter import train_starter

    return train_starter(
        [clip for clip in clips_of("ui-prmd") if clip.person not in people], clips_of("utkinect")
    )
