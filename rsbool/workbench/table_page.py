"""Opening, editing and downloading the table."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import rsbool as rb
from rsbool.workbench.controls import Controls
from rsbool.workbench.html import Html, tag
from rsbool.workbench.page import Page
from rsbool.workbench.settings import ROLES, file_controls

ROWS, COLUMNS = 50, 30  # shown at a time
FORMATS = "csv", "xlsx", "isf", "arff", "lers", "tab"
NEXT = "next/"  # the keys of the options for the next file


def opener(values: Mapping[str, Any], is_first: bool) -> Html:
    form = Controls(values, NEXT)
    with form.folded("Open a table", is_first):
        with form.inside(class_="row"):
            label = "A file: CSV, xlsx, ARFF, ISF, LERS and others; or a .data file with its .names"
            form.add("label", tag("span", label), tag("input", type="file", multiple=True))
            form.add("button", "Open the file", data_upload=True)
        with form.inside(class_="row"):
            form.choice("example", "An example", rb.example_names(), default="iris")
            form.button("Open the example", do="example")
        with form.folded("Options for this file"), form.inside(class_="row"):
            form.entry("decision", "Decision", "a column's name")
            form.entry("id", "Row label", "a column's name")
            for role, label in ROLES.items():
                form.entry(role, label, "a, b")
            file_controls(form)
        if not is_first:
            form.text(
                "The open table keeps its edits, and stays in the sidebar's list.", class_="note"
            )
    return form


def options_for_next(values: Mapping[str, Any]) -> dict[str, Any]:
    """The opener's entries as the new document's values."""
    given = {key.removeprefix(NEXT): value for key, value in values.items() if value}
    given.pop("example", None)
    lists = {
        role: [name.strip() for name in str(given[role]).split(",") if name.strip()]
        for role in given.keys() & ROLES
    }
    return given | lists


def table(page: Page) -> None:
    document = page.document
    _grid(page, document.cells)
    with page.inside(class_="row"):
        page.button("Add a row", do="edit")
        page.button("Undo", not document.edits, do="undo")
        page.choice("format", "Download as", FORMATS)
        page.add("a", "Download the table", href=f"/table/{document.id}", class_="download")
    with page.part():
        page.matrix()
        description = page.run("description = rb.describe(matrix)")
        page.add("pre", description.report())
        page.notes(description.notes)


def _window(page: Page, key: str, size: int, count: int) -> range:
    """Of rows or columns, with buttons that move it if not all fit."""
    last = max(count - 1, 0) // size * size
    start = page.value(key, 0)
    start = min(max(start, 0) // size * size, last) if isinstance(start, int) else 0
    if last:
        page.setter(f"Earlier {key}", key, start - size, not start)
        page.setter(f"Later {key}", key, start + size, start == last)
        page.setter(f"Last {key}", key, last, start == last)
        page.add(
            "span", f"{start + 1:,} to {min(start + size, count):,} of {count:,}", class_="note"
        )
    return range(start, min(start + size, count))


def _grid(page: Page, cells: rb.Cells) -> None:
    """The header stays in view, where it is among the first rows."""
    names, ids = set(page.document.columns), page.document.row_ids
    named = [
        sum(cell.strip() in names for cell in cells[row]) for row in range(min(len(cells), 10))
    ]
    header = [row for row, count in enumerate(named) if 2 * count > len(names)][:1]
    with page.inside(class_="row"):
        shown = {
            row: cells[row] for row in sorted({*header, *_window(page, "rows", ROWS, len(cells))})
        }
        columns = _window(page, "columns", COLUMNS, max(map(len, shown.values()), default=0))
    texts = {
        row: (values + [""] * columns.stop)[columns.start : columns.stop]
        for row, values in shown.items()
    }
    widths = [
        min(max(3, *map(len, column)), 40) + 1 for column in zip(*texts.values(), strict=True)
    ]
    lines = []
    for row, values in texts.items():
        fields = (
            tag(
                "td",
                tag(
                    "input",
                    value=text,
                    size=width,
                    data_row=ids[row],
                    data_column=column,
                    aria_label=f"row {row + 1}, column {column + 1}",
                ),
            )
            for column, text, width in zip(columns, values, widths, strict=True)
        )
        action = json.dumps({"do": "edit", "row": ids[row]})
        delete = tag(
            "button",
            "\N{MULTIPLICATION SIGN}",
            data_action=action,
            aria_label=f"Delete row {row + 1}",
            tabindex=-1,
        )
        lines.append(
            tag(
                "tr",
                tag("th", delete, row + 1),
                *fields,
                class_="header" if row in header else None,
            )
        )
    page.add(
        "div", tag("table", tag("tbody", *lines), class_="cells"), class_="scroll", data_cells=True
    )


def write_table(cells: rb.Cells, reading: dict[str, Any], path: Path) -> None:
    """CSV and xlsx get every cell as it stands. The others get all columns as they are read."""
    if path.suffix in (".csv", ".xlsx"):
        cells.save(path)
        return
    losses = ["kinds", "labels" * (path.suffix == ".tab"), "ignored", "preferences"]
    rb.write_table(cells.to_table(**reading), path, drop=filter(None, losses))
