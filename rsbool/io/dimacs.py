"""Formulas as DIMACS CNF and WCNF text. Those written map their variables in comments."""

import json
import re
from collections.abc import Iterator
from itertools import chain
from typing import Any, TextIO

from pysat.formula import WCNF

from rsbool.boolean.formula import Formula
from rsbool.cuts.cut_set import Cut
from rsbool.errors import InputError
from rsbool.io.files import FilePath, decoded, read_bytes
from rsbool.io.formats.text import Line, content_lines, next_line, unexpected
from rsbool.table.encode import as_number
from rsbool.wording import counted

_HEADER = re.compile(r"p\s+wcnf\s+([0-9]{1,18})\s+([0-9]{1,18})(?:\s+([0-9]{1,99}))?")
_LITERAL = re.compile(r"-?[0-9]{1,18}")


def variable_map(formula: Formula[Any]) -> list[dict[str, Any]]:
    return [
        {"variable": number, "attribute": meaning.attribute, "cut": meaning.value}
        if isinstance(meaning, Cut)
        else {"variable": number, "attribute": meaning}
        for number, meaning in enumerate(formula.variables, 1)
    ]


def write_dimacs(formula: Formula[Any], file: TextIO, weighted: bool = False) -> None:
    """With `weighted`, the clauses are hard and each mapped variable has a soft one against it."""
    clauses, size = formula.clauses(), formula.size
    costs = formula.weights.cost.tolist()
    file.writelines(f"c {json.dumps(entry)}\n" for entry in variable_map(formula))
    hard = f"{sum(costs) + 1} " if weighted else ""
    if weighted:
        file.write(f"p wcnf {size.variables} {size.clauses + len(costs)} {hard.strip()}\n")
        file.writelines(f"{cost} -{literal} 0\n" for literal, cost in enumerate(costs, 1))
    else:
        file.write(f"p cnf {size.variables} {size.clauses}\n")
    file.writelines(f"{hard}{' '.join(map(str, clause))} 0\n" for clause in clauses)


def read_wcnf(path: FilePath) -> WCNF:
    """In the layout with a `p wcnf` line, or that of 2022, where `h` starts a hard clause.

    PySAT's reader checks neither the declared counts nor that a clause is complete.
    """
    text, _ = decoded(read_bytes(path), None)
    try:
        return _formula(content_lines(text, "c"))
    except InputError as error:
        raise InputError(f"{path} is not a WCNF file: {error}") from None


def _formula(lines: Iterator[Line]) -> WCNF:
    first = next_line(lines, "its first clause")
    header = _HEADER.fullmatch(first[1])
    if not header and first[1].startswith("p"):
        raise unexpected(first, "p wcnf, the numbers of variables and clauses, and the top weight")
    top = int(header[3]) if header and header[3] else None
    formula = WCNF()
    for line, weight, clause in _clauses(lines if header else chain([first], lines)):
        formula.nv = max([formula.nv, *map(abs, clause)])
        if header and formula.nv > int(header[1]):
            raise InputError(f"line {line} has variable {formula.nv}, of {header[1]} declared")
        if weight is None or (top is not None and weight >= top):
            formula.hard.append(clause)
        else:  # `append` would take a weight of 0 for a hard clause
            formula.soft.append(clause)
            formula.wght.append(weight)
    found = len(formula.hard) + len(formula.soft)
    if header and found != int(header[2]):
        raise InputError(f"it declares {counted(int(header[2]), 'clause')} but has {found:,}")
    return formula


def _clauses(lines: Iterator[Line]) -> Iterator[tuple[int, float | None, list[int]]]:
    """Each with its first line and its weight, None for `h`. A 0 ends a clause; a line need not."""
    words = ((line, word) for line in lines for word in line[1].split())
    for start, word in words:
        weight = as_number(word)
        if word != "h" and (weight is None or abs(weight) == float("inf")):
            raise unexpected(start, "a weight or h, then literals and 0")
        clause = []
        for line, literal in words:
            if not _LITERAL.fullmatch(literal):
                raise unexpected(line, "literals and the 0 that ends their clause")
            if not int(literal):
                break
            clause.append(int(literal))
        else:
            raise InputError(f"it ends within the clause of line {start[0]}, which has no 0")
        yield start[0], weight, clause
