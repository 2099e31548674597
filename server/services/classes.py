"""Who trains with whom. An athlete has at most one coach, and chooses them by joining."""

import time

from msgspec import Struct

from fitmotion.errors import ConflictError, NotFoundError, UnauthenticatedError
from fitmotion.store import Collection, Store
from server.services.accounts import Accounts, User
from server.services.tokens import new_code, plain_code

LARGEST_CLASS = 500
_CODE_GROUP = 3
"""Two groups of three: the app tells a class's code from a person's by its length."""


class _Member(Struct, frozen=True):
    athlete: str
    coach: str


class _Code(Struct, frozen=True):
    code: str
    coach: str


class Classes:
    def __init__(self, store: Store, accounts: Accounts) -> None:
        self._accounts = accounts
        self._members = Collection(store, "class_members", _Member)
        # Not hashed: it is shown on a wall, and opens nobody's account.
        self._codes = Collection(store, "class_codes", _Code)

    def code(self, coach: User) -> str | None:
        """Return the code by which any number of people can join, if joining is open."""
        return next((each.code for each in self._codes.scan(coach.id)), None)

    def open(self, coach: User) -> None:
        """Make a new code. The old one stops working, and those who joined by it stay."""
        self.close(coach)
        while True:
            code = new_code(2, _CODE_GROUP)
            if self._codes.insert(plain_code(code), _Code(code, coach.id), owner=coach.id):
                return

    def close(self, coach: User) -> None:
        self._codes.delete_owned(coach.id)

    def coach_behind(self, code: str) -> User:
        found = self._codes.get(plain_code(code))
        coach = self._accounts.get(found.coach) if found else None
        if coach is None or coach.disabled:
            raise UnauthenticatedError("class_code: it is unknown or closed; ask your coach")
        if len(self._members.ranks(coach.id)) >= LARGEST_CLASS:
            raise ConflictError(f"this class is full: it has {LARGEST_CLASS} athletes")
        return coach

    def join(self, athlete: User, coach: User) -> None:
        if athlete.id != coach.id and self.coach_id(athlete.id) != coach.id:
            self.leave(athlete)
            member = _Member(athlete.id, coach.id)
            self._members.insert(athlete.id, member, owner=coach.id, rank=time.time())

    def leave(self, athlete: User) -> None:
        self._members.delete(athlete.id)

    def dissolve(self, coach: User) -> None:
        self.close(coach)
        self._members.delete_owned(coach.id)

    def coach_id(self, athlete_id: str) -> str | None:
        member = self._members.get(athlete_id)
        return member.coach if member else None

    def coach_of(self, athlete: User) -> User | None:
        return self._accounts.get(self.coach_id(athlete.id) or "")

    def teachers(self, user_id: str) -> list[str]:
        """Return whose standard actions reach this person: their coach's, and then their own."""
        coach = self.coach_id(user_id)
        return [coach, user_id] if coach else [user_id]

    def athletes(self, coach: User) -> list[User]:
        users = (self._accounts.get(each.athlete) for each in self._members.scan(coach.id))
        return sorted(filter(None, users), key=lambda user: user.called.casefold())

    def athlete(self, coach: User, key: str) -> User:
        """Return one of the coach's own athletes, or the coach. All access goes through here."""
        user = self._accounts.get(key)
        if user is None or coach.id not in (key, self.coach_id(key)):
            raise NotFoundError("you have no such athlete")
        return user
