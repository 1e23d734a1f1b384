"""The Lagrangian bound of a node.

For any prices p >= 0 on the rows, a cover costs at least

    sum of need[c] * p[c]  +  sum of min(0, reduced[v]),   reduced[v] = cost[v] - prices of v's rows

and reduced[v] more if it holds a variable with reduced[v] > 0. Prices are integers in units of
1 / scale, so the bound is exact: floating point only steers them.
"""

from rsbool.arrays import Ints
from rsbool.boolean.node import Node
from rsbool.jit import helper

MOMENTUM = 0.7
HIGHEST_PRICE = 2**31 - 1


@helper
def _evaluate(node: Node) -> int:
    """The bound at the current prices. Leaves the reduced costs in `trial`, and in `running`
    the running count of the negative ones."""
    trial, taken = node.trial, node.running
    for v in range(node.n.variables + 1):
        trial[v] = 0
    bound = 0
    for c in range(node.n.rows):
        price = node.price[c]
        if price:
            bound += node.need[c] * price
            for r in range(node.start[c], node.start[c + 1]):
                trial[node.low[r]] += price
                trial[node.high[r]] -= price
    load = taken[0] = count = 0
    scale = node.n.scale
    for v in range(node.n.variables):
        load += trial[v]
        reduced = node.cost[v] * scale - load
        trial[v] = reduced
        bound += min(reduced, 0)
        count += reduced < 0
        taken[v + 1] = count
    return bound


@helper
def _step(node: Node, length: float, momentum: float) -> None:
    """Move the prices along the smoothed subgradient, far enough to gain `length` if linear."""
    taken, norm = node.running, 0.0
    for c in range(node.n.rows):
        lack = node.need[c]
        for r in range(node.start[c], node.start[c + 1]):
            lack -= taken[node.high[r]] - taken[node.low[r]]
        slope = momentum * node.slope[c] + (1.0 - momentum) * lack
        node.slope[c] = slope
        norm += slope * slope * ((slope > 0) | (node.price[c] > 0))
    factor = length / max(norm, 1e-3)
    for c in range(node.n.rows):
        node.price[c] = int(min(max(node.price[c] + factor * node.slope[c], 0.0), HIGHEST_PRICE))


@helper
def raise_bound(node: Node, prices: Ints, budget: int, steps: int, pace: float) -> int:
    """The best bound of up to `steps` steps from `prices`, stopping once it is over `budget`.

    The best prices are written back, and their reduced costs to `node.reduced`. A step costs
    O(ranges + variables).
    """
    scale = node.n.scale
    for c in range(node.n.rows):
        node.price[c] = prices[c]
    best = 0
    for step in range(steps):
        bound = _evaluate(node)
        node.n.work += node.n.ranges + 2 * node.n.variables + 6 * node.n.rows
        if step == 0 or bound > best:
            best = bound
            for c in range(node.n.rows):
                prices[c] = node.price[c]
            for v in range(node.n.variables):
                node.reduced[v] = node.trial[v]
            if best > budget * scale:
                break
        _step(node, pace * ((budget + 0.5) * scale - best), MOMENTUM if step else 0.0)
    return best
