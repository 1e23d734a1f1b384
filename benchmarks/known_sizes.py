"""Exact searches against a list of known sizes, each in its own process.

The list is a TSV file with the columns table, problem (cuts or reduct), s, value and status.
"""

import csv
import time

from harness import arguments, header, in_own_process, load, row

import rsbool as rb


def search(folder, known, limit, jobs):
    table = load(folder, known["table"])
    rb.compare(rb.load_example("wine"))  # loads the kernels
    started = time.perf_counter()
    if known["problem"] == "reduct":
        result = rb.minimum_reduct(table, time_limit=limit, n_jobs=jobs)
    else:
        s = None if known["s"] == "k" else int(known["s"])
        result = rb.optimal_cuts(table, s, time_limit=limit, n_jobs=jobs)
    return result, time.perf_counter() - started


def main():
    given = arguments(
        __doc__,
        known=(None, "the list"),
        status=(None, "only the rows with this status, such as optimal or best-known"),
        s=(None, "only the rows with this s, such as k"),
        limit=(20.0, "seconds for each search"),
        jobs=(1, "cores for each search"),
    )
    header("table", "problem", "s", "known", "size", "lower bound", "seconds", "peak MB")
    with open(given.known, newline="") as file:
        for known in csv.DictReader(file, delimiter="\t"):
            if (
                known["problem"] in ("cuts", "reduct")
                and given.status in (None, known["status"])
                and given.s in (None, known["s"])
                and (given.tables is None or known["table"] in given.tables)
            ):
                run = in_own_process(search, given.folder, known, given.limit, given.jobs)
                (result, seconds), _, peak = run
                names = known["table"], known["problem"], known["s"], known["value"]
                row(*names, result.size, result.lower_bound, seconds, peak)


if __name__ == "__main__":
    main()
