"""Greedy reducts beside scikit-rough, and growth from 100,000 to 1,000,000 rows."""

import subprocess
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
from harness import arguments, header, in_own_process, load, row, synthetic, timed

import rsbool as rb

TABLES = ["kr-vs-kp", "optdigits", "semeion", "letter", "connect-4", "synthetic"]

SCIKIT_ROUGH = """
import sys, time, numpy
from skrough.algorithms.reducts import get_approx_reduct_greedy_heuristic as greedy
from skrough.disorder_measures import conflicts_count
data = numpy.load(sys.argv[1])
x, y = numpy.ascontiguousarray(data[:, :-1]), data[:, -1].copy()
for run in range(2):
    started = time.perf_counter()
    (reduct,) = greedy(x, y, conflicts_count, epsilon=0.0, seed=0)
print(len(reduct.attrs), time.perf_counter() - started)
"""


def scikit_rough(python, table):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "table.npy"
        np.save(path, np.vstack([table.codes, table.classes]).T.astype(np.int64))
        command = [python, "-W", "ignore", "-c", SCIKIT_ROUGH, path]
        size, seconds = subprocess.check_output(command, text=True).split()
    return size, float(seconds)


def at_scale(rows):
    table = synthetic(rows)
    some = table.names[3:9]
    return [
        timed(lambda: rb.approximations(table).positive_region)[1],
        timed(lambda: rb.approximations(table, some).positive_region)[1],
        timed(partial(rb.greedy_reduct, table))[1],
    ]


def main():
    given = arguments(__doc__, TABLES, python=(None, "a Python that has scikit-rough"))
    header("table", "size", "rsbool (s)", "scikit-rough size", "scikit-rough (s)", "ratio")
    for name in given.tables:
        table = synthetic(1_000_000) if name == "synthetic" else load(given.folder, name)
        result, ours = timed(partial(rb.greedy_reduct, table))
        assert rb.check_reduct(table, result.attributes)
        size, seconds = scikit_rough(given.python, table) if given.python else ("-", np.nan)
        row(name, result.size, ours, size, seconds, seconds / ours)
    print()
    header("rows", "positive region (s)", "of 6 attributes (s)", "greedy reduct (s)", "peak MB")
    for rows in (100_000, 1_000_000):
        seconds, _, peak = in_own_process(at_scale, rows)
        row(f"{rows:,}", *seconds, peak)


if __name__ == "__main__":
    main()
