"""The JSON API."""

from server.api import health, imu, workouts

ROUTES = [*health.route, *imu.route, *workouts.route]
