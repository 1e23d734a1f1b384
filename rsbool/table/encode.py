"""From a column of cells to an attribute and its codes."""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass
from decimal import Decimal
from numbers import Integral, Real
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rsbool.arrays import Flags, Ints
from rsbool.errors import InputError
from rsbool.table.attribute import Attribute, Kind
from rsbool.wording import counted, listed

MISSING = frozenset({"", "?"})
# Among words these may be categories ("None", "NA" for Namibia), so they count only among numbers.
MISSING_NUMBER = frozenset(
    {"na", "n/a", "n.a.", "#n/a", "<na>", "nan", "null", "none", "-", "--", ".", "missing"}
)
STRAY_SHARE = 0.05

_NUMBER = re.compile(r"[+-]?(\d+\.?\d*(e[+-]?\d+)?|\.\d+(e[+-]?\d+)?|inf|infinity)", re.IGNORECASE)
_DRESSED_NUMBER = re.compile(
    r"[(+\u2212-]?[$€£¥]?\s?-?(\d{1,3}([,.'\u2019\s]\d{3})+|\d+)([.,]\d+)?\s?[%$€£¥]?\)?-?"
)
_LEADING_ZERO = re.compile(r"0\d")
_EXACT_IN_FLOAT = 2**53


def as_number(cell: Any) -> int | float | None:
    """The number that a cell holds or spells, if any. Integers stay exact."""
    if isinstance(cell, str):
        if not _NUMBER.fullmatch(cell):
            return None
        return int(cell) if cell.lstrip("+-").isdigit() and len(cell) < 4000 else float(cell)
    if isinstance(cell, bool) or not isinstance(cell, Real | Decimal):
        return None
    return int(cell) if isinstance(cell, Integral) else float(cell)


@dataclass(frozen=True)
class Encoder:
    """`place(row)` names a row in messages; `na_values` are further marks for missing."""

    place: Callable[[int], str]
    na_values: Collection[Any] = ()
    from_file: bool = False  # then a categorical column is only a compact way to hold text
    verbatim: Collection[str] = ()  # the columns whose values a file lists

    def encode(
        self, name: str, column: "pd.Series[Any]", kind: Kind | None = None
    ) -> tuple[Attribute, Ints]:
        """With no `kind`, a column of numbers is numeric, unless it is categorical in pandas."""
        if kind is None and isinstance(column.dtype, pd.CategoricalDtype) and not self.from_file:
            kind = "symbolic"
        cells = column.to_numpy() if isinstance(column.dtype, np.dtype) else None
        if cells is not None and cells.dtype.kind in "iuf":
            numbers, (values, codes) = True, _ranked(cells)
            known = ~np.isin(values, self._na_numbers) & (values == values)
        else:
            try:
                codes, distinct = pd.factorize(column)
            except TypeError:
                raise InputError(f"column {name!r} holds lists or other containers") from None
            values, known = self._read_cells(name, distinct.tolist(), codes, kind)
            numbers = all(type(value) in (int, float) for value in values[known])
        if numbers:
            self._refuse_infinities(name, values, known, codes)
        if values.dtype == object or not known.all():
            values, rank = _sorted(values[known], numbers)
            recode = np.full(len(known) + 1, len(values), np.int32)  # for factorize's -1 too
            recode[:-1][known] = rank
            codes = recode[codes]
        values = _compact(values) if numbers else values
        missing = int(np.count_nonzero(codes == len(values)))
        assumed: Kind = "numeric" if numbers else "symbolic"
        return Attribute(name, kind or assumed, values, missing, kind is not None), codes

    @property
    def _na_numbers(self) -> list[int | float]:
        return [number for mark in self.na_values if (number := as_number(mark)) is not None]

    def _read_cells(
        self, name: str, cells: list[Any], codes: Ints, kind: Kind | None
    ) -> tuple[NDArray[Any], Flags]:
        """Distinct cells as numbers if they all are, else as they stand; and which are known."""
        marks, na_numbers = MISSING.union(map(str, self.na_values)), self._na_numbers
        if name in self.verbatim:
            marks = frozenset(map(str, self.na_values))
        else:
            cells = [cell.strip() if isinstance(cell, str) else cell for cell in cells]
        numbers = [as_number(cell) for cell in cells]
        is_number = np.array([number is not None for number in numbers], bool)
        known = np.array(
            [
                str(c) not in marks and n not in na_numbers
                for c, n in zip(cells, numbers, strict=True)
            ],
            bool,
        )
        unset = np.array([str(cell).lower() in MISSING_NUMBER for cell in cells], bool)
        is_number &= known
        words = known & ~is_number & ~unset
        if kind == "symbolic":
            if name in self.verbatim and not _spell_distinct_numbers(_objects(cells)[known]):
                return _objects(cells), known
            if (known & ~is_number).any() or any(_LEADING_ZERO.match(str(c)) for c in cells):
                return _objects(cells), known
        elif words.any() or (kind is None and not is_number.any()):
            self._refuse_stray_words(name, cells, codes, words, is_number, kind)
            return _objects(cells), known
        return _objects([number or 0 for number in numbers]), is_number

    def _refuse_stray_words(
        self,
        name: str,
        cells: list[Any],
        codes: Ints,
        words: Flags,
        numbers: Flags,
        kind: Kind | None,
    ) -> None:
        """Read as symbolic, such a column would discern nearly every pair for free."""
        counts = np.bincount(codes[codes >= 0], minlength=len(cells))
        word_count, number_count = int(counts[words].sum()), int(counts[numbers].sum())
        strays = [str(cells[code]) for code in np.flatnonzero(words)]
        dressed = bool(strays) and all(_DRESSED_NUMBER.fullmatch(stray) for stray in strays)
        few = word_count < STRAY_SHARE * (word_count + number_count)
        if kind == "numeric" or few or dressed:
            rows = np.flatnonzero(np.append(words, False)[codes])[:3].tolist()
            examples = listed(f"{cells[codes[row]]!r} ({self.place(row)})" for row in rows)
            fix = (
                "write them as plain numbers" if dressed else "correct them, list them in na_values"
            )
            raise InputError(
                f"column {name!r} holds numbers, but {counted(word_count, 'cell')} cannot be read "
                f"as such: {examples}; {fix}, or declare the column symbolic"
            )

    def _refuse_infinities(
        self, name: str, values: NDArray[Any], known: Flags, codes: Ints
    ) -> None:
        infinite = np.flatnonzero(known & ((values == np.inf) | (values == -np.inf)))
        if len(infinite):
            row = int(np.argmax(codes == infinite[0]))
            raise InputError(
                f"column {name!r} holds an infinite value ({self.place(row)}); "
                "replace it, or list it in na_values to treat it as missing"
            )


