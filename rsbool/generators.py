"""Seeded tables whose answers are known or bounded."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from rsbool.arguments import checked
from rsbool.cuts.cut_set import CutSet
from rsbool.errors import InputError
from rsbool.io.sheet import check_cells
from rsbool.table.decision_table import DecisionTable


class Planted(NamedTuple):
    """A table and an answer that is valid for it, and so bounds its optimum."""

    table: DecisionTable
    answer: CutSet | tuple[str, ...]

    def __repr__(self) -> str:
        return f"{self.table.summary}\nplanted: {self.answer!r}"


def _check(least: int = 1, **counts: int) -> None:
    for name, count in counts.items():
        if count < least:
            raise InputError(f"{name} must be {least} or more; got {count}")


@checked
def planted_cuts(
    objects: int, attributes: int, cuts: int, *, classes: int = 2, seed: int = 0
) -> Planted:
    """Uniform points in the unit cube. Each box between some random cuts gets a random class."""
    _check(objects=objects, attributes=attributes, cuts=cuts, classes=classes)
    check_cells(objects, attributes + cuts)
    random = np.random.default_rng(seed)
    X, on, at = (
        random.random((objects, attributes)),
        random.integers(attributes, size=cuts),
        random.random(cuts),
    )
    block = np.unique(X[:, on] >= at, axis=0, return_inverse=True)[1].ravel()
    y = random.integers(classes, size=objects)[block]
    answer = CutSet((f"a{a + 1}", value) for a, value in zip(on.tolist(), at.tolist(), strict=True))
    return Planted(DecisionTable.from_arrays(X, y, name=f"planted-cuts-{seed}"), answer)


@checked
def planted_reduct(
    objects: int, attributes: int, size: int, *, values: int = 2, classes: int = 2, seed: int = 0
) -> Planted:
    """Uniform symbols. The class is the sum of `size` random attributes, modulo `classes`, so
    with two values no smaller set of them says anything about it."""
    _check(objects=objects, attributes=attributes, size=size, values=values, classes=classes)
    check_cells(objects, attributes)
    if size > attributes:
        raise InputError(f"a reduct of {size} attributes does not fit in {attributes}")
    random = np.random.default_rng(seed)
    X = random.integers(values, size=(objects, attributes))
    chosen = np.sort(random.choice(attributes, size, replace=False))
    names = [f"a{a + 1}" for a in range(attributes)]
    y = X[:, chosen].sum(axis=1) % classes
    table = DecisionTable.from_arrays(X, y, symbolic=names, name=f"planted-reduct-{seed}")
    return Planted(table, tuple(names[a] for a in chosen))


@checked
def checkerboard(objects: int, cells: int = 4, attributes: int = 2, *, seed: int = 0) -> Planted:
    """Uniform points on a board of `cells` squares a side. No single cut separates its colours."""
    _check(objects=objects, cells=cells, attributes=attributes)
    check_cells(objects + cells, attributes)
    X = np.random.default_rng(seed).random((objects, attributes)) * cells
    table = DecisionTable.from_arrays(X, X.astype(int).sum(axis=1) % 2, name=f"checkerboard-{seed}")
    return Planted(table, CutSet({name: range(1, cells) for name in table.names}))


@checked
def md_trap(size: int) -> Planted:
    """A table on which MD takes `size` cuts, and greedy as many attributes, where 2 are optimal.

    One object is all zeros. The others, of the other class, stand in two rows of 2**size - 1, and
    in blocks of 2, 4, ... 2**size across both rows. An attribute marks each row and each block.
    The largest block left always holds one object more than is left of either row.
    """
    _check(2, size=size)
    check_cells(2 ** min(size + 1, 64), size + 2)
    block = np.repeat(np.arange(size), 2 ** np.arange(1, size + 1))
    X = np.zeros((len(block) + 1, size + 2), np.int64)
    objects = np.arange(1, len(X))
    X[objects, objects % 2] = X[objects, 2 + block] = 1
    table = DecisionTable.from_arrays(X, X.any(axis=1).astype(int), name=f"md-trap-{size}")
    return Planted(table, CutSet({"a1": [0.5], "a2": [0.5]}))


@checked
def with_label_noise(table: DecisionTable, share: float, *, seed: int = 0) -> DecisionTable:
    """The table with this share of its objects moved to another class."""
    count = len(table.require_decision().values)
    if count < 2:
        raise InputError("label noise needs two classes or more")
    random, classes = np.random.default_rng(seed), table.classes.copy()
    moved = random.choice(len(table), round(share * len(table)), replace=False)
    classes[moved] = (classes[moved] + random.integers(1, count, len(moved))) % count
    return replace(table, classes=classes, name=f"{table.name}-noisy").take(np.arange(len(table)))
