"""Models that never met some exercises, and the people and recordings to teach them with."""

from functools import cache

from benchmarks import folds
from fitmotion.imu.labelled import Labelled
from serving.bundle import Bundle
from training.datasets.public import SPAR_DRILLS

NOVEL = {"spar": sorted(SPAR_DRILLS), "cara": ["boxing", "crunch", "jump-rope", "pull-up"]}
_FOLDS = {
    "development": {"spar": {0, 1}, "cara": {0, 1}, "ulift": {0}, "wechat-hiit": {0}},
    "test": {"spar": {2, 3, 4}, "cara": {2, 3}, "ulift": {2}, "wechat-hiit": {4}},
}


def is_novel(item: Labelled) -> bool:
    return item.labels[0].exercise in NOVEL.get(item.source, ())


def recordings(group: str) -> list[Labelled]:
    """Return all that the `development` or the `test` people did."""
    return [
        item for source in _FOLDS[group] for item in folds.recordings(source) if _in(group, item)
    ]


@cache
def novice(group: str) -> Bundle:
    """Return the starter's recipe, trained on none of the group's people and nothing `NOVEL`."""
    bundle = folds.trained_without(
        f"novice-{group}", lambda item: is_novel(item) or _in(group, item)
    )
    folds.check_strangers(bundle.manifest, {item.who for item in recordings(group)})
    return bundle


def _in(group: str, item: Labelled) -> bool:
    return folds.fold_of(item) in _FOLDS[group].get(item.source, ())
