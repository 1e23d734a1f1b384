"""The branch-and-bound engine: refutes one budget after another, so its bound keeps rising."""

from collections.abc import Generator

import numpy as np

from rsbool.arrays import Ints
from rsbool.boolean import endgame
from rsbool.boolean.effort import SLICE
from rsbool.boolean.endgame import MOST_PICKS, Endgame, play
from rsbool.boolean.lagrangian import raise_bound
from rsbool.boolean.node import FREE, Node, Tree, gather, plant, tightest_row
from rsbool.boolean.shrink import Part
from rsbool.jit import helper, kernel

PAUSED, REFUTED, FOUND = -1, -2, -3
STEPS_PER_NODE = 20
NODE_PACE = 0.5
ENDGAME_LEAVES = 3000  # a node with about this few leaves below it is not worth bounding


def search(part: Part) -> Generator[int, None, None]:
    """Raise the part's bound until it is settled. Yields its work."""
    cost = part.variables.cost
    cheapest = int(cost.min())
    depth = min(part.ceiling // cheapest, len(cost)) + MOST_PICKS
    tree, node = plant(part, depth, scale=max(2**28 // int(cost.max()), 1))
    end = endgame.prepare(len(part.constraints), len(cost))
    yield from _bound_root(part, tree, node)
    root_prices = tree.prices[0].copy()
    while not part.settled:
        budget = min(part.bound + cheapest, part.ceiling) - 1
        _return_to_root(tree, root_prices)
        outcome = PAUSED
        while outcome == PAUSED and part.bound <= budget < part.ceiling:
            outcome = _explore(tree, node, end, budget, SLICE)
            if outcome == REFUTED:
                part.bound = budget + 1
            elif outcome == FOUND:
                part.found(np.sort(tree.picked[: tree.n.depth]))
            yield int(node.n.work)


def _bound_root(part: Part, tree: Tree, node: Node) -> Generator[int, None, None]:
    """Converge the root's prices, at a pace that halves whenever a round gains little."""
    pace, best, scale = 1.0, 0, int(node.n.scale)
    while pace > 0.01 and not part.settled:
        bound = _price_root(tree, node, min(part.ceiling - 1, best // scale * 2 + int(part.variables.cost.max())), pace)
        if bound < best + scale * 0.02 * part.variables.cost.min():
            pace /= 2
        best = bound
        part.bound = max(part.bound, -(-bound // scale))
        yield int(node.n.work)


def _return_to_root(tree: Tree, prices: Ints) -> None:
    tree.closed_at[:], tree.is_picked[:], tree.prices[0] = FREE, 0, prices
    tree.n.depth = tree.n.spent = 0


@kernel
def _price_root(tree: Tree, node: Node, budget: int, pace: float) -> int:
    node.n.work = 0
    gather(tree, node)
    return raise_bound(node, tree.prices[0], budget, 2 * STEPS_PER_NODE, pace)


@kernel
def _explore(tree: Tree, node: Node, end: Endgame, budget: int, allowance: int) -> int:
    """Depth-first search for a cover within `budget`: first with a variable, then without it.

    Invariant: if such a cover exists, one agrees with the current path or with a branch still
    to come. After FOUND it is `tree.picked[:tree.n.depth]`; after PAUSED, call again.
    """
    node.n.work = 0
    while node.n.work < allowance:
        tree.n.nodes += 1
        verdict = _examine(tree, node, end, budget - tree.n.spent)
        if verdict == FOUND:
            return FOUND
        if verdict != REFUTED:
            _pick(tree, verdict)
        elif tree.n.depth:
            _exclude_last_pick(tree)
        else:
            return REFUTED
    return PAUSED


@helper
def _examine(tree: Tree, node: Node, end: Endgame, budget: int) -> int:
    """FOUND, REFUTED, or the variable to branch on."""
    if budget < 0 or not gather(tree, node):
        return REFUTED
    if node.n.rows == 0:
        return FOUND
    picks = budget // node.n.cheapest
    if node.n.most_need > picks:
        return REFUTED
    for v in range(node.n.variables + 1):
        node.rank[v] = v
    row, width = tightest_row(node, node.rank)
    if width == node.need[row]:
        return int(node.variable[node.low[node.start[row]]])
    if node.n.most_need == 1 and (
        picks <= 2 or (picks <= MOST_PICKS and float(width) ** (picks - 1) <= ENDGAME_LEAVES)
    ):
        count = play(end, node, budget)
        for position in range(count):
            _pick(tree, node.variable[end.picked[position]])
        return FOUND if count else REFUTED
    prices = tree.prices[tree.n.depth]
    slack = budget * node.n.scale - raise_bound(node, prices, budget, STEPS_PER_NODE, NODE_PACE)
    if slack < 0:
        return REFUTED
    return _most_promising(tree, node, slack)


@helper
def _most_promising(tree: Tree, node: Node, slack: int) -> int:
    """Exclude the variables that would lift the bound by more than `slack`; of the others in the
    tightest row, the one of least reduced cost."""
    for v in range(node.n.variables):
        affordable = node.reduced[v] <= slack
        node.rank[v + 1] = node.rank[v] + affordable
        if not affordable:
            tree.closed_at[node.variable[v]] = tree.n.depth
    row, width = tightest_row(node, node.rank)
    if width < node.need[row]:
        return REFUTED
    best = node.low[node.start[row]]
    for r in range(node.start[row], node.start[row + 1]):
        for v in range(node.low[r], node.high[r]):
            if node.reduced[v] < node.reduced[best]:
                best = v
    return int(node.variable[best])


@helper
def _pick(tree: Tree, v: int) -> None:
    depth = tree.n.depth
    tree.picked[depth], tree.closed_at[v], tree.is_picked[v] = v, depth, 1
    tree.row_count[depth + 1] = tree.row_count[depth]
    for position in range(tree.row_count[depth]):
        tree.rows[depth + 1, position] = tree.rows[depth, position]
        tree.prices[depth + 1, position] = tree.prices[depth, position]
    tree.n.spent += tree.cost[v]
    tree.n.depth += 1


@helper
def _exclude_last_pick(tree: Tree) -> None:
    """Go up one level. The variable picked there stays closed."""
    tree.n.depth -= 1
    for v in range(len(tree.cost)):
        if tree.closed_at[v] > tree.n.depth:
            tree.closed_at[v] = FREE
    picked = tree.picked[tree.n.depth]
    tree.is_picked[picked] = 0
    tree.n.spent -= tree.cost[picked]
