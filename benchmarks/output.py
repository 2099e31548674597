"""How every benchmark is called, and how it reports."""

import functools
import json
from collections.abc import Callable
from typing import Any

import click

from cli.common import print_table

Figures = dict[str, float]


def benchmark(measure: Callable[..., Figures]) -> click.Command:
    """Make a command that prints the figures as a table and, with --json, as one last line."""

    @click.command()
    @click.option("--json", "as_json", is_flag=True, help="End on one flat JSON object.")
    @functools.wraps(measure)
    def command(as_json: bool, **options: Any) -> None:
        figures = {key: round(float(value), 3) for key, value in measure(**options).items()}
        print_table(("figure", "value"), figures.items())
        if as_json:
            click.echo(json.dumps(figures))

    return command
