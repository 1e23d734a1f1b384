"""What every search for cuts or a reduct reports."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from rsbool.boolean.effort import Effort, Limit
from rsbool.boolean.solver import Progress, Solution
from rsbool.discernibility.pair_problem import PairProblem
from rsbool.discernibility.terms import Terms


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
        }

    def report(self) -> str:
        """The answer as text, without the notes."""
        raise NotImplementedError

    def __repr__(self) -> str:
        return "\n".join([self.report(), *self.notes])


def common_fields(saved: dict[str, Any]) -> dict[str, Any]:
    """The fields of a `Result` from what its `to_dict` gave."""
    plain = ("method", "size", "cost", "lower_bound", "stopped_by", "seconds", "preserve")
    return {name: saved[name] for name in plain} | {
        "status": Status(saved["status"]),
        "notes": tuple(saved["notes"]),
    }


def outcome(
    problem: PairProblem, solution: Solution, effort: Effort, terms: Terms
) -> dict[str, Any]:
    """The fields of a `Result` that a valid solution settles."""
    units = terms.units_of(problem, solution.choice)
    return {
        "size": len(solution.choice),
        "cost": terms.amount(units),
        "lower_bound": terms.amount(solution.lower_bound),
        "status": Status.OPTIMAL if solution.lower_bound == units else Status.FEASIBLE,
        "stopped_by": solution.stopped_by,
        "preserve": problem.matrix.preserve,
        "history": tuple(map(terms.in_amounts, solution.history)),
        "seconds": effort.seconds,
    }
