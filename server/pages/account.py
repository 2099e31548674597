"""Signing in and out, and the password."""

from flask import render_template, request
from msgspec import Struct

from server.callers import COOKIE, address, with_cookie
from server.context import services
from server.pages.site import Page, blueprint, coach, form, go_to


class _Credentials(Struct):
    name: str = ""
    password: str = ""


class _Change(Struct):
    current: str = ""
    new: str = ""


@blueprint.get("/sign-in")
def sign_in_page() -> Page:
    return render_template("sign_in.html")


@blueprint.post("/sign-in")
def sign_in() -> Page:
    product, given = services(), form(_Credentials)
    with product.sign_in.attempts.limited(address()):
        user = product.passwords.check(product.accounts.find(given.name.strip()), given.password)
    return with_cookie(go_to("class_page"), product.tokens.start_session(user))


@blueprint.post("/sign-out")
def sign_out() -> Page:
    services().tokens.revoke(request.cookies[COOKIE])
    return with_cookie(go_to("sign_in_page"), None)


@blueprint.get("/account")
def account_page() -> Page:
    return render_template("account.html", has_password=services().passwords.has(coach()))


@blueprint.post("/account")
def change_password() -> Page:
    """A coach who came by invitation sets a first password here. A change ends other sessions."""
    product, given = services(), form(_Change)
    had_one = product.passwords.has(coach())
    if had_one:
        with product.sign_in.attempts.limited(address()):
            product.passwords.check(coach(), given.current)
    product.passwords.set(coach(), given.new)
    if not had_one:
        return go_to("class_page")
    product.sign_in.sign_out_everywhere(coach())
    return with_cookie(go_to("class_page"), product.tokens.start_session(coach()))
