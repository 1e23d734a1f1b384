"""The parts of the Boolean solver on their own, with costs and demands."""

from itertools import product

import numpy as np
import pytest
from pysat.examples.rc2 import RC2

from rsbool.boolean.bits import packed, unpacked
from rsbool.boolean.constraints import Constraints, Variables
from rsbool.boolean.effort import Effort
from rsbool.boolean.engines import maxsat, portfolio
from rsbool.boolean.engines.branch import search as branch
from rsbool.boolean.engines.local.search import LocalSearch
from rsbool.boolean.enumeration.mmcs import HittingSets
from rsbool.boolean.formula import Formula
from rsbool.boolean.lower_bound import Proof
from rsbool.boolean.presolve import Part


def random_instance(seed, groups, size, rows):
    rng = np.random.default_rng(seed)
    sizes = rng.integers(1, size + 1, groups)
    variables = Variables.in_groups(sizes, rng.integers(1, rng.choice([2, 2, 6]), groups))
    ends = np.sort(rng.integers(0, sizes, (2, rows, groups)), axis=0) + np.cumsum(sizes) - sizes
    ends[1] = np.minimum(ends[1], ends[0] + rng.integers(4))
    present = rng.random((rows, groups)) < rng.uniform(0.2, 0.9)
    present[np.arange(rows), rng.integers(groups, size=rows)] = True
    demand = np.minimum(rng.integers(1, rng.choice([2, 2, 4]), rows), present.sum(axis=1))
    arrays = ends[0] * present, (ends[1] + 1) * present, demand, np.zeros((rows, 2))
    return variables, Constraints(*(array.astype(np.int32) for array in arrays))


def satisfies(choices, constraints):
    """For rows of 0 and 1."""
    before = np.pad(np.cumsum(choices, axis=1), ((0, 0), (1, 0)))
    hit = before[:, constraints.high] > before[:, constraints.low]
    return (hit.sum(axis=2) >= constraints.demand).all(axis=1)


def assert_cover(cover, cost, variables, constraints):
    assert variables.cost_of(cover) == cost
    assert satisfies(np.isin(np.arange(len(variables)), cover)[None], constraints)[0]


def assert_solved(optimum, variables, constraints):
    ceiling = int(variables.cost.sum()) + 1
    for engine in (branch, maxsat):
        part = Part(variables, constraints, np.arange(len(variables)), ceiling=ceiling)
        for _ in engine.search(part):
            assert part.bound <= optimum
        assert part.bound == optimum
        assert_cover(part.cover, optimum, variables, constraints)
    proof = Proof(variables, constraints, lambda part: portfolio.search(part, branch.ALONE))
    while proof.cover is None:
        proof.advance(ceiling)
        assert proof.bound <= optimum
    assert_cover(proof.cover, optimum, variables, constraints)


def test_engines_equal_brute_force():
    for seed in range(1500):
        variables, constraints = random_instance(seed, 2 + seed % 3, 3, 1 + seed % 14)
        choices = np.array(list(product([0, 1], repeat=len(variables))))
        optimum = (choices[satisfies(choices, constraints)] @ variables.cost).min()
        assert_solved(optimum, variables, constraints)


@pytest.mark.parametrize(("groups", "size", "rows"), [(6, 12, 40), (20, 1, 60), (9, 20, 30)])
def test_engines_equal_another_solver_where_they_must_branch(groups, size, rows):
    for seed in range(60):
        variables, constraints = random_instance(seed, groups, size, rows)
        with RC2(Formula(range(len(variables)), variables, constraints, tuple).to_wcnf()) as other:
            other.compute()
            assert_solved(other.cost, variables, constraints)


def test_local_search_returns_covers_under_its_ceiling():
    for seed in range(100):
        variables, constraints = random_instance(seed, 6, 12, 40)
        search = LocalSearch(variables, np.arange(len(variables)), np.random.default_rng(seed))
        search.add(constraints[:20])
        search.add(constraints[20:])
        costs = [int(variables.cost.sum()) + 1]
        while search.find_cover(costs[-1], 100_000)[0]:
            assert variables.cost_of(search.choice) < costs[-1]
            costs.append(variables.cost_of(search.choice))
            assert_cover(search.choice, costs[-1], variables, constraints)
        assert len(costs) > 2


@pytest.mark.parametrize("spread", [1, 23])
def test_hitting_sets_in_one_word_and_in_several(spread):
    for seed in range(200):
        rng = np.random.default_rng(seed)
        clauses = rng.random((rng.integers(1, 30), 9)) < 0.4
        clauses[np.arange(len(clauses)), rng.integers(9, size=len(clauses))] = True
        hitting = {c for c in product([0, 1], repeat=9) if (clauses @ np.array(c)).all()}
        longest = int(rng.integers(10))
        expected = [
            c
            for c in hitting
            if sum(c) <= longest
            and not any(c[v] and (*c[:v], 0, *c[v + 1 :]) in hitting for v in range(9))
        ]
        wide = np.zeros((len(clauses), 9 * spread), bool)
        wide[:, ::spread] = clauses
        sets = HittingSets(packed(wide), 9 * spread, longest)
        found = unpacked(np.concatenate(list(sets.batches(Effort()))), 9 * spread)[:, ::spread]
        assert sorted(map(tuple, found.tolist())) == sorted(expected)
        assert sum(sets.counts(Effort())) == len(expected)


@pytest.mark.parametrize("cores", [2, 3])
def test_workers_that_share_a_tree_miss_no_branch(cores, monkeypatch):
    for name in ("SLICE", "TEAM_SLICE", "SOLO_SLICES"):
        monkeypatch.setattr(branch, name, 1)  # so that subtrees change hands at every node
    for seed in range(60):
        variables, constraints = random_instance(seed, 9, 8, 40)
        parts = [Part(variables, constraints, np.arange(len(variables)), ceiling=999) for _ in "12"]
        list(maxsat.search(parts[0]))
        list(branch.search(parts[1], branch.Workers(cores)))
        assert parts[1].bound == parts[0].bound
        assert_cover(parts[1].cover, parts[0].bound, variables, constraints)


def test_variables_in_every_row_do_not_weaken_the_root_bound():
    """Two more variables that every row demands must raise the bound by two."""
    for seed in range(5):
        rng = np.random.default_rng(seed)
        members = rng.random((150, 60)).argsort(axis=1) < 3
        bounds = []
        for hubs in (0, 2):
            present = np.c_[members, np.ones((150, hubs), bool)]
            low = (present * np.arange(60 + hubs)).astype(np.int32)
            demand, origin = np.full(150, 1 + hubs, np.int32), np.zeros((150, 2), np.int32)
            variables = Variables.in_groups([1] * (60 + hubs))
            constraints = Constraints(low, low + present, demand, origin)
            part = Part(variables, constraints, np.arange(60 + hubs), ceiling=99)
            list(branch._bound_root(part, branch._Worker(part, 99)))
            bounds.append(part.bound)
        assert bounds[1] >= bounds[0] + 2
