"""A study as a paper reports it: tables against methods, and tests between the methods."""

from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from rsbool.arguments import checked
from rsbool.atomic import FilePath, write_bytes
from rsbool.choices import Measure, Problem
from rsbool.docstrings import documented
from rsbool.io.exports import latex_table, latex_text, markdown_table
from rsbool.io.formats.delimited import csv_text
from rsbool.io.saved import check_extension
from rsbool.notebook import card
from rsbool.wording import aligned

Lines = list[list[Any]]
_PAIR_COLUMNS = ["method", "against", "wins", "ties", "losses", "p", "p_holm"]
_DIGITS = 12  # so that equal means tie


@documented
@dataclass(frozen=True, eq=False, repr=False)
class Summary:
    """One measure of a study by case and method, from `Comparison.summary`.

    A case is a table with a value of s. The cases of one table are not independent, so the tests
    take their mean, and each table counts once.

    Attributes
    ----------
    measure, problem : str
        What is summarised. Higher is better for "accuracy", and lower for the others.
    mean, spread : DataFrame
        The mean and the sample standard deviation over the seeds, with a row for each case and a
        column for each method. `to_frame` gives the first. An answer that is not valid has only
        an accuracy.
    unproven : DataFrame of bool
        Likewise, where an exact search was stopped.
    pairs : DataFrame
        For each two methods: in how many cases the first `wins`, `ties` and `losses`; the
        two-sided `p` of Wilcoxon's signed-rank test; and `p_holm`, corrected for all the pairs.
    ranks : Series
        Each method's mean rank, 1 being best, on the tables that all have answered.
    friedman : float
        The p of Friedman's test on those; NaN for under three methods or two tables.

    Examples
    --------
    >>> tables = map(rb.load_example, ["iris", "wine", "newthyroid"])
    >>> summary = rb.compare(tables, problems="cuts").summary()
    >>> summary.mean["exact"].tolist()
    [6.0, 5.0, 7.0]
    >>> summary.pairs
      method against  wins  ties  losses     p  p_holm
    0     md   exact     0     0       3  0.25    0.25
    """

    measure: Measure
    problem: Problem
    mean: pd.DataFrame
    spread: pd.DataFrame
    unproven: pd.DataFrame
    pairs: pd.DataFrame
    ranks: "pd.Series[float]"
    friedman: float

    @classmethod
    def of(cls, trials: pd.DataFrame, measure: Measure, problem: Problem) -> "Summary":
        """The trials are those of this problem."""
        from scipy import stats

        counts = trials["status"].isin(["optimal", "feasible"]) | (measure == "accuracy")
        trials = trials.assign(
            value=trials[measure].astype(float).where(counts),
            unproven=(trials["method"] == "exact") & (trials["status"] == "feasible"),
        )
        case = ["table", "s"] if problem == "cuts" else ["table"]
        trials = trials[trials["status"] != "skipped"]
        cells = trials.groupby([*case, "method"], sort=False)
        order = {
            "index": trials.set_index(case).index.unique(),
            "columns": trials["method"].unique(),
        }
        mean, spread, unproven = (
            column.unstack("method").reindex(**order)
            for column in (cells["value"].mean(), cells["value"].std(), cells["unproven"].any())
        )
        lower_is_better = (-mean if measure == "accuracy" else mean).round(_DIGITS)
        by_table = lower_is_better.dropna().groupby(level="table").mean().round(_DIGITS)
        friedman = np.nan
        if by_table.shape[0] > 1 and by_table.shape[1] > 2:
            all_tie = (by_table.nunique(axis=1) == 1).all()
            friedman = 1 if all_tie else stats.friedmanchisquare(*by_table.to_numpy().T).pvalue
        ranks, pairs = by_table.rank(axis=1).mean(), _pairs(lower_is_better)
        return cls(measure, problem, mean, spread, unproven.eq(True), pairs, ranks, float(friedman))

    def to_frame(self) -> pd.DataFrame:
        return self.mean

    @property
    def title(self) -> str:
        seeds = ", mean ± standard deviation over the seeds" * bool(
            self.spread.gt(0).any(axis=None)
        )
        return f"{self.measure.capitalize()} for the problem {self.problem!r}{seeds}"

    @property
    def blocks(self) -> list[Lines]:
        """The table and the tests, each with its head."""
        digits = {"accuracy": ".3f", "seconds": ".3g"}.get(self.measure, ".6g")

        def cell(mean: float, spread: float, unproven: bool) -> str:
            text = (
                "-"
                if np.isnan(mean)
                else format(round(mean, 1) if spread > 0 and digits == ".6g" else mean, digits)
            )
            return (
                text
                + f" ± {spread:{'.3f' if digits == '.3f' else '.2g'}}" * (spread > 0)
                + "*" * unproven
            )

        table: Lines = [[*self.mean.index.names, *self.mean.columns]]
        for case, *rows in zip(
            self.mean.index,
            *(f.to_numpy().tolist() for f in (self.mean, self.spread, self.unproven)),
            strict=True,
        ):
            table.append([*(case if isinstance(case, tuple) else [case]), *map(cell, *rows)])
        ranks = ["-" if np.isnan(rank) else f"{rank:.2f}" for rank in self.ranks]
        table.append(["mean rank", *[""] * (self.mean.index.nlevels - 1), *ranks])
        tests: Lines = [[*_PAIR_COLUMNS[:5], "Wilcoxon p", "Holm p"]]
        tests += [[*row[:5], *map(_p, row[5:])] for row in self.pairs.itertuples(index=False)]
        return [table, *[tests] * (len(tests) > 1)]

    @property
    def notes(self) -> tuple[str, ...]:
        notes = ["* not proven optimal"] * bool(self.unproven.any(axis=None))
        return (
            *notes,
            *[f"Friedman's test: p = {_p(self.friedman)}"] * (not np.isnan(self.friedman)),
        )

    def text(self, suffix: str = ".txt") -> str:
        if suffix == ".tex":
            notes = [latex_text(note) + "\n" for note in self.notes]
            return "\n".join(
                [f"% {self.title.replace('±', '+-')}", *map(latex_table, self.blocks), *notes]
            )
        if suffix == ".md":
            notes = [note.replace("*", r"\*") + "\n" for note in self.notes]
            return "\n".join([f"{self.title}\n", *map(markdown_table, self.blocks), *notes])
        return "\n\n".join([self.title, *map(aligned, self.blocks), *self.notes]) + "\n"

    @checked
    def save(self, path: FilePath) -> None:
        """Save the table and the tests.

        Parameters
        ----------
        path : str or path
            Its extension is .tex, .md or .txt (or none); or .csv, for the table alone.

        Examples
        --------
        >>> from pathlib import Path
        >>> rb.compare(rb.load_example("iris"), problems="cuts").summary().save("sizes.tex")
        >>> Path("sizes.tex").read_text().splitlines()[5]
        'iris & 4 & 7 & 6 \\\\\\\\'
        """
        suffix = check_extension(path, (".tex", ".md", ".txt", ".csv"))
        write_bytes(
            path, (csv_text(self.blocks[0]) if suffix == ".csv" else self.text(suffix)).encode()
        )

    def __repr__(self) -> str:
        return self.text().rstrip()

    def _repr_html_(self) -> str:
        table, *tests = (pd.DataFrame(body, columns=head) for head, *body in self.blocks)
        cards = [card(self.title, table, () if tests else self.notes, index=False, whole=True)]
        return "".join(
            [*cards, *(card("Tests", one, self.notes, index=False, whole=True) for one in tests)]
        )


def _p(value: float) -> str:
    return "-" if np.isnan(value) else f"{value:.2g}"


def _pairs(lower_is_better: pd.DataFrame) -> pd.DataFrame:
    from scipy import stats

    rows = []
    for one, other in combinations(lower_is_better.columns, 2):
        ahead = (lower_is_better[other] - lower_is_better[one]).dropna()
        by_table = ahead.groupby(level="table").mean().round(_DIGITS)
        differing = by_table[by_table != 0]
        p = (
            np.nan
            if by_table.empty
            else stats.wilcoxon(differing).pvalue
            if len(differing) > 1
            else 1
        )
        rows.append(
            (one, other, (ahead > 0).sum(), (ahead == 0).sum(), (ahead < 0).sum(), float(p))
        )
    pairs = pd.DataFrame(rows, columns=_PAIR_COLUMNS[:-1])
    ascending = pairs["p"].dropna().sort_values(kind="stable")
    holm = (ascending * np.arange(len(ascending), 0, -1)).astype(float).cummax().clip(upper=1)
    return pairs.assign(p_holm=holm)
