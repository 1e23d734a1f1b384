"""Opening, editing and downloading the table."""

from typing import Any

import streamlit as st

import rsbool as rb
from rsbool.workbench import display
from rsbool.workbench.script import Script, py
from rsbool.workbench.settings import Sidebar
from rsbool.workbench.sheet import EXAMPLE, OpenTable


def opener(sheet: OpenTable | None) -> None:
    with st.expander("Open a table", expanded=sheet is None), st.form("open", border=False):
        left, right = st.columns(2)
        file = left.file_uploader("A file: CSV, xlsx, ARFF, ISF, LERS and others")
        example = right.selectbox("Or an example", rb.example_names(), None)
        with st.popover("Reading options"):
            marks = st.text_input("Further marks for missing (na_values)", placeholder="n/a, -1")
            options: dict[str, Any] = {
                "na_values": [mark.strip() for mark in marks.split(",")] if marks else None,
                "sep": st.text_input("Separator (sep)") or None,
                "decimal": st.selectbox("Decimal mark (decimal)", [".", ","], None),
                "header": st.selectbox("Whether columns have names (header)", [True, False], None),
                "encoding": st.text_input("Encoding (encoding)") or None,
                "sheet": st.text_input("OpenTable of a workbook (sheet)") or None,
                "marks": st.checkbox("Read * and - as LERS does (marks)") or None,
            }
        label = "Open, and discard the edits" if sheet and sheet.edited else "Open"
        if st.form_submit_button(label, type="primary") and (file or example):
            options = {name: value for name, value in options.items() if value is not None}
            try:
                st.session_state["sheet"] = (
                    OpenTable.uploaded(file.name, file.getvalue(), options)
                    if file
                    else OpenTable.read(f"{EXAMPLE}{example}", options)
                )
            except rb.InputError as error:
                st.error(display.plain(error))
            else:
                st.rerun()


def table(script: Script, settings: Sidebar) -> None:
    sheet = settings.sheet
    opener(sheet)
    sheet.edit()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        kind = st.selectbox("Format", ["csv", "xlsx", "isf", "arff", "lers", "tab"], width=120)
        button = st.container(width="content")
        st.button(
            "Discard the edits", on_click=sheet.settle, args=(False,), disabled=not sheet.edited
        )
    try:
        settings.matrix(script)
        description = script.run("description = rb.describe(matrix)")
        st.code(description.report(), None)
        display.notes(description.notes)
    except rb.InputError as error:  # the edits can still be downloaded
        st.error(display.plain(error))
    with button:
        _download(script, sheet, kind)


def _download(script: Script, sheet: OpenTable, kind: str) -> None:
    """CSV and xlsx get every cell as it stands. The others get the table as it is analysed."""
    if kind in ("csv", "xlsx"):
        writer = sheet.script().aside(write=display.table_file)
        sheet.as_text(writer, sheet.edits + sheet.pending)
        source = "rb.DecisionTable.from_frame(frame, None, symbolic=frame.columns)"
    elif "matrix" in script.names:
        writer, source = script.aside(write=display.table_file), "matrix.table"
    else:
        return
    data = writer.run(py(f"data = write({source}, {{}})", kind))
    name = f"{sheet.table.name}-edited.{kind}"
    st.download_button(
        "Download the table", data, name, on_click="ignore", icon=":material/download:"
    )
