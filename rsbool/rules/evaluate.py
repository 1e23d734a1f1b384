"""How well induced rules classify objects that they have not seen."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from rsbool.arrays import Ints
from rsbool.boolean.solver import check_seed
from rsbool.discernibility.matrix import Discernibility, Source, as_matrix
from rsbool.discernibility.stream import check_count
from rsbool.errors import InputError
from rsbool.jit import clock
from rsbool.rules.induce import induce_rules
from rsbool.rules.rule_set import MAJORITY, RuleSet
from rsbool.rules.voting import Fallback
from rsbool.table.decision_table import DecisionTable
from rsbool.table.imputation import fill_missing, imputed
from rsbool.wording import aligned

ABSTAINED = "(abstained)"
# Rows A to J of table 3 in Uchôa and Nicoletti's paper on ILROS.
STATISTICS = {
    "rules": "rules",
    "min_length": "shortest rule",
    "max_length": "longest rule",
    "mean_length": "mean length",
    "mean_confidence": "mean confidence",
    "sd_confidence": "its standard deviation",
    "mean_test_accuracy": "mean accuracy of a rule that fired",
    "sd_test_accuracy": "its standard deviation",
    "unfired_rules": "rules that never fired",
    "unmatched_objects": "objects that no rule matched",
}


@dataclass(frozen=True, eq=False, repr=False)
class Evaluation:
    """`confusion` has true classes as rows, over all tests. `folds` has a row for each split."""

    scheme: str
    confusion: pd.DataFrame
    folds: pd.DataFrame
    seconds: float
    notes: tuple[str, ...]

    @property
    def accuracy(self) -> float:
        """An abstention counts as wrong."""
        return float(np.trace(self.confusion) / self.folds["tested"].sum())

    @property
    def baseline(self) -> float:
        """The accuracy of always answering each training set's largest class."""
        return float(np.average(self.folds["baseline"], weights=self.folds["tested"]))

    @property
    def recall(self) -> "pd.Series[float]":
        return self.confusion.sum(axis=1).rdiv(np.diag(self.confusion).tolist())

    @property
    def unmatched(self) -> int:
        return int(self.folds["unmatched_objects"].sum())

    @property
    def statistics(self) -> "pd.Series[float]":
        """The ten statistics of ILROS, as means over the splits."""
        return self.folds[list(STATISTICS)].mean()

    def to_dict(self) -> dict[str, Any]:
        def plain(series: "pd.Series[Any]") -> dict[str, Any]:
            return {
                str(key): None if pd.isna(value) else value
                for key, value in series.to_dict().items()
            }

        return {
            "scheme": self.scheme,
            "accuracy": self.accuracy,
            "baseline": self.baseline,
            "fold_accuracies": self.folds["accuracy"].tolist(),
            "recall": plain(self.recall),
            "confusion": {str(label): plain(row) for label, row in self.confusion.iterrows()},
            "unmatched": self.unmatched,
            "statistics": plain(self.statistics),
            "seconds": self.seconds,
            "notes": list(self.notes),
        }

    def report(self) -> str:
        title = (
            f"Accuracy {self.accuracy:.4f}, against {self.baseline:.4f} for the majority class "
            f"({self.scheme}, {self.seconds:.2f} s)\n"
            f"No rule matched {self.unmatched:,} of {self.folds['tested'].sum():,} tests."
        )
        rows = zip(self.confusion.itertuples(), self.recall, strict=True)
        table = [
            ("true \\ predicted", *self.confusion, "recall"),
            *((*r, f"{share:.3f}") for r, share in rows),
        ]
        means = [(STATISTICS[str(key)], f"{value:.4g}") for key, value in self.statistics.items()]
        return f"{title}\n\n{aligned(table)}\n\n{aligned([('mean over the splits', ''), *means])}"

    def __repr__(self) -> str:
        return "\n".join([self.report(), *self.notes])


