"""A coach and an athlete in headless Chromium, from the invitation to the review."""

import pytest

from fitmotion.imu.batches import batches_of
from tests.gym import move


def test_a_coach_invites_teaches_and_reviews(phone, person, services):
    coach = person("coach", "coach")
    services.passwords.set(coach.user, "long enough!")
    desk = phone(width=1100)
    desk.page.goto(f"{desk.url}/coach/")
    desk.page.get_by_label("Name").fill("coach")
    for password, outcome in [("mistyped", "is wrong"), ("long enough!", "Nobody has joined")]:
        desk.page.get_by_label("Password").fill(password)
        desk.tap("Sign in")
        desk.sees(outcome)
    desk.tap("Make a code")

    app = phone()
    app.page.goto(desk.page.get_by_role("link", name="QR code").get_attribute("href"))
    app.page.get_by_label("Your name").fill("athlete one")
    app.tap("Join")
    app.sees("Routines")

    # The coach records one set in the app, and it is taught with one that is there already.
    own = phone().sign_in(services.tokens.invitation(coach.user))
    earlier = coach.work_out(batches_of(move("halo", 1)))["id"]
    own.page.evaluate("(id) => wx.setStorageSync('lesson', { name: '', workouts: [id] })", earlier)
    own.tap("Moves", "Teach a new move")
    own.page.get_by_label("Its name").fill("Halo")
    own.tap("Record a set")
    own.sees("Get ready")
    own.page.get_by_text("Get ready").wait_for(state="detached")
    own.move(move("halo", 2, reps=7))
    own.tap("Unlock", "Finish", "Teach it")
    own.sees("Halo is taught")
    own.picture("teach")

    desk.page.get_by_role("link", name="Live").click()
    app.page.reload()
    app.tap("Start a workout")
    app.sees("Start moving")
    app.move(move("halo", 3, reps=8))
    desk.sees("Halo")
    desk.picture("live")
    app.tap("Unlock", "Finish")
    assert (app.text(".set-name"), int(app.text(".set-amount"))) == (
        "Halo",
        pytest.approx(8, abs=1),
    )
    app.sees("against the recorded standard")

    desk.page.get_by_role("link", name="athlete one").click()
    desk.page.locator("td a").click()
    desk.sees("over the standard")
    desk.page.get_by_label("Your comment").fill("Well done")
    with desk.page.expect_navigation():
        desk.tap("Send")
    desk.picture("review")
    app.page.reload()
    app.sees("Well done")
    app.picture("result")
