"""What every inducer works on: one class of a table, in codes."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from math import inf
from typing import Any

import numpy as np

from rsbool.approximation.regions import Approximations
from rsbool.approximation.space import Space
from rsbool.arrays import Flags, Ints
from rsbool.cuts.cut_set import Interval
from rsbool.cuts.problem import midpoint
from rsbool.discernibility.matrix import Discernibility
from rsbool.errors import TooLargeError
from rsbool.rules.rule import Condition

MOST_RULES = 200_000

Test = tuple[int, int, int]  # an attribute, and the range [low, high) of its codes
Side = tuple[Test, ...]  # by ascending attribute


@dataclass(frozen=True, eq=False)
class Concept:
    """A class, and the approximation of it that rules must cover and stay inside."""

    matrix: Discernibility
    label: Any
    members: Flags
    target: Flags

    def side_of(self, x: int, attributes: Iterable[int]) -> Side:
        """What object x is like on these attributes."""
        row = self.matrix.rows[x].tolist()
        return tuple((a, row[a], row[a] + 1) for a in sorted(attributes))

    @cached_property
    def _firsts(self) -> Ints:
        return self.matrix.sets.first

    @cached_property
    def inside(self) -> Ints:
        """One object of each elementary set in the target."""
        return self._firsts[self.target[self._firsts]]

    @cached_property
    def outside(self) -> Ints:
        return self._firsts[~self.target[self._firsts]]


def concepts(matrix: Discernibility, possible: bool) -> Iterator[Concept]:
    for code, (label, own) in enumerate(Approximations(Space(matrix)).classes.items()):
        target = own.upper_mask if possible else own.lower_mask
        yield Concept(matrix, label, np.asarray(matrix.table.classes == code), target)


def check_rule_count(count: int) -> None:
    if count > MOST_RULES:
        raise TooLargeError(
            f"there are over {MOST_RULES:,} rules; lower max_length, or raise min_support"
        )


def condition_of(matrix: Discernibility, test: Test, by_equality: bool) -> Condition:
    a, low, high = test
    attribute = matrix.attributes[a]
    name, values = attribute.name, attribute.values
    if low == len(values):
        return Condition(name)
    if attribute.numeric and not by_equality:
        start = midpoint(values.item(low - 1), values.item(low)) if low else -inf
        stop = midpoint(values.item(high - 1), values.item(high)) if high < len(values) else inf
        return Condition(name, None, start, stop)
    value = values.item(low)
    if isinstance(value, Interval):
        return Condition(name, None, value.low, value.high)
    return Condition(name, value)
