"""From scikit-learn's X and y to a table."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.utils import Tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_consistent_length, column_or_1d, validate_data

from rsbool.arguments import check_arguments
from rsbool.choices import Missing
from rsbool.discernibility.matrix import Discernibility
from rsbool.discernibility.settings import has_marks
from rsbool.errors import InputError
from rsbool.table.decision_table import DecisionTable
from rsbool.table.names import Names

WORK_LIMIT = 500_000  # about half a second


class TableEstimator(BaseEstimator):  # type: ignore[misc]
    """Takes numbers, text, categories and missing values."""

    missing: Missing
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

    def _matrix(self, X: Any, y: Any, **settings: Any) -> Discernibility:
        return Discernibility(self._table(X, y), missing=self.missing, **settings)

    def _table(self, X: Any, y: Any) -> DecisionTable:
        frame = self._frame(X, reset=True)
        self._names = [str(column).strip() for column in frame.columns]
        roles: dict[str, Any] = {
            "symbolic": self._named(self.symbolic),
            "numeric": self._named(self.numeric),
            "keep": self._names,  # the caller chose the features
            "marks": has_marks(self.missing),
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
