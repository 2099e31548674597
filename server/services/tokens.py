"""The secrets that stand for a person: tokens, and one-time codes. Only their hashes are stored."""

import hashlib
import secrets
import time
import unicodedata

from msgspec import Struct
from msgspec.structs import replace

from fitmotion.errors import UnauthenticatedError
from fitmotion.store import Collection, Store
from server.services.accounts import Accounts, User

DAY_S = 86_400
TOKEN_LIFETIME_S = 365 * DAY_S
SESSION_LIFETIME_S = 90 * DAY_S
INVITATION_LIFETIME_S = 7 * DAY_S
DEVICE_CODE_LIFETIME_S = 600
_ALPHABET = "23456789ABCDEFGHJKMNPQRSTUVWXYZ"
"""Without 0, 1, I, L and O, which people mistake for one another."""


class _Secret(Struct, frozen=True):
    user: str
    expires_at: float
    renews: bool = False


class Tokens:
    def __init__(self, store: Store, accounts: Accounts) -> None:
        self._accounts = accounts
        self._tokens = Collection(store, "tokens", _Secret)
        self._codes = Collection(store, "codes", _Secret)

    def issue(
        self, user: User, lifetime_s: float = TOKEN_LIFETIME_S, *, renews: bool = False
    ) -> str:
        """Return a new token, which cannot be shown again. One that `renews` lasts while used."""
        token = f"fm_{secrets.token_urlsafe(32)}"
        secret = _Secret(user.id, time.time() + lifetime_s, renews)
        self._tokens.insert(digest(token), secret, owner=user.id)
        return token

    def start_session(self, user: User) -> str:
        self._accounts.change(user, has_signed_in=True)
        return self.issue(user, SESSION_LIFETIME_S, renews=True)

    def authenticate(self, token: str) -> User:
        key = digest(token)
        secret = self._tokens.get(key)
        user = self._holder(secret)
        if secret is None or user is None:
            raise UnauthenticatedError("the token is unknown, expired or revoked")
        renewed_until = time.time() + SESSION_LIFETIME_S
        if secret.renews and secret.expires_at < renewed_until - DAY_S:
            self._tokens.update(key, lambda stored: replace(stored, expires_at=renewed_until))
        return user

    def revoke(self, token: str) -> None:
        self._tokens.delete(digest(token))

    def revoke_all(self, user: User) -> None:
        self._tokens.delete_owned(user.id)
        self._codes.delete_owned(user.id)

    def invitation(self, user: User) -> str:
        """Return a code that signs the person in once, within a week. It cancels earlier ones."""
        return self._code(user, groups=3, lifetime_s=INVITATION_LIFETIME_S)

    def device_code(self, user: User) -> str:
        """Return a code that is short to type, and therefore lasts only minutes."""
        return self._code(user, groups=2, lifetime_s=DEVICE_CODE_LIFETIME_S)

    def redeem(self, code: str) -> User:
        key = digest(plain_code(code))
        user = self._holder(self._codes.get(key))
        if user is None or not self._codes.delete(key):
            raise UnauthenticatedError("code: it is unknown, used or expired; ask for a new one")
        return user

    def _code(self, user: User, groups: int, lifetime_s: float) -> str:
        self._codes.delete_owned(user.id)
        code = new_code(groups)
        secret = _Secret(user.id, time.time() + lifetime_s)
        self._codes.insert(digest(plain_code(code)), secret, owner=user.id)
        return code

    def _holder(self, secret: _Secret | None) -> User | None:
        if secret is None or secret.expires_at < time.time():
            return None
        user = self._accounts.get(secret.user)
        return None if user is None or user.disabled else user


def new_code(groups: int, size: int = 4) -> str:
    """Return groups of characters, each of which has about 5 random bits."""
    return "-".join("".join(secrets.choice(_ALPHABET) for _ in range(size)) for _ in range(groups))


def plain_code(typed: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", typed).upper()))


def digest(secret: str) -> str:
    # A fast hash is enough for what is random and expires, unlike a password.
    return hashlib.sha256(secret.encode()).hexdigest()
