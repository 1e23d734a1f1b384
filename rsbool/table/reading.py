"""The record of how a column was read, by which new cells are read alike."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal, get_args

from rsbool.table.times import TimeScale, Unit

Kind = Literal["numeric", "symbolic"]


@dataclass(frozen=True)
class Reading:
    """`kind` is that of the cells, which cuts do not change."""

    kind: Kind = "numeric"
    na_values: tuple[str, ...] = ()
    time: TimeScale | None = None
    binary: bool = False  # whether its numbers are 0 and 1, for which False and True may stand
    decimal_comma: bool = False
    symbols: tuple[Any, ...] = ()  # a symbolic column's values, as they were spelled

    def with_marks(self, marks: Iterable[str]) -> "Reading":
        return replace(self, na_values=tuple(dict.fromkeys([*self.na_values, *marks])))

    def to_dict(self) -> dict[str, Any]:
        """The members that say something."""
        members = {
            "kind": self.kind,
            "na_values": list(self.na_values),
            "time": self.time and self.time.unit,
            "zone": self.time and self.time.zone,
            "order": self.time and _ORDERS.get(self.time.day_first),
            "binary": self.binary,
            "decimal_comma": self.decimal_comma,
            "values": list(self.symbols),
        }
        return {name: value for name, value in members.items() if value}

    @classmethod
    def from_dict(cls, saved: Mapping[str, Any]) -> "Reading":
        marks, symbols = saved.get("na_values", []), saved.get("values", [])
        if saved["kind"] not in get_args(Kind) or saved.get("time", "date") not in get_args(Unit):
            raise ValueError("a column has an unknown kind")
        if not all(isinstance(cell, str | int | float) for cell in [*marks, *symbols]):
            raise TypeError("a column's values are text and numbers")
        time = None
        if "time" in saved:
            day_first = {text: first for first, text in _ORDERS.items()}[saved.get("order")]
            time = TimeScale(saved["time"], saved.get("zone"), day_first)
            time.text(0)  # raises for an unknown zone
        flags = bool(saved.get("binary")), bool(saved.get("decimal_comma"))
        return cls(saved["kind"], tuple(map(str, marks)), time, *flags, tuple(symbols))


Readings = Mapping[str, Reading]

_ORDERS = {True: "day-first", False: "month-first", None: None}


def saved_columns(readings: Readings) -> dict[str, Any]:
    """The member `columns` of a saved file, unless it would be empty."""
    columns = {name: reading.to_dict() for name, reading in readings.items()}
    return {"columns": columns} if columns else {}


def loaded_columns(saved: Mapping[str, Any]) -> dict[str, Reading]:
    return {name: Reading.from_dict(entry) for name, entry in saved.get("columns", {}).items()}
