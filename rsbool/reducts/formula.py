"""The discernibility function as a formula."""

from rsbool.arguments import checked
from rsbool.boolean.formula import Formula
from rsbool.discernibility.formula import all_constraints
from rsbool.discernibility.matrix import Source
from rsbool.reducts.problem import ReductProblem


@checked
def reduct_formula(table: Source) -> Formula[tuple[str, ...]]:
    """A clause for each pair with different labels: the attributes on which it differs.

    Its prime implicants are the reducts.
    """
    problem = ReductProblem(table)
    constraints = all_constraints(problem, problem.matrix.pair_count)
    return Formula(problem.matrix.names, problem.variables, constraints, tuple)
