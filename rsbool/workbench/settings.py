"""The sidebar: each column's role, and how objects are compared."""

from dataclasses import dataclass
from typing import Any, get_args

import streamlit as st

import rsbool as rb
from rsbool.choices import Missing, Preserve
from rsbool.workbench.display import plain
from rsbool.workbench.script import Script, py
from rsbool.workbench.sheet import OpenTable

MOST_ORDERED = 100  # values that can be put in order by hand


@dataclass
class Sidebar:
    sheet: OpenTable
    roles: dict[str, Any]  # for `from_frame`; empty if they are the file's own
    comparing: dict[str, Any]
    discretize: bool
    time_limit: float

    def matrix(self, script: Script) -> rb.Discernibility:
        """Add the lines that define `table` and `matrix`."""
        sheet, table = self.sheet, self.sheet.table
        if self.roles or sheet.edited:
            sheet.as_text(script, sheet.edits + sheet.pending)
            roles = _roles_as_read(sheet) | self.roles
            decision, marks = roles.pop("decision"), table.marks is not None or None
            taken = {decision, *roles["ignore"], *roles["symbolic"]}
            roles["numeric"] = [
                a.name for a in table.attributes if a.declared and a.name not in taken
            ]
            given = {name: columns or None for name, columns in roles.items()}
            call = "table = rb.DecisionTable.from_frame(frame, {}{keywords})"
            script.run(py(call, decision, **given, marks=marks, name=table.name))
            now = script.names["table"]
            kinds = {
                column.name: column.kind for column in (*now.attributes, now.decision) if column
            }
            kept = {
                column.name: _preference(column.preference, list(column.order))
                for column in (*table.attributes, table.decision)
                if column and column.preference and kinds.get(column.name) == column.kind
            }
            if kept:
                script.run(py("table = rb.with_preferences(table, {})", kept))
        if self.comparing["missing"] == "lers" and table.marks is None:
            st.caption("Marks are read from LERS files, or with the reading option for them.")
        matrix: rb.Discernibility = script.run(
            py("matrix = rb.Discernibility(table{keywords})", **self.comparing)
        )
        return matrix

    def discrete_matrix(self, script: Script) -> rb.Discernibility:
        matrix = self.matrix(script)
        if self.discretize:
            matrix = script.run("matrix = matrix.of(rb.md_cuts(matrix).cuts.apply(table))")
        return matrix


def _roles_as_read(sheet: OpenTable) -> dict[str, Any]:
    table = sheet.table
    return {
        "decision": table.decision.name if table.decision else None,
        "ignore": list(table.ignored),
        "symbolic": [attribute.name for attribute in table.attributes if not attribute.numeric],
    }


def sidebar(sheet: OpenTable) -> Sidebar:
    as_read, columns, key = _roles_as_read(sheet), sheet.columns, sheet.id
    start = columns.index(as_read["decision"]) if as_read["decision"] else None
    roles = {
        "decision": st.selectbox("Decision", columns, start, placeholder="none", key=f"d{key}"),
        "ignore": st.multiselect("Ignored columns", columns, as_read["ignore"], key=f"i{key}"),
    }
    with st.expander("Kinds and comparison"):
        roles["symbolic"] = st.multiselect(
            "Symbolic columns", columns, as_read["symbolic"], key=f"s{key}"
        )
        missing = st.selectbox("Missing values", get_args(Missing))
        preserves = get_args(Preserve)
        comparing: dict[str, Any] = {
            "missing": None if missing == "value" else missing,
            "preserve": st.selectbox("Preserve", preserves, None, placeholder="default"),
            "similarity": st.text_input("Similarity", placeholder="0.5 or 10%").strip() or None,
        }
        if st.toggle("Dominance", key=f"o{key}"):
            comparing |= {"dominance": True, "prefer": _preferences(sheet, roles) or None}
    discretize = st.toggle(
        "Discretize by MD first", help="For sets, approximations, dependency and reducts."
    )
    limit = st.number_input("Time limit of a search (s)", 1, 86_400, 60)
    return Sidebar(sheet, {} if roles == as_read else roles, comparing, discretize, limit)


def _preference(way: str, order: list[str]) -> str | list[str]:
    return way if way == "none" or not order else order if way == "gain" else order[::-1]


def _preferences(sheet: OpenTable, roles: dict[str, Any]) -> dict[str, Any]:
    """Those that differ from the file's."""
    table, key = sheet.table, sheet.id + repr([roles["decision"], roles["ignore"]])
    used = [a for a in (*table.attributes, table.decision) if a and a.name not in roles["ignore"]]
    names, prefer = [attribute.name for attribute in used], {}
    ways: dict[str, str] = {}
    for way, label in (("gain", "Higher is better"), ("cost", "Lower is better")):
        declared = [a.name for a in used if a.preference == way]
        ways |= dict.fromkeys(st.multiselect(label, names, declared, key=way + key), way)
    for attribute in used:
        way = ways.get(attribute.name, "gain" if attribute.name == roles["decision"] else "none")
        order, values = list(attribute.order), attribute.values[: MOST_ORDERED + 1].tolist()
        words = len(values) <= MOST_ORDERED and any(isinstance(value, str) for value in values)
        if words and not order and way != "none":
            label = f"{plain(attribute.name)}, from low to high"
            order = st.multiselect(label, list(map(str, values)), key=key + attribute.name)
        if way != (attribute.preference or "none") or order != list(attribute.order):
            prefer[attribute.name] = _preference(way, order)
    return prefer
