"""LEM2 with all columns symbolic, beside R's RoughSets; MLEM2 on letter; and prediction."""

from functools import partial

import numpy as np
from harness import arguments, header, in_r, load, row, timed

import rsbool as rb

ROUGH_SETS = """
frame[] <- lapply(frame, factor)
table <- SF.asDecisionTable(frame, decision.attr = ncol(frame), indx.nominal = 1:ncol(frame))
seconds <- system.time(rules <- RI.LEM2Rules.RST(table))[["elapsed"]]
cat(length(rules), seconds)
"""


def main():
    given = arguments(
        __doc__,
        ["tic-tac-toe", "car", "kr-vs-kp", "nursery", "splice"],
        r_library=(None, "the R library folder that holds RoughSets"),
        large=("letter", "the table for MLEM2 and for prediction"),
    )
    header("table", "rules", "rsbool (s)", "RoughSets rules", "RoughSets (s)", "ratio")
    for name in given.tables:
        table = load(given.folder, name, symbolic=load(given.folder, name).names)
        rules, ours = timed(partial(rb.induce_rules, table))
        size, seconds = in_r(ROUGH_SETS, given.r_library, given.folder / f"{name}.csv", 120)
        row(name, len(rules), ours, size, seconds, seconds / ours)
    table = load(given.folder, given.large)
    for method in ("modlem", "lem2"):
        rules, seconds = timed(partial(rb.induce_rules, table, method), runs=1)
        print(f"\n{method} on {given.large}: {len(rules):,} rules in {seconds:.2f} s")
    rules, frame = rules.prune(table, 500), table.to_frame()
    objects = frame.iloc[np.arange(100_000) % len(frame)]
    seconds = timed(lambda: rules.predict(objects))[1]
    print(f"{len(rules)} rules predict 100,000 rows in {seconds:.3f} s")


if __name__ == "__main__":
    main()
