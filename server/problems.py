"""Every failure gets its status here, and in the API becomes RFC 9457 problem JSON."""

from http import HTTPStatus

import msgspec
from flask import Flask, Response, request
from msgspec import Struct
from werkzeug.exceptions import HTTPException, RequestEntityTooLarge

from fitmotion import errors

MEDIA_TYPE = "application/problem+json"
_STATUSES: dict[type[errors.FitmotionError], HTTPStatus] = {
    errors.InvalidInputError: HTTPStatus.UNPROCESSABLE_ENTITY,
    errors.TooLargeError: HTTPStatus.REQUEST_ENTITY_TOO_LARGE,
    errors.UnauthenticatedError: HTTPStatus.UNAUTHORIZED,
    errors.ForbiddenError: HTTPStatus.FORBIDDEN,
    errors.NotFoundError: HTTPStatus.NOT_FOUND,
    errors.ConflictError: HTTPStatus.CONFLICT,
    errors.TooManyAttemptsError: HTTPStatus.TOO_MANY_REQUESTS,
    errors.UnavailableError: HTTPStatus.SERVICE_UNAVAILABLE,
}
_HEADERS = {
    HTTPStatus.UNAUTHORIZED: {"WWW-Authenticate": "Bearer"},
    HTTPStatus.TOO_MANY_REQUESTS: {"Retry-After": "300"},
    HTTPStatus.SERVICE_UNAVAILABLE: {"Retry-After": "5"},
}


class Problem(Struct):
    """Why a request failed. A 409 from `finish` also has `missing`, the batches to send again."""

    title: str
    status: int
    detail: str
    type: str = "about:blank"


def register(app: Flask) -> None:
    app.register_error_handler(errors.FitmotionError, problem_of)
    app.register_error_handler(HTTPException, _from_http)


def problem_of(error: errors.FitmotionError) -> Response:
    return _problem(*explain(error), error.details)


def explain(error: errors.FitmotionError | HTTPException) -> tuple[HTTPStatus, str]:
    if isinstance(error, errors.FitmotionError):
        return _STATUSES[type(error)], str(error)
    if isinstance(error, RequestEntityTooLarge):
        limit = f"body: the limit here is {request.max_content_length:,} bytes"
        return HTTPStatus.REQUEST_ENTITY_TOO_LARGE, limit
    return HTTPStatus(error.code or 500), error.description or ""


def _from_http(error: HTTPException) -> Response:
    response = _problem(*explain(error), {})
    response.headers.extend(header for header in error.get_headers() if header[0] != "Content-Type")
    return response


def _problem(status: HTTPStatus, detail: str, details: dict[str, object]) -> Response:
    problem = msgspec.structs.asdict(Problem(status.phrase, status.value, detail)) | details
    return Response(msgspec.json.encode(problem), status, _HEADERS.get(status), MEDIA_TYPE)
