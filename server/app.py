"""Putting the Flask application together."""

from flask import Flask, Response, request

from server import openapi, pages, problems, webapp
from server.api import ROUTES
from server.api.routing import json_reply
from server.context import EXTENSION
from server.express import GUARDS, express
from server.observing import ROUTE, observed
from server.services import Services


def create_app(services: Services) -> Flask:
    app = Flask(__name__, static_folder=None)
    app.extensions[EXTENSION] = services
    problems.register(app)
    for route in ROUTES:
        route.add_to(app)
    description = openapi.document(ROUTES)
    app.add_url_rule("/openapi.json", "openapi", lambda: json_reply(description))
    app.register_blueprint(webapp.blueprint)
    pages.register(app)

    @app.before_request
    def begin() -> None:
        request.environ[ROUTE] = request.endpoint or "unknown"
        if request.endpoint != "liveness":
            services.check_format()

    app.after_request(_guarded)
    app.wsgi_app = observed(express(services, app.wsgi_app))  # type: ignore[method-assign,assignment]
    return app


def _guarded(response: Response) -> Response:
    for name, value in GUARDS.items():
        response.headers.setdefault(name, value)
    return response
