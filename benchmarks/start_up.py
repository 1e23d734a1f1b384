"""Whole-process times of the command, with an empty kernel cache and with a full one."""

import os
import subprocess
import sys
import tempfile
import time

from harness import header, row, timed


def main():
    header("command", "seconds")
    with tempfile.TemporaryDirectory() as cache:

        def run(command):
            subprocess.run(
                [sys.executable, "-m", "rsbool", *command.split()],
                env=os.environ | {"NUMBA_CACHE_DIR": cache},
                check=True,
                capture_output=True,
            )

        first = "compare example:wine example:iris -s 2,k"
        started = time.perf_counter()
        run(first)
        row(f"`rsbool {first}`, compiling", time.perf_counter() - started)
        for command in ("--help", "cuts example:iris", "compare example:wine"):
            row(f"`rsbool {command}`", timed(lambda command=command: run(command))[1])


if __name__ == "__main__":
    main()
