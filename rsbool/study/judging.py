"""Results made of answers that come from elsewhere, with nothing taken on trust."""

from dataclasses import replace
from typing import TypeVar

import numpy as np

from rsbool.arrays import Ints
from rsbool.boolean.effort import Effort
from rsbool.boolean.incumbent import Incumbent
from rsbool.cuts.check import undiscerned_pairs
from rsbool.cuts.cut_set import CutSet, CutsLike
from rsbool.cuts.problem import CutProblem, S
from rsbool.cuts.result import CutResult
from rsbool.discernibility.check import lost_pair
from rsbool.discernibility.matrix import Discernibility
from rsbool.discernibility.pair_problem import PairProblem
from rsbool.reducts.problem import ReductProblem
from rsbool.reducts.result import ReductResult
from rsbool.search.errors.questions import errors_left
from rsbool.search.errors.weights import Weighting, Weights
from rsbool.search.question import Question
from rsbool.search.result import Status
from rsbool.table.names import Names

Found = TypeVar("Found", CutResult, ReductResult)


def judged_cuts(
    matrix: Discernibility, cuts: CutsLike, s: S, method: str, effort: Effort
) -> CutResult:
    seconds, problem = effort.seconds, CutProblem(matrix, s)
    cuts = problem.cut_set(CutSet(problem.as_named(cuts, "the answer")))
    valid = not undiscerned_pairs(matrix, cuts, s)
    return replace(CutResult.of_any(problem, cuts, valid, method, effort), seconds=seconds)


def judged_attributes(
    matrix: Discernibility, names: Names, method: str, effort: Effort, redundancy: int = 1
) -> ReductResult:
    seconds, problem = effort.seconds, ReductProblem(matrix, redundancy=redundancy)
    choice = problem.choice_of(names)
    result = ReductResult.of(problem, Incumbent(choice, len(choice), 0, effort), method)
    status = Status.INCONSISTENT if lost_pair(problem, choice) else result.status
    return replace(result, status=status, seconds=seconds)


def judged_by_errors(
    matrix: Discernibility,
    result: Found,
    size: int | None,
    max_errors: float | None,
    weighting: Weighting,
) -> Found:
    """It is "inconsistent" if it has over `size` members, or over `max_errors`."""
    problem, choice = as_choice(matrix, result)
    weights = Weights(matrix.table, weighting)
    left = errors_left(problem, choice, weights)
    if size is None:
        valid = left["errors"] <= weights.amount(weights.budget(max_errors or 0))
    else:
        valid, left["cost"] = result.size <= size, left["errors"]
    question = Question.of(matrix, max_size=size, max_errors=max_errors, weights=weights.record)
    status = Status.FEASIBLE if valid else Status.INCONSISTENT
    return replace(result, **left, status=status, question=question)


def as_choice(matrix: Discernibility, result: CutResult | ReductResult) -> tuple[PairProblem, Ints]:
    if isinstance(result, CutResult):
        cuts = CutProblem(matrix)
        return cuts, np.array(sorted(cuts.variables_for(list(result.cuts))), np.int64)
    return (attributes := ReductProblem(matrix)), attributes.choice_of(result)
