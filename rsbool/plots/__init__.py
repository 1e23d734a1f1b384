"""Pictures, with matplotlib. Most functions take an `ax` to draw on, and return it."""

from rsbool.plots.analysis import (
    attribute_frequency,
    attribute_shares,
    cuts,
    cuts_side_by_side,
    progress,
    quality_against_beta,
    regions,
)
from rsbool.plots.canvas import new_axes, save
from rsbool.plots.errors import front
from rsbool.plots.studies import of_study, performance_profile, size_against_s, sizes

__all__ = [
    "attribute_frequency",
    "attribute_shares",
    "cuts",
    "cuts_side_by_side",
    "front",
    "new_axes",
    "of_study",
    "performance_profile",
    "progress",
    "quality_against_beta",
    "regions",
    "save",
    "size_against_s",
    "sizes",
]
