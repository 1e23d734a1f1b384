"""A monotone formula that is written out."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations, islice
from math import comb
from typing import Any, Generic, TypeVar

import numpy as np
from pysat.formula import CNF, WCNF

from rsbool.arrays import Ints
from rsbool.boolean.absorb import absorb
from rsbool.boolean.bits import packed, unpacked, words_for
from rsbool.boolean.constraints import Constraints, Variables
from rsbool.boolean.effort import Effort
from rsbool.boolean.encoding import Clause, Encoder, Size, written_size
from rsbool.boolean.hitting_sets import HittingSets
from rsbool.errors import TooLargeError
from rsbool.wording import counted, listed

MOST_LITERALS = 50_000_000
MOST_CLAUSES = 5_000_000
MOST_WORDS = 30_000_000  # of plain clauses as bit sets
SHOWN = 40

Implicant = TypeVar("Implicant")


@dataclass(frozen=True, eq=False, repr=False)
class Formula(Generic[Implicant]):
    """A conjunction of clauses and at-least constraints over positive literals.

    Literal v + 1 of the CNF stands for `variables[v]`; any higher literals are auxiliary.
    """

    variables: Sequence[Any]
    weights: Variables
    constraints: Constraints
    implicant: Callable[[Iterable[Any]], Implicant]

    def __len__(self) -> int:
        return len(self.constraints)

    def absorb(self) -> Formula[Implicant]:
        """The same function without the constraints that a tighter one implies."""
        return replace(self, constraints=Effort().finish(absorb(self.constraints)))

    def prime_implicants(self) -> Iterator[Implicant]:
        """Every minimal set of variables that makes the formula true, lazily."""
        count = len(self.variables)
        sets = HittingSets(plain_clauses(self.constraints, count), count)
        return map(self.implicant, named_sets(sets.batches(Effort()), self.variables))

    @cached_property
    def size(self) -> Size:
        """The numbers of variables, clauses and literals of the CNF."""
        return written_size(self.constraints, len(self.variables))

    def clauses(self) -> Iterator[Clause]:
        """The CNF, a clause at a time. Raises `TooLargeError` at once if it is past the limits."""
        if self.size.literals > MOST_LITERALS or self.size.clauses > MOST_CLAUSES:
            raise TooLargeError(
                f"the formula has {self.size.clauses:,} clauses and {self.size.literals:,} "
                f"literals; the limits for writing one out are {MOST_CLAUSES:,} and "
                f"{MOST_LITERALS:,}. Absorbing it first may be enough"
            )
        return Encoder(len(self.variables)).clauses(self.constraints)

    def to_cnf(self) -> CNF:
        cnf = CNF()
        cnf.clauses, cnf.nv = list(self.clauses()), self.size.variables
        return cnf

    def to_wcnf(self) -> WCNF:
        """The CNF as hard clauses, and a soft clause against each variable."""
        wcnf = WCNF()
        wcnf.hard, wcnf.nv = list(self.clauses()), self.size.variables
        for literal, cost in enumerate(self.weights.cost.tolist(), 1):
            wcnf.append([-literal], weight=cost)
        return wcnf

    def __str__(self) -> str:
        lines = [self._line(*row) for row in islice(self.constraints.rows(), SHOWN)]
        if len(self) > SHOWN:
            lines.append(f"... {len(self) - SHOWN:,} more")
        return " &\n".join(lines) or "true"

    def _line(self, ranges: list[range], demand: int) -> str:
        def either(variables: Iterable[int]) -> str:
            return listed((self.variables[v] for v in variables), SHOWN, " | ")

        if demand == 1:
            return f"({either(v for span in ranges for v in span)})"
        return f"at least {demand} of {{{'; '.join(map(either, ranges))}}}"

    def __repr__(self) -> str:
        sizes = f"{counted(len(self), 'constraint')} on {counted(len(self.variables), 'variable')}"
        return f"Formula of {sizes}\n{self}"


def plain_clauses(constraints: Constraints, variables: int) -> Ints:
    """Equivalent absorbed clauses, as rows of words. At least d of r ranges are hit exactly when
    one of every r - d + 1 is."""
    constraints = Effort().finish(absorb(constraints))
    ranges = constraints.present.sum(axis=1)
    count = sum(map(comb, ranges.tolist(), (constraints.demand - 1).tolist()))
    if count * max(words_for(variables), constraints.low.shape[1]) > MOST_WORDS:
        raise TooLargeError(
            f"enumeration needs the formula as plain clauses, and it has {count:,} of them on "
            f"{variables:,} variables; the limit is {MOST_WORDS:,} machine words"
        )
    if (constraints.demand > 1).any():
        constraints = Effort().finish(absorb(_expanded(constraints, ranges)))
    words = np.empty((len(constraints), max(words_for(variables), 1)), np.int64)
    step = 10**7 // (variables + 1) + 1
    for start in range(0, len(constraints), step):
        words[start : start + step] = packed(constraints[start : start + step].members(variables))
    return words


def _expanded(constraints: Constraints, ranges: Ints) -> Constraints:
    parts = []
    for count, demand in sorted(
        set(zip(ranges.tolist(), constraints.demand.tolist(), strict=True))
    ):
        alike = constraints[(ranges == count) & (constraints.demand == demand)]
        place = np.cumsum(alike.present, axis=1) - 1
        for left_out in combinations(range(count), demand - 1):
            parts.append(alike.only(~np.isin(place, left_out), np.ones(len(alike), np.int32)))
    return Constraints.join(parts)


def named_sets(batches: Iterable[Ints], names: Sequence[Any]) -> Iterator[tuple[Any, ...]]:
    """Rows of words as tuples of names."""
    lookup = np.fromiter(names, object, len(names))
    for batch in batches:
        sizes = np.bitwise_count(batch.view(np.uint64)).sum(axis=1)
        for size in np.unique(sizes).tolist():
            alike = unpacked(batch[sizes == size], len(names))
            members = np.flatnonzero(alike).reshape(len(alike), size) % max(len(names), 1)
            yield from map(tuple, lookup[members].tolist())
