"""Checking a result's answer and its lower bound."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from rsbool.errors import InputError
from rsbool.table.decision_table import DecisionTable
from rsbool.verification.claim import Claim, Rejected
from rsbool.verification.refutation import at_most, refute, without_dominated
from rsbool.verification.related import claim_of


@dataclass(repr=False)
class Verification:
    """The verdict of `verify`: true if the answer is valid and its bound is proven.

    Attributes
    ----------
    answer_valid : bool or None
        Whether the answer discerns every pair. None if time ran out first.
    bound_proven : bool or None
        Whether no answer is below the bound. None if time ran out, or the answer failed.
    reason : str
        What was established, or why it was not.
    question : str
        What the result was checked against, in words.
    cnf : list of list of int
        The clauses of "one fewer is enough", if the bound needed them.
    proof : list of str
        Their refutation in DRUP, if one was asked for.
    seconds : float
        How long it took.

    Examples
    --------
    >>> result = rb.minimum_reduct(rb.load_example("pawlak"))
    >>> found = rb.verify(rb.load_example("flu"), result)
    >>> found.answer_valid, found.reason
    (False, 'this is not the table that the result was found for')
    """

    answer_valid: bool | None = None
    bound_proven: bool | None = None
    reason: str = ""
    question: str = ""
    seconds: float = 0.0
    cnf: list[list[int]] = field(default_factory=list)
    proof: list[str] = field(default_factory=list)

    notes = ()

    def __bool__(self) -> bool:
        return bool(self.answer_valid and self.bound_proven)

    def to_dict(self) -> dict[str, Any]:
        facts = {name: value for name, value in vars(self).items() if name not in ("cnf", "proof")}
        return {"verified": bool(self), **facts}

    def report(self) -> str:
        said = {True: "established", False: "REJECTED", None: "not established"}
        return (
            f"{'Verified' if self else 'NOT verified'} ({self.seconds:.2f} s): {self.reason}\n"
            f"  the question: {self.question}\n"
            f"  the answer discerns every pair: {said[self.answer_valid]}\n"
            f"  no answer is below the bound:   {said[self.bound_proven]}"
        )

    def __repr__(self) -> str:
        return self.report()


def verify_saved(
    table: DecisionTable,
    saved: Mapping[str, Any],
    found: Verification,
    checkpoint: Callable[[], None],
    with_proof: bool,
) -> None:
    """Fill in `found` for a result's `to_dict`. `checkpoint` raises when the work is to stop."""
    if saved["constrained"] or any(
        saved.get(name) for name in ("costs", "required", "forbidden", "epsilon", "pairs_left")
    ):
        raise InputError("verify takes no costs, required or forbidden attributes, or epsilon")
    try:
        claim = claim_of(table, saved, saved["tables"][0], checkpoint)
        if claim.size != saved["size"]:
            raise Rejected(f"the answer has size {claim.size}, not {saved['size']}")
        if pair := claim.lost_pair(claim.answer):
            labels = table.index[list(pair)].tolist()
            raise Rejected("the objects {!r} and {!r} are not discerned".format(*labels))
        if saved["status"] == "inconsistent":
            raise Rejected("it is called inconsistent, but it discerns every pair")
        found.answer_valid, bound = True, math.ceil(saved["lower_bound"])
        if saved["status"] == "optimal" and bound != claim.size:
            raise Rejected(f"it is called optimal, but its bound {bound} is not its size")
        _check_bound(claim, bound, saved["certificate"], found, with_proof)
        if claim.size != saved["cost"]:
            found.answer_valid = False
            raise Rejected(f"the answer costs {claim.size}, not {saved['cost']}")
        found.bound_proven = True
        optimal = bound == claim.size
        found.reason = (
            f"{claim.size} is optimal" if optimal else f"the optimum is {bound} to {claim.size}"
        )
    except Rejected as rejection:
        found.reason = str(rejection)
        found.answer_valid, found.bound_proven = (
            (True, False) if found.answer_valid else (False, None)
        )


def _check_bound(
    claim: Claim, bound: int, pairs: Any, found: Verification, with_proof: bool
) -> None:
    if bound > claim.size:
        raise Rejected(f"the bound {bound} is above the answer's own size")
    if bound <= 0:
        return
    at_s1 = claim.of_cuts and claim.wanted == len(claim.attributes)
    if at_s1 and claim.by_equality and not pairs:
        if claim.cuts_forced_at_s1() < bound:
            raise Rejected(f"fewer than {bound} cuts are forced")
        return
    pairs = pairs or filter(None, [claim.lost_pair({})])
    demands = [demand for pair in pairs if (demand := claim.demand_of(*pair))[1] > 0]
    found.cnf = at_most(without_dominated(demands, claim.checkpoint), bound - 1)
    proof = refute(found.cnf, claim.checkpoint, with_proof)
    if proof is None:
        raise Rejected(f"the certificate's pairs can be discerned by fewer than {bound}")
    found.proof = proof if with_proof else []
