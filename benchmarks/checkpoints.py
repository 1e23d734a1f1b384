"""A long proof three ways: plain, with checkpoints, and killed twice on the way."""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from harness import arguments, header, row


def main():
    given = arguments(__doc__, ["glass"], command=("cuts", "or reducts, and any options"))
    header("table", "run", "size", "status", "seconds", "of those, start-up")
    for name in given.tables:
        words = [
            *given.command.split(),
            given.folder / f"{name}.csv",
            "--time-limit",
            "none",
            "--json",
        ]

        def run(*more, limit=None, words=words):
            command = [sys.executable, "-m", "rsbool", *words, *more]
            started = time.perf_counter()
            try:  # a time-out sends SIGKILL
                found = json.loads(
                    subprocess.run(command, capture_output=True, timeout=limit).stdout
                )
            except subprocess.TimeoutExpired:
                return None
            seconds = time.perf_counter() - started
            return found["size"], found["status"], seconds, seconds - found["seconds"]

        with tempfile.TemporaryDirectory() as folder:
            row(name, "plain", *(plain := run()))
            row(name, "with checkpoints", *run("--checkpoint", Path(folder, "whole")))
            resumed, third = ("--checkpoint", Path(folder, "killed")), plain[2] / 3
            assert run(*resumed, limit=third) is None
            assert run(*resumed, limit=third) is None
            size, status, seconds, start_up = run(*resumed)
            row(name, "killed twice", size, status, 2 * third + seconds, 3 * start_up)


if __name__ == "__main__":
    main()
