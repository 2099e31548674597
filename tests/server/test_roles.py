"""Every route as every role. A route that is not listed here fails the test."""

import io

import pytest

from fitmotion.exercises.catalogue import Step
from tests.bodies import as_json, squats
from tests.coaches import Visitor

ROLES = ("anonymous", "stranger", "athlete", "other coach", "admin", "coach")
ANYONE = set(ROLES)
SIGNED_IN = ANYONE - {"anonymous"}
COACHES = {"other coach", "admin", "coach"}
WHO_GETS_IN = {
    "get_metrics": {"admin"},
    **dict.fromkeys(
        """liveness readiness openapi sign_in get_figure get_demonstration webapp.front_door
        webapp.app_file coach.static coach.sign_in_page coach.sign_in""".split(),
        ANYONE,
    ),
    **dict.fromkeys(
        """sign_out add_device get_account set_choices get_weeks export_account delete_account
        get_coach join_class leave_class get_catalogue get_sample predict_windows
        list_workouts reset_adaptation predict_skeleton estimate_pose predict_intent""".split(),
        SIGNED_IN,
    ),
    **dict.fromkeys(
        """open_workout put_batch finish_workout correct_workout get_workout
        delete_workout""".split(),
        {"athlete"},
    ),
    **dict.fromkeys(
        """teach_exercise coach.class_page coach.open_class coach.close_class coach.live_board
        coach.plans_page coach.give_plan coach.library_page coach.add_action coach.account_page
        coach.change_password coach.sign_out coach.wifi_page coach.play_capture""".split(),
        COACHES,
    ),
    **dict.fromkeys(
        """delete_exercise coach.class_qr_code coach.athlete_page coach.athlete_csv
        coach.remove_athlete coach.workout_page coach.workout_csv coach.comment coach.correct
        coach.finish coach.delete_plan coach.action_page coach.describe_action
        coach.demonstrate_action coach.teach_action coach.delete_action
        coach.set_skeleton_standard coach.add_attempt coach.attempt_page
        coach.delete_attempt""".split(),
        {"coach"},
    ),
}


def test_every_route_is_listed(app):
    assert set(app.view_functions) == set(WHO_GETS_IN)


@pytest.fixture
def visit(app, services, athlete, coach, person, batches):
    """Calls an endpoint on the athlete's and their coach's things, and says if it got in."""
    tokens = {"athlete": athlete.token, "coach": coach.token, "anonymous": ""} | {
        name: person(name, role).token
        for name, role in (("stranger", "athlete"), ("other coach", "coach"), ("admin", "admin"))
    }
    services.classes.open(coach.user)
    services.passwords.set(coach.user, "long enough!")
    slug = services.actions.add(coach.user, "secret move")
    services.actions.demonstrate(coach.user, slug, io.BytesIO(b"GIF89a"))
    services.plans.give(coach.user, "plan", [Step("squat", 1)], [])
    values = {
        "uuid": athlete.work_out(batches[:4])["id"],
        "key": athlete.user.id,
        "slug": slug,
        "seq": 0,
        "attempt": services.skeletons.add_attempt(athlete.user, [as_json(squats(2))], None).id,
        "filename": "coach.css",
    }
    special = {
        "get_figure": {"slug": "squat"},
        "get_demonstration": {"key": services.actions.action(coach.user, slug).demonstration.key},
        "coach.delete_plan": {"key": services.plans.of(coach.user.id)[0].id},
        "webapp.app_file": {"name": "app.js"},
    }
    bodies = {
        "sign_in": {"class_code": services.classes.code(coach.user)},
        "open_workout": {"source": "si"},
        "put_batch": {"accelerometer": []},
        "correct_workout": {"exercise": "squat", "start_s": 0, "end_s": 1},
    }
    forms = {"name": "coach", "password": "long enough!", "current": "long enough!"}

    def call(endpoint, role, csrf=True):
        rule = next(app.url_map.iter_rules(endpoint))
        given = values | special.get(endpoint, {})
        path = rule.build({name: given[name] for name in rule.arguments})[1]
        (method,) = rule.methods - {"HEAD", "OPTIONS"}
        visitor = Visitor(app, tokens[role])
        if not path.startswith("/coach"):
            headers = {"Authorization": f"Bearer {tokens[role]}"}
            reply = app.test_client().open(
                path, method=method, headers=headers, json=bodies.get(endpoint, {})
            )
        elif method == "POST" and csrf:
            reply = visitor.post(path.removeprefix("/coach"), **forms)
        else:
            reply = visitor.client.open(path, method=method)
        assert reply.status_code != 500
        turned_back = reply.location == "/coach/sign-in" and "Set-Cookie" not in reply.headers
        return reply.status_code not in (401, 403, 404) and not turned_back

    return call


@pytest.mark.parametrize("endpoint", WHO_GETS_IN)
def test_only_the_right_roles_get_in(visit, app, endpoint):
    if endpoint.startswith("coach.") and "POST" in next(app.url_map.iter_rules(endpoint)).methods:
        assert not visit(endpoint, "coach", csrf=False)
    assert {role for role in ROLES if visit(endpoint, role)} == WHO_GETS_IN[endpoint]
