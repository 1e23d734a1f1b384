"""The working set of constraints, and the local search for a cheap cover of it."""

import numpy as np

from rsbool.arrays import Ints, counters
from rsbool.boolean.constraints import Constraints, Variables
from rsbool.boolean.walk import Walk, admit, find_cover

# The working set holds at most this many ranges (about 50 bytes each, with its copies).
MOST_RANGES = 4_000_000
LEAST_CAPACITY = 2000  # constraints, however many groups there are


class LocalSearch:
    """Looks for a choice that satisfies every constraint added so far."""

    def __init__(self, variables: Variables, choice: Ints, seed: int) -> None:
        self._variables = variables
        self._groups = len(variables.group_cost)
        self._most = max(MOST_RANGES // self._groups, LEAST_CAPACITY)
        self._random = np.random.default_rng(seed)
        self._parts = [Constraints.none(self._groups)]
        self._start(choice, np.zeros(0, np.int64), room=0)

    def __len__(self) -> int:
        return int(self._walk.n.constraints)

    @property
    def constraints(self) -> Constraints:
        if len(self._parts) > 1:
            self._parts = [Constraints.join(self._parts)]
        return self._parts[0]

    @property
    def choice(self) -> Ints:
        return np.sort(self._walk.chosen[: self._walk.n.chosen])

    @property
    def spare(self) -> Ints:
        """The chosen variables that no constraint of the working set needs."""
        choice = self.choice
        return np.extract(self._walk.loss[choice] == 0, choice)

    @property
    def _weights(self) -> Ints:
        return self._walk.weight[: len(self)]

    def add(self, constraints: Constraints) -> None:
        if len(self) + len(constraints) > len(self._walk.demand):
            weights = self._weights
            if len(self) > self._most // 2:
                heaviest = np.argsort(weights, kind="stable")[-self._most // 3 :]
                self._parts, weights = [self.constraints[heaviest]], weights[heaviest]
            self._start(self.choice, weights, room=len(constraints))
        self._parts.append(constraints)
        self._admit(constraints, 1)

    def move_to(self, choice: Ints) -> None:
        self._start(choice, self._weights, room=0)

    def find_cover(self, ceiling: int, allowance: int) -> tuple[bool, int]:
        """Whether `choice` now is a cover cheaper than `ceiling`, and the work spent."""
        return find_cover(self._walk, ceiling, allowance), int(self._walk.n.work)

    def _start(self, choice: Ints, weights: Ints, room: int) -> None:
        count = len(self._variables)
        capacity = (2 * len(weights) + room + 512) // 8 * 8
        low, high, hits, hit_sum = np.zeros((4, self._groups, capacity), np.int32)
        demand, met, met_sum, open_at, open_list = np.zeros((5, capacity), np.int32)
        loss, moved_at, difference = np.zeros((3, count + 1), np.int64)
        marks = np.zeros(capacity, np.uint8)
        chosen = np.zeros(count, np.int64)
        chosen[: len(choice)] = choice
        n = counters(
            constraints=0,
            open=0,
            chosen=len(choice),
            cost=self._variables.cost_of(choice),
            cheapest=int(self._variables.cost.min()),
            step=0,
            added=-1,
            removed=-1,
            random=int(self._random.integers(2**62)),
            work=0,
        )
        self._walk = Walk(
            self._variables.group, self._variables.cost, loss, moved_at, difference,
            low, high, hits, hit_sum,
            demand, np.zeros(capacity, np.int64), met, met_sum, open_at,
            marks, marks.view(np.int64), open_list, chosen, n,
        )  # fmt: skip
        self._admit(self.constraints, weights)

    def _admit(self, constraints: Constraints, weights: Ints | int) -> None:
        walk, first = self._walk, len(self)
        new = slice(first, first + len(constraints))
        walk.low[:, new], walk.high[:, new] = constraints.low.T, constraints.high.T
        walk.demand[new], walk.weight[new] = constraints.demand, weights
        walk.n.constraints = new.stop
        admit(walk, first)
