"""`fitmotion serve`."""

import click

from cli.common import live_repertoire, services
from cli.links import DEFAULT_PORT, print_link, remember_url, served_url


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
    from server.app import create_app
    from server.embedded import EmbeddedServer
    from server.observing import start_logging

    start_logging()
    model, product = live_repertoire().model, services()
    server = EmbeddedServer(create_app(product), port, product.settings.home, lan=lan)
    code = product.sign_in.owner_invitation()
    remember_url(product.settings, server.url)
    click.echo(f"fitmotion is serving {server.url} with model {model.manifest.version}")
    click.echo("This link signs the owner in, once:" if code else "The app is at:")
    print_link(served_url(product.settings), code, qr=lan)
    click.echo(f"The coach's pages are at {served_url(product.settings)}/coach/")
    if lan:
        click.echo("The certificate is this machine's own, so a phone will warn about it at first.")
    if not code:
        click.echo("To sign in on another device, run `fitmotion users invite NAME`.")
    server.run()
