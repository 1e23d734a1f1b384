"""The exact engines by name, and what each supports."""

from collections.abc import Callable
from typing import NamedTuple

from rsbool.boolean.effort import Steps
from rsbool.boolean.engines import maxsat, portfolio
from rsbool.boolean.engines.branch import search as branch
from rsbool.boolean.engines.branch.search import Workers
from rsbool.boolean.presolve import Part
from rsbool.choices import Engine


class ExactEngine(NamedTuple):
    search: Callable[[Part, Workers], Steps]  # raises a part's bound until it is settled
    parallel: bool  # whether it shares its work among the workers


ENGINES: dict[Engine, ExactEngine] = {
    "auto": ExactEngine(portfolio.search, parallel=True),
    "maxsat": ExactEngine(lambda part, _: maxsat.search(part), parallel=False),
    "branch": ExactEngine(branch.search, parallel=True),
}
