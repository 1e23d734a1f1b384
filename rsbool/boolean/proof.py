"""One attempt to prove that a working set has no cover under a given cost."""

from collections.abc import Callable, Generator
from contextlib import ExitStack, closing
from dataclasses import dataclass
from typing import Literal

import numpy as np

from rsbool.arrays import Ints
from rsbool.boolean import branch, maxsat
from rsbool.boolean.constraints import Constraints, Variables
from rsbool.boolean.shrink import Part, shrink

Engine = Literal["auto", "maxsat", "branch"]
Steps = Generator[int, None, None]


@dataclass
class Proof:
    """Advance `steps()` to raise `bound`. If it ends below `ceiling`, `cover` costs that much."""

    variables: Variables
    constraints: Constraints
    bound: int
    ceiling: int
    engine: Engine
    cover: Ints | None = None

    def steps(self) -> Steps:
        """Yields its work."""
        forced, parts = yield from shrink(self.variables, self.constraints)
        total = self.variables.cost_of(forced)  # with every part's bound
        with ExitStack() as running:
            turns = []
            for part in parts:
                part.ceiling = self.ceiling - total
                turns.append((part, running.enter_context(closing(_ENGINES[self.engine](part)))))
            while turns and total < self.ceiling:
                part, search = turns.pop(0)
                others = total - part.bound
                part.ceiling = min(part.ceiling, self.ceiling - others)
                work = next(search, 0)
                total = others + part.bound
                self.bound = max(self.bound, min(total, self.ceiling))
                if not part.settled:
                    turns.append((part, search))
                yield work
        self.bound = max(self.bound, min(total, self.ceiling))
        if total < self.ceiling:
            covers = [part.original[part.cover] for part in parts]
            self.cover = np.sort(np.concatenate([forced, *covers]))


def _both_engines(part: Part) -> Steps:
    """Share the work between the engines, each building on the bound of the other.

    Branching wins while few picks are needed and MaxSAT when many are, so the ratio of their
    shares follows the bound.
    """
    with closing(branch.search(part)) as branching, closing(maxsat.search(part)) as cores:
        credit = -HEAD_START
        while not part.settled:
            if credit <= 0:
                work = next(branching, 0)
                picks = part.bound / part.variables.cost.min()
                credit += work * min(max((picks / EVEN_PICKS) ** 3, 0.05), 10)
            else:
                work = next(cores, 0)
                credit -= work
            yield work


HEAD_START = 1_000_000
EVEN_PICKS = 20

_ENGINES: dict[Engine, Callable[[Part], Steps]] = {
    "auto": _both_engines,
    "maxsat": maxsat.search,
    "branch": branch.search,
}
