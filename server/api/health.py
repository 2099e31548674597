"""Liveness and readiness, for whatever supervises the server."""

from msgspec import Struct

from server.api.routing import ANYONE, Routes
from server.context import services
from serving.imu import TASK

route = Routes()


class Alive(Struct):
    status: str = "ok"


class Ready(Struct):
    model: str
    status: str = "ok"


@route("GET", "/healthz", ANYONE)
def liveness() -> Alive:
    """Say that the process answers."""
    return Alive()


@route("GET", "/readyz", ANYONE)
def readiness() -> Ready:
    """Say that the store answers and the live model loads."""
    return Ready(services().registry.live(TASK).manifest.version)
