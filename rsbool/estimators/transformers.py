"""Discretization and attribute selection as transformers."""

from collections.abc import Callable
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import OneToOneFeatureMixin, TransformerMixin
from sklearn.feature_selection import SelectorMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from rsbool.arguments import refuse_unused
from rsbool.arrays import Flags
from rsbool.choices import CutMethod, Missing, Preserve, ReductMethod
from rsbool.cuts.discretize import TAKES, find_cuts, unused_by
from rsbool.cuts.preparation import Discretize, discretized, taken_by
from rsbool.discernibility.ranges.similarity import Similarity
from rsbool.discernibility.settings import has_marks
from rsbool.docstrings import documented
from rsbool.estimators.base import WORK_LIMIT, TableEstimator
from rsbool.reducts.result import ReductResult
from rsbool.reducts.search import greedy_reduct, minimum_reduct
from rsbool.search.options import OPTIONS, STOPPING
from rsbool.table.marks import MARKS
from rsbool.table.names import Names
from rsbool.table.preferences import Preferences


@documented
class CutDiscretizer(OneToOneFeatureMixin, TransformerMixin, TableEstimator):  # type: ignore[misc]
    """A scikit-learn transformer that replaces each number by the number of its interval.

    Other columns pass through. `fit` refuses a parameter that has no effect with the chosen
    method, and needs no `y` for "width" and "frequency".

    Parameters
    ----------
    method : {"exact", "md", "local-md", "mdlp", "width", "frequency"}, default "exact"
        How the cuts are found; see `find_cuts`.
    $s
    $bins
    $preserve
    $missing
    $estimator

    Attributes
    ----------
    cuts_ : CutSet
        The cuts.
    result_ : CutResult
        Its `status` says whether they are proven optimal.

    Examples
    --------
    >>> model = rb.estimators.CutDiscretizer().fit([[1.0], [2.0], [6.0]], ["a", "a", "b"])
    >>> model.cuts_, model.result_.status
    (CutSet({'x0': [4.0]}), 'optimal')
    >>> model.transform([[3.0], [5.0]]).tolist()
    [[0.0], [1.0]]
    """

    def __init__(
        self,
        method: CutMethod = "exact",
        s: int | None = None,
        *,
        bins: int = 5,
        preserve: Preserve | None = None,
        missing: Missing = "value",
        work_limit: float | None = WORK_LIMIT,
        time_limit: float | None = None,
        seed: int = 0,
        symbolic: Names | None = None,
        numeric: Names | None = None,
    ) -> None:
        self.method, self.s, self.bins, self.preserve = method, s, bins, preserve
        self.missing = missing
        self.work_limit, self.time_limit, self.seed = work_limit, time_limit, seed
        self.symbolic, self.numeric = symbolic, numeric

    def fit(self, X: Any, y: Any = None) -> Self:
        given, situation = self._checked_params(), f"with method {self.method!r}"
        refuse_unused(CutDiscretizer, given, unused_by(self.method), situation)
        passed = {name: given[name] for name in TAKES[self.method] if name in given}
        matrix = self._matrix(X, y, preserve=self.preserve)
        self.result_ = find_cuts(matrix, self.method, self.s, **passed, progress=False)
        self.cuts_ = self.result_.cuts
        return self

    def transform(self, X: Any) -> Any:
        """An array of floats, or a DataFrame if X is one with columns that are not numbers."""
        check_is_fitted(self)
        frame = self._frame(X)
        marked = frame.isin(MARKS[1:]) if has_marks(self.missing) else None
        if marked is None:
            frame = self.cuts_.apply(frame, numbered=True)
        else:
            frame = (
                self.cuts_.apply(frame.mask(marked), numbered=True)
                .astype(object)
                .mask(marked, frame)
                .infer_objects()
            )
        if all(dtype.kind in "iuf" for dtype in frame.dtypes):
            return frame.to_numpy(float, na_value=np.nan)
        return frame if isinstance(X, pd.DataFrame) else frame.to_numpy()

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = self.method not in ("width", "frequency")
        tags.transformer_tags.preserves_dtype = ["float64"]
        return tags


@documented
class ReductSelector(SelectorMixin, TableEstimator):  # type: ignore[misc]
    """A scikit-learn feature selector that keeps the columns of a reduct.

    Numeric columns are discretized for the search only, and `prefer` turns dominance on. `fit`
    refuses a parameter that has no effect with the chosen method.

    Parameters
    ----------
    method : {"exact", "greedy"}, default "exact"
        By `minimum_reduct`, or by `greedy_reduct`.
    $discretize
    $preserve
    beta : float, default 1
        The share of an elementary set that makes a class certain, above 0.5 and at most 1.
        Below 1 it goes only with `preserve="positive-region"`.
    $missing
    $similarity
    $prefer
    $estimator

    Attributes
    ----------
    result_ : ReductResult
        The reduct. Its `status` says whether it is proven to be a smallest one.

    Examples
    --------
    >>> X = rb.load_example("pawlak").to_frame()
    >>> y = X.pop("e")
    >>> rb.estimators.ReductSelector().fit(X, y).get_feature_names_out().tolist()
    ['a', 'b', 'd']
    """

    def __init__(
        self,
        method: ReductMethod = "exact",
        *,
        discretize: Discretize = "auto",
        bins: int = 5,
        preserve: Preserve | None = None,
        beta: float = 1,
        missing: Missing = "value",
        similarity: Similarity = None,
        prefer: Preferences | None = None,
        work_limit: float | None = WORK_LIMIT,
        time_limit: float | None = None,
        seed: int = 0,
        symbolic: Names | None = None,
        numeric: Names | None = None,
    ) -> None:
        self.method, self.discretize, self.preserve, self.beta = method, discretize, preserve, beta
        self.missing, self.similarity, self.prefer, self.bins = missing, similarity, prefer, bins
        self.work_limit, self.time_limit, self.seed = work_limit, time_limit, seed
        self.symbolic, self.numeric = symbolic, numeric

    def fit(self, X: Any, y: Any = None) -> Self:
        given, exact = self._checked_params(), self.method == "exact"
        search = {name: given[name] for name in (OPTIONS if exact else STOPPING) if name in given}
        unused = {"bins", *OPTIONS} - {*search, *taken_by(self.discretize)}
        refuse_unused(
            ReductSelector, given, unused, f"with method {self.method!r} and this discretize"
        )
        matrix = self._matrix(
            X,
            y,
            preserve=self.preserve,
            beta=self.beta,
            similarity=self.similarity,
            prefer=self.prefer,
        )
        find: Callable[..., ReductResult] = minimum_reduct if exact else greedy_reduct
        self.result_ = find(discretized(matrix, self.discretize, given), **search, progress=False)
        return self

    def _get_support_mask(self) -> Flags:
        check_is_fitted(self)
        return np.array([name in self.result_.attributes for name in self._names])
