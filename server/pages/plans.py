"""Giving plans, and seeing who has done them."""

from flask import render_template, request
from msgspec import Struct

from fitmotion.exercises.catalogue import Step
from server.api.routing import converted
from server.context import services
from server.pages.site import Page, blueprint, coach, form, go_to
from server.services.actions import Name
from server.services.results import WEEK_S


class _Naming(Struct):
    name: Name = ""


@blueprint.get("/plans")
def plans_page() -> Page:
    product = services()
    plans, athletes = product.plans.of(coach().id), product.classes.athletes(coach())
    recent = {each.id: product.workouts.recent(each, WEEK_S) for each in athletes if plans}
    return render_template(
        "plans.html",
        plans=plans,
        athletes=athletes,
        recent=recent,
        library=product.actions.library(coach()),
    )


@blueprint.post("/plans")
def give_plan() -> Page:
    product, library = services(), services().actions.library(coach())
    rows = zip(*map(request.form.getlist, ("exercise", "amount", "rest_s")), strict=False)
    steps = [
        converted(
            "steps",
            {
                "exercise": slug,
                "hold_s" if library[slug].timed else "reps": amount or 0,
                "rest_s": rest_s or 0,
            },
            Step,
        )
        for slug, amount, rest_s in rows
        if slug in library
    ]
    athletes = [product.classes.athlete(coach(), key) for key in request.form.getlist("athlete")]
    product.plans.give(coach(), form(_Naming).name, steps, athletes)
    return go_to("plans_page")


@blueprint.post("/plans/<key>/delete")
def delete_plan(key: str) -> Page:
    services().plans.delete(coach(), key)
    return go_to("plans_page")
