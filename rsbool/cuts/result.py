"""The answer of a search for cuts."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import pandas as pd

from rsbool.boolean.effort import Effort
from rsbool.boolean.solver import Solution
from rsbool.cuts.cut_set import CutSet
from rsbool.cuts.problem import CutProblem
from rsbool.discernibility.result import Result, common_fields, outcome
from rsbool.wording import aligned, counted


class Step(NamedTuple):
    """One choice of the MD heuristic: the cut, how many pairs needed it, and whether it stayed."""

    attribute: str
    value: float
    pairs: int
    kept: bool


@dataclass(frozen=True, kw_only=True, repr=False)
class CutResult(Result):
    """`steps` is the trace of the MD heuristic, and empty for other methods."""

    cuts: CutSet
    s: int
    steps: tuple[Step, ...] = ()

    @classmethod
    def of(
        cls,
        problem: CutProblem,
        solution: Solution,
        effort: Effort,
        method: str,
        steps: tuple[Step, ...] = (),
    ) -> "CutResult":
        return cls(
            method=method,
            cuts=problem.cuts_of(solution.choice),
            s=problem.s,
            steps=steps,
            notes=problem.notes,
            **outcome(problem, solution, effort, problem.terms),
        )

    def to_dict(self) -> dict[str, Any]:
        steps = {"steps": [step._asdict() for step in self.steps]} if self.method == "md" else {}
        return {**self.cuts.to_saved(), "s": self.s, **super().to_dict(), **steps}

    @classmethod
    def from_dict(cls, saved: dict[str, Any]) -> "CutResult":
        steps = tuple(Step(**step) for step in saved.get("steps", ()))
        return cls(cuts=CutSet.from_saved(saved), s=saved["s"], steps=steps, **common_fields(saved))

    def _shown(self) -> pd.DataFrame:
        cuts = self.cuts.to_dict()
        return pd.DataFrame(
            {"cuts": [", ".join(map(repr, own)) for own in cuts.values()]}, list(cuts)
        )

    def report(self) -> str:
        title = (
            f"{counted(self.size, 'cut')} for s = {self.s} ({self.method}, {self.seconds:.3f} s): "
            f"{self.verdict}"
        )
        rows = [("", name, ", ".join(map(repr, own))) for name, own in self.cuts.to_dict().items()]
        return f"{title}\n{aligned(rows)}".rstrip()
