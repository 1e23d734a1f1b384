"""The rows of a study, as a frame, as text and as files."""

import platform
from dataclasses import dataclass
from functools import cached_property
from html import escape
from importlib.metadata import version
from io import StringIO
from typing import Any

import pandas as pd

import rsbool
from rsbool.arguments import checked
from rsbool.cuts.result import CutResult
from rsbool.io.exports import latex_table, markdown_table
from rsbool.io.files import FilePath, write_bytes
from rsbool.io.formats.delimited import csv_text
from rsbool.io.results import as_json
from rsbool.io.saved import check_extension
from rsbool.notebook import card
from rsbool.search.result import Status
from rsbool.study.trials import Row, StudySettings
from rsbool.wording import aligned

COLUMNS = [
    *("table", "problem", "s", "method", "seed", "size", "lower_bound", "status"),
    *("excess_low", "excess_high", "unpruned", "pruned", "seconds"),
]
_ON_REQUEST = ["reducts", "surviving_reducts", "accuracy", "error"]
_NOT_COUNTS = {"table", "problem", "method", "status", "seconds", "accuracy", "error"}
EXTENSIONS = (".json", ".txt", ".csv", ".tex", ".md", ".html")
_STYLE = "body{font-family:sans-serif;margin:2em}td,th{padding:.15em .7em;text-align:left}"


