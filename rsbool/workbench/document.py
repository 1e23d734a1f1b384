"""One open table with all the user's work on it. Its file is only read."""

import secrets
from collections.abc import Callable
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple
from urllib.parse import quote

import rsbool as rb
from rsbool.workbench.jobs import Jobs
from rsbool.workbench.script import Script, py

MOST_CELLS = 5_000_000
MOST_DOWNLOADS = 200
OF_THE_FILE = "format", "encoding", "sheet", "sep"  # the settings that decide what its cells are

Write = Callable[[Path], None]


class Edit(NamedTuple):
    """With no column it deletes its row, and with no row it adds one."""

    row: int | None = None
    column: int | None = None
    text: str = ""

    def apply(self, cells: rb.Cells) -> None:
        if self.row is None:
            cells.append()
        elif self.column is None:
            del cells[self.row]
        else:
            cells[self.row, self.column] = self.text

    @property
    def code(self) -> str:
        if self.row is None:
            return "cells.append()"
        if self.column is None:
            return py("del cells[{}]", self.row)
        return py("cells[{}, {}] = {}", *self)


class Document:
    """`values` holds every control's: the settings, and each page's choices."""

    def __init__(self, path: str, values: dict[str, Any], shown: str | None = None) -> None:
        self.id, self.values, self.jobs = secrets.token_hex(8), values, Jobs()
        self.path, self.shown = path, shown or path
        self.edits: list[Edit] = []
        self.row_ids: list[int] = []  # which stay when rows above are deleted, in another tab too
        self.columns: list[str] = []  # as they were last readable
        self.downloads: dict[str, tuple[str, Write]] = {}
        self._layout: dict[str, str] | None = None
        self._original: rb.Cells | None = None
        self._cells: rb.Cells | rb.InputError = rb.InputError()
        self._folder: TemporaryDirectory[str] | None = None

    @classmethod
    def uploaded(cls, files: dict[str, bytes], values: dict[str, Any]) -> "Document":
        """One file, or the two of a format that has its header apart."""
        names = sorted(files, key=lambda name: Path(name).suffix.lower() in (".names", ".hdr"))
        if len({name.split(".")[0] for name in names}) > 1 or len(names) > 2:
            raise rb.InputError("choose one file, or a data file with its .names or .hdr file")
        folder = TemporaryDirectory()
        try:
            for name in names:
                Path(folder.name, Path(name).name).write_bytes(files[name])
        except (OSError, ValueError):
            folder.cleanup()
            raise rb.InputError(f"cannot keep a file named {names[0]!r}") from None
        document = cls(str(Path(folder.name, Path(names[0]).name)), values, Path(names[0]).name)
        document._folder = folder
        return document

    @property
    def name(self) -> str:
        return Path(self.shown).name

    @property
    def layout(self) -> dict[str, str]:
        given = {name: self.values[name] for name in OF_THE_FILE if self.values.get(name)}
        return given | ({"sep": "\t"} if given.get("sep") in ("\\t", "tab") else {})

    @property
    def cells(self) -> rb.Cells:
        """With the edits. It is replaced and never changed, since jobs may be reading it."""
        if self._layout != self.layout:
            self._layout = self.layout
            try:
                self._original = self._read()
                self._replay()
            except rb.InputError as error:
                self._cells = rb.InputError(str(error).replace(self.path, self.name))
        if isinstance(self._cells, rb.InputError):
            raise self._cells.with_traceback(None)
        return self._cells

    def _read(self) -> rb.Cells:
        cells = rb.read_cells(self.path, **self.layout)
        size = (
            len(cells) * max(len(cells[row]) for row in (0, len(cells) // 2)) if len(cells) else 0
        )
        if size > MOST_CELLS:
            raise rb.TooLargeError(
                f"the table has {size:,} cells, and the workbench takes {MOST_CELLS:,}; use the "
                "other commands, or Python"
            )
        return cells

    def _replay(self) -> None:
        assert self._original is not None
        edits, self.edits = self.edits, []
        self._cells, self.row_ids = self._original.copy(), list(range(len(self._original)))
        self._new_ids = count(len(self.row_ids))
        for edit in edits:
            self._apply(edit, self._cells)

    def _apply(self, edit: Edit, cells: rb.Cells) -> None:
        edit.apply(cells)
        if edit.row is None:
            self.row_ids.append(next(self._new_ids))
        elif edit.column is None:
            del self.row_ids[edit.row]
        self._cells = cells
        self.edits.append(edit)

    def edit(self, row_id: int | None, column: int | None, text: str) -> None:
        cells = self.cells.copy()
        if row_id is not None and row_id not in self.row_ids:
            raise rb.InputError(f"that row has been deleted, so {text!r} was not entered")
        self._apply(
            Edit(None if row_id is None else self.row_ids.index(row_id), column, text), cells
        )

    def undo(self) -> None:
        if self.edits:
            self.edits.pop()
            self._replay()

    def script(self) -> Script:
        reading = py("cells = rb.read_cells({}{keywords})", self.shown, **self.layout)
        lines = ["import rsbool as rb", "", reading, *(edit.code for edit in self.edits)]
        return Script(self.jobs, lines, {"rb": rb, "cells": self.cells}, str(hash(tuple(lines))))

    def offer(self, name: str, made_by: str, write: Write) -> str:
        """The address at which this file can be downloaded."""
        key = f"{made_by}/{name}"
        self.downloads.pop(key, None)
        self.downloads[key] = name, write
        for old in list(self.downloads)[:-MOST_DOWNLOADS]:
            del self.downloads[old]
        return f"/download/{self.id}/{quote(key)}"
