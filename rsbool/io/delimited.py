"""CSV and its relatives. The first rows settle the layout; pandas then reads the cells."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, TextIO

import pandas as pd

from rsbool.errors import InputError
from rsbool.table.encode import MISSING, as_number

SEPARATORS = "\t;|,"  # of those that fit equally well, a comma is likeliest to be part of a cell
SAMPLE_ROWS = 200

_COMMA_NUMBER = re.compile(r"[+-]?\d*,\d+(e[+-]?\d+)?", re.IGNORECASE)
_MAYBE_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")

Record = tuple[int, list[str]]  # the line on which a row ends, and its cells


@dataclass
class Delimited:
    """`header` and `sep` are found out when None, and `decimal` too."""

    data: bytes
    encoding: str = "utf-8-sig"
    sep: str | None = None
    decimal: str | None = None
    header: bool | None = None
    notes: list[str] = field(default_factory=list)

    def read(self) -> pd.DataFrame:
        if self.decimal not in (None, ".", ","):
            raise InputError(f"decimal must be '.' or ','; got {self.decimal!r}")
        if self.sep is not None and len(self.sep) != 1:
            raise InputError(f"sep must be one character; got {self.sep!r}")
        try:
            return self._read()
        except UnicodeError:
            raise InputError(
                f"the file is not {self.encoding.removesuffix('-sig')} text; save it as CSV in "
                "UTF-8, or give its encoding (such as cp1252 or utf-16)"
            ) from None
        except (csv.Error, pd.errors.ParserError) as error:
            raise InputError(
                f"the file is not valid CSV; is a quote left open? ({error})"
            ) from None

    def place(self, row: int) -> str:
        """The line of a row of the frame, found only when a message needs it."""
        return f"line {next(islice(self._body(), row, None))[0]}"

    def _read(self) -> pd.DataFrame:
        self._sep = self.sep or max(SEPARATORS, key=self._fit)
        sample = self._sample(self._sep)
        if not sample:
            raise InputError("the file is empty")
        self._width = _usual(len(cells) for _, cells in sample)
        if self._width == 1 and self.sep is None:
            raise InputError(
                "the file has one column only; if its separator is not a comma, semicolon, tab or "
                "bar, give it as sep"
            )
        title = _title_rows(sample)
        if title:
            self.notes.append(
                f"Line {sample[title][0]} starts the table; what is above it is skipped."
            )
        first, rows = sample[title], sample[title + (self.header is not False) :]
        self._width = len(first[1])
        self._skip = (
            0 if self.header is False and not title else sample[title - (self.header is False)][0]
        )
        if not rows:
            raise InputError("the table is empty: it has a header but no rows")
        self._refuse_ragged(iter(rows))
        columns = list(zip(*(cells for _, cells in rows), strict=True))
        if self.header is None and _looks_like_data(first[1], columns):
            raise InputError(
                f"line {first[0]} looks like data, not like column names; say whether the file "
                "has a header (header=True or False; --header or --no-header)"
            )
        frame = self._cells({c for c, column in enumerate(columns) if not _all_numbers(column)})
        self._convert_decimal_commas(frame)
        names = [f"a{c + 1}" for c in range(self._width)] if self.header is False else first[1]
        return _named(frame, names)

    def _text(self, skip: int = 0) -> TextIO:
        try:
            text = io.TextIOWrapper(io.BytesIO(self.data), self.encoding)
        except LookupError:
            raise InputError(f"unknown encoding {self.encoding!r}") from None
        for _ in range(skip):
            text.readline()
        return text

    def _records(self, sep: str, skip: int = 0) -> Iterator[Record]:
        """The rows that are not empty."""
        reader = csv.reader(self._text(skip), delimiter=sep, skipinitialspace=True)
        for cells in reader:
            if "\0" in "".join(cells):
                raise UnicodeError
            if any(stripped := [cell.strip() for cell in cells]):
                yield skip + reader.line_num, stripped

    def _body(self) -> Iterator[Record]:
        return self._records(self._sep, self._skip)

    def _sample(self, sep: str) -> list[Record]:
        rows = SAMPLE_ROWS if self.data.find(b"\n", 0, 5000) >= 0 else 10
        return list(islice(self._records(sep), rows))

    def _fit(self, sep: str) -> int:
        """How many of the first rows the separator splits alike."""
        try:
            widths = Counter(len(cells) for _, cells in self._sample(sep))
        except csv.Error:
            return -1
        return max((times for width, times in widths.items() if width > 1), default=0)

    def _refuse_ragged(self, records: Iterator[Record]) -> None:
        for line, cells in records:
            if len(cells) != self._width:
                raise InputError(
                    f"the table is ragged: line {line} has {len(cells)} cells where its first "
                    f"row has {self._width}"
                )

    def _cells(self, as_text: set[int]) -> pd.DataFrame:
        try:
            frame: pd.DataFrame = pd.read_csv(
                self._text(self._skip),
                sep=self._sep,
                names=range(self._width),
                dtype=dict.fromkeys(as_text, object),
                na_values=[""],
                keep_default_na=False,
                skipinitialspace=True,
                low_memory=False,
            )
        except pd.errors.ParserError:
            self._refuse_ragged(self._body())
            raise
        floats = frame.select_dtypes("float")
        rounded = floats.columns[(floats.abs() >= 2**53).any()]
        if len(rounded):  # integers that large lose digits as floats
            return self._cells(as_text.union(map(int, rounded)))
        if frame[self._width - 1].isna().any():  # pandas pads a short row in silence
            self._refuse_ragged(self._body())
            return frame.dropna(how="all").reset_index(drop=True)
        return frame

    def _convert_decimal_commas(self, frame: pd.DataFrame) -> None:
        if self.decimal == ".":
            return
        found: dict[Any, list[str]] = {}
        for column in frame.select_dtypes(exclude="number"):
            cells = [str(cell) for cell in frame[column].dropna().unique()]
            commas = [cell for cell in cells if _COMMA_NUMBER.fullmatch(cell.strip())]
            if commas and 2 * sum(any(map(str.isalpha, cell)) for cell in cells) < len(cells):
                found[column] = commas
        examples = [cell.strip() for commas in found.values() for cell in commas]
        if examples and self.decimal is None and all(map(_MAYBE_THOUSANDS.fullmatch, examples)):
            raise InputError(
                f"the comma in {examples[0]!r} may mark decimals or thousands; give decimal=',' "
                "for decimals, or save the numbers without thousands separators"
            )
        for column, commas in found.items():
            points = {cell: cell.replace(",", ".") for cell in commas}
            frame[column] = frame[column].map(points).fillna(frame[column])


def _usual(numbers: Iterator[int]) -> int:
    return max(Counter(numbers).items(), key=lambda item: item[::-1])[0]


def _title_rows(sample: list[Record]) -> int:
    """How many rows come before the first one that fills more than half of the columns."""
    filled = [sum(map(bool, cells)) for _, cells in sample]
    usual = _usual(iter(filled))
    return next(row for row, count in enumerate(filled) if 2 * count > usual)


def _all_numbers(cells: tuple[str, ...]) -> bool:
    """Leading zeros mark a code, which must stay as it is written."""
    return all(
        not cell or (as_number(cell) is not None and not re.match(r"0\d", cell)) for cell in cells
    )


def _looks_like_data(names: list[str], columns: list[tuple[str, ...]]) -> bool:
    """Each cell is a number or recurs in its column. Numbered columns (0, 1, ...) are names."""
    numbers = [as_number(name.replace(",", ".")) for name in names]
    numbered = [number for number in numbers if number is not None]
    if len(numbered) > 1 and numbered in (
        list(range(len(numbered))),
        list(range(1, len(numbered) + 1)),
    ):
        return False
    like_data = [
        number is not None or name in MISSING or name in column
        for name, number, column in zip(names, numbers, columns, strict=True)
    ]
    # One column may hold a name for each object, but the last holds decisions, which recur.
    return all(like_data) or (len(names) > 3 and like_data[-1] and sum(like_data) == len(names) - 1)


def _named(frame: pd.DataFrame, names: list[str]) -> pd.DataFrame:
    """Empty columns go. Only the first other one may lack a name: it holds row labels."""
    kept = [c for c, name in enumerate(names) if name or frame[c].notna().any()]
    for c in kept[1:]:
        if not names[c]:
            raise InputError(f"column {c + 1} has values but no name in the header")
    frame = frame[kept] if len(kept) < len(names) else frame
    frame.columns = pd.Index([names[c] or "Unnamed" for c in kept])
    return frame
