"""The public sets, their folds by person, and one starter model for each fold."""

import hashlib
import os
import sys
from functools import cache
from pathlib import Path

from fitmotion.imu.labelled import Labelled
from serving.bundle import MANIFEST, Bundle
from serving.model import Model
from training.datasets.public import read_public

FOLDS = {"spar": 5, "wechat-hiit": 5, "ulift": 3, "cara": 4}
DEVELOPMENT_FOLDS = {"spar": 2, "wechat-hiit": 2, "ulift": 1, "cara": 2}
"""Methods and thresholds were chosen on each set's first folds, this many, and on no others."""
_ROOT = Path(__file__).parents[1]
_RECIPE = ("starter.py", "augment.py", "bouts.py", "networks/upright.py", "datasets/public.py")


def datasets_folder() -> Path:
    folder = os.environ.get("FITMOTION_DATASETS")
    if not folder:
        sys.exit("set FITMOTION_DATASETS to the folder of public sets; see docs/benchmarks.md")
    return Path(folder)


@cache
def recordings(source: str) -> list[Labelled]:
    return read_public(source, datasets_folder() / source)


@cache
def _people(source: str) -> list[str]:
    return sorted({item.person for item in recordings(source)})


def fold_of(item: Labelled) -> int | None:
    """Return the fold in which this person is tested; None for a set that is only trained on."""
    if item.source not in FOLDS:
        return None
    place = int(item.person) if item.source == "spar" else _people(item.source).index(item.person)
    return place % FOLDS[item.source]


def untouched(item: Labelled) -> bool:
    """Say whether nothing was ever chosen on this person."""
    return (fold_of(item) or 0) >= DEVELOPMENT_FOLDS.get(item.source, 1)


@cache
def fold_bundle(fold: int) -> Bundle:
    """Return the starter's recipe trained without the fold's people, cached until it changes."""
    recipe = hashlib.sha256(b"".join((_ROOT / "training" / name).read_bytes() for name in _RECIPE))
    folder = datasets_folder() / "cache" / f"starter-{recipe.hexdigest()[:8]}-fold-{fold}"
    if not (folder / MANIFEST).exists():
        from training.starter import SOURCES, train_starter

        print(f"training fold {fold} into {folder}", file=sys.stderr)
        items = [item for source in SOURCES for item in recordings(source) if fold_of(item) != fold]
        train_starter(items).write(folder)
    return Bundle.read(folder)


def stranger_to(item: Labelled) -> Model:
    """Return the model of the person's fold, once its manifest shows that it never met them."""
    model = _fold_model(fold_of(item) or 0)
    if item.who in model.manifest.people:
        sys.exit(f"{model.manifest.version} was trained on {item.who} and cannot score them")
    return model


@cache
def _fold_model(fold: int) -> Model:
    return Model.load(fold_bundle(fold))
