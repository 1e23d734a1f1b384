"""What `preserve` means: a label for each object. Pairs with different labels must be discerned."""

from fractions import Fraction
from numbers import Real
from typing import Literal

import numpy as np

from rsbool.arrays import Flags, Ints
from rsbool.discernibility.partition import Partition
from rsbool.errors import InputError
from rsbool.jit import kernel

Preserve = Literal["decision", "generalized", "positive-region", "objects"]

BOUNDARY = -1
_FINEST_SHARE = 10**9


def exact_share(share: float | Fraction) -> Fraction:
    """The simple fraction that a float stands for, so that 0.8 is 4/5 and 5/6 survives printing."""
    return Fraction(share if isinstance(share, Fraction) else float(share)).limit_denominator(
        _FINEST_SHARE
    )


def checked_beta(beta: float | Fraction) -> Fraction:
    if not isinstance(beta, Real) or not 0.5 < beta <= 1:
        raise InputError(
            f"beta must be above 0.5 and at most 1; got {beta!r}. It is the share that must be "
            "right: Ziarko's beta, the share that may be wrong, is 1 minus ours"
        )
    return exact_share(beta)


def reaches(part: Ints, whole: Ints, share: Fraction) -> Flags:
    """Whether part / whole >= share, exactly."""
    return np.asarray(part * share.denominator >= whole * share.numerator)


def leading_class(sets: Partition, classes: Ints, beta: Fraction) -> Ints:
    """For each block the class that holds at least the share `beta` of it, else BOUNDARY."""
    leader, votes = np.zeros(len(sets), np.int32), np.zeros(len(sets), np.int64)
    _majority(sets.block, classes, leader, votes)
    leader[~reaches(votes, sets.sizes, beta)] = BOUNDARY
    return leader


@kernel
def _majority(block: Ints, classes: Ints, leader: Ints, votes: Ints) -> None:
    """Boyer and Moore's vote finds the class that may hold over half of a block; then count it."""
    for x in range(len(block)):
        own = block[x]
        leader[own] = leader[own] if votes[own] else classes[x]
        votes[own] += 1 if leader[own] == classes[x] else -1
    for own in range(len(votes)):
        votes[own] = 0
    for x in range(len(block)):
        votes[block[x]] += leader[block[x]] == classes[x]


def labels_for(preserve: Preserve, sets: Partition, classes: Ints, beta: Fraction) -> Ints:
    """`sets` are the elementary sets of all attributes."""
    if preserve == "objects":
        return sets.block
    label = leading_class(sets, classes, beta)
    mixed = label == BOUNDARY
    if mixed.any():
        label[mixed] = classes.max() + 1
        if preserve == "generalized":
            label[mixed] += _class_sets(sets, classes, mixed).block
    return label[sets.block]


def _class_sets(sets: Partition, classes: Ints, wanted: Flags) -> Partition:
    """The wanted blocks, grouped by which classes they hold."""
    objects = np.flatnonzero(wanted[sets.block])
    rank = np.cumsum(wanted) - 1
    word, bit = np.divmod(classes[objects], 31)
    masks = np.zeros((word.max() + 1, rank[-1] + 1), np.int32)
    np.bitwise_or.at(masks, (word, rank[sets.block[objects]]), np.int32(1) << bit)
    return Partition.by(masks)
