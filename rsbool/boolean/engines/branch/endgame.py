"""The last few picks of branch and bound, tried exhaustively on bit sets.

Near the leaves this is cheaper than bounding: the last pick must lie in every row that is left,
and a handful of rows usually have no variable in common.
"""

from typing import NamedTuple

import numpy as np

from rsbool.arrays import Ints
from rsbool.boolean.bits import (
    count_bits,
    flip_bit,
    has_bit,
    lowest_bit,
    set_bits,
    words_for,
)
from rsbool.boolean.engines.branch.node import Node
from rsbool.jit import helper

MOST_PICKS = 8


class Endgame(NamedTuple):
    bits: Ints  # each row's variables
    common: Ints  # scratch
    width: Ints
    first_of_width: Ints
    # By level
    rows: Ints  # those still to be hit, narrowest first
    row_count: Ints
    free: Ints
    untried: Ints  # the variables of the row branched on
    budget: Ints
    picked: Ints


def prepare(rows: int, variables: int) -> Endgame:
    words = words_for(variables)
    levels = MOST_PICKS + 1
    return Endgame(
        bits=np.zeros((rows, words), np.int64),
        common=np.zeros(words, np.int64),
        width=np.zeros(rows, np.int64),
        first_of_width=np.zeros(variables + 2, np.int64),
        rows=np.zeros((levels, rows), np.uint32),
        row_count=np.zeros(levels, np.int64),
        free=np.zeros((levels, words), np.int64),
        untried=np.zeros((levels, words), np.int64),
        budget=np.zeros(levels, np.int64),
        picked=np.zeros(levels, np.int64),
    )


@helper
def _load(end: Endgame, node: Node, words: int) -> None:
    """Turn the node's rows into bit sets, and list them by width with a counting sort."""
    for width in range(node.n.variables + 2):
        end.first_of_width[width] = 0
    for c in range(node.n.rows):
        for word in range(words):
            end.bits[c, word] = 0
        width = 0
        for r in range(node.start[c], node.start[c + 1]):
            low, high = int(node.low[r]), int(node.high[r])
            set_bits(end.bits[c], low, high)
            width += high - low
        end.width[c] = width
        end.first_of_width[width + 1] += 1
    for width in range(node.n.variables + 1):
        end.first_of_width[width + 1] += end.first_of_width[width]
    for c in range(node.n.rows):
        end.rows[0, end.first_of_width[end.width[c]]] = c
        end.first_of_width[end.width[c]] += 1
    end.row_count[0] = node.n.rows
    for word in range(words):
        end.free[0, word] = -1
    node.n.work += 4 * node.n.ranges


@helper
def _branch_on_narrowest(end: Endgame, level: int, words: int) -> None:
    """Only the first rows are compared: they were the narrowest before any exclusion."""
    best, best_width = 0, 1 << 62
    for position in range(min(end.row_count[level], 16)):
        c, width = end.rows[level, position], 0
        for word in range(words):
            width += count_bits(end.bits[c, word] & end.free[level, word])
        if width < best_width:
            best, best_width = c, width
    for word in range(words):
        end.untried[level, word] = end.bits[best, word] & end.free[level, word]


@helper
def _last_pick(end: Endgame, node: Node, level: int, v: int, words: int) -> int:
    """An affordable free variable in all the level's rows that lack v, or -1."""
    for word in range(words):
        end.common[word] = end.free[level, word]
    for position in range(end.row_count[level]):
        row = end.bits[end.rows[level, position]]
        keep_all = -((row[v >> 6] >> (v & 63)) & 1)
        left = 0
        for word in range(words):
            end.common[word] &= row[word] | keep_all
            left |= end.common[word]
        if not left:
            node.n.work += (position + 4) * (words + 1)
            return -1
    node.n.work += end.row_count[level] * (words + 1)
    for other in range(node.n.variables):
        if has_bit(end.common, other) and node.cost[v] + node.cost[other] <= end.budget[level]:
            return other
    return -1


@helper
def _covers(end: Endgame, level: int, v: int) -> bool:
    position = 0
    while position < end.row_count[level] and has_bit(end.bits[end.rows[level, position]], v):
        position += 1
    return bool(position == end.row_count[level])


@helper
def try_last_picks(end: Endgame, node: Node, budget: int) -> int:
    """How many variables `end.picked` holds that cover the node within `budget`; 0 if none do.

    Every need must be 1, and the budget must allow at most MOST_PICKS picks.
    """
    words, cheapest = words_for(node.n.variables), node.n.cheapest
    _load(end, node, words)
    level, end.budget[0] = 0, budget
    _branch_on_narrowest(end, 0, words)
    while level >= 0:
        word = 0
        while word < words and not end.untried[level, word]:
            word += 1
        if word == words:
            level -= 1
            continue
        v = end.picked[level] = 64 * word + lowest_bit(end.untried[level, word])
        flip_bit(end.untried[level], v)
        flip_bit(end.free[level], v)
        left = end.budget[level] - node.cost[v]
        if left < 0:
            continue
        if _covers(end, level, v):
            return level + 1
        if left < 2 * cheapest:
            end.picked[level + 1] = _last_pick(end, node, level, v, words)
            if end.picked[level + 1] >= 0:
                return level + 2
            continue
        count = 0
        for position in range(end.row_count[level]):
            c = end.rows[level + 1, count] = end.rows[level, position]
            count += not has_bit(end.bits[c], v)
        for word in range(words):
            end.free[level + 1, word] = end.free[level, word]
        node.n.work += end.row_count[level] + 16 * words
        level += 1
        end.row_count[level], end.budget[level] = count, left
        _branch_on_narrowest(end, level, words)
    return 0
