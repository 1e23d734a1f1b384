"""The one kind of rule set that every inducer returns."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rsbool.arguments import checked
from rsbool.arrays import Floats, Ints
from rsbool.errors import InputError, TooLargeError
from rsbool.exact import exact_share
from rsbool.notebook import card
from rsbool.rules.closeness import Closeness
from rsbool.rules.covers import Covers, Draft, match_counts
from rsbool.rules.objects import Objects, as_trained, tested_columns
from rsbool.rules.rule import Rule
from rsbool.rules.voting import DEFAULT, Fallback, Voters
from rsbool.search.result import Status
from rsbool.table.decision_table import DecisionTable
from rsbool.table.names import Names, positions
from rsbool.table.reading import Readings, loaded_columns, saved_columns
from rsbool.table.unions import Union, classes_in
from rsbool.wording import counted, listed

MAJORITY = "majority"
SHOWN = 50
MOST_PROBABILITIES = 200_000_000  # objects times classes
_HOW = np.array(["matched", "fallback", "default"])


class Proven(NamedTuple):
    """What an exact inducer knows: `cost` is the number of rules ("fewest"), or the sum over the
    objects of the length of their shortest rule ("shortest")."""

    status: Status
    cost: int
    lower_bound: int
    stopped_by: str | None
    scope: str = ""  # what it is the optimum of, if not of all rules


class Explanation(NamedTuple):
    prediction: Any
    how: str
    votes: list[tuple[Rule, float]]

    def __repr__(self) -> str:
        title = (
            f"Predicted {self.prediction!r} ({self.how}), with {counted(len(self.votes), 'vote')}"
        )
        lines = [f"{vote:8.6g}  {rule}" for rule, vote in self.votes[:SHOWN]]
        rest = [f"... {len(self.votes) - SHOWN:,} more"] if len(self.votes) > SHOWN else []
        return "\n".join([title, *lines, *rest])


@dataclass(frozen=True, repr=False)
class RuleSet:
    """A sequence of rules, and what classification needs to know of the training table."""

    rules: tuple[Rule, ...]
    decision: str
    classes: Mapping[Any, int]  # the size of each
    attributes: tuple[str, ...]
    spans: Mapping[str, float]  # of each numeric attribute, largest value less smallest
    method: str = "given"
    proven: Proven | None = None
    seconds: float = field(default=0.0, compare=False)
    notes: tuple[str, ...] = field(default=(), compare=False)
    missing: str = "value"  # how a missing value matches
    columns: Readings = field(default_factory=dict, compare=False)  # how they were read
    stopped_by: str | None = None  # the limit that left some objects without a rule

    @classmethod
    def counted_on(
        cls, table: DecisionTable, drafts: Iterable[Draft], missing: str = "value", **facts: Any
    ) -> RuleSet:
        """Rules from conditions and decisions, each once, with their counts in a table."""
        decision = table.require_decision()
        sizes = dict(
            zip(decision.values.tolist(), np.bincount(table.classes).tolist(), strict=True)
        )
        distinct = list(dict.fromkeys(drafts))
        named = {label for _, then in distinct for label in classes_in(then)}
        if unknown := named - sizes.keys():
            raise InputError(f"the table has no object of the class {min(unknown, key=str)!r}")
        matched, support = match_counts(table, distinct, missing, training=True)
        counts = zip(distinct, support.tolist(), matched.tolist(), strict=True)
        rules = tuple(
            Rule(side, then, both, left, sum(map(sizes.__getitem__, classes_in(then))))
            for (side, then), both, left in counts
        )
        numeric = [a for a in table.attributes if a.numeric and len(a.values)]
        spans = {a.name: float(a.values[-1]) - float(a.values[0]) for a in numeric}
        facts["columns"] = {attribute.name: attribute.record for attribute in table.attributes}
        return cls(rules, decision.name, sizes, tuple(table.names), spans, missing=missing, **facts)

    def __len__(self) -> int:
        return len(self.rules)

    def __iter__(self) -> Iterator[Rule]:
        return iter(self.rules)

    def __getitem__(self, position: int) -> Rule:
        return self.rules[position]

    @property
    def status(self) -> Status | None:
        return self.proven.status if self.proven else None

    @property
    def lower_bound(self) -> int | None:
        return self.proven.lower_bound if self.proven else None

    # Choosing and changing rules

    @checked
    def query(
        self,
        *,
        decision: Hashable | None = None,
        attributes: Names = (),
        min_length: int = 0,
        max_length: int | None = None,
        min_support: int = 0,
        min_confidence: float = 0,
        min_coverage: float = 0,
    ) -> RuleSet:
        """The rules for one class, that test all of `attributes`, and are within the bounds."""
        unions = [rule.decision for rule in self.rules if isinstance(rule.decision, Union)]
        known = dict.fromkeys(map(str, unions or self.classes))
        if decision is not None and str(decision) not in known:
            raise InputError(f"unknown class {decision!r}; there are: {listed(known)}")
        tested = {self.attributes[a] for a in positions(self.attributes, attributes, "attribute")}
        return self._with(
            rule
            for rule in self.rules
            if (decision is None or str(rule.decision) == str(decision))
            and tested <= {condition.attribute for condition in rule.conditions}
            and min_length <= len(rule) <= (len(rule) if max_length is None else max_length)
            and rule.support >= min_support
            and rule.confidence >= min_confidence
            and rule.coverage >= min_coverage
        )

    @checked
    def shorten(
        self,
        table: DecisionTable,
        *,
        min_confidence: float | None = None,
        max_length: int | None = None,
    ) -> RuleSet:
        """Drop conditions for as long as a rule keeps `min_confidence` on the table (by default,
        its own), and in any case down to `max_length`."""
        table = as_trained(table, self._tested)
        covers = Covers(table, self.drafts, self.missing)
        least = None if min_confidence is None else exact_share(min_confidence)
        drafts = [covers.shortened(draft, least, max_length) for draft in self.drafts]
        return self._with(RuleSet.counted_on(table, drafts, self.missing))

    @checked
    def prune(self, table: DecisionTable, max_rules: int | None = None) -> RuleSet:
        """At most `max_rules` rules, most useful first; none that adds nothing on the table."""
        table = as_trained(table, self._tested)
        most = len(self) if max_rules is None else max_rules
        return self._with(
            self.rules[i]
            for i in Covers(table, self.drafts, self.missing).most_useful(self.drafts, most)
        )

    @cached_property
    def drafts(self) -> list[Draft]:
        return [(rule.conditions, rule.decision) for rule in self.rules]

    def _with(self, rules: Iterable[Rule]) -> RuleSet:
        rules = tuple(rules)
        return replace(
            self, rules=rules, proven=self.proven if set(rules) == set(self.rules) else None
        )

    # Classification

    @checked
    def predict(
        self, objects: Any, *, fallback: Fallback = "partial", default: Hashable = MAJORITY
    ) -> NDArray[Any]:
        """A class for each object: that with most votes from the rules that match.

        If none does, `fallback` lets the "partial" matches or the rules of highest "closeness"
        vote, or "none". With no vote at all the answer is `default`: "majority", any label, or
        None to abstain.
        """
        return self._decide(Objects(objects, self.attributes, self._tested), fallback, default)[0]

    @checked
    def classify(
        self, objects: Any, *, fallback: Fallback = "partial", default: Hashable = MAJORITY
    ) -> pd.DataFrame:
        """Each object's `prediction`, and `how` it came: "matched", "fallback" or "default"."""
        given = Objects(objects, self.attributes, self._tested)
        predictions, how = self._decide(given, fallback, default)
        column = pd.Series(predictions, given.index, predictions.dtype)
        return pd.DataFrame({"prediction": column}).assign(how=_HOW[how])

    @checked
    def predict_proba(self, objects: Any, *, fallback: Fallback = "partial") -> pd.DataFrame:
        """Each class's share of the votes; with no vote, its share of the training table."""
        given = Objects(objects, self.attributes, self._tested)
        if len(given) * len(self.classes) > MOST_PROBABILITIES:
            raise TooLargeError(
                f"{len(given):,} objects in {len(self.classes):,} classes have over "
                f"{MOST_PROBABILITIES:,} probabilities; ask for fewer objects at a time"
            )
        shares = np.hstack([some for some, _ in self._shares(given, fallback)])
        return pd.DataFrame(shares.T, given.index, list(self.classes))

    @checked
    def explain(
        self, one: Any, *, fallback: Fallback = "partial", default: Hashable = MAJORITY
    ) -> Explanation:
        """The prediction for one object, and the rules behind it with their votes."""
        given = Objects(one, self.attributes, self._tested)
        if len(given) != 1:
            raise InputError(f"explain takes one object; got {len(given)}")
        predictions, how = self._decide(given, fallback, default)
        cast = (self._voters.shares(given, fallback) * self._voters.weight).tolist()
        votes = [(rule, vote) for rule, vote in zip(self.rules, cast, strict=True) if vote]
        votes.sort(key=lambda entry: -entry[1])
        return Explanation(predictions.tolist()[0], str(_HOW[how[0]]), votes)

    @checked
    def match_counts(self, table: DecisionTable) -> tuple[Ints, Ints]:
        """For each rule, how many of a table's objects it matches, and how many it gets right."""
        table = as_trained(table, self._tested)
        return match_counts(table, self.drafts, self.missing, training=False)

    def fired(self, objects: Any) -> pd.DataFrame:
        """For each object and each decision of the rules, whether a rule for it matches."""
        given, voters = Objects(objects, self.attributes, self._tested), self._voters
        votes = voters.of_matching(voters.matcher.positions(given))
        used = np.unique(voters.decision)
        decisions = pd.Index([voters.outcomes[number] for number in used], tupleize_cols=False)
        return pd.DataFrame(votes[used].T > 0, given.index, decisions)

    @cached_property
    def _tested(self) -> Readings:
        return tested_columns(self.rules, self.columns, self.spans, self.missing)

    @cached_property
    def _voters(self) -> Voters:
        return Voters(self.rules, list(self.classes), self.spans, self.missing)

    def _shares(self, objects: Objects, fallback: Fallback) -> Iterator[tuple[Floats, Ints]]:
        if isinstance(fallback, Closeness):
            fallback.require_attributes(self.attributes)
        sizes = np.array(list(self.classes.values()), float)[:, None]
        for votes, how in self._voters.votes(objects, fallback):
            votes[:, how == DEFAULT] = sizes
            # A tie goes to the larger class, in the probabilities as in the prediction.
            leading = votes >= votes.max(axis=0) * (1 - 1e-12)
            tied = np.flatnonzero(leading.sum(axis=0) > 1)
            votes[(leading[:, tied] * sizes).argmax(axis=0), tied] *= 1 + 1e-9
            yield votes / votes.sum(axis=0), how

    def _decide(
        self, objects: Objects, fallback: Fallback, default: Any
    ) -> tuple[NDArray[Any], Ints]:
        stretches = [
            (shares.argmax(axis=0), how) for shares, how in self._shares(objects, fallback)
        ]
        labels, (chosen, how) = (
            list(self.classes),
            map(np.concatenate, zip(*stretches, strict=True)),
        )
        if default != MAJORITY:
            labels.append(next((label for label in labels if str(label) == str(default)), default))
            chosen[how == DEFAULT] = len(labels) - 1
        numbers = {type(label) for label in labels} in ({int}, {float}, {bool})
        return (np.array(labels) if numbers else np.fromiter(labels, object))[chosen], how

    # Display and saving

    def to_frame(self) -> pd.DataFrame:
        columns = [
            "conditions",
            "decision",
            "length",
            "support",
            "confidence",
            "coverage",
            "certain",
        ]
        rows = [
            (
                r.left_side,
                str(r.decision) if isinstance(r.decision, Union) else r.decision,
                len(r),
                r.support,
                r.confidence,
                r.coverage,
                r.certain,
            )
            for r in self
        ]
        return pd.DataFrame(rows, columns=columns)

    def to_dict(self) -> dict[str, Any]:
        return {
            "rules": [rule.to_dict() for rule in self.rules],
            "size": len(self),
            "method": self.method,
            **(self.proven._asdict() if self.proven else {"stopped_by": self.stopped_by}),
            "seconds": self.seconds,
            "decision": self.decision,
            "classes": [{"label": label, "size": size} for label, size in self.classes.items()],
            "attributes": list(self.attributes),
            "spans": dict(self.spans),
            **saved_columns({n: r for n, r in self.columns.items() if n in self._tested}),
            "missing": self.missing,
            "notes": list(self.notes),
        }

    @classmethod
    def from_dict(cls, saved: Mapping[str, Any]) -> RuleSet:
        sizes = {entry["label"]: int(entry["size"]) for entry in saved["classes"]}
        columns = loaded_columns(saved)
        rules = tuple(Rule.from_dict(rule, sizes, columns) for rule in saved["rules"])
        spans = {name: float(span) for name, span in saved["spans"].items()}
        proven = None
        if "status" in saved:
            bounds = saved["cost"], saved["lower_bound"], saved["stopped_by"]
            proven = Proven(Status(saved["status"]), *bounds, saved.get("scope", ""))
        return cls(
            rules=rules,
            decision=saved["decision"],
            classes=sizes,
            attributes=tuple(saved["attributes"]),
            spans=spans,
            method=saved["method"],
            proven=proven,
            seconds=saved["seconds"],
            notes=tuple(saved["notes"]),
            missing=saved.get("missing", "value"),
            columns=columns,
            stopped_by=None if proven else saved.get("stopped_by"),
        )

    def report(self, most: int | None = None) -> str:
        title = f"{counted(len(self), 'rule')} ({self.method}, {self.seconds:.3f} s)"
        lines = [rule.text(self.decision) for rule in self.rules[:most]]
        certain = sum(rule.certain for rule in self)
        if certain < len(self):
            title += f", {certain:,} of them certain"
            marks = ("  certain" * rule.certain for rule in self.rules[:most])
            lines = [line + mark for line, mark in zip(lines, marks, strict=True)]
        elif certain:
            title += ", all certain"
        if self.proven:
            status, cost, bound, limit, scope = self.proven
            title += (
                f": {'' if status == Status.OPTIMAL else 'not '}proven optimal {scope}".rstrip()
            )
            title += f"; cost {cost}, lower bound {bound}; stopped by {limit}" if limit else ""
        elif self.stopped_by:
            title += f": INCOMPLETE, stopped by {self.stopped_by}"
        rest = [f"... {len(self) - len(lines):,} more"] if len(lines) < len(self) else []
        return "\n".join([title, *lines, *rest])

    def __str__(self) -> str:
        return self.report()

    def __repr__(self) -> str:
        return "\n".join([self.report(SHOWN), *self.notes])

    def _repr_html_(self) -> str:
        return card(self.report(0).splitlines()[0], self.to_frame().round(3), self.notes)
