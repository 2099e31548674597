"""`fitmotion models`."""

import datetime

import click

from cli.common import current_split, print_table, services
from fitmotion.errors import InvalidInputError

_TASK = "imu"


@click.group()
def models() -> None:
    """List, compare and switch models. Running servers follow at once."""


@models.command("list")
def list_() -> None:
    """Show every version, with the scores from when it was trained."""
    from serving.registry import STARTER

    registry = services().registry
    live = registry.live_version(_TASK)
    versions = [(STARTER, "shipped", registry.bundle(_TASK, STARTER).manifest)] + [
        (
            each.manifest.version,
            datetime.date.fromtimestamp(each.added_at).isoformat(),
            each.manifest,
        )
        for each in registry.entries(_TASK)
    ]
    print_table(
        ("version", "state", "made", "classes", "people", "validation F1", "test F1"),
        (
            (
                version,
                "live" if version == live else "",
                made,
                len(manifest.labels),
                len(manifest.people),
                *(
                    f"{manifest.scores[key]:.3f}" if key in manifest.scores else "-"
                    for key in ("validation_f1", "test_f1")
                ),
            )
            for version, made, manifest in versions
        ),
    )


@models.command()
@click.argument("versions", nargs=-1, metavar="[VERSION]...")
@click.option("--test", is_flag=True, help="Score on the test part. Never choose a model by this.")
def evaluate(versions: tuple[str, ...], test: bool) -> None:
    """Score versions beside the live one, on the validation part of today's data."""
    from training.scoring import baseline, score
    from training.windows import windows_of

    product = services()
    split = current_split(product)
    examples = windows_of(split.parts["test" if test else "validation"])
    scores = {
        version: score(product.registry.load(_TASK, version), examples)
        for version in (*versions, product.registry.live_version(_TASK))
    } | {"always the commonest": baseline(windows_of(split.parts["train"]), examples)}
    rows = [
        (name, *(f"{each.f1_by_class[name]:.3f}" for each in scores.values()))
        for name in sorted(set(examples.labels.tolist()))
    ]
    print_table(
        ("F1", *scores), [*rows, ("macro", *(f"{s.macro_f1:.3f}" for s in scores.values()))]
    )
    for note in split.notes:
        click.echo(note)


@models.command()
@click.argument("version")
@click.option("--force", is_flag=True, help="Even if it is worse or knows less. Never if corrupt.")
def promote(version: str, force: bool) -> None:
    """Make VERSION live, unless it is corrupt, is worse, or loses an exercise."""
    from training import promotion
    from training.windows import windows_of

    product = services()
    product.registry.load(_TASK, version)
    try:
        examples = None if force else windows_of(current_split(product).parts["validation"])
    except InvalidInputError as error:
        raise InvalidInputError(f"{version} cannot be compared without --force: {error}") from error
    promotion.promote(product.registry, _TASK, version, examples)
    click.echo(f"{version} is live")


@models.command()
def rollback() -> None:
    """Return to the version that was live before this one."""
    click.echo(f"{services().registry.roll_back(_TASK)} is live")
