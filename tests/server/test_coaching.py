import csv
import io
import re
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from fitmotion.imu.batches import batches_of
from server.pages import words
from server.services.attempts import MOST_FAILURES
from tests.coaches import Visitor, as_file
from tests.gym import move

PNG = b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 9000
HOSTILE = '=1+1<script>"{0}'


def library(person):
    return person.send("GET", "/api/v1/exercises").json


def test_a_password_signs_a_coach_in_and_guessing_is_stopped(app, coach, fitmotion):
    assert fitmotion("users", "password", "athlete", "--password", "long enough!").exit_code == 1
    fitmotion("users", "password", "coach", "--password", "long enough!")
    visitor = Visitor(app)
    assert visitor.get("/").location == "/coach/sign-in"
    assert visitor.post("/sign-in", name="Coach ", password="long enough!").status_code == 303
    assert "athlete" in visitor.get("/").text
    assert visitor.post("/account", current="wrong", new="another long one").status_code == 401
    assert (
        visitor.post("/account", current="long enough!", new="another long one").status_code == 303
    )
    assert coach.send("GET", "/api/v1/me").status_code == 401
    visitor.post("/sign-out")
    tries = [
        visitor.post("/sign-in", name="nobody", password="x").status_code
        for _ in range(MOST_FAILURES + 1)
    ]
    assert (tries[0], 429 in tries) == (401, True)


def test_twenty_join_at_once_from_one_address_until_the_code_is_closed(app, pages, coach, services):
    pages.post("/class/open")
    code = re.search(r"#class=([\w-]+)", pages.get("/").text)[1]

    def join(_):
        return (
            app.test_client()
            .post("/api/v1/sessions", json={"class_code": code.lower()})
            .status_code
        )

    with ThreadPoolExecutor(20) as pool:
        assert set(pool.map(join, range(20))) == {200}
    pages.post("/class/close")
    assert (join(0), len(services.classes.athletes(coach.user))) == (401, 21)


def test_a_coachs_move_reaches_only_their_class(coach, athlete, person):
    shown = [coach.work_out(batches_of(move("halo", seed)))["id"] for seed in (1, 2)]
    taught = coach.send("POST", "/api/v1/exercises", {"name": "Farmer's halo", "workouts": shown})
    assert taught.json["slug"] == "farmer-s-halo"
    later, stranger = batches_of(move("halo", 3)), person("stranger")
    assert athlete.upload(athlete.open(), later)[-1]["live"]["exercise"] == "farmer-s-halo"
    for guide in (None, "farmer-s-halo"):
        (found,) = athlete.work_out(later, exercise=guide)["sets"]
        assert (found["exercise"], found["form"]["against"]) == ("farmer-s-halo", "standard")
    assert "farmer" not in str(stranger.work_out(later)) + str(library(stranger))
    athlete.send("DELETE", "/api/v1/me/coach")
    assert "farmer" not in str(athlete.work_out(later)) + str(library(athlete))


def test_an_action_is_added_described_shown_taught_and_deleted(app, pages, coach, athlete):
    path = pages.post("/actions", name="绕环").location.removeprefix("/coach")
    pages.post(path, name_zh="绕环", name_en="Halo", cues_zh="一\r\n\r\n二", placement="wrist")
    refused = pages.post(f"{path}/demonstration", file=(io.BytesIO(b"<svg onload=1>"), "a.png"))
    assert refused.status_code == 422
    pages.post(f"{path}/demonstration", file=(io.BytesIO(PNG), "a.html"))
    assert "bad.csv: " in pages.post(f"{path}/lesson", sets=(io.BytesIO(b"a,b"), "bad.csv")).text
    assert pages.post(f"{path}/lesson", sets=[as_file(move("halo", 1))]).status_code == 303
    assert "One repetition takes 1." in pages.get(path).text

    action = library(athlete)["exercises"]["绕环"]
    assert (action["name"]["en"], action["cues"][1], action["has_standard"]) == (
        "Halo",
        {"en": "二", "zh": "二"},
        True,
    )
    media = f"/api/v1/media/{action['demonstration']['key']}"
    part = app.test_client().get(media, headers={"Range": "bytes=1048000-2100000"})
    assert (part.mimetype, part.data) == ("image/png", PNG[1048000:2100001])
    archive = zipfile.ZipFile(io.BytesIO(coach.send("GET", "/api/v1/me/export").data))
    assert (archive.read("actions/绕环/image.png"), "actions/绕环/1.csv" in archive.namelist()) == (
        PNG,
        True,
    )
    coach.send("DELETE", "/api/v1/me")
    assert "绕环" not in library(athlete)["exercises"]
    assert app.test_client().get(media).status_code == 404


