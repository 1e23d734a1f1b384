"""The branch-and-bound engine: refutes one budget after another, so its bound keeps rising."""

import pickle
from collections.abc import Generator, Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from typing import Any

import numpy as np

from rsbool.arrays import Ints
from rsbool.boolean.effort import SLICE, Effort
from rsbool.boolean.engines.branch import endgame
from rsbool.boolean.engines.branch.lagrangian import SHORT_MEMORY
from rsbool.boolean.engines.branch.node import FREE, NodeCounters, TreeCounters, new_tree
from rsbool.boolean.engines.branch.subtree import (
    FOUND,
    PAUSED,
    REFUTED,
    STEPS_AT_ROOT,
    backtrack,
    explore,
    price_root,
)
from rsbool.boolean.presolve import Part

SOLO_SLICES = 5  # a budget gets more workers only once it has outlasted these
TEAM_SLICE = 4 * SLICE  # longer, since all wait for the slowest
CLUSTER_SLICE = 100 * SLICE  # and longer still when they travel


@dataclass(frozen=True)
class Workers:
    """How many subtrees are searched at once: by threads, or by the workers of a `cluster`."""

    count: int = 1
    cluster: Executor | None = None


ALONE = Workers()


class _Worker:
    """Searches one subtree at a time."""

    def __init__(self, part: Part, budget: int) -> None:
        count = len(part.variables)
        depth = min(budget // int(part.variables.cost.min()), count) + 1
        self.tree, self.node = new_tree(part, depth)
        self._end = endgame.prepare(len(part.constraints), count)
        self.outcome = REFUTED

    @property
    def work(self) -> int:
        return int(self.node.n.work)

    @property
    def cover(self) -> Ints:
        return np.sort(self.tree.picked[: self.tree.n.depth])

    def start_at_root(self) -> None:
        tree, self.outcome = self.tree, PAUSED
        tree.closed_at[:], tree.is_picked[:] = FREE, 0
        tree.n.depth = tree.n.floor = tree.n.spent = 0

    def advance(self, budget: int, allowance: int) -> int:
        self.outcome = explore(self.tree, self.node, self._end, budget, allowance)
        return self.outcome

    def advance_on(self, cluster: Executor, budget: int, allowance: int) -> int:
        sent = cluster.submit(_advanced, pickle.dumps(self), budget, allowance)
        vars(self).update(vars(pickle.loads(sent.result())))
        return self.outcome

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        # Unpickled counters are copies that kernels could not update in place.
        for name, kind in (("tree", TreeCounters), ("node", NodeCounters)):
            values = dict(zip(kind.__annotations__, state[name].n.item(), strict=True))
            setattr(self, name, state[name]._replace(n=kind(**values)))

    def take_over_from(self, other: "_Worker") -> None:
        """Take the highest branch that the other has not entered: that without its first pick."""
        ours, theirs, floor = self.tree, other.tree, int(other.tree.n.floor)
        ours.closed_at[:], ours.is_picked[:] = theirs.closed_at, 0
        for name in ("row_count", "rows", "prices", "shares"):
            getattr(ours, name)[floor] = getattr(theirs, name)[floor]
        picked = ours.picked[: floor + 1] = theirs.picked[: floor + 1]
        ours.is_picked[picked] = 1
        ours.n.depth, ours.n.floor, ours.n.spent = floor + 1, floor, ours.cost[picked].sum()
        backtrack(ours)
        theirs.n.floor, self.outcome = floor + 1, PAUSED


def _advanced(pickled: bytes, budget: int, allowance: int) -> bytes:
    """As bytes, since a cluster may hand arrays over read-only."""
    worker = pickle.loads(pickled)
    worker.advance(budget, allowance)
    return pickle.dumps(worker)


def search(part: Part, workers: Workers = ALONE) -> Generator[int, None, None]:
    """Raise the part's bound until it is settled. Yields its work."""
    leader, typical_cost = _Worker(part, part.ceiling), int(part.variables.cost.mean())
    yield from _bound_root(part, leader)
    while not part.settled:
        budget = min(part.bound + typical_cost, part.ceiling) - 1
        with closing(_try_budget(part, leader, budget, workers)) as steps:
            while part.bound <= budget < part.ceiling:
                yield next(steps)


def _try_budget(
    part: Part, leader: _Worker, budget: int, workers: Workers
) -> Generator[int, None, None]:
    """The workers go in lockstep and share out subtrees between slices, so a run repeats."""
    leader.start_at_root()
    team, slices = [leader], 0
    with ThreadPoolExecutor(workers.count) as threads:
        while True:
            slices += 1
            if slices == SOLO_SLICES:
                team += [_Worker(part, budget) for _ in range(workers.count - 1)]
            for idle in (worker for worker in team if worker.outcome == REFUTED):
                spare = [w for w in team if w.outcome == PAUSED and w.tree.n.depth > w.tree.n.floor]
                if spare:
                    idle.take_over_from(min(spare, key=lambda worker: worker.tree.n.floor))
            busy = [worker for worker in team if worker.outcome == PAUSED]
            outcomes = _advance_all(busy, budget, workers, threads)
            if FOUND in outcomes:
                part.found(busy[outcomes.index(FOUND)].cover)
            elif PAUSED not in outcomes:
                part.bound = budget + 1
            yield max(worker.work for worker in busy)


def _advance_all(
    busy: list[_Worker], budget: int, workers: Workers, threads: Executor
) -> list[int]:
    """Slices are short while anyone is idle, so that subtrees are soon shared out."""
    everyone, cluster = len(busy) == workers.count > 1, workers.cluster
    if cluster and len(busy) > 1:
        allowance = CLUSTER_SLICE if everyone else SLICE
        return list(threads.map(lambda worker: worker.advance_on(cluster, budget, allowance), busy))
    allowance = TEAM_SLICE if everyone else SLICE
    running = [threads.submit(worker.advance, budget, allowance) for worker in busy[1:]]
    return [busy[0].advance(budget, allowance), *(future.result() for future in running)]


def covers(part: Part, budget: int, effort: Effort) -> Iterator[Ints]:
    """If `budget` is the least cost: every cheapest cover, or one that swaps within groups turn
    it into."""
    worker = _Worker(part, budget)
    while worker.advance(budget, SLICE) != REFUTED:
        effort.spend(worker.work)
        if worker.outcome == FOUND:
            yield worker.cover
            backtrack(worker.tree)


def _bound_root(part: Part, worker: _Worker) -> Generator[int, None, None]:
    """Converge the root's prices. Whenever the bound stalls they are averaged over more steps; the
    larger the bound, the more of that it takes to settle the last pick."""
    cheapest, estimate, stalls, memory = int(part.variables.cost.min()), 0.0, 0, SHORT_MEMORY + 1
    while not part.settled:
        budget = max(round(estimate), cheapest)
        slack = price_root(worker.tree, worker.node, budget, memory)
        rate = int(worker.node.n.rate)
        part.bound = max(part.bound, budget - slack // rate)
        stalls = stalls + 1 if budget - slack / rate < estimate + 0.02 * cheapest else 0
        estimate = max(estimate, budget - slack / rate)
        yield worker.work
        if stalls * STEPS_AT_ROOT > 4 << memory:
            stalls, memory = 0, memory + 1
            if 1 << memory > min((estimate / cheapest) ** 2 / 2, 2048):
                return
