"""The open table, and the edits made to it. The file itself is only read."""

from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from uuid import uuid4

import pandas as pd
import streamlit as st

import rsbool as rb
from rsbool.workbench.script import Script, py

EXAMPLE = "example:"
MOST_CELLS = 5_000_000


@dataclass
class OpenTable:
    table: rb.DecisionTable
    reading: str  # the Python that gives `table`
    id: str = field(default_factory=lambda: uuid4().hex)
    edits: list[str] = field(default_factory=list)  # Python that changes `frame`
    pending: list[str] = field(default_factory=list)  # those that the editor still holds
    editors: int = 0

    @classmethod
    def read(cls, path: str, options: dict[str, Any], shown: str | None = None) -> "OpenTable":
        """A table whose last column cannot be the decision opens with none."""
        example = shown is None and path.startswith(EXAMPLE)
        read: Any
        read, path = (
            (rb.load_example, path.removeprefix(EXAMPLE)) if example else (rb.read_table, path)
        )
        try:
            table = read(path, **options)
        except rb.InputError:
            if "decision" in options:
                raise
            table = read(path, **(options := options | {"decision": None}))
        if table.codes.size > MOST_CELLS:
            raise rb.TooLargeError(
                f"the table has {table.codes.size:,} cells, and the workbench takes "
                f"{MOST_CELLS:,}; use the other commands, or Python"
            )
        given = "".join(py(f", {name}={{}}", value) for name, value in options.items())
        return cls(table, py(f"table = rb.{read.__name__}({{}}", shown or path) + f"{given})")

    @classmethod
    def uploaded(cls, name: str, data: bytes, options: dict[str, Any]) -> "OpenTable":
        name = Path(name).name
        with TemporaryDirectory() as folder:
            try:
                (path := Path(folder) / name).write_bytes(data)
                return cls.read(str(path), options, name)
            except (rb.InputError, OSError) as error:
                raise rb.InputError(str(error).replace(str(path), name)) from None

    @property
    def columns(self) -> list[str]:
        decision = [self.table.decision.name] if self.table.decision else []
        return [*self.table.names, *decision, *self.table.ignored]

    def script(self) -> Script:
        return Script(
            ["import rsbool as rb", "", self.reading], {"rb": rb, "table": self.table}, self.id
        )

    def as_text(self, script: Script, edits: list[str]) -> pd.DataFrame:
        ignored = ".assign(**table.ignored)" * bool(self.table.ignored)
        marks = "marks=True" * (self.table.marks is not None)
        start = f'frame = table.to_frame({marks}){ignored}.astype("string")'
        frame: pd.DataFrame = script.run("\n".join([start, *edits]))
        return frame

    @property
    def edited(self) -> bool:
        return bool(self.edits or self.pending)

    def settle(self, keep: bool = True) -> None:
        """An editor holds its changes apart from its data, and forgets them once it is hidden.
        This makes them part of the data for a new editor."""
        self.edits, self.pending = self.edits + self.pending if keep else [], []
        self.editors += 1

    def edit(self) -> None:
        if self._editor not in st.session_state:
            self.settle()
        frame = self.as_text(self.script(), self.edits)
        cells = frame.set_axis(list(map(str, range(frame.shape[1]))), axis=1).reset_index(drop=True)
        cells.insert(0, "label", frame.index.map(str))
        titles = {str(position): name for position, name in enumerate(frame.columns)}
        label = st.column_config.TextColumn(str(frame.index.name or "object"), disabled=True)
        st.data_editor(
            cells, key=self._editor, num_rows="dynamic", hide_index=True, placeholder="",
            column_config={"label": label, **titles}, on_change=self._take_changes, args=(frame,),
        )  # fmt: skip

    @property
    def _editor(self) -> str:
        return f"editor-{self.id}-{self.editors}"

    def _take_changes(self, frame: pd.DataFrame) -> None:
        changes = st.session_state[self._editor]
        self.pending = [
            py("frame.iloc[{}, {}] = {}", int(row), int(column), text)
            for row, cells in changes["edited_rows"].items()
            for column, text in cells.items()
        ]
        rows = [[row.get(str(c)) for c in range(frame.shape[1])] for row in changes["added_rows"]]
        last = max((x for x in frame.index.tolist() if isinstance(x, int)), default=len(frame) - 1)
        for number, cells in enumerate(filter(any, rows), last + 1):
            self.pending.append(py("frame.loc[{}] = {}", number, cells))
        if gone := changes["deleted_rows"]:
            kept = py("[row not in {} for row in range(len(frame))]", sorted(gone))
            self.pending.append(f"frame = frame[{kept}]")
