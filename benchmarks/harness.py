"""What the benchmarks share: arguments, timing, and runs in a process of their own."""

import argparse
import multiprocessing
import statistics
import subprocess
import time
from pathlib import Path

import numpy as np

import rsbool as rb


def arguments(description, tables=None, **options):
    """A folder of CSV tables, which of them to use, and options given as name=(default, help)."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("folder", type=Path, help="a folder of CSV tables")
    parser.add_argument("--tables", nargs="+", default=tables, help="their names, without .csv")
    for name, (default, text) in options.items():
        kind = str if default is None else type(default)
        parser.add_argument(f"--{name.replace('_', '-')}", default=default, type=kind, help=text)
    return parser.parse_args()


def load(folder, name, **options):
    return rb.read_table(folder / f"{name}.csv", **options)


def synthetic(rows, attributes=20, values=10):
    """Random digits, of which the first five decide among three classes."""
    X = np.random.default_rng(0).integers(values, size=(rows, attributes), dtype=np.int32)
    total = X[:, :5].sum(axis=1)
    return rb.DecisionTable.from_arrays(
        X, np.searchsorted(np.quantile(total, [1 / 3, 2 / 3]), total)
    )


def timed(compute, runs=3):
    """The result and the median seconds, after one run that loads the kernels."""
    compute()
    seconds = []
    for _ in range(runs):
        started = time.perf_counter()
        result = compute()
        seconds.append(time.perf_counter() - started)
    return result, statistics.median(seconds)


def _serve(connection, function, args):
    connection.send("started")
    started = time.perf_counter()
    result = function(*args)
    seconds = time.perf_counter() - started
    # Linux only; getrusage would report the parent's peak.
    peak = int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) / 1024
    connection.send((result, seconds, peak))


def in_own_process(function, *args, limit=None):
    """The result, seconds and peak megabytes of a call, or None if it takes over `limit`."""
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    process = context.Process(target=_serve, args=(theirs, function, args))
    process.start()
    theirs.close()
    try:
        ours.recv()
        return ours.recv() if ours.poll(limit) else None
    finally:
        process.kill()
        process.join()


def in_r(script, library, path, limit):
    """The size and seconds that an R script prints, given RoughSets and the table as `frame`."""
    if library is None:
        return "-", np.nan
    start = "given <- commandArgs(TRUE)\nsuppressMessages(library(RoughSets, lib.loc = given[1]))"
    code = f"{start}\nframe <- read.csv(given[2]){script.rstrip()}".replace("\n", "; ")
    try:
        output = subprocess.check_output(["Rscript", "-e", code, library, path], timeout=limit)
    except subprocess.TimeoutExpired:
        return "time-out", float(limit)
    return int(output.split()[0]), float(output.split()[1])


def row(*cells):
    texts = [f"{cell:.3g}" if isinstance(cell, float) and cell < 100 else cell for cell in cells]
    texts = [f"{text:,.0f}" if isinstance(text, float) else str(text) for text in texts]
    print("|", " | ".join(texts), "|", flush=True)


def header(*names):
    row(*names)
    row(*["---"] * len(names))
