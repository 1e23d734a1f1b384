"""One proof on one core, on threads, and on the worker processes of a Dask cluster.

A table named SEED,OBJECTS,ATTRIBUTES,VALUES is random, and gets a minimum reduct instead of cuts.
"""

from functools import partial

from distributed import LocalCluster
from harness import arguments, header, load, row
from releases import random_table

import rsbool as rb


def main():
    given = arguments(__doc__, ["bupa"], s=(5, "for the cuts; 0 for k"), jobs=(2, "cores"))
    header("table", "optimum", "one core (s)", "threads (s)", "ratio", "cluster (s)", "ratio")
    local = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    for name in given.tables:
        if "," in name:
            search = partial(rb.minimum_reduct, random_table(*map(int, name.split(","))))
        else:
            search = partial(rb.optimal_cuts, load(given.folder, name), given.s or None)
        proof = partial(search, time_limit=None)
        one, threads = proof(), proof(n_jobs=given.jobs)
        with LocalCluster(n_workers=given.jobs, **local) as cluster:
            workers = proof(scheduler=cluster.scheduler_address)
        assert one.size == threads.size == workers.size
        times = ((many.seconds, one.seconds / many.seconds) for many in (threads, workers))
        row(name, one.size, one.seconds, *(figure for both in times for figure in both))


if __name__ == "__main__":
    main()
