"""Throughput through Nginx over HTTPS, beside the rivals. It needs nginx, wrk, mongod and Linux.

The load, Nginx, the workers and mongod all share the machine's cores. Each rival gets as many
workers as there are cores and also twice that, and keeps its better figure.
"""

import os
import shutil
import sys
import tempfile
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click
import msgspec

from benchmarks import load, stack
from benchmarks.local_server import over_http
from benchmarks.output import Figures, benchmark
from fitmotion.sample import sample_workout
from fitmotion.settings import Settings
from fitmotion.store import Document
from server.services import Services

_JSON, _BINARY = "application/json", "application/octet-stream"
_WINDOW = sample_workout().samples[500:628]
_WINDOW_JSON = msgspec.json.encode({"windows": [_WINDOW.astype(float).round(4).tolist()]})
_BODIES = load.seconds_of_motion()
_UPLOADERS = 100
_STORED_WORKOUTS = 100_000
_LIVE_P99_MS = 100
_CORES = os.cpu_count() or 1


@benchmark
@click.option("--seconds", default=6, show_default=True, help="How long each load lasts.")
def main(seconds: int) -> Figures:
    # Not in /tmp, which may be memory: there a durable write would cost nothing.
    with tempfile.TemporaryDirectory(dir=Path.home()) as scratch:
        root, port = Path(scratch), stack.free_port()
        figures = _ours(root / "sqlite", "", seconds, everything=True)
        figures |= _ours(root / "full", "", seconds, stored=_STORED_WORKOUTS)
        with stack.mongod(root / "mongod", port):
            url = f"mongodb://127.0.0.1:{port}"
            figures |= _paper(root, url, seconds) | _ours(root / "mongo", f"{url}/empty", seconds)
            figures |= _ours(root / "mongo_full", f"{url}/full", seconds, stored=_STORED_WORKOUTS)
        figures |= _fastapi(root, seconds)
    return figures | {
        "predict_vs_paper": figures["predict_binary"] / figures["paper_predict"],
        "json_vs_paper": figures["predict_json"] / figures["paper_predict"],
        "predict_vs_fastapi": figures["predict_binary"] / figures["fastapi_predict"],
        "upload_vs_paper": figures["upload_sqlite"] / figures["paper_upload"],
    }


def _ours(
    folder: Path, url: str, seconds: int, *, everything: bool = False, stored: int = 0
) -> Figures:
    folder.mkdir()
    services = Services(Settings(folder / "home", url))
    _fill(services, stored)
    with stack.production(
        folder, {"FITMOTION_HOME": str(folder / "home"), "FITMOTION_DATABASE_URL": url}
    ) as (master, port):
        athletes = load.enrol(services, _UPLOADERS, _BODIES)
        signed = [load.Athlete(athletes[0].token)]
        load.wrk(folder, port, [_WINDOW_JSON], _JSON, signed, 2)
        figures = {
            f"upload_{folder.name}": load.wrk(folder, port, _BODIES, _JSON, athletes, seconds)
        }
        if everything:
            figures["predict_json"] = load.wrk(folder, port, [_WINDOW_JSON], _JSON, signed, seconds)
            figures["predict_binary"] = load.wrk(
                folder, port, [_WINDOW.tobytes()], _BINARY, signed, seconds
            )
            figures |= _live(folder, port, services, seconds)
            figures["worker_mb"] = max(map(stack.peak_mb, stack.children_of(master)))
        elif not stored:
            figures[f"predict_binary_{folder.name}"] = load.wrk(
                folder, port, [_WINDOW.tobytes()], _BINARY, signed, seconds
            )
    return figures


