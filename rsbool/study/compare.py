"""Heuristics beside the optimum, over tables, values of s, methods and seeds."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import product
from typing import Any, get_args

from rsbool.arguments import changed, check, checked, refuse_unused
from rsbool.choices import CutMethod, Engine, ReductMethod
from rsbool.cuts.optimal import with_neighbours
from rsbool.cuts.result import CutResult
from rsbool.discernibility.matrix import Discernibility, Source, as_matrix
from rsbool.errors import InputError, Interrupted
from rsbool.io.files import FilePath
from rsbool.io.tables import read_table, table_files
from rsbool.search.options import DEFAULT_TIME_LIMIT, Options, ShowProgress
from rsbool.study.comparison import Comparison
from rsbool.study.running import Runner, on_cluster
from rsbool.study.store import Store
from rsbool.study.trials import Heuristic, Row, StudySettings, Trial
from rsbool.table.names import Names, name_list
from rsbool.wording import listed

_METHODS = {"cuts": (*get_args(CutMethod), "md-random"), "reduct": get_args(ReductMethod)}


@checked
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
    progress: ShowProgress = None,
) -> Comparison:
    """Run heuristics beside the exact search, over tables, values of s and seeds.

    A trial that fails gets the status "failed", and the study goes on. An argument that has no
    effect with the chosen methods and problems is refused.

    Parameters
    ----------
    tables : table, path, or list of them
        Each is a `DecisionTable`, a `Discernibility`, a file, or a folder of files.
    s : int, str or list of them, default "k"
        The values of s for cuts: numbers, "k", "k-1", ... or "all", where k is a table's number
        of attributes. One that a table cannot have is skipped.
    methods : str or list of str, default ("md", "greedy", "exact")
        For cuts, any method of `find_cuts`, and "md-random" for MD with random ties. For
        reducts, "greedy" and "exact".
    problems : str or list of str, default ("cuts", "reduct")
        What is searched for.
    heuristics : mapping of str to callable, optional
        Further methods for cuts, by name. Each is called as `f(matrix, s, seed)`, and the cuts
        that it returns are checked.
    seed : int, default 0
        For the random choices of every method.
    seeds : list of int, optional
        In place of `seed`: each trial runs once for each.
    kinds : mapping, optional
        Arguments for `read_table`, by the name of a file without its extension.
    reducts : bool, default False
        Whether to add how many of the table's reducts survive the cuts.
    accuracy : bool, default False
        Whether to add the 10-fold accuracy of MODLEM rules, with the method run inside each
        fold.
    clean_timings : bool, default False
        Whether searches do without the answers and bounds for neighbouring values of s.
    time_limit : float or None, default 60
        Seconds for each exact search; None lifts the limit.
    $work_limit
    $engine
    n_jobs : int, default 1
        Worker processes for the trials; -1 for one on each core.
    scheduler : str, optional
        The address of a Dask cluster, whose workers take the place of `n_jobs`.
    store : str or path, optional
        A folder that keeps each finished trial, so that a study can resume.
    $progress

    Returns
    -------
    Comparison

    Raises
    ------
    $interrupted

    Examples
    --------
    >>> study = rb.compare(rb.load_example("nguyen"), s=[2, 3], problems="cuts")
    >>> study.to_frame()[["s", "method", "size", "status"]]
       s method  size    status
    0  2     md     8  feasible
    1  2  exact     8   optimal
    2  3     md     4  feasible
    3  3  exact     4   optimal
    """
    given, chosen = dict(locals()), _chosen(methods, problems, heuristics or {})
    _refuse_unused(given, chosen)
    options = Options.among(given)
    seeds = [seed] if seeds is None else list(dict.fromkeys(seeds))
    for one in seeds:
        check("seed", one, int)
    settings = StudySettings(options.alone(), reducts, accuracy, clean_timings)
    matrices = _matrices(tables, kinds or {})
    for matrix in matrices.values() if accuracy else ():
        matrix.table.require_decision()
    plan = _plan(matrices, s, chosen, seeds)
    trials = {
        key: Trial(row, matrix, settings, (heuristics or {}).get(row.method), progress=progress)
        for key, (row, matrix) in enumerate(plan)
    }
    runner = Runner(None if store is None else Store(store), -1 if scheduler else n_jobs)
    for key, trial in list(trials.items()):
        if trial.row.s is not None and not 1 <= trial.row.s <= len(trial.matrix.attributes):
            runner.rows[key] = trials.pop(key).row

    def so_far() -> Comparison:
        return Comparison([row for _, row in sorted(runner.rows.items())], settings)

    try:
        with on_cluster(scheduler):
            _run_sweeps(trials, runner, [] if clean_timings else _sweeps(trials))
    except KeyboardInterrupt:
        raise Interrupted(so_far()) from None
    return so_far()


def _refuse_unused(given: dict[str, Any], chosen: dict[str, list[str]]) -> None:
    methods = {method for of_problem in chosen.values() for method in of_problem}
    if "cuts" not in chosen:
        refuse_unused(compare, given, ["heuristics", "s", "reducts"], "without the problem 'cuts'")
    if "exact" not in methods:
        unused = ["work_limit", "engine", "clean_timings", *["time_limit"] * (not given["reducts"])]
        refuse_unused(compare, given, unused, "without the method 'exact'")
    if given["seeds"] is not None:
        refuse_unused(compare, given, ["seed"], "with seeds")
    asked = name_list(changed(compare, given).get("methods", ()))
    if idle := [method for method in asked if method not in methods]:
        raise InputError(
            f"the method {idle[0]!r} is not for the problem {listed(map(repr, chosen))}"
        )


def _matrices(tables: Any, kinds: Mapping[str, Mapping[str, Any]]) -> dict[str, Discernibility]:
    """By names that are made distinct."""
    matrices, unused = [], set(kinds)
    many = isinstance(tables, list | tuple | set | Iterator)
    for given in tables if many else [tables]:
        if not isinstance(given, str | os.PathLike):
            check("each table", given, Source | FilePath)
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
    methods, problems = name_list(methods), name_list(problems)
    known = [*_METHODS["cuts"], "greedy"]
    for given, allowed in ((methods, known), (problems, list(_METHODS))):
        if unknown := [name for name in given if name not in allowed]:
            raise InputError(f"unknown choice {unknown[0]!r}; there are: {', '.join(allowed)}")
    for name, heuristic in heuristics.items():
        check(f"the heuristic {name!r}", heuristic, Heuristic)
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
        for value, method, seed in product(values, methods[problem], seeds):
            yield Row(name, problem, value, method, seed), matrix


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


def _sweeps(trials: dict[int, Trial]) -> list[list[int]]:
    """The keys of the exact searches for cuts that share a table and a seed, by ascending s."""
    sweeps: dict[tuple[str, int], list[int]] = {}
    for key, trial in sorted(trials.items(), key=lambda item: item[1].row.s or 0):
        if (trial.row.problem, trial.row.method) == ("cuts", "exact"):
            sweeps.setdefault((trial.row.table, trial.row.seed), []).append(key)
    return list(sweeps.values())


def _run_sweeps(trials: dict[int, Trial], runner: Runner, sweeps: list[list[int]]) -> None:
    """Every second s waits, and starts from its neighbours' answers and bounds. Whatever the
    number of workers, each trial then has the same inputs. At the end all pass theirs on."""

    def results(keys: Iterable[int]) -> tuple[CutResult, ...]:
        found = (runner.rows[key].result for key in keys)
        return tuple(result for result in found if isinstance(result, CutResult))

    beside = {
        sweep[place]: sweep[place - 1 : place + 2 : 2]
        for sweep in sweeps
        for place in range(1, len(sweep), 2)
    }
    runner.run({key: trial for key, trial in trials.items() if key not in beside})
    runner.run(
        {key: replace(trials[key], neighbours=results(near)) for key, near in beside.items()}
    )
    for sweep in sweeps:
        known = results(sweep)
        for key in sweep:
            row = runner.rows[key]
            if isinstance(row.result, CutResult):
                better = with_neighbours(trials[key].matrix, row.result, known)
                measures = (
                    row.measures if better.cuts == row.result.cuts else trials[key].measure(better)
                )
                runner.rows[key] = replace(row, result=better, measures=measures)
