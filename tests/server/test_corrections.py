import pytest

from tests.motion import counts


@pytest.fixture
def workout(athlete, batches):
    result = athlete.work_out(batches)
    return f"/api/v1/workouts/{result['id']}", result["sets"]


def correct(athlete, path, found, exercise, reps=None):
    label = {
        "start_s": found["start_s"],
        "end_s": found["end_s"],
        "exercise": exercise,
        "reps": reps,
    }
    return athlete.send("POST", f"{path}/corrections", label)


def test_a_set_is_corrected_corrected_again_and_struck_out(athlete, workout):
    path, (first, second) = workout
    correct(athlete, path, first, "squat", 5)
    correct(athlete, path, first, "Biceps curl", 7)
    sets = athlete.send("GET", path).json["sets"]
    assert (counts(sets)[0], sets[0]["confirmed"], sets[1]) == (("biceps-curl", 7), True, second)
    assert correct(athlete, path, first, "none").json["sets"] == [second]


def test_a_correction_outlasts_recomputing(athlete, workout, batches):
    path, (first, _) = workout
    correct(athlete, path, first, "squat")
    athlete.send("PUT", f"{path}/batches/{len(batches)}", {"accelerometer": []})
    assert counts(athlete.send("GET", path).json["sets"])[0] == ("squat", first["reps"])


def test_only_what_was_vouched_for_is_trained_on_and_only_with_consent(athlete, workout, services):
    path, (first, _) = workout
    correct(athlete, path, first, "lateral-raise", 20)
    assert services.training_items() == []
    athlete.send("PUT", "/api/v1/me", {"training_consent": True})
    (item,) = services.training_items()
    assert (item.who, item.labels[0].reps) == ("gym/athlete", 20)
    assert item.recording.duration_s == pytest.approx(first["end_s"] - first["start_s"], abs=0.05)
    athlete.send("PUT", "/api/v1/me", {"training_consent": False})
    assert services.training_items() == []


def test_bad_corrections_are_refused(athlete, person, workout):
    path, (first, _) = workout
    assert correct(athlete, path, {"start_s": 5, "end_s": 9999}, "squat").status_code == 422
    assert correct(athlete, path, first, "squat", -1).status_code == 422
    assert correct(athlete, path, first, "=cmd()").status_code == 422
    assert correct(athlete, athlete.open(), first, "squat").status_code == 409
    assert correct(person("stranger"), path, first, "squat").status_code == 404
