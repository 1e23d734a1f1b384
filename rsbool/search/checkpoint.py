"""The state of a search in a file, so that a killed process loses at most an interval of work.

The file is NumPy's .npz: `state` holds JSON, in which each array is the name of another member
and a type.
"""

import json
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

import rsbool
from rsbool.arrays import State
from rsbool.atomic import FilePath, replacing
from rsbool.boolean.effort import Effort, LimitReached
from rsbool.discernibility.pair_problem import PairProblem
from rsbool.errors import InputError
from rsbool.jit import clock
from rsbool.search.costs import Restrictions
from rsbool.search.question import Question
from rsbool.search.result import Result

INTERVAL = 10.0
MOST_SHARE = 0.02  # of the time that writing may take

Found = TypeVar("Found", bound=Result)


def _narrowed(array: Any) -> Any:
    """A working set is mostly small numbers, and writing it takes most of the time."""
    if array.dtype.kind != "i" or array.min(initial=0) < 0:
        return array
    return array.astype(np.min_scalar_type(array.max(initial=0)))


class Checkpoint:
    """`earlier` is the state that the file held, if there was one."""

    def __init__(self, path: FilePath, interval: float, identity: dict[str, Any]) -> None:
        self._path, self._interval, self._due = Path(path), interval, 0.0
        self._identity = json.loads(json.dumps(identity))
        self._failure: str | None = None
        self.earlier = self._read() if self._path.exists() else None
        if self.earlier is None:
            self._write({})  # so that a path that cannot be written is known at once

    @classmethod
    def of(
        cls,
        path: FilePath | None,
        interval: float,
        problem: PairProblem,
        restrictions: Restrictions,
    ) -> "Checkpoint | None":
        if path is None:
            return None
        question = Question.of(problem.matrix, **restrictions.record, **problem.asked)
        asked = replace(question, name="", read=None).to_dict()
        identity = {
            "release": rsbool.__version__,
            "table": question.fingerprint,
            "question": [type(problem).__name__, problem.demand, asked],
        }
        return cls(path, interval, identity)

    def _read(self) -> State:
        try:
            with self._path.open("rb") as file, np.load(file, allow_pickle=False) as members:
                saved = json.loads(
                    members["state"].tobytes(),
                    object_hook=lambda held: (
                        members[held["array"]].astype(held["type"])
                        if held.keys() == {"array", "type"} and isinstance(held["type"], str)
                        else held
                    ),
                )
            identity, state = saved["rsbool-checkpoint"], dict(saved["state"])
        except (OSError, EOFError, ValueError, LookupError, TypeError, zipfile.BadZipFile):
            raise InputError(
                f"{self._path} is no checkpoint, or a damaged one; name another file"
            ) from None
        for what, ours in self._identity.items():
            if identity.get(what) != ours:
                raise InputError(
                    f"{self._path} is the checkpoint of another {what}; name another file"
                )
        return state

    def _write(self, state: State) -> None:
        started = clock()
        arrays: dict[str, Any] = {}

        def plain(value: Any) -> Any:
            if isinstance(value, np.generic):
                return value.item()
            arrays[name := f"a{len(arrays)}"] = _narrowed(value)
            return {"array": name, "type": value.dtype.name}

        text = json.dumps({"rsbool-checkpoint": self._identity, "state": state}, default=plain)
        with replacing(self._path) as file:
            np.savez(file.buffer, state=np.frombuffer(text.encode(), np.uint8), **arrays)
        self._due = clock() + max(self._interval, (clock() - started) / MOST_SHARE)

    def save(self, state: State) -> None:
        """A full disk is no reason to give the search up."""
        try:
            self._write(state)
            self._failure = None
        except InputError as error:
            self._failure, self._due = str(error), clock() + max(self._interval, 1)

    @contextmanager
    def keeping(self, state: Callable[[], State], effort: Effort) -> Iterator[None]:
        """Save at intervals, and at the end unless an error may have left the state torn."""
        earlier = effort.watch

        def watch() -> None:
            if clock() >= self._due:
                self.save(state())
            if earlier:
                earlier()

        effort.watch = watch
        try:
            yield
        except LimitReached:
            self.save(state())
            raise
        finally:
            effort.watch = earlier
        self.save(state())

    def noted_in(self, result: Found) -> Found:
        notes = [f"The search went on from the checkpoint {self._path.name}."] * bool(self.earlier)
        notes += [f"The checkpoint is not up to date: {self._failure}."] * bool(self._failure)
        return replace(result, notes=(*result.notes, *notes))
