"""The version of the stored records, and the steps from each older one to the next."""

from collections.abc import Callable

from msgspec import Struct

from fitmotion.errors import UnavailableError
from fitmotion.store.collection import Collection
from fitmotion.store.interface import Store

FORMAT = "format"
STEPS: list[Callable[[Store], None]] = []
"""`STEPS[n - 1]` turns format n into n + 1.

Each must be safe to repeat, and to run twice at once.
"""


class _Format(Struct, frozen=True):
    version: int = 1
    restoring: bool = False


def current_version() -> int:
    return len(STEPS) + 1


def migrate(store: Store) -> None:
    """Bring the store up to date, or raise an error if this fitmotion cannot use it."""
    formats = Collection(store, FORMAT, _Format)
    found = formats.update(
        FORMAT, lambda stored: stored, default=lambda: _Format(current_version())
    )
    if found.restoring:
        raise UnavailableError(
            "a restore is under way or was interrupted; let it finish, or run it again"
        )
    check_readable(found.version, "database")
    for done, step in enumerate(STEPS[found.version - 1 :], start=found.version + 1):
        step(store)
        formats.put(FORMAT, _Format(done))


def check_readable(version: int, what: str) -> None:
    if version > current_version():
        raise UnavailableError(
            f"the {what} has format {version} and this fitmotion reads up to {current_version()}; "
            "upgrade fitmotion"
        )


def mark(store: Store, version: int, *, restoring: bool) -> None:
    Collection(store, FORMAT, _Format).put(FORMAT, _Format(version, restoring))


def is_restoring(store: Store) -> bool:
    return (Collection(store, FORMAT, _Format).get(FORMAT) or _Format()).restoring
