"""`fitmotion train` and `fitmotion retrain`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from cli.common import (
    current_split,
    import_tensorflow,
    print_table,
    progress,
    services,
)
from fitmotion.errors import ConflictError

if TYPE_CHECKING:
    from server.services import Services
    from training.outcome import Outcome
    from training.splits import Split

_TASK = "imu"
_seed = click.option("--seed", type=click.IntRange(0, 2**31), default=0, show_default=True)


@click.group()
def train() -> None:
    """Train models. This needs the `train` extra."""


@train.command()
@click.option("--from-scratch", is_flag=True, help="As in the paper: know only your own classes.")
@click.option(
    "--report",
    type=click.Path(dir_okay=False, writable=True, path_type=Path),
    help="Where to write it.  [default: in FITMOTION_HOME/reports]",
)
@_seed
def imu(from_scratch: bool, report: Path | None, seed: int) -> None:
    """Fit an SVM, a forest and a 1D-CNN to the phone recordings. The live model is not touched."""
    if report is not None and not report.parent.is_dir():
        raise click.BadParameter(f"there is no folder {report.parent}", param_hint="--report")
    product = services()
    outcome = _trained(product, current_split(product), from_scratch, seed, report)
    for model in outcome.models:
        product.registry.add(model.bundle)
    click.echo(f"to use it: fitmotion models promote {outcome.chosen.bundle.manifest.version}")


@click.command()
@_seed
def retrain(seed: int) -> None:
    """Train on today's data and promote the best model if it passes. Safe under cron.

    It does nothing if the data is as it was last time, or while another retrain is running.
    """
    import filelock

    from training.runs import Runs

    product = services()
    split = current_split(product)
    runs = Runs(product.store, split, seed)
    try:
        with filelock.FileLock(product.settings.home / "retrain.lock", timeout=0):
            if runs.done_before():
                click.echo("nothing is new since the last retrain")
                return
            click.echo(_promoted(product, split, _trained(product, split, False, seed, None)))
            runs.mark_done()
    except filelock.Timeout:
        click.echo("another retrain is running")


@train.command()
@click.argument("datasets", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("out", type=click.Path(file_okay=False, path_type=Path))
@_seed
def starter(datasets: Path, out: Path, seed: int) -> None:
    """Remake the model that ships, from the public sets in DATASETS, into the folder OUT."""
    import_tensorflow()
    from training import sample
    from training.datasets.public import read_public
    from training.starter import SOURCES, STEPS, train_starter

    items = [item for source in SOURCES for item in read_public(source, datasets / source)]
    kept = [item for item in items if item.who != sample.PERSON]
    with progress("training", STEPS) as advance:
        bundle = train_starter(kept, seed=seed, on_step=advance)
    bundle.write(out)
    click.echo(f"wrote {bundle.manifest.version} to {out}")


def _trained(
    product: "Services", split: "Split", from_scratch: bool, seed: int, report: Path | None
) -> "Outcome":
    sizes = ", ".join(f"{len(items)} {part}" for part, items in split.parts.items())
    click.echo(f"recordings, split by {'person' if split.by_person else 'recording'}: {sizes}")
    import_tensorflow()
    from serving.registry import STARTER
    from training.imu import STAGES, train_imu
    from training.report import write_report

    base = None if from_scratch else product.registry.bundle(_TASK, STARTER)
    with progress("training", STAGES) as advance:
        outcome = train_imu(split, base, product.registry.live_or_starter(_TASK), seed, advance)
    rows = [(m.bundle.manifest.version, m.validation, m.test) for m in outcome.models]
    rows += [(name, *scores) for name, scores in outcome.yardsticks.items()]
    print_table(
        ("model", "validation F1", "test F1"),
        ((name, f"{one.macro_f1:.3f}", f"{other.macro_f1:.3f}") for name, one, other in rows),
    )
    for note in outcome.notes:
        click.echo(note)
    if report is None:
        folder = product.settings.home / "reports"
        folder.mkdir(exist_ok=True)
        report = folder / f"{outcome.chosen.bundle.manifest.version}.html"
    write_report(outcome, report)
    click.echo(f"report: {report}")
    return outcome


def _promoted(product: "Services", split: "Split", outcome: "Outcome") -> str:
    from training.promotion import promote
    from training.windows import windows_of

    version = outcome.chosen.bundle.manifest.version
    product.registry.add(outcome.chosen.bundle)
    try:
        promote(product.registry, _TASK, version, windows_of(split.parts["validation"]))
    except ConflictError as refusal:
        return f"{refusal}; the live model stays"
    return f"{version} is live"
