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
_DRESSED_NUMBER = re.compile(r"[(+\u2212-]?[$€£¥]?\s?-?\d[\d.,'\u2019\s]*[%$€£¥]?\)?-?")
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

    def encode(
        self, name: str, column: "pd.Series[Any]", kind: Kind | None = None
    ) -> tuple[Attribute, Ints]:
        """With no `kind`, a column of numbers is numeric, unless it is categorical in pandas."""
        if kind is None and isinstance(column.dtype, pd.CategoricalDtype):
            kind = "symbolic"
        try:
            codes, distinct = _factorized(column)
        except TypeError:
            raise InputError(f"column {name!r} holds lists or other containers") from None
        if distinct.dtype.kind in "iuf":
            values = distinct.to_numpy()
            known = ~np.isin(values, self._na_numbers) & (values == values)
        else:
            values, known = self._read_cells(name, distinct.tolist(), codes, kind)
        numbers = values.dtype.kind in "iuf" or all(
            type(value) in (int, float) for value in values[known]
        )
        if numbers:
            self._refuse_infinities(name, values, known, codes)
        distinct_values, rank = (
            _sorted_numbers(values[known]) if numbers else _sorted(values[known])
        )
        recode = np.full(len(values) + 1, len(distinct_values), np.int32)  # factorize's -1 too
        recode[:-1][known] = rank
        final = recode[codes]
        missing = int(np.count_nonzero(final == len(distinct_values)))
        assumed: Kind = "numeric" if numbers else "symbolic"
        return Attribute(name, kind or assumed, distinct_values, missing, kind is not None), final

    @property
    def _na_numbers(self) -> list[int | float]:
        return [number for mark in self.na_values if (number := as_number(mark)) is not None]

    def _read_cells(
        self, name: str, cells: list[Any], codes: Ints, kind: Kind | None
    ) -> tuple[NDArray[Any], Flags]:
        """Distinct cells as numbers if they all are, else as they stand; and which are known."""
        marks, na_numbers = MISSING.union(map(str, self.na_values)), self._na_numbers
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
        infinite = np.flatnonzero(known & (np.abs(values) == np.inf))
        if len(infinite):
            row = int(np.argmax(codes == infinite[0]))
            raise InputError(
                f"column {name!r} holds an infinite value ({self.place(row)}); "
                "replace it, or list it in na_values to treat it as missing"
            )


def _factorized(column: "pd.Series[Any]") -> tuple[Ints, Any]:
    """Numbers that seldom repeat are left as they are: sorting them is quicker than hashing."""
    if isinstance(column.dtype, np.dtype) and column.dtype.kind in "iuf" and len(column) > 10_000:
        sample = column.to_numpy()[:: len(column) // 2000]
        if len(np.unique(sample)) > 0.99 * len(sample):
            return np.arange(len(column)), column
    return pd.factorize(column)


def _objects(cells: list[Any]) -> NDArray[Any]:
    return np.fromiter(cells, object, len(cells))


def _sorted_numbers(values: NDArray[Any]) -> tuple[NDArray[Any], Ints]:
    """As 64-bit integers or floats where that loses nothing, else as Python numbers."""
    if values.dtype.kind not in "iu" and (
        values.dtype != object or all(type(v) is float or abs(v) <= _EXACT_IN_FLOAT for v in values)
    ):
        values = values.astype(np.float64)
        if ((values == np.floor(values)) & (np.abs(values) <= _EXACT_IN_FLOAT)).all():
            values = values.astype(np.int64)
    return np.unique(values, return_inverse=True)


def _sorted(values: NDArray[Any]) -> tuple[NDArray[Any], Ints]:
    """Symbols of any mix of types, in the order of their text."""
    rank = {
        value: position for position, value in enumerate(sorted(dict.fromkeys(values), key=str))
    }
    return _objects(list(rank)), np.array([rank[value] for value in values], np.int64)
