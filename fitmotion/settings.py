"""The FITMOTION_* environment variables."""

import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from fitmotion.errors import InvalidInputError
from fitmotion.store import Store
from fitmotion.store.sqlite import SqliteStore

_NOT_BUILT = ("DATABASE_URL", "TF_SERVING")


@dataclass(frozen=True)
class Settings:
    """`home` is the data folder, and `public_url` is where people reach the server.

    With `wechat_signup`, anyone who opens the mini-program gets an account, with no invitation.
    """

    home: Path
    public_url: str = ""
    wechat_appid: str = ""
    wechat_secret: str = field(default="", repr=False)
    wechat_signup: bool = False

    @classmethod
    def from_environment(cls) -> Self:
        def setting(name: str) -> str:
            return os.environ.get(f"FITMOTION_{name}", "")

        for name in _NOT_BUILT:
            # Ignoring these would put data somewhere other than where the admin asked.
            if setting(name):
                raise InvalidInputError(
                    f"FITMOTION_{name}: this version runs on SQLite and LiteRT alone"
                )
        if setting("WECHAT_SIGNUP") not in ("", "open"):
            raise InvalidInputError("FITMOTION_WECHAT_SIGNUP: needs to be `open` or unset")
        return cls(
            home=Path(setting("HOME") or "~/.fitmotion").expanduser(),
            public_url=setting("PUBLIC_URL").rstrip("/"),
            wechat_appid=setting("WECHAT_APPID"),
            wechat_secret=setting("WECHAT_SECRET"),
            wechat_signup=setting("WECHAT_SIGNUP") == "open",
        )

    @property
    def database_path(self) -> Path:
        return self.home / "fitmotion.db"

    def open_store(self) -> Store:
        return SqliteStore(self.database_path)
