"""The scikit-learn estimators."""

import pickle

import numpy as np
import pytest
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

import rsbool as rb
from rsbool.estimators import CutDiscretizer, CutTableClassifier, ReductSelector, RuleClassifier

# scikit-learn 1.6 hands over its checks as a generator, which pytest has deprecated.
CHECKS = parametrize_with_checks(
    [
        CutDiscretizer(),
        CutDiscretizer(work_limit=5000),
        ReductSelector(),
        RuleClassifier(),
        CutTableClassifier(work_limit=20_000),
    ]
)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(("estimator", "check"), list(CHECKS.args[1]), **CHECKS.kwargs)
def test_contract(estimator, check):
    check(estimator)


@pytest.fixture(scope="module")
def hepatitis():
    frame = rb.load_example("hepatitis").to_frame().astype({"sex": "category"})
    return frame.iloc[:, :-1], frame.iloc[:, -1]


@pytest.mark.parametrize("output", ["default", "pandas"])
def test_a_pipeline_on_text_categories_and_missing_values(hepatitis, output):
    X, y = hepatitis
    pipeline = make_pipeline(
        CutDiscretizer("exact"), ReductSelector("exact"), RuleClassifier("modlem")
    )
    pipeline.set_output(transform=output).fit(X, y)
    assert pipeline.score(X, y) == 1
    assert tuple(pipeline[:-1].get_feature_names_out()) == pipeline[1].result_.attributes
    assert (pickle.loads(pickle.dumps(pipeline)).predict(X) == y).all()


def test_grid_search(hepatitis):
    grid = {"method": ["lem2", "rs1+"], "max_rules": [3, None]}
    assert (
        GridSearchCV(RuleClassifier(), grid, cv=3, error_score="raise").fit(*hepatitis).best_score_
        > 0.7
    )


def test_the_discretizer_numbers_intervals_and_repeats_itself():
    frame = rb.load_example("glass").to_frame()
    X, y = frame.iloc[:, :-1], frame.iloc[:, -1]
    first, second = (CutDiscretizer(work_limit=50_000).fit(X, y) for _ in range(2))
    assert first.cuts_ == second.cuts_
    expected = [np.searchsorted(first.cuts_[name], X[name], side="right") for name in X]
    assert (first.transform(X) == np.transpose(expected)).all()
