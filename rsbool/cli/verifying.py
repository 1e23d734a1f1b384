"""What `verify` and `certify` call, and how they find the table that a result is about."""

from dataclasses import replace
from typing import Any

import click
from click.core import ParameterSource

import rsbool as rb
from rsbool.cli.run import Run
from rsbool.discernibility.matrix import Source, as_matrix
from rsbool.errors import InputError
from rsbool.io.saved import read_document
from rsbool.search.question import Question
from rsbool.study.verify import as_solved, validated

_ASKED = ("attributes", "preserve", "beta", "missing", "similarity", "dominance", "prefer")
_OF_THE_CHECK = (
    "time_limit",
    "progress",
    "certificate",
    "path",
    "cnf",
    "proof",
    "output",
    "as_json",
)


def show_verification(table: str, result: str, given: dict[str, Any]) -> bool:
    """The table is read as it was for the result, except for options given now."""
    claimed, settings = validated(result), read_document(result).get("settings")
    question = (next(iter(claimed)) if isinstance(claimed, rb.Front) else claimed).question
    context = click.get_current_context()
    typed = {n for n in given if context.get_parameter_source(n) == ParameterSource.COMMANDLINE}
    options = dict(given)
    if question:
        options |= _as_found(question, settings if isinstance(settings, dict) else {}, given)
        options |= {name: given[name] for name in typed - set(_ASKED)}
    read, written = (
        [given[name] for name in names if given.get(name)]
        for names in (["certificate"], ["cnf", "proof", "path"])
    )
    run = Run([table], options, [result, *read], written)
    run.saves()
    if "discretize" not in typed:
        run.refuse(["bins"], "without --discretize")
    try:
        if question and not settings:
            run.matrices = [rb.Discernibility(_narrowed(run.matrix.table, question))]
        if not question or question.discretized_by is None or "discretize" in typed:
            run.discretize()
    except (TypeError, AttributeError) as error:
        raise InputError(f"{result} is damaged: its settings are unreadable ({error})") from None
    source: Source = run.matrix if typed & set(_ASKED) and not question else run.matrix.table
    if question and typed & set(_ASKED):
        source = as_solved(source, question)
        if not question.mismatch(source):
            source = _with_settings(question.matrix_of(as_matrix(source).table), given, typed)
    if "path" in given:
        limits = run.typed("time_limit", "progress")
        return bool(run.answer(lambda: rb.certify(source, result, given["path"], **limits)))
    checks = run.pick("certificate", "time_limit", "cnf", "proof", "progress")
    return bool(run.answer(lambda: rb.verify(source, result, **checks)))


def _as_found(
    question: Question, settings: dict[str, Any], given: dict[str, Any]
) -> dict[str, Any]:
    """The options that make the table that the result is about."""
    if settings:
        return {n: value for n, value in settings.items() if n in given and n not in _OF_THE_CHECK}
    symbolic = [name for name, kind in question.kinds.items() if kind == "symbolic"]
    read = {"symbolic": symbolic, "unused": [], "na_values": [], **(question.read or {})}
    read["keep"] = [*question.kinds, *read.pop("unused")]
    roles = {"decision": question.decision, "no_decision": question.decision is None}
    return {**roles, **read, "missing": question.missing}


def _narrowed(table: rb.DecisionTable, question: Question) -> rb.DecisionTable:
    """Without the columns that were ignored when the result was found."""
    if question.read is None:
        return table
    names = {*question.kinds, *question.read["unused"]}
    rows = [a for a, name in enumerate(table.names) if name in names]
    attributes, marks = tuple(table.attributes[a] for a in rows), table.marks
    marks = None if marks is None else marks[rows]
    return replace(table, attributes=attributes, codes=table.codes[rows], marks=marks)


def _with_settings(
    matrix: rb.Discernibility, given: dict[str, Any], typed: set[str]
) -> rb.Discernibility:
    changes = {name: given[name] for name in _ASKED if name in typed}
    # Of these two, one that is given may rule out the other.
    if changes.get("beta", 1) < 1:
        changes.setdefault("preserve", None)
    if changes.get("preserve") not in (None, "positive-region"):
        changes.setdefault("beta", 1)
    return matrix.of(matrix.table, **changes)
