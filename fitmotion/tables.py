"""Numeric columns from a CSV file, as people and spreadsheets really save it."""

import csv
import io
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from fitmotion.arrays import Floats
from fitmotion.errors import InvalidInputError, TooLargeError
from fitmotion.files import text_of

MOST_ROWS = 10_000_000
_SEPARATORS = ",;\t|"
_LINES_TO_FIND_HEADER = 30
_LONGEST_LINE = 10_000
_CHUNK_BYTES = 2_000_000
_LINE_END = re.compile(rb"\r\n|\r|\n|\Z")
_QUOTED_DECIMAL_COMMA = re.compile(r'"([-+]?\d+),(\d+(?:[eE][-+]?\d+)?)"')


@dataclass(frozen=True)
class Table:
    """`names` are in lower case. The rows start at byte `start`, which is on line `line`.

    Letter case, column order, other columns, titles above the header and empty rows do not matter.
    A comma is a decimal mark unless it is the separator.
    """

    content: bytes
    names: list[str]
    separator: str
    start: int
    line: int

    @classmethod
    def of(cls, content: bytes, is_known: Callable[[str], object]) -> Self:
        """The header is the early line, and the separator the one, that give most known names."""
        candidates, start = [cls(content, [], ",", len(content), 1)], 0
        for number in range(2, 2 + _LINES_TO_FIND_HEADER):
            end = _LINE_END.search(content, start, start + _LONGEST_LINE)
            line, start = text_of(content[start : end.start()]), end.end()  # type: ignore[union-attr]
            candidates += [
                cls(
                    content,
                    [" ".join(cell.lower().split()) for cell in cells_of(line, each)],
                    each,
                    start,
                    number,
                )
                for each in _SEPARATORS
            ]
        return max(candidates, key=lambda table: sum(bool(is_known(name)) for name in table.names))

    def columns(self, *wanted: str) -> Floats:
        """Return (rows, wanted). An empty cell is NaN."""
        for name in wanted:
            if self.names.count(name) > 1:
                raise InvalidInputError(f"{name}: the header has this column more than once")
        # This grows in place, where joining the chunks would need twice the memory.
        numbers, line = bytearray(), self.line
        for rows in self._chunks():
            numbers += self._parsed(rows, line, wanted).tobytes()
            line += len(rows)
            if line > MOST_ROWS:
                raise TooLargeError(f"the file is over the limit of {MOST_ROWS:,} rows")
        if not numbers:
            raise InvalidInputError("there are no rows below the header")
        return np.frombuffer(numbers).reshape(-1, len(wanted))

    def _chunks(self) -> Iterator[list[str]]:
        start = self.start
        while start < len(self.content):
            reach = start + _CHUNK_BYTES
            end = _LINE_END.search(self.content, reach, reach + _LONGEST_LINE).end()  # type: ignore[union-attr]
            yield text_of(self.content[start:end]).replace("\N{MINUS SIGN}", "-").splitlines()
            start = end

    def _parsed(self, rows: list[str], line: int, wanted: Sequence[str]) -> Floats:
        separator, blank = self.separator, f'{self.separator} \t"'
        text = "\n".join([row for row in rows if row.strip(blank) and row[:2] != "# "]) + "\n"
        if text == "\n":
            return np.empty(0)
        if separator != ",":
            text = text.replace(",", ".")
        elif '"' in text:
            text = _QUOTED_DECIMAL_COMMA.sub(r"\1.\2", text)
        elif text[: text.index("\n")].rstrip(blank).count(",") >= len(self.names):
            raise InvalidInputError(
                "the rows have more cells than the header; with decimal "
                "commas, separate by semicolons"
            )
        # Twice, because neighbouring empty cells share a separator.
        for empty in (separator * 2, separator * 2, f"{separator}\n"):
            text = text.replace(empty, f"{separator}nan{empty[1]}")
        places = [self.names.index(name) for name in wanted]
        try:
            return np.loadtxt(
                io.StringIO(text),
                delimiter=separator,
                usecols=places,
                quotechar='"',
                comments=None,
                ndmin=2,
            )
        except ValueError as error:
            raise InvalidInputError(
                self._first_fault(rows, line, wanted) or str(error)[:200]
            ) from error

    def _first_fault(self, rows: list[str], line: int, wanted: Sequence[str]) -> str | None:
        for number, row in enumerate(rows, start=line):
            cells = cells_of(row[:_LONGEST_LINE], self.separator)
            if not "".join(cells).strip() or row.startswith("# "):
                continue
            for name in wanted:
                column = self.names.index(name)
                if column >= len(cells):
                    return f"{name}: line {number} has {len(cells)} cells, not {len(self.names)}"
                try:
                    float(cells[column].replace(",", ".") or ("nan" if column else ""))
                except ValueError:
                    return (
                        f"{name}: line {number} has {cells[column][:40]!r}, which is not a number"
                    )
        return None


def cells_of(line: str, separator: str) -> list[str]:
    return next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
