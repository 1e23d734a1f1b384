"""One proof on one core, on threads, and on the worker processes of a Dask cluster."""

from distributed import LocalCluster
from harness import arguments, header, load, row

import rsbool as rb


def main():
    given = arguments(__doc__, ["bupa"], s=(5, "for the cuts; 0 for k"), jobs=(2, "cores"))
    header("table", "optimum", "one core (s)", "threads (s)", "ratio", "cluster (s)", "ratio")
    local = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    for name in given.tables:
        table = load(given.folder, name)

        def proof(table=table, **how):
            return rb.optimal_cuts(table, given.s or None, time_limit=None, **how)

        one, threads = proof(), proof(n_jobs=given.jobs)
        with LocalCluster(n_workers=given.jobs, **local) as cluster:
            workers = proof(scheduler=cluster.scheduler_address)
        assert one.size == threads.size == workers.size
        times = ((many.seconds, one.seconds / many.seconds) for many in (threads, workers))
        row(name, one.size, one.seconds, *(figure for both in times for figure in both))


if __name__ == "__main__":
    main()
