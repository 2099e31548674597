"""Putting the Flask application together."""

from flask import Flask

from server import openapi, problems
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
    return app
