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
from rsbool.boolean.effort import checkpoint
from rsbool.docstrings import documented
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
    """Why a rule set gives one object its class.

    Attributes
    ----------
    prediction : object
        The class.
    how : {"matched", "fallback", "default"}
        Whether matching rules voted, the fallback did, or none.
    votes : list of (Rule, float)
        The rules that voted and their votes, largest first.
    """

    prediction: Any
    how: str
    votes: list[tuple[Rule, float]]

    def __repr__(self) -> str:
        title = (
            f"Predicted {self.prediction!r} ({self.how}); {counted(len(self.votes), 'rule')} voted"
        )
        lines = [f"{vote:8.6g}  {rule}" for rule, vote in self.votes[:SHOWN]]
        rest = [f"... {len(self.votes) - SHOWN:,} more"] if len(self.votes) > SHOWN else []
        return "\n".join([title, *lines, *rest])


@documented
@dataclass(frozen=True, repr=False)
class RuleSet:
    """A sequence of rules that classifies objects.

    Every inducer returns one. It never changes: `query`, `shorten` and `prune` give new ones.

    Attributes
    ----------
    rules : tuple of Rule
        The set itself iterates over them, and has `len` and indexing.
    decision : str
        The name of the decision.
    classes : mapping
        The size of each class in the training table.
    attributes : tuple of str
        The attributes of the training table.
    spans : mapping
        The range of each numeric one, for `Closeness`.
    columns : mapping
        How they were read, so that new data is read alike.
    missing : str
        How a missing value matches; see `Discernibility`.
    method : str
        The inducer.
    status, lower_bound : Status and int, or None
        What is proven of the number of rules ("fewest"), or of the sum over the objects of the
        length of their shortest rule ("shortest"). None for other methods.
    proven : Proven or None
        Those two, with that `cost` and the limit that the search was `stopped_by`.
    stopped_by : str or None
        The limit that left some objects without a rule.
    seconds : float
        How long the induction took.
    $notes

    Examples
    --------
    >>> rules = rb.induce_rules(rb.load_example("flu"))
    >>> len(rules), rules.classes, all(rule.certain for rule in rules)
    (4, {'no': 3, 'yes': 4}, True)
    """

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
        checkpoint()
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
        """Select the rules that meet all of the given demands.

        Parameters
        ----------
        decision : label, optional
            Their class, or a union such as "at least good".
        attributes : str or list of str, optional
            Attributes that they must all test.
        min_length, max_length : int, optional
            Bounds on the number of conditions.
        min_support : int, default 0
            The least support.
        min_confidence, min_coverage : float, default 0
            The least confidence and coverage, from 0 to 1.

        Returns
        -------
        RuleSet

        Examples
        --------
        >>> list(rb.induce_rules(rb.load_example("flu")).query(decision="yes", max_length=1))
        [IF headache = yes THEN yes  [support 3, confidence 1, coverage 0.75]]
        """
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
        """Drop conditions from each rule for as long as it stays confident enough.

        Parameters
        ----------
        table : DecisionTable
            Where the rules are counted: usually the training table.
        min_confidence : float, optional
            The confidence to keep; by default each rule's own.
        max_length : int, optional
            Rules are cut down to so many conditions, whatever their confidence then.

        Returns
        -------
        RuleSet
            With its counts in `table`. Rules that become equal are merged.

        Examples
        --------
        >>> table = rb.load_example("flu")
        >>> rules = rb.induce_rules(table)
        >>> max(map(len, rules)), max(map(len, rules.shorten(table, max_length=1)))
        (2, 1)
        """
        table = as_trained(table, self._tested)
        covers = Covers(table, self.drafts, self.missing)
        least = None if min_confidence is None else exact_share(min_confidence)
        drafts = [covers.shortened(draft, least, max_length) for draft in self.drafts]
        return self._with(RuleSet.counted_on(table, drafts, self.missing))

    @checked
    def prune(self, table: DecisionTable, max_rules: int | None = None) -> RuleSet:
        """Keep the most useful rules, and none that adds nothing.

        Parameters
        ----------
        table : DecisionTable
            Where their use is judged: usually the training table.
        max_rules : int, optional
            The most rules to keep.

        Returns
        -------
        RuleSet
            The most useful rule comes first.

        Examples
        --------
        >>> table = rb.load_example("iris")
        >>> [rule.decision for rule in rb.induce_rules(table).prune(table, 3)]
        ['setosa', 'versicolor', 'virginica']
        """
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
        """Predict the class of each object.

        Each matching rule votes for its class with its support times its length, as in LERS. A
        tie goes to the larger class. A value that was not seen in training meets no condition
        of equality.

        Parameters
        ----------
        $objects
        $fallback
        $default

        Returns
        -------
        ndarray
            A label for each object.

        Examples
        --------
        >>> rules = rb.induce_rules(rb.load_example("flu"))
        >>> new = {"temperature": "high", "headache": "yes", "weakness": "no", "nausea": "no"}
        >>> rules.predict(new).tolist()
        ['yes']
        """
        return self._decide(Objects(objects, self.attributes, self._tested), fallback, default)[0]

    @checked
    def classify(
        self, objects: Any, *, fallback: Fallback = "partial", default: Hashable = MAJORITY
    ) -> pd.DataFrame:
        """Predict the class of each object, and say how each answer came.

        Parameters
        ----------
        $objects
        $fallback
        $default

        Returns
        -------
        DataFrame
            For each object its `prediction`, as from `predict`, and `how` it came: "matched",
            "fallback" or "default".

        Examples
        --------
        >>> rules = rb.induce_rules(rb.load_example("flu"))
        >>> rules.classify([["high", "yes", "no", "no"], ["low", "no", "yes", "no"]])
          prediction       how
        0        yes   matched
        1         no  fallback
        """
        given = Objects(objects, self.attributes, self._tested)
        predictions, how = self._decide(given, fallback, default)
        column = pd.Series(predictions, given.index, predictions.dtype)
        return pd.DataFrame({"prediction": column}).assign(how=_HOW[how])

    @checked
    def predict_proba(self, objects: Any, *, fallback: Fallback = "partial") -> pd.DataFrame:
        """Give each class's share of the votes for each object.

        With no vote, a class gets its share of the training table.

        Parameters
        ----------
        $objects
        $fallback

        Returns
        -------
        DataFrame
            A row for each object, and a column for each class.

        Examples
        --------
        >>> rules = rb.induce_rules(rb.load_example("flu"))
        >>> rules.predict_proba([["high", "yes", "no", "no"], ["low", "no", "yes", "no"]]).round(2)
            no  yes
        0  0.0  1.0
        1  0.8  0.2
        """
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
        """Show the rules behind the prediction for one object.

        Parameters
        ----------
        one : mapping or Series
            The object. Anything else that `predict` takes will do, if it has one row.
        $fallback
        $default

        Returns
        -------
        Explanation
            The `prediction`, `how` it came, and the `votes` as (rule, vote), largest first.

        Examples
        --------
        >>> table = rb.load_example("flu")
        >>> rb.induce_rules(table).explain(table.take([0]))
        Predicted 'yes' (matched); 1 rule voted
               3  IF headache = yes THEN yes  [support 3, confidence 1, coverage 0.75]
        """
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
        """Count how often each rule matches in a table, and how often it is right.

        Parameters
        ----------
        table : DecisionTable
            Objects with their decisions, such as a test set.

        Returns
        -------
        matched, right : ndarray of int
            Each has a count for each rule.

        Examples
        --------
        >>> table = rb.load_example("flu")
        >>> matched, right = rb.induce_rules(table).match_counts(table)
        >>> matched.tolist(), right.tolist()
        ([2, 2, 3, 1], [2, 2, 3, 1])
        """
        table = as_trained(table, self._tested)
        return match_counts(table, self.drafts, self.missing, training=False)

    @documented
    def fired(self, objects: Any) -> pd.DataFrame:
        """Tell for each object which decisions have a matching rule.

        Parameters
        ----------
        $objects

        Returns
        -------
        DataFrame of bool
            A row for each object, and a column for each decision of the rules.

        Examples
        --------
        >>> table = rb.load_example("flu")
        >>> rb.induce_rules(table).fired(table.take([0, 2]))
              no    yes
        0  False   True
        2   True  False
        """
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
        """Tabulate the rules.

        Returns
        -------
        DataFrame
            A row for each rule: its `conditions` as text, `decision`, `length`, `support`,
            `confidence`, `coverage`, and whether it is `certain`.

        Examples
        --------
        >>> rules = rb.induce_rules(rb.load_example("flu"))
        >>> rules.to_frame()[["conditions", "decision", "support"]]
                                      conditions decision  support
        0   temperature = normal AND nausea = no       no        2
        1        headache = no AND weakness = no       no        2
        2                         headache = yes      yes        3
        3  temperature = high AND weakness = yes      yes        1
        """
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
