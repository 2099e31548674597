"""The caller's own account."""

from typing import Annotated

from flask import Response, request, send_file
from msgspec import Meta, Struct, to_builtins

from server.api.routing import SIGNED_IN, Done, Routes, json_reply
from server.callers import COOKIE, with_cookie
from server.context import services
from server.services import privacy
from server.services.accounts import User
from server.services.results import Week, weekly_totals

route = Routes()


class Choices(Struct, forbid_unknown_fields=True, omit_defaults=True):
    """With `training_consent`, the sets that were confirmed or corrected may be trained on."""

    training_consent: bool | None = None
    display_name: Annotated[str, Meta(max_length=40)] | None = None


class Calendar(Struct):
    weeks: Annotated[int, Meta(ge=1, le=53)] = 8
    utc_offset_min: Annotated[int, Meta(ge=-840, le=840)] = 0


class Weeks(Struct):
    weeks: list[Week]


@route("GET", "/api/v1/me", SIGNED_IN, reply=User)
def get_account(user: User) -> Response:
    """Say who you are. In a browser this renews the cookie."""
    cookie = request.cookies.get(COOKIE)
    return with_cookie(json_reply(user), cookie) if cookie else json_reply(user)


@route("PUT", "/api/v1/me", SIGNED_IN)
def set_choices(user: User, body: Choices) -> User:
    """Change what is given, and leave the rest."""
    return services().accounts.change(user, **to_builtins(body))


@route("GET", "/api/v1/me/weeks", SIGNED_IN)
def get_weeks(user: User, query: Calendar) -> Weeks:
    """Give your totals for each recent week."""
    workouts = services().workouts
    results = map(workouts.summary, workouts.of(user))
    return Weeks(weekly_totals(results, query.weeks, query.utc_offset_min))


@route("GET", "/api/v1/me/export", SIGNED_IN, reply="application/zip")
def export_account(user: User) -> Response:
    """Give all your data as a zip file."""
    archive = privacy.export(services(), user)
    return send_file(archive, "application/zip", as_attachment=True, download_name="fitmotion.zip")


@route("DELETE", "/api/v1/me", SIGNED_IN, reply=Done)
def delete_account(user: User) -> Response:
    """Delete your account, your workouts and your part of the training data, for good."""
    privacy.erase(services(), user)
    return with_cookie(json_reply(Done()), None)
