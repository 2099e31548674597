"""Who is calling: by bearer token, or in a browser by a cookie that scripts cannot read."""

from typing import TypeVar

from flask import request
from werkzeug.wrappers import Response

from fitmotion.errors import ForbiddenError, UnauthenticatedError
from server.context import services
from server.services.accounts import Role, User
from server.services.tokens import SESSION_LIFETIME_S

Reply = TypeVar("Reply", bound=Response)

COOKIE = "fitmotion"
OWN_PAGE_HEADER = "X-Fitmotion"
"""Another site's page cannot send a header of ours, since the server allows no other origin."""


def caller(roles: frozenset[Role]) -> User:
    token = presented_token()
    if token is None:
        raise UnauthenticatedError(
            "Authorization: needs `Bearer TOKEN`; see `fitmotion users token`"
        )
    user = services().tokens.authenticate(token)
    if user.role not in roles:
        raise ForbiddenError(f"this needs the role {' or '.join(sorted(roles))}")
    return user


def address() -> str:
    return request.remote_addr or ""


def presented_token() -> str | None:
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    if scheme.lower() == "bearer":
        return token.strip()
    cookie = request.cookies.get(COOKIE)
    if cookie and request.method not in ("GET", "HEAD") and not from_own_page():
        raise ForbiddenError(f"{OWN_PAGE_HEADER}: a request that is signed by cookie needs it")
    return cookie


def from_own_page() -> bool:
    return OWN_PAGE_HEADER in request.headers


def with_cookie(response: Reply, token: str | None) -> Reply:
    """Set the cookie for a whole new lifetime, or with None remove it."""
    response.set_cookie(
        COOKIE,
        token or "",
        max_age=SESSION_LIFETIME_S if token else 0,
        secure=request.is_secure,
        httponly=True,
        samesite="Lax",
    )
    return response
