"""Reducts and cuts: the heuristic beside the proven optimum."""

import pandas as pd
import streamlit as st

import rsbool as rb
from rsbool.workbench.display import downloads, grid, notes
from rsbool.workbench.script import Script, py
from rsbool.workbench.settings import Sidebar


def _show(
    title: str, result: rb.CutResult | rb.ReductResult, stem: str, matrix: rb.Discernibility
) -> None:
    st.metric(title, result.size)
    st.text(f"{result.verdict.capitalize()} ({result.seconds:.2f} s)")
    if isinstance(result, rb.ReductResult):
        grid(pd.DataFrame({"attribute": result.attributes}))
    else:
        cuts = [(name, list(map(repr, values))) for name, values in result.cuts.to_dict().items()]
        grid(pd.DataFrame(cuts, columns=["attribute", "cuts"]))
    downloads(result, stem, matrix)


def reducts(script: Script, settings: Sidebar) -> None:
    matrix, limit = settings.discrete_matrix(script), settings.time_limit
    left, right = st.columns(2)
    with left:
        _show(
            "Greedy reduct",
            script.run("greedy = rb.greedy_reduct(matrix)"),
            "greedy-reduct",
            matrix,
        )
    with right:
        best = script.run(py("best = rb.minimum_reduct(matrix, time_limit={})", limit), search=True)
        _show("Minimum reduct", best, "minimum-reduct", matrix)
    st.text(f"Core: {', '.join(script.run('core = rb.core(matrix)')) or 'empty'}")
    most = st.number_input("Reducts to list, at most", 1, 100_000, 100, width=220)
    listing = "reducts = list(stream := rb.all_reducts(matrix, limit={}, time_limit={}))"
    found = sorted(script.run(py(listing, most, limit)), key=len)
    stream = script.names["stream"]
    extent = "all there are" if stream.complete else f"stopped by {stream.stopped_by}"
    st.text(f"Reducts: {len(found):,} ({extent})")
    grid(
        frame := pd.DataFrame(
            {"size": map(len, found), "attributes": pd.Series(found, dtype=object)}
        )
    )
    downloads(frame, "reducts")
    notes(best.notes)


def cuts(script: Script, settings: Sidebar) -> None:
    matrix = settings.matrix(script)
    s = k = len(matrix.attributes)
    if k > 1:
        s = st.slider("s: every set of so many attributes stays consistent", 1, k, k)
    left, right = st.columns(2)
    with left:
        _show("MD heuristic", script.run(py("md = rb.md_cuts(matrix, s={})", s)), "md-cuts", matrix)
    with right:
        search = py("best = rb.optimal_cuts(matrix, s={}, time_limit={})", s, settings.time_limit)
        _show("Optimal cuts", best := script.run(search, search=True), "optimal-cuts", matrix)
    st.subheader("The discretized table")
    grid(frame := script.run("discrete = best.cuts.apply(table).to_frame()"))
    downloads(frame, "discretized")
    notes(best.notes)
