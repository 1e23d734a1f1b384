"""How long `verify` takes, and what a second worker gains in a study."""

import time

from harness import arguments, header, load, row

import rsbool as rb

TABLES = ["iris", "haberman", "newthyroid", "breast-w", "seeds", "wine", "banknote"]


def main():
    given = arguments(__doc__, TABLES, work_limit=(2e6, "for each search of the study"))
    header("table", "optimum", "pairs in the certificate", "verify (s)")
    for name in given.tables:
        table = load(given.folder, name)
        best = rb.optimal_cuts(table)
        found = rb.verify(table, best)
        assert found
        row(name, best.size, len(best.certificate), found.seconds)
    seconds, tables = [], [rb.load_example(name) for name in ("glass", "ecoli", "bupa")]
    for workers in (1, 2):
        started = time.perf_counter()
        rb.compare(tables, seeds=range(4), work_limit=given.work_limit, n_jobs=workers)
        seconds.append(time.perf_counter() - started)
    one, two = seconds
    print(f"\nA study takes {one:.1f} s, and {two:.1f} s with two workers: {one / two:.2f} times")


if __name__ == "__main__":
    main()
