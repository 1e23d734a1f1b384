"""F_A and F_s as formulas."""

from rsbool.arguments import checked
from rsbool.boolean.formula import Formula
from rsbool.cuts.cut_set import CutSet
from rsbool.cuts.problem import CutProblem
from rsbool.discernibility.formula import all_constraints
from rsbool.discernibility.matrix import Source


@checked
def cut_formula(table: Source, s: int | None = None) -> Formula[CutSet]:
    """F_s, or by default F_A, over the candidate cuts.

    Each pair that needs a cut gives one constraint: at least k_ij = min(|A_ij|, k - s + 1)
    attributes must discern it (Nguyen's Theorem 8), less those that do so without a cut.
    """
    problem = CutProblem(table, s)
    relation, separators = problem.matrix.relation, problem.separators
    pairs = relation.pairs_left_uncut(separators) if problem.demand == 1 else relation.pair_count
    constraints = all_constraints(problem, pairs)
    cuts = [problem.cut(variable) for variable in range(len(problem.variables))]
    return Formula(cuts, problem.variables, constraints, problem.cut_set)
