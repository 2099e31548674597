"""Asking WeChat who is behind a `wx.login` code."""

import logging
from http.client import HTTPException
from urllib.parse import urlencode
from urllib.request import urlopen

import msgspec
from msgspec import Struct

from fitmotion.errors import UnauthenticatedError, UnavailableError
from fitmotion.settings import Settings

log = logging.getLogger(__name__)

CODE2SESSION = "https://api.weixin.qq.com/sns/jscode2session"
_TIMEOUT_S = 5
_REFUSALS = {40029: "is not valid", 40163: "was used before", 40226: "is blocked by WeChat"}


class _Session(Struct):
    openid: str = ""
    errcode: int = 0


def openid_of(login_code: str, settings: Settings) -> str:
    query = urlencode(
        {
            "appid": settings.wechat_appid,
            "secret": settings.wechat_secret,
            "js_code": login_code,
            "grant_type": "authorization_code",
        }
    )
    try:
        # Errors come with status 200 too, and the JSON is labelled as plain text.
        with urlopen(f"{CODE2SESSION}?{query}", timeout=_TIMEOUT_S) as reply:  # noqa: S310
            session = msgspec.json.decode(reply.read(), type=_Session)
    except (OSError, HTTPException, msgspec.DecodeError) as error:
        # The address holds the secret, so neither the error's text nor its traceback is kept.
        log.error("WeChat did not answer: %s", type(error).__name__)
        raise UnavailableError("WeChat cannot be reached just now") from None
    if session.errcode in _REFUSALS:
        raise UnauthenticatedError(f"wechat_code: it {_REFUSALS[session.errcode]}")
    if session.errcode or not session.openid:
        log.error("WeChat answered errcode %s", session.errcode)
        raise UnavailableError(f"WeChat cannot sign anyone in just now (errcode {session.errcode})")
    return session.openid
