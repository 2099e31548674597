"""The library of standard actions: describing, demonstrating and teaching them."""

from flask import render_template, request
from msgspec import Struct

from fitmotion.errors import naming
from fitmotion.imu.read import parse_recording
from fitmotion.imu.recording import Recording
from fitmotion.imu.series import envelope
from server.context import services
from server.pages.site import Page, blueprint, coach, form, go_to, takes_files, uploads
from server.services import media
from server.services.actions import Name, Wording

_LARGEST_LESSON_BYTES = 20_000_000


class _Naming(Struct):
    name: Name = ""


@blueprint.get("/actions")
def library_page() -> Page:
    return render_template("library.html", library=services().actions.library(coach()))


@blueprint.post("/actions")
def add_action() -> Page:
    return go_to("action_page", slug=services().actions.add(coach(), form(_Naming).name))


@blueprint.get("/actions/<slug>")
def action_page(slug: str) -> Page:
    product = services()
    lesson = product.lessons.lesson(
        product.lessons.keys(product.classes.teachers(coach().id)).get(slug, "")
    )
    library = product.actions.library(coach())
    return render_template(
        "action.html",
        slug=slug,
        action=product.actions.action(coach(), slug),
        owned=slug in product.actions.owned_by(coach()),
        lesson=lesson,
        poses=product.skeletons.standards(coach()).get(slug),
        envelopes=[envelope(each.samples) for each in lesson.sets] if lesson else [],
        resembles=library.get(request.args.get("resembles", "")),
    )


@blueprint.post("/actions/<slug>")
def describe_action(slug: str) -> Page:
    services().actions.describe(coach(), _known(slug), form(Wording))
    return go_to("action_page", slug=slug)


@blueprint.post("/actions/<slug>/demonstration")
@takes_files(media.LARGEST_BYTES)
def demonstrate_action(slug: str) -> Page:
    """With no file, this removes the one that is there."""
    file = next((each.stream for each in uploads("file")), None)
    services().actions.demonstrate(coach(), _known(slug), file)
    return go_to("action_page", slug=slug)


@blueprint.post("/actions/<slug>/lesson")
@takes_files(_LARGEST_LESSON_BYTES)
def teach_action(slug: str) -> Page:
    recordings = [_recording(each.filename or "", each.read()) for each in uploads("sets")]
    taught = services().actions.teach(coach(), _known(slug), recordings)
    return go_to("action_page", slug=slug, resembles=taught.resembles)


@blueprint.post("/actions/<slug>/delete")
def delete_action(slug: str) -> Page:
    services().actions.delete(coach(), slug)
    return go_to("library_page")


def _known(slug: str) -> str:
    services().actions.action(coach(), slug)
    return slug


def _recording(name: str, content: bytes) -> Recording:
    with naming(name):
        return parse_recording(content, name, _LARGEST_LESSON_BYTES)
