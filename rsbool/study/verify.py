"""Handing a result and its table to the independent checker."""

from collections.abc import Iterable
from contextlib import ExitStack, closing, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, cast

from rsbool.arguments import checked
from rsbool.boolean.effort import checkpoint
from rsbool.boolean.engines.branch.certify import OutOfReach
from rsbool.choices import Preserve
from rsbool.cuts.cut_set import CutSet
from rsbool.cuts.result import CutResult
from rsbool.discernibility.matrix import Discernibility, Source, as_matrix
from rsbool.errors import InputError
from rsbool.io.files import FilePath, refuse_to_replace, replacing
from rsbool.io.saved import load
from rsbool.reducts.result import ReductResult
from rsbool.search.driver import Driver
from rsbool.search.front import Front
from rsbool.search.options import Options, ShowProgress
from rsbool.search.question import Question
from rsbool.study.proving import blocks_of
from rsbool.verification import verify as checks
from rsbool.verification.claim import Claim
from rsbool.verification.errors.claim import ErrorClaim
from rsbool.verification.proofs import blocks
from rsbool.verification.proofs.rows import Rejected
from rsbool.verification.related import claim_of
from rsbool.verification.verify import Verification

Verifiable = CutResult | ReductResult | Front[Any]


@checked
def verify(
    table: Source,
    result: Verifiable | FilePath,
    *,
    certificate: FilePath | None = None,
    time_limit: float | None = 60,
    cnf: FilePath | None = None,
    proof: FilePath | None = None,
    progress: ShowProgress = None,
) -> Verification:
    """Check a result and its lower bound with code that the search does not share.

    It establishes that the answer discerns every pair, and that no answer is below the bound.
    For that the search proves the bound again from the result's pairs, and each of its steps is
    checked. A bound on errors is proven anew by the checker itself, for each size of a front. The
    question is the one that the result carries. One with epsilon is refused.

    Parameters
    ----------
    table : DecisionTable or Discernibility
        The table that was solved. If it is a matrix, its settings must be the result's.
    result : CutResult, ReductResult, Front, str or path
        The result, or a file that it was saved to as JSON.
    certificate : str or path, optional
        A proof that `certify` wrote. Then no code of the search runs.
    time_limit : float or None, default 60
        In seconds; None lifts the limit. What is not established by then stays open.
    cnf : str or path, optional
        A file for the formula "one fewer is enough", in DIMACS form. Not with costs.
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
    checks = _checks(table, result, driver)
    if (cnf or proof) and checks[0].counts_errors:
        raise InputError("a formula for outside checkers takes no errors")
    if (cnf or proof) and checks[0].saved.get("costs"):
        raise InputError("a formula for outside checkers takes no costs")
    found = _run_all(checks, reading=certificate, formula=bool(cnf or proof), refuted=bool(proof))
    _write(found, cnf, proof)
    return driver.finish(found)


@checked
def certify(
    table: Source,
    result: Verifiable | FilePath,
    path: FilePath,
    *,
    time_limit: float | None = None,
    progress: ShowProgress = None,
) -> Verification:
    """Verify a result, and keep the whole proof of its bound in a file.

    `verify` can then check that without any code of the search. docs/proofs.md has the format.

    Parameters
    ----------
    table : DecisionTable or Discernibility
        The table that was solved. If it is a matrix, its settings must be the result's.
    result : CutResult, ReductResult, Front, str or path
        The result, or a file that it was saved to as JSON.
    path : str or path
        The file for the proof. It is written only if the result is verified.
    time_limit : float, optional
        In seconds.
    $progress

    Returns
    -------
    Verification
        True if the result is verified and the file is written.

    Raises
    ------
    $interrupted

    Examples
    --------
    >>> table = rb.load_example("iris")
    >>> best = rb.optimal_cuts(table)
    >>> bool(rb.certify(table, best, "iris.proof"))
    True
    >>> rb.verify(table, best, certificate="iris.proof").reason
    '6 is optimal'
    """
    if not isinstance(result, CutResult | ReductResult | Front):
        refuse_to_replace(path, [result])
    driver = Driver(Options.among(locals()))
    return driver.finish(_run_all(_checks(table, result, driver), writing=path))


def _checks(table: Source, result: Verifiable | FilePath, driver: Driver) -> "list[_Check]":
    claimed = validated(result)
    return [
        _Check(table, one, driver) for one in (claimed if isinstance(claimed, Front) else [claimed])
    ]


def _run_all(checks: "list[_Check]", writing: FilePath | None = None, **how: Any) -> Verification:
    """The first verdict that fails, or one for all. The last check writes the proof."""
    if len(checks) == 1:
        return checks[0].run(writing=writing, **how)
    reasons = []
    for check in checks:
        found = check.run(writing=writing if check is checks[-1] else None, **how)
        reasons.append(f"at size {check.saved.get('max_size', 0)}, {found.reason}")
        if not found:
            return replace(found, reason=reasons[-1])
    return replace(found, reason="; ".join(reasons))


class _Check:
    def __init__(self, table: Source, claimed: CutResult | ReductResult, driver: Driver) -> None:
        self.driver, self.numbers = driver, 0
        question = claimed.question or replace(
            Question.of(as_matrix(table)), preserve=cast(Preserve, claimed.preserve)
        )
        table, self.counts_errors = as_solved(table, question), question.counts_errors
        plain = as_matrix(table).table
        self.saved: dict[str, Any] = {}
        if reason := question.mismatch(table):
            self.found = Verification(False, reason=reason, question=question.in_words())
            return
        question, matrix = question.about(plain), question.matrix_of(plain)
        matrix.relation.require_pairs()
        if isinstance(claimed, CutResult):
            matrix.require_thresholds("cuts")
        kind = f"cuts for s = {claimed.s}" if isinstance(claimed, CutResult) else "reducts"
        self.found = Verification(question=f"{kind} of {question.in_words(plain)}")
        self.table, self.saved = matrix.table, replace(claimed, question=question).to_dict()
        if question.epsilon or self.saved.get("pairs_left"):
            raise InputError("verify takes no result with epsilon")
        if claimed.constrained and not question.constrained:
            raise InputError("the result does not record its costs and restrictions; search again")

    def run(
        self,
        reading: FilePath | None = None,
        writing: FilePath | None = None,
        formula: bool = False,
        refuted: bool = False,
    ) -> Verification:
        found, saved, effort = self.found, self.saved, self.driver.effort
        if not saved:
            return found
        try:
            with (
                self.driver.counting("numbers checked", lambda: self.numbers),
                ExitStack() as files,
            ):
                claim = claim_of(self.table, saved, saved["tables"][0], checkpoint)
                bound = self._bound_left_to_prove(claim)
                proof = self._read(reading, files) if reading else self._proof(claim, bound)
                if writing:
                    file = files.enter_context(replacing(writing)).buffer
                    proof = files.enter_context(closing(blocks.written(proof, file)))
                checks.check_bound(claim, bound, proof, self._count)
                if formula and bound > checks.forced_at_s1(claim):
                    checks.add_formula(claim, checks.pairs_of(claim, saved), bound, found, refuted)
                self._conclude(claim, bound)
        except Rejected as rejection:
            found.reason = str(rejection)
            found.answer_valid = bool(found.answer_valid)
            found.bound_proven = False if found.answer_valid else None
        except OutOfReach:
            found.reason = "no proof of the bound was found: its pairs leave too many variables"
        if effort.stopped_by and not found.reason:
            found.reason = "interrupted" if effort.stopped_by == "interrupt" else "time ran out"
        found.seconds = effort.seconds
        return found

    def _bound_left_to_prove(self, claim: Claim) -> int:
        """After checking the answer. A bound on errors needs no proof, and is checked at once."""
        if self.counts_errors:
            errors = ErrorClaim(claim, self.saved)
            errors.check_answer()
            self.found.answer_valid = True
            errors.check_bound()
            return 0
        checks.check_answer(claim, self.saved)
        self.found.answer_valid = True
        return checks.claimed_bound(claim, self.saved)

    def _count(self, numbers: int) -> None:
        self.numbers += numbers
        checkpoint()

    def _read(self, path: FilePath, files: ExitStack) -> Iterable[blocks.Block]:
        try:
            return blocks.read(files.enter_context(Path(path).open("rb")))
        except OSError as error:
            raise InputError(f"cannot read {path}: {error.strerror}") from None

    def _proof(self, claim: Claim, bound: int) -> Iterable[blocks.Block]:
        if bound <= checks.forced_at_s1(claim):
            return ()
        return blocks_of(claim, checks.pairs_of(claim, self.saved), bound, self.saved["proven_by"])

    def _conclude_on_errors(self) -> None:
        cost, bound = self.saved["cost"], self.saved["lower_bound"]
        what = "fewest errors are" if "max_size" in self.saved else "least size is"
        self.found.bound_proven = True
        self.found.reason = f"the {what} {f'{bound:g} to ' * (bound < cost)}{cost:g}"

    def _conclude(self, claim: Claim, bound: int) -> None:
        if self.counts_errors:
            self._conclude_on_errors()
            return
        price, least = float(claim.price), float(max(bound, 0) * claim.unit)
        if price != self.saved["cost"]:
            self.found.answer_valid = False
            raise Rejected(f"the answer costs {price:g}, not {self.saved['cost']}")
        self.found.bound_proven = True
        optimal = bound * claim.unit >= claim.price
        self.found.reason = (
            f"{price:g} is optimal" if optimal else f"the optimum is {least:g} to {price:g}"
        )


def as_solved(source: Source, question: Question) -> Source:
    """The table after the cuts that it got before the search, if it has yet to get them."""
    table = as_matrix(source).table
    if question.discretized_by is None or table.fingerprint == question.fingerprint:
        return source
    with suppress(InputError):  # then it is another table
        cut = CutSet(question.discretized_by).apply(table)
        return source.of(cut) if isinstance(source, Discernibility) else cut
    return source


def validated(result: Verifiable | FilePath) -> Verifiable:
    if isinstance(result, Front):
        return Front.from_dict(result.to_dict(), type(next(iter(result))))
    if isinstance(result, CutResult | ReductResult):
        return result.from_dict(result.to_dict())
    loaded = load(result)
    if not isinstance(loaded, CutResult | ReductResult | Front):
        raise InputError(f"{result} holds no result of a search for cuts or a reduct")
    return loaded


def _write(found: Verification, cnf: FilePath | None, proof: FilePath | None) -> None:
    if (cnf or proof) and found and not found.cnf:
        raise InputError("the result is verified, but its bound needs no formula")
    if cnf and found.cnf:
        with replacing(cnf) as file:
            top = max(abs(literal) for clause in found.cnf for literal in clause)
            file.writelines(f"c {n} {name}\n" for n, name in enumerate(found.cnf_variables, 1))
            file.write(f"p cnf {top} {len(found.cnf)}\n")
            file.writelines(f"{' '.join(map(str, clause))} 0\n" for clause in found.cnf)
    if proof and found.proof:
        with replacing(proof) as file:
            file.writelines(f"{line}\n" for line in found.proof)
