"""Pictures of a study. Each takes a `Comparison` or its frame."""

from typing import Any, cast

import numpy as np
import pandas as pd

from rsbool.arguments import checked
from rsbool.choices import Problem
from rsbool.plots.canvas import Axes, Figure, MaxNLocator, axes, new_axes, plain
from rsbool.study.comparison import Comparison

Study = Comparison | pd.DataFrame


def _valid(study: Study, problem: Problem) -> pd.DataFrame:
    """Each method's mean, least and greatest size over the seeds, and its best bound."""
    frame = study if isinstance(study, pd.DataFrame) else study.to_frame()
    frame = frame[(frame["problem"] == problem) & frame["status"].isin(["optimal", "feasible"])]
    groups = frame.groupby(["table", "s", "method"], sort=False, dropna=False)
    summary: pd.DataFrame = groups.agg(
        size=("size", "mean"),
        least=("size", "min"),
        most=("size", "max"),
        seeds=("size", "count"),
        lower_bound=("lower_bound", "max"),
    )
    return summary.astype(float).reset_index()


def _over_seeds(label: str, frame: pd.DataFrame, spread: str = "") -> str:
    return f"{label} (mean{spread} over the seeds)" if (frame["seeds"] > 1).any() else label


@checked
def sizes(study: Study, problem: Problem = "cuts", ax: Axes | None = None) -> Axes:
    """Draw a bar for each method's size on each table of a study.

    A tick marks the lower bound of an unproven search. With several seeds a bar is their mean,
    and whiskers are their range.

    Parameters
    ----------
    $study
    $problem
    $ax

    Returns
    -------
    $drawn

    Examples
    --------
    >>> ax = rb.plots.sizes(rb.compare(rb.load_example("iris"), problems="cuts"))
    >>> [float(bar.get_width()) for bar in ax.patches]
    [7.0, 6.0]
    """
    ax, frame = axes(ax), _valid(study, problem)
    several = frame.groupby("table")["s"].transform("nunique") > 1
    frame["case"] = frame["table"] + (", s = " + frame["s"].astype(str)).where(several, "")
    cases, methods = list(frame["case"].unique()), list(frame["method"].unique())
    for position, method in enumerate(methods):
        rows, height = frame[frame["method"] == method], 0.8 / len(methods)
        places = rows["case"].map(cases.index) - 0.4 + height * (position + 0.5)
        spread = np.array([rows["size"] - rows["least"], rows["most"] - rows["size"]])
        whiskers = spread.tolist() if spread.any() else None  # matplotlib 3.8 warns of 2 x 1 arrays
        bars = ax.barh(places, rows["size"], height, xerr=whiskers, label=plain(method))
        ax.bar_label(bars, fmt=lambda size: f"{round(size, 1):g}", padding=2, fontsize="x-small")
        gap = rows["lower_bound"] < rows["least"]
        if method == "exact" and gap.any():
            ax.scatter(
                rows["lower_bound"][gap],
                places[gap],
                marker="|",
                color="black",
                zorder=3,
                label="lower bound",
            )
    ax.set_yticks(range(len(cases)), list(map(plain, cases)))
    counted = _over_seeds("cuts" if problem == "cuts" else "attributes", frame, " and range")
    ax.set(xlabel=counted, ylim=(len(cases) - 0.4, -0.6))
    ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    if methods:
        ax.legend(fontsize="small")
    return ax


@checked
def size_against_s(study: Study, ax: Axes | None = None) -> Axes:
    """Draw the number of cuts against s, for each method of a study.

    A shaded band shows where an unproven optimum lies.

    Parameters
    ----------
    $study
    $ax

    Returns
    -------
    $drawn

    Examples
    --------
    >>> study = rb.compare(rb.load_example("nguyen"), s="all", methods="exact", problems="cuts")
    >>> rb.plots.size_against_s(study).lines[0].get_ydata().tolist()
    [14.0, 8.0, 4.0]
    """
    ax, frame = axes(ax), _valid(study, "cuts").sort_values("s", kind="stable")
    for (table, method), rows in frame.groupby(["table", "method"], sort=False):
        label = plain(method if frame["table"].nunique() == 1 else f"{table}, {method}")
        s = rows["s"].astype(int)
        (line,) = ax.plot(
            s, rows["size"], "o-" if method == "exact" else "s--", label=label, markersize=4
        )
        if method == "exact":
            ax.fill_between(
                s, rows["lower_bound"], rows["least"], color=line.get_color(), alpha=0.15
            )
    ax.set(xlabel="s", ylabel=_over_seeds("cuts", frame))
    ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    ax.legend(fontsize="small")
    return ax


@checked
def performance_profile(study: Study, problem: Problem = "cuts", ax: Axes | None = None) -> Axes:
    """Draw how often each method of a study is within a factor of the best size.

    A case is a table with a value of s.

    Parameters
    ----------
    $study
    $problem
    $ax

    Returns
    -------
    $drawn

    Examples
    --------
    >>> study = rb.compare(rb.load_example("nguyen"), s="all", problems="cuts")
    >>> [line.get_label() for line in rb.plots.performance_profile(study).lines]
    ['md', 'exact']
    """
    ax, frame = axes(ax), _valid(study, problem)
    cases = frame.groupby(["table", "s"], dropna=False)
    frame["ratio"] = frame["size"].clip(lower=1) / cases["least"].transform("min").clip(lower=1)
    end = 1.05 * max([1, *frame["ratio"]])
    for method, rows in frame.groupby("method", sort=False):
        factors = np.unique([1, *rows["ratio"], end])
        within = np.searchsorted(np.sort(rows["ratio"]), factors, side="right") / cases.ngroups
        ax.step(factors, within, where="post", label=plain(method))
    ax.set(
        xlabel=_over_seeds("size / best size", frame), ylabel="share of cases", ylim=(-0.02, 1.02)
    )
    if len(frame):
        ax.legend()
    return ax


@checked
def of_study(study: Study) -> Figure:
    """Draw a study's sizes beside its performance profile.

    It shows the cuts if the study has any, and else the reducts. Sizes are drawn against s if
    that varies and there are at most four tables.

    Parameters
    ----------
    $study

    Returns
    -------
    matplotlib Figure
        One that opens no window.

    Examples
    --------
    >>> figure = rb.plots.of_study(rb.compare(rb.load_example("nguyen"), s="all"))
    >>> [ax.get_xlabel() for ax in figure.axes]
    ['s', 'size / best size']
    """
    left, right = new_axes(2)
    cuts = _valid(study, "cuts")
    problem: Problem = "cuts" if len(cuts) else "reduct"
    if (cuts.groupby("table")["s"].nunique() > 1).any() and cuts["table"].nunique() <= 4:
        size_against_s(study, left)
    else:
        sizes(study, problem, left)
    performance_profile(study, problem, right)
    figure: Any = left.figure
    figure.set_figheight(min(max(4.5, 0.3 * len(left.get_yticks())), 30))
    return cast(Figure, figure)
