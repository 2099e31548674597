"""Uploading a workout and reading its result."""

from http import HTTPStatus
from typing import Annotated
from uuid import UUID

from flask import Response, request
from msgspec import Meta, Struct

from fitmotion.exercises import checked_guide
from fitmotion.imu.batches import Batch
from fitmotion.imu.labelled import Label
from fitmotion.imu.units import Source
from server.api.routing import SIGNED_IN, Routes, json_reply
from server.context import services
from server.services.accounts import User
from server.services.uploads import MOST_BATCHES, Receipt
from server.services.workouts import Result

route = Routes()

Seq = Annotated[int, Meta(ge=0, lt=MOST_BATCHES)]


class Opening(Struct, forbid_unknown_fields=True):
    """`source` says which units the batches are in. Naming the `exercise` makes it guided."""

    source: Source
    exercise: Annotated[str, Meta(examples=["jumping-jack"])] | None = None


class Closing(Struct, forbid_unknown_fields=True):
    """How many batches were sent. Leave it out to finish an abandoned workout as it is."""

    batches: Annotated[int, Meta(ge=0, le=MOST_BATCHES)] | None = None


class Page(Struct):
    """`before` is the `opened_at` of the last workout on the page before."""

    before: float | None = None
    limit: Annotated[int, Meta(ge=1, le=100)] = 20


class Results(Struct):
    workouts: list[Result]


@route("PUT", "/api/v1/workouts/{uuid}", SIGNED_IN, reply=Result)
def open_workout(user: User, uuid: UUID, body: Opening) -> Response:
    """Open a workout under an id that the client made up: 201 the first time, then 200."""
    guide = checked_guide(body.exercise)
    result, created = services().workouts.open(user, str(uuid), body.source, guide)
    return json_reply(result, HTTPStatus.CREATED if created else HTTPStatus.OK)


@route("PUT", "/api/v1/workouts/{uuid}/batches/{seq}", SIGNED_IN, largest_body_bytes=5_000_000)
def put_batch(user: User, uuid: UUID, seq: Seq, body: Batch) -> Receipt:
    """Store a batch, in any order and any number of times, and give the live count."""
    return services().workouts.add_batch(user, str(uuid), seq, request.get_data(), body)


@route("POST", "/api/v1/workouts/{uuid}/finish", SIGNED_IN)
def finish_workout(user: User, uuid: UUID, body: Closing) -> Result:
    """Analyse the whole workout. A 409 lists the batches that are `missing`."""
    return services().workouts.finish(user, str(uuid), body.batches)


@route("POST", "/api/v1/workouts/{uuid}/corrections", SIGNED_IN)
def correct_workout(user: User, uuid: UUID, body: Label) -> Result:
    """Confirm or correct the set in a span of time, add one, or strike one out as `none`."""
    return services().workouts.correct(user, str(uuid), body)


@route("GET", "/api/v1/workouts/{uuid}", SIGNED_IN)
def get_workout(user: User, uuid: UUID) -> Result:
    """Give the result, which takes in any batch that came after `finish`."""
    return services().workouts.result(user, str(uuid))


@route("GET", "/api/v1/workouts", SIGNED_IN)
def list_workouts(user: User, query: Page) -> Results:
    """List your workouts, newest first. Abandoned ones are here too, to be finished."""
    return Results(services().workouts.recent(user, query.before, query.limit))
