"""`fitmotion serve`."""

import click

from cli.common import live_phone_model, services

DEFAULT_PORT = 8000


@click.command()
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=DEFAULT_PORT,
    show_default=True,
    help="0 takes any free port.",
)
@click.option("--lan", is_flag=True, help="Serve phones on this network too, over HTTPS.")
def serve(port: int, lan: bool) -> None:
    """Run the server until Ctrl-C."""
    import logging

    from fitmotion.settings import Settings
    from server.app import create_app
    from server.embedded import EmbeddedServer

    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
    model = live_phone_model()
    server = EmbeddedServer(create_app(services()), port, Settings.from_environment().home, lan=lan)
    click.echo(f"fitmotion is serving {server.url} with model {model.manifest.version}")
    server.run()
