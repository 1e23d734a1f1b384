"""How long each long operation goes on after its time limit, a stop from `progress` and Ctrl-C."""

import os
import signal
import threading
import time
from contextlib import suppress
from functools import partial

import numpy as np
from harness import header, row

import rsbool as rb

AFTER = 1.0  # seconds


def noisy(rows, values=None, missing=0.0):
    """Three of 20 attributes decide, with noise."""
    random = np.random.default_rng(0)
    X = random.random((rows, 20))
    y = X[:, :3].sum(axis=1) + random.normal(0, 0.2, rows) > 1.5
    X = X if values is None else np.floor(X * values)
    return rb.DecisionTable.from_arrays(np.where(random.random(X.shape) < missing, np.nan, X), y)


def operations(rows):
    floats, digits, incomplete = noisy(rows), noisy(rows, 10), noisy(rows, 100, 0.05)
    stopped = rb.optimal_cuts(floats, work_limit=1_000_000)

    def tolerant(function, *arguments):
        return lambda **stop: function(
            rb.Discernibility(incomplete, missing="tolerance"), *arguments, **stop
        )

    found = {
        "MD": partial(rb.md_cuts, floats),
        "MD, s = 10": partial(rb.md_cuts, floats, 10),
        "MD, tolerance": tolerant(rb.md_cuts),
        "local MD": partial(rb.find_cuts, floats, "local-md"),
        "greedy reduct, tolerance": tolerant(rb.greedy_reduct),
        "optimal cuts": partial(rb.optimal_cuts, floats),
        "minimum reduct": partial(rb.minimum_reduct, digits),
        "approximate reduct": partial(rb.approximate_reduct, digits, 1e-8),
        "best cuts": partial(rb.best_cuts, floats, 5),
        "front of cuts": partial(rb.cut_front, floats),
        "front of attributes": partial(rb.attribute_front, digits),
        "cuts within a budget": partial(rb.optimal_cuts, floats, max_errors=0.05),
        "additive rules": partial(rb.induce_rules, noisy(5 * rows), "additive"),
        "MODLEM, 2 cores": partial(rb.induce_rules, floats, "modlem", n_jobs=2),
        "MODLEM, tolerance": tolerant(rb.induce_rules, "modlem"),
    }
    for method in ("lem2", "modlem", "explore", "rs1+", "vprs", "minimal", "shortest", "fewest"):
        found[f"rules: {method}"] = partial(rb.induce_rules, digits, method)
    return found | {
        "evaluate": partial(rb.evaluate, floats, "modlem"),
        "all reducts": lambda **stop: list(rb.all_reducts(digits, **stop)),
        "count reducts, tolerance": tolerant(rb.count_reducts),
        "all optimal cuts": lambda **stop: list(rb.all_optimal_cuts(floats, **stop)),
        "all irreducible cuts": lambda **stop: list(rb.all_irreducible_cuts(digits, **stop)),
        "verify": partial(rb.verify, floats, stopped),
    }


def late(operation, how):
    """The seconds past the stop; negative if it had ended by then."""
    started, stop = time.perf_counter(), {}

    def progress(_):
        if time.perf_counter() - started > AFTER:
            raise KeyboardInterrupt

    timer = threading.Timer(AFTER, os.kill, (os.getpid(), signal.SIGINT))
    if how == "Ctrl-C":
        timer.start()
    else:
        stop = {"time_limit": AFTER} if how == "time limit" else {"progress": progress}
    with suppress(KeyboardInterrupt, rb.TooLargeError):
        operation(**stop)
    timer.cancel()
    return time.perf_counter() - started - AFTER


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.default_int_handler)
    for small in operations(300).values():  # loads the kernels
        with suppress(rb.TooLargeError):
            small(time_limit=0.3)
    ways = ["time limit", "progress", "Ctrl-C"]
    header("100,000 x 20", *ways)
    for name, operation in operations(100_000).items():
        row(name, *(f"{late(operation, how):.2f}" for how in ways))
