"""The errors of any cuts or attributes."""

from collections.abc import Iterable, Mapping
from typing import Any, cast

import numpy as np

from rsbool.arguments import checked
from rsbool.arrays import Ints
from rsbool.cuts.cut_set import CutSet, CutsLike, HoldsCuts, cut_list
from rsbool.cuts.problem import CutProblem
from rsbool.discernibility.matrix import Source
from rsbool.discernibility.pair_problem import PairProblem
from rsbool.reducts.problem import ReductProblem
from rsbool.search.errors.questions import errors_left, require_errors
from rsbool.search.errors.weights import Weighting, Weights
from rsbool.table.names import Names


@checked
def count_errors(table: Source, answer: CutsLike | Names, *, weights: Weighting = None) -> float:
    """Count the objects outside the largest class of their elementary set.

    They are the fewest to leave out so that the rest is discerned.

    Parameters
    ----------
    $table
    answer : cuts, attribute names or result
        What makes the elementary sets. Beside cuts, symbolic columns and missing values divide
        the objects too. An empty list means no attributes, and an empty mapping no cuts.
    $weights

    Returns
    -------
    int or float
        The number of errors, or the sum of their weights.

    Examples
    --------
    >>> table = rb.load_example("iris")
    >>> rb.count_errors(table, {"petal_width": [0.8, 1.75]}), rb.count_errors(table, "sepal_width")
    (6, 59)
    """
    of_cuts = isinstance(answer, CutSet | HoldsCuts | Mapping)
    given: Any = answer
    if not of_cuts and isinstance(answer, Iterable) and not isinstance(answer, str):
        given = list(answer)
        of_cuts = any(isinstance(item, tuple | list) for item in given)
    problem: PairProblem
    choice: Ints
    if of_cuts:
        problem = CutProblem(table)
        choice = np.array(list(problem.variables_for(cut_list(given))), np.int64)
    else:
        problem = ReductProblem(table)
        choice = problem.choice_of(given)
    require_errors(problem)
    left = errors_left(problem, choice, Weights(problem.matrix.table, weights))
    return cast(float, left["errors"])
