"""Answers straight from the definitions, by trying everything. Shares no code with rsbool."""

import random
from collections import Counter, namedtuple
from fractions import Fraction
from itertools import combinations, pairwise

import pandas as pd

import rsbool as rb

PRESERVES = ["decision", "generalized", "positive-region", "objects"]


class Case(namedtuple("Case", "rows decisions symbolic")):
    """A table as plain lists. None is a missing value; attribute a is named f"a{a}"."""

    @property
    def k(self):
        return len(self.rows[0])

    def table(self):
        frame = pd.DataFrame(self.rows, columns=names(range(self.k)), dtype=float)
        frame["d"] = self.decisions
        return rb.DecisionTable.from_frame(
            frame,
            "d",
            symbolic=names(self.symbolic),
            numeric=names(a for a in range(self.k) if a not in self.symbolic),
        )


def names(attributes):
    return tuple(f"a{a}" for a in attributes)


def random_case(seed, rows=(1, 12), attributes=(1, 4), values=(2, 4)):
    """Often with duplicates, contradictions, constant or symbolic columns, or missing values."""
    rng = random.Random(seed)
    n, k = rng.randint(*rows), rng.randint(*attributes)
    spans = [rng.randint(*values) if rng.random() < 0.95 else 1 for _ in range(k)]
    missing = rng.choice([0, 0, 0.15])
    cells = [
        [None if rng.random() < missing else rng.randrange(v) for v in spans] for _ in range(n)
    ]
    classes = rng.choice([1, 2, 2, 2, 3, 3, 4])
    symbolic = {a for a in range(k) if rng.random() < 0.12}
    return Case(cells, [rng.randrange(classes) for _ in range(n)], symbolic)


def labels(case, preserve, beta=Fraction(1)):
    def label(row, decision):
        alike = Counter(d for r, d in zip(case.rows, case.decisions, strict=True) if r == row)
        leading = [d for d in alike if Fraction(alike[d], alike.total()) >= beta]
        return {
            "decision": decision,
            "generalized": frozenset(alike),
            "positive-region": leading[0] if leading else "boundary",
            "objects": tuple(row),
        }[preserve]

    return [label(*pair) for pair in zip(case.rows, case.decisions, strict=True)]


def pairs(case, preserve="decision", beta=Fraction(1)):
    label = labels(case, preserve, beta)
    return [(x, y) for x, y in combinations(range(len(label)), 2) if label[x] != label[y]]


def differing(case, x, y):
    return {a for a in range(case.k) if case.rows[x][a] != case.rows[y][a]}


def candidates(case):
    return [
        (f"a{a}", (low + high) / 2)
        for a in range(case.k)
        if a not in case.symbolic
        for low, high in pairwise(sorted({row[a] for row in case.rows} - {None}))
    ]


def comes_free(case, a, x, y):
    one, other = case.rows[x][a], case.rows[y][a]
    return one != other and (a in case.symbolic or one is None or other is None)


def cuts_between(case, a, x, y, cuts):
    if a in case.symbolic or None in (case.rows[x][a], case.rows[y][a]):
        return set()
    low, high = sorted((case.rows[x][a], case.rows[y][a]))
    return {cut for cut in cuts if cut[0] == f"a{a}" and low < cut[1] <= high}


def cut_clauses(case, s, preserve="decision"):
    """F_s as the conjunction of F_B over every B of size s: each clause with its pairs."""
    cuts, clauses = candidates(case), {}
    for x, y in pairs(case, preserve):
        between = [cuts_between(case, a, x, y, cuts) for a in range(case.k)]
        for subset in combinations(range(case.k), s):
            clause = frozenset().union(*(between[a] for a in subset))
            if clause and not any(comes_free(case, a, x, y) for a in subset):
                clauses.setdefault(clause, set()).add((x, y))
    return clauses


def reduct_clauses(case, preserve="decision", beta=Fraction(1)):
    clauses = {frozenset(names(differing(case, *pair))) for pair in pairs(case, preserve, beta)}
    return clauses - {frozenset()}


def hits(chosen, clauses):
    return not any(clause.isdisjoint(chosen) for clause in clauses)


def is_minimal(chosen, clauses):
    chosen = set(chosen)
    return hits(chosen, clauses) and not any(hits(chosen - {one}, clauses) for one in chosen)


def subsets(items):
    """Smallest first."""
    items = sorted(items)
    return (subset for size in range(len(items) + 1) for subset in combinations(items, size))


def smallest(clauses):
    return next(len(chosen) for chosen in subsets(set().union(*clauses)) if hits(chosen, clauses))


def minimal_sets(clauses):
    return {frozenset(c) for c in subsets(set().union(*clauses)) if is_minimal(c, clauses)}


def md_steps(case, s, preserve="decision"):
    """The MD heuristic before pruning, counting pair by pair."""
    cuts, taken, steps = candidates(case), set(), []
    while True:
        gain = Counter()
        for x, y in pairs(case, preserve):
            done = {
                a
                for a in range(case.k)
                if comes_free(case, a, x, y) or cuts_between(case, a, x, y, taken)
            }
            if len(done) < min(len(differing(case, x, y)), case.k - s + 1):
                for a in set(range(case.k)) - done:
                    gain.update(cuts_between(case, a, x, y, cuts))
        if not gain:
            return steps
        best = max(cuts, key=gain.__getitem__)
        taken.add(best)
        steps.append((*best, gain[best]))
