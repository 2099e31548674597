"""What every store must do. tests/store/test_contract.py holds each one to it."""

from collections.abc import Iterator
from typing import NamedTuple, Protocol

SCRATCH = "scratch_"
"""Starts the name of a collection that can be worked out again, or lost. No backup holds it."""


class Document(NamedTuple):
    """Bytes under a key. `owner` and `rank` are fixed at insertion, and are all that is indexed."""

    key: str
    body: bytes
    owner: str = ""
    rank: float = 0.0
    version: int = 0


class Store(Protocol):
    """Named collections of documents, safe to share between threads, processes and machines.

    A write is on disk when it returns, unless `durable` is False: that is for what can be
    worked out again. Every failure is an `UnavailableError`.
    """

    def get(self, collection: str, key: str) -> Document | None:
        """Return the document, if there is one."""

    def insert(self, collection: str, document: Document, *, durable: bool = True) -> bool:
        """Add the document; return False, changing nothing, if its key is taken."""

    def replace(
        self, collection: str, key: str, body: bytes, version: int, *, durable: bool = True
    ) -> bool:
        """Set the body and add one to the version; return False if it is no longer `version`."""

    def delete(self, collection: str, key: str) -> bool:
        """Remove the document; return whether this call was the one that did."""

    def delete_owned(self, collection: str, owner: str) -> None:
        """Remove all of an owner's documents."""

    def scan(
        self,
        collection: str,
        owner: str | None = None,
        *,
        below: float | None = None,
        descending: bool = False,
        limit: int | None = None,
    ) -> Iterator[Document]:
        """Yield one owner's documents, or everyone's, ordered by rank and ranked under `below`."""

    def ranks(self, collection: str, owner: str) -> list[float]:
        """Return the ranks of an owner's documents in ascending order, reading no bodies."""

    def collections(self) -> list[str]:
        """Name every collection that has a document, and perhaps some that have none."""

    def page(self, collection: str, after: str, limit: int) -> list[Document]:
        """Return the next documents in order of key, for going through a large collection."""