def test_a_plan_is_ticked_off_by_what_was_counted(pages, athlete, batches):
    steps = {
        "exercise": ["lateral-raise"] * 3 + ["plank", ""],
        "amount": [15] * 5,
        "rest_s": [9] * 5,
    }
    athlete.work_out(batches)
    pages.post("/plans", name="Shoulders", **steps)
    assert library(athlete)["routines"][0]["done"] == [False] * 4
    athlete.work_out(batches)
    plan = library(athlete)["routines"][0]
    assert (plan["done"], plan["steps"][3]["hold_s"]) == ([True, True, False, False], 15)
    assert pages.get("/plans").text.count("✓") == 2


def test_the_live_board_shows_the_count_and_a_quiet_phone(pages, athlete, batches, monkeypatch):
    assert "Not training" in pages.get("/live").text
    live = athlete.upload(athlete.open(), batches[:20])[-1]["live"]
    board = pages.get("/live").text
    assert (f">{live['reps']}<" in board, "Lateral raise" in board, "Phone quiet" in board) == (
        True,
        True,
        False,
    )
    later = time.time() + 40
    monkeypatch.setattr(time, "time", lambda: later)
    assert "Phone quiet for 0:40" in pages.get("/live").text


def test_a_review_reaches_the_athlete_and_their_words_stay_text(pages, athlete, batches):
    athlete.send("PUT", "/api/v1/me", {"display_name": HOSTILE})
    result = athlete.work_out(batches)
    home, first = f"/athletes/{athlete.user.id}", result["sets"][0]
    path = f"{home}/workouts/{result['id']}"
    pages.post(f"{path}/comment", comment=HOSTILE)
    pages.post(
        f"{path}/corrections",
        exercise="squat",
        reps=7,
        start_s=first["start_s"],
        end_s=first["end_s"],
    )
    pages.post("/plans", name=HOSTILE, exercise="squat", amount=1, rest_s="")
    pages.post("/actions/squat", name_en=HOSTILE, cues_en="</textarea>" + HOSTILE)
    seen = athlete.send("GET", f"/api/v1/workouts/{result['id']}").json
    assert (seen["comment"], seen["sets"][0]["reps"]) == (HOSTILE, 7)
    for page in ("/", "/live", "/plans", "/actions", "/actions/squat", home, path):
        reply = pages.get(page)
        assert ("&lt;script&gt;" in reply.text, "<script>" in reply.text) == (True, False)
        assert "unsafe" not in reply.headers["Content-Security-Policy"]
    for sheet, count in (
        (f"{home}/sets.csv", 2),
        (f"{path}/workout.csv", sum(s["reps"] for s in result["sets"])),
    ):
        rows = list(csv.DictReader(io.StringIO(pages.get(sheet).data.decode("utf-8-sig"))))
        assert (len(rows), rows[0]["athlete"], rows[0]["comment"]) == (
            count,
            f"'{HOSTILE}",
            f"'{HOSTILE}",
        )


@pytest.mark.parametrize(
    "fields", [{"start_s": "nan", "end_s": 9}, {"start_s": 0}, {"start_s": 0, "end_s": 1e9}]
)
def test_a_bad_correction_is_explained(pages, athlete, batches, fields):
    path = f"/athletes/{athlete.user.id}/workouts/{athlete.work_out(batches[:9])['id']}"
    reply = pages.post(f"{path}/corrections", exercise="squat", **fields)
    assert (reply.status_code, "_s" in reply.text) == (422, True)


def test_every_phrase_has_its_chinese(pages):
    sources = "".join(
        path.read_text() for path in Path(words.__file__).with_name("templates").iterdir()
    )
    phrases = {phrase for _, phrase in re.findall(r"""_\((["'])(.+?)\1[,)]""", sources)}
    assert phrases - words.CHINESE.keys() == set()
    assert "学员" in pages.get("/", headers={"Accept-Language": "zh-TW,en;q=0.5"}).text
