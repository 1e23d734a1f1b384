"""One trial of a study: a table, a problem, an s, a method and a seed."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, cast

from rsbool.boolean.effort import Effort
from rsbool.choices import CutMethod
from rsbool.cuts.check import prune_cuts, undiscerned_pairs
from rsbool.cuts.cut_set import CutSet, CutsLike
from rsbool.cuts.discretize import find_cuts
from rsbool.cuts.md import md_cuts
from rsbool.cuts.optimal import search_cuts
from rsbool.cuts.preparation import discretized
from rsbool.cuts.problem import CutProblem
from rsbool.cuts.result import CutResult
from rsbool.discernibility.matrix import Discernibility
from rsbool.reducts.enumerate import all_reducts
from rsbool.reducts.problem import ReductProblem
from rsbool.reducts.result import ReductResult
from rsbool.reducts.search import greedy_reduct, greedy_steps, minimum_reduct
from rsbool.rules.evaluate import evaluate
from rsbool.search.driver import Driver
from rsbool.search.options import Options
from rsbool.search.result import Status

Heuristic = Callable[[Discernibility, int, int], CutsLike]

_NOT_SETTINGS = ("seed", "n_jobs", "scheduler", "progress")
MOST_REDUCTS = 1_000_000  # to compare before and after cutting


@dataclass(frozen=True)
class Row:
    """A trial and what came of it. `result` is None if it was skipped, or failed with `error`."""

    table: str
    problem: str
    s: int | None
    method: str
    seed: int
    result: CutResult | ReductResult | None = None
    measures: dict[str, Any] = field(default_factory=dict)
    error: str | None = None


@dataclass(frozen=True)
class StudySettings:
    """All that can change a trial's outcome, besides its table and its place in the study."""

    options: Options  # of each exact search, but for its seed
    reducts: bool
    accuracy: bool
    clean_timings: bool

    def to_dict(self) -> dict[str, Any]:
        search = {n: value for n, value in vars(self.options).items() if n not in _NOT_SETTINGS}
        return search | {name: value for name, value in vars(self).items() if name != "options"}


@dataclass(frozen=True)
class Trial:
    row: Row
    matrix: Discernibility
    settings: StudySettings
    heuristic: Heuristic | None = None
    neighbours: tuple[CutResult, ...] = ()  # exact results for other values of s
    progress: Any = False

    def run(self) -> Row:
        """A failure is recorded in the row. Ctrl-C is no failure."""
        try:
            result = self._solve(self.matrix, self.neighbours)
            return replace(self.row, result=result, measures=self.measure(result))
        except Exception as error:
            return replace(self.row, error=f"{type(error).__name__}: {error}")

    def _solve(
        self, matrix: Discernibility, neighbours: tuple[CutResult, ...] = ()
    ) -> CutResult | ReductResult:
        problem, method, seed = self.row.problem, self.row.method, self.row.seed
        s, options = (
            self.row.s or 0,
            replace(self.settings.options, seed=seed, progress=self.progress),
        )
        if problem == "reduct" and method == "greedy":
            return greedy_reduct(matrix, progress=False)
        if problem == "reduct":
            return minimum_reduct(matrix, **vars(options))
        if self.heuristic:
            effort = Effort()
            cuts, seconds = CutSet(self.heuristic(matrix, s, seed)), effort.seconds
            valid = not undiscerned_pairs(matrix, cuts, s)
            return replace(
                CutResult.of_any(CutProblem(matrix, s), cuts, valid, method, effort),
                seconds=seconds,
            )
        if method == "exact":
            return search_cuts(CutProblem(matrix, s), Driver(options), neighbours)
        if method == "md-random":
            return replace(
                md_cuts(matrix, s, ties="random", seed=seed, progress=False), method=method
            )
        return find_cuts(matrix, cast(CutMethod, method), s, progress=False)

    def measure(self, result: CutResult | ReductResult) -> dict[str, Any]:
        found: dict[str, Any] = {}
        if result.method == "greedy":
            found = {
                "unpruned": len(list(greedy_steps(ReductProblem(self.matrix)))),
                "pruned": result.size,
            }
        elif isinstance(result, CutResult) and result.method != "exact":
            found["unpruned"] = len(result.steps) or result.size
            if result.status != Status.INCONSISTENT:
                pruned = (
                    result.cuts if result.steps else prune_cuts(self.matrix, result.cuts, result.s)
                )
                found["pruned"] = len(pruned)
        if self.settings.reducts and isinstance(result, CutResult):
            found |= self._surviving_reducts(result.cuts)
        if self.settings.accuracy:
            options: Any = {"prepare": self._prepare, "seed": self.row.seed, "progress": False}
            found["accuracy"] = evaluate(self.matrix, "modlem", **options).accuracy
        return found

    def _surviving_reducts(self, cuts: CutSet) -> dict[str, int]:
        streams = [
            all_reducts(
                matrix, limit=MOST_REDUCTS, time_limit=cast(float, self.settings.options.time_limit)
            )
            for matrix in (self.matrix, discretized(self.matrix, cuts))
        ]
        before, after = map(set, streams)
        if not all(stream.complete for stream in streams):
            return {}
        return {"reducts": len(before), "surviving_reducts": len(before & after)}

    def _prepare(self, training: Discernibility) -> Discernibility:
        result = self._solve(training)
        if isinstance(result, CutResult):
            return discretized(training, result.cuts)
        return training.of(training.table, attributes=result.attributes)
