"""Uploading a workout and reading its result."""

import time
from http import HTTPStatus
from typing import Annotated
from uuid import UUID

from flask import Response, request
from msgspec import Meta, Struct

from fitmotion.exercises import checked_guide
from fitmotion.imu.batches import Batch
from fitmotion.imu.labelled import Label
from fitmotion.imu.units import Source
from server.api.routing import SIGNED_IN, Done, Routes, json_body, json_reply
from server.context import services
from server.services import Services
from server.services.accounts import User
from server.services.results import Result, Workout
from server.services.uploads import MOST_BATCHES, Receipt

route = Routes()

Seq = Annotated[int, Meta(ge=0, lt=MOST_BATCHES)]


class Opening(Struct, forbid_unknown_fields=True):
    """`source` says which units the batches are in. Naming the `exercise` makes it guided.

    The steps of one run of a routine share a `session`. `started_at` is Unix time, for a workout
    that is uploaded late.
    """

    source: Source
    exercise: Annotated[str, Meta(examples=["jumping-jack"])] | None = None
    session: UUID | None = None
    started_at: Annotated[float, Meta(ge=0)] | None = None


class Closing(Struct, forbid_unknown_fields=True):
    """How many batches were sent. Leave it out to finish an abandoned workout as it is."""

    batches: Annotated[int, Meta(ge=0, le=MOST_BATCHES)] | None = None


class Page(Struct):
    """`before` is the `started_at` of the last workout on the page before."""

    before: float | None = None
    limit: Annotated[int, Meta(ge=1, le=100)] = 20


class Results(Struct):
    workouts: list[Result]


@route("PUT", "/api/v1/workouts/{uuid}", SIGNED_IN, reply=Result)
def open_workout(user: User, uuid: UUID, body: Opening) -> Response:
    """Open a workout under an id that the client made up: 201 the first time, then 200."""
    guide, session = checked_guide(body.exercise), str(body.session) if body.session else None
    started_at = min(body.started_at or time.time(), time.time())
    workout = Workout(str(uuid), user.id, body.source, guide, session, started_at)
    result, created = services().workouts.open(user, workout)
    return json_reply(result, HTTPStatus.CREATED if created else HTTPStatus.OK)


@route(
    "PUT",
    "/api/v1/workouts/{uuid}/batches/{seq}",
    SIGNED_IN,
    largest_body_bytes=5_000_000,
    raw_body={"application/json": Batch},
)
def put_batch(user: User, uuid: UUID, seq: Seq) -> Receipt:
    """Store a batch, in any order and any number of times, and give the live count."""
    return receipt(services(), user, str(uuid), seq, request.get_data())


def receipt(product: Services, user: User, key: str, seq: int, sent: bytes) -> Receipt:
    batch = json_body(sent, Batch)
    return product.workouts.uploads.add(product.workouts.own(user, key), seq, sent, batch)


@route("POST", "/api/v1/workouts/{uuid}/finish", SIGNED_IN)
def finish_workout(user: User, uuid: UUID, body: Closing) -> Result:
    """Analyse the whole workout. A 409 lists the batches that are `missing`."""
    return services().workouts.finish(_own(user, uuid), body.batches)


@route("POST", "/api/v1/workouts/{uuid}/corrections", SIGNED_IN)
def correct_workout(user: User, uuid: UUID, body: Label) -> Result:
    """Confirm or correct the set in a span of time, add one, or strike one out as `none`."""
    return services().workouts.correct(_own(user, uuid), body)


@route("GET", "/api/v1/workouts/{uuid}", SIGNED_IN)
def get_workout(user: User, uuid: UUID) -> Result:
    """Give the result, which takes in any batch that came after `finish`."""
    return services().workouts.result(_own(user, uuid))


@route("GET", "/api/v1/workouts", SIGNED_IN)
def list_workouts(user: User, query: Page) -> Results:
    """List your workouts, newest first, abandoned ones too, without each repetition."""
    workouts = services().workouts
    return Results([*map(workouts.summary, workouts.of(user, query.before, query.limit))])


@route("DELETE", "/api/v1/workouts/{uuid}", SIGNED_IN)
def delete_workout(user: User, uuid: UUID) -> Done:
    """Delete a workout and its motion, for good."""
    services().workouts.delete(_own(user, uuid))
    return Done()


def _own(user: User, uuid: UUID) -> Workout:
    return services().workouts.own(user, str(uuid))
