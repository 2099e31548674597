"""Which models exist, and which one is live. The store is the truth; a process only caches."""

import io
import logging
import time
from collections.abc import Callable
from functools import cache

from msgspec import Struct

from fitmotion.errors import ConflictError, InvalidInputError, NotFoundError, UnavailableError
from fitmotion.store import Collection, Store
from fitmotion.store.blobs import Blobs
from serving.bundle import STARTERS, Bundle, Manifest
from serving.model import Model

log = logging.getLogger(__name__)

STARTER = "starter"
"""Stands for the model that ships with whichever fitmotion is installed."""


class Entry(Struct, frozen=True):
    manifest: Manifest
    added_at: float


class Pointer(Struct, frozen=True):
    """The versions that have been live for a task, ending with the one that is now."""

    history: tuple[str, ...] = (STARTER,)


@cache
def starter(task: str) -> Model:
    return Model.load(_starter_bundle(task))


class Registry:
    """Immutable versions, and for each task a pointer that moves in one atomic write."""

    def __init__(self, store: Store) -> None:
        self._files = Blobs(store, "model_files")
        self._entries = Collection(store, "models", Entry)
        self._pointers = Collection(store, "live_models", Pointer)
        self._loaded: dict[str, tuple[str, Model]] = {}

    def live(self, task: str) -> Model:
        """Return the live model. The pointer is read on every call, so no worker has to restart."""
        version = self.live_version(task)
        loaded = self._loaded.get(task)
        if loaded is None or loaded[0] != version:
            try:
                loaded = self._loaded[task] = version, self.load(task, version)
            except (InvalidInputError, NotFoundError) as error:
                log.error("the live %s model cannot be loaded: %s", task, error)
                raise UnavailableError(str(error)) from error
        return loaded[1]

    def live_or_starter(self, task: str) -> Model:
        """Return the model to measure others by. A corrupt one must not block its own successor."""
        try:
            return self.load(task, self.live_version(task))
        except (InvalidInputError, NotFoundError):
            return starter(task)

    def live_manifest(self, task: str) -> Manifest:
        """Say what the live model knows, even while it cannot run."""
        entry = self._entries.get(self.live_version(task))
        return entry.manifest if entry else starter(task).manifest

    def live_version(self, task: str) -> str:
        return (self._pointers.get(task) or Pointer()).history[-1]

    def load(self, task: str, version: str) -> Model:
        return starter(task) if version == STARTER else Model.load(self.bundle(task, version))

    def bundle(self, task: str, version: str) -> Bundle:
        if version == STARTER:
            return _starter_bundle(task)
        entry = self._entries.get(version)
        if entry is None or entry.manifest.task != task:
            raise NotFoundError(
                f"there is no {task} model {version!r}; see `fitmotion models list`"
            )
        files = {name: self._files.read(f"{version}/{name}") for name in entry.manifest.checksums}
        return Bundle(entry.manifest, files)

    def entries(self, task: str) -> list[Entry]:
        return list(self._entries.scan(task))

    def add(self, bundle: Bundle) -> None:
        """Store a version without making it live."""
        manifest = bundle.manifest
        # Files before the entry: an interrupted add leaves no version that cannot be loaded.
        for name, content in bundle.files.items():
            self._files.write(f"{manifest.version}/{name}", io.BytesIO(content))
        now = time.time()
        self._entries.insert(manifest.version, Entry(manifest, now), owner=manifest.task, rank=now)

    def make_live(self, task: str, version: str, *, instead_of: str) -> None:
        """Move the pointer, unless someone else has moved it from `instead_of` meanwhile."""
        self.load(task, version)
        self._move(task, instead_of, lambda history: (*history, version))

    def roll_back(self, task: str) -> str:
        """Return to the version that was live before this one, and name it."""
        history = (self._pointers.get(task) or Pointer()).history
        if len(history) < 2:
            raise ConflictError(f"no {task} model was live before this one")
        self.load(task, history[-2])
        self._move(task, history[-1], lambda history: history[:-1])
        return history[-2]

    def _move(
        self, task: str, expected: str, change: Callable[[tuple[str, ...]], tuple[str, ...]]
    ) -> None:
        def moved(pointer: Pointer) -> Pointer:
            if pointer.history[-1] != expected:
                raise ConflictError(f"{pointer.history[-1]} went live meanwhile; try again")
            return Pointer(change(pointer.history))

        self._pointers.update(task, moved, default=Pointer)


def _starter_bundle(task: str) -> Bundle:
    return Bundle.read(STARTERS / task)
