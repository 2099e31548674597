"""The standard actions, the routines and the sample workout."""

from functools import cache

from flask import Response
from msgspec import Struct

from fitmotion.errors import NotFoundError
from fitmotion.exercises import NONE
from fitmotion.exercises.catalogue import (
    Exercise,
    Routine,
    Text,
    builtin,
    builtin_routines,
    builtin_slugs,
)
from fitmotion.exercises.drawing import figure_svg
from fitmotion.imu.batches import Batch, batches_of
from fitmotion.sample import sample_workout
from server.api.routing import ANYONE, SIGNED_IN, Routes
from server.context import services
from serving.imu import TASK

route = Routes()

_SVG = "image/svg+xml"


class Catalogue(Struct):
    """Exercises by slug. One with a `figure` has a picture at `.../{slug}/figure.svg`."""

    exercises: dict[str, Exercise]
    routines: list[Routine]


class Sample(Struct):
    batches: list[Batch]


@route("GET", "/api/v1/exercises", SIGNED_IN)
def get_catalogue() -> Catalogue:
    """List the built-in exercises, any others that the live model knows, and the routines."""
    slugs = {*builtin_slugs(), *services().registry.live_or_starter(TASK).manifest.labels} - {NONE}
    exercises = {slug: builtin(slug) or Exercise(name=Text(slug, slug)) for slug in sorted(slugs)}
    return Catalogue(exercises, builtin_routines())


@route("GET", "/api/v1/exercises/{slug}/figure.svg", ANYONE, reply=_SVG)
def get_figure(slug: str) -> Response:
    """Draw a built-in exercise. It needs no token, as a mini-program's picture can send none."""
    return Response(_drawn(slug), mimetype=_SVG, headers={"Cache-Control": "public, max-age=86400"})


@route("GET", "/api/v1/sample", SIGNED_IN)
def get_sample() -> Sample:
    """Give the sample workout, in batches of source `si`, to replay where there are no sensors."""
    return Sample(batches_of(sample_workout()))


@cache
def _drawn(slug: str) -> str:
    exercise = builtin(slug)
    if exercise is None or exercise.figure is None:
        raise NotFoundError("this exercise has no figure")
    return figure_svg(exercise.figure, exercise.placement)
