"""The attributes and cuts that pay their way on a noisy table: those of its additive rules."""

from collections.abc import Iterable
from math import isfinite

from rsbool.arrays import Floats
from rsbool.cuts.cut_set import Cut, CutSet
from rsbool.cuts.problem import CutProblem
from rsbool.discernibility.matrix import Discernibility
from rsbool.rules.induce import Induction
from rsbool.rules.rule import Condition
from rsbool.search.options import Options


def useful_conditions(
    matrix: Discernibility, weights: Floats | None, time_limit: float | None
) -> list[Condition]:
    options = Options(time_limit=time_limit)
    induction = Induction(method="additive", weights=weights, options=options)
    return [condition for rule in induction.on(matrix) for condition in rule.conditions]


def cuts_in(conditions: Iterable[Condition], matrix: Discernibility) -> CutSet:
    ends = ((one.attribute, end) for one in conditions for end in (one.low, one.high))
    cuts = (Cut(name, end) for name, end in ends if end is not None and isfinite(end))
    return CutProblem(matrix).cut_set(cuts)
