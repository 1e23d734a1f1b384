"""This release alone or beside another, such as an earlier commit unpacked in a folder.

They take turns, each in a process of its own. Times are CPU seconds, the least of the runs.
"""

import csv
import json
import os
import re
import statistics
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
from harness import arguments, header, load, row, synthetic

import rsbool as rb

HARD_CUTS = ["heart", "banknote", "ecoli", "glass", "bupa", "australian", "wine 12", "seeds 6"]
RANDOM = [(1, 300, 60, 3), (2, 1000, 40, 4), (3, 200, 64, 2), (4, 1500, 50, 3), (5, 3000, 60, 4)]
OPERATIONS = [
    *(f"rb.md_cuts(t('{name}'))" for name in ("vehicle", "spambase", "letter", "shuttle", "magic")),
    "rb.md_cuts(t('vehicle'), 9)",
    *(f"rb.greedy_reduct(t('{name}'))" for name in ("kr-vs-kp", "semeion", "letter", "connect-4")),
    "rb.greedy_reduct(t(1_000_000))",
    *(f"rb.count_reducts(t('{name}'))" for name in ("dermatology", "lung-cancer", "mushroom")),
    "sum(1 for _ in rb.all_reducts(t('dermatology')))",
    "rb.approximate_reduct(t('dermatology'), 0.001)",
    "rb.approximations(t(50_000)).quality",
    "rb.core(t(50_000))",
    *(f"rb.find_cuts(t(50_000), '{method}')" for method in ("local-md", "mdlp")),
    *(f"rb.induce_rules(t('{name}'))" for name in ("car", "nursery", "splice", "letter")),
    "rb.induce_rules(t(5000), 'modlem')",
    "rb.induce_rules(t('zoo'), 'fewest')",
    "rb.evaluate(t('vehicle'), 'modlem').accuracy",
    *(
        f"rb.{operation}(rb.Discernibility(t('credit'), missing='tolerance'))"
        for operation in ("md_cuts", "greedy_reduct", "induce_rules")
    ),
    "len(load(folder, 'connect-4'))",
]


def random_table(seed, objects, attributes, values):
    random = np.random.default_rng(seed)
    X = random.integers(0, values, (objects, attributes))
    return rb.DecisionTable.from_arrays(X, random.integers(0, 2, objects))


def serve(folder):
    """Evaluate each line of the input, once its tables are loaded."""
    tables = {}

    def t(name):
        if name not in tables:
            make = {str: lambda: load(folder, name), int: lambda: synthetic(name)}.get(type(name))
            tables[name] = make() if make else random_table(*name)
        return tables[name]

    rb.compare(rb.load_example("wine"), [12, 13], work_limit=20_000)  # loads the kernels
    rb.minimum_reduct(random_table(0, 100, 30, 3))
    for line in sys.stdin:
        names = {"rb": rb, "t": t, "load": load, "folder": folder}
        for table in re.findall(r"\(t\((\(.*?\)|.*?)\)", line):
            t(eval(table))
        started = time.process_time()
        found = eval(line, names)
        seconds = time.process_time() - started
        size = getattr(found, "size", len(found) if hasattr(found, "__len__") else found)
        print(json.dumps([size, getattr(found, "lower_bound", None), seconds]), flush=True)


class Release:
    def __init__(self, package, folder):
        command = [sys.executable, __file__, str(folder), "--suite", "serve"]
        environment = os.environ | {"PYTHONPATH": package}
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        self._process = subprocess.Popen(command, env=environment, text=True, **pipes)

    def __call__(self, job):
        print(job, file=self._process.stdin, flush=True)
        return json.loads(self._process.stdout.readline())


def known_rows(path, status):
    with open(path, newline="") as file:
        for known in csv.DictReader(file, delimiter="\t"):
            if known["problem"] in ("cuts", "reduct") and status in (None, known["status"]):
                yield known["table"], {"reduct": "", "cuts": known["s"]}[known["problem"]]


def search(table, s, limit):
    if not s:
        return f"rb.minimum_reduct(t({table!r}), {limit})"
    return f"rb.optimal_cuts(t({table!r}), {None if s == 'k' else s}, {limit})"


def jobs(given):
    limit = f"time_limit={given.limit}"
    return {
        "operations": lambda: OPERATIONS,
        "work": lambda: [search(*k, "work_limit=300_000") for k in known_rows(given.known, None)],
        "optimal": lambda: [search(*k, limit) for k in known_rows(given.known, "optimal")],
        "reducts": lambda: [search(table, "", limit) for table in [*RANDOM, "optdigits", "splice"]],
        "cuts": lambda: [search(*[*case.split(), "k"][:2], limit) for case in HARD_CUTS],
    }[given.suite]()


def main():
    given = arguments(
        __doc__,
        other=(None, "the folder that holds the other release's package"),
        suite=("operations", "operations, reducts, cuts; or of the --known list, optimal or work"),
        known=(None, "a list as for known_sizes.py"),
        limit=(300.0, "seconds for each search"),
    )
    if given.suite == "serve":
        return serve(given.folder)
    packages = [str(Path(__file__).parents[1]), *[given.other] * bool(given.other)]
    releases = [Release(package, given.folder) for package in packages]
    beside = ["other's size, bound", "other's seconds", "ratio"] if given.other else []
    header("job", "size, bound", "seconds", *beside)
    ratios = []
    for job in jobs(given):
        if given.tables and not any(
            f"t({name!r}" in job or f"t(({name}," in job for name in given.tables
        ):
            continue
        runs = [[release(job)] for release in releases]
        for _ in range(6):
            for release, done in zip(releases, runs, strict=True):
                if sum(run[2] for run in done) < 1.5:
                    done.append(release(job))
        ours, *others = (min(done, key=lambda run: run[2]) for done in runs)
        for theirs in others:
            ratios.append(theirs[2] / ours[2])
            beside = [theirs[:2], theirs[2], ratios[-1]]
        row(job, ours[:2], ours[2], *beside)
    if ratios:
        mean = statistics.geometric_mean(ratios)
        print(f"\nGeometric mean: {mean:.3g}; least: {min(ratios):.3g}")
    return None


if __name__ == "__main__":
    main()
