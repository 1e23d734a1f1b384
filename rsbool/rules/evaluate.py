"""How well induced rules classify objects that they have not seen."""

import warnings
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, replace
from numbers import Integral, Real
from typing import Any, Literal, Protocol, runtime_checkable

import numpy as np
import pandas as pd

from rsbool.arguments import checked, refuse_unused
from rsbool.arrays import Ints
from rsbool.boolean.effort import checkpoint
from rsbool.choices import Imputer, RuleMethod
from rsbool.cuts.preparation import Discretize
from rsbool.discernibility.matrix import Discernibility, Source, as_matrix
from rsbool.docstrings import documented
from rsbool.errors import InputError, TooLargeError
from rsbool.rules.induce import Induction
from rsbool.rules.induction.concept import MOST_CLASSES
from rsbool.rules.rule_set import MAJORITY, RuleSet
from rsbool.rules.voting import Fallback
from rsbool.search.driver import Driver
from rsbool.search.options import ShowProgress, TimeLimit
from rsbool.table.decision_table import DecisionTable
from rsbool.table.imputation import Transformer, fill_missing, imputed
from rsbool.table.names import Names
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


@runtime_checkable
class Splitter(Protocol):
    """One of scikit-learn's."""

    def get_n_splits(self, X: Any, y: Any) -> int: ...

    def split(self, X: Any, y: Any) -> Iterable[tuple[Ints, Ints]]: ...


