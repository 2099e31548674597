"""The public sets, their folds by person, and one starter model for each fold."""

import hashlib
import os
import sys
from collections.abc import Sequence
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
_loaded: dict[str, Model] = {}


def datasets_folder() -> Path:
    folder = os.environ.get("FITMOTION_DATASETS")
    if not folder:
        sys.exit("set FITMOTION_DATASETS to the folder of public sets; see docs/benchmarks.md")
    return Path(folder)


def cache_folder() -> Path:
    folder = datasets_folder() / "cache"
    folder.mkdir(exist_ok=True)
    return folder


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
    fold = fold_of(item)
    return fold is None or fold >= DEVELOPMENT_FOLDS[item.source]


@cache
def fold_bundle(fold: int) -> Bundle:
    """Return the starter's recipe trained without the fold's people, cached until it changes."""
    recipe = hashlib.sha256(b"".join((_ROOT / "training" / name).read_bytes() for name in _RECIPE))
    folder = cache_folder() / f"starter-{recipe.hexdigest()[:8]}-fold-{fold}"
    if not (folder / MANIFEST).exists():
        from training.starter import SOURCES, train_starter

        print(f"training fold {fold} into {folder}", file=sys.stderr)
        items = [item for source in SOURCES for item in recordings(source) if fold_of(item) != fold]
        train_starter(items).write(folder)
    return Bundle.read(folder)


def starter_for(items: Sequence[Labelled]) -> Bundle:
    """Return the model of these people's fold, once its manifest shows that it never met them."""
    bundle = fold_bundle(fold_of(items[0]) or 0)
    if met := {item.who for item in items} & set(bundle.manifest.people):
        sys.exit(f"{bundle.manifest.version} was trained on {min(met)} and cannot score them")
    return bundle


def stranger_to(item: Labelled) -> Model:
    bundle = starter_for([item])
    if bundle.manifest.version not in _loaded:
        _loaded[bundle.manifest.version] = Model.load(bundle)
    return _loaded[bundle.manifest.version]
