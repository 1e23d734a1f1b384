"""The vote of a rule set as one CASE expression."""

from collections.abc import Mapping, Sequence
from math import inf
from typing import Any

import rsbool.sql as sql
from rsbool.discernibility.settings import has_marks
from rsbool.errors import InputError, TooLargeError
from rsbool.rules.rule import Condition, Rule
from rsbool.rules.voting import TIE_BREAK
from rsbool.table.unions import Union, classes_in

MOST_CHARACTERS = 100_000_000


def _test(condition: Condition, missing: str) -> str:
    """It is true or else false or NULL, which WHEN treats alike."""
    name, value, low, high, among, negated = condition
    column = sql.identifier(name)
    if among:
        test = f"{column} IN ({', '.join(map(sql.literal, among))})"
    elif condition.is_interval:
        ends = [(sign, end) for sign, end in ((">=", low), ("<", high)) if end not in (-inf, inf)]
        test = " AND ".join(f"{column} {sign} {sql.literal(end)}" for sign, end in ends)
        test = test or f"{column} IS NOT NULL"
    elif value is None:
        return f"{column} IS {'NOT ' * negated}NULL"
    else:
        test = f"{column} = {sql.literal(value)}"
    if negated or missing == "tolerance":
        return f"({column} IS NULL OR {'NOT ' * negated}({test}))"
    return test


def _scores(
    votes: list[tuple[str, float, Any]], labels: list[Any], base: Mapping[Any, float]
) -> list[str]:
    """A vote is a test, a weight and a decision."""
    terms = {label: [repr(base[label])] if base else [] for label in labels}
    for test, weight, decision in votes:
        for label in classes_in(decision):
            named = isinstance(decision, Union) and decision.label == label
            cast = weight * (1 + TIE_BREAK) if named else weight
            terms[label].append(sql.case([(test, repr(cast))], "0"))
    return list(map(sql.total, terms.values()))


def _highest(scores: list[str], labels: list[Any]) -> str:
    """Of equals the first."""
    if len(labels) * sum(map(len, scores)) > MOST_CHARACTERS:
        raise TooLargeError(
            f"the SQL would have over {MOST_CHARACTERS:,} characters; use fewer rules"
        )
    branches = [
        (
            "\n  AND ".join(f"{score}\n  >= {other}" for other in scores[place + 1 :]),
            sql.literal(label),
        )
        for place, (score, label) in enumerate(zip(scores[:-1], labels, strict=False))
    ]
    last = sql.literal(labels[-1])
    return sql.case(branches or [("1 = 1", last)], last, "\n")


def as_sql(
    rules: Sequence[Rule],
    classes: Mapping[Any, int],
    base: Mapping[Any, float] | None,
    missing: str,
    partly: bool,
    default: list[Any],
) -> str:
    """`default` holds the answer where no rule votes, unless that is the likeliest class."""
    if has_marks(missing):
        raise InputError(
            "SQL has only NULL for a missing value, and these rules tell LERS's marks apart"
        )
    labels = sorted(classes, key=lambda label: -classes[label])
    tests = [[_test(condition, missing) for condition in rule.conditions] for rule in rules]
    whole = [
        (
            " AND ".join(own) or "1 = 1",
            rule.support * max(len(rule), 1) if rule.weight is None else rule.weight,
            rule.decision,
        )
        for rule, own in zip(rules, tests, strict=True)
    ]
    # Where none matches, a rule votes with its support for each of its conditions that holds.
    partial: list[tuple[str, float, Any]] = [
        (test, rule.support, rule.decision)
        for rule, own in zip(rules, tests, strict=True)
        for test in own
    ]
    rounds = [whole, *[partial] * (partly and not base)]
    answers = [_highest(_scores(votes, labels, base or {}), labels) for votes in rounds]
    answers += map(sql.literal, default)
    voters = [
        [sql.case([(test, "1")], "0") for test, weight, _ in votes if weight] for votes in rounds
    ]
    branches = [
        (f"{sql.total(own)} > 0", answer) for own, answer in zip(voters, answers[:-1], strict=False)
    ]
    return sql.case(branches, answers[-1], "\n") if branches else answers[-1]
