"""Each operation on small, tall and wide tables, its growth at ten times the rows, and what the
estimators and commands add to their functions."""

import json
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
from click.testing import CliRunner
from harness import header, in_own_process, row, synthetic, timed

import rsbool as rb
from rsbool.cli.main import main as command
from rsbool.estimators import CutDiscretizer, ReductSelector, RuleClassifier

WORK = 100_000
OPERATIONS = {
    "describe": rb.describe,
    "approximations": lambda table: rb.approximations(table).to_frame(),
    "significance": rb.significance,
    "beta_sweep": rb.beta_sweep,
    "core": rb.core,
    "greedy_reduct": rb.greedy_reduct,
    "minimum_reduct (work limit)": partial(rb.minimum_reduct, work_limit=WORK),
    "approximate_reduct (greedy)": partial(rb.approximate_reduct, epsilon=0.01, method="greedy"),
    "md_cuts": rb.md_cuts,
    "optimal_cuts (work limit)": partial(rb.optimal_cuts, work_limit=WORK),
    "optimal_cuts, s = 1": partial(rb.optimal_cuts, s=1),
    "local-md": partial(rb.find_cuts, method="local-md"),
    "mdlp": partial(rb.find_cuts, method="mdlp"),
    "lem2": rb.induce_rules,
    "modlem": partial(rb.induce_rules, method="modlem"),
}


def operations():
    shapes = [(200, 10), (5000, 20), (50_000, 20), (200, 2000)]
    header("seconds", *(f"{n:,} x {k:,}" for n, k in shapes), "growth")
    tables = [synthetic(*shape) for shape in shapes]
    for name, operation in OPERATIONS.items():
        seconds = [timed(partial(operation, table), 1)[1] for table in tables]
        row(name, *seconds, seconds[2] / seconds[1])


def interfaces():
    """The function's time includes encoding the frame or reading the file, as the others' must."""
    frame = synthetic(50_000).to_frame()
    X, y = frame.iloc[:, :-1], frame.iloc[:, -1]
    greedy = ReductSelector("greedy", discretize=None)
    header("50,000 x 20", "function (s)", "estimator / function", "command / function")
    with tempfile.TemporaryDirectory() as folder:
        frame.to_csv(path := Path(folder) / "table.csv", index=False)
        for name, function, estimator in (
            ("cuts --method md", rb.md_cuts, CutDiscretizer("md")),
            ("reducts --method greedy", rb.greedy_reduct, greedy),
            ("rules --method modlem", OPERATIONS["modlem"], RuleClassifier()),
        ):
            measure = partial(timed, runs=1 if "rules" in name else 9)
            on_frame = measure(lambda f=function: f(rb.DecisionTable.from_arrays(X, y)))[1]
            on_file = measure(lambda f=function: f(rb.read_table(path)))[1]
            run = partial(CliRunner().invoke, command, [*name.split(), str(path), "--json"])
            result, by_command = measure(run)
            assert json.loads(result.stdout)["size"]
            row(
                name,
                on_frame,
                measure(partial(estimator.fit, X, y))[1] / on_frame,
                by_command / on_file,
            )


def large_md():
    X = np.random.default_rng(0).random((1_000_000, 20))
    table = rb.DecisionTable.from_arrays(X, (X[:, :5].sum(axis=1) > 2.5).astype(int))
    del X
    result = rb.md_cuts(table)
    return result.size, result.seconds


if __name__ == "__main__":
    operations()
    print()
    interfaces()
    (size, seconds), _, peak = in_own_process(large_md)
    print(f"\nMD on 1,000,000 x 20 distinct floats: {size} cuts in {seconds:.1f} s, {peak:.0f} MB")
