"""Accuracy on people whom the models never met, beside the peers.

The first run trains five starter models and every peer, which takes about half an hour on two
cores; they are then cached in FITMOTION_DATASETS/cache.
"""

from collections import Counter, defaultdict
from dataclasses import replace

import click
import numpy as np

from benchmarks import folds, whole_sets
from benchmarks.output import Figures, benchmark
from benchmarks.plain_counter import plain_count
from benchmarks.whole_sets import Outcome, share
from fitmotion.imu.labelled import Labelled
from fitmotion.imu.recording import Recording, Stream
from fitmotion.imu.resample import RATE_HZ
from serving.imu import analyze
from training.datasets.public import ABANDONED

_SOURCES = {"ulift": "ulift", "hiit": "wechat-hiit", "cara": "cara"}
_SLOW_PHONE_STRIDE = 3


@benchmark
@click.option("--sets-only", is_flag=True, help="Leave out the window scores and their peers.")
def main(sets_only: bool) -> Figures:
    items = [item for source in _SOURCES.values() for item in folds.recordings(source)]
    outcomes = [_outcome(item) for item in items]
    figures = whole_sets.scores(outcomes)
    variants = {
        "untouched": [each for each in outcomes if folds.untouched(each.item)],
        "slow_phone": [_outcome(_on_a_slow_phone(item)) for item in items],
    }
    for name, some in variants.items():
        figures |= {f"{key}_{name}": value for key, value in whole_sets.scores(some).items()}
    figures |= _guided() | _yardsticks() | _by_class(outcomes)
    if not sets_only:
        from benchmarks.forgetting import forgetting
        from benchmarks.window_scores import SETS, paper_protocol, window_scores

        for key in SETS:
            figures |= window_scores(key)
        figures |= paper_protocol() | forgetting()
    return figures


def _outcome(item: Labelled, guide: str | None = None) -> Outcome:
    return Outcome(item, analyze(folds.stranger_to(item), item.recording, guide).sets)


def _on_a_slow_phone(item: Labelled) -> Labelled:
    """Keep a third of the readings and no gyroscope. A model that knew sources would then fail."""
    samples = item.recording.samples
    rows = np.flatnonzero(~np.isnan(samples[:, 0]))[::_SLOW_PHONE_STRIDE]
    return replace(
        item, recording=Recording.from_streams(Stream(rows / RATE_HZ, samples[rows, :3]))
    )


def _guided() -> Figures:
    """Counts when the athlete has named the exercise, be it one that the model knows or not."""
    return {
        f"{key}_guided_within_1": share(
            whole_sets.counted(_outcome(item, item.labels[0].exercise))
            for item in folds.recordings(source)
            if not whole_sets.is_chore(item)
        )
        for key, source in (("hiit", "wechat-hiit"), ("cara", "cara"), ("spar", "spar"))
    }


def _yardsticks() -> Figures:
    """The plain counter on sets cut out for it, and always giving the commonest answer."""
    figures: Figures = {}
    for key, source in _SOURCES.items():
        sets = [
            (label, item.recording.between(label.start_s, label.end_s).samples)
            for item in folds.recordings(source)
            for label in item.labels
            if label.exercise != ABANDONED and not whole_sets.is_chore(item)
        ]
        labels = [label for label, _ in sets]
        ((reps, _),) = Counter(label.reps or 0 for label in labels).most_common(1)
        ((_, named),) = Counter(label.exercise for label in labels).most_common(1)
        figures |= {
            f"{key}_plain_counter_within_1": share(
                whole_sets.within_1(label, plain_count(samples)) for label, samples in sets
            ),
            f"{key}_commonest_count_within_1": share(
                whole_sets.within_1(label, reps) for label in labels
            ),
            f"{key}_commonest_name": named / len(labels),
        }
    return figures


def _by_class(outcomes: list[Outcome]) -> Figures:
    """The share of each exercise's sets, over all sources, that were both found and named right."""
    flags = defaultdict[str, list[bool]](list)
    for outcome in outcomes:
        if not whole_sets.is_chore(outcome.item):
            real = (label for label, _ in whole_sets.pairs(outcome))
            for label, right in zip(real, whole_sets.names_right(outcome), strict=True):
                flags[label.exercise].append(right)
    return {f"named_{exercise}": share(flags[exercise]) for exercise in sorted(flags)}


if __name__ == "__main__":
    main()
