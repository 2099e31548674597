"""The caller's own account."""

from typing import Annotated

from flask import Response, request, send_file
from msgspec import Meta, Struct, to_builtins

from fitmotion.errors import NotFoundError, UnauthenticatedError
from server.api.routing import SIGNED_IN, Done, Routes, json_reply
from server.callers import COOKIE, address, with_cookie
from server.context import services
from server.services import privacy
from server.services.accounts import User
from server.services.results import WEEK_S, Week, weekly_totals

route = Routes()


class Choices(Struct, forbid_unknown_fields=True, omit_defaults=True):
    """With `training_consent`, the sets that were confirmed or corrected may be trained on."""

    training_consent: bool | None = None
    display_name: Annotated[str, Meta(max_length=40)] | None = None


class Calendar(Struct):
    weeks: Annotated[int, Meta(ge=1, le=53)] = 8
    utc_offset_min: Annotated[int, Meta(ge=-840, le=840)] = 0


class Joining(Struct, forbid_unknown_fields=True):
    class_code: Annotated[str, Meta(max_length=200)]


class Coach(Struct):
    """Who sees your workouts, if anyone does."""

    name: str | None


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
    results = services().workouts.recent(user, query.weeks * WEEK_S)
    return Weeks(weekly_totals(results, query.weeks, query.utc_offset_min))


@route("GET", "/api/v1/me/coach", SIGNED_IN)
def get_coach(user: User) -> Coach:
    """Name your coach."""
    coach = services().classes.coach_of(user)
    return Coach(coach.called if coach else None)


@route("PUT", "/api/v1/me/coach", SIGNED_IN)
def join_class(user: User, body: Joining) -> Coach:
    """Join a class, and leave any other. Its coach then sees all your workouts."""
    try:
        with services().sign_in.attempts.limited(address()):
            coach = services().classes.coach_behind(body.class_code)
    except UnauthenticatedError as error:
        raise NotFoundError(str(error)) from error  # A 401 would say that the token is at fault.
    services().classes.join(user, coach)
    return Coach(coach.called)


@route("DELETE", "/api/v1/me/coach", SIGNED_IN)
def leave_class(user: User) -> Coach:
    """Leave your class. Its coach then sees nothing of yours."""
    services().classes.leave(user)
    return Coach(None)


@route("DELETE", "/api/v1/me/adaptation", SIGNED_IN)
def reset_adaptation(user: User) -> Done:
    """Make recognition forget what it has learnt of you. Your corrections stay in your workouts."""
    services().adaptation.reset(user.id)
    services().streams.forget(user)
    return Done()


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
