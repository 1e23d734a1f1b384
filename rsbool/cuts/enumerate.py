"""Cut sets in bulk."""

from rsbool.arguments import checked
from rsbool.boolean.enumeration.on_demand import irreducible_choices
from rsbool.cuts.cut_set import CutSet
from rsbool.cuts.optimal import starting_choice
from rsbool.cuts.problem import CutProblem
from rsbool.discernibility.matrix import Source
from rsbool.search.cheapest import all_cheapest
from rsbool.search.driver import Driver
from rsbool.search.options import Options, ShowProgress
from rsbool.search.stream import Stream


@checked
def all_irreducible_cuts(
    table: Source,
    s: int | None = None,
    *,
    max_length: int | None = None,
    limit: int | None = None,
    time_limit: float | None = None,
    work_limit: float | None = None,
    progress: ShowProgress = False,
) -> Stream[CutSet]:
    """Every irreducible s-consistent set of candidate cuts, lazily and in no order."""
    driver = Driver(Options.among(locals()))
    problem = CutProblem(table, s)
    choices = irreducible_choices(problem, driver.effort, max_length)
    return Stream(map(problem.cuts_of, choices), driver, limit, lambda: problem.notes)


@checked
def all_optimal_cuts(
    table: Source,
    s: int | None = None,
    *,
    limit: int | None = None,
    time_limit: float | None = None,
    work_limit: float | None = None,
    progress: ShowProgress = False,
) -> Stream[CutSet]:
    """Every smallest s-consistent set of candidate cuts, lazily. The first comes once that size
    is proven."""
    driver = Driver(Options.among(locals()))
    problem = CutProblem(table, s)
    choices = all_cheapest(driver, problem, lambda: starting_choice(problem))
    return Stream(map(problem.cuts_of, choices), driver, limit, lambda: problem.notes)
