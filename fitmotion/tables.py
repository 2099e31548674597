"""Numeric columns from a CSV file, as people and spreadsheets really save it."""

import csv
import io
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from fitmotion.arrays import Floats
from fitmotion.errors import InvalidInputError

_SEPARATORS = ",;\t|"
_LINES_TO_FIND_HEADER = 30
_LONGEST_HEADER = 10_000


class _Header(NamedTuple):
    line: int
    separator: str
    names: list[str]


def read_columns(
    content: bytes, required: Sequence[str], optional: Sequence[str] = ()
) -> dict[str, Floats]:
    """Return the named columns; an empty cell is NaN, and an absent optional column is left out.

    Letter case, column order, other columns, titles above the header and empty rows do not
    matter. A comma is a decimal mark unless it is the separator.
    """
    try:
        lines = content.decode("utf-8-sig").splitlines()
    except UnicodeDecodeError as error:
        raise InvalidInputError("not UTF-8 text; save the file as CSV in UTF-8") from error
    header = _find_header(lines, required)
    wanted = [name for name in (*required, *optional) if name in header.names]
    for name in wanted:
        if header.names.count(name) > 1:
            raise InvalidInputError(f"{name}: the header has this column more than once")
    rows = lines[header.line + 1 :]
    table = _parse(rows, header, wanted)
    return dict(zip(wanted, table.T, strict=True))


def _find_header(lines: list[str], required: Sequence[str]) -> _Header:
    candidates = [
        _Header(number, separator, [cell.strip().lower() for cell in _cells(line, separator)])
        for number, line in enumerate(lines[:_LINES_TO_FIND_HEADER])
        for separator in _SEPARATORS
        if len(line) < _LONGEST_HEADER
    ]
    best = max(candidates, key=lambda each: len({*required} & {*each.names}), default=None)
    missing = [name for name in required if best is None or name not in best.names]
    if best is None or missing:
        raise InvalidInputError(
            f"the header needs the columns {','.join(required)}; it has no {','.join(missing)}"
        )
    return best


def _parse(rows: list[str], header: _Header, wanted: list[str]) -> Floats:
    separator = header.separator
    blank = f'{separator} \t"'
    text = "\n".join([row for row in rows if row.strip(blank)]) + "\n"
    if text == "\n":
        raise InvalidInputError("there are no rows below the header")
    if separator != ",":
        text = text.replace(",", ".")
    elif text.count(",", 0, text.index("\n")) > len(header.names) and '"' not in text:
        raise InvalidInputError(
            "the rows have more cells than the header; with decimal commas, separate by semicolons"
        )
    # Twice, because neighbouring empty cells share a separator.
    for empty in (separator * 2, separator * 2, f"{separator}\n"):
        text = text.replace(empty, f"{separator}nan{empty[1]}")
    try:
        return np.loadtxt(
            io.StringIO(text),
            delimiter=separator,
            usecols=[header.names.index(name) for name in wanted],
            quotechar='"',
            ndmin=2,
        )
    except ValueError as error:
        raise InvalidInputError(_first_fault(rows, header, wanted) or str(error)) from error


def _first_fault(rows: list[str], header: _Header, wanted: list[str]) -> str | None:
    for number, row in enumerate(rows, start=header.line + 2):
        cells = _cells(row[:_LONGEST_HEADER], header.separator)
        if not "".join(cells).strip() or row.startswith("#"):
            continue
        for name in wanted:
            column = header.names.index(name)
            if column >= len(cells):
                return f"{name}: line {number} has {len(cells)} cells, not {len(header.names)}"
            cell = cells[column] if header.separator == "," else cells[column].replace(",", ".")
            try:
                float(cell or ("nan" if column else ""))
            except ValueError:
                return f"{name}: line {number} has {cells[column][:40]!r}, which is not a number"
    return None


def _cells(line: str, separator: str) -> list[str]:
    return next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
