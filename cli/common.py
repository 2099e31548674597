"""What several commands need."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import click

from fitmotion.clock import clock
from fitmotion.errors import InvalidInputError, UnavailableError

if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence
    from pathlib import Path

    from fitmotion.imu.recording import Recording
    from fitmotion.movement.sets import Set
    from server.services import Services
    from serving.imu import Repertoire
    from training.splits import Split

_STDERR = 2


def services() -> "Services":
    from fitmotion.settings import Settings
    from server.services import Services

    return Services(Settings.from_environment())


def current_split(product: "Services") -> "Split":
    from serving.imu import TASK
    from serving.registry import starter
    from training.splits import split

    models = starter(TASK), product.registry.live_or_starter(TASK)
    met = {who for model in models for who in model.manifest.people}
    return split(product.training_items(), product.store, met)


def live_repertoire() -> "Repertoire":
    """Return the live model and everyone's lessons, warmed up. No data folder is made for this."""
    import numpy as np

    from fitmotion.settings import Settings
    from serving.imu import TASK, Repertoire
    from serving.lessons import Lessons
    from serving.registry import Registry, starter

    settings = Settings.from_environment()
    with native_chatter_muted():
        if settings.database_path.exists():
            store = settings.open_store()
            known = Lessons(store, Registry(store)).repertoire()
        else:
            known = Repertoire(starter(TASK))
        known.model.runtime.run(np.empty(0))
    return known


@contextmanager
def native_chatter_muted() -> Iterator[None]:
    """Drop what LiteRT and TensorFlow print as they start, which no setting of theirs turns off."""
    kept = os.dup(_STDERR)
    with open(os.devnull, "wb") as nowhere:  # noqa: PTH123
        os.dup2(nowhere.fileno(), _STDERR)
    try:
        yield
    finally:
        os.dup2(kept, _STDERR)
        os.close(kept)


def print_table(header: "Sequence[str]", rows: "Iterable[Sequence[object]]") -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Column, Table

    columns = (Column(name, overflow="fold") for name in header)
    table = Table(*columns, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for row in rows:
        table.add_row(*map(str, row))
    console = Console(markup=False, emoji=False, highlight=False)
    if not console.is_terminal:
        console.width = 200
    console.print(table)


def print_sets(sets: "Sequence[Set]") -> None:
    if not sets:
        print("no sets")
        return
    print_table(
        ("set", "exercise", "reps", "start", "end", "tempo", "confidence", "form"),
        (
            (
                number,
                each.exercise + (f" (looks like {each.looks_like})" if each.looks_like else ""),
                each.reps,
                clock(each.start_s),
                clock(each.end_s),
                f"{each.tempo_s:.1f} s",
                "-" if each.confidence is None else f"{each.confidence:.0%}",
                f"{each.form.score} {each.form.cue or ''}".strip() if each.form else "-",
            )
            for number, each in enumerate(sets, start=1)
        ),
    )


def read_named(path: "Path") -> "Recording":
    """Read a phone recording, with the file's name in any error."""
    from fitmotion.imu.read import read_recording

    try:
        return read_recording(path)
    except InvalidInputError as error:
        raise InvalidInputError(f"{click.format_filename(path)}: {error}") from error


def import_tensorflow() -> None:
    """Load TensorFlow quietly, or say how to install it."""
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
    try:
        with native_chatter_muted():
            import sklearn  # noqa: F401
            import tensorflow  # noqa: F401
    except ModuleNotFoundError as error:
        raise UnavailableError(
            f"training needs {error.name}: run `pip install '.[train]'` in fitmotion's folder"
        ) from error


@contextmanager
def progress(label: str, steps: int) -> Iterator[Callable[[], None]]:
    """Show a bar on a terminal in place of TensorFlow's chatter, and give what moves it a step."""
    with click.progressbar(length=steps, label=label) as bar, native_chatter_muted():
        yield lambda: bar.update(1)
