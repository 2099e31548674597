"""A real `fitmotion serve` on this machine's loopback address, for benchmarks and tests."""

import http.client
import json
import re
import subprocess
import sys
import uuid
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any

import msgspec


@contextmanager
def running_server(port: int = 0) -> Iterator[tuple[subprocess.Popen[str], int]]:
    """Start a server, by default on any free port, and give the process and the port."""
    command = [sys.executable, "-m", "cli", "serve", "--port", str(port)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            assert process.stdout is not None
            address = re.search(r"127\.0\.0\.1:(\d+)", process.stdout.readline())
            assert address is not None, "the server did not start"
            yield process, int(address[1])
        finally:
            process.kill()


def over_http(
    port: int, token: str, method: str, path: str, body: object = None
) -> tuple[int, Any]:
    with closing(http.client.HTTPConnection("127.0.0.1", port, timeout=30)) as connection:
        sent = None if body is None else msgspec.json.encode(body)
        connection.request(method, path, sent, {"Authorization": f"Bearer {token}"})
        response = connection.getresponse()
        return response.status, json.load(response)


def new_workout_path() -> str:
    return f"/api/v1/workouts/{uuid.uuid4()}"
