"""Skeleton recordings and Wi-Fi captures: uploading them, and playing them back."""

import base64
import io
import math

import numpy as np
from flask import render_template, request
from msgspec import Struct

from fitmotion.errors import InvalidInputError, naming
from fitmotion.exercises import checked_guide
from fitmotion.skeleton import playback
from fitmotion.skeleton.angles import ANGLES
from fitmotion.skeleton.posture import mirror
from fitmotion.skeleton.skeleton import RATE_HZ
from fitmotion.wifi.capture import Capture
from fitmotion.wifi.heat_map import heat_map
from fitmotion.wifi.read import parse_capture
from server.api import skeleton as skeleton_api
from server.api import wifi as wifi_api
from server.context import services
from server.pages.site import Page, blueprint, coach, form, go_to, takes_files, uploads
from serving import skeleton, wifi

_MOST_FRAMES_PLAYED = 1200


class _Guide(Struct):
    exercise: str | None = None


@blueprint.post("/actions/<slug>/skeleton")
@takes_files(skeleton_api.LARGEST_BODY_BYTES)
def set_skeleton_standard(slug: str) -> Page:
    services().actions.action(coach(), slug)
    services().skeletons.set_standard(coach(), slug, _skeleton_files())
    services().actions.claim(coach(), slug)
    return go_to("action_page", slug=slug)


@blueprint.post("/athletes/<key>/attempts")
@takes_files(skeleton_api.LARGEST_BODY_BYTES)
def add_attempt(key: str) -> Page:
    athlete, guide = services().classes.athlete(coach(), key), checked_guide(form(_Guide).exercise)
    attempt = services().skeletons.add_attempt(athlete, _skeleton_files(), guide)
    return go_to("attempt_page", key=key, attempt=attempt.id)


@blueprint.get("/athletes/<key>/attempts/<attempt>")
def attempt_page(key: str, attempt: str) -> Page:
    """`rep` numbers the repetitions of all the sets from 1."""
    athlete = services().classes.athlete(coach(), key)
    review = services().skeletons.review(athlete, attempt)
    places = [
        (index, rep) for index, each in enumerate(review.analysis.sets) for rep in range(each.reps)
    ]
    chosen = min(max(request.args.get("rep", 1, type=int), 1), len(places))
    shown = None
    if places:
        index, rep = places[chosen - 1]
        found = review.analysis.sets[index]
        standard = review.standards[index]
        cycles = review.cycles[index]
        posture, clips = None, [cycles.poses[rep]]
        if standard is not None:
            posture = found.postures[rep]
            mirrored = not np.array_equal(
                cycles.sided_like(standard.reaches.values).poses[rep], clips[0]
            )
            clips = list(
                playback.aligned(clips[0], mirror(standard.poses) if mirrored else standard.poses)
            )
        differing = (
            [name for name, each in posture.angles.items() if each.differs] if posture else []
        )
        shown = {
            "set": found,
            "posture": posture,
            "clips": playback.on_the_page(*clips),
            "marked": [ANGLES[name].one[0] for name in differing],
        }
    return render_template(
        "attempt.html",
        athlete=athlete,
        attempt=attempt,
        analysis=review.analysis,
        chosen=chosen,
        shown=shown,
        library=services().actions.library(coach()),
    )


@blueprint.post("/athletes/<key>/attempts/<attempt>/delete")
def delete_attempt(key: str, attempt: str) -> Page:
    services().skeletons.delete_attempt(services().classes.athlete(coach(), key), attempt)
    return go_to("athlete_page", key=key)


@blueprint.get("/wifi")
def wifi_page() -> Page:
    return render_template("wifi.html", shown=None)


@blueprint.post("/wifi")
@takes_files(wifi_api.LARGEST_BODY_BYTES)
def play_capture() -> Page:
    """Nothing is stored: the page is made from the upload, and that is the end of it."""
    product, files = services(), uploads("file")
    if not files:
        raise InvalidInputError("file: choose a capture")
    model = product.registry.live(wifi.TASK)
    with naming(files[0].filename):
        capture = parse_capture(files[0].read())
        poses = wifi.estimate(model, capture)
        points = poses.skeleton().points[:, 0]
    counter, standards = product.registry.live(skeleton.TASK), product.skeletons.standards(coach())
    stride = max(math.ceil(len(points) / _MOST_FRAMES_PLAYED), RATE_HZ // 15)
    shown = {
        "poses": wifi.with_sets(poses, counter, standards, None),
        "capture": capture,
        "heat_map": _inline_picture(capture),
        "clip": playback.on_the_page(points[::stride])[0],
    }
    return render_template("wifi.html", shown=shown, library=product.actions.library(coach()))


def _skeleton_files() -> list[bytes]:
    files = sorted(uploads("file"), key=lambda file: "angles" in (file.filename or ""))
    if not 0 < len(files) <= 2:
        raise InvalidInputError("file: choose one, or UI-PRMD's positions and angles")
    return [file.read() for file in files]


def _inline_picture(capture: Capture) -> str:
    from PIL import Image

    shades = np.clip(np.nan_to_num(heat_map(capture)) / 10 + 0.5, 0, 1)
    colours = [
        np.interp(shades, (0, 0.5, 1), ramp)
        for ramp in ((20, 20, 253), (36, 163, 240), (42, 148, 213))
    ]
    picture = io.BytesIO()
    Image.fromarray(np.dstack(colours).astype(np.uint8)).save(picture, "png")
    return f"data:image/png;base64,{base64.b64encode(picture.getvalue()).decode()}"
