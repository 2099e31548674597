"""The passwords of coaches and admins."""

import secrets
from functools import cache

from msgspec import Struct
from werkzeug.security import check_password_hash, generate_password_hash

from fitmotion.errors import InvalidInputError, UnauthenticatedError
from fitmotion.store import Collection, Store
from server.services.accounts import User

SHORTEST = 10
_LONGEST = 256
_METHOD = "scrypt:16384:8:5"
"""One of OWASP's equivalent settings: it needs 16 MB, which keeps a worker small."""


class _Hash(Struct, frozen=True):
    text: str


class Passwords:
    def __init__(self, store: Store) -> None:
        self._hashes = Collection(store, "passwords", _Hash)

    def has(self, user: User) -> bool:
        return self._hashes.get(user.id) is not None

    def set(self, user: User, password: str) -> None:
        if not user.coaches:
            raise InvalidInputError(f"{user.name} is an athlete, and signs in by invitation")
        if not SHORTEST <= len(password) <= _LONGEST:
            raise InvalidInputError(f"password: needs {SHORTEST} to {_LONGEST} characters")
        self._hashes.put(user.id, _Hash(generate_password_hash(password, _METHOD)))

    def check(self, user: User | None, password: str) -> User:
        """Return the user. A refusal takes as long, and says the same, whatever its cause."""
        stored = self._hashes.get(user.id) if user else None
        right = check_password_hash(stored.text if stored else _decoy(), password[: _LONGEST + 1])
        if user is None or user.disabled or not right:
            raise UnauthenticatedError("the name or the password is wrong")
        return user

    def remove(self, user: User) -> None:
        self._hashes.delete(user.id)


@cache
def _decoy() -> str:
    return generate_password_hash(secrets.token_hex(), _METHOD)
