"""F_s as a problem for the solver: a variable for each candidate cut."""

from collections.abc import Iterable
from decimal import Context, Decimal
from functools import cached_property
from numbers import Integral

import numpy as np

from rsbool.arrays import Ints
from rsbool.boolean.constraints import Variables
from rsbool.cuts.cut_set import Cut, CutSet, cut_on, values_below
from rsbool.discernibility.matrix import Source, as_matrix
from rsbool.discernibility.pair_problem import ALWAYS_OPEN, PairProblem
from rsbool.discernibility.partition import Partition
from rsbool.discernibility.terms import Terms
from rsbool.errors import InputError
from rsbool.table.names import positions

NOT_WITH_CUTS = "a tolerance takes the place of cuts, so use either similarity or cuts, not both"
_DECIMAL = Context(prec=40)  # the user's own context must not round a midpoint


def midpoint(below: float, above: float) -> float:
    """The middle of two values as they are written (0.15 for 0.1 and 0.2), or the upper one where
    no float lies between them. Either way below < midpoint <= above."""
    middle = float(_DECIMAL.divide(_DECIMAL.add(Decimal(repr(below)), Decimal(repr(above))), 2))
    return middle if below < middle <= above else above


class CutProblem(PairProblem):
    def __init__(self, source: Source, s: int | None = None, terms: Terms | None = None) -> None:
        matrix = as_matrix(source)
        if matrix.tolerances:
            raise InputError(NOT_WITH_CUTS)
        self.terms = terms or Terms(matrix)
        k = len(matrix.attributes)
        if s is not None and (
            isinstance(s, bool) or not isinstance(s, Integral) or not 1 <= s <= k
        ):
            raise InputError(
                f"s must be a whole number from 1 to {k}, the number of attributes; got {s!r}"
            )
        self.s = k if s is None else int(s)
        counts = [max(len(a.values) - 1, 0) if a.numeric else 0 for a in matrix.attributes]
        gates = []
        for a, attribute in enumerate(matrix.attributes):
            gates.append(np.arange(attribute.code_count - 1, dtype=np.int32))
            gates[a][counts[a] :] = ALWAYS_OPEN
            if self.terms.forbidden[a]:  # one variable that is never chosen shuts every gate
                gates[a][:], counts[a] = 0, 1
        super().__init__(matrix, Variables.in_groups(counts), gates, k - self.s + 1)

    @property
    def forced(self) -> bool:
        """Whether there is only one irreducible set, as for s = 1 under equality."""
        return self.s == 1 and self.terms.plain and not self.matrix.relation

    def cut(self, variable: int) -> Cut:
        a = self.variables.group[variable]
        attribute, code = self.matrix.attributes[a], int(variable - self.first_variable[a])
        values = attribute.values
        middle = midpoint(values.item(code), values.item(code + 1))
        return Cut(attribute.name, cut_on(attribute.name, middle, attribute.time))

    def cut_set(self, cuts: Iterable[Cut]) -> CutSet:
        """The cuts, in a set that also names the numeric attributes that have none."""
        values: dict[str, list[float]] = {a.name: [] for a in self.matrix.attributes if a.numeric}
        for name, value in cuts:
            values.setdefault(name, []).append(value)
        return CutSet(values, {a.name: a.record for a in self.matrix.attributes if a.numeric})

    def cuts_of(self, choice: Ints) -> CutSet:
        return self.cut_set(map(self.cut, choice.tolist()))

    def variables_for(self, cuts: list[Cut]) -> dict[int, Cut]:
        """The candidates that these cuts stand for, each with the first cut that does."""
        found: dict[int, Cut] = {}
        columns = positions(self.matrix.names, (cut.attribute for cut in cuts), "attribute")
        for a, cut in zip(columns, cuts, strict=True):
            attribute = self.matrix.attributes[a]
            below = values_below(attribute, cut.value)
            if 0 < below < len(attribute.values):
                variable = int(self.first_variable[a]) + below - 1
                found.setdefault(variable, Cut(attribute.name, cut.value))
        return found

    @cached_property
    def uncut_codes(self) -> dict[int, Ints]:
        """For each attribute that discerns some objects without a cut, what it shows of them."""
        shown = {}
        for a, attribute in enumerate(self.matrix.attributes):
            if self.terms.forbidden[a]:
                continue
            if not attribute.numeric:
                shown[a] = self.matrix.codes[a]
            elif attribute.missing:
                shown[a] = (self.matrix.codes[a] == len(attribute.values)).astype(np.int32)
        return shown

    @cached_property
    def uncut_blocks(self) -> Partition:
        """The elementary sets of the table with no cuts."""
        shown = np.array(list(self.uncut_codes.values()), np.int32)
        return Partition.by(shown.reshape(len(shown), len(self.matrix.table)))

    @property
    def notes(self) -> tuple[str, ...]:
        pairs = self.matrix.pair_count if self.uncut_codes and not self.matrix.relation else 0
        left = self.matrix.pairs_left_by(self.uncut_blocks) if pairs else 0
        if left == pairs:
            return (*self.matrix.notes, *self.terms.notes)
        share = (pairs - left) * 1000 // pairs / 10  # rounded down, so that 100% means all
        return (
            *self.matrix.notes,
            *self.terms.notes,
            f"Symbolic columns or missing values discern {share:g}% of the {pairs:,} pairs "
            f"without any cut ({f'all but {left:,}' if left else 'all of them'}).",
        )


def candidate_cuts(table: Source) -> CutSet:
    """The cuts midway between neighbouring distinct values of each numeric attribute."""
    problem = CutProblem(table)
    return problem.cuts_of(np.arange(len(problem.variables)))