@dataclass(frozen=True, repr=False)
class Comparison:
    """The trials of a study, from `compare`.

    Attributes
    ----------
    rows : list of Row
        Each has its `table`, `problem`, `s`, `method` and `seed`, and its `result` or `error`.
    provenance : dict
        Versions, seeds and settings.
    notes : tuple of str
        What was assumed about each table, and any errors.

    Examples
    --------
    >>> study = rb.compare(rb.load_example("iris"), problems="cuts")
    >>> [(row.method, row.result.size) for row in study.rows]
    [('md', 7), ('exact', 6)]
    """

    rows: list[Row]
    settings: StudySettings

    @cached_property
    def _records(self) -> list[dict[str, Any]]:
        optimum: dict[Any, tuple[float, float]] = {}
        for row in self.rows:
            if row.result and row.result.status != Status.INCONSISTENT:
                low, high = optimum.get(
                    place := (row.table, row.problem, row.s), (0, row.result.size)
                )
                size = row.measures.get("pruned", row.result.size)
                optimum[place] = max(low, row.result.lower_bound), min(high, size)
        records = []
        for row in self.rows:
            known: dict[str, Any] = (
                row.result.to_dict()
                if row.result
                else {"status": "failed" if row.error else "skipped"}
            )
            known |= {name: getattr(row, name) for name in (*COLUMNS[:5], "error")} | row.measures
            if row.result and row.method != "exact" and known["status"] != Status.INCONSISTENT:
                low, high = optimum[row.table, row.problem, row.s]
                known |= {"excess_low": known["size"] - high, "excess_high": known["size"] - low}
            extra = [
                name for name in (*_ON_REQUEST, "cuts", "attributes") if known.get(name) is not None
            ]
            records.append({name: known.get(name) for name in [*COLUMNS, "stopped_by", *extra]})
        return records

    @property
    def _columns(self) -> list[str]:
        return COLUMNS + [name for name in _ON_REQUEST if any(name in r for r in self._records)]

    def to_frame(self) -> pd.DataFrame:
        """Tabulate the trials.

        Returns
        -------
        DataFrame
            A row for each, with its `size`, `lower_bound`, `status` and `seconds`. A heuristic
            also has its size `unpruned` and `pruned`, and exceeds the optimum by `excess_low`
            to `excess_high`; these are equal once the optimum is proven.

        Examples
        --------
        >>> study = rb.compare(rb.load_example("iris"), problems="cuts")
        >>> study.to_frame()[["method", "size", "excess_low", "excess_high"]]
          method  size  excess_low  excess_high
        0     md     7           1            1
        1  exact     6        <NA>         <NA>
        """
        frame = pd.DataFrame(self._records, columns=self._columns)
        return frame.astype({name: "Int64" for name in frame.columns if name not in _NOT_COUNTS})

    @property
    def notes(self) -> tuple[str, ...]:
        said = ((row.table, row.result.notes if row.result else [row.error]) for row in self.rows)
        return tuple(
            dict.fromkeys(f"{table}: {note}" for table, notes in said for note in notes if note)
        )

    @property
    def provenance(self) -> dict[str, Any]:
        """Versions, seeds and settings."""
        return {
            "rsbool": rsbool.__version__,
            "python": platform.python_version(),
            **{name: version(name) for name in ("numpy", "numba", "python-sat")},
            "seeds": sorted({row.seed for row in self.rows}),
            **self.settings.to_dict(),
        }

    def to_dict(self) -> dict[str, Any]:
        return {"rows": self._records, "provenance": self.provenance, "notes": list(self.notes)}

    def _lines(self) -> list[list[Any]]:
        """For people: the excess is one column, and the seed is left out if there is only one."""
        hidden = {"excess_high", "error", *(["seed"] * (len(self.provenance["seeds"]) < 2))}
        columns = [name for name in self._columns if name not in hidden]
        lines = [[name.removesuffix("_low").replace("_", " ") for name in columns]]
        for record in self._records:
            low, high = record["excess_low"], record["excess_high"]
            shown = record | {"excess_low": low if low == high else f"{low} to {high}"}
            cells: list[Any] = [shown.get(name) for name in columns]
            lines.append(
                [f"{c:.3f}" if isinstance(c, float) else "-" if c is None else c for c in cells]
            )
        return lines

    def report(self) -> str:
        """The sizes, and the cuts themselves when there is one table, one s and one seed."""
        results = [row.result for row in self.rows if isinstance(row.result, CutResult)]
        if not results or len({result.method for result in results}) < len(results):
            return aligned(self._lines())
        return f"{_side_by_side(results)}\n\n{aligned(self._lines())}"

    @checked
    def save(self, path: FilePath) -> None:
        """Save the study, with its versions, seeds and settings.

        Parameters
        ----------
        path : str or path
            Its extension is .csv, .md, .tex, .txt, .json (or none), or .html for a
            self-contained report, which needs matplotlib.

        Examples
        --------
        >>> import pandas as pd
        >>> rb.compare(rb.load_example("nguyen"), problems="reduct").save("study.csv")
        >>> pd.read_csv("study.csv")["method"].tolist()
        ['greedy', 'exact']
        """
        about = ", ".join(f"{name} {value}" for name, value in self.provenance.items())
        suffix = check_extension(path, EXTENSIONS)
        if suffix == ".csv":
            rows = ([*map(record.get, self._columns), about] for record in self._records)
            text = csv_text([[*self._columns, "provenance"], *rows])
        elif suffix == ".md":
            text = f"{markdown_table(self._lines())}\n{about}\n"
        elif suffix == ".tex":
            text = f"% {about}\n{latex_table(self._lines())}"
        elif suffix == ".html":
            text = self._page(about)
        else:
            text = (
                f"{self!r}\n{about}\n" if suffix == ".txt" else as_json("compare", self.to_dict())
            )
        write_bytes(path, text.encode())

    def _page(self, about: str) -> str:
        from rsbool import plots

        picture = StringIO()
        plots.of_study(self.to_frame()).savefig(picture, format="svg", metadata={"Date": None})
        head, *body = self._lines()
        notes = "".join(f"<li>{escape(note)}</li>" for note in self.notes)
        return (
            f'<!doctype html><html lang="en"><meta charset="utf-8"><title>rsbool study</title>'
            f"<style>{_STYLE}</style><h1>Heuristics beside the optimum</h1>"
            f"{picture.getvalue()[picture.getvalue().index('<svg') :]}"
            f"{pd.DataFrame(body, columns=head).to_html(index=False, border=0)}"
            f"<ul>{notes}</ul><p>{escape(about)}</p></html>\n"
        )

    def __repr__(self) -> str:
        return "\n".join([self.report(), *self.notes])

    def _repr_html_(self) -> str:
        head, *body = self._lines()
        errors = [f"{row.table}: {row.error}" for row in self.rows if row.error]
        return card(
            "Heuristics beside the optimum", pd.DataFrame(body, columns=head), errors, index=False
        )


def _side_by_side(results: list[CutResult]) -> str:
    lines = [["cuts on", *(f"{r.method}: {r.size}, {r.status}" for r in results)]]
    for name in dict.fromkeys(cut.attribute for result in results for cut in result.cuts):
        columns = [[repr(value) for value in result.cuts[name]] for result in results]
        for start in range(0, max(map(len, columns)), 5):
            parts = (", ".join(column[start : start + 5]) for column in columns)
            lines.append(["" if start else name, *parts])
    return aligned(lines)
