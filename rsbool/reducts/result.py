"""The answer of a search for a reduct."""

from dataclasses import dataclass
from typing import Any

from rsbool.boolean.effort import Effort
from rsbool.boolean.solver import Solution
from rsbool.discernibility.result import Result, outcome
from rsbool.reducts.problem import ReductProblem
from rsbool.wording import counted


@dataclass(frozen=True, kw_only=True, repr=False)
class ReductResult(Result):
    """`attributes` are in the table's order."""

    attributes: tuple[str, ...]

    @classmethod
    def of(
        cls, problem: ReductProblem, solution: Solution, effort: Effort, method: str
    ) -> "ReductResult":
        return cls(
            method=method,
            attributes=problem.names_of(solution.choice),
            notes=problem.matrix.notes,
            **outcome(problem, solution, effort),
        )

    def to_dict(self) -> dict[str, Any]:
        return {"attributes": list(self.attributes), **super().to_dict()}

    def report(self) -> str:
        return (
            f"A reduct of {counted(self.size, 'attribute')} ({self.method}, {self.seconds:.3f} s): "
            f"{self.verdict}\n  {', '.join(self.attributes)}"
        ).rstrip()
