"""How much the decision depends on attributes."""

from itertools import combinations

import numpy as np
import pandas as pd

from rsbool.approximation.space import Beta, Space, space_of
from rsbool.arguments import checked
from rsbool.discernibility.matrix import Source
from rsbool.errors import TooLargeError
from rsbool.table.names import Names

MOST_ATTRIBUTES_FOR_SUBSETS = 16


@checked
def dependency(table: Source, attributes: Names | None = None, *, beta: Beta = None) -> float:
    """The share of the objects in the lower approximation of some class."""
    space = space_of(table, attributes, beta)
    return space.positive_size / len(space.table)


def sizes_without_each(space: Space) -> list[int]:
    """The size of the positive region when each attribute in turn is left out."""
    return [smaller.positive_size for smaller in space.without_each()]


@checked
def significance(
    table: Source, attributes: Names | None = None, *, beta: Beta = None
) -> "pd.Series[float]":
    """For each attribute, the share of the dependency that is lost without it.

    It can be negative for beta < 1, and is NaN where the dependency is 0.
    """
    space = space_of(table, attributes, beta)
    whole = space.positive_size or np.nan
    shares = (whole - np.array(sizes_without_each(space))) / whole
    return pd.Series(shares, list(space.names), float, "significance")


@checked
def is_independent(table: Source, attributes: Names | None = None, *, beta: Beta = None) -> bool:
    """Whether no proper subset of the attributes has the same dependency."""
    space = space_of(table, attributes, beta)
    if space.table.decision is None:  # then the attributes are held to their elementary sets
        pairs = space.mixed_pairs
        return all(smaller.mixed_pairs > pairs for smaller in space.without_each())
    whole = space.positive_size
    if whole in sizes_without_each(space):
        return False
    if space.beta == 1:
        return True
    if len(space.rows) > MOST_ATTRIBUTES_FOR_SUBSETS:
        raise TooLargeError(
            f"with beta < 1 the dependency is not monotone, so all 2**{len(space.rows)} subsets "
            f"would have to be tried; the limit is {MOST_ATTRIBUTES_FOR_SUBSETS} attributes"
        )
    return all(
        space.on(subset).positive_size != whole
        for size in range(len(space.rows) - 1)
        for subset in combinations(space.rows, size)
    )
