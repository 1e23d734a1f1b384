"""Adding attributes one at a time, while counting the pairs that each would leave undiscerned."""

from copy import copy
from typing import NamedTuple

import numpy as np

from rsbool.arrays import Ints, unsigned
from rsbool.discernibility.matrix import Discernibility
from rsbool.discernibility.partition import sorted_by
from rsbool.jit import kernel


class Layout(NamedTuple):
    """The objects of mixed blocks, block by block and within a block by label (a *cell*)."""

    objects: Ints
    block_start: Ints  # by position: where its block starts
    cell_start: Ints


class Refinement:
    """The elementary sets of the attributes added so far; pure ones are forgotten."""

    def __init__(self, matrix: Discernibility) -> None:
        self._codes, self._labels = matrix.codes, matrix.labels
        self._code_counts = np.array([a.code_count for a in matrix.attributes], np.int64)
        self._block_of = np.zeros(len(self._labels), np.int32)
        self._seen = np.empty((self._code_counts.max(initial=1), 2), np.uint32)
        self._arrange(matrix.objects.copy(), self._block_of)

    def pairs_left(self, attributes: Ints) -> Ints:
        """For each attribute, the pairs with different labels still in one block if it is added."""
        left = np.zeros(len(attributes), np.int64)
        _count_left(self._layout, self._codes, self._code_counts, attributes, self._seen, left)
        return left

    def __len__(self) -> int:
        return len(self._layout.objects)

    @property
    def members(self) -> tuple[Ints, Ints]:
        """The objects of mixed blocks, and a number for the block of each."""
        return self._layout.objects, self._layout.block_start

    def refined(self, attribute: int) -> "Refinement":
        finer, codes = copy(self), self._codes[attribute]
        self._block_of[self._layout.objects] = self._layout.block_start
        finer._arrange(sorted_by(codes, self._layout.objects), codes)
        return finer

    def _arrange(self, objects: Ints, codes: Ints) -> None:
        block_start, cell_start = np.empty((2, len(objects)), np.int32)
        layout = Layout(objects, block_start, cell_start)
        count, self.pairs = _drop_pure_blocks(layout, codes, self._labels, self._block_of)
        self._layout = Layout(objects[:count], block_start[:count], cell_start[:count])


@kernel
def _drop_pure_blocks(layout: Layout, codes: Ints, labels: Ints, block_of: Ints) -> tuple[int, int]:
    """Lay out the runs of objects with equal code and block; how many stay, and their pairs."""
    objects = layout.objects
    position = kept = pairs = 0
    while position < len(objects):
        first = objects[position]
        code, block, label = codes[first], block_of[first], labels[first]
        block_start = cell_start = kept
        while position < len(objects):
            x = objects[position]
            if codes[x] != code or block_of[x] != block:
                break
            if labels[x] != label:
                label, cell_start = labels[x], kept
            objects[kept] = x
            layout.block_start[kept], layout.cell_start[kept] = block_start, cell_start
            pairs += cell_start - block_start
            kept += 1
            position += 1
        if cell_start == block_start:
            kept = block_start
    return kept, pairs


@kernel
def _count_left(
    layout: Layout, codes: Ints, code_counts: Ints, attributes: Ints, seen: Ints, left: Ints
) -> None:
    """An object stays with the earlier ones of its block that share its code, less those of its
    cell. Counts run on from the start of the block or cell, so none needs resetting: O(objects)."""
    for index in range(len(attributes)):
        column, total = codes[attributes[index]], 0
        for code in range(code_counts[attributes[index]]):
            seen[code, 0] = seen[code, 1] = 0
        for position in range(len(layout.objects)):
            code = unsigned(column[unsigned(layout.objects[position])])
            block_start, cell_start = layout.block_start[position], layout.cell_start[position]
            in_block, in_cell = max(seen[code, 0], block_start), max(seen[code, 1], cell_start)
            seen[code, 0], seen[code, 1] = in_block + 1, in_cell + 1
            total += (in_block - block_start) - (in_cell - cell_start)
        left[index] = total
