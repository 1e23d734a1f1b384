"""A search that is stopped or killed goes on from its checkpoint."""

import subprocess
import sys
import time
from functools import partial

import numpy as np
import pytest
from pysat.formula import WCNF

import rsbool as rb
from rsbool.boolean.bit_clauses import as_clauses
from rsbool.boolean.clause_problem import ClauseProblem
from rsbool.boolean.effort import Effort
from rsbool.boolean.engines.branch.bit_tree import BitTree
from rsbool.boolean.engines.branch.range_tree import RangeTree
from rsbool.boolean.engines.branch.team import ALONE, Attempt
from rsbool.boolean.presolve import Part
from rsbool.search import checkpoint

ECOLI, IRIS = rb.load_example("ecoli"), rb.load_example("iris")
_random = np.random.default_rng(1)
RANDOM = rb.DecisionTable.from_arrays(
    _random.integers(0, 3, (300, 60)), _random.integers(0, 2, 300)
)


@pytest.mark.parametrize(
    ("search", "table", "given", "work"),
    [
        (rb.optimal_cuts, ECOLI, {}, 250_000),
        (rb.optimal_cuts, ECOLI, {"n_jobs": 2, "costs": {ECOLI.names[0]: 2}}, 40_000),
        (rb.optimal_cuts, IRIS, {"s": 2}, 1500),
        (rb.minimum_reduct, RANDOM, {}, 8000),
    ],
)
def test_short_runs_add_up_to_a_proof(search, table, given, work, tmp_path):
    whole, runs = search(table, **given), []
    while len(runs) < 60 and not (runs and runs[-1].status == "optimal"):
        runs.append(search(table, **given, checkpoint=tmp_path / "run.ckpt", work_limit=work))
    assert len(runs) > 1
    assert (runs[-1].cost, runs[-1].status) == (whole.cost, "optimal")
    assert [run.lower_bound for run in runs] == sorted(run.lower_bound for run in runs)
    assert rb.verify(table, runs[-1])
    again = search(table, **given, checkpoint=tmp_path / "run.ckpt", work_limit=0)
    assert (again.status, again.certificate) == ("optimal", runs[-1].certificate)


@pytest.mark.parametrize("on_bits", [False, True])
def test_open_subtrees_lose_no_cover(on_bits):
    """Local search would hide a loss, so the trees are restarted alone, after every few steps."""
    for seed in range(30):
        rng = np.random.default_rng(seed)
        clauses = [rng.choice(30, 3, replace=False).tolist() for _ in range(110)]
        formula = WCNF()
        formula.extend([[v + 1 for v in clause] for clause in clauses])
        formula.extend([[-v - 1] for v in range(30)], weights=[1] * 30)
        optimum, problem = rb.solve_wcnf(formula).cost, ClauseProblem(clauses, np.ones(30, int))
        rows = problem.violated(np.zeros(0, int), 200, Effort())
        new_tree = partial(RangeTree, Part(problem.variables, rows, np.arange(30)), optimum)
        if on_bits:
            new_tree = partial(BitTree, as_clauses(rows, 30), problem.variables, optimum)
        for budget in (optimum - 1, optimum):
            attempt = Attempt(new_tree(), new_tree, budget, ALONE)
            while not attempt.refuted and attempt.cover is None:
                attempt = Attempt(new_tree(), new_tree, budget, ALONE, attempt.state)
                attempt.advance(60_000)
            assert attempt.refuted == (budget < optimum)


def test_a_killed_process_leaves_a_checkpoint(tmp_path):
    path = tmp_path / "run.ckpt"
    command = [sys.executable, "-m", "rsbool", "cuts", "example:glass", "--checkpoint", path]
    with subprocess.Popen(
        [*command, "--checkpoint-every", "0.1"], stderr=subprocess.DEVNULL
    ) as child:
        while child.poll() is None and not (path.exists() and path.stat().st_size > 400_000):
            time.sleep(0.02)
        child.kill()
    glass = rb.load_example("glass")
    resumed = rb.optimal_cuts(glass, checkpoint=path, work_limit=0)
    assert resumed.size < rb.md_cuts(glass).size
    assert "went on from the checkpoint" in resumed.notes[-1]


def test_another_checkpoint_is_refused_and_left_alone(tmp_path, monkeypatch):
    rb.optimal_cuts(IRIS, checkpoint=(path := tmp_path / "run.ckpt"))
    before = path.read_bytes()
    for call, cause in [
        (lambda: rb.optimal_cuts(ECOLI, checkpoint=path), "another table"),
        (lambda: rb.optimal_cuts(IRIS, 3, checkpoint=path), "another question"),
        (lambda: rb.optimal_cuts(IRIS, fixed={"petal_width": [1]}, checkpoint=path), "question"),
        (lambda: rb.minimum_reduct(IRIS, checkpoint=path), "another question"),
        (lambda: rb.optimal_cuts(IRIS, checkpoint=tmp_path / "no" / "file"), "cannot write"),
        (lambda: rb.optimal_cuts(IRIS, checkpoint=tmp_path), "no checkpoint"),
    ]:
        with pytest.raises(rb.InputError, match=cause):
            call()
    with monkeypatch.context() as patch:
        patch.setattr(rb, "__version__", "9.9")
        with pytest.raises(rb.InputError, match="another release"):
            rb.optimal_cuts(IRIS, checkpoint=path)
    assert path.read_bytes() == before
    for data in (b"", b"a,b\n1,2\n", before[:-40], before[:200] + b"?" + before[201:]):
        path.write_bytes(data)
        with pytest.raises(rb.InputError, match="no checkpoint, or a damaged one"):
            rb.optimal_cuts(IRIS, checkpoint=path)
        assert path.read_bytes() == data


def test_a_failed_write_does_not_end_the_search(tmp_path, monkeypatch):
    rb.optimal_cuts(IRIS, checkpoint=tmp_path / "run.ckpt", work_limit=0)

    def full(path):
        raise rb.InputError("the disk is full")

    monkeypatch.setattr(checkpoint, "replacing", full)
    result = rb.optimal_cuts(IRIS, checkpoint=tmp_path / "run.ckpt")
    assert result.status == "optimal"
    assert "the disk is full" in result.notes[-1]
