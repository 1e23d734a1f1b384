"""Heuristics beside the optimum, over tables, values of s, methods and seeds."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import product
from typing import Any

from rsbool.boolean.effort import Effort
from rsbool.boolean.proof import Engine
from rsbool.cuts.discretize import METHODS
from rsbool.cuts.optimal import with_neighbours
from rsbool.cuts.result import CutResult
from rsbool.discernibility.matrix import Discernibility, as_matrix
from rsbool.discernibility.search import DEFAULT_TIME_LIMIT, Search
from rsbool.errors import InputError, Interrupted
from rsbool.io.files import FilePath
from rsbool.io.tables import read_table, table_files
from rsbool.progress import Report
from rsbool.study.cells import Cell, Heuristic, Row, Settings
from rsbool.study.comparison import Comparison
from rsbool.study.running import Runner, on_cluster
from rsbool.study.store import Store
from rsbool.table.names import Names
from rsbool.wording import listed

_METHODS = {"cuts": (*METHODS, "md-random"), "reduct": ("greedy", "exact")}


def compare(
    tables: Any,
    s: int | str | Iterable[int | str] = "k",
    *,
    methods: Names = ("md", "greedy", "exact"),
    problems: Names = ("cuts", "reduct"),
    heuristics: Mapping[str, Heuristic] | None = None,
    seed: int = 0,
    seeds: Iterable[int] | None = None,
    kinds: Mapping[str, Mapping[str, Any]] | None = None,
    reducts: bool = False,
    accuracy: bool = False,
    clean_timings: bool = False,
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    work_limit: float | None = None,
    engine: Engine = "auto",
    n_jobs: int = 1,
    scheduler: str | None = None,
    store: FilePath | None = None,
    progress: bool | Report | None = None,
) -> Comparison:
    """Run each method on each table: tables, matrices, files or folders of files.

    An s is a number, "k", "k-1", ... or "all". Each of `heuristics` is called as
    `f(matrix, s, seed)` and returns cuts, which are checked. `kinds` maps a file's name, without
    its extension, to options for `read_table`. `reducts` and `accuracy` ask for more columns.
    With a `store` folder a study resumes. Ctrl-C raises `Interrupted` with the rows so far.
    """
    seeds = [seed] if seeds is None else list(dict.fromkeys(seeds))
    for own in seeds:
        Search(Effort(time_limit, work_limit), engine, own, n_jobs)
    settings = Settings(time_limit, work_limit, engine, reducts, accuracy, clean_timings)
    matrices = _matrices(tables, kinds or {})
    plan = _plan(matrices, s, _chosen(methods, problems, heuristics or {}), seeds)
    cells = {
        key: Cell(row, matrix, settings, (heuristics or {}).get(row.method), progress=progress)
        for key, (row, matrix) in enumerate(plan)
    }
    runner = Runner(None if store is None else Store(store), -1 if scheduler else n_jobs)
    for key, cell in list(cells.items()):
        if cell.row.s is not None and not 1 <= cell.row.s <= len(cell.matrix.attributes):
            runner.rows[key] = cells.pop(key).row

    def so_far() -> Comparison:
        return Comparison([row for _, row in sorted(runner.rows.items())], settings)

    try:
        with on_cluster(scheduler):
            _run_sweeps(cells, runner, [] if clean_timings else _sweeps(cells))
    except KeyboardInterrupt:
        raise Interrupted(so_far()) from None
    return so_far()


def _matrices(tables: Any, kinds: Mapping[str, Mapping[str, Any]]) -> dict[str, Discernibility]:
    """By names that are made distinct."""
    matrices, unused = [], set(kinds)
    many = isinstance(tables, list | tuple | set | Iterator)
    for given in tables if many else [tables]:
        if not isinstance(given, str | os.PathLike):
            matrices.append(as_matrix(given))
            continue
        for path, name in table_files(given):
            matrices.append(as_matrix(read_table(path, **kinds.get(name, {}))))
            unused.discard(name)
    if unused:
        raise InputError(f"kinds names {listed(sorted(unused))}, but no such file is in the study")
    times: Counter[str] = Counter()
    named = {}
    for matrix in matrices:
        times[name := matrix.table.name] += 1
        named[name if times[name] == 1 else f"{name} ({times[name]})"] = matrix
    return named


def _chosen(
    methods: Names, problems: Names, heuristics: Mapping[str, Heuristic]
) -> dict[str, list[str]]:
    """The methods for each problem, the exact one last."""
    methods, problems = (
        [own] if isinstance(own, str) else list(map(str, own)) for own in (methods, problems)
    )
    known = [*_METHODS["cuts"], "greedy"]
    for given, allowed in ((methods, known), (problems, list(_METHODS))):
        if unknown := [name for name in given if name not in allowed]:
            raise InputError(f"unknown choice {unknown[0]!r}; there are: {', '.join(allowed)}")
    if taken := [name for name in heuristics if name in known]:
        raise InputError(f"the name {taken[0]!r} is taken; give the heuristic another")
    return {
        problem: sorted(
            [
                *(m for m in dict.fromkeys(methods) if m in _METHODS[problem]),
                *(heuristics if problem == "cuts" else ()),
            ],
            key="exact".__eq__,
        )
        for problem in problems
    }


def _plan(
    matrices: dict[str, Discernibility], s: Any, methods: dict[str, list[str]], seeds: list[int]
) -> Iterator[tuple[Row, Discernibility]]:
    wanted = [s] if isinstance(s, str) or not isinstance(s, Iterable) else list(s)
    for (name, matrix), problem in product(matrices.items(), methods):
        values: Any = _values_of_s(wanted, len(matrix.attributes)) if problem == "cuts" else [None]
        for own, method, seed in product(values, methods[problem], seeds):
            yield Row(name, problem, own, method, seed), matrix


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


def _sweeps(cells: dict[int, Cell]) -> list[list[int]]:
    """The keys of the exact searches for cuts that share a table and a seed, by ascending s."""
    sweeps: dict[tuple[str, int], list[int]] = {}
    for key, cell in sorted(cells.items(), key=lambda item: item[1].row.s or 0):
        if (cell.row.problem, cell.row.method) == ("cuts", "exact"):
            sweeps.setdefault((cell.row.table, cell.row.seed), []).append(key)
    return list(sweeps.values())


def _run_sweeps(cells: dict[int, Cell], runner: Runner, sweeps: list[list[int]]) -> None:
    """Every second s waits, and starts from its neighbours' answers and bounds. Whatever the
    number of workers, each cell then has the same inputs. At the end all pass theirs on."""

    def results(keys: Iterable[int]) -> tuple[CutResult, ...]:
        found = (runner.rows[key].result for key in keys)
        return tuple(result for result in found if isinstance(result, CutResult))

    beside = {
        sweep[place]: sweep[place - 1 : place + 2 : 2]
        for sweep in sweeps
        for place in range(1, len(sweep), 2)
    }
    runner.run({key: cell for key, cell in cells.items() if key not in beside})
    runner.run({key: replace(cells[key], neighbours=results(own)) for key, own in beside.items()})
    for sweep in sweeps:
        known = results(sweep)
        for key in sweep:
            row = runner.rows[key]
            if isinstance(row.result, CutResult):
                better = with_neighbours(cells[key].matrix, row.result, known)
                measures = (
                    row.measures if better.cuts == row.result.cuts else cells[key].measure(better)
                )
                runner.rows[key] = replace(row, result=better, measures=measures)
