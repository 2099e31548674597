"""The JSON API."""

from server.api import health, imu, me, workouts

ROUTES = [*health.route, *imu.route, *me.route, *workouts.route]
