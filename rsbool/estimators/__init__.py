"""scikit-learn estimators over rsbool's functions."""

from rsbool.estimators.classifier import RuleClassifier
from rsbool.estimators.transformers import CutDiscretizer, ReductSelector

__all__ = ["CutDiscretizer", "ReductSelector", "RuleClassifier"]
