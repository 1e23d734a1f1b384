"""Pictures of a study. Each takes a `Comparison` or its frame."""

from typing import Any, cast

import numpy as np
import pandas as pd

from rsbool.plots.canvas import Axes, Figure, MaxNLocator, axes, new_axes, plain


def _valid(study: Any, problem: str) -> pd.DataFrame:
    """The best size and bound of each method over the seeds."""
    frame = study if isinstance(study, pd.DataFrame) else study.to_frame()
    frame = frame[(frame["problem"] == problem) & frame["status"].isin(["optimal", "feasible"])]
    groups = frame.groupby(["table", "s", "method"], sort=False, dropna=False)
    best: pd.DataFrame = groups.agg({"size": "min", "lower_bound": "max"}).astype(float)
    return best.reset_index()


def sizes(study: Any, problem: str = "cuts", ax: Axes | None = None) -> Axes:
    """Each method's size for each table. A tick marks the lower bound of an unproven search."""
    ax, frame = axes(ax), _valid(study, problem)
    several = frame.groupby("table")["s"].transform("nunique") > 1
    frame["case"] = frame["table"] + (", s = " + frame["s"].astype(str)).where(several, "")
    cases, methods = list(frame["case"].unique()), list(frame["method"].unique())
    for position, method in enumerate(methods):
        own, height = frame[frame["method"] == method], 0.8 / len(methods)
        places = own["case"].map(cases.index) - 0.4 + height * (position + 0.5)
        bars = ax.barh(places, own["size"], height, label=plain(method))
        ax.bar_label(bars, padding=2, fontsize="x-small")
        gap = own["lower_bound"] < own["size"]
        if method == "exact" and gap.any():
            ax.scatter(
                own["lower_bound"][gap],
                places[gap],
                marker="|",
                color="black",
                zorder=3,
                label="lower bound",
            )
    ax.set_yticks(range(len(cases)), list(map(plain, cases)))
    ax.set(xlabel="cuts" if problem == "cuts" else "attributes", ylim=(len(cases) - 0.4, -0.6))
    ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    if methods:
        ax.legend(fontsize="small")
    return ax


def size_against_s(study: Any, ax: Axes | None = None) -> Axes:
    """The number of cuts against s. The shaded band is where an unproven optimum lies."""
    ax, frame = axes(ax), _valid(study, "cuts").sort_values("s", kind="stable")
    for (table, method), own in frame.groupby(["table", "method"], sort=False):
        label = plain(method if frame["table"].nunique() == 1 else f"{table}, {method}")
        s = own["s"].astype(int)
        (line,) = ax.plot(
            s, own["size"], "o-" if method == "exact" else "s--", label=label, markersize=4
        )
        if method == "exact":
            ax.fill_between(s, own["lower_bound"], own["size"], color=line.get_color(), alpha=0.15)
    ax.set(xlabel="s", ylabel="cuts")
    ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    ax.legend(fontsize="small")
    return ax


def performance_profile(study: Any, problem: str = "cuts", ax: Axes | None = None) -> Axes:
    """For each method, the share of the cases on which it is within a factor of the best size."""
    ax, frame = axes(ax), _valid(study, problem)
    cases = frame.groupby(["table", "s"], dropna=False)
    frame["ratio"] = frame["size"].clip(lower=1) / cases["size"].transform("min").clip(lower=1)
    end = 1.05 * max([1, *frame["ratio"]])
    for method, own in frame.groupby("method", sort=False):
        factors = np.unique([1, *own["ratio"], end])
        within = np.searchsorted(np.sort(own["ratio"]), factors, side="right") / cases.ngroups
        ax.step(factors, within, where="post", label=plain(method))
    ax.set(xlabel="size / best size", ylabel="share of cases", ylim=(-0.02, 1.02))
    if len(frame):
        ax.legend()
    return ax


def of_study(study: Any) -> Figure:
    """Sizes, against s if that varies, beside the performance profile."""
    left, right = new_axes(2)
    cuts = _valid(study, "cuts")
    problem = "cuts" if len(cuts) else "reduct"
    if (cuts.groupby("table")["s"].nunique() > 1).any() and cuts["table"].nunique() <= 4:
        size_against_s(study, left)
    else:
        sizes(study, problem, left)
    performance_profile(study, problem, right)
    figure: Any = left.figure
    figure.set_figheight(min(max(4.5, 0.3 * len(left.get_yticks())), 30))
    return cast(Figure, figure)
