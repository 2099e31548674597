"""Putting the Flask application together."""

from flask import Flask, Response

from server import openapi, pages, problems, webapp
from server.api import ROUTES
from server.api.routing import json_reply
from server.context import EXTENSION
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
    app.after_request(_guarded)
    return app


def _guarded(response: Response) -> Response:
    response.headers["X-Content-Type-Options"] = "nosniff"
    response.headers.setdefault("Cache-Control", "no-store")
    return response
