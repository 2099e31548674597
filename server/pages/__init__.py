"""The coach's pages, under /coach/."""

from flask import Flask

from server.pages import account, athletes, library, plans, skeletons, workouts
from server.pages.site import blueprint, prepare_templates

__all__ = ["account", "athletes", "library", "plans", "register", "skeletons", "workouts"]


def register(app: Flask) -> None:
    prepare_templates(app.jinja_env)
    app.register_blueprint(blueprint)
