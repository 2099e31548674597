import json
import re
import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qsl, urlsplit

import pytest

from fitmotion.settings import Settings
from server.app import create_app
from server.services import Services, wechat
from server.services.attempts import MOST_FAILURES
from server.services.tokens import DAY_S
from tests.clients import Person

OWN_PAGE = {"X-Fitmotion": "1"}


def sign_in(client, headers=None, **body):
    return client.post("/api/v1/sessions", json=body, headers=headers)


@pytest.fixture
def days_pass(monkeypatch):
    def wait(days):
        later = time.time() + days * DAY_S
        monkeypatch.setattr(time, "time", lambda: later)

    return wait


def test_an_invitation_works_once_and_leaves_a_cookie_that_scripts_cannot_read(
    app, athlete, fitmotion
):
    code = re.search(r"#code=(\S+)", fitmotion("users", "invite", "athlete").stdout)[1]
    browser = app.test_client()
    reply = sign_in(browser, OWN_PAGE, code=code.lower().replace("-", " "))
    assert reply.json["token"] is None
    assert "HttpOnly" in reply.headers["Set-Cookie"]
    assert browser.get("/api/v1/me").json["name"] == "athlete"
    assert sign_in(app.test_client(), code=code).status_code == 401


def test_another_site_cannot_use_the_cookie(app, athlete, services):
    browser = app.test_client()
    sign_in(browser, OWN_PAGE, code=services.tokens.invitation(athlete.user))
    assert browser.delete("/api/v1/me").status_code == 403
    assert browser.delete("/api/v1/sessions/current", headers=OWN_PAGE).status_code == 200
    assert browser.get("/api/v1/me").status_code == 401


def test_a_session_renews_while_it_is_used_and_a_code_soon_expires(app, athlete, days_pass):
    def code():
        return athlete.send("POST", "/api/v1/sessions/codes").json["code"]

    phone = Person(app.test_client(), sign_in(app.test_client(), code=code()).json["token"], None)
    unused = code()
    days_pass(0.01)
    assert sign_in(app.test_client(), code=unused).status_code == 401
    for days, status in [(80, 200), (80, 200), (91, 401)]:
        days_pass(days)
        assert phone.send("GET", "/api/v1/me").status_code == status


def test_guessing_is_cut_off_and_a_class_signing_in_is_not(app, athlete, services, days_pass):
    days_pass(0)
    client = app.test_client()
    for _ in range(MOST_FAILURES + 1):
        assert sign_in(client, code=services.tokens.invitation(athlete.user)).status_code == 200
    statuses = [sign_in(client, code="WRONG").status_code for _ in range(MOST_FAILURES + 1)]
    assert statuses == [401] * MOST_FAILURES + [429]
    days_pass(0.01)
    assert sign_in(client, code="WRONG").status_code == 401


def test_an_admin_disables_lets_back_in_and_revokes(athlete, fitmotion):
    for command, status in [("disable", 401), ("enable", 200), ("revoke", 401)]:
        fitmotion("users", command, "athlete")
        assert athlete.send("GET", "/api/v1/me").status_code == status
        assert ("disabled" in fitmotion("users", "list").stdout) == (command == "disable")


def test_the_owner_is_invited_until_they_have_signed_in(app, services):
    stale, fresh = services.sign_in.owner_invitation(), services.sign_in.owner_invitation()
    assert sign_in(app.test_client(), code=stale).status_code == 401
    assert sign_in(app.test_client(), code=fresh).json["user"]["role"] == "admin"
    assert services.sign_in.owner_invitation() is None


class StandInWeChat(BaseHTTPRequestHandler):
    """Answers as code2Session does: always 200 and text/plain. A numeric code is that errcode."""

    def do_GET(self):
        asked = dict(parse_qsl(urlsplit(self.path).query))
        code = asked.pop("js_code")
        expected = {"appid": "wx1", "secret": "hush", "grant_type": "authorization_code"}
        errcode = int(code) if code.lstrip("-").isdigit() else 0 if asked == expected else 40013
        self.send_response(502 if code == "down" else 200)
        self.send_header("Content-Type", "text/plain")
        self.end_headers()
        self.wfile.write(json.dumps({"errcode": errcode} if errcode else {"openid": code}).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def in_wechat(home, monkeypatch):
    with HTTPServer(("127.0.0.1", 0), StandInWeChat) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        monkeypatch.setattr(wechat, "CODE2SESSION", f"http://127.0.0.1:{server.server_port}/")
        yield lambda **more: create_app(
            Services(Settings(home, wechat_appid="wx1", wechat_secret="hush", **more))
        ).test_client()
        server.shutdown()


def test_wechat_needs_an_invitation_once(in_wechat, athlete, services, fitmotion):
    client = in_wechat()
    assert sign_in(client, wechat_code="a&secret=b").status_code == 403
    sign_in(client, wechat_code="a&secret=b", code=services.tokens.invitation(athlete.user))
    assert sign_in(client, wechat_code="a&secret=b").json["user"]["name"] == "athlete"
    assert sign_in(client, wechat_code="a").status_code == 403
    fitmotion("users", "revoke", "athlete")
    assert sign_in(client, wechat_code="a&secret=b").status_code == 403


def test_open_signup_gives_each_wechat_user_one_account(in_wechat, fitmotion):
    client = in_wechat(wechat_signup=True)
    names = [sign_in(client, wechat_code=code).json["user"]["name"] for code in "aab"]
    assert names[0] == names[1] != names[2]
    fitmotion("users", "disable", names[0])
    assert sign_in(client, wechat_code="a").status_code == 403


@pytest.mark.parametrize(
    ("code", "status"), [("40029", 401), ("40163", 401), ("-1", 503), ("45011", 503), ("down", 503)]
)
def test_wechat_failing_shows_no_secret_and_spares_the_invitation(
    in_wechat, athlete, services, caplog, code, status
):
    invitation = services.tokens.invitation(athlete.user)
    reply = sign_in(in_wechat(), wechat_code=code, code=invitation)
    assert reply.status_code == status
    assert "hush" not in reply.text + caplog.text
    assert sign_in(in_wechat(), wechat_code="a", code=invitation).status_code == 200