def _live(folder: Path, port: int, services: Services, seconds: int) -> Figures:
    """The most athletes, of those numbers tried, whose p99 stays under the limit."""
    athletes, figures = load.enrol(services, 1500, _BODIES), {"live_athletes": 0.0}
    for count in (250, 500, 750, 1000, 1500):
        figures[f"live_p99_ms_at_{count}"] = p99_ms = load.stream(
            folder, port, _BODIES, athletes[:count], 2 * seconds
        )
        if p99_ms >= _LIVE_P99_MS:
            break
        figures["live_athletes"] = count
        athletes[:count] = [each._replace(seq=each.seq + 2 * seconds) for each in athletes[:count]]
    return figures


def _fill(services: Services, workouts: int) -> None:
    """Store copies of a finished workout of three batches, a hundred to an athlete."""
    (model,) = load.enrol(services, 4, _BODIES)[3:]
    key = model.workout.rpartition("/")[2]
    services.workouts.finish(
        services.workouts.own(services.tokens.authenticate(model.token), key), 3
    )
    originals = {name: services.store.get(name, key) for name in ("workouts", "results")}
    for number in range(workouts):
        key = str(uuid.uuid4())
        for name, document in originals.items():
            assert document is not None
            services.store.insert(
                name,
                document._replace(key=key, owner=str(number // 100), rank=number),
                durable=False,
            )
        for seq, sent in enumerate(_BODIES[:3]):
            services.store.insert(
                "batches", Document(f"{key}/{seq}", sent, key, seq), durable=False
            )
    os.sync()


@contextmanager
def _rival(
    folder: Path, command: list[object], url: str = "", *, http: bool = False
) -> Iterator[int]:
    folder.mkdir()
    stack.lay_out(folder, port := stack.free_port(), stack.free_port())
    if http:
        config = folder / "nginx/nginx.conf"
        proxying = (
            "proxy_http_version 1.1; proxy_set_header Connection ''; proxy_pass http://workers;"
        )
        config.write_text(
            config.read_text()
            .replace("uwsgi_pass workers;", proxying)
            .replace(".sock;", ".sock; keepalive 32;")
        )
    settings = {
        "FITMOTION_DATABASE_URL": url,
        "PYTHONPATH": str(stack.ROOT),
    }
    with stack.started(command, folder, settings), stack.started(["nginx/start.sh"], folder):
        stack.wait_until(
            lambda: over_http(port, "", "GET", "/healthz", tls=folder)[0] == 200, "a rival"
        )
        time.sleep(3)
        load.wrk(folder, port, [_WINDOW_JSON], _JSON, [load.Athlete("none")], 3)
        yield port
    shutil.rmtree(folder)


def _paper(root: Path, url: str, seconds: int) -> Figures:
    folder, predict, upload = root / "paper", [], []
    athletes = [load.Athlete("none", f"/api/v1/workouts/{number}") for number in range(_UPLOADERS)]
    for workers in (_CORES, 2 * _CORES):
        options = (
            "--socket run/uwsgi.sock --master --lazy-apps --enable-threads "
            f"--disable-logging --processes {workers}"
        )
        with _rival(
            folder, [stack.UWSGI, "--module", "benchmarks.rivals:paper()", *options.split()], url
        ) as port:
            predict.append(
                load.wrk(folder, port, [_WINDOW_JSON], _JSON, [load.Athlete("none")], seconds)
            )
            upload.append(load.wrk(folder, port, _BODIES, _JSON, athletes, seconds))
    return {"paper_predict": max(predict), "paper_upload": max(upload)}


def _fastapi(root: Path, seconds: int) -> Figures:
    folder, rates = root / "fastapi", []
    for workers in (_CORES, 2 * _CORES):
        options = (
            "--factory benchmarks.rivals:modern --uds run/uwsgi.sock "
            f"--no-access-log --workers {workers}"
        )
        with _rival(folder, [sys.executable, "-m", "uvicorn", *options.split()], http=True) as port:
            rates.append(
                load.wrk(folder, port, [_WINDOW_JSON], _JSON, [load.Athlete("none")], seconds)
            )
    return {"fastapi_predict": max(rates)}


if __name__ == "__main__":
    main()
