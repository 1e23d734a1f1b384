"""The exact search on a discernibility function, with its costs and restrictions."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from rsbool.arrays import Ints
from rsbool.boolean.constraints import Constraints
from rsbool.boolean.effort import LimitReached
from rsbool.boolean.enumeration.on_demand import cheapest_choices
from rsbool.boolean.incumbent import Incumbent
from rsbool.boolean.pruning import prune_last_first
from rsbool.boolean.restricted import Restricted
from rsbool.discernibility.pair_problem import PairProblem
from rsbool.search.costs import Restrictions
from rsbool.search.driver import Driver
from rsbool.search.restart import mended


class Earlier(NamedTuple):
    """The answer for a table that has grown since, and the pairs that forced its bound."""

    choice: Ints
    pairs: Sequence[tuple[int, int]]


def cheapest(
    driver: Driver,
    problem: PairProblem,
    restrictions: Restrictions,
    start: Callable[[], Ints] | Earlier,
    bound: int = 0,
) -> Incumbent:
    """Improve a heuristic's choice, or an earlier one."""
    restricted = restrictions.restrict(problem)
    free = restricted.free if isinstance(restricted, Restricted) else np.zeros(0, np.int64)

    def first_answer() -> tuple[Ints, Constraints | None]:
        known = None
        problem.matrix.consistent  # noqa: B018  (for the notes, which must not delay a stop)
        if isinstance(start, Earlier):
            # Nothing of it is taken on trust: after a new row, a pair may need no discerning.
            known = problem.constraints_among(start.pairs if restrictions.plain else ())
            allowed = start.choice[~restrictions.forbidden[problem.variables.group[start.choice]]]
            choice, known = mended(restricted, allowed, known)
        else:
            choice = start()
        if len(free):
            choice = prune_last_first(restricted, np.setdiff1d(choice, free).tolist())
        return choice, known

    choice, known = driver.start(first_answer)
    cells, clique = problem.free_bound() if restrictions.plain and len(choice) > 1 else (0, None)
    best = driver.solve(restricted, choice, restrictions.in_amounts, max(bound, cells), known)
    if best.witnesses is None and best.bound == cells > 1:
        best.witnesses = clique
    if len(free):
        best.choice = restrictions.pruned(problem, [*free.tolist(), *best.choice.tolist()])
    return best


def all_cheapest(driver: Driver, problem: PairProblem, start: Callable[[], Ints]) -> Iterator[Ints]:
    """For a stream, which has no answer until the size is proven and so needs no start either."""
    best = driver.solve(problem, start())
    if best.stopped_by:
        raise LimitReached(best.stopped_by, driver.effort)
    yield from cheapest_choices(problem, best)
