"""What a second worker gains in a study."""

import time

from harness import arguments

import rsbool as rb


def main():
    given = arguments(__doc__, work_limit=(2e6, "for each search of the study"))
    seconds, tables = [], [rb.load_example(name) for name in ("glass", "ecoli", "bupa")]
    for workers in (1, 2):
        started = time.perf_counter()
        rb.compare(tables, seeds=range(4), work_limit=given.work_limit, n_jobs=workers)
        seconds.append(time.perf_counter() - started)
    one, two = seconds
    print(f"A study takes {one:.1f} s, and {two:.1f} s with two workers: {one / two:.2f} times")


if __name__ == "__main__":
    main()
