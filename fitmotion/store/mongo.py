"""The store for production: MongoDB, alone or as a replica set."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from pymongo import MongoClient, WriteConcern
from pymongo.collection import Collection
from pymongo.errors import DuplicateKeyError, PyMongoError

from fitmotion.errors import InvalidInputError, UnavailableError
from fitmotion.store.interface import Document

log = logging.getLogger(__name__)

_TIMEOUT_MS = 5000
_SCAN_BATCH = 200
_ON_MOST_DISKS = WriteConcern("majority", j=True)
_ON_ITS_DISK = WriteConcern(1, j=True)
_IN_MEMORY = WriteConcern(1, j=False)

Row = dict[str, Any]


class MongoStore:
    """A `Store` in the database that the URL names.

    It connects on first use, and so after a fork.
    """

    def __init__(self, url: str) -> None:
        try:
            client = MongoClient[Row](
                url, connect=False, timeoutMS=_TIMEOUT_MS, readPreference="primary"
            )
        except (PyMongoError, ValueError):
            # Its own words could hold the password.
            raise InvalidInputError("FITMOTION_DATABASE_URL: not a valid MongoDB address") from None
        self._database = client.get_default_database("fitmotion")
        self._ready: dict[tuple[str, bool], Collection[Row]] = {}

    def get(self, collection: str, key: str) -> Document | None:
        with self._failures():
            row = self._database[collection].find_one({"_id": key})
        return None if row is None else _document(row)

    def insert(self, collection: str, document: Document, *, durable: bool = True) -> bool:
        # An upsert waits for the majority even when the key is taken, where an insert would fail at
        # once. So a retry cannot vouch for a first attempt that an election may yet undo.
        key, *_ = document
        fields = {"$setOnInsert": dict(zip(Document._fields[1:], document[1:], strict=True))}
        with self._failures():
            try:
                done = self._writing(collection, durable).update_one(
                    {"_id": key}, fields, upsert=True
                )
            except DuplicateKeyError:
                return self.insert(collection, document, durable=durable)
        return done.upserted_id is not None

    def replace(
        self, collection: str, key: str, body: bytes, version: int, *, durable: bool = True
    ) -> bool:
        change = {"$set": {"body": body, "version": version + 1}}
        with self._failures():
            done = self._writing(collection, durable).update_one(
                {"_id": key, "version": version}, change
            )
        return done.matched_count > 0

    def delete(self, collection: str, key: str) -> bool:
        with self._failures():
            return self._writing(collection).delete_one({"_id": key}).deleted_count > 0

    def delete_owned(self, collection: str, owner: str) -> None:
        with self._failures():
            self._writing(collection).delete_many({"owner": owner})

    def scan(
        self,
        collection: str,
        owner: str | None = None,
        *,
        below: float | None = None,
        descending: bool = False,
        limit: int | None = None,
    ) -> Iterator[Document]:
        wanted: Row = {} if owner is None else {"owner": owner}
        wanted |= {} if below is None else {"rank": {"$lt": below}}
        order = [("rank", -1 if descending else 1)]
        with self._failures():
            rows = self._database[collection].find(
                wanted, sort=order, limit=limit or 0, batch_size=_SCAN_BATCH
            )
            yield from map(_document, rows)

    def ranks(self, collection: str, owner: str) -> list[float]:
        with self._failures():
            rows = self._database[collection].find(
                {"owner": owner}, {"rank": 1, "_id": 0}, sort=[("rank", 1)]
            )
            return [row["rank"] for row in rows]

    def collections(self) -> list[str]:
        with self._failures():
            return sorted(
                self._database.list_collection_names(filter={"name": {"$regex": r"^\w+$"}})
            )

    def page(self, collection: str, after: str, limit: int) -> list[Document]:
        with self._failures():
            rows = self._database[collection].find(
                {"_id": {"$gt": after}}, sort=[("_id", 1)], limit=limit
            )
            return list(map(_document, rows))

    def _writing(self, name: str, durable: bool = True) -> Collection[Row]:
        if (name, durable) not in self._ready:
            collection = self._database.get_collection(
                name, write_concern=self._on_disk() if durable else _IN_MEMORY
            )
            collection.create_index([("owner", 1), ("rank", 1)])
            self._ready[name, durable] = collection
        return self._ready[name, durable]

    def _on_disk(self) -> WriteConcern:
        # Asked for a majority, mongod leaves the wait for its journal to replication. One that
        # stands alone has none, so it would answer at once, and lose the write if it then died.
        hello = self._database.command("hello")
        alone = "setName" not in hello and hello.get("msg") != "isdbgrid"
        return _ON_ITS_DISK if alone else _ON_MOST_DISKS

    @contextmanager
    def _failures(self) -> Iterator[None]:
        try:
            yield
        except PyMongoError as error:
            log.error("MongoDB: %s", error)
            raise UnavailableError("the database cannot be used just now") from error


def _document(row: Row) -> Document:
    return Document(row["_id"], row["body"], row["owner"], row["rank"], row["version"])
