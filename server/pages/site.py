"""What holds for every page: who may see it, the check on forms, its policy, and its errors."""

import hmac
import secrets
from collections.abc import Callable
from datetime import datetime
from typing import Any, TypeVar

from flask import Blueprint, Response, g, redirect, render_template, request, url_for
from jinja2 import Environment, StrictUndefined
from werkzeug.datastructures import FileStorage
from werkzeug.exceptions import HTTPException
from werkzeug.wrappers import Response as AnyResponse

from fitmotion.clock import clock
from fitmotion.errors import FitmotionError, ForbiddenError, UnauthenticatedError
from fitmotion.skeleton import playback
from server import problems
from server.api.routing import converted
from server.callers import COOKIE
from server.context import services
from server.pages import charts, words
from server.services.accounts import User
from server.services.tokens import digest

Form = TypeVar("Form")
Page = str | AnyResponse

blueprint = Blueprint(
    "coach", __name__, url_prefix="/coach", template_folder="templates", static_folder="static"
)

_VISITOR = "fitmotion_visitor"
"""A cookie that stands in for the session's in the form that signs one in."""
_OPEN = {"coach.static", "coach.sign_in_page", "coach.sign_in"}
_SMALL_FORM_BYTES = 200_000
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; "
    "img-src 'self' data:; media-src 'self'; "
    "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
_largest_bodies: dict[str, int] = {}


def takes_files(largest_bytes: int) -> Callable[[Callable[..., Page]], Callable[..., Page]]:
    def note(view: Callable[..., Page]) -> Callable[..., Page]:
        _largest_bodies[f"coach.{view.__name__}"] = largest_bytes
        return view

    return note


def coach() -> User:
    user: User = g.coach
    return user


def form(form_type: type[Form]) -> Form:
    """Read the posted fields, of which the empty ones take their defaults."""
    found: Form = converted("form", {k: v for k, v in request.form.items() if v}, form_type)
    return found


def uploads(field: str) -> list[FileStorage]:
    return [file for file in request.files.getlist(field) if file.filename]


def go_to(page: str, **values: Any) -> AnyResponse:
    return redirect(url_for(f"coach.{page}", **values), 303)


def utc_offset_min() -> int:
    """Weeks on the pages follow the server's time zone, which is the gym's."""
    offset = datetime.now().astimezone().utcoffset()
    return round(offset.total_seconds() / 60) if offset else 0


def prepare_templates(templates: Environment) -> None:
    templates.undefined = StrictUndefined
    templates.trim_blocks = True
    templates.lstrip_blocks = True
    templates.globals |= {"_": words.translate, "language": words.language}
    templates.globals |= {"csrf": _form_token, "charts": charts, "playback": playback}
    templates.filters |= {"clock": clock, "said": words.said}


@blueprint.before_request
def _admit() -> AnyResponse | None:
    request.max_content_length = _largest_bodies.get(request.endpoint or "", _SMALL_FORM_BYTES)
    g.coach, g.visitor = None, request.cookies.get(_VISITOR) or secrets.token_urlsafe()
    if request.endpoint not in _OPEN:
        try:
            user = services().tokens.authenticate(request.cookies.get(COOKIE, ""))
        except UnauthenticatedError:
            return go_to("sign_in_page")
        if not user.coaches:
            raise ForbiddenError("these pages are for coaches")
        g.coach = user
    sent = request.form.get("csrf", "") if request.method == "POST" else None
    if sent is not None and not hmac.compare_digest(digest(sent), digest(_form_token())):
        raise ForbiddenError("this form has expired; reload the page and try again")
    return None


@blueprint.after_request
def _guard(response: Response) -> Response:
    response.headers["Content-Security-Policy"] = _POLICY
    response.headers["Referrer-Policy"] = "same-origin"
    if request.endpoint == "coach.sign_in_page":
        response.set_cookie(
            _VISITOR,
            g.visitor,
            path="/coach",
            secure=request.is_secure,
            httponly=True,
            samesite="Lax",
        )
    return response


@blueprint.errorhandler(FitmotionError)
@blueprint.errorhandler(HTTPException)
def _show_error(error: FitmotionError | HTTPException) -> tuple[str, int]:
    status, detail = problems.explain(error)
    return render_template("error.html", detail=detail), status


def _form_token() -> str:
    """Another site can make the browser send our cookie, but cannot read it to work this out."""
    return digest(f"form {request.cookies[COOKIE] if g.coach else g.visitor}")
