"""The discernibility matrix, held implicitly in memory linear in the table."""

from fractions import Fraction
from functools import cached_property
from typing import Any, get_args

import numpy as np
import pandas as pd

from rsbool.arrays import Ints
from rsbool.discernibility.labels import Preserve, checked_beta, labels_for
from rsbool.discernibility.partition import Partition, sorted_by
from rsbool.errors import InputError, TooLargeError
from rsbool.notebook import card
from rsbool.table.decision_table import DecisionTable
from rsbool.table.names import Names, positions
from rsbool.wording import counted, listed

MOST_FRAME_OBJECTS = 1000


class Discernibility:
    """For each pair of objects with different labels, the attributes on which they differ.

    `preserve` chooses the labels: "decision" (the default), "generalized" (the set of decisions in
    the object's elementary set), "positive-region" (the decision if that is certain, else one
    common label; the default for `beta` < 1) or "objects" (the elementary set; the default with no
    decision). `attributes` cuts the table down first. A missing value is one more value.
    """

    def __init__(
        self,
        table: DecisionTable,
        preserve: Preserve | None = None,
        *,
        attributes: Names | None = None,
        beta: float | Fraction = 1,
        missing: str = "value",
    ) -> None:
        if not isinstance(table, DecisionTable):
            raise InputError(
                f"expected a DecisionTable; got {type(table).__name__}. "
                "Build one with read_table or DecisionTable.from_frame"
            )
        if missing != "value":
            raise InputError(f"missing must be 'value'; got {missing!r}")
        self.table = table
        self.missing = missing
        self.beta = checked_beta(beta)
        self.preserve = _checked_preserve(preserve, table, self.beta)
        self.attributes, self.codes = table.attributes, table.codes
        if attributes is not None:
            kept = sorted(set(positions(table.names, attributes, "attribute")))
            self.attributes = tuple(table.attributes[position] for position in kept)
            self.codes = table.codes[kept] if len(kept) < len(table.codes) else table.codes

    @property
    def names(self) -> list[str]:
        return [attribute.name for attribute in self.attributes]

    @cached_property
    def rows(self) -> Ints:
        """The codes by object, then attribute; in bytes if they fit, which caches better."""
        small = all(attribute.code_count <= 256 for attribute in self.attributes)
        return self.codes.T.astype(np.uint8 if small else np.int32, order="C")

    @cached_property
    def sets(self) -> Partition:
        """The elementary sets of all the attributes."""
        return Partition.by(self.codes)

    @cached_property
    def labels(self) -> Ints:
        if self.preserve == "decision":
            return self.table.classes
        return labels_for(self.preserve, self.sets, self.table.classes, self.beta)

    @cached_property
    def objects(self) -> Ints:
        """All objects, in order of label."""
        return sorted_by(self.labels, np.arange(len(self.table), dtype=np.int32))

    @cached_property
    def distinct_objects(self) -> Ints:
        """One of each set of objects with equal values and label, in order of label."""
        cells = self.cells if self.preserve == "decision" else self.sets
        return (
            self.objects if len(cells) == len(self.table) else sorted_by(self.labels, cells.first)
        )

    @cached_property
    def cells(self) -> Partition:
        """The elementary sets divided by decision."""
        return self.sets.split(self.table.classes)

    @property
    def consistent(self) -> bool:
        """Whether objects with equal values always have the same decision."""
        return len(self.cells) == len(self.sets)

    @cached_property
    def contradictions(self) -> int:
        """How many pairs have equal values and different decisions."""
        return 0 if self.consistent else self.sets.pairs - self.cells.pairs

    @cached_property
    def pair_count(self) -> int:
        """How many pairs must be discerned: the clauses of the discernibility function."""
        sizes = np.bincount(self.labels)
        differently_labelled = int(sizes @ (len(self.table) - sizes)) // 2
        return differently_labelled - (self.contradictions if self.preserve == "decision" else 0)

    def pairs_left_by(self, blocks: Partition) -> int:
        """How many of those pairs share a block of a partition coarser than `sets`."""
        inseparable = self.contradictions if self.preserve == "decision" else 0
        return blocks.mixed_pairs(self.labels) - inseparable

    @property
    def notes(self) -> tuple[str, ...]:
        """The table's notes and, where it matters, which definition is in use."""
        if self.consistent:
            return self.table.notes
        beta = f", beta={float(self.beta):g}" if self.beta < 1 else ""
        return (
            *self.table.notes,
            f"The table is inconsistent ({counted(self.contradictions, 'pair')} with equal values "
            f"and different decisions); this result uses preserve={self.preserve!r}{beta}.",
        )

    def take(self, rows: Ints) -> "Discernibility":
        """The matrix, with the same settings, of the objects at these positions."""
        return self.of(self.table.take(rows))

    def of(self, table: DecisionTable) -> "Discernibility":
        """The matrix, with the same settings, of another table with these attributes."""
        return Discernibility(
            table, self.preserve, attributes=self.names, beta=self.beta, missing=self.missing
        )

    def row_labels(self, objects: Any) -> list[Any]:
        return list(self.table.index[np.asarray(objects)].tolist())

    def to_frame(self) -> pd.DataFrame:
        """The matrix itself: a tuple of attribute names for each pair with different labels
        (empty if they contradict each other), and None for the other pairs."""
        count = len(self.table)
        if count > MOST_FRAME_OBJECTS or count**2 * len(self.attributes) > 10**8:
            raise TooLargeError(
                f"the matrix of {count:,} objects and {len(self.attributes):,} attributes has "
                f"{count**2:,} cells; to_frame takes at most {MOST_FRAME_OBJECTS:,} objects and "
                "100 million names"
            )
        names = np.array(self.names, object)
        cells = np.full((count, count), None)
        for x in range(count):
            differs = self.rows[:x] != self.rows[x]
            for y in np.flatnonzero(self.labels[:x] != self.labels[x]):
                cells[x, y] = cells[y, x] = tuple(names[differs[y]])
        return pd.DataFrame(cells, self.table.index, self.table.index)

    def __repr__(self) -> str:
        return (
            f"Discernibility of {self.table.name}: {counted(self.pair_count, 'pair')} on "
            f"{counted(len(self.attributes), 'attribute')}, preserve={self.preserve!r}"
        )

    def _repr_html_(self) -> str:
        first = self.take(np.arange(min(len(self.table), 12))) if len(self.table) > 12 else self
        cells = first.to_frame().map(lambda names: "" if names is None else listed(names, 4) or "∅")
        return card(
            repr(self), cells, ["As if there were only the first 12 objects."] * (first is not self)
        )


Source = DecisionTable | Discernibility


def as_matrix(source: Source) -> Discernibility:
    return source if isinstance(source, Discernibility) else Discernibility(source)


def _checked_preserve(preserve: Preserve | None, table: DecisionTable, beta: Fraction) -> Preserve:
    if preserve is None:
        preserve = "positive-region" if beta < 1 else "decision" if table.decision else "objects"
    if preserve not in get_args(Preserve):
        raise InputError(
            f"preserve must be one of {', '.join(get_args(Preserve))}; got {preserve!r}"
        )
    if beta < 1 and preserve != "positive-region":
        raise InputError(f"beta below 1 goes with preserve='positive-region', not {preserve!r}")
    if table.decision is None and preserve != "objects":
        raise InputError(f"preserve={preserve!r} needs a decision, and this table has none")
    return preserve
