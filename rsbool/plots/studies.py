"""Pictures of a study. Each takes a `Comparison` or its frame."""

from typing import Any, cast

import numpy as np
import pandas as pd

from rsbool.arguments import checked
from rsbool.choices import Problem
from rsbool.plots.canvas import Axes, Figure, Line2D, MaxNLocator, axes, plain
from rsbool.study.comparison import Comparison

BAR = 0.125  # inches
MOST_INCHES = 60
_MARKERS = "so^Dv<>PX*"
MOST_PANELS = 12
PANELS_IN_A_ROW = 4

Study = Comparison | pd.DataFrame


def _valid(study: Study, problem: Problem) -> pd.DataFrame:
    """Each method's mean, least and greatest size over the seeds, and its best bound."""
    frame = study if isinstance(study, pd.DataFrame) else study.to_frame()
    asked: Any = (
        frame["s"].astype(str)
        if isinstance(study, pd.DataFrame)
        else [r.s_asked for r in study.rows]
    )
    of_one_size = isinstance(study, Comparison) and study.settings.size is not None
    frame = frame.assign(asked=asked, size=frame["errors" if of_one_size else "size"])
    frame = frame[(frame["problem"] == problem) & frame["status"].isin(["optimal", "feasible"])]
    groups = frame.groupby(["table", "s", "method"], sort=False, dropna=False)
    summary: pd.DataFrame = groups.agg(
        size=("size", "mean"),
        least=("size", "min"),
        most=("size", "max"),
        seeds=("size", "count"),
        lower_bound=("lower_bound", "max"),
    )
    counted = "errors" if of_one_size else "cuts" if problem == "cuts" else "attributes"
    return (
        summary.astype(float).assign(asked=groups["asked"].first(), counted=counted).reset_index()
    )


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
    frame = _valid(study, problem)
    drawn = axes(ax)
    if ax is None:
        cast(Figure, drawn.figure).set_figheight(_height(frame))
    _bars(drawn, frame, list(frame["method"].unique()))
    if len(frame):
        drawn.legend(fontsize="small", loc="upper left", bbox_to_anchor=(1, 1))
    return drawn


def _height(frame: pd.DataFrame) -> float:
    """In inches, so that the number at each bar has room."""
    cases = frame.groupby(["table", "s"], dropna=False).ngroups
    return min(max(4.5, 1.3 + BAR * cases * (frame["method"].nunique() + 1.5)), MOST_INCHES)


def _bars(ax: Axes, frame: pd.DataFrame, methods: list[str]) -> None:
    asked = frame["asked"].dropna().unique()
    one_s = len(asked) == 1 or frame["s"].isna().all()
    case = frame["table"] + ("" if one_s else ", s = " + frame["s"].astype(str))
    cases, height = list(case.unique()), 1 / (len(methods) + 1.5)
    room = (
        ax.get_position().height
        * cast(Figure, ax.figure).get_figheight()
        * height
        / (len(cases) or 1)
    )
    for method, rows in frame.groupby("method", sort=False):
        position = methods.index(str(method))
        places = case[rows.index].map(cases.index) + height * (position - (len(methods) - 1) / 2)
        spread = np.array([rows["size"] - rows["least"], rows["most"] - rows["size"]])
        whiskers = spread.tolist() if spread.any() else None  # matplotlib 3.8 warns of 2 x 1 arrays
        bars = ax.barh(
            places, rows["size"], height, xerr=whiskers, color=f"C{position}", label=plain(method)
        )
        if room > 0.7 * BAR:
            ax.bar_label(
                bars, fmt=lambda size: f"{round(size, 1):g}", padding=2, fontsize="x-small"
            )
        gap = rows["lower_bound"] < rows["least"]
        if method == "exact" and gap.any():
            bounds = rows["lower_bound"][gap]
            ax.scatter(
                bounds, places[gap], marker="|", color="black", zorder=3, label="lower bound"
            )
    ax.set_yticks(range(len(cases)), list(map(plain, cases)))
    ax.set(
        xlabel=_over_seeds(_counted(frame), frame, " and range"),
        ylim=(max(len(cases), 1) - 0.5, -0.5),
    )
    ax.set_title(f"s = {asked[0]}" if one_s and frame["s"].notna().any() else "", fontsize="medium")
    ax.margins(x=0.12)
    ax.xaxis.set_major_locator(MaxNLocator(6, integer=True))


