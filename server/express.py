"""A short way past Flask's per-request objects, for the two routes that carry nearly all traffic.

Building those objects takes longer than running the model. The routes' own functions do the work
here too, and this answers only what succeeds: all else goes on to Flask, which says what was wrong.
"""

import io
import re
from collections.abc import Iterable
from contextlib import suppress
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from werkzeug.exceptions import HTTPException

from fitmotion.errors import FitmotionError, UnavailableError
from server.api.imu import predictions
from server.api.routing import encode
from server.api.workouts import receipt
from server.observing import ROUTE
from server.problems import problem_of
from server.services import Services

GUARDS = {"X-Content-Type-Options": "nosniff", "Cache-Control": "no-store"}

_PREDICT = "/api/v1/imu/predict"
_BATCH = re.compile(r"/api/v1/workouts/([0-9a-f-]{36})/batches/(0|[1-9][0-9]{0,4})")
_LARGEST_BODY_BYTES = 1_000_000
_BEARER = "Bearer "
_HEADERS = [("Content-Type", "application/json"), *GUARDS.items()]


def express(services: Services, flask: WSGIApplication) -> WSGIApplication:
    def application(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        method, path = environ["REQUEST_METHOD"], environ["PATH_INFO"]
        batch = _BATCH.fullmatch(path) if method == "PUT" else None
        signed, length = environ.get("HTTP_AUTHORIZATION", ""), environ.get("CONTENT_LENGTH", "")
        size = int(length) if length.isdecimal() and len(length) < 9 else 0
        ours = batch or (method == "POST" and path == _PREDICT)
        if not (ours and signed.startswith(_BEARER) and 0 < size <= _LARGEST_BODY_BYTES):
            return flask(environ, start_response)
        environ[ROUTE] = "put_batch" if batch else "predict_windows"
        sent = environ["wsgi.input"].read(size)
        with suppress(FitmotionError, HTTPException):
            try:
                services.check_format()
                user = services.tokens.authenticate(signed[len(_BEARER) :])
                if batch:
                    body = encode(receipt(services, user, batch[1], int(batch[2]), sent))
                else:
                    body = encode(predictions(services, environ.get("CONTENT_TYPE", ""), sent))
            except UnavailableError as error:  # Asking again would double the wait.
                return problem_of(error)(environ, start_response)
            start_response("200 OK", [*_HEADERS, ("Content-Length", str(len(body)))])
            return [body]
        environ["wsgi.input"] = io.BytesIO(sent)
        return flask(environ, start_response)

    return application
