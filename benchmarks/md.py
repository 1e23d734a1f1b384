"""The MD heuristic at s = k, beside R's RoughSets package if its library folder is given."""

import subprocess
from functools import partial

from harness import arguments, header, load, row, timed

import rsbool as rb

TABLES = ["vehicle", "segment", "spambase", "satimage", "letter", "shuttle", "magic"]

ROUGH_SETS = """
given <- commandArgs(TRUE)
suppressMessages(library(RoughSets, lib.loc = given[1]))
frame <- read.csv(given[2])
k <- ncol(frame) - 1
frame[1:k] <- lapply(frame[1:k], as.numeric)
frame[[k + 1]] <- factor(frame[[k + 1]])
table <- SF.asDecisionTable(frame, decision.attr = k + 1, indx.nominal = k + 1)
run <- function() D.global.discernibility.heuristic.RST(table, maxNOfCuts = 100000)
cuts <- run()
cat(length(unlist(cuts$cut.values)), median(replicate(3, system.time(run())[["elapsed"]])))
"""


def rough_sets(library, path, limit):
    command = ["Rscript", "-e", ROUGH_SETS.strip().replace("\n", "; "), library, path]
    try:
        size, seconds = subprocess.check_output(command, timeout=4 * limit, text=True).split()
    except subprocess.TimeoutExpired:
        return "time-out", limit
    return size, float(seconds)


def main():
    given = arguments(
        __doc__,
        TABLES,
        r_library=(None, "the R library folder that holds RoughSets"),
        limit=(30.0, "seconds for each run of the peer"),
    )
    peer_columns = ["RoughSets cuts", "RoughSets (s)", "ratio"] if given.r_library else []
    header("table", "cuts", "rsbool (s)", *peer_columns)
    for name in given.tables:
        result, ours = timed(partial(rb.md_cuts, load(given.folder, name)))
        peer = []
        if given.r_library:
            size, seconds = rough_sets(given.r_library, given.folder / f"{name}.csv", given.limit)
            peer = [size, seconds, seconds / ours]
        row(name, result.size, ours, *peer)


if __name__ == "__main__":
    main()
