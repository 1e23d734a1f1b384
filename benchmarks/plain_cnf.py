"""Optimal cuts at s = k, beside the plain F_A given to RC2, CP-SAT and HiGHS on one thread."""

import statistics
from functools import partial

import highspy
import numpy as np
from harness import arguments, header, in_own_process, load, row, timed
from ortools.sat.python import cp_model
from pysat.examples.rc2 import RC2
from pysat.formula import WCNF

import rsbool as rb

TABLES = ["iris", "haberman", "newthyroid", "breast-w", "seeds", "wine", "banknote"]
MOST_LITERALS = 200_000_000  # past this the peers run out of memory, which counts as a time-out


def plain_clauses(ranks, classes):
    """A clause of 0-based variables for each distinct pair of ranges; None if they cannot fit."""
    first = np.cumsum([0, *ranks.max(axis=0)])
    x, y = np.nonzero(classes[:, None] < classes[None, :])
    ends = np.hstack([np.minimum(ranks[x], ranks[y]), np.maximum(ranks[x], ranks[y])])
    low, high = (part + first[:-1] for part in np.hsplit(np.unique(ends, axis=0), 2))
    if (high - low).sum() > MOST_LITERALS:
        return None
    variables = list(range(first[-1]))
    clauses = [
        [v for start, stop in zip(starts, stops, strict=True) for v in variables[start:stop]]
        for starts, stops in zip(low.tolist(), high.tolist(), strict=True)
    ]
    return list(filter(None, clauses)), len(variables)


def rc2(clauses, count):
    formula = WCNF()
    formula.hard = [[v + 1 for v in clause] for clause in clauses]
    for v in range(count):
        formula.append([-v - 1], weight=1)
    with RC2(formula, adapt=True, exhaust=True, minz=True) as solver:
        solver.compute()
        return solver.cost


def cp_sat(clauses, count):
    model = cp_model.CpModel()
    chosen = [model.new_bool_var("") for _ in range(count)]
    for clause in clauses:
        model.add_bool_or([chosen[v] for v in clause])
    model.minimize(sum(chosen))
    solver = cp_model.CpSolver()
    solver.parameters.num_workers = 1
    solver.parameters.linearization_level = 2  # puts the clauses in the LP: far faster here
    assert solver.solve(model) == cp_model.OPTIMAL
    return round(solver.objective_value)


def highs(clauses, count):
    solver = highspy.Highs()
    solver.setOptionValue("output_flag", False)
    solver.setOptionValue("threads", 1)
    everything, rows = np.arange(count, dtype=np.int32), len(clauses)
    solver.addVars(count, np.zeros(count), np.ones(count))
    solver.changeColsCost(count, everything, np.ones(count))
    solver.changeColsIntegrality(count, everything, np.ones(count, np.uint8))
    columns = np.concatenate(clauses).astype(np.int32)
    starts = np.cumsum([0, *map(len, clauses[:-1])]).astype(np.int32)
    unbounded, ones = np.full(rows, np.inf), np.ones(len(columns))
    solver.addRows(rows, np.ones(rows), unbounded, len(columns), starts, columns, ones)
    solver.run()
    return round(solver.getObjectiveValue())


PEERS = {"RC2": rc2, "CP-SAT": cp_sat, "HiGHS": highs}


def build_and_solve(peer, ranks, classes):
    formula = plain_clauses(ranks, classes)
    return formula and PEERS[peer](*formula)


def main():
    given = arguments(__doc__, TABLES, limit=(60.0, "seconds for each peer on each table"))
    header("table", "optimum", "rsbool (s)", *(f"{peer} (s)" for peer in PEERS), "best / rsbool")
    ratios = []
    for name in given.tables:
        table = load(given.folder, name)
        best, ours = timed(partial(rb.optimal_cuts, table))
        assert best.status == "optimal"
        fastest, cells = given.limit, []
        for peer in PEERS:
            run = in_own_process(
                build_and_solve, peer, table.codes.T, table.classes, limit=given.limit
            )
            if run is None or run[0] is None:
                cells.append("too large" if run else f"over {given.limit:g}")
                continue
            assert run[0] == best.size, (name, peer, run[0], best.size)
            fastest = min(fastest, run[1])
            cells.append(run[1])
        ratios.append(fastest / ours)
        row(name, best.size, ours, *cells, ratios[-1])
    print(f"\nGeometric mean: {statistics.geometric_mean(ratios):.0f} times faster")


if __name__ == "__main__":
    main()
