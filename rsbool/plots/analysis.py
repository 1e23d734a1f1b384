"""Pictures of one table."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from rsbool.approximation.regions import Approximation, beta_sweep
from rsbool.arguments import checked
from rsbool.arrays import Floats
from rsbool.cuts.cut_set import CutSet, CutsLike
from rsbool.cuts.result import CutResult
from rsbool.discernibility.matrix import Source, as_matrix
from rsbool.errors import InputError
from rsbool.plots.canvas import Axes, MaxNLocator, axes, mark_times, plain
from rsbool.search.result import Result
from rsbool.table.decision_table import DecisionTable
from rsbool.table.names import Names, positions

MOST_POINTS = 20_000
MOST_BARS = 40
_MARKERS = "os^Dv<>PX*"


def _scatter(ax: Axes, table: DecisionTable, names: Sequence[str], groups: dict[Any, Any]) -> None:
    """Symbols stand at their positions, spread out a little so that equal objects can be seen."""
    random, places = np.random.default_rng(0), []
    for a, axis in zip(
        positions(table.names, names, "attribute"), (ax.xaxis, ax.yaxis), strict=False
    ):
        attribute, codes = table.attributes[a], table.codes[a]
        axis.set_label_text(plain(attribute.name))
        place: Floats = codes + random.uniform(-0.25, 0.25, len(table))
        if attribute.numeric:
            place = np.append(attribute.values.astype(float), np.nan)[codes]
            if attribute.time:
                mark_times(axis, attribute.time)
        elif attribute.code_count <= 20:
            labels = [*map(plain, attribute.values), "?"][: attribute.code_count]
            axis.set_ticks(range(len(labels)), labels)
        places.append(place)
    if len(places) == 1:
        places.append(random.random(len(table)))
        ax.set_yticks([])
    shown = random.random(len(table)) < MOST_POINTS / len(table)
    handles = [
        ax.scatter(
            places[0][members & shown],
            places[1][members & shown],
            s=16,
            alpha=0.75,
            marker=_MARKERS[i % len(_MARKERS)],
        )
        for i, members in enumerate(groups.values())
    ]
    if 1 < len(groups) <= 12:
        ax.legend(
            handles,
            list(map(plain, groups)),
            fontsize="small",
            loc="upper left",
            bbox_to_anchor=(1, 1),
        )


def _two_of(table: DecisionTable, attributes: Names) -> list[str]:
    names = [table.names[a] for a in positions(table.names, attributes, "attribute")]
    if not 1 <= len(names) <= 2:
        raise InputError(f"a picture shows one or two attributes; got {len(names)}")
    return names


def _most_cut(table: DecisionTable, cut_sets: Iterable[CutSet]) -> list[str]:
    counts = Counter(cut.attribute for cut_set in cut_sets for cut in cut_set)
    chosen = sorted(table.names, key=lambda name: -counts[name])[:2]
    return [name for name in table.names if name in chosen]


@checked
def cuts(
    table: Source, cuts: CutsLike, attributes: Names | None = None, ax: Axes | None = None
) -> Axes:
    """The objects and cuts on two attributes: by default those with most cuts."""
    ax, table = axes(ax), as_matrix(table).table
    cut_set = CutSet(cuts)
    given = _most_cut(table, [cut_set]) if attributes is None else attributes
    names = _two_of(table, given)
    labels = table.decision.values if table.decision else [""]
    _scatter(ax, table, names, {label: table.classes == code for code, label in enumerate(labels)})
    for name, line in zip(names, (ax.axvline, ax.axhline), strict=False):
        for value in cut_set[name]:
            line(value, color="black", linewidth=0.9)
    elsewhere = len(cut_set) - sum(len(cut_set[name]) for name in names)
    title = (
        f"{cuts.method}: {len(cut_set)} cuts, {cuts.status}"
        if isinstance(cuts, CutResult)
        else f"{len(cut_set)} cuts"
    )
    ax.set_title(
        plain(title) + f" ({elsewhere} on other attributes)" * bool(elsewhere), fontsize="medium"
    )
    return ax


@checked
def cuts_side_by_side(
    table: Source,
    results: Sequence[CutResult],
    attributes: Names | None = None,
    ax: Iterable[Axes] | None = None,
) -> Sequence[Axes]:
    """MD beside the optimum, or any results, on the same two attributes."""
    if ax is None:
        from matplotlib import pyplot

        size = (5.5 * len(results), 4.5)
        ax = list(
            pyplot.subplots(1, len(results), figsize=size, layout="constrained", squeeze=False)[1][
                0
            ]
        )
    if attributes is None:
        attributes = _most_cut(as_matrix(table).table, (result.cuts for result in results))
    return [
        cuts(table, result, attributes, panel) for result, panel in zip(results, ax, strict=True)
    ]


@checked
def progress(result: Result, ax: Axes | None = None) -> Axes:
    """The best size and the lower bound of a search, against time."""
    ax = axes(ax)
    seconds, costs, bounds = zip(
        *result.history, (result.seconds, result.cost, result.lower_bound), strict=True
    )
    ax.step(seconds, costs, where="post", label="best answer")
    ax.step(seconds, bounds, where="post", label="lower bound", linestyle="--")
    ax.fill_between(seconds, bounds, costs, step="post", alpha=0.12)
    ax.set(xscale="log", xlabel="seconds", ylabel="size" if result.cost == result.size else "cost")
    ax.yaxis.set_major_locator(MaxNLocator(integer=True))
    ax.legend()
    return ax


@checked
def regions(
    approximation: Approximation, attributes: Names | None = None, ax: Axes | None = None
) -> Axes:
    """The objects of the three regions, on two attributes: by default the approximation's first."""
    ax, space = axes(ax), approximation.space
    lower, upper = approximation.lower_mask, approximation.upper_mask
    masks = {"positive": lower, "boundary": upper & ~lower, "negative": ~upper}
    given = (space.names or space.table.names)[:2] if attributes is None else attributes
    names = _two_of(space.table, given)
    _scatter(
        ax, space.table, names, {f"{name} ({mask.sum():,})": mask for name, mask in masks.items()}
    )
    ax.set_title(
        f"accuracy {approximation.accuracy:.3g} at β = {float(space.beta):.3g}", fontsize="medium"
    )
    return ax


@checked
def quality_against_beta(
    table: Source, attributes: Names | None = None, ax: Axes | None = None
) -> Axes:
    ax, sweep = axes(ax), beta_sweep(table, attributes)
    ax.stairs(sweep["quality"], [0.5, *sweep["beta"]], baseline=None, linewidth=2)
    ax.set(xlabel="β", ylabel="quality of classification", ylim=(-0.02, 1.02))
    return ax


@checked
def attribute_frequency(reducts: Iterable[Iterable[str]], ax: Axes | None = None) -> Axes:
    """The share of some reducts that holds each attribute."""
    counts: Counter[str] = Counter()
    total = 0
    for reduct in reducts:
        counts.update(reduct)
        total += 1
    return attribute_shares(counts, total, ax)


@checked
def attribute_shares(counts: Counter[str], total: int, ax: Axes | None = None) -> Axes:
    ax, shown = axes(ax), counts.most_common(MOST_BARS)[::-1]
    ax.barh([plain(name) for name, _ in shown], [times / total for _, times in shown])
    ax.set(xlabel=f"share of {total:,} answers that use it", xlim=(0, 1))
    return ax
