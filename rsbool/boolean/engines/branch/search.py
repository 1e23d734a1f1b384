"""The branch-and-bound engine: refutes one budget after another, so its bound keeps rising."""

from contextlib import closing
from functools import partial

from rsbool.boolean.effort import SLICE, Steps
from rsbool.boolean.engines.branch import lagrangian
from rsbool.boolean.engines.branch.path import PAUSED, ROOT
from rsbool.boolean.engines.branch.range_tree import MOST_VARIABLES, RangeTree
from rsbool.boolean.engines.branch.team import ALONE, Attempt, Workers
from rsbool.boolean.presolve import Part

QUICK_SIMPLEX = 12_000_000  # rows times variables times picks


def is_large(part: Part) -> bool:
    """Whether the simplex method would keep the first bound waiting."""
    picks = part.ceiling // int(part.variables.cost.min())
    return len(part.variables) * len(part.constraints) * picks > QUICK_SIMPLEX


def search(part: Part, workers: Workers = ALONE) -> Steps:
    """Raise the part's bound until it is settled, or as far as a part of its size allows."""
    if is_large(part) or len(part.variables) > MOST_VARIABLES:
        yield from lagrangian.raise_bound(part)
        part.relaxed = True
    if len(part.variables) > MOST_VARIABLES or part.settled:
        return
    part.tallest = max(part.tallest, part.ceiling)
    # A tree may travel to a cluster, so its part holds no state.
    new_tree = partial(
        RangeTree, Part(part.variables, part.constraints, part.original), part.tallest
    )
    tree, typical_cost = new_tree(), int(part.variables.cost.mean())
    tree.start(ROOT, part.ceiling - 1, root_only=True)
    while tree.outcome == PAUSED:
        work = tree.advance(SLICE)
        part.bound = max(part.bound, tree.bound)
        yield work
    part.relaxed = True
    while not part.settled:
        budget = min(part.bound + typical_cost, part.ceiling) - 1
        with closing(Attempt(tree, new_tree, budget, workers, part.tree_state())) as attempt:
            part.tree_state = partial(getattr, attempt, "state")
            while part.bound <= budget < part.ceiling:
                work = attempt.advance()
                if attempt.cover is not None:
                    part.found(attempt.cover)
                elif attempt.refuted:
                    part.bound = budget + 1
                yield work
        part.tree_state = lambda: None
