"""Putting load on a server: as fast as it will go with wrk, or as phones do, a batch a second."""

import asyncio
import ssl
import subprocess
import time
import uuid
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np

from benchmarks.stack import ROOT
from fitmotion.imu.batches import Batch, batches_of
from fitmotion.imu.recording import Recording
from fitmotion.sample import sample_workout
from server.services import Services
from server.services.results import Workout

_CONNECTIONS = 16
_MINUTES = 10


class Athlete(NamedTuple):
    """`seq` is their next batch: athletes are at different points of their workouts."""

    token: str
    workout: str = ""
    seq: int = 0


def seconds_of_motion() -> list[bytes]:
    """The sample workout over and over, as a phone sends it. Three quarters of it are sets."""
    samples = sample_workout().samples
    recording = Recording(np.resize(samples[~np.isnan(samples[:, 0])], (_MINUTES * 3000, 6)))
    return list(map(msgspec.json.encode, batches_of(recording)))


def enrol(services: Services, count: int, bodies: Sequence[bytes]) -> list[Athlete]:
    """Add athletes who are between 0 and 50 seconds into a workout."""
    athletes = []
    for number in range(count):
        user = services.accounts.add_newcomer()
        workout = Workout(str(uuid.uuid4()), user.id, "si", None, None, time.time())
        services.workouts.open(user, workout)
        for seq, sent in enumerate(bodies[: number % 50]):
            services.workouts.uploads.add(workout, seq, sent, msgspec.json.decode(sent, type=Batch))
        athletes.append(
            Athlete(services.tokens.issue(user), f"/api/v1/workouts/{workout.id}", number % 50)
        )
    return athletes


def wrk(
    folder: Path,
    port: int,
    bodies: Sequence[bytes],
    media_type: str,
    athletes: Sequence[Athlete],
    seconds: int,
) -> float:
    """Return requests a second over HTTPS. Any failed request is an error."""
    (folder / "bodies").write_bytes(b"".join(b"%d\n%b" % (len(body), body) for body in bodies))
    (folder / "athletes").write_text(
        "".join(f"{each.token} {each.workout} {each.seq}\n" for each in athletes)
    )
    options = f"-t1 -c{_CONNECTIONS} -d{seconds}s --timeout 20s https://127.0.0.1:{port}".split()
    script = ["-s", str(ROOT / "benchmarks/load.lua"), "--", "bodies", media_type, "athletes"]
    printed = subprocess.check_output(["wrk", *options, *script], cwd=folder)
    requests, duration_us, failed, _ = map(int, printed.split()[-4:])
    assert not failed, f"{failed} of {requests} requests failed; see the logs in {folder}"
    return 1e6 * requests / duration_us


def stream(
    folder: Path, port: int, bodies: Sequence[bytes], athletes: Sequence[Athlete], seconds: int
) -> float:
    """Return the 99th percentile in ms, from when each batch was due until it was answered."""
    context = ssl.create_default_context(cafile=folder / "certificates/site.pem")

    async def phone(
        athlete: Athlete, link: tuple[asyncio.StreamReader, asyncio.StreamWriter], due: float
    ) -> list[float]:
        (reader, writer), waits = link, []
        for seq in range(athlete.seq, athlete.seq + seconds):
            await asyncio.sleep(due - time.monotonic())
            head = (
                f"PUT {athlete.workout}/batches/{seq} HTTP/1.1\r\nHost: localhost\r\n"
                f"Authorization: Bearer {athlete.token}\r\nContent-Length: "
                f"{len(bodies[seq])}\r\n\r\n"
            )
            writer.write(head.encode() + bodies[seq])
            reply = await reader.readuntil(b"\r\n\r\n")
            assert reply.startswith(b"HTTP/1.1 200"), reply
            await reader.readexactly(int(reply.partition(b"Content-Length: ")[2].split()[0]))
            waits.append(time.monotonic() - due)
            due += 1
        writer.close()
        return waits

    async def gym() -> list[list[float]]:
        links = [
            await asyncio.open_connection(
                "127.0.0.1", port, ssl=context, server_hostname="localhost"
            )
            for _ in athletes
        ]
        dues = time.monotonic() + 0.2 + np.random.default_rng(0).random(len(athletes))
        return await asyncio.gather(*map(phone, athletes, links, dues))

    return 1000 * float(np.quantile(asyncio.run(gym()), 0.99))
