"""Workouts as CSV files for a spreadsheet."""

import csv
import io
from collections.abc import Iterable, Iterator
from datetime import datetime
from itertools import zip_longest
from typing import Any

from flask import Response

from fitmotion.movement.sets import Set
from server.services.accounts import User
from server.services.results import Result

_FORMULA_SIGNS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")  # noqa: RUF001
_MARKS = ("verdict", "tempo", "range", "shape", "steadiness")

Row = tuple[object, ...]


def sets_csv(athlete: User, results: Iterable[Result]) -> Response:
    def rows() -> Iterator[Row]:
        for first, each, comment in _sets(athlete, results):
            form = (each.form.score, each.form.cue) if each.form else (None, None)
            yield *first, each.start_s, each.end_s, each.tempo_s, *form, each.confirmed, comment

    return _sheet("sets.csv", "reps start_s end_s tempo_s form cue confirmed", rows())


def repetitions_csv(athlete: User, result: Result) -> Response:
    def rows() -> Iterator[Row]:
        for first, each, comment in _sets(athlete, [result]):
            # A hold, or a set that a person added, still gets a row.
            spans: list[Any] = each.repetitions or [each]
            marked = each.form.repetitions if each.form else ()
            for count, (span, marks) in enumerate(zip_longest(spans, marked), start=1):
                rep = count if each.repetitions else None
                scores = (getattr(marks, name, None) for name in _MARKS)
                yield *first, rep, span.start_s, span.end_s, *scores, comment

    return _sheet("workout.csv", f"set_reps rep start_s end_s {' '.join(_MARKS)}", rows())


def _sets(athlete: User, results: Iterable[Result]) -> Iterator[tuple[Row, Set, str]]:
    """Yield each set, between the cells that begin its rows and the one that ends them."""
    name = _as_text(athlete.called)
    for result in results:
        started = datetime.fromtimestamp(result.started_at).astimezone()
        when, comment = started.isoformat(timespec="seconds"), _as_text(result.comment)
        for number, each in enumerate(result.sets, start=1):
            yield (name, when, number, _as_text(each.exercise), each.reps), each, comment


def _sheet(name: str, columns: str, rows: Iterable[Row]) -> Response:
    text = io.StringIO()
    # Quoted throughout, for spreadsheets that would otherwise split a cell at a semicolon.
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(f"athlete started set exercise {columns} comment".split())
    writer.writerows(rows)
    disposition = {"Content-Disposition": f"attachment; filename={name}"}
    # Without the byte-order mark, Excel garbles Chinese.
    return Response(text.getvalue().encode("utf-8-sig"), headers=disposition, mimetype="text/csv")


def _as_text(cell: str) -> str:
    return f"'{cell}" if cell.lstrip().startswith(_FORMULA_SIGNS) else cell