def _counted(frame: pd.DataFrame) -> str:
    return str(next(iter(frame["counted"]), "size"))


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
    frame = _valid(study, "cuts")
    return _lines(axes(ax), frame, list(frame["method"].unique()))


def _lines(ax: Axes, frame: pd.DataFrame, methods: list[str]) -> Axes:
    tables, frame = list(frame["table"].unique()), frame.sort_values("s", kind="stable")
    for (table, method), rows in frame.groupby(["table", "method"], sort=False):
        label = plain(method if frame["table"].nunique() == 1 else f"{table}, {method}")
        s = rows["s"].astype(int)
        style = _MARKERS[methods.index(str(method)) % len(_MARKERS)] + (
            "-" if method == "exact" else "--"
        )
        color = f"C{tables.index(table) if len(tables) > 1 else methods.index(str(method))}"
        (line,) = ax.plot(s, rows["size"], style, color=color, label=label, markersize=4)
        if method == "exact":
            ax.fill_between(
                s, rows["lower_bound"], rows["least"], color=line.get_color(), alpha=0.15
            )
    ax.set(xlabel="s", ylabel=_over_seeds("cuts", frame))
    ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    if len(ax.lines) <= MOST_PANELS // 2:
        ax.legend(fontsize="small")
        return ax
    # A colour for each table and a mark for each method keep the legend short.
    keys = [Line2D([], [], color=f"C{number}") for number in range(len(tables) * (len(tables) > 1))]
    keys += [
        Line2D(
            [],
            [],
            color="gray" if keys else f"C{number}",
            marker=_MARKERS[number % len(_MARKERS)],
            linestyle="",
        )
        for number in range(len(methods))
    ]
    names = [*tables * (len(tables) > 1), *methods]
    ax.legend(
        keys, list(map(plain, names)), fontsize="small", loc="upper left", bbox_to_anchor=(1, 1)
    )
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
    for number, (method, rows) in enumerate(frame.groupby("method", sort=False)):
        factors = np.unique([1, *rows["ratio"], end])
        within = np.searchsorted(np.sort(rows["ratio"]), factors, side="right") / cases.ngroups
        ax.step(factors, within, where="post", color=f"C{number}", label=plain(method))
    ax.set(
        xlabel=_over_seeds("size / best size", frame), ylabel="share of cases", ylim=(-0.02, 1.02)
    )
    if len(frame):
        ax.legend(fontsize="small", loc="lower right")
    return ax


@checked
def of_study(study: Study) -> Figure:
    """Draw a study's sizes beside its performance profile.

    It shows the cuts if the study has any, and else the reducts. Each value of s gets a panel of
    bars. One table, or over four values, are drawn against s instead, with a panel for each table.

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
    problem: Problem = "cuts" if len(_valid(study, "cuts")) else "reduct"
    frame = _valid(study, problem)
    most_s, methods = (
        max(frame.groupby("table")["s"].nunique(), default=0),
        list(frame["method"].unique()),
    )
    against_s = most_s > (1 if frame["table"].nunique() == 1 else PANELS_IN_A_ROW)
    by = "table" if against_s else "asked"
    apart = frame[by].nunique() <= (MOST_PANELS if against_s else PANELS_IN_A_ROW)
    parts = [rows for _, rows in frame.groupby(by, sort=False, dropna=False)] if apart else []
    parts = parts or [frame]
    columns = min(len(parts) + 1, PANELS_IN_A_ROW + (not against_s))
    rows = -(-(len(parts) + 1) // columns)
    height = 4 * rows if against_s else max(map(_height, parts))
    figure = Figure((max(11.5, 3.8 * columns), height), layout="constrained")
    *panels, last = (
        figure.add_subplot(rows, columns, 1 + place) for place in range(len(parts) + 1)
    )
    for panel, part in zip(panels, parts, strict=True):
        if against_s:
            _lines(panel, part, methods)
            panel.set_title(plain(part["table"].iloc[0]) * apart, fontsize="medium")
        else:
            _bars(panel, part, methods)
    performance_profile(study, problem, last).set_box_aspect(1)
    last.set_anchor("N")
    keys = {
        label: key
        for panel in panels
        for key, label in zip(*panel.get_legend_handles_labels(), strict=True)
    }
    if keys and not against_s:
        last.legend().remove()  # the figure's has the same colours
        figure.legend(keys.values(), keys, loc="outside upper center", ncols=min(len(keys), 8))
    return figure
