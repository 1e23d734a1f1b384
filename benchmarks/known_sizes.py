"""Exact searches against a list of known sizes, and their proofs, each in its own process.

The list is a TSV file with the columns table, problem (cuts or reduct), s, value and status.
"""

import csv
import tempfile
import time
from pathlib import Path
from unittest import mock

from harness import arguments, header, in_own_process, load, row
from relaxation import lp_bound

import rsbool as rb
from rsbool.search.driver import Driver


def proof_of(table, result):
    """The seconds to verify it, and to check its written proof; and the megabytes of that."""
    found = rb.verify(table, result, time_limit=10 * result.seconds + 10)
    if not found:
        return found.reason, "-", "-"
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "proof"
        assert rb.certify(table, result, path)
        written = rb.verify(table, result, certificate=path, time_limit=None)
        assert written
        return found.seconds, written.seconds, path.stat().st_size / 1e6


def search(folder, known, limit, jobs, answers, proofs):
    table = load(folder, known["table"])
    rb.compare(rb.load_example("wine"), [12, 13], work_limit=20_000)  # loads the kernels
    solutions, solve = [], Driver.solve
    keeping = mock.patch.object(
        Driver, "solve", lambda *a: solutions.append(solve(*a)) or solutions[0]
    )
    started = time.perf_counter()
    with keeping:
        if known["problem"] == "reduct":
            result = rb.minimum_reduct(table, time_limit=limit, n_jobs=jobs)
        else:
            s = None if known["s"] == "k" else int(known["s"])
            result = rb.optimal_cuts(table, s, time_limit=limit, n_jobs=jobs)
    seconds = time.perf_counter() - started
    if answers:
        rb.save(result, Path(answers) / f"{known['table']}-{known['s'] or 'reduct'}.json", table)
    checks = proof_of(table, result) if proofs else ()
    return result, seconds, checks, solutions[0].working_set if solutions else None


def main():
    given = arguments(
        __doc__,
        known=(None, "the list"),
        status=(None, "only the rows with this status, such as optimal or best-known"),
        limit=(20.0, "seconds for each search"),
        jobs=(1, "cores for each search"),
        lp=(0.0, "seconds for the LP bound of each unproven search's final working set"),
        proofs=(0, "1 to verify each result, and to write and check its proof"),
        answers=(None, "a folder to save the answers in"),
    )
    proofs = ["verify (s)", "check (s)", "proof MB"] * given.proofs
    header("table", "s", "known", "size", "bound", "LP", "seconds", *proofs, "peak MB")
    with open(given.known, newline="") as file:
        for known in csv.DictReader(file, delimiter="\t"):
            if (
                known["problem"] in ("cuts", "reduct")
                and given.status in (None, known["status"])
                and (given.tables is None or known["table"] in given.tables)
            ):
                settings = given.folder, known, given.limit, given.jobs, given.answers, given.proofs
                (result, seconds, checks, constraints), _, peak = in_own_process(search, *settings)
                lp = lp_bound(constraints, given.lp) if given.lp and result.stopped_by else "-"
                lp = f"{lp:.2f}" if isinstance(lp, float) else lp or "time-out"
                names = known["table"], known["s"] or "reduct", known["value"]
                row(*names, result.size, result.lower_bound, lp, seconds, *checks, peak)


if __name__ == "__main__":
    main()
