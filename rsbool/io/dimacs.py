"""Formulas as DIMACS CNF and WCNF text, with the map of their variables in comments."""

import json
from typing import Any, TextIO

from rsbool.boolean.formula import Formula
from rsbool.cuts.cut_set import Cut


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
