"""Exact searches against a list of known sizes, each in its own process.

The list is a TSV file with the columns table, problem (cuts or reduct), s, value and status.
"""

import csv
import time
from dataclasses import replace
from pathlib import Path
from unittest import mock

import numpy as np
from harness import arguments, header, in_own_process, load, row
from scipy import sparse
from scipy.optimize import linprog

import rsbool as rb
from rsbool.discernibility import search as searches


def search(folder, known, limit, jobs, answers):
    table = load(folder, known["table"])
    rb.compare(rb.load_example("wine"), [12, 13], work_limit=20_000)  # loads the kernels
    solutions, solve = [], searches.solve
    keeping = mock.patch.object(
        searches, "solve", lambda *a: solutions.append(solve(*a)) or solutions[0]
    )
    started = time.perf_counter()
    with keeping:
        if known["problem"] == "reduct":
            result = rb.minimum_reduct(table, time_limit=limit, n_jobs=jobs)
        else:
            s = None if known["s"] == "k" else int(known["s"])
            result = rb.optimal_cuts(table, s, time_limit=limit, n_jobs=jobs)
    seconds = time.perf_counter() - started
    if answers:  # the answer alone: most of these bounds are past what a SAT solver can confirm
        bare = {"lower_bound": 1, "status": rb.Status.FEASIBLE, "certificate": (), "notes": ()}
        name = f"{known['table']}-{known['s'] or 'reduct'}.json"
        rb.save(replace(result, **bare), Path(answers) / name, table)
    return result, seconds, solutions[0].constraints if solutions else None


def lp_bound(constraints, limit):
    """The linear relaxation of a working set, or None if HiGHS needs over `limit` seconds.

    Its variables are running sums of the cuts, and an indicator for each range under a demand.
    """
    rows = np.nonzero(constraints.present)[0]
    spans = np.stack([constraints.low[constraints.present], constraints.high[constraints.present]])
    ends, place = np.unique(spans, return_inverse=True)
    low, high = place.reshape(spans.shape)
    sums, soft = len(ends), np.flatnonzero(constraints.demand[rows] > 1)

    def unit(columns):
        where = np.arange(len(columns)), columns
        return sparse.csr_array((np.ones(len(columns)), where), (len(columns), sums + len(soft)))

    held, indicator = unit(high) - unit(low), unit(sums + np.arange(len(soft)))
    plain = np.setdiff1d(np.arange(len(rows)), soft)
    shape = len(constraints), len(rows)
    of_row = sparse.csc_array((np.ones(len(rows)), (rows, np.arange(len(rows)))), shape)
    met = of_row[:, plain] @ held[plain] + of_row[:, soft] @ indicator
    rising = unit(np.arange(sums - 1)) - unit(np.arange(1, sums))
    matrix = sparse.vstack([-met, indicator - held[soft], rising])
    limits = np.r_[-constraints.demand, np.zeros(len(soft) + sums - 1)]
    bounds = [(0, None)] * sums + [(0, 1)] * len(soft)
    total = np.arange(sums + len(soft)) == sums - 1
    found = linprog(
        total, matrix, limits, bounds=bounds, method="highs-ipm", options={"time_limit": limit}
    )
    return found.fun if found.success else None


def main():
    given = arguments(
        __doc__,
        known=(None, "the list"),
        status=(None, "only the rows with this status, such as optimal or best-known"),
        limit=(20.0, "seconds for each search"),
        jobs=(1, "cores for each search"),
        lp=(0.0, "seconds for the LP bound of each unproven search's final working set"),
        answers=(None, "a folder to save the answers in"),
    )
    header("table", "s", "known", "size", "bound", "LP", "seconds", "peak MB")
    with open(given.known, newline="") as file:
        for known in csv.DictReader(file, delimiter="\t"):
            if (
                known["problem"] in ("cuts", "reduct")
                and given.status in (None, known["status"])
                and (given.tables is None or known["table"] in given.tables)
            ):
                settings = given.folder, known, given.limit, given.jobs, given.answers
                (result, seconds, constraints), _, peak = in_own_process(search, *settings)
                lp = lp_bound(constraints, given.lp) if given.lp and result.stopped_by else "-"
                lp = f"{lp:.2f}" if isinstance(lp, float) else lp or "time-out"
                names = known["table"], known["s"] or "reduct", known["value"]
                row(*names, result.size, result.lower_bound, lp, seconds, peak)


if __name__ == "__main__":
    main()
