"""The Flask application: the API, and the services that it shares with the command line."""
