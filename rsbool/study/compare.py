"""Heuristics beside the optimum."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, cast

import pandas as pd

from rsbool.cuts.cut_set import CutSet, CutsLike
from rsbool.cuts.discretize import checked_result
from rsbool.cuts.md import md_cuts
from rsbool.cuts.optimal import optimal_cuts
from rsbool.cuts.problem import CutProblem
from rsbool.cuts.result import CutResult
from rsbool.discernibility.matrix import Discernibility, Source, as_matrix
from rsbool.discernibility.result import Result
from rsbool.errors import InputError, Interrupted
from rsbool.jit import clock
from rsbool.reducts.search import greedy_reduct, minimum_reduct
from rsbool.wording import aligned

Heuristic = Callable[[Discernibility, int, int], CutsLike | CutResult]
COLUMNS = ["table", "problem", "s", "method", "size", "lower_bound", "status", "seconds"]


@dataclass(frozen=True)
class Row:
    """`result` is None for an s that the table cannot have."""

    table: str
    problem: str
    s: int | None
    method: str
    result: Result | None

    def to_dict(self) -> dict[str, Any]:
        known = self.result.to_dict() if self.result else {"status": "skipped"}
        known |= {"table": self.table, "problem": self.problem, "s": self.s, "method": self.method}
        answer = [key for key in ("cuts", "attributes") if key in known]
        return {key: known.get(key) for key in [*COLUMNS, "stopped_by", *answer]}


@dataclass(frozen=True, repr=False)
class Comparison:
    rows: list[Row] = field(default_factory=list)

    def to_frame(self) -> pd.DataFrame:
        frame = pd.DataFrame([row.to_dict() for row in self.rows], columns=COLUMNS)
        return frame.astype(dict.fromkeys(["s", "size", "lower_bound"], "Int64"))

    @property
    def notes(self) -> tuple[str, ...]:
        results = [(row.table, row.result) for row in self.rows if row.result]
        return tuple(
            dict.fromkeys(f"{t}: {note}" for t, result in results for note in result.notes)
        )

    def to_dict(self) -> dict[str, Any]:
        return {"rows": [row.to_dict() for row in self.rows], "notes": list(self.notes)}

    def report(self) -> str:
        """The sizes, and the cuts themselves when there is one table and one s."""
        lines = [[column.replace("_", " ") for column in COLUMNS]]
        for row in map(Row.to_dict, self.rows):
            row["seconds"] = None if row["seconds"] is None else f"{row['seconds']:.3f}"
            lines.append(["-" if row[column] is None else row[column] for column in COLUMNS])
        results = [row.result for row in self.rows if isinstance(row.result, CutResult)]
        if not results or len({result.method for result in results}) < len(results):
            return aligned(lines)
        return f"{_side_by_side(results)}\n\n{aligned(lines)}"

    def __repr__(self) -> str:
        return "\n".join([self.report(), *self.notes])


def _side_by_side(results: list[CutResult]) -> str:
    lines = [["cuts on", *(f"{r.method}: {r.size}, {r.status}" for r in results)]]
    for name in dict.fromkeys(cut.attribute for result in results for cut in result.cuts):
        columns = [[repr(value) for value in result.cuts[name]] for result in results]
        for start in range(0, max(map(len, columns)), 5):
            parts = (", ".join(column[start : start + 5]) for column in columns)
            lines.append(["" if start else name, *parts])
    return aligned(lines)


def compare(
    tables: Source | Iterable[Source],
    s: int | str | Iterable[int | str] = "k",
    *,
    heuristics: Mapping[str, Heuristic] | None = None,
    seed: int = 0,
    **search: Any,
) -> Comparison:
    """For each table, MD beside the optimal cuts at each s, and the greedy reduct beside a minimum.

    An s is a number, "k", "k-1", ... or "all". Each of `heuristics` is called as
    `f(matrix, s, seed)` and returns cuts, which are checked. Other arguments go to each exact
    search. Ctrl-C raises `Interrupted` with the rows so far.
    """
    single = isinstance(tables, str | pd.DataFrame) or not isinstance(tables, Iterable)
    matrices = [as_matrix(table) for table in cast(Any, [tables] if single else tables)]
    wanted = [s] if isinstance(s, str) or not isinstance(s, Iterable) else list(s)
    cut_methods: dict[str, Callable[..., Result]] = {
        "md": md_cuts,
        **{name: partial(_run_heuristic, name, f, seed) for name, f in (heuristics or {}).items()},
        "exact": partial(optimal_cuts, seed=seed, **search),
    }
    if {"md", "exact"} & set(heuristics or ()):
        raise InputError("the names 'md' and 'exact' are taken; give the heuristic another")
    cells: list[tuple[Row, Callable[[], Result] | None]] = []
    for matrix in matrices:
        name, k = matrix.table.name, len(matrix.attributes)
        for own in _values_of_s(wanted, k):
            for method, run in cut_methods.items():
                job = partial(run, matrix, own) if 1 <= own <= k else None
                cells.append((Row(name, "cuts", own, method, None), job))
        cells.append((Row(name, "reduct", None, "greedy", None), partial(greedy_reduct, matrix)))
        exact = partial(minimum_reduct, matrix, seed=seed, **search)
        cells.append((Row(name, "reduct", None, "exact", None), exact))
    comparison = Comparison()
    for row, compute in cells:
        try:
            comparison.rows.append(replace(row, result=compute() if compute else None))
        except KeyboardInterrupt as stop:
            if isinstance(stop, Interrupted):
                comparison.rows.append(replace(row, result=stop.result))
            raise Interrupted(comparison) from None
    return comparison


def _values_of_s(wanted: list[int | str], k: int) -> list[int]:
    values: list[int] = []
    for text in (str(item).replace(" ", "").lower() for item in wanted):
        if text == "all":
            values += range(1, k + 1)
        elif match := re.fullmatch(r"k(?:-(\d{1,9}))?|([1-9]\d{0,8})", text):
            values.append(int(match[2]) if match[2] else k - int(match[1] or 0))
        else:
            raise InputError(f"s must be 1 or more, 'k', 'k-1', ... or 'all'; got {text!r}")
    return list(dict.fromkeys(values))


def _run_heuristic(name: str, f: Heuristic, seed: int, matrix: Discernibility, s: int) -> CutResult:
    started = clock()
    answer = f(matrix, s, seed)
    seconds = clock() - started
    cuts = CutSet(answer.cuts if isinstance(answer, CutResult) else answer)
    return checked_result(CutProblem(matrix, s), cuts, name, seconds)
