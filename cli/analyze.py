"""`fitmotion analyze`."""

import sys
from pathlib import Path

import click

from cli.common import live_repertoire, print_sets
from fitmotion.clock import clock
from fitmotion.errors import InvalidInputError
from fitmotion.exercises import checked_guide


@click.command()
@click.argument("files", nargs=-1, required=True, metavar="FILE...")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON line for each file.")
@click.option("--exercise", metavar="SLUG", help="What was done, known or not: only count it.")
@click.option("--plot", is_flag=True, help="Draw the signal, sets and repetitions in NAME.png.")
def analyze(files: tuple[str, ...], as_json: bool, exercise: str | None, plot: bool) -> None:
    """Find, name and count the sets in recordings.

    A FILE is CSV with the columns time_s,ax,ay,az[,gx,gy,gz]: m/s² with gravity, and rad/s.
    """
    import msgspec

    from fitmotion.imu.read import read_recording
    from serving import imu

    guide = checked_guide(exercise)
    known = live_repertoire()
    failed = False
    for file in files:
        name = click.format_filename(file)
        try:
            recording = read_recording(Path(file))
        except InvalidInputError as error:
            failed = True
            if as_json:
                click.echo(msgspec.json.encode({"file": name, "error": str(error)}))
            else:
                click.echo(f"Error: {name}: {error}", err=True)
            continue
        found = imu.analyze(known, recording, guide)
        if as_json:
            click.echo(msgspec.json.encode({"file": name} | msgspec.structs.asdict(found)))
        else:
            click.echo(f"{name}: {clock(found.duration_s)} of motion")
            print_sets(found.sets)
            if lost_s := sum(gap.end_s - gap.start_s for gap in found.gaps):
                click.echo(f"nothing was recorded for {lost_s:.1f} s of it")
        if plot:
            from cli.plot import save_plot

            picture = _unused(Path(file).stem, ".png")
            save_plot(recording, found.sets, name, picture)
            click.echo(f"drew {picture}", err=True)
    sys.exit(failed)


def _unused(stem: str, suffix: str) -> Path:
    """Return a name in the current folder that overwrites nothing."""
    path, copy = Path(stem + suffix), 1
    while path.exists():
        copy += 1
        path = Path(f"{stem}-{copy}{suffix}")
    return path
