"""The Lagrangian bound of a node.

Put any prices p >= 0 on the rows, and let load[v] be the sum of the prices of v's rows. A cover
carries a load of at least sum(need * p). For any rate t >= 0, one within the budget carries at most

    t * budget + sum(max(0, load[v] - t * cost[v]))

The *slack* is the second less the first. If it is negative there is no such cover, and otherwise
none holds a variable with t * cost[v] - load[v] above it. All of this is in integers, so it is
exact. Floating point only steers the prices: they are set against fractional *shares* of the
variables, and both sides multiply their weights by how well each does. On these matrices, whose
neighbouring columns are nearly equal, that gets near the linear program's bound in a few steps,
where a subgradient zigzags.

A range counts once however many variables it holds. So a range may carry less than its row's
price, with the difference taken off what must be carried; its *trust* falls while it is overfull.
"""

from rsbool.arrays import Floats
from rsbool.boolean.engines.branch.node import Node
from rsbool.jit import helper, steering

SHORT_MEMORY = 3  # at a node, the prices of about the last 2**3 steps are averaged
TRUST_PACE = 0.25
LEAST_TRUST = 1e-5  # what an overfull range still carries is lost to the bound
PRICE_TOTAL = 2**30  # costs must not exceed 2**24
SHARE_PACE = 2.6
PRICE_PACE = 0.5  # the product of the two paces must stay under about 1.5, or they oscillate
# What a warm start adds evenly, so that rows and variables that had faded can return quickly.
PRICE_SPREAD = 0.05
SHARE_SPREAD = 2.0
HOPELESS = 0.3  # picks by which the bound may fall short after a few steps before we give up


@steering
def _growth(rate: float) -> float:
    """About exp(rate), within limits."""
    root = 1.0 + 0.25 * min(max(rate, -3.5), 2.0)
    return (root * root) * (root * root)


@helper
def _charge_rows(node: Node) -> int:
    """Fill `load` from the prices with a difference array; the load that a cover must carry."""
    load, price, needed = node.load, node.whole_price, 0
    for v in range(node.n.variables + 1):
        load[v] = 0
    for c in range(node.n.rows):
        price[c] = min(max(int(node.price[c] * PRICE_TOTAL), 0), PRICE_TOTAL)
        needed += node.need[c] * price[c]
    with_demands = node.n.most_need > 1
    for r in range(node.n.ranges):
        carried = whole = price[node.row[r]]
        if with_demands:
            carried = min(max(int(whole * node.trust[r]), 0), whole)
            needed -= whole - carried
        load[node.low[r]] += carried
        load[node.high[r]] -= carried
    running = 0
    for v in range(node.n.variables):
        running = load[v] = running + load[v]
    return needed


