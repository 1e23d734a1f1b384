"""A node of branch and bound: what is left of a part after some picks and exclusions."""

from typing import NamedTuple

import numpy as np

from rsbool.arrays import Counters, Floats, Ints, signed
from rsbool.boolean.presolve import Part
from rsbool.jit import helper

FREE = 2**31 - 1


class TreeCounters(Counters):
    depth: int
    floor: int  # the depth of the subtree's root
    spent: int
    nodes: int


class NodeCounters(Counters):
    rows: int
    variables: int
    ranges: int
    most_need: int
    cheapest: int
    rate: int
    mean_needed: int
    work: int


class Tree(NamedTuple):
    """A part as rows of ranges, and the path from the root to the current node."""

    start: Ints  # row c has the ranges start[c]:start[c + 1]
    low: Ints
    high: Ints
    demand: Ints
    cost: Ints
    closed_at: Ints  # the depth at which a variable was picked or excluded, else FREE
    is_picked: Ints
    # By depth
    picked: Ints
    row_count: Ints
    rows: Ints  # those not yet satisfied
    prices: Floats  # of those rows, and
    shares: Floats  # of the variables: a warm start for the bound
    n: TreeCounters


class Node(NamedTuple):
    """The current node's rows over a new numbering of the free variables."""

    start: Ints
    low: Ints
    high: Ints
    row: Ints  # by range, as are the next two
    trust: Floats  # the part of its row's price that it carries
    running_cover: Floats
    # By row
    need: Ints
    price: Floats
    covered: Floats
    whole_price: Ints
    # By variable
    variable: Ints  # its number in the tree
    cost: Ints
    load: Ints
    mean_load: Ints
    share: Floats
    mean_share: Floats
    running_share: Floats
    # Scratch, by variable of the tree
    rank: Ints
    picks: Ints
    n: NodeCounters


def new_tree(part: Part, depth: int) -> tuple[Tree, Node]:
    """The root of a tree of at most `depth` picks."""
    constraints, count = part.constraints, len(part.variables)
    rows, present = len(constraints), constraints.present
    start = np.concatenate([[0], np.cumsum(present.sum(axis=1))]).astype(np.uint32)
    ranges = start[-1] + 1
    # Untouched pages cost no memory, and the search seldom goes deep with many rows.
    tree = Tree(
        start=start,
        low=constraints.low[present].astype(np.uint32),
        high=constraints.high[present].astype(np.uint32),
        demand=constraints.demand,
        cost=part.variables.cost,
        closed_at=np.full(count, FREE, np.int32),
        is_picked=np.zeros(count, np.uint8),
        picked=np.zeros(depth + 1, np.int64),
        row_count=np.zeros(depth + 1, np.int64),
        rows=np.zeros((depth + 1, rows), np.int32),
        prices=np.zeros((depth + 1, rows), np.float32),
        shares=np.zeros((depth + 1, count), np.float32),
        n=TreeCounters(),
    )
    tree.rows[0], tree.row_count[0] = np.arange(rows), rows
    node = Node(
        start=np.zeros_like(start),
        low=np.zeros(ranges, np.uint32),
        high=np.zeros(ranges, np.uint32),
        row=np.zeros(ranges, np.uint32),
        trust=np.ones(ranges),
        running_cover=np.zeros(ranges),
        need=np.zeros(rows, np.int64),
        price=np.zeros(rows),
        covered=np.zeros(rows),
        whole_price=np.zeros(rows, np.int64),
        variable=np.zeros(count + 1, np.int64),
        cost=np.zeros(count + 1, np.int64),
        load=np.zeros(count + 1, np.int64),
        mean_load=np.zeros(count + 1, np.int64),
        share=np.zeros(count + 1),
        mean_share=np.zeros(count + 1),
        running_share=np.zeros(count + 1),
        rank=np.zeros(count + 1, np.int32),
        picks=np.zeros(count + 1, np.int32),
        n=NodeCounters(),
    )
    return tree, node


@helper
def gather(tree: Tree, node: Node) -> bool:
    """Build the current node in O(ranges + variables). False if a row can no longer be met."""
    depth, rank, picks = tree.n.depth, node.rank, node.picks
    rank[0] = picks[0] = free = 0
    for v in range(len(tree.cost)):
        node.variable[free] = v
        free += tree.closed_at[v] == FREE
        rank[v + 1], picks[v + 1] = free, picks[v] + tree.is_picked[v]
    rows, prices = tree.rows[depth], tree.prices[depth]
    count = ranges = most_need = 0
    possible = True
    for position in range(tree.row_count[depth]):
        c, first = rows[position], ranges
        need = tree.demand[c]
        for r in range(tree.start[c], tree.start[c + 1]):
            low, high = tree.low[r], tree.high[r]
            hit = picks[high] != picks[low]
            need -= hit
            node.low[ranges], node.high[ranges] = rank[low], rank[high]
            node.row[ranges] = count
            ranges += (rank[high] != rank[low]) & (not hit)
        node.n.work += 2 * (tree.start[c + 1] - tree.start[c])
        if need <= 0:
            ranges = first
            continue
        possible &= ranges - first >= need
        most_need = max(most_need, need)
        rows[count], prices[count], node.need[count] = c, prices[position], need
        count += 1
        node.start[count] = ranges
    tree.row_count[depth] = count
    node.n.rows, node.n.ranges, node.n.variables, node.n.most_need = count, ranges, free, most_need
    node.n.work += 2 * len(tree.cost)
    if possible:
        _keep_maximal_overlaps(tree, node)
    return possible


@helper
def _keep_maximal_overlaps(tree: Tree, node: Node) -> None:
    """Exclude each variable whose ranges all hold one of its neighbours too."""
    starts, ends = node.picks, node.load
    for v in range(node.n.variables + 1):
        starts[v] = ends[v] = 0
    for r in range(node.n.ranges):
        starts[node.low[r]] = ends[node.high[r]] = 1
    kept = started = 0
    cheapest = FREE
    for v in range(node.n.variables):
        started |= starts[v]
        original = node.variable[v]
        if started and ends[v + 1]:
            node.variable[kept], node.cost[kept] = original, tree.cost[original]
            cheapest = min(cheapest, tree.cost[original])
            kept += 1
            started = 0
        else:
            tree.closed_at[original] = tree.n.depth
        node.rank[v + 1] = kept
    for r in range(node.n.ranges):
        node.low[r], node.high[r] = node.rank[node.low[r]], node.rank[node.high[r]]
    node.n.work += 2 * node.n.ranges + 4 * node.n.variables
    node.n.variables, node.n.cheapest = kept, cheapest


@helper
def tightest_row(node: Node) -> tuple[int, int, int]:
    """The row with the fewest variables to spare, how many it has, and how many all rows have."""
    best, best_width, literals = -1, 0, 0
    for c in range(node.n.rows):
        width = 0
        for r in range(node.start[c], node.start[c + 1]):
            width += signed(node.high[r] - node.low[r])
        literals += width
        if best < 0 or width - node.need[c] < best_width - node.need[best]:
            best, best_width = c, width
    node.n.work += node.n.ranges
    return best, best_width, literals
