"""Reviewing one workout."""

from typing import Annotated

from flask import render_template
from msgspec import Meta, Struct

from fitmotion.imu.labelled import Label
from server.context import services
from server.pages.sheets import repetitions_csv
from server.pages.site import Page, blueprint, coach, form, go_to
from server.services.accounts import User
from server.services.results import Workout

_PATH = "/athletes/<key>/workouts/<uuid>"


class _Comment(Struct):
    comment: Annotated[str, Meta(max_length=2000)] = ""


@blueprint.get(_PATH)
def workout_page(key: str, uuid: str) -> Page:
    athlete, workout = _find(key, uuid)
    result, ending = services().workouts.result(workout), services().workouts.ending(workout)
    return render_template(
        "workout.html",
        athlete=athlete,
        result=result,
        envelope=ending.envelope if ending else [],
        library=services().actions.library(coach()),
    )


@blueprint.get(f"{_PATH}/workout.csv")
def workout_csv(key: str, uuid: str) -> Page:
    athlete, workout = _find(key, uuid)
    return repetitions_csv(athlete, services().workouts.result(workout))


@blueprint.post(f"{_PATH}/comment")
def comment(key: str, uuid: str) -> Page:
    services().workouts.comment(_find(key, uuid)[1], form(_Comment).comment)
    return go_to("workout_page", key=key, uuid=uuid)


@blueprint.post(f"{_PATH}/corrections")
def correct(key: str, uuid: str) -> Page:
    services().workouts.correct(_find(key, uuid)[1], form(Label))
    return go_to("workout_page", key=key, uuid=uuid)


@blueprint.post(f"{_PATH}/finish")
def finish(key: str, uuid: str) -> Page:
    services().workouts.finish(_find(key, uuid)[1], None)
    return go_to("workout_page", key=key, uuid=uuid)


def _find(key: str, uuid: str) -> tuple[User, Workout]:
    athlete = services().classes.athlete(coach(), key)
    return athlete, services().workouts.own(athlete, uuid)