@helper
def _slack(node: Node, needed: int, budget: int) -> int:
    """The slack of the averaged prices, at about the rate that makes it least."""
    load, cost, highest = node.mean_load, node.cost, 0.0
    for v in range(node.n.variables):
        highest = max(highest, load[v] / cost[v])
    # Any rate gives a valid bound; the cap keeps its products within 64 bits.
    low, rate = 0, min(int(highest) + 1, 2**61 // (budget + 2**24))
    for _ in range(12):
        middle, spent = (low + rate) >> 1, 0
        for v in range(node.n.variables):
            spent += cost[v] if load[v] > middle * cost[v] else 0
        low, rate = (middle, rate) if spent > budget else (low, middle)
    node.n.rate = rate = max(rate, 1)
    carried = rate * budget
    for v in range(node.n.variables):
        carried += max(load[v] - rate * cost[v], 0)
    return carried - needed


@steering
def _move_shares(node: Node, budget: int) -> float:
    """Shift the budget to variables of high load; the mean load per cost before the shift.

    Leaves in `running_share` the running sums of where the shares are heading.
    """
    share, ahead, cost = node.share, node.running_share, node.cost
    spent = carried = grown = loose = loose_load = 0.0
    for v in range(node.n.variables):
        spent += share[v] * cost[v]
        carried += share[v] * node.load[v]
        freedom = share[v] * max(1.0 - share[v], 1e-6)
        loose += freedom * cost[v]
        loose_load += freedom * node.load[v]
    # A share that is whole already must neither set the pace nor take budget from the others.
    par, floor = max(loose_load / loose, 1.0), 1e-3 * budget / (node.n.cheapest * node.n.variables)
    for v in range(node.n.variables):
        growth = _growth(SHARE_PACE * (node.load[v] / (par * cost[v]) - 1.0))
        ahead[v + 1] = min(share[v] * growth, 1.0)
        grown += ahead[v + 1] * cost[v]
    for v in range(node.n.variables):
        new = min(max(ahead[v + 1] * (budget / grown), floor), 1.0)
        ahead[v + 1] = 2.0 * new - share[v] * (budget / spent)
        share[v] = new
        node.mean_share[v] += 0.2 * (new - node.mean_share[v])
    running = 0.0
    for v in range(node.n.variables):
        running = ahead[v + 1] = running + ahead[v + 1]
    return max(carried / spent, 1.0)


@steering
def _move_prices(node: Node) -> None:
    """Raise the prices of the rows that the shares do not cover."""
    ahead, price, running = node.running_share, node.price, node.running_cover
    for r in range(node.n.ranges):
        running[r + 1] = ahead[node.high[r]] - ahead[node.low[r]]
    if node.n.most_need > 1:
        for r in range(node.n.ranges):
            excess = running[r + 1] - 1.0
            trust = min(max(node.trust[r] * _growth(-TRUST_PACE * excess), LEAST_TRUST), 1.0)
            node.trust[r] = trust if node.need[node.row[r]] > 1 else 1.0
            running[r + 1] = 1.0 + node.trust[r] * excess
    total = 0.0
    for r in range(node.n.ranges):
        total = running[r + 1] = total + running[r + 1]
    for c in range(node.n.rows):
        node.covered[c] = running[node.start[c + 1]] - running[node.start[c]]
    for c in range(node.n.rows):
        price[c] *= _growth(PRICE_PACE * (1.0 - node.covered[c] / node.need[c]))
    _normalise_prices(node)


@steering
def _normalise_prices(node: Node) -> None:
    """Scale sum(need * price) to 1. The floor lets any row come back."""
    total, floor = 0.0, 1e-3 / (node.n.rows * node.n.most_need)
    for c in range(node.n.rows):
        node.price[c] = max(node.price[c], floor)
        total += node.price[c] * node.need[c]
    for c in range(node.n.rows):
        node.price[c] /= total


@helper
def tighten(
    node: Node, prices: Floats, shares: Floats, budget: int, steps: int, memory: int
) -> int:
    """The slack after up to `steps` steps from the given prices and shares, which are updated.

    It stops when the slack is negative or unlikely to become so. Calls with a longer `memory` do
    not, and go on with the average of the call before, so they must all be for one node
    and come first. A step costs O(ranges + variables).
    """
    thorough = memory > SHORT_MEMORY
    for c in range(node.n.rows):
        node.price[c] = prices[c] + (1e-6 if thorough else PRICE_SPREAD) / node.n.rows
    _normalise_prices(node)
    spread = (1e-6 if thorough else SHARE_SPREAD) * budget / (node.n.cheapest * node.n.variables)
    for v in range(node.n.variables):
        node.share[v] = node.mean_share[v] = shares[node.variable[v]] + spread
        node.mean_load[v] *= thorough
    if node.n.most_need > 1 and not thorough:
        node.trust[: node.n.ranges] = 1.0
    mean_needed = node.n.mean_needed * thorough
    for step in range(steps):
        node.n.work += node.n.ranges + 3 * node.n.variables + 3 * node.n.rows
        needed = _charge_rows(node)
        # A running average of the prices is steadier than the last. It is rounded the safe way.
        mean_needed += needed - (mean_needed + (1 << memory) - 1 >> memory)
        for v in range(node.n.variables):
            node.mean_load[v] += node.load[v] - (node.mean_load[v] >> memory)
        if step & 1 and not thorough and _slack(node, mean_needed, budget) < 0:
            return -1
        reachable = needed / _move_shares(node, budget)
        if step >= 5 and not thorough and reachable < budget - HOPELESS * node.n.cheapest:
            break
        _move_prices(node)
    for c in range(node.n.rows):
        prices[c] = node.price[c]
    for v in range(node.n.variables):
        shares[node.variable[v]] = node.share[v]
    node.n.mean_needed = mean_needed
    return _slack(node, mean_needed, budget)


@helper
def is_affordable(node: Node, v: int, slack: int) -> bool:
    return bool(node.n.rate * node.cost[v] - node.mean_load[v] <= slack)
