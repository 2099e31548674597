"""The ways in: a one-time code, a class's code, or WeChat, which either code ties to an account."""

from msgspec import Struct

from fitmotion.errors import ForbiddenError
from fitmotion.settings import Settings
from fitmotion.store import Collection, Store
from server.services.accounts import Accounts, User
from server.services.attempts import Attempts
from server.services.classes import Classes
from server.services.tokens import Tokens, digest
from server.services.wechat import openid_of

OWNER = "owner"


class _Link(Struct, frozen=True):
    user: str


class SignIn:
    def __init__(
        self, store: Store, settings: Settings, accounts: Accounts, tokens: Tokens, classes: Classes
    ) -> None:
        self._settings = settings
        self._accounts = accounts
        self._tokens = tokens
        self._classes = classes
        self.attempts = Attempts(store)
        self._links = Collection(store, "wechat_links", _Link)

    def identify(
        self, address: str, code: str | None, wechat_code: str | None, class_code: str | None
    ) -> User:
        """With a `class_code`, whoever is not known yet gets an account, and joins that class."""
        with self.attempts.limited(address):
            coach = self._classes.coach_behind(class_code) if class_code else None
            # WeChat is asked first, so that its being down does not use up a one-time code.
            uses_wechat = wechat_code and self._settings.wechat_appid
            link = digest(openid_of(wechat_code or "", self._settings)) if uses_wechat else None
            user = self._tokens.redeem(code) if code else self._linked(link, welcome=bool(coach))
        if coach:
            self._classes.join(user, coach)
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

    def _linked(self, link: str | None, *, welcome: bool) -> User:
        found = self._links.get(link) if link else None
        user = self._accounts.get(found.user) if found else None
        if user is not None and user.disabled:
            raise ForbiddenError("this account is disabled")
        if user is None and (welcome or (link and self._settings.wechat_signup)):
            return self._accounts.add_newcomer()
        if user is None:
            # Not a failed guess, so not an UnauthenticatedError: every newcomer passes here once.
            raise ForbiddenError("code: an invitation is needed the first time")
        return user
