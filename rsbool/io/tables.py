"""Reading a decision table from a file, or from those that come with the package."""

from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from rsbool.errors import InputError
from rsbool.io.delimited import Delimited
from rsbool.io.files import FilePath, read_bytes
from rsbool.io.spelling import unify_spellings
from rsbool.table.decision_table import LAST, DecisionTable
from rsbool.table.names import column_names, positions

_PACKAGE = Path(__file__).parents[1]
# A wheel carries the folder inside the package; a checkout has it alongside.
_INSTANCES = (_PACKAGE if (_PACKAGE / "instances").is_dir() else _PACKAGE.parent) / "instances"


def read_table(
    path: FilePath,
    decision: Hashable | None = LAST,
    *,
    sep: str | None = None,
    decimal: str | None = None,
    header: bool | None = None,
    encoding: str = "utf-8-sig",
    **options: Any,
) -> DecisionTable:
    """Read a CSV file whose last column, unless `decision` names another, is the decision.

    The separator, decimal commas and a title above the header are recognised; where the file
    leaves doubt, the error names the option that settles it. Other options (`id`, `ignore`,
    `symbolic`, `numeric`, `na_values`) are those of `DecisionTable.from_frame`.
    """
    source = Delimited(read_bytes(path), encoding, sep, decimal, header)
    options.setdefault("name", Path(path).stem)
    with _naming(path):
        frame = source.read()
        names = column_names(frame.columns)
        labels = [] if options.get("id") is None else [options["id"]]
        verbatim = [labels, options.get("symbolic", ()), options.get("ignore", ())]
        notes = unify_spellings(frame, {c for given in verbatim for c in positions(names, given)})
        table = DecisionTable.from_frame(frame, decision, place=source.place, **options)
    return replace(table, notes=(*source.notes, *notes, *table.notes))


def read_frame(path: FilePath, **layout: Any) -> pd.DataFrame:
    """The cells of a file of objects to classify, which need have no decision."""
    with _naming(path):
        return Delimited(read_bytes(path), **layout).read()


@contextmanager
def _naming(path: FilePath) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise type(error)(str(error) if str(path) in str(error) else f"{path}: {error}") from None


def example_names() -> list[str]:
    return sorted(path.stem for path in _INSTANCES.glob("*.csv"))


def load_example(name: str, **options: Any) -> DecisionTable:
    """One of the tables in `example_names()`. Options are those of `read_table`."""
    if name not in example_names():
        raise InputError(f"unknown example {name!r}; there are: {', '.join(example_names())}")
    return read_table(_INSTANCES / f"{name}.csv", **options)
