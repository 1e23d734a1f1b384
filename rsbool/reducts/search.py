"""Finding one reduct, and checking one."""

from functools import partial

import numpy as np

from rsbool.arrays import Ints
from rsbool.boolean.effort import Effort
from rsbool.boolean.proof import Engine
from rsbool.boolean.solver import Solution, plain_bound, prune_last_first
from rsbool.discernibility.check import Check, lost_pair, spare_variable
from rsbool.discernibility.matrix import Source
from rsbool.discernibility.result import DEFAULT_TIME_LIMIT, Search
from rsbool.progress import Report
from rsbool.reducts.problem import ReductProblem
from rsbool.reducts.refinement import Refinement
from rsbool.reducts.result import ReductResult
from rsbool.table.names import Names


def greedy_reduct(table: Source) -> ReductResult:
    """A reduct, not necessarily a smallest one.

    Each step adds the attribute that discerns most of the pairs left, the first of equals. Then
    redundant attributes are dropped, last chosen first.
    """
    effort = Effort()
    problem = ReductProblem(table)
    choice = greedy_choice(problem)
    return ReductResult.of(
        problem, Solution(choice, plain_bound(problem, choice)), effort, "greedy"
    )


def greedy_choice(problem: ReductProblem) -> Ints:
    refinement = Refinement(problem.matrix)
    taken: list[int] = []
    useful = np.arange(len(problem.variables))
    while True:
        left = refinement.pairs_left(useful)
        useful, left = useful[left < refinement.pairs], left[left < refinement.pairs]
        if not len(useful):
            return prune_last_first(problem, taken)
        taken.append(int(useful[left.argmin()]))
        refinement.add(taken[-1])


def minimum_reduct(
    table: Source,
    *,
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    work_limit: float | None = None,
    engine: Engine = "auto",
    seed: int = 0,
    n_jobs: int = 1,
    progress: bool | Report | None = None,
) -> ReductResult:
    """A smallest reduct: a shortest prime implicant of the discernibility function.

    The search starts from the greedy reduct. Limits and Ctrl-C work as in `optimal_cuts`.
    """
    search = Search(Effort(time_limit, work_limit), engine, seed, n_jobs, progress)
    problem = ReductProblem(table)
    answer = partial(ReductResult.of, problem, effort=search.effort, method="exact")
    return search.run(problem, greedy_choice(problem), answer)


def check_reduct(table: Source, attributes: Names) -> Check:
    """Whether the attributes are a reduct; if not, a pair or an attribute that shows it."""
    problem = ReductProblem(table)
    choice = problem.choice_of(attributes)
    if pair := lost_pair(problem, choice):
        return Check(pair=pair)
    spare = spare_variable(problem, choice)
    return Check(redundant=None if spare is None else problem.matrix.names[spare])
