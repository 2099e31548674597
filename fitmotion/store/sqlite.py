"""The default store: one SQLite file."""

import logging
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from fitmotion.errors import UnavailableError
from fitmotion.store.interface import Document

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
    """A `Store` with one connection to a thread, opened on first use and so after any fork."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._thread = threading.local()

    def get(self, collection: str, key: str) -> Document | None:
        with self._connection() as connection:
            row = connection.execute(f"{_SELECT} AND key = ?", (collection, key)).fetchone()
        return None if row is None else Document(*row)

    def insert(self, collection: str, document: Document, *, durable: bool = True) -> bool:
        return self._write(
            "INSERT INTO documents (collection, key, body, owner, rank, version)"
            " VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING",
            (collection, *document),
            durable=durable,
        )

    def replace(
        self, collection: str, key: str, body: bytes, version: int, *, durable: bool = True
    ) -> bool:
        return self._write(
            "UPDATE documents SET body = ?, version = version + 1"
            " WHERE collection = ? AND key = ? AND version = ?",
            (body, collection, key, version),
            durable=durable,
        )

    def delete(self, collection: str, key: str) -> bool:
        return self._write(
            "DELETE FROM documents WHERE collection = ? AND key = ?", (collection, key)
        )

    def delete_owned(self, collection: str, owner: str) -> None:
        self._write("DELETE FROM documents WHERE collection = ? AND owner = ?", (collection, owner))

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
        with self._connection() as connection:
            keys = connection.execute(query, values).fetchall()
        return filter(None, (self.get(collection, key) for (key,) in keys))

    def ranks(self, collection: str, owner: str) -> list[float]:
        query = "SELECT rank FROM documents WHERE collection = ? AND owner = ? ORDER BY rank"
        with self._connection() as connection:
            return [rank for (rank,) in connection.execute(query, (collection, owner))]

    def collections(self) -> list[str]:
        with self._connection() as connection:
            return [
                name for (name,) in connection.execute("SELECT DISTINCT collection FROM documents")
            ]

    def page(self, collection: str, after: str, limit: int) -> list[Document]:
        query = f"{_SELECT} AND key > ? ORDER BY key LIMIT ?"
        with self._connection() as connection:
            return [Document(*row) for row in connection.execute(query, (collection, after, limit))]

    def _write(self, statement: str, values: tuple[object, ...], *, durable: bool = True) -> bool:
        with self._connection() as connection:
            connection.execute(f"PRAGMA synchronous = {'FULL' if durable else 'NORMAL'}")
            return connection.execute(statement, values).rowcount > 0

    @contextmanager
    def _connection(self) -> Iterator[sqlite3.Connection]:
        try:
            if not hasattr(self._thread, "connection"):
                self._thread.connection = self._connect()
            yield self._thread.connection
        except (sqlite3.Error, OSError) as error:
            # The cause goes to the log alone: it can name paths that a client must not see.
            log.error("%s: %s", self._path, error)
            raise UnavailableError("the database cannot be used just now") from error

    def _connect(self) -> sqlite3.Connection:
        self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        connection = sqlite3.connect(self._path, timeout=_BUSY_TIMEOUT_S, isolation_level=None)
        connection.execute("PRAGMA secure_delete = ON")
        if not connection.execute(
            "SELECT name FROM sqlite_master WHERE name = 'by_owner'"
        ).fetchall():
            self._path.chmod(0o600)
            connection.execute("PRAGMA journal_mode = WAL")
            connection.executescript(_SCHEMA)
        return connection