@documented
@dataclass(frozen=True, eq=False, repr=False)
class Evaluation:
    """How well induced rules classified objects that they had not seen.

    Attributes
    ----------
    accuracy : float
        The share of all tests that were right. An abstention counts as wrong.
    baseline : float
        The accuracy of always answering each training set's largest class.
    recall : Series
        The accuracy within each class.
    confusion : DataFrame
        Counts over all tests, with true classes as rows and predicted ones as columns.
    unmatched : int
        The tests in which no rule matched.
    statistics : Series
        The ten figures on the rules that ILROS reports, as means over the splits.
    folds : DataFrame
        A row for each split. `to_frame` gives it too.
    scheme : str
        How the table was split, in words.
    stopped_by : str or None
        The limit that left some splits untested.
    seconds : float
        How long it took.
    $notes

    Examples
    --------
    >>> result = rb.evaluate(rb.load_example("iris"), folds=3)
    >>> result.scheme, result.folds["tested"].tolist(), result.confusion.shape
    ('3 stratified folds', [50, 50, 50], (3, 3))

    References
    ----------
    $Uchoa1999
    """

    scheme: str
    confusion: pd.DataFrame
    folds: pd.DataFrame
    seconds: float
    notes: tuple[str, ...]
    stopped_by: str | None = None  # the limit that left some splits untested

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

    def to_frame(self) -> pd.DataFrame:
        return self.folds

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
            "stopped_by": self.stopped_by,
            "notes": list(self.notes),
        }

    def report(self) -> str:
        stop = f"; INCOMPLETE: {len(self.folds)} tested, stopped by {self.stopped_by}"
        title = (
            f"Accuracy {self.accuracy:.4f}, against {self.baseline:.4f} for the majority class "
            f"({self.scheme}, {self.seconds:.2f} s){stop if self.stopped_by else ''}\n"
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


@checked
def evaluate(
    table: Source,
    method: RuleMethod = "lem2",
    *,
    folds: int | Literal["loo"] | Splitter = 10,
    holdout: float | None = None,
    repeats: int | None = None,
    impute: Literal["drop"] | Imputer | Transformer | None = None,
    prepare: Callable[[Discernibility], Discernibility] | None = None,
    fallback: Fallback = "partial",
    default: Hashable = MAJORITY,
    attributes: Names | None = None,
    beta: float | None = None,
    possible: bool = False,
    uncertain: bool = True,
    discretize: Discretize = "auto",
    bins: int = 5,
    max_rules: int | None = None,
    max_length: int | None = None,
    min_support: int | None = None,
    min_confidence: float | None = None,
    time_limit: TimeLimit = "auto",
    work_limit: float | None = None,
    seed: int = 0,
    n_jobs: int = 1,
    progress: ShowProgress = None,
) -> Evaluation:
    """Estimate how well induced rules classify new objects.

    For each split, rules are induced on the training set and classify the test set. Imputation,
    discretization and the choice of attributes are all fitted on the training set alone. An
    argument that has no effect with the chosen method or splits is refused.

    Parameters
    ----------
    $table
    $rule_method
    folds : int, "loo" or scikit-learn splitter, default 10
        A number of folds, which are stratified where the classes allow; leave-one-out; or any
        splits.
    holdout : float, optional
        The share of the objects to test on, in place of `folds`.
    repeats : int, optional
        How often to split anew; by default once for folds, and 5 times for `holdout`.
    impute : str or scikit-learn imputer, optional
        "drop" leaves incomplete objects out of the training set. Anything else is an imputer
        for `fill_missing`.
    prepare : callable, optional
        Takes the `Discernibility` of a training set, and returns the one to induce from:
        discretized, say, or with fewer attributes.
    $fallback
    $default
    $attributes
    $beta
    $induction
    time_limit : float, "auto" or None, default "auto"
        Seconds for the whole evaluation. Exact searches share them evenly; otherwise the result
        holds the splits that were finished, and `stopped_by` says so. "auto" gives each exact
        search 60 seconds, and heuristics no limit.
    $work_limit
    seed : int, default 0
        For the splits, and for the random choices of an exact search.
    n_jobs : int, default 1
        Cores to induce the classes on; -1 for all.
    $progress

    Returns
    -------
    Evaluation

    Raises
    ------
    $interrupted

    Examples
    --------
    >>> result = rb.evaluate(rb.load_example("iris"), "modlem", folds=5)
    >>> round(result.baseline, 2), result.accuracy > 0.9
    (0.33, True)
    """
    given, shuffles = dict(locals()), isinstance(folds, Integral)
    if holdout is not None:
        refuse_unused(evaluate, given, ["folds"], "with holdout")
    if not shuffles:
        refuse_unused(evaluate, given, ["repeats"], "unless folds is a number")
    induction = Induction.asked_of(evaluate, given, ("seed",) * shuffles)
    driver, matrix = Driver(induction.options, exact=False), as_matrix(table)
    table = matrix.table
    labels = table.require_decision().values.tolist()
    if len(labels) > MOST_CLASSES:
        raise TooLargeError(
            f"a confusion matrix takes at most {MOST_CLASSES:,} classes; there are {len(labels):,}"
        )
    scheme, count, splits = _splits(table.classes, folds, holdout, repeats, seed)
    number = {label: code for code, label in enumerate(labels)}
    confusion = np.zeros((len(labels), len(labels) + 1), np.int64)
    rows: list[dict[str, Any]] = []
    unfinished = False
    with driver.counting("splits", rows.__len__, limited=not induction.searches):
        for train, test in splits:
            checkpoint()
            training, testing = table.take(train), table.take(test)
            if impute is not None and impute != "drop":
                testing = fill_missing(testing, impute, fitted_on=training)
            fitted = matrix.of(imputed(training, impute))
            # Searches share the time evenly. Anything else ends with the evaluation.
            limit: TimeLimit = time_limit if time_limit == "auto" else None
            if induction.searches and isinstance(time_limit, Real):
                limit = max(time_limit - driver.effort.seconds, 0) / (count - len(rows))
            options = replace(induction.options, time_limit=limit, progress=False)
            rules = replace(induction, options=options).on(prepare(fitted) if prepare else fitted)
            if rules.stopped_by:
                unfinished = True
                break
            found = rules.classify(testing, fallback=fallback, default=default)
            predicted = np.array([number.get(label, -1) for label in found["prediction"]])
            truth = table.classes[test]
            rows.append(
                {
                    "tested": len(test),
                    "accuracy": np.mean(predicted == truth),
                    "baseline": np.mean(truth == np.bincount(table.classes[train]).argmax()),
                    **_statistics(rules, testing),
                    "unmatched_objects": np.count_nonzero(found["how"] != "matched"),
                }
            )
            np.add.at(confusion, (truth, predicted), 1)
    if unfinished and not driver.effort.stopped_by:
        driver.effort.stopped_by = "time_limit"
    if not rows:
        driver.require_end("no split was tested")
    frame = pd.DataFrame(confusion, labels, [*labels, ABSTAINED])
    frame = frame if confusion[:, -1].any() else frame.iloc[:, :-1]
    effort = driver.effort
    return driver.finish(
        Evaluation(
            scheme, frame, pd.DataFrame(rows), effort.seconds, table.notes, effort.stopped_by
        )
    )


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
) -> tuple[str, int, Iterable[tuple[Ints, Ints]]]:
    """What the splits are, how many, and the splits."""
    from sklearn import model_selection as splitters

    count, seed = len(classes), seed % 2**32
    if count < 2:
        raise InputError("an evaluation needs at least two objects")
    if holdout is not None:
        if holdout > 1 - 1 / count:
            raise InputError(
                f"holdout must be a share that leaves objects on both sides; got {holdout!r}"
            )
        sizes = np.bincount(classes)
        stratified = sizes.min() > 1 and min(holdout, 1 - holdout) * count >= len(sizes) + 1
        kind = splitters.StratifiedShuffleSplit if stratified else splitters.ShuffleSplit
        scheme = f"{repeats or 5} hold-outs of {float(holdout):.0%}"
        splitter = kind(repeats or 5, test_size=float(holdout), random_state=seed)
    elif isinstance(folds, Splitter):
        scheme, splitter = type(folds).__name__, folds
    elif folds == "loo":
        return "leave-one-out", count, splitters.LeaveOneOut().split(classes)
    else:
        folds = min(folds, count)
        stratified = np.bincount(classes).max() >= folds
        kind = splitters.RepeatedStratifiedKFold if stratified else splitters.RepeatedKFold
        times = f"{repeats} times " if repeats else ""
        scheme = f"{times}{folds} {'stratified folds' if stratified else 'folds'}"
        splitter = kind(n_splits=folds, n_repeats=repeats or 1, random_state=seed)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The least populated class")
        splits = list(splitter.split(classes, classes))
    return scheme, len(splits), splits
