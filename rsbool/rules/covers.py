"""The objects of a table that conditions hold for, as Python integers used as bit sets."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import reduce
from heapq import heapify, heappop, heappush
from operator import and_
from typing import Any

import numpy as np

from rsbool.arrays import Flags
from rsbool.rules.matching import Matcher
from rsbool.rules.objects import Objects
from rsbool.rules.rule import Condition
from rsbool.table.decision_table import DecisionTable

Draft = tuple[tuple[Condition, ...], Any]  # a rule before it is counted: conditions and decision


def as_bits(flags: Flags) -> int:
    return int.from_bytes(np.packbits(flags, bitorder="little").tobytes(), "little")


class Covers:
    def __init__(self, table: DecisionTable, drafts: Iterable[Draft]) -> None:
        conditions = list(dict.fromkeys(c for side, _ in drafts for c in side))
        matcher = Matcher([conditions])
        positions = matcher.positions(Objects(table, table.names))
        self._of = {
            c: as_bits(matcher.holds(positions, slice(i, i + 1))[0])
            for i, c in enumerate(conditions)
        }
        self._everyone = (1 << len(table)) - 1
        labels = table.require_decision().values.tolist()
        self._of_class = {
            label: as_bits(table.classes == code) for code, label in enumerate(labels)
        }

    def matched(self, conditions: Iterable[Condition]) -> int:
        return reduce(and_, map(self._of.__getitem__, conditions), self._everyone)

    def counts(self, conditions: Iterable[Condition], decision: Any) -> tuple[int, int]:
        """The support, and the number matched."""
        matched = self.matched(conditions)
        return (matched & self._of_class.get(decision, 0)).bit_count(), matched.bit_count()

    def shortened(self, draft: Draft, confidence: Fraction | None, longest: int | None) -> Draft:
        """Drop the condition that leaves the best rule while there are more than `longest`, or
        while that keeps the `confidence`; by default, the one that the rule had."""
        conditions, decision = draft
        support, matched = self.counts(conditions, decision)
        least = Fraction(support, max(matched, 1)) if confidence is None else confidence
        while conditions:
            shorter = [conditions[:i] + conditions[i + 1 :] for i in range(len(conditions))]
            options = [(side, *self.counts(side, decision)) for side in shorter]
            if longest is None or len(conditions) <= longest:
                options = [o for o in options if o[1] * least.denominator >= o[2] * least.numerator]
            if not options:
                break
            # Laplace's estimate prefers the larger of two equally confident rules.
            conditions = max(options, key=lambda option: (option[1] + 1) / (option[2] + 2))[0]
        return conditions, decision

    def most_useful(self, drafts: Sequence[Draft], most: int) -> list[int]:
        """Greedily, the rules that get most objects right, less those that they get wrong, among
        the objects that no rule taken before has got right."""
        right = [self.matched(side) & self._of_class.get(label, 0) for side, label in drafts]
        wrong = [
            self.matched(side).bit_count() - r.bit_count()
            for (side, _), r in zip(drafts, right, strict=True)
        ]
        queue = [(w - r.bit_count(), i) for i, (r, w) in enumerate(zip(right, wrong, strict=True))]
        heapify(queue)
        taken: list[int] = []
        open_objects = self._everyone
        while queue and len(taken) < most:
            loss, i = heappop(queue)
            now = wrong[i] - (right[i] & open_objects).bit_count()
            if now > loss:  # gains only fall, so stale ones are upper bounds
                heappush(queue, (now, i))
            elif right[i] & open_objects:
                taken.append(i)
                open_objects &= ~right[i]
        return taken
