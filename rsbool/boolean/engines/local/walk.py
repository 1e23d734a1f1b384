"""The kernel of row-weighting local search: one step swaps a chosen variable for another.

A constraint is *open* while fewer of its ranges are hit than it demands, and gains weight with
every step that it stays so. `loss[v]` is always the weight of the constraints that would open,
or open further, without the chosen variable v.
"""

from math import inf
from typing import NamedTuple

from numpy import int32

from rsbool.arrays import Counters, Ints
from rsbool.boolean.bits import lowest_bit, random_below
from rsbool.jit import helper, kernel


class WalkCounters(Counters):
    constraints: int
    open: int
    chosen: int
    cost: int
    cheapest: int
    step: int
    added: int
    removed: int
    random: int
    work: int


class Walk(NamedTuple):
    # By variable
    group: Ints
    cost: Ints
    loss: Ints
    moved_at: Ints
    difference: Ints  # scratch; all zero between uses
    # By group and constraint
    low: Ints
    high: Ints
    hits: Ints  # chosen variables in the range
    hit_sum: Ints  # their sum, which names the variable when there is one
    # By constraint
    demand: Ints
    weight: Ints
    met: Ints  # ranges hit
    met_sum: Ints  # the sum of their groups
    open_at: Ints  # the position in `open`
    marks: Ints  # scratch bytes
    mark_words: Ints  # the same bytes, eight at a time
    # Lists
    open: Ints
    chosen: Ints
    n: WalkCounters


@helper
def _charge(walk: Walk, c: int, amount: int) -> None:
    """Add to the loss of every variable that is alone in one of the ranges of c."""
    if walk.met[c] == 1:
        g = walk.met_sum[c]
        if walk.hits[g, c] == 1:
            walk.loss[walk.hit_sum[g, c]] += amount
    elif walk.met[c] > 1:
        walk.n.work += len(walk.hits)
        for g in range(len(walk.hits)):
            if walk.hits[g, c] == 1:
                walk.loss[walk.hit_sum[g, c]] += amount


@helper
def _open(walk: Walk, c: int) -> None:
    walk.open_at[c] = walk.n.open
    walk.open[walk.n.open] = c
    walk.n.open += 1


@helper
def _close(walk: Walk, c: int) -> None:
    walk.n.open -= 1
    last = walk.open[walk.n.open]
    walk.open[walk.open_at[c]] = last
    walk.open_at[last] = walk.open_at[c]


@helper
def _flip(walk: Walk, v: int, sign: int) -> None:
    """Count v in (sign 1) or out (-1) of every constraint that holds it."""
    g, count = walk.group[v], walk.n.constraints
    low, high, hits, hit_sum = walk.low[g], walk.high[g], walk.hits[g], walk.hit_sum[g]
    marks, narrow = walk.marks, int32(v)
    for c in range(count):
        marks[c] = (low[c] <= narrow) & (narrow < high[c])
    touched = 0
    for word in range((count + 7) >> 3):
        found = walk.mark_words[word]
        while found:
            c = 8 * word + (lowest_bit(found) >> 3)
            found &= found - 1
            touched += 1
            if walk.met[c] <= walk.demand[c]:
                _charge(walk, c, -walk.weight[c])
            hits[c] += sign
            hit_sum[c] += sign * v
            if hits[c] == (sign > 0):
                walk.met[c] += sign
                walk.met_sum[c] += sign * g
                if sign > 0 and walk.met[c] == walk.demand[c]:
                    _close(walk, c)
                elif sign < 0 and walk.met[c] == walk.demand[c] - 1:
                    _open(walk, c)
            if walk.met[c] <= walk.demand[c]:
                _charge(walk, c, walk.weight[c])
    walk.moved_at[v] = walk.n.step
    walk.n.cost += sign * walk.cost[v]
    walk.n.work += count // 4 + 8 * touched + 50


@helper
def _remove_cheapest(walk: Walk) -> None:
    """Remove the variable of least loss per cost, then the oldest; the newest only if alone."""
    best, best_loss = 0, inf
    for position in range(walk.n.chosen):
        v = walk.chosen[position]
        loss = walk.loss[v] / walk.cost[v]
        if v != walk.n.added and (
            loss < best_loss
            or (loss == best_loss and walk.moved_at[v] < walk.moved_at[walk.chosen[best]])
        ):
            best, best_loss = position, loss
    walk.n.work += 2 * walk.n.chosen
    walk.n.removed = walk.chosen[best]
    walk.n.chosen -= 1
    walk.chosen[best] = walk.chosen[walk.n.chosen]
    _flip(walk, walk.n.removed, -1)


@helper
def _best_for(walk: Walk, c: int) -> int:
    """The variable of the open constraint c that gains most weight per cost, ties at random.

    A whole range is scored in one sweep of a difference array. The variable just removed is
    taken only if there is no other.
    """
    best, best_gain, ties = walk.n.removed, 0.0, 0
    for g in range(len(walk.low)):
        start, stop = walk.low[g, c], walk.high[g, c]
        if start == stop or walk.hits[g, c]:
            continue
        for position in range(walk.n.open):
            other = walk.open[position]
            low, high = max(walk.low[g, other], start), min(walk.high[g, other], stop)
            if low < high and not walk.hits[g, other]:
                walk.difference[low] += walk.weight[other]
                walk.difference[high] -= walk.weight[other]
        weight, v = 0, start
        while v < stop:
            weight += walk.difference[v]
            walk.difference[v] = 0
            end = v + 1
            while end < stop and not walk.difference[end]:
                end += 1
            gain = weight / walk.cost[v]
            if gain >= best_gain and not v <= walk.n.removed < end:
                ties = ties + 1 if gain == best_gain else 1
                if random_below(walk.n, ties) == 0:
                    best, best_gain = v + random_below(walk.n, end - v), gain
            v = end
        walk.difference[stop] = 0
        walk.n.work += 5 * walk.n.open + (stop - start) // 2 + 20
    return int(best)


@kernel
def admit(walk: Walk, first: int) -> None:
    """Count the chosen variables into the constraints from `first` on, which are new."""
    for c in range(first, walk.n.constraints):
        for position in range(walk.n.chosen):
            v = walk.chosen[position]
            g = walk.group[v]
            if walk.low[g, c] <= v < walk.high[g, c]:
                if walk.hits[g, c] == 0:
                    walk.met[c] += 1
                    walk.met_sum[c] += g
                walk.hits[g, c] += 1
                walk.hit_sum[g, c] += v
        if walk.met[c] <= walk.demand[c]:
            _charge(walk, c, walk.weight[c])
        if walk.met[c] < walk.demand[c]:
            _open(walk, c)


@kernel
def find_cover(walk: Walk, ceiling: int, allowance: int) -> bool:
    """Step until no constraint is open at a cost under `ceiling`, or the allowance is spent.

    A step costs O(constraints) for its two flips, in vector instructions.
    """
    n = walk.n
    n.work = 0
    while n.work < allowance:
        while n.cost >= ceiling:
            _remove_cheapest(walk)
        if n.open == 0:
            return True
        n.step += 1
        if n.chosen and n.cost + n.cheapest >= ceiling:
            _remove_cheapest(walk)
        n.added = _best_for(walk, walk.open[random_below(n, n.open)])
        walk.chosen[n.chosen] = n.added
        n.chosen += 1
        _flip(walk, n.added, 1)
        for position in range(n.open):
            walk.weight[walk.open[position]] += 1
            _charge(walk, walk.open[position], 1)
        n.work += 3 * n.open
    return False
