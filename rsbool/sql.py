"""Pieces of standard SQL. Users' names and values are always quoted."""

from collections.abc import Iterable
from typing import Any

from rsbool.errors import InputError

MOST_TERMS = 16  # in one chain of +, since databases limit how deep an expression is


def _quoted(text: str, mark: str) -> str:
    if "\0" in text:
        raise InputError(f"SQL cannot hold {text!r}")
    return mark + text.replace(mark, 2 * mark) + mark


def identifier(name: str) -> str:
    return _quoted(name, '"')


def literal(value: Any) -> str:
    if value is None:
        return "NULL"
    if isinstance(value, bool):
        return str(value).upper()
    if hasattr(value, "scale"):
        raise InputError(f"databases differ in how they hold dates and times, such as {value!r}")
    return repr(value) if isinstance(value, int | float) else _quoted(str(value), "'")


def case(branches: Iterable[tuple[str, str]], otherwise: str | None = None, gap: str = " ") -> str:
    """Each branch is a test and its answer."""
    lines = [f"WHEN {test} THEN {answer}" for test, answer in branches]
    return gap.join(["CASE", *lines, *[f"ELSE {otherwise}"] * (otherwise is not None), "END"])


def total(terms: list[str]) -> str:
    while len(terms) > MOST_TERMS:
        terms = [
            total(terms[start : start + MOST_TERMS]) for start in range(0, len(terms), MOST_TERMS)
        ]
    return f"({' + '.join(terms) or 0})"