def evaluate(
    table: Source,
    method: str = "lem2",
    *,
    folds: int | str | Any = 10,
    holdout: float | None = None,
    repeats: int | None = None,
    impute: Any = None,
    prepare: Callable[[Discernibility], Discernibility] | None = None,
    fallback: Fallback = "partial",
    default: Any = MAJORITY,
    seed: int = 0,
    **induction: Any,
) -> Evaluation:
    """Induce rules on each training set, with every step fitted there, and classify its test set.

    `folds` is a number of stratified folds, "loo" for leave-one-out, or a scikit-learn splitter.
    `holdout` tests on that share instead, 5 times unless `repeats` says otherwise. `impute` is
    "drop" (from the training set) or as for `fill_missing`. `prepare` may then discretize the
    training matrix or select its attributes. The rest goes to `induce_rules`.
    """
    started, matrix = clock(), as_matrix(table)
    table = matrix.table
    labels = table.require_decision().values.tolist()
    check_seed(seed)
    scheme, splits = _splits(table.classes, folds, holdout, repeats, seed)
    number = {label: code for code, label in enumerate(labels)}
    confusion, rows = np.zeros((len(labels), len(labels) + 1), np.int64), []
    for train, test in splits:
        training, testing = table.take(train), table.take(test)
        if impute is not None and impute != "drop":
            testing = fill_missing(testing, impute, fitted_on=training)
        fitted = matrix.of(imputed(training, impute))
        rules = induce_rules(prepare(fitted) if prepare else fitted, method, seed=seed, **induction)
        found = rules.classify(testing, fallback=fallback, default=default)
        predicted = np.array([number.get(label, -1) for label in found["prediction"]])
        truth = table.classes[test]
        np.add.at(confusion, (truth, predicted), 1)
        rows.append(
            {
                "tested": len(test),
                "accuracy": np.mean(predicted == truth),
                "baseline": np.mean(truth == np.bincount(table.classes[train]).argmax()),
                **_statistics(rules, testing),
                "unmatched_objects": np.count_nonzero(found["how"] != "matched"),
            }
        )
    frame = pd.DataFrame(confusion, labels, [*labels, ABSTAINED])
    frame = frame if confusion[:, -1].any() else frame.iloc[:, :-1]
    return Evaluation(scheme, frame, pd.DataFrame(rows), clock() - started, table.notes)


def _statistics(rules: RuleSet, testing: DecisionTable) -> dict[str, float]:
    matched, right = rules.match_counts(testing)
    lengths = pd.Series([len(rule) for rule in rules], dtype=float)
    confidence = pd.Series([rule.confidence for rule in rules], dtype=float)
    accuracy = pd.Series(right[matched > 0] / matched[matched > 0])
    values = [len(rules), lengths.min(), lengths.max(), lengths.mean()]
    values += [confidence.mean(), confidence.std(ddof=0), accuracy.mean(), accuracy.std(ddof=0)]
    return dict(zip(STATISTICS, [*values, len(rules) - len(accuracy)], strict=False))


def _splits(
    classes: Ints, folds: Any, holdout: float | None, repeats: int | None, seed: int
) -> tuple[str, Any]:
    from sklearn import model_selection as splitters

    check_count("repeats", repeats, 1)
    count, seed = len(classes), seed % 2**32
    if count < 2:
        raise InputError("an evaluation needs at least two objects")
    if holdout is not None:
        if not isinstance(holdout, Real) or not 0 < holdout <= 1 - 1 / count:
            raise InputError(
                f"holdout must be a share that leaves objects on both sides; got {holdout!r}"
            )
        sizes = np.bincount(classes)
        stratified = sizes.min() > 1 and min(holdout, 1 - holdout) * count >= len(sizes) + 1
        kind = splitters.StratifiedShuffleSplit if stratified else splitters.ShuffleSplit
        scheme = f"{repeats or 5} hold-outs of {float(holdout):.0%}"
        splitter = kind(repeats or 5, test_size=float(holdout), random_state=seed)
    elif hasattr(folds, "split") and not isinstance(folds, str):
        scheme, splitter = type(folds).__name__, folds
    elif folds == "loo":
        return "leave-one-out", splitters.LeaveOneOut().split(classes)
    else:
        check_count("folds", folds, 2)
        folds = min(folds, count)
        stratified = np.bincount(classes).max() >= folds
        kind = splitters.RepeatedStratifiedKFold if stratified else splitters.RepeatedKFold
        times = f"{repeats} times " if repeats else ""
        scheme = f"{times}{folds} {'stratified folds' if stratified else 'folds'}"
        splitter = kind(n_splits=folds, n_repeats=repeats or 1, random_state=seed)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The least populated class")
        return scheme, list(splitter.split(classes, classes))
