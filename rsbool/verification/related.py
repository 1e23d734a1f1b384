"""A claim under tolerance, similarity or dominance, tested one object at a time."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any

import numpy as np

from rsbool.arrays import Flags, Ints
from rsbool.table.decision_table import DecisionTable
from rsbool.table.marks import ANY, LOST, TYPICAL
from rsbool.table.preferences import grades_of, ranks_of
from rsbool.verification.claim import Claim
from rsbool.verification.proofs.rows import Rejected


def claim_of(
    table: DecisionTable,
    saved: Mapping[str, Any],
    settings: Mapping[str, Any],
    checkpoint: Callable[[], None],
) -> Claim:
    used = [attribute for attribute in table.attributes if attribute.name in settings["kinds"]]
    incomplete = settings["missing"] != "value" and any(attribute.missing for attribute in used)
    tolerant = any(attribute.name in (settings["similarity"] or ()) for attribute in used)
    kind = RelatedClaim if incomplete or tolerant or settings["dominance"] else Claim
    return kind(table, saved, settings, checkpoint)


class _Column:
    """Ranks number the values in order; one more stands for missing."""

    def __init__(self, table: DecisionTable, name: str, settings: Mapping[str, Any]) -> None:
        a, missing = table.names.index(name), settings["missing"]
        self.attribute = attribute = table.attributes[a]
        self.count, self.classes = len(attribute.values), table.classes
        self.better = {"gain": 1, "cost": -1}.get(str(attribute.preference), 0) * settings[
            "dominance"
        ]
        order = ranks_of(attribute) if self.better else np.arange(self.count)
        self.rank = np.append(order, self.count)[table.codes[a]]
        mark: Any = ANY if missing == "tolerance" else LOST
        mark = table.marks[a].astype(int) if missing == "lers" and table.marks is not None else mark
        self.mark = np.where((self.rank == self.count) & (missing != "value"), mark, -1)
        self.typical = {
            c: self._values_of(c) for c in np.unique(self.classes[self.mark == TYPICAL]).tolist()
        }
        self.tolerance = str((settings["similarity"] or {}).get(name, ""))
        self.numbers = (
            list(map(Fraction, map(repr, attribute.values.tolist()))) if self.tolerance else []
        )

    def _values_of(self, c: int) -> Ints:
        ranks = np.unique(self.rank[(self.classes == c) & (self.rank < self.count)])
        ordered = (self.attribute.numeric or self.better) and len(ranks)
        return np.asarray(np.arange(ranks[0], ranks[-1] + 1) if ordered else ranks)

    def options(self, x: int) -> Ints:
        """The ranks that x may have; none if it is lost."""
        if self.mark[x] == TYPICAL:
            return self.typical[int(self.classes[x])]
        return np.asarray(self.rank[x : x + 1] if self.mark[x] < 0 else self.rank[:0])

    def accepted(self, x: int, direction: int) -> Flags:
        """By rank: whether x is like an object of it. Direction 1 looks at the better ones."""
        options = self.options(x)
        near = np.full(self.count + 1, not len(options))
        near[options] = True
        if len(options) and options[0] < self.count:
            if self.better:
                near[options[0] : self.count] |= self.better == direction
                near[: options[-1]] |= self.better != direction
            elif self.tolerance:
                low, high = self.numbers[options[0]], self.numbers[options[-1]]
                start = bisect_left(self.numbers, low - self._radius(low))
                near[start : bisect_right(self.numbers, high + self._radius(high))] = True
        return near

    def _radius(self, number: Fraction) -> Fraction:
        amount = Fraction(self.tolerance.removesuffix("%"))
        return amount * abs(number) / 100 if self.tolerance.endswith("%") else amount

    def discerns(self, near: Flags) -> Flags:
        """By object: whether it has none of these ranks."""
        apart = ~near[self.rank] & (self.mark != ANY)
        for c, ranks in self.typical.items():
            if len(ranks):
                apart[(self.mark == TYPICAL) & (self.classes == c)] = not near[ranks].any()
        return np.asarray(apart)


class RelatedClaim(Claim):
    by_equality = False

    def __init__(
        self,
        table: DecisionTable,
        saved: Mapping[str, Any],
        settings: Mapping[str, Any],
        checkpoint: Callable[[], None],
    ) -> None:
        super().__init__(table, saved, settings, checkpoint)
        self.columns = [_Column(table, a.name, settings) for a in self.attributes]
        self.preserve, self.ordered = saved["preserve"], settings["dominance"]
        self.grades = table.classes
        if self.ordered:
            self.grades = grades_of(table.require_decision())[table.classes]

    def _required(self, x: int) -> dict[int, tuple[Flags, list[Flags], Ints]]:
        """By direction: whom x must be discerned from, what it accepts on each attribute, and on
        how many it can be discerned from each object."""
        grades, found, seen = self.grades, {}, {}
        for direction in (1, -1) if self.ordered else (0,):
            near = [column.accepted(x, direction) for column in self.columns]
            apart = np.sum(list(map(_Column.discerns, self.columns, near)), axis=0)
            found[direction], seen[direction] = (near, apart), grades[apart == 0]

        def opposed(direction: int, grade: Any, others: Ints) -> Flags:
            return np.asarray(
                direction * others < direction * grade if direction else others != grade
            )

        certain = not any(opposed(way, grades[x], around).any() for way, around in seen.items())
        required = {}
        for direction, around in seen.items():
            wanted = opposed(direction, grades[x], grades) | (self.preserve == "objects")
            if self.preserve == "generalized":
                extreme = direction * (direction * around).min()
                wanted = (
                    opposed(direction, extreme, grades) if direction else ~np.isin(grades, around)
                )
            wanted &= certain or self.preserve != "positive-region"
            required[direction] = wanted, *found[direction]
        return required

    def lost_pair(self, answer: Mapping[str, Any]) -> tuple[int, int] | None:
        intervals = [self.intervals(a, answer) for a in range(len(self.attributes))]
        for x in range(len(self.grades)):
            self.checkpoint()
            for wanted, near, possible in self._required(x).values():
                widened = [
                    np.isin(shown, shown[ranks])
                    for shown, ranks in zip(intervals, near, strict=True)
                ]
                apart = np.sum(list(map(_Column.discerns, self.columns, widened)), axis=0)
                if (lost := wanted & (apart < np.minimum(possible, self.wanted))).any():
                    return x, int(lost.argmax())
        return None

    def gaps(self, pairs: Ints) -> tuple[Flags, Ints, Ints]:
        apart = np.zeros((len(pairs), len(self.columns)), np.bool_)
        low, high = np.zeros((2, *apart.shape), np.int32)
        for x in np.unique(pairs[:, 0]).tolist():
            self.checkpoint()
            left = np.flatnonzero(pairs[:, 0] == x)
            for wanted, near, _ in self._required(x).values():
                here, left = left[wanted[pairs[left, 1]]], left[~wanted[pairs[left, 1]]]
                for a, (column, ours) in enumerate(zip(self.columns, near, strict=True)):
                    accepted = np.flatnonzero(ours).tolist()
                    for c in here[column.discerns(ours)[pairs[here, 1]]].tolist():
                        theirs = column.options(pairs[c, 1]).tolist() or [column.count]
                        below, above = sorted((accepted, theirs))
                        apart[c, a], low[c, a], high[c, a] = True, below[-1], above[0]
            if len(left):
                raise Rejected(f"the pair ({x}, {pairs[left[0], 1]}) need not be discerned")
        return apart, low, high
