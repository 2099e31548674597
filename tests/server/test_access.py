from openapi_spec_validator import validate

from server.api import ROUTES
from tests.clients import Person


def test_a_token_expires_and_is_not_stored(app, athlete, services, home):
    expired = Person(app.test_client(), services.tokens.issue(athlete.user, -1), None)
    assert expired.send("GET", "/api/v1/workouts").status_code == 401
    assert not any(athlete.token.encode() in path.read_bytes() for path in home.iterdir())


def test_unknown_paths_and_methods_get_problem_json(app):
    missing, wrong = app.test_client().get("/nowhere"), app.test_client().post("/healthz")
    assert (missing.json["status"], wrong.json["status"]) == (404, 405)
    assert "GET" in wrong.headers["Allow"]


def test_a_broken_database_is_a_503_that_shows_no_internals(app, home):
    home.mkdir()
    (home / "fitmotion.db").write_text("not a database, but long enough to have a header" * 9)
    reply = app.test_client().get("/readyz")
    assert (reply.status_code, reply.json["detail"]) == (
        503,
        "the database cannot be used just now",
    )
    assert app.test_client().get("/healthz").status_code == 200


def test_the_openapi_document_is_valid_and_has_every_route(app):
    document = app.test_client().get("/openapi.json").json
    validate(document)
    assert all(route.method.lower() in document["paths"][route.path] for route in ROUTES)
