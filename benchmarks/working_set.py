"""The proof on the shrunken working set, beside RC2, CP-SAT and HiGHS on the same set."""

import numpy as np
from harness import arguments, header, in_own_process, load, row, timed
from plain_cnf import PEERS, TABLES

import rsbool as rb
from rsbool.boolean.effort import Effort
from rsbool.boolean.presolve import presolve
from rsbool.cuts.problem import CutProblem


def solve_parts(peer, forced, parts):
    return forced + sum(PEERS[peer](*part) for part in parts)


def main():
    given = arguments(__doc__, TABLES, limit=(30.0, "seconds for each peer on each table"))
    header("table", "clauses", "rsbool, whole (s)", *(f"{p} (s)" for p in PEERS), "best / rsbool")
    for name in given.tables:
        table = load(given.folder, name)
        best, ours = timed(lambda table=table: rb.optimal_cuts(table))
        problem = CutProblem(table)
        constraints = problem.constraints_of(np.array(best.certificate, np.int32))
        forced, parts, _ = Effort().finish(presolve(problem.variables, constraints, []))
        plain = [
            (
                [[v for span in ranges for v in span] for ranges, _ in part.constraints.rows()],
                len(part.variables),
            )
            for part in parts
        ]
        runs = [
            in_own_process(solve_parts, p, len(forced), plain, limit=given.limit) for p in PEERS
        ]
        assert all(run[0] == best.size for run in runs if run)
        cells = [run[1] if run else f"over {given.limit:g}" for run in runs]
        fastest = min([given.limit, *(run[1] for run in runs if run)])
        row(name, sum(len(clauses) for clauses, _ in plain), ours, *cells, fastest / ours)


if __name__ == "__main__":
    main()
