"""The ways in: a one-time code, WeChat, or both to tie WeChat to an account."""

from msgspec import Struct

from fitmotion.errors import ForbiddenError
from fitmotion.settings import Settings
from fitmotion.store import Collection, Store
from server.services.accounts import Accounts, User
from server.services.attempts import Attempts
from server.services.tokens import Tokens, digest
from server.services.wechat import openid_of

OWNER = "owner"


class _Link(Struct, frozen=True):
    user: str


class SignIn:
    def __init__(
        self, store: Store, settings: Settings, accounts: Accounts, tokens: Tokens
    ) -> None:
        self._settings = settings
        self._accounts = accounts
        self._tokens = tokens
        self._attempts = Attempts(store)
        self._links = Collection(store, "wechat_links", _Link)

    def identify(self, address: str, code: str | None, wechat_code: str | None) -> User:
        with self._attempts.limited(address):
            # WeChat is asked first, so that its being down does not use up a one-time code.
            uses_wechat = wechat_code and self._settings.wechat_appid
            link = digest(openid_of(wechat_code or "", self._settings)) if uses_wechat else None
            user = self._tokens.redeem(code) if code else self._linked(link)
        if link and self._links.get(link) != _Link(user.id):
            self._links.delete(link)
            self._links.insert(link, _Link(user.id), owner=user.id)
        return user

    def sign_out_everywhere(self, user: User) -> None:
        """WeChat is untied too, or a lost phone would only sign itself in again."""
        self._links.delete_owned(user.id)
        self._tokens.revoke_all(user)

    def owner_invitation(self) -> str | None:
        """Return a code for the first admin, whom this adds, until they have signed in."""
        admins = [user for user in self._accounts.everyone() if user.role == "admin"]
        owner = self._accounts.find(OWNER)
        if owner is None and not admins:
            return self._tokens.invitation(self._accounts.add(OWNER, "admin"))
        if owner in admins and owner and not owner.has_signed_in and not owner.disabled:
            return self._tokens.invitation(owner)
        return None

    def _linked(self, link: str | None) -> User:
        found = self._links.get(link) if link else None
        user = self._accounts.get(found.user) if found else None
        if user is not None and user.disabled:
            raise ForbiddenError("this account is disabled")
        if user is None and link and self._settings.wechat_signup:
            return self._accounts.add_newcomer()
        if user is None:
            # Not a failed guess, so not an UnauthenticatedError: every newcomer passes here once.
            raise ForbiddenError("code: an invitation is needed the first time")
        return user
