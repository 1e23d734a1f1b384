"""A monotone formula that is written out."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from typing import Any, Generic, TypeVar

import numpy as np
from pysat.formula import CNF, WCNF

from rsbool.arrays import Ints
from rsbool.boolean.absorb import absorb
from rsbool.boolean.bit_clauses import as_clauses, as_words
from rsbool.boolean.constraints import Clauses, Constraints, Variables
from rsbool.boolean.effort import Effort
from rsbool.boolean.encoding import Clause, CnfEncoder, Size, written_size
from rsbool.boolean.enumeration.mmcs import HittingSets, named_sets
from rsbool.boolean.enumeration.on_demand import irreducible_choices
from rsbool.errors import TooLargeError
from rsbool.wording import counted, listed

MOST_LITERALS = 50_000_000
MOST_CLAUSES = 5_000_000
SHOWN = 40

Implicant = TypeVar("Implicant")


@dataclass(frozen=True, eq=False, repr=False)
class Formula(Generic[Implicant]):
    """A monotone Boolean formula, from `reduct_formula` or `cut_formula`.

    It is a conjunction of clauses and at-least constraints over positive literals, and `len`
    counts those. The searches never write one out; it is for reading, and for other solvers.

    Attributes
    ----------
    variables : sequence
        Attribute names or cuts. Literal v + 1 of the CNF stands for `variables[v]`; any higher
        literals are auxiliary.
    size : Size
        The numbers of `variables`, `clauses` and `literals` of the CNF.

    Examples
    --------
    >>> formula = rb.reduct_formula(rb.load_example("nguyen"))
    >>> len(formula), formula.variables
    (33, ['a1', 'a2', 'a3'])
    """

    variables: Sequence[Any]
    weights: Variables
    constraints: Constraints
    implicant: Callable[[Iterable[Any]], Implicant]

    def __len__(self) -> int:
        return len(self.constraints)

    def absorb(self) -> Formula[Implicant]:
        """Drop the constraints that a tighter one implies.

        Returns
        -------
        Formula
            The same function.

        Examples
        --------
        >>> print(rb.reduct_formula(rb.load_example("nguyen")).absorb())
        (a2) &
        (a1 | a3)
        """
        return replace(self, constraints=Effort().finish(absorb(self.constraints)))

    def prime_implicants(self) -> Iterator[Implicant]:
        """Enumerate the minimal sets of variables that make the formula true.

        Returns
        -------
        iterator
            Lazily and in no order: reducts as tuples of names, or irreducible cut sets.

        Examples
        --------
        >>> sorted(rb.reduct_formula(rb.load_example("nguyen")).prime_implicants())
        [('a1', 'a2'), ('a2', 'a3')]
        """
        constraints, count, effort = self.absorb().constraints, len(self.variables), Effort()
        if (constraints.demand == 1).all():
            batches = HittingSets(as_words(constraints, count), count).batches(effort)
            return map(self.implicant, named_sets(batches, self.variables))
        choices = irreducible_choices(Listed(self.weights, constraints), effort)
        return (self.implicant(self.variables[v] for v in choice) for choice in choices)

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
        return CnfEncoder(len(self.variables)).clauses(self.constraints)

    def to_cnf(self) -> CNF:
        """Write the formula out as clauses, up to 5 million of them and 50 million literals.

        Returns
        -------
        pysat.formula.CNF
            An at-least constraint takes auxiliary variables.

        Examples
        --------
        >>> sorted(rb.reduct_formula(rb.load_example("nguyen")).absorb().to_cnf().clauses)
        [[1, 3], [2]]
        """
        cnf = CNF()
        cnf.clauses, cnf.nv = list(self.clauses()), self.size.variables
        return cnf

    def to_wcnf(self) -> WCNF:
        """Write the search for a shortest prime implicant out as a MaxSAT instance.

        Returns
        -------
        pysat.formula.WCNF
            The clauses of `to_cnf` as hard ones, and a soft clause against each variable.

        Examples
        --------
        >>> rb.reduct_formula(rb.load_example("nguyen")).to_wcnf().soft
        [[-1], [-2], [-3]]
        """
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


@dataclass
class Listed:
    """Constraints that are written out, as a problem for the solver."""

    variables: Variables
    constraints: Constraints

    @property
    def scan_work(self) -> int:
        return self.constraints.low.size

    def tightest(self, limit: int, effort: Effort) -> Clauses:
        return as_clauses(self.violated(np.zeros(0, np.int64), limit, effort), len(self.variables))

    def violated(self, choice: Ints, limit: int, effort: Effort) -> Constraints:
        effort.spend(10 * self.constraints.low.size)
        violated = self.constraints.violated_by(choice)
        return violated[np.argsort(violated.width, kind="stable")[:limit]]

    def needs(self, choice: Ints, variable: int, effort: Effort) -> Constraints:
        return self.violated(choice[choice != variable], 1, effort)
