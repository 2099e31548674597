"""The public sets, their folds by person, and one starter model for each fold."""

import hashlib
import os
import sys
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path

from fitmotion.imu.labelled import Labelled
from serving.bundle import MANIFEST, Bundle, Manifest
from serving.model import Model
from training.datasets.public import read_public

FOLDS = {"spar": 5, "wechat-hiit": 5, "ulift": 3, "cara": 4}
DEVELOPMENT_FOLDS = {"spar": 2, "wechat-hiit": 3, "ulift": 1, "cara": 2}
"""Methods and thresholds were chosen on each set's first folds, this many, and on no others."""
_ROOT = Path(__file__).parents[1]
_RECIPE = (
    "training/starter.py", "fitmotion/imu/augment.py", "training/bouts.py",
    "training/networks/upright.py", "training/datasets/public.py",
    "fitmotion/movement/repetitions.py", "fitmotion/movement/tempo.py",
)  # fmt: skip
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


def cached(name: str, recipe: Sequence[str], train: Callable[[], Bundle]) -> Bundle:
    """Return what `train` makes, which is kept until a file that `recipe` matches has changed."""
    sources = (path.read_bytes() for pattern in recipe for path in sorted(_ROOT.glob(pattern)))
    folder = cache_folder() / f"{name}-{hashlib.sha256(b''.join(sources)).hexdigest()[:8]}"
    if not (folder / MANIFEST).exists():
        print(f"training {folder}", file=sys.stderr)
        train().write(folder)
    return Bundle.read(folder)


def trained_without(name: str, left_out: Callable[[Labelled], bool]) -> Bundle:
    """Return the phone starter's recipe, trained on all but some recordings."""

    def train() -> Bundle:
        from training.starter import SOURCES, train_starter

        everything = (item for source in SOURCES for item in recordings(source))
        return train_starter([item for item in everything if not left_out(item)])

    return cached(f"starter-{name}", _RECIPE, train)


@cache
def fold_bundle(fold: int) -> Bundle:
    return trained_without(f"fold-{fold}", lambda item: fold_of(item) == fold)


def check_strangers(manifest: Manifest, people: set[str]) -> None:
    if met := people & set(manifest.people):
        sys.exit(f"{manifest.version} was trained on {min(met)} and cannot score them")


def starter_for(items: Sequence[Labelled]) -> Bundle:
    """Return the model of these people's fold, once its manifest shows that it never met them."""
    bundle = fold_bundle(fold_of(items[0]) or 0)
    check_strangers(bundle.manifest, {item.who for item in items})
    return bundle


def stranger_to(item: Labelled) -> Model:
    bundle = starter_for([item])
    if bundle.manifest.version not in _loaded:
        _loaded[bundle.manifest.version] = Model.load(bundle)
    return _loaded[bundle.manifest.version]
