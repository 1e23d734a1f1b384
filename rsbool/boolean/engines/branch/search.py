"""The branch-and-bound engine: refutes one budget after another, so its bound keeps rising."""

from contextlib import closing
from functools import partial

from rsbool.boolean.effort import SLICE, Steps
from rsbool.boolean.engines.branch import lagrangian
from rsbool.boolean.engines.branch.path import PAUSED, ROOT
from rsbool.boolean.engines.branch.range_tree import MOST_VARIABLES, RangeTree
from rsbool.boolean.engines.branch.team import ALONE, Attempt, Workers
from rsbool.boolean.presolve import Part

QUICK_SIMPLEX = 1_000_000  # rows times variables


def search(part: Part, workers: Workers = ALONE) -> Steps:
    """Raise the part's bound until it is settled, or as far as a part of its size allows."""
    if len(part.variables) * len(part.constraints) > QUICK_SIMPLEX:
        yield from lagrangian.raise_bound(part)
    if len(part.variables) > MOST_VARIABLES or part.settled:
        return
    new_tree = partial(RangeTree, part, part.ceiling)
    tree, typical_cost = new_tree(), int(part.variables.cost.mean())
    tree.start(ROOT, part.ceiling - 1, root_only=True)
    while tree.outcome == PAUSED:
        work = tree.advance(SLICE)
        part.bound = max(part.bound, tree.bound)
        yield work
    while not part.settled:
        budget = min(part.bound + typical_cost, part.ceiling) - 1
        with closing(Attempt(tree, new_tree, budget, workers)) as attempt:
            while part.bound <= budget < part.ceiling:
                work = attempt.advance()
                if attempt.cover is not None:
                    part.found(attempt.cover)
                elif attempt.refuted:
                    part.bound = budget + 1
                yield work
