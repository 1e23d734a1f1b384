"""Finding one reduct, and checking one."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from rsbool.arguments import checked
from rsbool.arrays import Ints
from rsbool.boolean.incumbent import Incumbent
from rsbool.choices import Engine
from rsbool.discernibility.check import Check, lost_pair, spare_variable
from rsbool.discernibility.matrix import Source, as_matrix
from rsbool.reducts.problem import ReductProblem
from rsbool.reducts.result import ReductResult
from rsbool.search.cheapest import Earlier, cheapest
from rsbool.search.costs import Costs, Restrictions
from rsbool.search.driver import Driver
from rsbool.search.greedy import greedy
from rsbool.search.options import DEFAULT_TIME_LIMIT, Options, ShowProgress
from rsbool.search.result import Status
from rsbool.table.names import Names


@checked
def greedy_reduct(
    table: Source,
    *,
    costs: Costs | None = None,
    required: Names = (),
    forbidden: Names = (),
    time_limit: float | None = None,
    progress: ShowProgress = None,
) -> ReductResult:
    """Find a reduct quickly, not necessarily a smallest one.

    Each step adds the attribute that discerns most of the pairs left for its cost; ties go to
    the first. Then redundant attributes are dropped: the dearest first, and of equals the last
    chosen.

    Parameters
    ----------
    $table
    $restrictions
    $heuristic_time_limit
    $progress

    Returns
    -------
    ReductResult

    Raises
    ------
    $interrupted

    Examples
    --------
    >>> result = rb.greedy_reduct(rb.load_example("pawlak"))
    >>> result.attributes, result.status
    (('a', 'b', 'd'), 'feasible')

    References
    ----------
    $Johnson1974
    """
    driver = Driver(Options.among(locals()))
    matrix = as_matrix(table)
    problem = ReductProblem(matrix, Restrictions(matrix, costs, required, forbidden))

    def order() -> Iterator[int]:
        problem.restrictions.restrict(problem)
        return (attribute for attribute, _ in greedy_steps(problem))

    return driver.finish(
        greedy_result(
            driver, problem, order, lambda taken: problem.restrictions.pruned(problem, taken)
        )
    )


def greedy_result(
    driver: Driver,
    problem: ReductProblem,
    order: Callable[[], Iterator[int]],
    pruned: Callable[[list[int]], Ints],
    epsilon: float = 0,
) -> ReductResult:
    """Take the attributes in this order and prune them, as far as the driver lets it go."""
    taken: list[int] = []
    choice: Ints | None = None
    with driver.counting("attributes", taken.__len__):
        problem.notes_on()  # now, so that they cannot delay a stop
        taken.extend(order())
        choice = np.array(sorted(taken), np.int64)
        choice = pruned(taken)
    held = np.array(sorted(taken), np.int64) if choice is None else choice
    cost, bound = (
        int(problem.restrictions.costs[held].sum()),
        problem.restrictions.plain_bound(held),
    )
    result = ReductResult.of(
        problem, Incumbent(held, cost, bound, driver.effort), "greedy", epsilon
    )
    if choice is None:
        return replace(result, status=Status.INCONSISTENT, stopped_by=driver.effort.stopped_by)
    return result


def greedy_steps(problem: ReductProblem) -> Iterator[tuple[int, int]]:
    """Attributes in the order taken, each with the number of pairs that needed it."""
    restrictions, counter = problem.restrictions, problem.matrix.relation.attribute_gains()
    if len(problem.variables):
        counter.candidates = np.flatnonzero(~restrictions.forbidden)
        required = restrictions.first_picks(problem)
        yield from greedy(counter, restrictions.for_greedy(problem), required)


def greedy_choice(problem: ReductProblem) -> Ints:
    return problem.restrictions.pruned(problem, dict(greedy_steps(problem)))


@checked
def minimum_reduct(
    table: Source,
    *,
    costs: Costs | None = None,
    required: Names = (),
    forbidden: Names = (),
    start: ReductResult | None = None,
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    work_limit: float | None = None,
    engine: Engine = "auto",
    seed: int = 0,
    n_jobs: int = 1,
    scheduler: str | None = None,
    progress: ShowProgress = None,
) -> ReductResult:
    """Find a smallest reduct, and prove that it is one.

    That is a shortest prime implicant of the discernibility function or, with `costs`, a
    cheapest one. The problem is NP-hard. An implicit hitting set algorithm improves the greedy
    reduct, and raises a lower bound until the two meet. Numbers are compared by equality, so
    discretize measurements first.

    Parameters
    ----------
    $table
    $restrictions
    start : ReductResult, optional
        An earlier result to begin from, such as that from before `add_rows`. Its bound is
        proven anew, so any result on these attributes is safe.
    $search_time_limit
    $solver

    Returns
    -------
    ReductResult
        With the status "optimal" once it is proven. If a limit comes first, it is still a
        reduct, with the status "feasible" and a proven `lower_bound`.

    Raises
    ------
    $interrupted

    Examples
    --------
    >>> result = rb.minimum_reduct(rb.load_example("zoo"))
    >>> result.size, result.lower_bound, result.status
    (5, 5, 'optimal')
    >>> cheapest = rb.minimum_reduct(rb.load_example("nguyen"), costs={"a1": 5})
    >>> cheapest.attributes, cheapest.cost
    (('a2', 'a3'), 2)

    References
    ----------
    $Skowron1992
    $Davies2011
    """
    driver = Driver(Options.among(locals()).for_one_proof())
    matrix = as_matrix(table)
    problem = ReductProblem(matrix, Restrictions(matrix, costs, required, forbidden))
    earlier = Earlier(problem.choice_of(start), start.certificate) if start else None
    best = cheapest(
        driver, problem, problem.restrictions, earlier or (lambda: greedy_choice(problem))
    )
    return driver.finish(ReductResult.of(problem, best, "exact"))


@checked
def check_reduct(table: Source, attributes: Names) -> Check:
    """Check that some attributes are a reduct.

    Parameters
    ----------
    $table
    attributes : str, list of str or result
        The attributes to check. A `ReductResult` or a `Selection` stands for its attributes.

    Returns
    -------
    Check
        True if they are. If not, it has a `pair` of objects or a `redundant` attribute that
        shows it.

    Examples
    --------
    >>> table = rb.load_example("pawlak")
    >>> rb.check_reduct(table, ["a", "b", "d"])
    Consistent and irreducible
    >>> sorted(rb.check_reduct(table, ["a", "b"]).pair)
    [3, 4]
    """
    problem = ReductProblem(table)
    choice = problem.choice_of(attributes)
    if pair := lost_pair(problem, choice):
        return Check(pair=pair)
    spare = spare_variable(problem, choice)
    return Check(redundant=None if spare is None else problem.matrix.names[spare])