def _spell_distinct_numbers(cells: NDArray[Any]) -> bool:
    """Whether reading them as numbers loses nothing: not so for 1.10, nor for 1 beside 1.0."""
    numbers = list(map(as_number, cells))
    return list(map(str, numbers)) == list(map(str, cells)) and len(set(numbers)) == len(cells)


def _ranked(cells: NDArray[Any]) -> tuple[NDArray[Any], Ints]:
    """The distinct numbers in order, NaN last, and each cell's position among them: by counting
    if their range is small, by hashing if they repeat much, and else by sorting."""
    if cells.dtype.kind == "i" and len(cells) and cells.min() >= 0 and cells.max() < len(cells):
        used = np.zeros(int(cells.max()) + 1, np.bool_)
        used[cells] = True
        return np.flatnonzero(used), (np.cumsum(used, dtype=np.int32) - 1).take(cells)
    sample = cells[:: len(cells) // 2000 + 1]
    if len(cells) > 10_000 and len(np.unique(sample)) < 0.99 * len(sample):
        codes, distinct = pd.factorize(cells, size_hint=50_000)
        order = np.argsort(distinct)
        rank = np.full(len(order) + 1, len(order), np.int32)
        rank[order] = np.arange(len(order))
        return distinct[order], rank.take(codes)
    values, codes = np.unique(cells, return_inverse=True)
    return values, codes.astype(np.int32)


def _objects(cells: list[Any]) -> NDArray[Any]:
    return np.fromiter(cells, object, len(cells))


def _sorted(values: NDArray[Any], numbers: bool) -> tuple[NDArray[Any], Ints]:
    """The distinct values and the rank of each given one. Symbols go in the order of their text."""
    if numbers:
        return np.unique(_compact(values), return_inverse=True)
    rank = {value: place for place, value in enumerate(sorted(dict.fromkeys(values), key=str))}
    return _objects(list(rank)), np.array([rank[value] for value in values], np.int64)


def _compact(numbers: NDArray[Any]) -> NDArray[Any]:
    """As integers or 64-bit floats where that loses nothing, else as Python numbers."""
    if numbers.dtype.kind in "iu" or (
        numbers.dtype == object
        and not all(type(v) is float or abs(v) <= _EXACT_IN_FLOAT for v in numbers)
    ):
        return numbers
    numbers = numbers.astype(np.float64, copy=False)
    for part in (numbers[:50], numbers):  # the first few mostly settle it
        if not ((part == np.floor(part)) & (np.abs(part) <= _EXACT_IN_FLOAT)).all():
            return numbers
    return numbers.astype(np.int64)
