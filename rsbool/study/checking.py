"""One result on its way through the independent checker."""

from collections.abc import Iterable
from contextlib import ExitStack, closing, suppress
from dataclasses import replace
from itertools import chain, starmap
from pathlib import Path
from typing import Any, NamedTuple, cast

import numpy as np

from rsbool.arrays import Ints
from rsbool.atomic import FilePath, replacing
from rsbool.boolean.effort import checkpoint
from rsbool.boolean.engines.branch.certify import OutOfReach
from rsbool.boolean.incumbent import ProvenBy
from rsbool.choices import Preserve
from rsbool.cuts.cut_set import CutSet
from rsbool.cuts.result import CutResult
from rsbool.discernibility.matrix import Discernibility, Source, as_matrix
from rsbool.errors import InputError
from rsbool.reducts.result import ReductResult
from rsbool.search.driver import Driver
from rsbool.search.question import Question
from rsbool.study.proving import blocks_of
from rsbool.verification import verify as checks
from rsbool.verification.claim import Claim
from rsbool.verification.errors.claim import ErrorClaim
from rsbool.verification.proofs import blocks
from rsbool.verification.proofs.rows import Rejected
from rsbool.verification.related import claim_of
from rsbool.verification.verify import Verification


class Goal(NamedTuple):
    """A bound that takes a proof."""

    claim: Claim
    pairs: Ints
    bound: int
    proven_by: ProvenBy


class ResultCheck:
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
                pairs = checks.pairs_of(claim, saved) if bound else np.zeros((0, 2), np.int64)
                goals = [Goal(claim, pairs, bound - claim.fixed_cost, saved["proven_by"])]
                goals += self._attribute_goals(claim, bound)
                goals = [goal for goal in goals if goal.bound > checks.forced_at_s1(goal.claim)]
                proof = self._read(reading, files) if reading else chain(*starmap(blocks_of, goals))
                if writing:
                    file = files.enter_context(replacing(writing)).buffer
                    proof = files.enter_context(closing(blocks.written(proof, file)))
                proofs = blocks.proofs_among(proof)
                for goal in goals:
                    checks.check_bound(goal.claim, goal.bound, next(proofs, ()), self._count)
                for _ in proofs:  # to the end of the file, which may be damaged there
                    checkpoint()
                if formula and goals and goals[0].claim is claim:
                    checks.add_formula(*goals[0][:3], found, refuted)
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

    def _attribute_goals(self, claim: Claim, bound: int) -> list[Goal]:
        """If the answer is said to cut the fewest attributes: the bounds with some barred."""
        saved, goals = self.saved, []
        if not saved.get("fewest_attributes"):
            return []
        if bound * claim.unit < claim.price:
            raise Rejected("its attributes cannot be proven fewest, since its size is not proven")
        needed = [set(refutation["attributes"]) for refutation in saved["refutations"]]
        checks.check_fewest_attributes(claim, needed, checkpoint)
        for names, refutation in zip(needed, saved["refutations"], strict=True):
            barred = (
                saved
                | refutation
                | {"candidates": {**claim.candidates, **dict.fromkeys(names, ())}}
            )
            narrower = claim_of(self.table, barred, saved["tables"][0], checkpoint)
            if not checks.is_hopeless(narrower, pairs := checks.pairs_of(narrower, barred)):
                goals.append(
                    Goal(narrower, pairs, bound - claim.fixed_cost + 1, barred["proven_by"])
                )
        return goals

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
        ) + ", and no optimum cuts fewer attributes" * bool(self.saved.get("fewest_attributes"))


def as_solved(source: Source, question: Question) -> Source:
    """The table after the cuts that it got before the search, if it has yet to get them."""
    table = as_matrix(source).table
    if question.discretized_by is None or table.fingerprint == question.fingerprint:
        return source
    with suppress(InputError):  # then it is another table
        cut = CutSet(question.discretized_by).apply(table)
        return source.of(cut) if isinstance(source, Discernibility) else cut
    return source
