"""The JSON API."""

from server.api import exercises, health, imu, me, sessions, workouts

ROUTES = [
    route for part in (health, sessions, me, exercises, imu, workouts) for route in part.route
]
