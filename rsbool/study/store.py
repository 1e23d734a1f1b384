"""Finished cells on disk, so that a study can be killed and started again."""

import hashlib
import inspect
import json
from contextlib import suppress
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import joblib

import rsbool
from rsbool.cuts.result import CutResult
from rsbool.errors import InputError
from rsbool.io.files import FilePath, write_bytes
from rsbool.io.results import as_json, table_record
from rsbool.reducts.result import ReductResult
from rsbool.study.cells import Cell, Row


class Store:
    """A file for each cell, named by a hash of all that its outcome depends on."""

    def __init__(self, folder: FilePath) -> None:
        self._folder = Path(folder)
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"cannot keep cells in {folder}: {error.strerror}") from None

    def _path(self, cell: Cell) -> Path:
        row = cell.row
        identity = [
            rsbool.__version__,
            table_record(cell.matrix),
            [row.problem, row.s, row.method, row.seed],
            asdict(cell.settings),
            [neighbour.s for neighbour in cell.neighbours],
            cell.heuristic and _identity(cell.heuristic),
        ]
        return (
            self._folder / f"{hashlib.sha256(json.dumps(identity).encode()).hexdigest()[:32]}.json"
        )

    def get(self, cell: Cell) -> Row | None:
        with suppress(OSError, ValueError, LookupError, TypeError):  # then it is computed again
            saved = json.loads(self._path(cell).read_bytes())
            result = (CutResult if cell.row.problem == "cuts" else ReductResult).from_dict(saved)
            return replace(cell.row, result=result, measures=saved["measures"])
        return None

    def put(self, cell: Cell, row: Row) -> None:
        if row.result:
            kind = "cuts" if row.problem == "cuts" else "reducts"
            context = {"measures": row.measures, "tables": [table_record(cell.matrix)]}
            write_bytes(self._path(cell), as_json(kind, row.result.to_dict(), **context).encode())


def _identity(value: Any, depth: int = 0) -> Any:
    """A function's source, and that of the user's functions and the plain values that it names."""
    if not inspect.isfunction(value):
        try:
            return joblib.hash(value)
        except Exception:  # a module, or anything else that cannot be pickled
            return repr(value)
    if depth > 3 or value.__module__.split(".")[0] == "rsbool":
        return value.__qualname__
    code, known = value.__code__, inspect.getclosurevars(value)
    try:
        text = inspect.getsource(value)
    except OSError:
        text = repr(
            [code.co_code, code.co_names, [c for c in code.co_consts if not inspect.iscode(c)]]
        )
    named = {**known.globals, **known.nonlocals, "": (value.__defaults__, value.__kwdefaults__)}
    return [text, {name: _identity(own, depth + 1) for name, own in sorted(named.items())}]
