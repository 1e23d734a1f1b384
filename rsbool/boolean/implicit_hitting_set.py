"""The implicit hitting set algorithm: an anytime search for a cheapest choice.

Local search and an exact engine take turns on a working set of constraints. Each cover that
either finds is checked against the problem: it is a better answer, or it yields constraints.
The working set is part of the problem, so a bound on it is a bound on the problem.
"""

import numpy as np

from rsbool.boolean.constraints import Constraints, Problem
from rsbool.boolean.effort import SLICE
from rsbool.boolean.engines.local.search import LocalSearch
from rsbool.boolean.incumbent import Incumbent
from rsbool.boolean.lower_bound import Proof, Prover
from rsbool.boolean.pruning import prune

FIRST_TURN = 1_000_000  # steps; later turns grow with the work done
BATCH = 50  # constraints added for one failed cover
NEAR = 0.6  # with the bound below this share of the cost, local search gets most of the work


class ImplicitHittingSet:
    def __init__(
        self, problem: Problem, best: Incumbent, prover: Prover, random: np.random.Generator
    ) -> None:
        self.problem, self.best, self.effort, self.prover = problem, best, best.effort, prover
        self.local = LocalSearch(problem.variables, best.choice, random)
        self.proof: Proof | None = None
        self.proof_is_stale = False  # its constraints are known to have too cheap a cover

    def run(self, known: Constraints | None) -> None:
        """Until the incumbent is proven. `known` are constraints to begin the working set with."""
        try:
            nothing = self.best.choice[:0]
            self.local.add(known or self.problem.violated(nothing, 4 * BATCH, self.effort))
            if known:  # they may well prove what they proved before
                self._try_to_prove(FIRST_TURN)
            while not self.best.proven:
                self._take_turns(max(FIRST_TURN, self.effort.steps // 4))
        finally:
            self._drop_proof()
            self.best.working_set = self.local.constraints

    def _take_turns(self, turn: int) -> None:
        if self.best.bound < NEAR * self.best.cost:
            self._search_locally(turn)
            self._try_to_prove(turn // 2)
            return
        # The fewer sizes are left to try, the less local search can gain.
        gap = (self.best.cost - self.best.bound) / self.problem.variables.cost.min()
        stalled = self._search_locally(max(FIRST_TURN, int(turn * min(gap / 6, 1) ** 2)))
        self._try_to_prove(turn if stalled else turn // 4)

    def _search_locally(self, patience: int) -> bool:
        """Look for cheaper covers; whether it went `patience` steps without finding any."""
        until, idle = self.effort.steps + 4 * patience, 0
        while not self.best.proven and idle < patience and self.effort.steps < until:
            found, work = self.local.find_cover(self.best.cost, min(patience, SLICE))
            self.effort.spend(work)
            idle = 0 if found else idle + work
            if found:
                self._check_cover()
        return idle >= patience

    def _check_cover(self) -> None:
        self.proof_is_stale = True
        choice = self.local.choice
        violated = self.problem.violated(choice, BATCH, self.effort)
        if len(violated):
            self.local.add(violated)
            return
        choice = prune(self.problem, choice, self.local.spare.tolist(), self.effort)
        self.best.improve(choice, self.problem.variables.cost_of(choice))

    def _try_to_prove(self, steps: int) -> None:
        best = self.best
        # A stale proof cannot finish, but one that has just begun will at least give a bound.
        if self.proof is None or (
            self.proof_is_stale and (self.proof.well_under_way or self.proof.bound >= best.cost - 1)
        ):
            self._drop_proof()
            self.proof = Proof(self.problem.variables, self.local.constraints, self.prover)
            self.proof_is_stale = False
        until = self.effort.steps + steps
        while not best.proven and self.effort.steps < until:
            work = self.proof.advance(best.cost)
            if self.proof.bound > best.bound:
                best.raise_bound(self.proof.bound, self.proof.witnesses)
            if self.proof.cover is not None:
                self.local.move_to(self.proof.cover)
                self._drop_proof()
                return
            self.effort.spend(work)

    def _drop_proof(self) -> None:
        if self.proof:
            self.proof.close()
        self.proof = None
