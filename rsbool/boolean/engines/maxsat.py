"""The MaxSAT engine: core-guided search (OLL) on an incremental PySAT solver.

PySAT's RC2 runs to the end or not at all. This one stops after any slice of conflicts with
a proven bound, and goes on later.
"""

from collections.abc import Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import numpy as np
from pysat.card import ITotalizer
from pysat.solvers import Solver

from rsbool.boolean.effort import SLICE
from rsbool.boolean.encoding import CnfEncoder
from rsbool.boolean.presolve import Part

# CaDiCaL keeps to a conflict budget; Glucose looks at it only when it restarts.
SAT_SOLVER = "cadical153"
CONFLICTS_PER_SLICE = 1000
CONFLICTS_TO_MINIMISE = 300  # spent on trying to drop one literal from a core


def search(part: Part) -> Generator[int, None, None]:
    """Raise the part's bound until it is settled. Yields its work."""
    # On the main thread PySAT takes over SIGINT and does not give it back; elsewhere it leaves
    # signals alone.
    with ThreadPoolExecutor(1) as thread, ExitStack() as resources:
        steps = _CoreSearch(part, resources).run()
        while work := thread.submit(_take_slice, steps).result():
            yield work


def _take_slice(steps: Iterator[int]) -> int:
    work = 0
    for step in steps:
        work += step
        if work >= SLICE:
            break
    return work


class _CoreSearch:
    """Invariant: a cover costs `paid` plus at least the weights of the assumptions it breaks."""

    def __init__(self, part: Part, resources: ExitStack) -> None:
        self.part = part
        self.resources = resources
        self.solver = resources.enter_context(Solver(name=SAT_SOLVER))
        self.encoder = CnfEncoder(len(part.variables))
        self.weights = {-v: cost for v, cost in enumerate(part.variables.cost.tolist(), 1)}
        self.sums: dict[int, tuple[ITotalizer, int]] = {}  # assumption -> "at most so many"
        self.paid = 0
        self.propagations = 0
        self.conflicts = 0

    def run(self) -> Iterator[int]:
        for clause in self.encoder.clauses(self.part.constraints):
            self.solver.add_clause(clause)
            yield 1000 + 30 * len(clause)
        # Relaxing cores only when no disjoint one is left keeps them small.
        waiting: list[tuple[list[int], int]] = []
        while not self.part.settled:
            satisfiable = None
            while satisfiable is None:
                satisfiable = yield from self._solve(list(self.weights), CONFLICTS_PER_SLICE)
            if not satisfiable:
                core = yield from self._minimised(self.solver.get_core())
                waiting.append((core, self._pay_for(core)))
                continue
            self._offer_model()
            for core, weight in waiting:
                yield self._relax(core, weight)
            waiting.clear()

    def _solve(self, assumptions: list[int], conflicts: int) -> Generator[int, None, bool | None]:
        self.solver.conf_budget(conflicts)
        answer: bool | None = self.solver.solve_limited(assumptions)
        totals = self.solver.accum_stats()
        work = 60 * (totals["propagations"] - self.propagations) + 30 * len(assumptions) + 5000
        work += 10_000 * (totals["conflicts"] - self.conflicts)
        self.propagations, self.conflicts = totals["propagations"], totals["conflicts"]
        yield work
        return answer

    def _minimised(self, core: list[int]) -> Generator[int, None, list[int]]:
        needed: list[int] = []
        while core and len(core) + len(needed) > 1:
            literal = core.pop()
            if (yield from self._solve(needed + core, CONFLICTS_TO_MINIMISE)) is False:
                smaller = set(self.solver.get_core())
                core = [other for other in core if other in smaller]
            else:
                needed.append(literal)
        return needed + core

    def _pay_for(self, core: list[int]) -> int:
        """One assumption of a core must break, so its least weight moves into the bound."""
        weight: int = min(self.weights[literal] for literal in core)
        for literal in core:
            self.weights[literal] -= weight
            if not self.weights[literal]:
                del self.weights[literal]
        self.paid += weight
        self.part.bound = max(self.part.bound, self.paid)
        return weight

    def _relax(self, core: list[int], weight: int) -> int:
        """Charge for a second broken assumption of the core, and for one more of each sum."""
        for literal in core:
            if literal in self.sums:
                total, most = self.sums[literal]
                if len(total.rhs) <= most + 1 < len(total.lits):
                    total.increase(ubound=most + 1, top_id=self.encoder.top)
                    self._add(total, total.cnf.clauses[len(total.cnf.clauses) - total.nof_new :])
                self._assume_at_most(total, most + 1, weight)
        if len(core) == 1:
            self.solver.add_clause([-core[0]])
        else:
            broken = [-literal for literal in core]
            total = ITotalizer(broken, ubound=1, top_id=self.encoder.top)
            self._add(self.resources.enter_context(total), total.cnf.clauses)
            self._assume_at_most(total, 1, weight)
        return 10_000 * len(core)

    def _add(self, total: ITotalizer, clauses: list[list[int]]) -> None:
        self.encoder.top = max(self.encoder.top, total.top_id)
        self.solver.append_formula(clauses)

    def _assume_at_most(self, total: ITotalizer, most: int, weight: int) -> None:
        if most < len(total.lits):
            literal = -total.rhs[most]
            self.sums[literal] = total, most
            self.weights[literal] = self.weights.get(literal, 0) + weight

    def _offer_model(self) -> None:
        cover = np.flatnonzero(np.array(self.solver.get_model()[: len(self.part.variables)]) > 0)
        if self.part.variables.cost_of(cover) < self.part.ceiling:
            self.part.found(cover)
