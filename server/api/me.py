"""The caller's own account."""

from msgspec import Struct

from server.api.routing import SIGNED_IN, Routes
from server.context import services
from server.services.accounts import User

route = Routes()


class Choices(Struct, forbid_unknown_fields=True):
    """With `training_consent`, the sets that were confirmed or corrected may be trained on."""

    training_consent: bool


@route("GET", "/api/v1/me", SIGNED_IN)
def get_account(user: User) -> User:
    """Say who you are."""
    return user


@route("PUT", "/api/v1/me", SIGNED_IN)
def set_choices(user: User, body: Choices) -> User:
    """Give or withdraw consent to training."""
    return services().accounts.change(user, training_consent=body.training_consent)
