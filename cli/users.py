"""`fitmotion users`."""

import datetime
from typing import TYPE_CHECKING

import click

from cli.common import print_table, services
from cli.links import print_link, served_url

if TYPE_CHECKING:
    from server.services.accounts import Role


@click.group()
def users() -> None:
    """Manage people, and how they sign in."""


@users.command()
@click.argument("name")
@click.option(
    "--role", type=click.Choice(["athlete", "coach", "admin"]), default="athlete", show_default=True
)
def add(name: str, role: "Role") -> None:
    """Add a person. `users invite` then gives them a way in."""
    user = services().accounts.add(name, role)
    click.echo(f"added {user.name} as {user.role}")


@users.command("list")
def list_() -> None:
    """Show everyone."""
    print_table(
        ("name", "called", "role", "added", "state", "consents to training"),
        (
            (
                user.name,
                repr(user.display_name)[1:-1],  # Escaped: it is theirs, and this is your terminal.
                user.role,
                datetime.date.fromtimestamp(user.created_at),
                "disabled" if user.disabled else "active",
                "yes" if user.training_consent else "no",
            )
            for user in services().accounts.everyone()
        ),
    )


@users.command()
@click.argument("name")
def invite(name: str) -> None:
    """Print a link, QR code and code that sign a person in once, within a week."""
    product = services()
    user = product.accounts.named(name)
    if user.disabled:
        raise click.ClickException(f"{name} is disabled; run `fitmotion users enable` first")
    code = product.tokens.invitation(user)
    print_link(served_url(product.settings), code, qr=True)
    click.echo(f"or type this code into the app: {code}")


@users.command()
@click.argument("name")
def token(name: str) -> None:
    """Print a new bearer token, good for a year. It cannot be shown again."""
    product = services()
    click.echo(product.tokens.issue(product.accounts.named(name)))


@users.command()
@click.argument("name")
@click.password_option(help="Leave it out to be asked, so that it stays out of your history.")
def password(name: str, password: str) -> None:
    """Set the password with which a coach or admin signs in to the coach's pages."""
    product = services()
    product.passwords.set(product.accounts.named(name), password)
    click.echo(f"{name} can sign in at {served_url(product.settings)}/coach/")


@users.command()
@click.argument("name")
def revoke(name: str) -> None:
    """Sign a person out everywhere: every token, cookie, code, password and WeChat."""
    product = services()
    user = product.accounts.named(name)
    product.passwords.remove(user)
    product.sign_in.sign_out_everywhere(user)
    click.echo(f"{name} is signed out; `fitmotion users invite` lets them back in")


@users.command()
@click.argument("name")
def disable(name: str) -> None:
    """Shut a person out, keeping their data."""
    accounts = services().accounts
    accounts.change(accounts.named(name), disabled=True)
    click.echo(f"{name} is disabled")


@users.command()
@click.argument("name")
def enable(name: str) -> None:
    """Let a disabled person back in, on the devices that they had."""
    accounts = services().accounts
    accounts.change(accounts.named(name), disabled=False)
    click.echo(f"{name} is active")


@users.command()
@click.argument("name")
@click.confirmation_option(prompt="Delete this account and all its data, for good?")
def delete(name: str) -> None:
    """Delete a person, their workouts and their part of the training data."""
    from server.services.privacy import erase

    product = services()
    erase(product, product.accounts.named(name))
    click.echo(f"{name} is deleted")
