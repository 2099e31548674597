"""Signing in and out."""

from typing import Annotated

from flask import Response
from msgspec import Meta, Struct

from server.api.routing import ANYONE, SIGNED_IN, Done, Routes, json_reply
from server.callers import address, from_own_page, presented_token, with_cookie
from server.context import services
from server.services.accounts import User
from server.services.tokens import DEVICE_CODE_LIFETIME_S

route = Routes()

Code = Annotated[str, Meta(max_length=200)]


class Credentials(Struct, forbid_unknown_fields=True):
    """An invitation or device `code`, a code from `wx.login`, or both to tie the two.

    A `class_code` joins a coach's class, with a new account for whoever has none.
    """

    code: Code | None = None
    wechat_code: Code | None = None
    class_code: Code | None = None


class Session(Struct):
    """`token` is null for our own web pages, which get a cookie instead."""

    user: User
    token: str | None


class DeviceCode(Struct):
    code: str
    expires_in_s: int


@route("POST", "/api/v1/sessions", ANYONE, reply=Session)
def sign_in(body: Credentials) -> Response:
    """Sign in. The session lasts until it has been unused for 90 days."""
    user = services().sign_in.identify(address(), body.code, body.wechat_code, body.class_code)
    token = services().tokens.start_session(user)
    if from_own_page():
        return with_cookie(json_reply(Session(user, None)), token)
    return json_reply(Session(user, token))


@route("DELETE", "/api/v1/sessions/current", SIGNED_IN, reply=Done)
def sign_out() -> Response:
    """Revoke the token that this request carries."""
    services().tokens.revoke(presented_token() or "")
    return with_cookie(json_reply(Done()), None)


@route("POST", "/api/v1/sessions/codes", SIGNED_IN)
def add_device(user: User) -> DeviceCode:
    """Give a short code with which another device can sign in to this account, once."""
    return DeviceCode(services().tokens.device_code(user), DEVICE_CODE_LIFETIME_S)
