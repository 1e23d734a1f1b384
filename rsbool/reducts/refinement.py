"""Adding attributes one at a time, while counting the pairs that each would leave undiscerned."""

from copy import copy
from typing import NamedTuple

import numpy as np

from rsbool.arrays import Ints, unsigned
from rsbool.discernibility.matrix import Discernibility
from rsbool.discernibility.partition import sorted_by
from rsbool.jit import kernel

TILE = 128


class Layout(NamedTuple):
    """The objects of mixed blocks, block by block and within a block by label (a *cell*)."""

    objects: Ints
    block_start: Ints  # by position: where its block starts
    cell_start: Ints


class Refinement:
    """The elementary sets of the attributes added so far; pure ones are forgotten."""

    def __init__(self, matrix: Discernibility) -> None:
        self._codes, self._rows, self._labels = matrix.codes, matrix.rows, matrix.labels
        self._offsets = np.cumsum([0, *(a.code_count for a in matrix.attributes)])
        self._block_of = np.zeros(len(self._labels), np.int32)
        self._arrange(matrix.objects.copy(), self._block_of)

    def pairs_left(self, attributes: Ints) -> Ints:
        """For each attribute, the pairs with different labels still in one block if it is added."""
        left = np.zeros(len(attributes), np.int64)
        seen = np.zeros((self._offsets[-1], 2), np.int32)
        tile = np.empty((TILE, len(attributes)), np.uint32)
        _count_left(
            self._layout, self._rows, attributes, self._offsets[attributes], tile, seen, left
        )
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
    layout: Layout, rows: Ints, attributes: Ints, offsets: Ints, tile: Ints, seen: Ints, left: Ints
) -> None:
    """An object stays with the earlier ones of its block that share its code, less those of its
    cell. Counts run on from the start of the block or cell, so none needs resetting: O(1) each."""
    for start in range(0, len(layout.objects), TILE):
        objects = layout.objects[start : start + TILE]
        block_starts, cell_starts = layout.block_start[start:], layout.cell_start[start:]
        # Fetching a tile first lets the processor wait for many rows at once.
        for position in range(len(objects)):
            row = rows[objects[position]]
            for index in range(len(attributes)):
                tile[position, index] = offsets[index] + row[unsigned(attributes[index])]
        for position in range(len(objects)):
            block_start, cell_start = block_starts[position], cell_starts[position]
            for index in range(len(attributes)):
                code = tile[position, index]
                in_block, in_cell = seen[code, 0] - block_start, seen[code, 1] - cell_start
                in_block, in_cell = in_block * (in_block > 0), in_cell * (in_cell > 0)
                seen[code, 0], seen[code, 1] = block_start + in_block + 1, cell_start + in_cell + 1
                left[index] += in_block - in_cell
