"""The kernels of branch and bound: depth-first search of one subtree."""

from rsbool.boolean.engines.branch.endgame import MOST_PICKS, Endgame, try_last_picks
from rsbool.boolean.engines.branch.lagrangian import SHORT_MEMORY, is_affordable, tighten
from rsbool.boolean.engines.branch.node import FREE, Node, Tree, gather, tightest_row
from rsbool.jit import helper, kernel

PAUSED, REFUTED, FOUND = -1, -2, -3
STEPS_PER_NODE = 16
STEPS_AT_ROOT = 40
ENDGAME_LEAVES = 4000  # a node with about this few leaves below it is not worth bounding


@kernel
def price_root(tree: Tree, node: Node, budget: int, memory: int) -> int:
    node.n.work = 0
    gather(tree, node)
    return tighten(node, tree.prices[0], tree.shares[0], budget, STEPS_AT_ROOT, memory)


@kernel
def explore(tree: Tree, node: Node, end: Endgame, budget: int, allowance: int) -> int:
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
        elif verdict == REFUTED and tree.n.depth > tree.n.floor:
            _exclude_last_pick(tree)
        else:
            return verdict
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
    row, width, literals = tightest_row(node)
    if width == node.need[row]:
        return int(node.variable[node.low[node.start[row]]])
    # Below the first pick, rows of about half the mean width are left to branch on.
    leaves = width * (literals / node.n.rows / 2) ** (min(picks, MOST_PICKS) - 2)
    if node.n.most_need == 1 and picks <= MOST_PICKS and (picks <= 2 or leaves <= ENDGAME_LEAVES):
        count = try_last_picks(end, node, budget)
        for position in range(count):
            _pick(tree, node.variable[end.picked[position]])
        return FOUND if count else REFUTED
    depth = tree.n.depth
    slack = tighten(
        node, tree.prices[depth], tree.shares[depth], budget, STEPS_PER_NODE, SHORT_MEMORY
    )
    return REFUTED if slack < 0 else _most_promising(tree, node, slack)


@helper
def _most_promising(tree: Tree, node: Node, slack: int) -> int:
    """Exclude the variables that the slack cannot afford, and choose among the others.

    A large share makes both branches move the bound. Lying in many narrow rows makes a pick
    shrink the node and an exclusion bring those rows close to being forced.
    """
    urgency, affordable = node.running_share, node.rank
    for v in range(node.n.variables):
        affordable[v + 1], urgency[v] = affordable[v] + is_affordable(node, v, slack), 0.0
    for c in range(node.n.rows):
        width = 0
        for r in range(node.start[c], node.start[c + 1]):
            width += affordable[node.high[r]] - affordable[node.low[r]]
        if width < node.need[c]:
            return REFUTED
        for r in range(node.start[c], node.start[c + 1]):
            urgency[node.low[r]] += 1 / width
            urgency[node.high[r]] -= 1 / width
    best, best_score, running = 0, -1.0, 0.0
    for v in range(node.n.variables):
        running += urgency[v]
        score = node.mean_share[v] * running * running
        if affordable[v + 1] == affordable[v]:
            tree.closed_at[node.variable[v]] = tree.n.depth
        elif score > best_score:
            best, best_score = v, score
    urgency[0] = 0.0
    node.n.work += 3 * node.n.ranges
    return int(node.variable[best])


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
def backtrack(tree: Tree) -> None:
    _exclude_last_pick(tree)
