"""What every store must do."""

import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from msgspec import Struct

from fitmotion.errors import UnavailableError
from fitmotion.settings import Settings
from fitmotion.store import Collection, Document


def test_the_first_insert_wins(store):
    assert store.insert("a", Document("key", b"first"))
    assert not store.insert("a", Document("key", b"second"))
    assert store.get("a", "key").body == b"first"
    assert store.get("b", "key") is None


def test_replace_needs_the_current_version(store):
    store.insert("a", Document("key", b"0"))
    assert store.replace("a", "key", b"1", 0)
    assert not store.replace("a", "key", b"stale", 0)
    assert store.get("a", "key") == Document("key", b"1", version=1)


def test_scans_follow_rank_and_owner(store):
    for rank, owner in [(3, "x"), (1, "x"), (2, "y"), (10, "x")]:
        store.insert("a", Document(str(rank), b"", owner, rank))

    def keys(*owner, **options):
        return [document.key for document in store.scan("a", *owner, **options)]

    assert keys() == ["1", "2", "3", "10"]
    assert keys("x", below=10, descending=True, limit=1) == ["3"]
    assert keys("x' OR '1'='1") == []
    assert store.ranks("a", "x") == [1, 3, 10]
    store.delete_owned("a", "x")
    assert keys() == ["2"]
    assert [store.delete("a", "2"), store.delete("a", "2")] == [True, False]


class Counter(Struct):
    count: int = 0


def test_no_update_is_lost_between_threads(store):
    counters = Collection(store, "counters", Counter)

    def add_one(_):
        counters.update("key", lambda counter: Counter(counter.count + 1), default=Counter)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(add_one, range(100)))
    assert counters.get("key") == Counter(100)


def test_only_its_owner_can_read_the_database(store, home):
    store.insert("a", Document("key", b""))
    assert {path.stat().st_mode & 0o077 for path in [home, *home.iterdir()]} == {0}


def test_a_newer_format_is_refused(store, home):
    store.get("a", "key")
    with closing(sqlite3.connect(Settings(home).database_path)) as connection:
        connection.execute("PRAGMA user_version = 999")
    with pytest.raises(UnavailableError, match="upgrade fitmotion"):
        Settings(home).open_store().get("a", "key")
