"""One column of a table."""

from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from rsbool.arrays import Ints

Kind = Literal["numeric", "symbolic"]
Preference = Literal["gain", "cost"]


@dataclass(frozen=True, eq=False)
class Attribute:
    """A name, a kind, and the distinct values in ascending order.

    An object's *code* is the position of its value, or `len(values)` when that is missing.
    """

    name: str
    kind: Kind
    values: NDArray[Any]
    missing: int = 0  # how many objects have no value
    declared: bool = False  # whether the kind was given rather than assumed
    preference: Preference | None = None  # whether later values are better or worse
    order: tuple[str, ...] = ()  # of a symbolic attribute with a preference

    @property
    def numeric(self) -> bool:
        return self.kind == "numeric"

    @property
    def code_count(self) -> int:
        return len(self.values) + bool(self.missing)

    @property
    def whole_numbers(self) -> bool:
        return self.values.dtype.kind in "iu" or (
            self.values.dtype == object and all(type(value) is int for value in self.values)
        )

    def narrowed_to(self, codes: Ints) -> "tuple[Attribute, Ints]":
        """The attribute with only the values that occur among these codes, and their new codes."""
        counts = np.bincount(codes, minlength=len(self.values) + 1)
        used = counts[:-1] > 0
        recode = np.append(np.cumsum(used) - 1, used.sum()).astype(np.int32)
        return replace(self, values=self.values[used], missing=int(counts[-1])), recode[codes]

    def decode(self, codes: Ints) -> NDArray[Any]:
        """The values for these codes; missing is NaN among floats and None elsewhere."""
        if not self.missing:
            return self.values[codes]
        if self.values.dtype.kind == "f":
            return np.append(self.values, np.nan)[codes]
        return np.append(self.values.astype(object), np.array([None]))[codes]
