"""People, and the bearer tokens that stand for them."""

import hashlib
import re
import secrets
import time
import unicodedata
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from fitmotion.errors import ConflictError, InvalidInputError, NotFoundError, UnauthenticatedError
from fitmotion.imu.labelled import person_key
from fitmotion.store import Collection, Store

Role = Literal["athlete", "coach", "admin"]

DAY_S = 86_400
TOKEN_LIFETIME_S = 365 * DAY_S
_NAME = re.compile(r"\w([\w .@'-]{0,62}[\w.])?")


class User(Struct, frozen=True):
    """`id` is never used again, so a new account with an old name inherits nothing."""

    id: str
    name: str
    role: Role
    created_at: float
    training_consent: bool = False


class _Name(Struct, frozen=True):
    user: str


class _Token(Struct, frozen=True):
    user: str
    expires_at: float


class Accounts:
    def __init__(self, store: Store) -> None:
        self._users = Collection(store, "users", User)
        self._names = Collection(store, "user_names", _Name)
        self._tokens = Collection(store, "tokens", _Token)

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

    def issue_token(self, user: User, lifetime_s: float = TOKEN_LIFETIME_S) -> str:
        """Return a new token. Only its hash is stored, so it cannot be shown again."""
        token = f"fm_{secrets.token_urlsafe(32)}"
        self._tokens.insert(
            _digest(token), _Token(user.id, time.time() + lifetime_s), owner=user.id
        )
        return token

    def authenticate(self, token: str) -> User:
        record = self._tokens.get(_digest(token))
        if record and record.expires_at > time.time() and (user := self._users.get(record.user)):
            return user
        raise UnauthenticatedError("the token is unknown or has expired")


def _digest(token: str) -> str:
    # A fast hash is enough: a token has 256 random bits, so there is nothing to guess.
    return hashlib.sha256(token.encode()).hexdigest()
