"""The MD heuristic at s = k, beside R's RoughSets package if its library folder is given."""

from functools import partial

from harness import arguments, header, in_own_process, in_r, load, row, timed

import rsbool as rb

TABLES = ["vehicle", "segment", "spambase", "satimage", "letter", "shuttle", "magic"]

ROUGH_SETS = """
k <- ncol(frame) - 1
frame[1:k] <- lapply(frame[1:k], as.numeric)
frame[[k + 1]] <- factor(frame[[k + 1]])
table <- SF.asDecisionTable(frame, decision.attr = k + 1, indx.nominal = k + 1)
run <- function() D.global.discernibility.heuristic.RST(table, maxNOfCuts = 100000)
seconds <- system.time(cuts <- run())[["elapsed"]]
cat(length(unlist(cuts$cut.values)), seconds)
"""


def below_k(folder, name, s):
    return rb.md_cuts(load(folder, name), s)


def main():
    given = arguments(
        __doc__,
        TABLES,
        r_library=(None, "the R library folder that holds RoughSets"),
        below_k=("letter", "the table for s = 2 and s = 8"),
        limit=(60.0, "seconds for each run of the peer"),
    )
    peer_columns = ["RoughSets cuts", "RoughSets (s)", "ratio"] if given.r_library else []
    header("table", "cuts", "rsbool (s)", *peer_columns)
    for name in given.tables:
        result, ours = timed(partial(rb.md_cuts, load(given.folder, name)))
        peer = []
        if given.r_library:
            size, seconds = in_r(
                ROUGH_SETS, given.r_library, given.folder / f"{name}.csv", given.limit
            )
            peer = [size, seconds, seconds / ours]
        row(name, result.size, ours, *peer)
    for s in (2, 8):
        result, _, peak = in_own_process(below_k, given.folder, given.below_k, s)
        print(
            f"\n{given.below_k}, s = {s}: {result.size} cuts, {result.seconds:.1f} s, {peak:.0f} MB"
        )


if __name__ == "__main__":
    main()
