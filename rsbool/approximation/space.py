"""The approximation space of some attributes."""

from collections.abc import Iterator
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from rsbool.arrays import Flags, Ints
from rsbool.discernibility.labels import BOUNDARY, checked_beta, leading_class
from rsbool.discernibility.matrix import Source, as_matrix
from rsbool.discernibility.partition import Partition
from rsbool.table.names import Names, positions

Beta = float | Fraction | None


class Space:
    """The elementary sets of `attributes` and the classes to approximate by them.

    With no decision, the classes are the elementary sets of all the matrix's attributes.
    """

    def __init__(self, source: Source, attributes: Names | None = None, beta: Beta = None) -> None:
        self.matrix = matrix = as_matrix(source)
        self.table = matrix.table
        self.beta = matrix.beta if beta is None else checked_beta(beta)
        chosen = matrix.names if attributes is None else attributes
        self.rows = sorted(set(positions(matrix.names, chosen, "attribute")))
        self.names = tuple(matrix.attributes[a].name for a in self.rows)

    @cached_property
    def sets(self) -> Partition:
        if len(self.rows) == len(self.matrix.attributes):
            return self.matrix.sets
        return Partition.by(self.matrix.codes, self.rows)

    @property
    def classes(self) -> Ints:
        return self.table.classes if self.table.decision else self.matrix.sets.block

    def certain(self, sets: Partition) -> Flags:
        """Which blocks lie in the lower approximation of some class."""
        return np.asarray(leading_class(sets, self.classes, self.beta) != BOUNDARY)

    def positive_size(self, sets: Partition) -> int:
        return int(sets.sizes[self.certain(sets)].sum())


class ElementarySet(NamedTuple):
    description: dict[str, Any]  # attribute -> value
    objects: "pd.Index[Any]"


class ElementarySets:
    """In order of their first objects."""

    def __init__(self, space: Space) -> None:
        self._space = space

    def __len__(self) -> int:
        return len(self._space.sets)

    def _descriptions(self) -> pd.DataFrame:
        matrix, first = self._space.matrix, self._space.sets.first
        columns = [matrix.attributes[a].decode(matrix.codes[a, first]) for a in self._space.rows]
        return pd.DataFrame(dict(zip(self._space.names, columns, strict=True)), range(len(self)))

    def __iter__(self) -> Iterator[ElementarySet]:
        sets, index = self._space.sets, self._space.table.index
        members = np.split(np.argsort(sets.block, kind="stable"), np.cumsum(sets.sizes)[:-1])
        descriptions: Any = self._descriptions().to_dict("records") or [{}]
        for description, objects in zip(descriptions, members, strict=True):
            yield ElementarySet(description, index[objects])

    def to_frame(self) -> pd.DataFrame:
        """A row for each set: its description, its size and its objects."""
        sizes = {"size": self._space.sets.sizes, "objects": [list(own.objects) for own in self]}
        return pd.concat([self._descriptions(), pd.DataFrame(sizes)], axis=1)

    def __repr__(self) -> str:
        return repr(self.to_frame())


def elementary_sets(table: Source, attributes: Names | None = None) -> ElementarySets:
    """The sets of objects that are equal on the attributes (by default all)."""
    return ElementarySets(Space(table, attributes))


def generalized_decisions(table: Source, attributes: Names | None = None) -> "pd.Series[Any]":
    """For each object, the set of decisions that occur in its elementary set."""
    space = Space(table, attributes)
    decision, first = space.table.require_decision(), space.sets.split(space.classes).first
    found: list[set[Any]] = [set() for _ in range(len(space.sets))]
    values = decision.values[space.classes[first]].tolist()
    for block, value in zip(space.sets.block[first].tolist(), values, strict=True):
        found[block].add(value)
    by_block = np.fromiter(map(frozenset, found), object, len(found))
    return pd.Series(by_block[space.sets.block], space.table.index, name=decision.name)
