"""What every search for cuts or a reduct reports."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from numbers import Integral
from typing import Any, TypeVar, get_args

from rsbool.arrays import Ints
from rsbool.boolean.effort import Effort, Limit
from rsbool.boolean.proof import Engine
from rsbool.boolean.solver import Progress, Solution, check_seed, solve
from rsbool.discernibility.pair_problem import PairProblem
from rsbool.errors import InputError, Interrupted
from rsbool.progress import Report, reporter

DEFAULT_TIME_LIMIT = 60.0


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
    lower_bound: int
    status: Status
    stopped_by: Limit | None
    seconds: float
    preserve: str
    notes: tuple[str, ...]
    history: tuple[Progress, ...]

    @property
    def verdict(self) -> str:
        """The status in words."""
        if self.status == Status.OPTIMAL:
            return "proven optimal"
        stop = f"; stopped by {self.stopped_by}" if self.stopped_by else ""
        return f"not proven optimal; lower bound {self.lower_bound}{stop}"

    def to_dict(self) -> dict[str, Any]:
        """Plain values, as the command's --json prints them."""
        return {
            "method": self.method,
            "size": self.size,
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


def outcome(problem: PairProblem, solution: Solution, effort: Effort) -> dict[str, Any]:
    """The fields of a `Result` that a valid solution settles."""
    proven = solution.lower_bound == problem.variables.cost_of(solution.choice)
    return {
        "size": len(solution.choice),
        "lower_bound": solution.lower_bound,
        "status": Status.OPTIMAL if proven else Status.FEASIBLE,
        "stopped_by": solution.stopped_by,
        "preserve": problem.matrix.preserve,
        "history": solution.history,
        "seconds": effort.seconds,
    }


Answer = TypeVar("Answer", bound=Result)


@dataclass(frozen=True)
class Search:
    """The settings of an exact search, checked before any work is done."""

    effort: Effort
    engine: Engine
    seed: int
    n_jobs: int
    progress: bool | Report | None

    def __post_init__(self) -> None:
        if self.engine not in get_args(Engine):
            engines = ", ".join(get_args(Engine))
            raise InputError(f"engine must be one of {engines}; got {self.engine!r}")
        check_seed(self.seed)
        if not isinstance(self.n_jobs, Integral) or not (self.n_jobs >= 1 or self.n_jobs == -1):
            raise InputError(f"n_jobs must be 1 or more, or -1 for all cores; got {self.n_jobs!r}")

    def run(
        self, problem: PairProblem, start: Ints, answer: Callable[[Solution], Answer]
    ) -> Answer:
        """Improve a heuristic's choice. Ctrl-C raises `Interrupted` with the answer so far."""
        with reporter(self.progress) as report:
            result = answer(solve(problem, start, self.effort, self.engine, self.seed, report))
        if result.stopped_by == "interrupt":
            raise Interrupted(result)
        return result
