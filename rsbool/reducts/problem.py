"""The discernibility function as a problem for the solver: a variable for each attribute."""

import numpy as np

from rsbool.arrays import Ints
from rsbool.boolean.constraints import Variables
from rsbool.discernibility.matrix import Source, as_matrix
from rsbool.discernibility.pair_problem import PairProblem
from rsbool.table.names import Names, positions


class ReductProblem(PairProblem):
    def __init__(self, source: Source) -> None:
        matrix = as_matrix(source)
        gates = [np.zeros(attribute.code_count - 1, np.int32) for attribute in matrix.attributes]
        super().__init__(matrix, Variables.in_groups([1] * len(gates)), gates)

    def names_of(self, choice: Ints) -> tuple[str, ...]:
        return tuple(self.matrix.attributes[a].name for a in choice.tolist())

    def choice_of(self, names: Names) -> Ints:
        return np.unique(np.array(positions(self.matrix.names, names, "attribute"), np.int64))
