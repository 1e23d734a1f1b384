"""Cut sets in bulk."""

from rsbool.boolean.effort import Effort
from rsbool.boolean.enumeration import irreducible_choices
from rsbool.cuts.cut_set import CutSet
from rsbool.cuts.optimal import starting_choice
from rsbool.cuts.problem import CutProblem
from rsbool.discernibility.matrix import Source
from rsbool.discernibility.search import all_cheapest
from rsbool.discernibility.stream import Stream, check_count


def all_irreducible_cuts(
    table: Source,
    s: int | None = None,
    *,
    max_length: int | None = None,
    limit: int | None = None,
    time_limit: float | None = None,
    work_limit: float | None = None,
) -> Stream[CutSet]:
    """Every irreducible s-consistent set of candidate cuts, lazily and in no order."""
    effort, problem = Effort(time_limit, work_limit), CutProblem(table, s)
    check_count("max_length", max_length)
    choices = irreducible_choices(problem, effort, max_length)
    return Stream(map(problem.cuts_of, choices), effort, limit, problem.notes)


def all_optimal_cuts(
    table: Source,
    s: int | None = None,
    *,
    limit: int | None = None,
    time_limit: float | None = None,
    work_limit: float | None = None,
) -> Stream[CutSet]:
    """Every smallest s-consistent set of candidate cuts, lazily. The first comes once that size
    is proven."""
    effort, problem = Effort(time_limit, work_limit), CutProblem(table, s)
    choices = all_cheapest(problem, lambda: starting_choice(problem), effort)
    return Stream(map(problem.cuts_of, choices), effort, limit, problem.notes)
