"""Local MD: each block of objects is split by its own best cut, until all blocks are pure."""

import numpy as np

from rsbool.arrays import Ints
from rsbool.cuts.block_gains import BLOCK, CELL, PURE, Blocks, new_blocks, reset_balance, split
from rsbool.cuts.problem import CutProblem
from rsbool.jit import kernel


def local_md_choice(problem: CutProblem) -> Ints:
    """All blocks of one depth are handled in one sweep. Ties go as in MD."""
    blocks, codes = new_blocks(problem, problem.uncut_blocks), problem.matrix.codes
    chosen = np.zeros(len(problem.variables), np.bool_)
    while len(chosen):
        gain, best_gain, best, last_code = np.zeros((4, blocks.parts[BLOCK] + 1), np.int64)
        _best_cuts(blocks, gain, last_code, best_gain, best)
        if not best_gain.any():
            break
        chosen[best[best_gain > 0]] = True
        own = best[blocks.part[:, BLOCK]]
        a = problem.variables.group[own]
        above = codes[a, np.arange(len(own))] > own - problem.first_variable[a]
        split(blocks, above.astype(np.int32), 0)
    return np.flatnonzero(chosen)


@kernel
def _best_cuts(blocks: Blocks, gain: Ints, last_code: Ints, best_gain: Ints, best: Ints) -> None:
    """The sweep of `block_gains`, with a running gain for each block."""
    of_block, of_cell = blocks.balance[BLOCK], blocks.balance[CELL]
    for a in range(len(blocks.codes)):
        reset_balance(blocks)
        gain[:] = 0
        order, kept = blocks.order[a], 0
        for position in range(blocks.listed[a]):
            x = order[kept] = order[position]
            block, cell, code = blocks.part[x, BLOCK], blocks.part[x, CELL], blocks.codes[a, x]
            kept += block != PURE
            if code != last_code[block] and gain[block] > best_gain[block]:
                best_gain[block] = gain[block]
                best[block] = blocks.first_variable[a] + last_code[block]
            last_code[block] = code
            gain[block] += of_block[block] - of_cell[cell]
            of_block[block] -= 2
            of_cell[cell] -= 2
        blocks.listed[a] = kept
