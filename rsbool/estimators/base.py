"""From scikit-learn's X and y to a table."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, Literal

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.utils import Tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_consistent_length, column_or_1d, validate_data

from rsbool.arguments import changed, check_arguments
from rsbool.arrays import Floats
from rsbool.choices import Missing
from rsbool.discernibility.settings import has_marks
from rsbool.errors import InputError
from rsbool.rules.additive.induction import as_evidence
from rsbool.search.errors.weights import checked_weights, weights_of
from rsbool.table.decision_table import DecisionTable
from rsbool.table.names import Names

WORK_LIMIT = 500_000  # about half a second
FEW_OBJECTS = (
    20  # with fewer, noise cannot be told from signal, and "auto" is the textbook's method
)
MOST_REPEATS = 10_000_000

ClassWeight = Literal["balanced"] | Mapping[Any, float] | None


class TableEstimator(BaseEstimator):  # type: ignore[misc]
    """Takes numbers, text, categories and missing values."""

    class_weight: ClassWeight
    symbolic: Names | None
    numeric: Names | None

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = tags.input_tags.categorical = True
        tags.target_tags.required = True
        return tags

    def _checked_params(self) -> dict[str, Any]:
        given: dict[str, Any] = self.get_params(deep=False)
        check_arguments(type(self), given)
        return given

    def _frame(self, X: Any, reset: bool = False) -> pd.DataFrame:
        """X, checked against what was fitted, with the fitted names on its columns."""
        if isinstance(X, pd.DataFrame):
            validate_data(self, X, reset=reset, skip_check_array=True)
        else:
            X = np.array(X, object) if isinstance(X, list) else X  # keeps numbers beside text
            X = pd.DataFrame(
                validate_data(self, X, reset=reset, dtype=None, ensure_all_finite=False)
            )
        unnamed = [f"x{position}" for position in range(self.n_features_in_)]
        frame: pd.DataFrame = X.set_axis(getattr(self, "feature_names_in_", unnamed), axis=1)
        return frame

    def _weighted(
        self, X: Any, y: Any, sample_weight: Any, missing: Missing = "value"
    ) -> tuple[DecisionTable, Floats | None]:
        """The table without the rows that weigh nothing, and the weights of the rest."""
        frame, weights = self._frame(X, reset=True), None
        if sample_weight is not None:
            weights = as_evidence(checked_weights(np.asarray(sample_weight), len(frame)))
        if weights is not None and not weights.all():
            check_consistent_length(frame, y)
            kept = weights > 0
            frame, weights = frame[kept], weights[kept]
            y = y[kept] if isinstance(y, pd.Series) else None if y is None else np.asarray(y)[kept]
        table = self._table(frame, y, missing)
        if self.class_weight is None:
            return table, weights
        weights = np.ones(len(table)) if weights is None else weights
        factors: Floats
        if isinstance(self.class_weight, str):
            factors = 1 / np.bincount(table.classes, weights)[table.classes]
        else:
            factors = weights_of(table, self.class_weight)
        return table, weights * factors * weights.sum() / (weights @ factors)

    def _suits_noise(self, table: DecisionTable, weights: Floats | None, *textbook: str) -> bool:
        """For the method "auto". These parameters mean something only to the textbook's methods."""
        asked = changed(type(self), self.get_params(deep=False))
        objects = len(table) if weights is None else weights.sum()
        few = objects < FEW_OBJECTS and (weights is None or not (weights % 1).any())
        return not few and asked.keys().isdisjoint(textbook)

    def _repeated(self, table: DecisionTable, weights: Floats | None, method: str) -> DecisionTable:
        """For a method that knows no weights."""
        if weights is None:
            return table
        if self.class_weight is not None:
            raise InputError(f"class_weight has no effect with method {method!r}")
        if (weights % 1).any() or weights.sum() > max(MOST_REPEATS, len(table)):
            raise InputError(
                f"the method {method!r} takes sample_weight only as whole numbers of repeats, "
                f"up to {MOST_REPEATS:,} in all"
            )
        return table.take(np.repeat(np.arange(len(table)), weights.astype(np.int64)))

    def _table(self, frame: pd.DataFrame, y: Any, missing: Missing) -> DecisionTable:
        self._names = [str(column).strip() for column in frame.columns]
        roles: dict[str, Any] = {
            "symbolic": self._named(self.symbolic),
            "numeric": self._named(self.numeric),
            "keep": self._names,  # the caller chose the features
            "marks": has_marks(missing),
        }
        if y is None and not self.__sklearn_tags__().target_tags.required:
            return DecisionTable.from_arrays(frame, **roles)
        if y is None:
            raise InputError(
                f"{type(self).__name__} requires y to be passed, but the target y is None"
            )
        name, y = getattr(y, "name", None), column_or_1d(y, warn=True)
        check_consistent_length(frame, y)
        # Hashing first spares the sorts below a pass over all rows. Repeats look like classes.
        occurrence, distinct = pd.factorize(y, use_na_sentinel=False)
        distinct = distinct.astype(y.dtype)
        check_classification_targets(np.repeat(distinct, 2))
        self._labels, rank = np.unique(distinct, return_inverse=True)
        # The encoder would merge labels such as "1" and "1.0", so it gets their positions.
        table = DecisionTable.from_arrays(frame, pd.Series(rank[occurrence], name=name), **roles)
        return replace(table, decision=replace(table.require_decision(), values=self._labels))

    def _named(self, columns: Names | None) -> list[Any]:
        """Columns may be given by position too."""
        given = getattr(columns, "attributes", columns)
        listed: Any = [given] if isinstance(given, str) else [] if given is None else given
        return [self._names[c] if isinstance(c, int | np.integer) else c for c in listed]
