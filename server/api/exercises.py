"""The standard actions, the routines and the sample workout."""

from functools import cache
from typing import Annotated
from uuid import UUID

from flask import Response, request
from msgspec import Meta, Struct
from werkzeug.wsgi import FileWrapper

from fitmotion.errors import NotFoundError
from fitmotion.exercises.catalogue import Routine, Text, builtin, builtin_routines
from fitmotion.exercises.drawing import figure_svg
from fitmotion.imu.batches import Batch, batches_of
from fitmotion.sample import sample_workout
from server.api.routing import ANYONE, COACHES, SIGNED_IN, Done, Routes
from server.context import services
from server.services.accounts import User
from server.services.actions import Action, Name
from server.services.results import WEEK_S
from serving.teaching import MOST_SETS, Taught

route = Routes()

_SVG = "image/svg+xml"


class Catalogue(Struct):
    """Exercises by slug. One with a `figure` has a picture at `.../{slug}/figure.svg`."""

    exercises: dict[str, Action]
    routines: list[Routine]


class Sample(Struct):
    batches: list[Batch]


class Teaching(Struct, forbid_unknown_fields=True):
    """`name` is a known exercise's name or slug, or a new one. Each workout holds one set of it."""

    name: Name
    workouts: Annotated[list[UUID], Meta(min_length=1, max_length=MOST_SETS)]


@route("GET", "/api/v1/exercises", SIGNED_IN)
def get_catalogue(user: User) -> Catalogue:
    """List the exercises that you can do, your coach's plans for you, and the other routines."""
    product = services()
    plans = [
        plan
        for plan in product.plans.of(product.classes.coach_id(user.id) or "")
        if plan.is_for(user)
    ]
    recent = product.workouts.recent(user, WEEK_S) if plans else []
    routines = [
        Routine(plan.id, Text(plan.name, plan.name), plan.steps, plan.ticks(recent))
        for plan in plans
    ]
    return Catalogue(product.actions.library(user), routines + builtin_routines())


@route("POST", "/api/v1/exercises", COACHES)
def teach_exercise(user: User, body: Teaching) -> Taught:
    """Teach your class a new exercise, or a new standard for one, from your own workouts."""
    workouts = services().workouts
    recordings = [workouts.recording(workouts.own(user, str(key))) for key in body.workouts]
    return services().actions.teach(user, body.name, recordings)


@route("DELETE", "/api/v1/exercises/{slug}", COACHES)
def delete_exercise(user: User, slug: str) -> Done:
    """Delete all that you taught and wrote about an exercise."""
    services().actions.delete(user, slug)
    return Done()


@route("GET", "/api/v1/media/{key}", ANYONE, reply="application/octet-stream")
def get_demonstration(key: str) -> Response:
    """Give a coach's video or picture, to whoever has been told its key."""
    file, media_type, size = services().actions.media.open(key)
    headers = {"Cache-Control": "private, max-age=86400", "Content-Length": str(size)}
    response = Response(
        FileWrapper(file, 1 << 16), 200, headers, media_type, direct_passthrough=True
    )
    response.make_conditional(request, accept_ranges=True, complete_length=size)
    return response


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
