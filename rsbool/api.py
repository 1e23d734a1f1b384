"""The public names, which `rsbool` itself hands out."""

from rsbool.boolean.formula import Formula
from rsbool.boolean.solver import Progress
from rsbool.cuts.check import check_cuts, prune_cuts, undiscerned_pairs
from rsbool.cuts.cut_set import Cut, CutSet
from rsbool.cuts.formula import cut_formula
from rsbool.cuts.md import md_cuts
from rsbool.cuts.optimal import optimal_cuts
from rsbool.cuts.problem import candidate_cuts
from rsbool.cuts.result import CutResult
from rsbool.discernibility.check import Check
from rsbool.discernibility.matrix import Discernibility
from rsbool.discernibility.result import Status
from rsbool.errors import InputError, Interrupted, TooLargeError
from rsbool.io.tables import example_names, load_example, read_table
from rsbool.reducts.formula import reduct_formula
from rsbool.reducts.result import ReductResult
from rsbool.reducts.search import check_reduct, greedy_reduct, minimum_reduct
from rsbool.study.compare import Comparison, compare
from rsbool.study.describe import Description, describe
from rsbool.table.decision_table import DecisionTable

__all__ = [
    "Check",
    "Comparison",
    "Cut",
    "CutResult",
    "CutSet",
    "DecisionTable",
    "Description",
    "Discernibility",
    "Formula",
    "InputError",
    "Interrupted",
    "Progress",
    "ReductResult",
    "Status",
    "TooLargeError",
    "candidate_cuts",
    "check_cuts",
    "check_reduct",
    "compare",
    "cut_formula",
    "describe",
    "example_names",
    "greedy_reduct",
    "load_example",
    "md_cuts",
    "minimum_reduct",
    "optimal_cuts",
    "prune_cuts",
    "read_table",
    "reduct_formula",
    "undiscerned_pairs",
]
