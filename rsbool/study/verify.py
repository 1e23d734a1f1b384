"""Handing a result and its table to the independent checker."""

from contextlib import suppress
from dataclasses import replace
from typing import cast

from rsbool.arguments import checked
from rsbool.boolean.effort import checkpoint
from rsbool.choices import Preserve
from rsbool.cuts.cut_set import CutSet
from rsbool.cuts.result import CutResult
from rsbool.discernibility.matrix import Discernibility, Source, as_matrix
from rsbool.errors import InputError
from rsbool.io.files import FilePath, replacing
from rsbool.io.saved import load
from rsbool.reducts.result import ReductResult
from rsbool.search.driver import Driver
from rsbool.search.options import Options, ShowProgress
from rsbool.search.question import Question
from rsbool.verification.verify import Verification, verify_saved


@checked
def verify(
    table: Source,
    result: CutResult | ReductResult | FilePath,
    *,
    time_limit: float | None = 60,
    cnf: FilePath | None = None,
    proof: FilePath | None = None,
    progress: ShowProgress = None,
) -> Verification:
    """Check a result and its lower bound with code that the search does not share.

    It establishes that the answer discerns every pair, and that nothing below the bound
    discerns the pairs of the result's certificate. The question is the one that the result
    carries. Results with costs, required or forbidden attributes, or epsilon are refused.

    Parameters
    ----------
    table : DecisionTable or Discernibility
        The table that was solved. If it is a matrix, its settings must be the result's.
    result : CutResult, ReductResult, str or path
        The result, or a file that it was saved to as JSON.
    time_limit : float or None, default 60
        In seconds; None lifts the limit. What is not established by then stays open.
    cnf : str or path, optional
        A file for the formula "one fewer is enough", in DIMACS form.
    proof : str or path, optional
        A file for its refutation in DRUP, for an outside checker.
    $progress

    Returns
    -------
    Verification
        True if both are established.

    Raises
    ------
    $interrupted

    Examples
    --------
    >>> table = rb.load_example("nguyen")
    >>> found = rb.verify(table, rb.optimal_cuts(table))
    >>> bool(found), found.reason
    (True, '4 is optimal')
    """
    driver = Driver(Options.among(locals()))
    claimed = validated(result)
    question = claimed.question or replace(
        Question.of(as_matrix(table)), preserve=cast(Preserve, claimed.preserve)
    )
    table = as_solved(table, question)
    plain = as_matrix(table).table
    if reason := question.mismatch(table):
        return Verification(False, reason=reason, question=question.in_words())
    question, matrix = question.about(plain), question.matrix_of(plain)
    matrix.relation.require_pairs()
    if isinstance(claimed, CutResult):
        matrix.require_thresholds("cuts")
    kind = f"cuts for s = {claimed.s}" if isinstance(claimed, CutResult) else "reducts"
    found = Verification(question=f"{kind} of {question.in_words(plain)}")
    saved = replace(claimed, question=question).to_dict()
    with driver.counting("checks done", lambda: int(bool(found.answer_valid))):
        verify_saved(matrix.table, saved, found, checkpoint, proof is not None)
    if driver.effort.stopped_by and not found.reason:
        found.reason = "interrupted" if driver.effort.stopped_by == "interrupt" else "time ran out"
    found.seconds = driver.effort.seconds
    _write(found, cnf, proof)
    return driver.finish(found)


def as_solved(source: Source, question: Question) -> Source:
    """The table after the cuts that it got before the search, if it has yet to get them."""
    table = as_matrix(source).table
    if question.discretized_by is None or table.fingerprint == question.fingerprint:
        return source
    with suppress(InputError):  # then it is another table
        cut = CutSet(question.discretized_by).apply(table)
        return source.of(cut) if isinstance(source, Discernibility) else cut
    return source


def validated(result: CutResult | ReductResult | FilePath) -> CutResult | ReductResult:
    if not isinstance(result, CutResult | ReductResult):
        loaded = load(result)
        if not isinstance(loaded, CutResult | ReductResult):
            raise InputError(f"{result} holds no result of a search for cuts or a reduct")
        return loaded
    return result.from_dict(result.to_dict())


def _write(found: Verification, cnf: FilePath | None, proof: FilePath | None) -> None:
    if (cnf or proof) and found and not found.cnf:
        raise InputError("the result is verified, but its bound needs no formula")
    if cnf and found.cnf:
        with replacing(cnf) as file:
            top = max(abs(literal) for clause in found.cnf for literal in clause)
            file.write(f"p cnf {top} {len(found.cnf)}\n")
            file.writelines(f"{' '.join(map(str, clause))} 0\n" for clause in found.cnf)
    if proof and found.proof:
        with replacing(proof) as file:
            file.writelines(f"{line}\n" for line in found.proof)
