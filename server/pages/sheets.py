"""Workouts as CSV files for a spreadsheet."""

import csv
import io
from collections.abc import Iterable, Sequence
from datetime import datetime
from itertools import zip_longest
from typing import Any

from flask import Response

from server.services.accounts import User
from server.services.results import Result

_FORMULA_SIGNS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")  # noqa: RUF001
_UNTIMED: Any = [None]
"""A hold, or a set that a person added, still gets a row."""


def sets_csv(athlete: User, results: Iterable[Result]) -> Response:
    header = "athlete started set exercise reps start_s end_s tempo_s form cue confirmed comment"
    rows = (
        (
            *(athlete.called, _when(result), number, each.exercise, each.reps),
            *(each.start_s, each.end_s, each.tempo_s),
            *((each.form.score, each.form.cue) if each.form else (None, None)),
            *(each.confirmed, result.comment),
        )
        for result in results
        for number, each in enumerate(result.sets, start=1)
    )
    return _sheet("sets.csv", header, rows)


def repetitions_csv(athlete: User, result: Result) -> Response:
    marked = ("verdict", "tempo", "range", "shape", "steadiness")
    header = f"athlete started set exercise set_reps rep start_s end_s {' '.join(marked)} comment"
    rows = (
        (
            *(athlete.called, _when(result), number, each.exercise, each.reps),
            *(
                (count, repetition.start_s, repetition.end_s)
                if repetition
                else (None, each.start_s, each.end_s)
            ),
            *(getattr(marks, name, None) for name in marked),
            result.comment,
        )
        for number, each in enumerate(result.sets, start=1)
        for count, (repetition, marks) in enumerate(
            zip_longest(each.repetitions or _UNTIMED, each.form.repetitions if each.form else ()),
            start=1,
        )
    )
    return _sheet("workout.csv", header, rows)


def _sheet(name: str, header: str, rows: Iterable[Sequence[object]]) -> Response:
    text = io.StringIO()
    # Quoted throughout, for spreadsheets that would otherwise split a cell at a semicolon.
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(header.split())
    writer.writerows(map(_as_text, row) for row in rows)
    disposition = {"Content-Disposition": f"attachment; filename={name}"}
    # Without the byte-order mark, Excel garbles Chinese.
    return Response(text.getvalue().encode("utf-8-sig"), headers=disposition, mimetype="text/csv")


def _as_text(cell: object) -> object:
    is_formula = isinstance(cell, str) and cell.lstrip().startswith(_FORMULA_SIGNS)
    return f"'{cell}" if is_formula else cell


def _when(result: Result) -> str:
    return datetime.fromtimestamp(result.started_at).astimezone().isoformat(timespec="seconds")
