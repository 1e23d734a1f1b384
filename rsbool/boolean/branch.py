"""The branch-and-bound engine: refutes one budget after another, so its bound keeps rising."""

from collections.abc import Generator, Iterator

import numpy as np

from rsbool.arrays import Ints
from rsbool.boolean import endgame
from rsbool.boolean.effort import SLICE, Effort
from rsbool.boolean.endgame import MOST_PICKS, Endgame, play
from rsbool.boolean.lagrangian import is_affordable, tighten
from rsbool.boolean.node import FREE, Node, Tree, gather, plant, tightest_row
from rsbool.boolean.shrink import Part
from rsbool.jit import helper, kernel

PAUSED, REFUTED, FOUND, NARROWED = -1, -2, -3, -4
STEPS_PER_NODE = 16
STEPS_AT_ROOT = 40
ENDGAME_LEAVES = 4000  # a node with about this few leaves below it is not worth bounding


def search(part: Part) -> Generator[int, None, None]:
    """Raise the part's bound until it is settled. Yields its work."""
    tree, node, end = _prepare(part, part.ceiling)
    typical_cost = int(part.variables.cost.mean())
    yield from _bound_root(part, tree, node)
    while not part.settled:
        budget = min(part.bound + typical_cost, part.ceiling) - 1
        tree.closed_at[:], tree.is_picked[:], tree.n.depth, tree.n.spent = FREE, 0, 0, 0
        outcome = PAUSED
        while outcome == PAUSED and part.bound <= budget < part.ceiling:
            outcome = _explore(tree, node, end, budget, SLICE)
            if outcome == REFUTED:
                part.bound = budget + 1
            elif outcome == FOUND:
                part.found(np.sort(tree.picked[: tree.n.depth]))
            yield int(node.n.work)


def covers(part: Part, budget: int, effort: Effort) -> Iterator[Ints]:
    """If `budget` is the least cost: every cheapest cover, or one that swaps within groups turn
    it into."""
    tree, node, end = _prepare(part, budget)
    while (outcome := _explore(tree, node, end, budget, SLICE)) != REFUTED:
        effort.spend(int(node.n.work))
        if outcome == FOUND:
            yield np.sort(tree.picked[: tree.n.depth])
            _backtrack(tree)


def _prepare(part: Part, budget: int) -> tuple[Tree, Node, Endgame]:
    count = len(part.variables)
    tree, node = plant(part, depth=min(budget // int(part.variables.cost.min()), count) + 1)
    return tree, node, endgame.prepare(len(part.constraints), count)


def _bound_root(part: Part, tree: Tree, node: Node) -> Generator[int, None, None]:
    """Converge the root's prices, for as long as that lifts the bound by a good part of a pick."""
    cheapest, estimate, stalls = int(part.variables.cost.min()), 0.0, 0
    while stalls < 2 and not part.settled:
        budget = max(int(estimate), cheapest)
        slack, rate = _price_root(tree, node, budget), int(node.n.rate)
        part.bound = max(part.bound, budget - slack // rate)
        stalls = stalls + 1 if budget - slack / rate < estimate + 0.1 * cheapest else 0
        estimate = max(estimate, budget - slack / rate)
        yield int(node.n.work)


@kernel
def _price_root(tree: Tree, node: Node, budget: int) -> int:
    node.n.work = 0
    gather(tree, node)
    return tighten(node, tree.prices[0], tree.shares[0], budget, STEPS_AT_ROOT, True)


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
        if verdict >= 0:
            _pick(tree, verdict)
        elif verdict == REFUTED and tree.n.depth:
            _exclude_last_pick(tree)
        elif verdict != NARROWED:
            return verdict
    return PAUSED


@helper
def _examine(tree: Tree, node: Node, end: Endgame, budget: int) -> int:
    """FOUND, REFUTED, NARROWED (variables were excluded), or the variable to branch on."""
    if budget < 0 or not gather(tree, node):
        return REFUTED
    if node.n.rows == 0:
        return FOUND
    picks = budget // node.n.cheapest
    if node.n.most_need > picks:
        return REFUTED
    row, width, literals = tightest_row(node)
    if width == node.need[row]:
        return int(node.variable[node.low[node.start[row]]])
    # Below the first pick, rows of about half the mean width are left to branch on.
    leaves = width * (literals / node.n.rows / 2) ** (min(picks, MOST_PICKS) - 2)
    if node.n.most_need == 1 and picks <= MOST_PICKS and (picks <= 2 or leaves <= ENDGAME_LEAVES):
        count = play(end, node, budget)
        for position in range(count):
            _pick(tree, node.variable[end.picked[position]])
        return FOUND if count else REFUTED
    depth = tree.n.depth
    slack = tighten(node, tree.prices[depth], tree.shares[depth], budget, STEPS_PER_NODE, False)
    return REFUTED if slack < 0 else _most_promising(tree, node, slack)


@helper
def _most_promising(tree: Tree, node: Node, slack: int) -> int:
    """Exclude the variables that the slack cannot afford. Of the others, the one with the largest
    share: both picking and excluding it move the bound."""
    best, best_share = NARROWED, -1.0
    for v in range(node.n.variables):
        if not is_affordable(node, v, slack):
            tree.closed_at[node.variable[v]] = tree.n.depth
        elif best == NARROWED or node.mean_share[v] > best_share:
            best, best_share = node.variable[v], node.mean_share[v]
    return best


@helper
def _pick(tree: Tree, v: int) -> None:
    depth = tree.n.depth
    tree.picked[depth], tree.closed_at[v], tree.is_picked[v] = v, depth, 1
    tree.row_count[depth + 1] = tree.row_count[depth]
    for position in range(tree.row_count[depth]):
        tree.rows[depth + 1, position] = tree.rows[depth, position]
        tree.prices[depth + 1, position] = tree.prices[depth, position]
    for w in range(len(tree.cost)):
        tree.shares[depth + 1, w] = tree.shares[depth, w]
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


@kernel
def _backtrack(tree: Tree) -> None:
    _exclude_last_pick(tree)
