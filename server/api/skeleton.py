"""Recognising skeletons."""

from typing import Annotated

from msgspec import Meta, Struct

from fitmotion.exercises import checked_guide
from fitmotion.skeleton.keypoints import Keypoints
from server.api.routing import SIGNED_IN, Routes
from server.context import services
from server.services.accounts import User
from serving.skeleton import SkeletonAnalysis

route = Routes()

LARGEST_BODY_BYTES = 20_000_000


class Guide(Struct):
    exercise: Annotated[str, Meta(examples=["squat"])] | None = None


@route("POST", "/api/v1/skeleton/predict", SIGNED_IN, largest_body_bytes=LARGEST_BODY_BYTES)
def predict_skeleton(user: User, query: Guide, body: Keypoints) -> SkeletonAnalysis:
    """Name a clip, count its sets, and hold each repetition's angles against the standard's."""
    return services().skeletons.analyze(user, body.skeleton(), checked_guide(query.exercise))
