"""What `export` writes."""

import sys
from typing import Any

import click

import rsbool as rb
from rsbool.cli.run import Run
from rsbool.errors import InputError
from rsbool.io.dimacs import variable_map, write_dimacs
from rsbool.io.files import replacing


def show_export(run: Run) -> None:
    given, suffix = run.options, run.output.suffix.lower() if run.output else ""
    wanted = given["format"] or ("cnf" if suffix == ".cnf" else "wcnf")
    run.saves(only=(f".{wanted}", ".dimacs", ".txt") if given["format"] else (".wcnf", ".cnf"))
    if given["as_json"] and not run.output:
        run.refuse(["format"], "with --json and no --output")
    has_cuts = given["s"] is not None or any(a.numeric for a in run.matrix.attributes)
    problem = given["problem"] or ("cuts" if has_cuts else "reduct")
    if problem == "reduct" and given["s"] is not None:
        raise InputError("-s goes with --problem cuts")
    formula: rb.Formula[Any] = (
        rb.cut_formula(run.matrix, given["s"])
        if problem == "cuts"
        else rb.reduct_formula(run.matrix)
    )
    formula = formula.absorb() if given["absorb"] else formula
    if run.output:
        with replacing(run.output) as file:
            write_dimacs(formula, file, wanted == "wcnf")
    elif not given["as_json"]:
        write_dimacs(formula, sys.stdout, wanted == "wcnf")
    size = formula.size
    written = (
        f"The {problem} formula has {size.variables:,} variables and {size.clauses:,} clauses."
    )
    run.note([*run.matrix.notes, written])
    if given["as_json"]:
        click.echo(run.json({"problem": problem, **size._asdict(), "map": variable_map(formula)}))
