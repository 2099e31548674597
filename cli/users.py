"""`fitmotion users`."""

from typing import TYPE_CHECKING

import click

from cli.common import services

if TYPE_CHECKING:
    from server.services.accounts import Role


@click.group()
def users() -> None:
    """Manage people and their tokens."""


@users.command()
@click.argument("name")
@click.option(
    "--role", type=click.Choice(["athlete", "coach", "admin"]), default="athlete", show_default=True
)
def add(name: str, role: "Role") -> None:
    """Add a person."""
    user = services().accounts.add(name, role)
    click.echo(f"added {user.name} as {user.role}")


@users.command()
@click.argument("name")
def token(name: str) -> None:
    """Print a new bearer token, good for a year. It cannot be shown again."""
    accounts = services().accounts
    click.echo(accounts.issue_token(accounts.named(name)))
