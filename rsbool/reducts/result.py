"""The answer of a search for a reduct."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from rsbool.boolean.effort import Effort
from rsbool.boolean.solver import Solution
from rsbool.discernibility.result import Result, common_fields, outcome
from rsbool.reducts.problem import ReductProblem
from rsbool.wording import counted


@dataclass(frozen=True, kw_only=True, repr=False)
class ReductResult(Result):
    """`attributes` are in the table's order."""

    attributes: tuple[str, ...]
    pairs_left: int = 0  # undiscerned, by an approximate reduct

    @classmethod
    def of(
        cls, problem: ReductProblem, solution: Solution, effort: Effort, method: str
    ) -> "ReductResult":
        return cls(
            method=method,
            attributes=problem.names_of(solution.choice),
            notes=problem.notes_on(solution.choice),
            **outcome(problem, solution, effort, problem.terms),
        )

    def to_dict(self) -> dict[str, Any]:
        return {
            "attributes": list(self.attributes),
            "pairs_left": self.pairs_left,
            **super().to_dict(),
        }

    @classmethod
    def from_dict(cls, saved: dict[str, Any]) -> "ReductResult":
        attributes = tuple(saved["attributes"])
        return cls(attributes=attributes, pairs_left=saved["pairs_left"], **common_fields(saved))

    def _shown(self) -> pd.DataFrame:
        return pd.DataFrame({"attribute": self.attributes}, range(1, self.size + 1))

    def report(self) -> str:
        kind = "An approximate reduct" if self.pairs_left else "A reduct"
        left = f", {counted(self.pairs_left, 'pair')} left" if self.pairs_left else ""
        return (
            f"{kind} of {counted(self.size, 'attribute')}{left} "
            f"({self.method}, {self.seconds:.3f} s): {self.verdict}\n  {', '.join(self.attributes)}"
        ).rstrip()
