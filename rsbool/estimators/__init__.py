"""scikit-learn estimators over rsbool's functions."""

from rsbool.estimators.classifier import RuleClassifier
from rsbool.estimators.cut_table import CutTableClassifier
from rsbool.estimators.discretizer import CutDiscretizer
from rsbool.estimators.selector import ReductSelector

__all__ = ["CutDiscretizer", "CutTableClassifier", "ReductSelector", "RuleClassifier"]
