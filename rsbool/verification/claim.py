"""What a result claims about a table, and the definitions to test that by."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from typing import Any

import numpy as np
import pandas as pd

from rsbool.arrays import Ints
from rsbool.table.attribute import Attribute
from rsbool.table.decision_table import DecisionTable

Variable = tuple[int, int]  # an attribute, and for cuts the code below the cut
Demand = tuple[list[frozenset[Variable]], int]  # so many of these sets must hold a chosen variable


class Rejected(Exception):
    """The claim is false, or not about this table."""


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
        if not 1 <= self.wanted <= len(names):
            raise Rejected(f"s = {saved['s']} does not fit {len(names)} attributes")
        self.answer = saved["cuts"] if self.of_cuts else dict.fromkeys(chosen, (0,))
        self.size = sum(map(len, self.answer.values()))

    def intervals(self, attribute: Attribute, answer: Mapping[str, Any]) -> Ints:
        """By rank, and last for missing: a number that is equal where the answer shows no
        difference."""
        ranks = np.arange(len(attribute.values) + 1)
        if not self.of_cuts:
            return ranks * (attribute.name in answer)
        cuts = sorted(answer.get(attribute.name, ()))
        if attribute.numeric:
            return np.array([*(bisect_right(cuts, v) for v in attribute.values.tolist()), -1])
        if cuts:
            raise Rejected(f"{attribute.name!r} is symbolic, and takes no cuts")
        return ranks

    def lost_pair(self, answer: Mapping[str, Any]) -> tuple[int, int] | None:
        seen = self.ranks.copy()
        for a, attribute in enumerate(self.attributes):
            seen[:, a] = self.intervals(attribute, answer)[seen[:, a]]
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
        block = _numbered(seen[objects])
        mixed = pd.Series(self.labels[objects]).groupby(block).transform("nunique").to_numpy() > 1
        for members in pd.Series(objects[mixed]).groupby(block[mixed]):
            yield members[1].to_numpy()

    def demand_of(self, x: int, y: int) -> Demand:
        if not (0 <= x < len(self.labels) > y >= 0) or self.labels[x] == self.labels[y]:
            raise Rejected(f"the certificate's pair ({x}, {y}) need not be discerned")
        self.checkpoint()
        ends = np.sort(self.ranks[[x, y]], axis=0).T.tolist()
        return self.demand_between(
            {a: (low, high) for a, (low, high) in enumerate(ends) if low < high}
        )

    def demand_between(self, gaps: Mapping[int, tuple[int, int]]) -> Demand:
        """Theorem 8 for a pair with these ranks on the attributes that discern it."""
        sets, free = [], 0
        for a, (low, high) in gaps.items():
            attribute = self.attributes[a]
            if not self.of_cuts:
                sets.append(frozenset([(a, 0)]))
            elif attribute.numeric and high < len(attribute.values):
                sets.append(frozenset((a, code) for code in range(low, high)))
            else:
                free += 1
        return sets, min(len(sets) + free, self.wanted) - free

    def cuts_forced_at_s1(self) -> int:
        """At s = 1 a pair on neighbouring values needs the one cut between them."""
        forced = 0
        for a, attribute in enumerate(self.attributes):
            if attribute.numeric:
                ends = pd.Series(self.labels).groupby(self.ranks[:, a]).agg(["min", "max"])
                low, high = ends.to_numpy()[: len(attribute.values)].T
                forced += int(
                    np.count_nonzero(
                        np.minimum(low[1:], low[:-1]) < np.maximum(high[1:], high[:-1])
                    )
                )
        return forced


def _numbered(rows: Ints) -> Ints:
    return np.asarray(np.unique(rows, axis=0, return_inverse=True)[1]).ravel()


def _labels(ranks: Ints, classes: Ints, preserve: str, beta: float) -> Ints:
    if preserve == "decision":
        return classes
    sets = _numbered(ranks)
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
