"""Files of any size, as chunks that any store can hold."""

import io
from typing import IO, Any

from fitmotion.store.interface import Document, Store

_CHUNK_BYTES = 1 << 20


class Blobs:
    """A name is written once. Store what refers to it afterwards, and delete that first."""

    def __init__(self, store: Store, collection: str) -> None:
        self._store = store
        self._collection = collection

    def write(self, name: str, source: IO[bytes]) -> int:
        """Store all that is left in `source`, and return its size."""
        size = 0
        while chunk := source.read(_CHUNK_BYTES):
            self._store.insert(self._collection, Document(f"{name}@{size}", chunk, name, size))
            size += len(chunk)
        return size

    def read(self, name: str) -> bytes:
        return b"".join(chunk.body for chunk in self._store.scan(self._collection, name))

    def open(self, name: str) -> IO[bytes]:
        """Return a seekable file that holds one chunk in memory at a time."""
        return io.BufferedReader(_Reader(self._store, self._collection, name), _CHUNK_BYTES)

    def delete(self, name: str) -> None:
        self._store.delete_owned(self._collection, name)


class _Reader(io.RawIOBase):
    def __init__(self, store: Store, collection: str, name: str) -> None:
        self._store, self._collection, self._name = store, collection, name
        self._position = 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._position = offset + {io.SEEK_SET: 0, io.SEEK_CUR: self._position}[whence]
        return self._position

    def readinto(self, buffer: Any) -> int:
        into = self._position % _CHUNK_BYTES
        chunk = self._store.get(self._collection, f"{self._name}@{self._position - into}")
        piece = chunk.body[into : into + len(buffer)] if chunk else b""
        buffer[: len(piece)] = piece
        self._position += len(piece)
        return len(piece)
