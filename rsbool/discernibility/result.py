"""What every search for cuts or a reduct reports."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

import pandas as pd

from rsbool.boolean.effort import Effort, Limit
from rsbool.boolean.solver import Progress, Solution
from rsbool.discernibility.pair_problem import PairProblem
from rsbool.discernibility.terms import Terms
from rsbool.notebook import card


class Status(StrEnum):
    OPTIMAL = "optimal"  # valid, and proven to be as small as any
    FEASIBLE = "feasible"  # valid
    INCONSISTENT = "inconsistent"  # some pair is not discerned

    def __repr__(self) -> str:
        return repr(self.value)


@dataclass(frozen=True, kw_only=True, repr=False)
class Result:
    method: str
    size: int
    cost: float  # the size, unless attributes have costs
    lower_bound: float  # on the cost
    status: Status
    stopped_by: Limit | None
    seconds: float
    preserve: str
    notes: tuple[str, ...]
    history: tuple[Progress, ...] = field(default=(), compare=False)
    certificate: tuple[tuple[int, int], ...] = ()  # row positions of pairs that force the bound
    constrained: bool = False  # by costs, or by required or forbidden attributes

    @property
    def verdict(self) -> str:
        """The status in words."""
        cost = "" if self.cost == self.size else f"cost {self.cost:g}, "
        if self.status == Status.INCONSISTENT:
            return "inconsistent: some pairs are not discerned"
        if self.status == Status.OPTIMAL:
            return f"{cost}proven optimal"
        stop = f"; stopped by {self.stopped_by}" if self.stopped_by else ""
        return f"{cost}not proven optimal; lower bound {self.lower_bound:g}{stop}"

    def to_dict(self) -> dict[str, Any]:
        """Plain values, as the command's --json prints them."""
        return {
            "method": self.method,
            "size": self.size,
            "cost": self.cost,
            "lower_bound": self.lower_bound,
            "status": self.status.value,
            "stopped_by": self.stopped_by,
            "seconds": self.seconds,
            "preserve": self.preserve,
            "notes": list(self.notes),
            "constrained": self.constrained,
            "certificate": [list(pair) for pair in self.certificate],
        }

    def report(self) -> str:
        """The answer as text, without the notes."""
        raise NotImplementedError

    def __repr__(self) -> str:
        return "\n".join([self.report(), *self.notes])

    def _repr_html_(self) -> str:
        title, *lines = self.report().splitlines()
        return card(title, self._shown(), [*lines * (self._shown() is None), *self.notes])

    def _shown(self) -> pd.DataFrame | None:
        return None


def common_fields(saved: dict[str, Any]) -> dict[str, Any]:
    """The fields of a `Result` from what its `to_dict` gave."""
    plain = (
        "method",
        "size",
        "cost",
        "lower_bound",
        "stopped_by",
        "seconds",
        "preserve",
        "constrained",
    )
    return {name: saved[name] for name in plain} | {
        "status": Status(saved["status"]),
        "notes": tuple(saved["notes"]),
        "certificate": tuple(map(tuple, saved["certificate"])),
    }


def outcome(
    problem: PairProblem, solution: Solution, effort: Effort, terms: Terms
) -> dict[str, Any]:
    """The fields of a `Result` that a valid solution settles."""
    units = terms.units_of(problem, solution.choice)
    pairs = [] if solution.witnesses is None or not terms.plain else solution.witnesses.tolist()
    return {
        "size": len(solution.choice),
        "cost": terms.amount(units),
        "lower_bound": terms.amount(solution.lower_bound),
        "status": Status.OPTIMAL if solution.lower_bound == units else Status.FEASIBLE,
        "stopped_by": solution.stopped_by,
        "preserve": problem.matrix.preserve,
        "history": tuple(map(terms.in_amounts, solution.history)),
        "certificate": tuple(sorted({(x, y) for x, y in pairs})),
        "constrained": not terms.plain,
        "seconds": effort.seconds,
    }
