"""The default store: SQLite."""

import logging
import sqlite3
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from fitmotion.errors import UnavailableError
from fitmotion.store.interface import SCRATCH, Document

log = logging.getLogger(__name__)

_BUSY_TIMEOUT_S = 10
_SCHEMA = """
    BEGIN IMMEDIATE;
    CREATE TABLE IF NOT EXISTS documents (
        collection TEXT NOT NULL,
        key TEXT NOT NULL,
        owner TEXT NOT NULL,
        rank REAL NOT NULL,
        version INTEGER NOT NULL,
        body BLOB NOT NULL,
        PRIMARY KEY (collection, key)
    );
    CREATE INDEX IF NOT EXISTS by_owner ON documents (collection, owner, rank);
    COMMIT;
"""
_SELECT = "SELECT key, body, owner, rank, version FROM documents WHERE collection = ?"


class SqliteStore:
    """A `Store` in two files.

    Scratch has its own, so that it never waits while a batch is synced.
    """

    def __init__(self, path: Path) -> None:
        self._main = _File(path, page_bytes=4096)
        self._scratch = _File(path.with_stem("scratch"), page_bytes=16384)

    def get(self, collection: str, key: str) -> Document | None:
        rows = self._file(collection).read(f"{_SELECT} AND key = ?", (collection, key))
        return Document(*rows[0]) if rows else None

    def insert(self, collection: str, document: Document, *, durable: bool = True) -> bool:
        return self._file(collection).write(
            "INSERT INTO documents (collection, key, body, owner, rank, version)"
            " VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING",
            (collection, *document),
            durable=durable,
        )

    def replace(
        self, collection: str, key: str, body: bytes, version: int, *, durable: bool = True
    ) -> bool:
        return self._file(collection).write(
            "UPDATE documents SET body = ?, version = version + 1"
            " WHERE collection = ? AND key = ? AND version = ?",
            (body, collection, key, version),
            durable=durable,
        )

    def delete(self, collection: str, key: str) -> bool:
        statement = "DELETE FROM documents WHERE collection = ? AND key = ?"
        return self._file(collection).write(statement, (collection, key))

    def delete_owned(self, collection: str, owner: str) -> None:
        statement = "DELETE FROM documents WHERE collection = ? AND owner = ?"
        self._file(collection).write(statement, (collection, owner))

    def scan(
        self,
        collection: str,
        owner: str | None = None,
        *,
        below: float | None = None,
        descending: bool = False,
        limit: int | None = None,
    ) -> Iterator[Document]:
        # Keys first: an open cursor would pin a snapshot, and fail the caller's own next write.
        query = "SELECT key FROM documents WHERE collection = :collection"
        query += "" if owner is None else " AND owner = :owner"
        query += "" if below is None else " AND rank < :below"
        query += f" ORDER BY rank {'DESC' if descending else 'ASC'} LIMIT coalesce(:limit, -1)"
        values = {"collection": collection, "owner": owner, "below": below, "limit": limit}
        keys = self._file(collection).read(query, values)
        return filter(None, (self.get(collection, key) for (key,) in keys))

    def ranks(self, collection: str, owner: str) -> list[float]:
        query = "SELECT rank FROM documents WHERE collection = ? AND owner = ? ORDER BY rank"
        return [rank for (rank,) in self._file(collection).read(query, (collection, owner))]

    def collections(self) -> list[str]:
        query = "SELECT DISTINCT collection FROM documents"
        return [name for file in (self._main, self._scratch) for (name,) in file.read(query, ())]

    def page(self, collection: str, after: str, limit: int) -> list[Document]:
        query = f"{_SELECT} AND key > ? ORDER BY key LIMIT ?"
        return [
            Document(*row) for row in self._file(collection).read(query, (collection, after, limit))
        ]

    def _file(self, collection: str) -> "_File":
        return self._scratch if collection.startswith(SCRATCH) else self._main


class _File(threading.local):
    """One connection to a thread, opened on first use and so after any fork."""

    def __init__(self, path: Path, page_bytes: int) -> None:
        self._path, self._page_bytes = path, page_bytes
        self._connection: sqlite3.Connection | None = None
        self._durable: bool | None = None

    def read(self, query: str, values: Any) -> list[Any]:
        try:
            return (self._connection or self._connect()).execute(query, values).fetchall()
        except (sqlite3.Error, OSError) as error:
            raise self._failure(error) from error

    def write(self, statement: str, values: Any, *, durable: bool = True) -> bool:
        try:
            connection = self._connection or self._connect()
            if durable != self._durable:
                connection.execute(f"PRAGMA synchronous = {'FULL' if durable else 'NORMAL'}")
                self._durable = durable
            # SQLite's own waiting sleeps a millisecond or more, which is longer than most writes.
            with _turn(self._lock):
                return connection.execute(statement, values).rowcount > 0
        except (sqlite3.Error, OSError) as error:
            raise self._failure(error) from error

    def _connect(self) -> sqlite3.Connection:
        self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        # Not the database itself: closing any descriptor of that would drop SQLite's own locks.
        self._path.with_suffix(".lock").touch(0o600)
        self._lock = self._path.with_suffix(".lock").open("rb")
        with _turn(self._lock):
            connection = sqlite3.connect(self._path, timeout=_BUSY_TIMEOUT_S, isolation_level=None)
            connection.executescript("PRAGMA secure_delete = ON; PRAGMA fullfsync = ON")
            if not connection.execute("SELECT name FROM sqlite_master").fetchall():
                self._path.chmod(0o600)
                connection.execute(f"PRAGMA page_size = {self._page_bytes}")
                connection.execute("PRAGMA journal_mode = WAL")
                connection.executescript(_SCHEMA)
        self._connection = connection
        return connection

    def _failure(self, error: Exception) -> UnavailableError:
        # The cause goes to the log alone: it can name paths that a client must not see.
        log.error("%s: %s", self._path, error)
        return UnavailableError("the database cannot be used just now")


@contextmanager
def _turn(lock: IO[bytes]) -> Iterator[None]:
    """Queue in the kernel, which wakes the next writer at once. Windows leaves that to SQLite."""
    if sys.platform == "win32":
        yield
        return
    import fcntl

    fcntl.flock(lock, fcntl.LOCK_EX)
    try:
        yield
    finally:
        fcntl.flock(lock, fcntl.LOCK_UN)
