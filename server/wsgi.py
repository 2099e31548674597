"""The entry point for a WSGI server: `server.wsgi:app`."""

from fitmotion.settings import Settings
from server.app import create_app
from server.observing import start_logging
from server.services import Services

start_logging()
app = create_app(Services(Settings.from_environment()))
