"""A problem with groups that are required, forbidden, or free of cost."""

import numpy as np

from rsbool.arrays import Flags, Ints
from rsbool.boolean.bits import packed
from rsbool.boolean.constraints import Clauses, Constraints, Problem, Variables
from rsbool.boolean.effort import Effort


class Restricted:
    """A required group must hold a chosen variable, and a forbidden one must not. The variables
    of groups that cost nothing count as chosen without being in the choice.

    The problem must be satisfiable without the forbidden groups.
    """

    def __init__(self, problem: Problem, costs: Ints, required: Flags, forbidden: Flags) -> None:
        self._problem, self._forbidden = problem, forbidden
        group = problem.variables.group
        self.variables = Variables(group, np.where(costs > 0, costs, max(costs.max(initial=0), 1)))
        self.free = np.flatnonzero(((costs == 0) & ~forbidden)[group])
        bounds = np.searchsorted(group, np.arange(len(costs) + 1)).astype(np.int32)
        one_group = np.flatnonzero(required)[:, None] == np.arange(len(costs))
        demand, origin = (
            np.ones(len(one_group), np.int32),
            np.full((len(one_group), 2), -1, np.int32),
        )
        self._required = Constraints(
            bounds[:-1] * one_group, bounds[1:] * one_group, demand, origin
        )

    @property
    def scan_work(self) -> int:
        return self._problem.scan_work

    def tightest(self, limit: int, effort: Effort) -> Clauses:
        """Those that no free variable is in. The others come up as they are violated."""
        found, count = self._problem.tightest(limit, effort), len(self.variables)
        free, allowed = np.isin(np.arange(count), self.free), ~self._forbidden[self.variables.group]
        kept = ~(found.words & packed(free[None])).any(axis=1)
        return Clauses(
            found.words[kept] & packed(allowed[None]), found.demand[kept], found.origin[kept]
        )

    def violated(self, choice: Ints, limit: int, effort: Effort) -> Constraints:
        choice = np.union1d(choice, self.free)
        violated = self._problem.violated(choice, limit, effort)
        return self._reduced(Constraints.join([self._required.violated_by(choice), violated]))

    def needs(self, choice: Ints, variable: int, effort: Effort) -> Constraints:
        choice = np.union1d(choice, self.free)
        violated = self._required.violated_by(choice[choice != variable])
        return self._reduced(violated or self._problem.needs(choice, variable, effort))

    def _reduced(self, constraints: Constraints) -> Constraints:
        hit = constraints.hit_by(self.free)
        return constraints.only(~hit & ~self._forbidden, constraints.demand - hit.sum(axis=1))
