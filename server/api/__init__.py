"""The JSON API."""

from server.api import exercises, health, imu, me, sessions, skeleton, video, wifi, workouts

_PARTS = health, sessions, me, exercises, imu, workouts, skeleton, wifi, video
ROUTES = [route for part in _PARTS for route in part.route]
