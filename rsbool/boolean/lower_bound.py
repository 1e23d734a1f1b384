"""One attempt to prove that a working set has no cover under a given cost."""

from collections import deque
from collections.abc import Callable
from contextlib import ExitStack, closing

import numpy as np

from rsbool.arrays import Ints
from rsbool.boolean.constraints import Constraints, Variables
from rsbool.boolean.effort import Steps
from rsbool.boolean.presolve import Part, presolve

Prover = Callable[[Part], Steps]  # raises a part's bound until it is settled


class Proof:
    """Raises `bound` towards the least cost of a cover. On getting there it sets `cover`."""

    def __init__(self, variables: Variables, constraints: Constraints, prover: Prover) -> None:
        self.bound = 0
        self.cover: Ints | None = None
        self.witnesses = constraints.origin  # of constraints that force the bound
        self._ceiling = 0
        self._useful_work = self._idle_work = 0  # up to the last gain, and since
        self._steps = self._run(variables, constraints, prover)

    def advance(self, ceiling: int) -> int:
        """Do a slice of work, and say how much. The bound stops at `ceiling`, which may fall."""
        self._ceiling = ceiling
        before, work = self.bound, next(self._steps, 0)
        self.bound = min(self.bound, ceiling)
        self._idle_work += work
        if self.bound > before or not self.bound:
            self._useful_work, self._idle_work = self._useful_work + self._idle_work, 0
        return work

    @property
    def well_under_way(self) -> bool:
        """Whether the bound has had the time to settle."""
        return self._idle_work > self._useful_work // 2

    def close(self) -> None:
        self._steps.close()

    def _run(self, variables: Variables, constraints: Constraints, prover: Prover) -> Steps:
        forced, parts, self.witnesses = yield from presolve(variables, constraints)
        total = self.bound = variables.cost_of(forced)  # and every part's bound
        with ExitStack() as running:
            turns: deque[tuple[Part, Steps]] = deque()
            for part in parts:
                part.ceiling = self._ceiling
                turns.append((part, running.enter_context(closing(prover(part)))))
            while turns and total < self._ceiling:
                part, search = turns.popleft()
                others = total - part.bound
                part.ceiling = min(part.ceiling, self._ceiling - others)
                work = next(search, 0)
                total = self.bound = others + part.bound
                if not part.settled:
                    turns.append((part, search))
                yield work
        if total < self._ceiling:
            covers = [part.original[part.cover] for part in parts]
            self.cover = np.sort(np.concatenate([forced, *covers]))
