"""Handing the hard part of a search to other solvers, and taking their answers back."""

import os
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from rsbool.arguments import checked
from rsbool.arrays import Ints
from rsbool.atomic import FilePath
from rsbool.boolean.constraints import Constraints, Variables
from rsbool.boolean.effort import Effort
from rsbool.boolean.formula import Formula
from rsbool.boolean.presolve import Reduction, presolve, split_full_demands
from rsbool.boolean.restricted import Restricted
from rsbool.cuts.problem import CutProblem
from rsbool.cuts.result import CutResult
from rsbool.discernibility.formula import about
from rsbool.discernibility.matrix import Source, as_matrix
from rsbool.errors import InputError
from rsbool.io.solutions import read_map, true_among, true_in_file
from rsbool.reducts.problem import ReductProblem
from rsbool.reducts.result import ReductResult
from rsbool.search.costs import Restrictions
from rsbool.search.driver import Driver
from rsbool.search.options import Options, ShowProgress
from rsbool.search.restart import mended
from rsbool.search.result import Status
from rsbool.study.checking import as_solved
from rsbool.study.judging import as_choice, judged_attributes, judged_cuts

GROWTH = 1_000_000  # units of work, about a second


@checked
def working_set(
    table: Source,
    result: CutResult | ReductResult,
    *,
    work_limit: float = GROWTH,
    seed: int = 0,
    progress: ShowProgress = None,
) -> Formula[Any]:
    """Make the small formula that holds the hard part of a result's question.

    It has the pairs of the result's certificate, without the variables and constraints that others
    dominate. Its optimum is a lower bound, and that of an optimal result. For any other result
    the search first adds the pairs that smaller answers fail on.

    Parameters
    ----------
    table : DecisionTable or Discernibility
        The table that was solved. If it is a matrix, its settings must be the result's.
    result : CutResult or ReductResult
        Of any method, but not about errors. Fixed cuts, and what costs nothing, get no variable.
    work_limit : float, default 1,000,000
        The work that may go into adding pairs; a million units take about a second.
    $seed
    $progress

    Returns
    -------
    Formula
        Its `save` writes it for other solvers.

    Examples
    --------
    >>> table = rb.load_example("iris")
    >>> hard = rb.working_set(table, rb.optimal_cuts(table))
    >>> hard.save("iris.wcnf")
    >>> rb.solve_wcnf("iris.wcnf").cost
    6
    """
    driver, problem = Driver(Options.among(locals())), _problem_of(table, result)
    restrictions = problem.restrictions
    restricted = restrictions.restricted(problem, restrictions.costs, problem.allowed)
    known = restricted.reduced(problem.constraints_among(result.certificate))
    known = known[known.demand > 0]
    if result.status != Status.OPTIMAL or not len(known) or not restrictions.plain:
        known = _grown(restricted, as_choice(problem.matrix, result)[1], known, driver)
    constraints, kept = _shrunk(restricted.variables, known)
    given = (
        [*problem.fixed_cuts, *map(problem.cut, restricted.gratis.tolist())]
        if isinstance(problem, CutProblem)
        else problem.names_of(restricted.gratis)
    )
    variables = Variables(restricted.variables.group[kept], restricted.variables.group_cost)
    meant = [int(restricted.meant(kept[v : v + 1])[0]) for v in range(len(kept))]
    formula: Formula[Any]
    if isinstance(problem, CutProblem):
        facts = about(problem, s=problem.s, given=given)
        formula = Formula(
            list(map(problem.cut, meant)), variables, constraints, problem.cut_set, facts
        )
    else:
        facts = about(problem, given=given, **problem.asked)
        formula = Formula(list(problem.names_of(kept)), variables, constraints, tuple, facts)
    return driver.finish(formula.absorb())


def _problem_of(table: Source, result: CutResult | ReductResult) -> CutProblem | ReductProblem:
    question = result.question
    if question is None or question.counts_errors or question.epsilon:
        raise InputError(
            "a working set is for a result that records its table, and allows no errors"
        )
    table = as_solved(table, question)
    if reason := question.mismatch(table):
        raise InputError(reason)
    matrix = question.matrix_of(as_matrix(table).table)
    restrictions = Restrictions(matrix, question.costs, question.required, question.forbidden)
    if isinstance(result, CutResult):
        return CutProblem(matrix, result.s, restrictions, question.fixed or (), question.candidates)
    return ReductProblem(matrix, restrictions, question.redundancy or 1)


def _grown(problem: Restricted, choice: Ints, known: Constraints, driver: Driver) -> Constraints:
    first = problem.violated(choice[:0], 1, Effort())
    choice, known = mended(problem, problem.meant(choice), Constraints.join([known, first]))
    found = driver.solve(problem, choice, known=known).working_set
    return Constraints.join([known, found]) if found else known


def _shrunk(variables: Variables, constraints: Constraints) -> tuple[Constraints, Ints]:
    """Over the variables that presolve leaves or forces; and those."""
    steps: list[Reduction] = []
    forced = Effort().finish(presolve(variables, constraints, steps))[0]
    kept = np.union1d(steps[-1].variables if len(steps[-1].origins) else forced, forced)
    narrowed = constraints.renumbered(np.isin(np.arange(len(variables)), kept))
    return split_full_demands(narrowed), kept


@checked
def read_answer(
    table: Source, instance: FilePath, answer: FilePath | Iterable[float] | Mapping[str, float]
) -> CutResult | ReductResult:
    """Turn another solver's answer to an exported formula into cuts or attributes, and check them.

    Parameters
    ----------
    $table
    instance : str or path
        The file that `Formula.save` wrote, whose comments map the variables.
    answer : str, path, list or mapping
        A file: the `v` lines of a MaxSAT or pseudo-Boolean solver, PACE's list of vertices, or
        the solution of HiGHS, SCIP, Gurobi, CBC or CPLEX. Or a model as literals, a value for each
        variable in order, or values by name.

    Returns
    -------
    CutResult or ReductResult
        With the status "feasible" if it discerns every pair of the table, and else "inconsistent".
        A cover of a working set may be the second; as `start`, a search mends it.

    Examples
    --------
    >>> table = rb.load_example("nguyen")
    >>> rb.reduct_formula(table).save("nguyen.wcnf")
    >>> found = rb.read_answer(table, "nguyen.wcnf", [-1, 2, 3])
    >>> found.attributes, found.status
    (('a2', 'a3'), 'feasible')
    """
    matrix, effort, (meanings, facts) = as_matrix(table), Effort(), read_map(instance)
    if facts["table"] != matrix.table.fingerprint:
        raise InputError(f"{instance} was written for another table")
    if isinstance(answer, str | os.PathLike):
        true = true_in_file(answer, len(meanings), facts["hgr"])
    else:
        true = true_among(answer, len(meanings))
    chosen, given = [meanings[v] for v in sorted(true & meanings.keys())], facts.get("given", [])
    if "s" in facts:
        cuts: Any = [*given, *((entry.get("attribute"), entry.get("cut")) for entry in chosen)]
        return judged_cuts(matrix, cuts, facts["s"], "outside", effort)
    names = [*given, *(entry.get("attribute") for entry in chosen)]
    return judged_attributes(matrix, names, "outside", effort, facts.get("redundancy", 1))
