"""A discernibility function as a problem for the solver: its clauses are made on demand."""

from collections.abc import Iterator, Sequence

import numpy as np

from rsbool.arrays import Ints, counters
from rsbool.boolean.constraints import Constraints, Variables
from rsbool.boolean.effort import SLICE, Effort
from rsbool.discernibility.matrix import Discernibility
from rsbool.discernibility.pair_scan import (
    Scan,
    View,
    advance,
    begin,
    look_through,
    write_constraints,
)
from rsbool.discernibility.partition import table_bits

ALWAYS_OPEN = -1
PARTNERS_SAMPLED = 32  # the tightest pair of an object is sought among so many
PAIRS_SAMPLED = 1024  # and the tightest constraints among so many of those


class PairProblem:
    """Discern every pair with different labels on `demand` attributes, or on all that can.

    Attribute a owns the variables of group a. `gates[a][c]` says which of them, counted from the
    group's first, tells the codes up to c from those above; it ascends, and ALWAYS_OPEN may
    follow. Reducts and cuts differ only in their gates.
    """

    def __init__(
        self,
        matrix: Discernibility,
        variables: Variables,
        gates: Sequence[Ints],
        demand: int = 1,
    ) -> None:
        self.matrix, self.variables, self.demand = matrix, variables, demand
        attributes, objects = matrix.codes.shape
        self.first_variable = np.searchsorted(variables.group, np.arange(attributes + 1))
        offset = np.cumsum([0, *(len(own) + 1 for own in gates)])
        gate = np.zeros(offset[-1], np.int32)
        for a, own in enumerate(gates):
            numbered = np.where(own == ALWAYS_OPEN, len(variables), own + self.first_variable[a])
            gate[offset[a] + 1 : offset[a + 1]] = numbered
        is_open = np.zeros(len(variables) + 1, np.bool_)
        is_open[-1] = True
        self._view = View(
            matrix.codes,
            matrix.labels,
            variables.group,
            is_open,
            np.empty(len(variables), np.int32),
            offset,
            _salts(attributes),
            np.array([len(own) and own[-1] == ALWAYS_OPEN for own in gates], np.bool_),
            gate,
            np.zeros(len(gate), np.int32),
            np.zeros(objects + 1, np.uint64),
            np.zeros((demand, objects), np.uint64),
            counters(demand=demand, chosen=0),
        )
        members, previous, enemy = np.empty((3, objects + 1), np.int32)
        self._scan = Scan(
            members,
            np.empty(1 << table_bits(objects), np.int32),
            previous,
            enemy,
            np.empty((objects + PAIRS_SAMPLED, 2), np.int32),
            np.empty(objects + PAIRS_SAMPLED, np.int64),
            counters(members=0, band=0, position=0, pairs=0, work=0),
        )

    def violated(self, choice: Ints, limit: int, effort: Effort) -> Constraints:
        self._begin(choice, self.matrix.distinct_objects, effort)
        pairs, tightness, wanted = [], [], PAIRS_SAMPLED if limit > 1 else 1
        for count in self._batches(PARTNERS_SAMPLED, wanted, effort):
            pairs.append(self._scan.pairs[:count].copy())
            tightness.append(self._scan.tightness[:count].copy())
            wanted -= count
            if wanted <= 0:
                break
        if not pairs:
            return Constraints.none(len(self.matrix.codes))
        tightest = np.unique(np.concatenate(tightness), return_index=True)[1][:limit]
        return self.constraints_of(np.concatenate(pairs)[tightest])

    def needs(self, choice: Ints, variable: int, effort: Effort) -> Constraints:
        # Only the cell that the variable used to divide can hold a pair that is now undiscerned.
        a = int(self.variables.group[variable])
        within = a, int(variable - self.first_variable[a])
        self._begin(choice[choice != variable], self.matrix.distinct_objects, effort, within)
        return self.constraints_of(self._scan.pairs[: next(self._batches(1, 1, effort), 0)].copy())

    def undiscerned(self, choice: Ints) -> Iterator[Ints]:
        """Every pair that the choice leaves undiscerned, in batches. One at a time per problem."""
        effort = Effort()
        self._begin(choice, self.matrix.objects, effort)
        for count in self._batches(0, PAIRS_SAMPLED, effort):
            yield self._scan.pairs[:count].copy()

    def constraints_of(self, pairs: Ints) -> Constraints:
        low, high = np.empty((2, len(pairs), len(self.matrix.codes)), np.int32)
        demand = np.empty(len(pairs), np.int32)
        write_constraints(self._view, pairs, low, high, demand)
        return Constraints(low, high, demand, pairs)

    def _begin(
        self, choice: Ints, objects: Ints, effort: Effort, within: tuple[int, int] = (-1, 0)
    ) -> None:
        work = look_through(self._view, choice.astype(np.int64, copy=False))
        begin(self._view, self._scan, objects, *within)
        effort.spend(work + len(objects))

    def _batches(self, sample: int, enough: int, effort: Effort) -> Iterator[int]:
        more = True
        while more:
            more = advance(self._view, self._scan, sample, enough, SLICE)
            effort.spend(int(self._scan.n.work))
            if self._scan.n.pairs:
                yield int(self._scan.n.pairs)


def _salts(count: int) -> Ints:
    """Odd multipliers for hashing; always the same, so that runs repeat."""
    return np.random.PCG64(0).random_raw(count) | np.uint64(1)
