"""Checking a result's answer and its lower bound."""

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

import numpy as np

from rsbool.arrays import Ints
from rsbool.verification.claim import Claim
from rsbool.verification.proofs.blocks import Block
from rsbool.verification.proofs.checker import proven_bound
from rsbool.verification.proofs.rows import Rejected
from rsbool.verification.refutation import at_most, demands_of, refute, without_dominated


@dataclass(repr=False)
class Verification:
    """The verdict of `verify`: true if the answer is valid and its bound is proven.

    Attributes
    ----------
    answer_valid : bool or None
        Whether the answer discerns every pair, or leaves the errors that it says.
        None if time ran out first.
    bound_proven : bool or None
        Whether no answer is below the bound. None if time ran out, or the answer failed.
    reason : str
        What was established, or why it was not.
    question : str
        What the result was checked against, in words.
    cnf : list of list of int
        The clauses of "one fewer is enough", if they or their refutation were asked for.
    cnf_variables : list of str
        The attribute or cut that each of their first variables stands for.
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
    cnf_variables: list[str] = field(default_factory=list)
    proof: list[str] = field(default_factory=list)

    notes = ()

    def __bool__(self) -> bool:
        return bool(self.answer_valid and self.bound_proven)

    def to_dict(self) -> dict[str, Any]:
        facts = {
            name: value
            for name, value in vars(self).items()
            if name not in ("cnf", "cnf_variables", "proof")
        }
        return {"verified": bool(self), **facts}

    def report(self) -> str:
        said = {True: "established", False: "REJECTED", None: "not checked"}
        return (
            f"{'Verified' if self else 'NOT verified'} ({self.seconds:.2f} s): {self.reason}\n"
            f"  the question: {self.question}\n"
            f"  the answer is valid:          {said[self.answer_valid]}\n"
            f"  no answer is below the bound: {said[self.bound_proven]}"
        )

    def __repr__(self) -> str:
        return self.report()


def check_answer(claim: Claim, saved: Mapping[str, Any]) -> None:
    """`saved` is a result's `to_dict`."""
    if claim.size != saved["size"]:
        raise Rejected(f"the answer has size {claim.size}, not {saved['size']}")
    claim.price  # noqa: B018  (for its restrictions)
    if pair := claim.lost_pair(claim.answer):
        labels = claim.table.index[list(pair)].tolist()
        raise Rejected("the objects {!r} and {!r} are not discerned".format(*labels))
    if saved["status"] == "inconsistent":
        raise Rejected("it is called inconsistent, but it discerns every pair")


def claimed_bound(claim: Claim, saved: Mapping[str, Any]) -> int:
    """In the claim's units."""
    bound, price = saved["lower_bound"], float(claim.price)
    if bound > price:
        raise Rejected(f"the bound {bound:g} is above the answer's own {price:g}")
    units = math.ceil(Fraction(bound) / claim.unit)
    units -= float((units - 1) * claim.unit) >= bound  # the float may have been rounded up
    if saved["status"] == "optimal" and units * claim.unit < claim.price:
        raise Rejected(f"it is called optimal, but its bound {bound:g} is below its {price:g}")
    return int(units)


def pairs_of(claim: Claim, saved: Mapping[str, Any]) -> Ints:
    """Those of the certificate, or any one, and the required attributes."""
    free = np.flatnonzero((claim.cost == 0) & claim.cuttable & ~claim.forbidden)
    gratis = dict(claim.fixed)
    for attribute in (claim.attributes[a] for a in free):
        cuts = claim.candidates.get(attribute.name, attribute.values[1:])
        gratis[attribute.name] = [*gratis.get(attribute.name, ()), *cuts]
    pairs = saved["certificate"] or filter(None, [claim.lost_pair(gratis)])
    required = [(-1, a) for a in np.flatnonzero(claim.required)]
    try:
        return np.array([*pairs, *required], np.int64).reshape(-1, 2)
    except OverflowError:
        raise Rejected("a pair names an object that does not exist") from None


def forced_at_s1(claim: Claim) -> int:
    """The bound that needs no proof."""
    at_s1 = claim.of_cuts and claim.by_equality and claim.wanted == len(claim.attributes)
    return claim.cost_forced_at_s1() if at_s1 and not claim.fixed else 0


def check_bound(
    claim: Claim, bound: int, blocks: Iterable[Block], checked: Callable[[int], None]
) -> None:
    proven = max(proven_bound(claim, blocks, checked), forced_at_s1(claim))
    if proven < bound:
        shown, claimed = (float(units * claim.unit) for units in (proven, bound))
        raise Rejected(f"the proof shows a bound of {shown:g}, not {claimed:g}")


def is_hopeless(claim: Claim, pairs: Ints) -> bool:
    """Whether some row cannot be met at any cost."""
    rows = claim.rows(pairs)
    return bool(((rows.high > rows.low).sum(axis=1) < rows.demand).any())


def check_fewest_attributes(
    claim: Claim, needed: list[set[str]], checkpoint: Callable[[], None]
) -> None:
    """Every answer as cheap cuts an attribute of each `needed` set; so none cuts fewer."""
    used = sum(bool(cuts) for cuts in claim.answer.values())
    waiting = [({name for name, cuts in claim.fixed.items() if cuts}, set[str]())]
    while waiting:
        checkpoint()
        taken, tried = waiting.pop()
        if len(taken) < used:
            missed = [names - tried for names in needed if names.isdisjoint(taken)]
            if not missed:
                raise Rejected(f"its refutations do not show that {used} attributes are the fewest")
            order = min(map(sorted, missed), key=len)
            waiting += [(taken | {name}, tried | {*order[:i]}) for i, name in enumerate(order)]


def add_formula(claim: Claim, pairs: Ints, bound: int, found: Verification, refuted: bool) -> None:
    demands = without_dominated(demands_of(claim.rows(pairs), claim.checkpoint), claim.checkpoint)
    found.cnf, variables = at_most(demands, bound - 1)
    for v, a in zip(variables, claim.attribute[variables].tolist(), strict=True):
        attribute, rank = claim.attributes[a], v - claim.first[a]
        gap = (
            " between {!r} and {!r}".format(*attribute.values[rank:][:2].tolist())
            if claim.of_cuts
            else ""
        )
        found.cnf_variables.append(f"{attribute.name!r}{gap}")
    if refuted:
        proof = refute(found.cnf, claim.checkpoint)
        if proof is None:
            raise Rejected(f"the certificate's pairs can be discerned by fewer than {bound}")
        found.proof = proof
