"""What a result claims about a table, and the definitions to test that by."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from math import gcd, lcm
from typing import Any

import numpy as np
import pandas as pd

from rsbool.arrays import Flags, Ints
from rsbool.errors import TooLargeError
from rsbool.table.decision_table import DecisionTable
from rsbool.verification.proofs.rows import Rejected, Rows

MOST_RANGES = 2**25  # pairs times attributes
FINEST_COST = 2**24


class Claim:
    """Reads only the table's values and their ranks."""

    by_equality = True

    def __init__(
        self,
        table: DecisionTable,
        saved: Mapping[str, Any],
        settings: Mapping[str, Any],
        checkpoint: Callable[[], None],
    ) -> None:
        self.table, self.of_cuts = table, "cuts" in saved
        names, self.checkpoint = list(settings["kinds"]), checkpoint
        chosen = list(saved["cuts"] if self.of_cuts else saved["attributes"])
        if unknown := [
            name for name in [*names, *chosen] if name not in set(table.names) & set(names)
        ]:
            raise Rejected(f"the table has no attribute {unknown[0]!r}")
        rows = [table.names.index(name) for name in names]
        self.attributes, self.ranks = [table.attributes[row] for row in rows], table.codes[rows].T
        self.labels = _labels(self.ranks, table.classes, saved["preserve"], settings["beta"])
        self.wanted = len(names) - saved["s"] + 1 if self.of_cuts else 1
        if not self.of_cuts:
            self.wanted = min(saved.get("redundancy", 1), len(names))
        if not 1 <= self.wanted <= len(names):
            raise Rejected(f"its s or its redundancy does not fit {len(names)} attributes")
        self.answer = saved["cuts"] if self.of_cuts else dict.fromkeys(chosen, (0,))
        self.size = sum(map(len, self.answer.values()))
        self.fixed: Mapping[str, list[float]] = saved.get("fixed", {})
        self.candidates: Mapping[str, list[float]] = saved.get("candidates", {})
        self.fixed_count = sum(map(len, self.fixed.values()))
        self.required, self.forbidden = (
            np.isin(names, saved[which]) for which in ("required", "forbidden")
        )
        self.prices = [_exact((saved["costs"] or {}).get(name, 1)) for name in names]
        self.unit = _unit(self.prices)
        self.cost = np.array([price // self.unit for price in self.prices], np.int64)  # in units
        self.values = np.array([len(attribute.values) for attribute in self.attributes], np.int32)
        numeric = np.array([attribute.numeric for attribute in self.attributes])
        # The variables: each attribute, or each gap between neighbouring values of a numeric one
        counts = (
            np.maximum(self.values - 1, 0) * numeric if self.of_cuts else np.ones_like(self.values)
        )
        self.counts = counts * (self.cost > 0)
        self.cuttable, self.attribute = counts > 0, np.repeat(np.arange(len(names)), self.counts)
        self.first = (np.cumsum(self.counts) - self.counts).astype(np.int32)
        self._named = [*saved["required"], *saved["forbidden"], *(saved["costs"] or ())]
        self._named += [*self.fixed, *self.candidates]
        if (self.fixed or self.candidates) and not self.of_cuts:
            raise Rejected("a reduct has no fixed cuts and no candidates")
        self.fixed_cost = sum(
            len(self.fixed.get(n, ())) * int(c) for n, c in zip(names, self.cost, strict=True)
        )

    @property
    def price(self) -> Fraction:
        """Of the answer. Rejects one that does not keep to the restrictions."""
        names = [attribute.name for attribute in self.attributes]
        taken = np.array([len(self.answer.get(name, ())) for name in names])
        if set(self._named) - set(names):
            raise Rejected("its restrictions name an attribute that it may not use")
        if taken[self.forbidden].any() or not taken[self.required].all():
            raise Rejected("the answer uses a forbidden attribute, or lacks a required one")
        for name in {*self.fixed, *self.candidates}:
            cuts, fixed = set(self.answer.get(name, ())), set(self.fixed.get(name, ()))
            if fixed - cuts or cuts - fixed - set(self.candidates.get(name, cuts)):
                raise Rejected(f"on {name!r} it lacks a fixed cut, or has one that is no candidate")
        return sum((p * n for p, n in zip(self.prices, taken.tolist(), strict=True)), Fraction(0))

    def intervals(self, a: int, answer: Mapping[str, Any]) -> Ints:
        """By rank, and last for missing: a number that is equal where the answer shows no
        difference."""
        attribute, ranks = self.attributes[a], np.arange(self.values[a] + 1)
        if not self.of_cuts or self.forbidden[a]:
            return ranks * (attribute.name in answer)
        cuts = sorted(answer.get(attribute.name, ()))
        if attribute.numeric:
            return np.array([*(bisect_right(cuts, v) for v in attribute.values.tolist()), -1])
        if cuts:
            raise Rejected(f"{attribute.name!r} is symbolic, and takes no cuts")
        return ranks

    def _gaps_below(self, a: int, cuts: Mapping[str, list[float]]) -> Ints:
        """By rank, and last for missing: in how many gaps below it one of these cuts lies."""
        if not self.cuttable[a] or self.forbidden[a]:
            return np.zeros(self.values[a] + 1, np.int64)
        return np.cumsum(np.r_[0, np.diff(self.intervals(a, cuts)[:-1]) > 0, 0])

    def levels(self, a: int) -> Ints:
        """As `intervals`, with every variable chosen that may be. A cut leaves missing alone."""
        ranks = np.arange(self.values[a] + 1)
        if self.attributes[a].name in self.candidates:
            return self._gaps_below(a, self.candidates)
        return np.minimum(ranks, (self.values[a] - 1) * self.cuttable[a]) if self.of_cuts else ranks

    def lost_pair(self, answer: Mapping[str, Any]) -> tuple[int, int] | None:
        seen = self.ranks.copy()
        for a in range(len(self.attributes)):
            seen[:, a] = self.intervals(a, answer)[seen[:, a]]
        distinct = np.flatnonzero(~pd.DataFrame(np.c_[self.ranks, self.labels]).duplicated())
        for group in self._groups(seen, distinct):
            ranks, shown, labels = self.ranks[group], seen[group], self.labels[group]
            for x in range(1, len(group)):
                self.checkpoint()
                others = np.flatnonzero(labels[:x] != labels[x])
                due = np.minimum((ranks[others] != ranks[x]).sum(axis=1), self.wanted)
                lost = others[(shown[others] != shown[x]).sum(axis=1) < due]
                if len(lost):
                    return int(group[lost[0]]), int(group[x])
        return None

    def _groups(self, seen: Ints, objects: Ints) -> Iterator[Ints]:
        """Where one attribute is enough, only objects that look alike can be a lost pair."""
        if self.wanted > 1:
            yield objects
            return
        block = numbered(seen[objects])
        mixed = pd.Series(self.labels[objects]).groupby(block).transform("nunique").to_numpy() > 1
        for members in pd.Series(objects[mixed]).groupby(block[mixed]):
            yield members[1].to_numpy()

    def gaps(self, pairs: Ints) -> tuple[Flags, Ints, Ints]:
        """By pair and attribute: whether it discerns the pair, and then between which ranks."""
        for x, y in pairs[self.labels[pairs[:, 0]] == self.labels[pairs[:, 1]]][:1].tolist():
            raise Rejected(f"the pair ({x}, {y}) need not be discerned")
        first, second = (self.ranks[objects].astype(np.int32) for objects in pairs.T)
        return first != second, np.minimum(first, second), np.maximum(first, second)

    def rows(self, pairs: Ints) -> Rows:
        """Theorem 8 for each pair of positions. The pair (-1, a) asks for a required attribute."""
        count = len(self.attributes)
        if len(pairs) * count > MOST_RANGES:
            raise TooLargeError(
                f"a proof's pairs times the attributes may be {MOST_RANGES:,} at most"
            )
        real = pairs[:, 0] != -1
        if (
            not np.isin(pairs[~real, 1], np.flatnonzero(self.required)).all()
            or ((pairs[real] < 0) | (pairs[real] >= len(self.labels))).any()
        ):
            raise Rejected("a pair names an object that does not exist")
        apart = ~real[:, None] & (pairs[:, 1:] == np.arange(count))
        low, high = np.zeros(apart.shape, np.int32), apart * np.maximum(self.values - 1, 0)
        apart[real], low[real], high[real] = self.gaps(pairs[real])
        if not self.of_cuts:
            low[:], high[:] = 0, 1
        # Symbolic values, a missing one, and what costs nothing discern with no variable chosen.
        free = self.of_cuts & (~self.cuttable | (high >= self.values))
        usable = apart & ~self.forbidden
        for a, attribute in enumerate(self.attributes):
            if attribute.name in self.fixed:
                below = self._gaps_below(a, self.fixed)
                free[:, a] |= below[low[:, a]] < below[high[:, a]]
            if attribute.name in self.candidates:  # from the first candidate to the last
                below = self._gaps_below(a, self.candidates)
                usable[:, a] &= free[:, a] | (below[low[:, a]] < below[high[:, a]])
                low[:, a] = np.searchsorted(below, below[low[:, a]], "right") - 1
                high[:, a] = np.searchsorted(below, below[high[:, a]])
        free |= self.cost == 0
        demand = np.minimum(apart.sum(axis=1), self.wanted) - (usable & free).sum(axis=1)
        usable &= ~free
        return Rows((low + self.first) * usable, (high + self.first) * usable, demand)

    def cells_bound(self, pairs: Ints) -> int:
        """If some objects must all be discerned from each other, each needs a cell of its own. A
        cut at most doubles the cells, and an attribute multiplies them by its values."""
        edges = np.sort(pairs[(pairs[:, 0] >= 0) & (pairs[:, 0] != pairs[:, 1])], axis=1)
        objects, cells, needed = len(np.unique(edges)), 1, 0
        complete = objects * (objects - 1) // 2
        if len(edges) < complete or len(np.unique(edges, axis=0)) < complete:
            return 0
        factors = sorted(len(a.values) + bool(a.missing) for a in self.attributes)
        while cells < objects and factors:
            cells, needed = cells * (2 if self.of_cuts else factors.pop()), needed + 1
        return needed * int(self.cost.min())

    def cost_forced_at_s1(self) -> int:
        """At s = 1 a pair on neighbouring values needs the one cut between them."""
        forced = 0
        for a, attribute in enumerate(self.attributes):
            if attribute.numeric:
                ends = pd.Series(self.labels).groupby(self.ranks[:, a]).agg(["min", "max"])
                low, high = ends.to_numpy()[: len(attribute.values)].T
                forced += int(self.cost[a]) * int(
                    np.count_nonzero(
                        np.minimum(low[1:], low[:-1]) < np.maximum(high[1:], high[:-1])
                    )
                )
        return forced


def _exact(cost: float) -> Fraction:
    written = Fraction(str(cost))
    simple = written.limit_denominator(10**6)
    return simple if float(simple) == cost else written


def _unit(prices: list[Fraction]) -> Fraction:
    """Costs are counted in whole units, rounded down."""
    denominator = lcm(*(price.denominator for price in prices))
    common = Fraction(gcd(*(int(price * denominator) for price in prices)), denominator)
    return max(common, max(prices) / FINEST_COST) or Fraction(1)


def numbered(rows: Ints) -> Ints:
    """A number for each row, the same for equal ones."""
    return pd.DataFrame(rows).groupby(list(range(rows.shape[1])), sort=False).ngroup().to_numpy()


def _labels(ranks: Ints, classes: Ints, preserve: str, beta: float) -> Ints:
    if preserve == "decision":
        return classes
    sets = numbered(ranks)
    if preserve == "objects":
        return sets
    counts: list[Counter[int]] = [Counter() for _ in range(sets.max() + 1)]
    for number, decision in zip(sets.tolist(), classes.tolist(), strict=True):
        counts[number][decision] += 1
    share = Fraction(beta).limit_denominator(10**9)
    labels = [
        frozenset(
            d for d in count if preserve == "generalized" or count[d] >= share * count.total()
        )
        for count in counts
    ]
    return pd.factorize(np.fromiter(labels, object))[0][sets]
