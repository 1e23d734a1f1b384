"""The worked examples of the literature, and published optima of the bundled tables."""

import pytest

import rsbool as rb


def reducts_of(source):
    return {frozenset(reduct) for reduct in rb.reduct_formula(source).prime_implicants()}


def test_nguyen_pairs_and_candidates():
    table = rb.load_example("nguyen")
    assert len(rb.cut_formula(table)) == rb.Discernibility(table).pair_count == 33
    assert len(rb.candidate_cuts(table)) == 15
    assert len(rb.undiscerned_pairs(table, {"a3": [4.0]})) == 33 - 20
    assert len(rb.undiscerned_pairs(table, {"a1": [3.5]})) == 33 - 17
    assert len(rb.undiscerned_pairs(table, {"a3": [4.0], "a1": [3.5]}, s=2)) == 33 - 9
    constraints = rb.cut_formula(table, s=2).constraints
    assert constraints.origin[constraints.demand == 1].tolist() == [[2, 3]]


@pytest.mark.parametrize("engine", ["auto", "maxsat", "branch"])
@pytest.mark.parametrize(("s", "size", "ways"), [(1, 14, 1), (2, 8, 2), (3, 4, 5)])
def test_nguyen_optima(s, size, ways, engine):
    table = rb.load_example("nguyen")
    best = rb.optimal_cuts(table, s, engine=engine)
    assert (best.size, best.lower_bound, best.status) == (size, size, "optimal")
    optima = [cuts for cuts in rb.cut_formula(table, s).prime_implicants() if len(cuts) <= size]
    assert len(optima) == ways
    assert best.cuts in optima


def test_nguyen_md_steps():
    table = rb.load_example("nguyen")
    steps = [step[:2] for step in rb.md_cuts(table).steps]
    assert steps == [("a3", 4.0), ("a1", 3.5), ("a2", 3.5), ("a2", 6.5)]
    steps = [step[:3] for step in rb.md_cuts(table, s=2).steps[:2]]
    assert steps == [("a3", 4.0, 20), ("a2", 3.5, 19)]


@pytest.mark.parametrize(
    ("name", "preserve", "expected"),
    [
        ("nguyen", None, [["a1", "a2"], ["a2", "a3"]]),
        ("pawlak", None, ["abd"]),
        ("two-rows", None, ["a", "b"]),
        ("one-clause-left", None, ["a"]),
        ("xor", None, ["ab"]),
        ("spaces", None, ["a", "b"]),
        ("missing", None, ["ac", "bc"]),
        ("three-definitions", "decision", ["abc"]),
        ("three-definitions", "generalized", ["ab"]),
        ("three-definitions", "positive-region", ["a"]),
        ("three-definitions", "objects", ["abc"]),
    ],
)
def test_reducts(name, preserve, expected):
    matrix = rb.Discernibility(rb.load_example(name), preserve)
    expected = set(map(frozenset, expected))
    assert reducts_of(matrix) == expected
    assert frozenset(rb.minimum_reduct(matrix).attributes) in expected
    assert frozenset(rb.greedy_reduct(matrix).attributes) in expected


@pytest.mark.parametrize(
    ("name", "cuts"), [("interior-cut", {"x": [3.5], "y": [3.5]}), ("uneven-gaps", {"x": [1.5, 6]})]
)
def test_the_only_optimal_cuts(name, cuts):
    assert rb.optimal_cuts(rb.load_example(name)).cuts == rb.CutSet(cuts)


def test_ties_in_any_row_order():
    frame = rb.load_example("ties").to_frame()
    for seed in range(12):
        table = rb.DecisionTable.from_frame(frame.sample(frac=1, random_state=seed))
        assert rb.optimal_cuts(table).size == rb.md_cuts(table).size == 2


@pytest.mark.parametrize(
    ("name", "s", "size"),
    [
        ("iris", None, 6),
        ("wine", None, 5),
        ("newthyroid", None, 7),
        ("haberman", None, 32),
        ("breast-w", None, 10),
        ("haberman", 2, 64),
        ("newthyroid", 3, 33),
        ("newthyroid", 4, 16),
        ("breast-w", 5, 58),
        ("breast-w", 8, 18),
        ("wine", 2, 389),
        ("glass", 3, 430),
        ("ecoli", 4, 197),
        ("bupa", 3, 136),
    ],
)
def test_optima_of_public_tables(name, s, size):
    table = rb.load_example(name)
    best = rb.optimal_cuts(table, s)
    assert (best.size, best.status) == (size, "optimal")
    assert rb.check_cuts(table, best.cuts, s)


def test_haberman_says_which_definition_it_used():
    best = rb.optimal_cuts(rb.Discernibility(rb.load_example("haberman"), "generalized"))
    assert best.size == 31
    assert "preserve='generalized'" in repr(best)
