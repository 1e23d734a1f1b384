"""One attempt to prove that a working set has no cover under a given cost."""

from collections import deque
from collections.abc import Callable, Generator
from contextlib import ExitStack, closing
from typing import Literal

import numpy as np

from rsbool.arrays import Ints
from rsbool.boolean import branch, maxsat
from rsbool.boolean.branch import ALONE, Crew
from rsbool.boolean.constraints import Constraints, Variables
from rsbool.boolean.effort import SLICE
from rsbool.boolean.shrink import Part, shrink

Engine = Literal["auto", "maxsat", "branch"]
Steps = Generator[int, None, None]


HEAD_START = 3_000_000  # steps of branching before MaxSAT gets a turn; most parts need fewer
EVEN_PICKS = 22  # at this bound the two engines get equal shares of the work
MOST_LITERALS = 1_000_000  # MaxSAT would spend its whole share on loading more
PATIENCE = 2_000_000_000  # steps without a gain in which an equal share falls by half


class Proof:
    """Raises `bound` towards the least cost of a cover. On getting there it sets `cover`."""

    def __init__(
        self, variables: Variables, constraints: Constraints, engine: Engine, crew: Crew = ALONE
    ) -> None:
        self.bound = 0
        self.cover: Ints | None = None
        self.witnesses = constraints.origin  # of constraints that force the bound
        self._ceiling = 0
        self._useful_work = self._idle_work = 0  # up to the last gain, and since
        self._steps = self._run(variables, constraints, lambda part: _ENGINES[engine](part, crew))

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

    def _run(
        self, variables: Variables, constraints: Constraints, engine: Callable[[Part], Steps]
    ) -> Steps:
        forced, parts, self.witnesses = yield from shrink(variables, constraints)
        total = self.bound = variables.cost_of(forced)  # and every part's bound
        with ExitStack() as running:
            turns: deque[tuple[Part, Steps]] = deque()
            for part in parts:
                part.ceiling = self._ceiling
                turns.append((part, running.enter_context(closing(engine(part)))))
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


def _both_engines(part: Part, crew: Crew) -> Steps:
    """Share the work between the engines, each building on the bound of the other.

    Branching wins while few picks are needed and MaxSAT when many are, so the ratio of their
    shares follows the bound. MaxSAT's share falls the longer it has raised no bound.
    """
    if part.constraints.width.sum() > MOST_LITERALS:
        yield from branch.search(part, crew)
        return
    with closing(branch.search(part, crew)) as branching, closing(maxsat.search(part)) as cores:
        branched = credit = fruitless = 0.0
        while not part.settled:
            if credit < SLICE // 4:
                work = next(branching, 0)
                branched += work
                picks = part.bound / part.variables.cost.min()
                share = min(max((picks / EVEN_PICKS) ** 5, 0.02), 3)
                if branched > HEAD_START:
                    credit += work * share / (1 + fruitless / (share * PATIENCE))
            else:
                before = part.bound
                work = next(cores, 0)
                credit -= work
                fruitless = 0 if part.bound > before else fruitless + work
            yield work


_ENGINES: dict[Engine, Callable[[Part, Crew], Steps]] = {
    "auto": _both_engines,
    "maxsat": lambda part, _: maxsat.search(part),
    "branch": branch.search,
}
