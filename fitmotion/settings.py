"""The FITMOTION_* environment variables."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from fitmotion.errors import InvalidInputError
from fitmotion.store import Store
from fitmotion.store.sqlite import SqliteStore

_NOT_BUILT = ("FITMOTION_DATABASE_URL", "FITMOTION_TF_SERVING")


@dataclass(frozen=True)
class Settings:
    """`home` is the data folder."""

    home: Path

    @classmethod
    def from_environment(cls) -> Self:
        for name in _NOT_BUILT:
            # Ignoring these would put data somewhere other than where the admin asked.
            if os.environ.get(name):
                raise InvalidInputError(f"{name}: this version runs on SQLite and LiteRT alone")
        return cls(Path(os.environ.get("FITMOTION_HOME") or "~/.fitmotion").expanduser())

    @property
    def database_path(self) -> Path:
        return self.home / "fitmotion.db"

    def open_store(self) -> Store:
        return SqliteStore(self.database_path)
