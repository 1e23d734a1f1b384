"""Covering instances in WCNF, beside a peer that reads PACE's .hgr on its standard input.

Times are the least of three runs. The peer is run only where rsbool proves the optimum.
"""

import subprocess
import time
from pathlib import Path

from harness import arguments, header, row
from pysat.formula import WCNF

import rsbool as rb

INSTANCES = ["pace-001", "pace-029", "stn45", "scp51", "scpnrg1"]


def peer_seconds(program, formula, optimum):
    lines = [
        f"p hs {formula.nv} {len(formula.hard)}",
        *(" ".join(map(str, c)) for c in formula.hard),
    ]
    started = time.perf_counter()
    done = subprocess.run(
        program, input="\n".join(lines), text=True, capture_output=True, check=True
    )
    assert int(done.stdout.split()[0]) == optimum
    return time.perf_counter() - started


given = arguments(__doc__, INSTANCES, peer=(None, "its program"), limit=(5.0, "seconds for each"))
header("instance", "size", "found at (s)", "bound", "rsbool (s)", "peer (s)", "ratio")
for name in given.tables:
    formula = WCNF(from_file=str(Path(given.folder) / f"{name}.wcnf"))
    best = rb.solve_wcnf(formula, time_limit=given.limit)
    found = min(now.seconds for now in best.history if now.cost == best.cost)
    times = "-", "-", "-"
    if given.peer and not best.stopped_by:
        ours = min(rb.solve_wcnf(formula).seconds for _ in range(3))
        theirs = min(peer_seconds(given.peer, formula, best.size) for _ in range(3))
        times = ours, theirs, theirs / ours
    row(name, best.size, found, best.lower_bound, *times)
