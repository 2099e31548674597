"""Macro-F1 from one window alone, among one set's own classes, for our method and its peers."""

import hashlib
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import compress
from pathlib import Path

import numpy as np
from scipy.spatial.transform import Rotation

from benchmarks import folds, peers
from fitmotion.arrays import Floats
from fitmotion.exercises import NONE
from fitmotion.imu.labelled import Labelled
from training import imu, views
from training.datasets.public import OTHER_PREFIX
from training.scoring import Examples, Names, Scores, baseline, top_labels
from training.windows import windows_of

SETS = {"spar": "spar", "hiit": "wechat-hiit", "ulift": "ulift", "cara": "cara", "hapt": "hapt"}
_HAPT_TEST_PEOPLE = {2, 4, 9, 10, 12, 13, 18, 20, 24}
_CHORE_SPAN_S = 5.0, 20.0

Fold = tuple[list[Labelled], list[Labelled]]
Method = Callable[[list[Labelled], list[Labelled]], peers.Predictor]


def window_scores(key: str) -> dict[str, float]:
    """Score on the pooled folds: as recorded, with each window turned at random, and untouched."""
    pairs = _folds(SETS[key])
    tested = [item for _, test in pairs for item in test]
    truth = _windows(tested)
    fresh = np.isin(truth.people, [item.who for item in tested if folds.untouched(item)])
    guesses = {key: _guesses(pairs, _ours)} | {
        f"{key}_{name}": _peer_guesses(key, name, pairs) for name in peers.PEERS
    }
    scores = {}
    for name, (as_recorded, turned) in guesses.items():
        scores[f"{name}_f1"] = Scores.of(truth, as_recorded).macro_f1
        scores[f"{name}_f1_turned"] = Scores.of(truth, turned).macro_f1
        scores[f"{name}_f1_untouched"] = Scores.of(truth.where(fresh), as_recorded[fresh]).macro_f1
    scores[f"{key}_commonest_f1"] = baseline(truth, truth).macro_f1
    return scores


def paper_protocol() -> dict[str, float]:
    """The paper's CNN on its four moves: windows split at random, as there, and by recording."""
    items = folds.recordings("wechat-four-moves")
    examples = _windows([replace(item, person=item.name) for item in items])
    random = np.random.default_rng(0)
    recordings, of_window = np.unique(examples.people, return_inverse=True)
    draws = {
        "four_moves_random_split_f1": random.random(len(examples.labels)),
        "four_moves_by_recording_f1": random.random(len(recordings))[of_window],
    }
    scores = {"four_moves_commonest_f1": baseline(examples, examples).macro_f1}
    for name, draw in draws.items():
        train, test = examples.where(draw < 0.6), examples.where(draw >= 0.8)
        predict = _cnn_on(views.from_scratch(train.inputs, train.labels, set()))
        scores[name] = Scores.of(test, predict(test.inputs)).macro_f1
    return scores


def _ours(train: list[Labelled], test: list[Labelled]) -> peers.Predictor:
    """`train imu`'s default CNN on the fold's starter, with no rehearsal of other classes."""
    starter = folds.starter_for(test)
    return _cnn_on(views.on_starter(list(_sets_alone(train)), starter, 0, rehearse=False))


def _cnn_on(view: views.View) -> peers.Predictor:
    labels = tuple(sorted(set(view.labels.tolist())))
    fitted = imu.fit("cnn", view, labels, seed=0)
    return lambda windows: top_labels(imu.probabilities("cnn", view, fitted, windows), labels)


def _peer_guesses(key: str, name: str, pairs: list[Fold]) -> Names:
    """Peers take most of the time and never change, so their guesses are cached."""
    inputs = _windows([item for _, test in pairs for item in test]).inputs
    digest = hashlib.sha256(Path(peers.__file__).read_bytes() + inputs.tobytes()).hexdigest()[:8]
    path = folds.cache_folder() / f"{key}-{name}-{digest}.npy"
    if not path.exists():
        print(f"running {name} on {key}", file=sys.stderr)
        np.save(path, _guesses(pairs, lambda train, _: peers.PEERS[name](_windows(train))))
    return np.asarray(np.load(path))


def _guesses(pairs: list[Fold], method: Method) -> Names:
    """Return (2, windows): the guesses on the windows as they are, and turned."""
    guesses = []
    for train, test in pairs:
        predict, windows = method(train, test), _windows(test).inputs
        guesses.append([predict(windows), predict(_turned(windows))])
    return np.hstack(guesses)


def _turned(windows: Floats) -> Floats:
    turns = Rotation.random(len(windows), rng=0).as_matrix().astype(np.float32)
    return np.concatenate([windows[:, :, :3] @ turns, windows[:, :, 3:] @ turns], axis=2)


def _folds(source: str) -> list[Fold]:
    items = [_scored_part(item) for item in folds.recordings(source)]
    if source == "hapt":
        tested = [[int(item.person) in _HAPT_TEST_PEOPLE for item in items]]
    else:
        tested = [[folds.fold_of(item) == k for item in items] for k in range(folds.FOLDS[source])]
    return [
        (list(compress(items, np.logical_not(flags))), list(compress(items, flags)))
        for flags in tested
    ]


def _scored_part(item: Labelled) -> Labelled:
    """Of each of cara's chores, seconds 5 to 20 are scored, as `none`."""
    exercise = item.labels[0].exercise
    if item.source != "cara" or not (exercise == NONE or exercise.startswith(OTHER_PREFIX)):
        return item
    part = item.recording.between(*_CHORE_SPAN_S)
    return Labelled.whole(item.source, item.person, item.name, part, NONE)


def _sets_alone(items: Sequence[Labelled]) -> Iterator[Labelled]:
    """Cut the labelled sets out, since the rests between them are no class here."""
    for item in items:
        for label in item.labels:
            part = item.recording.between(label.start_s, label.end_s)
            yield Labelled.whole(
                item.source, item.person, item.name, part, label.exercise, label.reps
            )


def _windows(items: Sequence[Labelled]) -> Examples:
    return windows_of(items, rests=False)
