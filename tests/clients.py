"""Talking to the server as a phone would."""

import http.client
import json
import re
import subprocess
import sys
import uuid
from contextlib import closing, contextmanager

import msgspec


class Person:
    def __init__(self, client, token, user):
        self.client, self.token, self.user = client, token, user

    def send(self, method, path, body=None, **options):
        if body is not None:
            options |= {"data": msgspec.json.encode(body), "content_type": "application/json"}
        headers = {"Authorization": f"Bearer {self.token}"}
        return self.client.open(path, method=method, headers=headers, **options)

    def open(self, source="si", **more):
        path = new_workout_path()
        assert self.send("PUT", path, {"source": source, **more}).status_code == 201
        return path

    def upload(self, path, batches):
        replies = [
            self.send("PUT", f"{path}/batches/{seq}", batch) for seq, batch in enumerate(batches)
        ]
        assert {reply.status_code for reply in replies} == {200}
        return [reply.json for reply in replies]

    def work_out(self, batches, source="si", **more):
        path = self.open(source, **more)
        self.upload(path, batches)
        return self.send("POST", f"{path}/finish", {"batches": len(batches)}).json


def new_workout_path():
    return f"/api/v1/workouts/{uuid.uuid4()}"


@contextmanager
def running_server():
    """Start `fitmotion serve` on a free port of this machine, and give the process and the port."""
    command = [sys.executable, "-m", "cli", "serve", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process, int(re.search(r"127\.0\.0\.1:(\d+)", process.stdout.readline())[1])
        finally:
            process.kill()


def over_http(port, token, method, path, body=None):
    with closing(http.client.HTTPConnection("127.0.0.1", port, timeout=30)) as connection:
        sent = None if body is None else msgspec.json.encode(body)
        connection.request(method, path, sent, {"Authorization": f"Bearer {token}"})
        response = connection.getresponse()
        return response.status, json.load(response)
