"""Conditions and rules, in the user's names and values."""

from dataclasses import dataclass
from math import inf
from typing import Any, NamedTuple


class Condition(NamedTuple):
    """low <= attribute < high if `low` is set, where either may be infinite. Otherwise
    attribute = value, and a `value` of None tests for a missing one."""

    attribute: str
    value: Any = None
    low: float | None = None
    high: float | None = None

    @property
    def is_interval(self) -> bool:
        return self.low is not None

    def to_dict(self) -> dict[str, Any]:
        if not self.is_interval:
            return {"attribute": self.attribute, "value": self.value}
        low, high = (None if end in (-inf, inf) else end for end in (self.low, self.high))
        return {"attribute": self.attribute, "low": low, "high": high}

    @classmethod
    def from_dict(cls, saved: dict[str, Any]) -> "Condition":
        if not all(isinstance(part, str | int | float | None) for part in saved.values()):
            raise TypeError("a condition holds only names and values")
        if "value" in saved:
            return cls(saved["attribute"], saved["value"])
        low, high = saved["low"], saved["high"]
        if isinstance(low, str) or isinstance(high, str):
            raise TypeError("an interval ends in numbers")
        return cls(
            saved["attribute"], None, -inf if low is None else low, inf if high is None else high
        )

    def __str__(self) -> str:
        name, value, low, high = self
        if not self.is_interval:
            return f"{name} is missing" if value is None else f"{name} = {value}"
        if low == -inf:
            return f"{name} is known" if high == inf else f"{name} < {high!r}"
        return f"{name} >= {low!r}" if high == inf else f"{low!r} <= {name} < {high!r}"


@dataclass(frozen=True, repr=False)
class Rule:
    """The counts are of the training table: `support` objects match both sides, `matched` the
    left side, and `class_size` the right."""

    conditions: tuple[Condition, ...]
    decision: Any
    support: int
    matched: int
    class_size: int

    def __len__(self) -> int:
        return len(self.conditions)

    @property
    def confidence(self) -> float:
        return self.support / self.matched if self.matched else 0.0

    @property
    def coverage(self) -> float:
        return self.support / self.class_size

    @property
    def left_side(self) -> str:
        return " AND ".join(map(str, self.conditions)) or "true"

    def text(self, decision: str | None = None) -> str:
        then = self.decision if decision is None else f"{decision} = {self.decision}"
        return (
            f"IF {self.left_side} THEN {then}  [support {self.support:,}, "
            f"confidence {self.confidence:.3g}, coverage {self.coverage:.3g}]"
        )

    def to_dict(self) -> dict[str, Any]:
        return {
            "conditions": [condition.to_dict() for condition in self.conditions],
            "decision": self.decision,
            "support": self.support,
            "matched": self.matched,
            "confidence": self.confidence,
            "coverage": self.coverage,
        }

    def __repr__(self) -> str:
        return self.text()
