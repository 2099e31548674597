"""A file's bytes, text or JSON, with every failure told in plain words."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, TypeVar

import msgspec

from fitmotion.errors import InvalidInputError, TooLargeError

_NAN = re.compile(r"NaN(?=\s*[,\]}])")

Decoded = TypeVar("Decoded")


@contextmanager
def opened(path: Path, largest_bytes: int) -> Iterator[IO[bytes]]:
    try:
        check_size(path.stat().st_size, largest_bytes)
        with path.open("rb") as file:
            yield file
    except OSError as error:
        raise InvalidInputError(f"cannot be read: {error.strerror}") from error


def read_bytes(path: Path, largest_bytes: int) -> bytes:
    with opened(path, largest_bytes) as file:
        content = file.read(path.stat().st_size or largest_bytes + 1)  # A pipe has no size.
    check_size(len(content), largest_bytes)
    return content


def check_size(size_bytes: int, largest_bytes: int) -> None:
    if size_bytes > largest_bytes:
        raise TooLargeError(f"the file is over the limit of {largest_bytes // 10**6} MB")


def text_of(content: bytes) -> str:
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise InvalidInputError("not UTF-8 text; save the file in UTF-8") from error


def decode_json(content: bytes, wanted: type[Decoded], most_lists: int) -> Decoded:
    """Python's own `json` writes NaN for a missing number, so that is read as null."""
    # Three bytes of brackets take sixty in memory, so the size alone bounds too little.
    if content.count(b"[") + content.count(b"{") > most_lists:
        raise TooLargeError(f"the JSON is over the limit of {most_lists:,} lists and objects")
    try:
        return msgspec.json.decode(_NAN.sub("null", text_of(content)), type=wanted, strict=False)
    except RecursionError as error:
        raise TooLargeError("the JSON is nested too deeply") from error
    except msgspec.DecodeError as error:
        raise InvalidInputError(str(error)) from error


def is_clutter(name: str) -> bool:
    """Say whether a file or folder is one that an operating system leaves beside people's own."""
    return name.startswith((".", "__MACOSX"))


def is_json(content: bytes) -> bool:
    return content[:1000].lstrip(b"\xef\xbb\xbf \t\r\n")[:1] in (b"{", b"[")
