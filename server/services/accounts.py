"""People."""

import re
import secrets
import time
import unicodedata
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from fitmotion.errors import ConflictError, InvalidInputError, NotFoundError
from fitmotion.imu.labelled import person_key
from fitmotion.store import Collection, Store

Role = Literal["athlete", "coach", "admin"]

_NAME = re.compile(r"\w([\w .@'-]{0,62}[\w.])?")


class User(Struct, frozen=True):
    """`name` is unique and the admin's to give; `display_name` is the person's own to choose.

    `id` is never used again, so a new account with an old name inherits nothing.
    """

    id: str
    name: str
    role: Role
    created_at: float
    display_name: str = ""
    training_consent: bool = False
    disabled: bool = False
    has_signed_in: bool = False

    @property
    def called(self) -> str:
        return self.display_name or self.name

    @property
    def coaches(self) -> bool:
        """An admin may keep a class too, and sees no more of anyone else's than a coach does."""
        return self.role != "athlete"


class _Name(Struct, frozen=True):
    user: str


class Accounts:
    def __init__(self, store: Store) -> None:
        self._users = Collection(store, "users", User)
        self._names = Collection(store, "user_names", _Name)

    def add(self, name: str, role: Role) -> User:
        name = unicodedata.normalize("NFC", name)
        if not _NAME.fullmatch(name):
            raise InvalidInputError(
                f"name: needs up to 64 letters, digits, spaces and . @ ' -; got {name[:80]!r}"
            )
        user = User(secrets.token_hex(8), name, role, time.time())
        # The name comes last, so that a crash between the two writes cannot use it up.
        self._users.insert(user.id, user, rank=user.created_at)
        if not self._names.insert(person_key(name), _Name(user.id)):
            self._users.delete(user.id)
            raise ConflictError(f"there is already a user named {name}")
        return user

    def add_newcomer(self) -> User:
        """Add an athlete who came in by themselves, under a name that cannot be anyone else's."""
        return self.add(f"athlete-{secrets.token_hex(4)}", "athlete")

    def get(self, key: str) -> User | None:
        return self._users.get(key)

    def find(self, name: str) -> User | None:
        entry = self._names.get(person_key(name))
        return None if entry is None else self._users.get(entry.user)

    def named(self, name: str) -> User:
        if user := self.find(name):
            return user
        raise NotFoundError(f"there is no user named {name}; add one with `fitmotion users add`")

    def everyone(self) -> list[User]:
        return list(self._users.scan())

    def change(self, user: User, **fields: object) -> User:
        return self._users.update(user.id, lambda stored: replace(stored, **fields))

    def delete(self, user: User) -> None:
        self._names.delete(person_key(user.name))
        self._users.delete(user.id)
