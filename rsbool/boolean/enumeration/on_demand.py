"""Every irreducible choice of a problem, or every cheapest one, with constraints made on demand.

Both enumerate the covers of a working set and check each against the problem. A valid one is an
answer; an invalid one yields constraints and a new pass. A pass with no invalid cover is the
last. The answers are remembered, so that later passes do not repeat them.
"""

from collections.abc import Iterator
from itertools import chain

import numpy as np

from rsbool.arrays import Ints
from rsbool.boolean.absorb import absorb
from rsbool.boolean.bit_clauses import absorbed, as_words
from rsbool.boolean.bits import unpacked
from rsbool.boolean.constraints import Constraints, Problem, Variables
from rsbool.boolean.effort import Effort
from rsbool.boolean.engines.branch import search as branch
from rsbool.boolean.enumeration.mmcs import HittingSets
from rsbool.boolean.presolve import Part

BATCH = 200
MISSES_PER_PASS = 20


def irreducible_choices(
    problem: Problem, effort: Effort, longest: int | None = None
) -> Iterator[Ints]:
    count = len(problem.variables)
    clauses = as_words(Constraints.none(0), count)
    seen: set[bytes] = set()
    while True:
        missed = []
        batches = HittingSets(clauses, count, longest).batches(effort)
        for words in (row for batch in batches for row in batch):
            if words.tobytes() in seen:
                continue
            choice = np.flatnonzero(unpacked(words[None], count))
            violated = problem.violated(choice, BATCH, effort)
            if not len(violated):
                seen.add(words.tobytes())
                yield choice
                continue
            missed.append(as_words(_violated_clauses(violated, choice), count))
            if len(missed) > MISSES_PER_PASS + len(seen) // 100:
                break
        if not missed:
            return
        clauses = absorbed(np.concatenate([clauses, *missed]), effort)


def _violated_clauses(violated: Constraints, choice: Ints) -> Constraints:
    """At least d of r ranges are hit only if one of any r - d + 1 is: take the narrowest of
    those that the choice misses."""
    usable = violated.present & ~violated.hit_by(choice)
    width = np.where(usable, violated.high - violated.low, np.iinfo(np.int32).max)
    rank = np.argsort(np.argsort(width, axis=1, kind="stable"), axis=1)
    wanted = violated.present.sum(axis=1) - violated.demand + 1
    return violated.only(rank < wanted[:, None], np.ones(len(violated), np.int32))


def cheapest_choices(
    problem: Problem, best: Ints, known: Constraints, effort: Effort
) -> Iterator[Ints]:
    """All valid choices that cost as little as `best`, which must be a cheapest one.

    Branch and bound skips a cover that one swap within a group turns into another, so the
    covers that it lists are closed under such swaps here.
    """
    variables, budget = problem.variables, problem.variables.cost_of(best)
    seen: set[bytes] = set()
    known = Constraints.join([known, problem.violated(best[:0], BATCH, effort)])
    while True:
        known = effort.finish(absorb(known))
        part = Part(variables, known, np.arange(len(variables)))
        misses = 0
        for listed in chain([best], branch.covers(part, budget, effort) if budget else ()):
            waiting = [listed]
            while waiting:
                choice = waiting.pop()
                if choice.tobytes() in seen:
                    continue
                spare = known.hit_by(choice).sum(axis=1) - known.demand
                if (spare < 0).any():
                    continue
                violated = problem.violated(choice, BATCH, effort)
                if len(violated):
                    known, misses = Constraints.join([known, violated]), misses + 1
                    continue
                seen.add(choice.tobytes())
                yield choice
                waiting += _swaps(variables, known[spare == 0], choice)
            if misses > MISSES_PER_PASS:
                break
        if not misses:
            return


def _swaps(variables: Variables, tight: Constraints, choice: Ints) -> Iterator[Ints]:
    """The covers that differ in one variable of one group. `tight` are met with none to spare."""
    for position, v in enumerate(choice.tolist()):
        g = variables.group[v]
        low, high = tight.low[:, g], tight.high[:, g]
        alone = (np.searchsorted(choice, low) == position) & (
            np.searchsorted(choice, high) == position + 1
        )
        first, stop = np.searchsorted(variables.group, [g, g + 1])
        for other in range(low[alone].max(initial=first), high[alone].min(initial=stop)):
            if other not in choice:
                swapped = choice.copy()
                swapped[position] = other
                yield np.sort(swapped)
