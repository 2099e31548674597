"""The app in headless Chromium, against a real server."""

import re
import zipfile

import pytest

from benchmarks.local_server import running_server
from serving.imu import analyze

REPS = 10


@pytest.fixture(scope="module")
def ten_raises(model, sample):
    return sample.between(0, analyze(model, sample).sets[0].repetitions[REPS - 1].end_s + 0.2)


@pytest.fixture
def signed_in(phone, athlete, services):
    return lambda **options: phone(**options).sign_in(services.tokens.invitation(athlete.user))


def start(app):
    app.tap("Start a workout")
    app.sees("Start moving")


def assert_the_result(app, reps=REPS):
    assert app.text(".set-name") == "Lateral raise"
    assert int(app.text(".set-amount")) == pytest.approx(reps, abs=1)


def test_the_owner_goes_from_the_printed_link_to_a_counted_and_corrected_set(
    phone, server, ten_raises, services
):
    server[0].stdout.readline()
    app = phone().sign_in(re.search(r"#code=(\S+)", server[0].stdout.readline())[1])
    assert "code=" not in app.page.url
    assert app.page.evaluate("document.cookie + JSON.stringify(localStorage)").count("fm_") == 0
    app.page.evaluate("() => { window.buzzes = []; navigator.vibrate = (ms) => buzzes.push(ms) }")
    start(app)
    app.move(ten_raises)
    app.page.mouse.click(300, 790)  # Where Finish is, when the screen is unlocked.
    app.page.wait_for_timeout(2000)
    assert app.text(".stage-name") == "Lateral raise"
    assert int(app.text(".stage-number")) == pytest.approx(REPS, abs=1)
    assert app.page.evaluate("buzzes").count(40) >= REPS - 4
    app.tap("Unlock", "Finish")
    assert_the_result(app)

    reps = int(app.text(".set-amount"))
    app.tap("Confirm or correct", "+", "Biceps curl", "Save")
    app.sees("Confirmed")
    app.tap("Done", "History")
    app.sees(f"{reps + 1} reps")
    (item,) = services.training_items()
    assert (item.labels[0].exercise, item.labels[0].reps) == ("biceps-curl", reps + 1)


def test_a_cut_network_a_server_restart_and_a_reload_lose_nothing(signed_in, server, ten_raises):
    app, (process, port) = signed_in(), server
    start(app)
    app.move(ten_raises.between(0, 7))
    app.context.set_offline(True)
    process.kill()
    app.move(ten_raises.between(7, 99))
    app.sees("No network")
    app.page.wait_for_timeout(1200)
    with running_server(port):
        app.page.route("**/api/v1/workouts/**", lambda route: route.abort())
        app.context.set_offline(False)
        app.page.reload()
        app.sees("waiting for a network")
        app.page.unroute("**/api/v1/workouts/**")
        app.tap("History", "Lateral raise")
        assert_the_result(app)


def test_a_phone_with_no_gyroscope_runs_a_routine_with_pause_and_skip(signed_in):
    app = signed_in(sensors=("accelerometer", "linear-acceleration"))
    app.tap("The four moves")
    app.sees("No gyroscope found")
    assert app.text(".stage-name") == "Good morning"
    app.tap("Unlock", "Skip", "Unlock", "Skip", "Unlock", "Pause")
    app.sees("Paused")
    assert (app.text(".stage-name"), app.text(".stage-top .grow")) == ("Glute stretch", "2 / 4")


def test_a_computer_with_no_sensors_replays_the_sample_in_chinese(signed_in):
    app = signed_in(sensors=(), locale="zh-CN")
    app.tap("开始训练", "回放示例训练")
    app.sees("侧平举")
    app.tap("解锁", "结束")
    assert app.text(".set-name") == "侧平举"


@pytest.mark.parametrize(
    ("script", "advice"),
    [
        ("DeviceMotionEvent.requestPermission = async () => 'denied'", "Allow it in"),
        ("Object.defineProperty(window, 'isSecureContext', { value: false })", "Open the https://"),
    ],
)
def test_what_stands_in_the_way_is_explained(signed_in, script, advice):
    app = signed_in()
    app.page.evaluate(f"() => {{ {script} }}")
    app.tap("Start a workout")
    assert advice in app.text(".trouble")


def test_a_second_device_joins_exports_and_deletes(signed_in, phone, services):
    first, second = signed_in(), phone()
    first.tap("Settings", "Add another device")
    second.page.goto(second.url)
    for code, outcome in [("WRONG", "unknown, used or expired"), (first.text(".code"), "Routines")]:
        second.page.get_by_placeholder("XXXX-XXXX").fill(code)
        second.page.keyboard.press("Enter")
        second.sees(outcome)
    second.tap("Moves", "Lunge")
    second.sees("Each leg counts as one")
    second.page.go_back()
    second.tap("Settings")
    with second.page.expect_download() as download:
        second.tap("Export my data")
    assert "account.json" in zipfile.ZipFile(download.value.path()).namelist()
    second.tap("Delete my account")
    second.sees("Welcome")
    assert services.accounts.find("athlete") is None
