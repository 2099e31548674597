"""`fitmotion train`."""

from pathlib import Path

import click

from cli.common import import_tensorflow, progress


@click.group()
def train() -> None:
    """Train models. This needs the `train` extra."""


@train.command()
@click.argument("datasets", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("out", type=click.Path(file_okay=False, path_type=Path))
@click.option("--seed", type=click.IntRange(0, 2**31), default=0, show_default=True)
def starter(datasets: Path, out: Path, seed: int) -> None:
    """Remake the model that ships, from the public sets in DATASETS, into the folder OUT."""
    import_tensorflow()
    from training import sample
    from training.datasets.public import read_public
    from training.starter import SOURCES, STEPS, train_starter

    items = [item for source in SOURCES for item in read_public(source, datasets / source)]
    with progress("training", STEPS) as advance:
        kept = [item for item in items if item.who != sample.PERSON]
        bundle = train_starter(kept, seed=seed, on_step=advance)
    bundle.write(out)
    click.echo(f"wrote {bundle.manifest.version} to {out}")
