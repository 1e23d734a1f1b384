"""Elementary sets, approximations and dependency."""

from typing import Any

import pandas as pd
import streamlit as st

import rsbool as rb
from rsbool.workbench.display import downloads, grid, notes
from rsbool.workbench.script import Script, py
from rsbool.workbench.settings import Sidebar


def _attributes(matrix: rb.Discernibility) -> list[str] | None:
    return st.multiselect("Attributes", matrix.names, placeholder="all") or None


def sets(script: Script, settings: Sidebar) -> None:
    chosen = _attributes(settings.discrete_matrix(script))
    frame = script.run(
        py("sets = rb.elementary_sets(matrix{keywords}).to_frame()", attributes=chosen)
    )
    st.metric("Elementary sets", f"{len(frame):,}")
    grid(frame)
    downloads(frame, "elementary-sets")


def _beta(matrix: rb.Discernibility) -> float | None:
    beta = st.slider(
        "β, the share of a set that makes a class certain",
        0.51,
        1.0,
        1.0,
        0.01,
        disabled=(fixed := matrix.dominance),
    )
    return None if beta == 1 or fixed else round(beta, 2)


def approximations(script: Script, settings: Sidebar) -> None:
    matrix = settings.discrete_matrix(script)
    chosen, beta = _attributes(matrix), _beta(matrix)
    matrix.table.require_decision()
    found = script.run(
        py("found = rb.approximations(matrix{keywords})", attributes=chosen, beta=beta)
    )
    frame = script.run("classes = found.to_frame()")
    st.metric("Quality of classification", f"{found.quality:.4g}")
    grid(frame, index=True)
    downloads(frame, "approximations")
    left, right = st.columns(2)
    if label := left.selectbox("The objects of", list(map(str, found.classes))):
        approximation = script.run(py("one = found[{}]", label))
        with left:
            grid(regions := _regions(approximation, matrix.table.index), index=True)
            downloads(regions, "regions")
    if not matrix.dominance:
        sweep = script.run(py("sweep = rb.beta_sweep(matrix{keywords})", attributes=chosen))
        steps = sweep.melt("quality", ["beta_above", "beta"], value_name="β", ignore_index=False)
        right.vega_lite_chart(steps.sort_index(kind="stable"), _QUALITY_AGAINST_BETA)
    notes(found.notes)


_QUALITY_AGAINST_BETA: dict[str, Any] = {
    "title": "Quality against β",
    "mark": "line",
    "encoding": {
        "x": {"field": "β", "type": "quantitative", "scale": {"domain": [0.5, 1]}},
        "y": {"field": "quality", "type": "quantitative", "scale": {"domain": [0, 1]}},
        "order": {"value": None},
    },
}


def _regions(approximation: rb.Approximation, index: "pd.Index[Any]") -> pd.DataFrame:
    lower, upper = approximation.lower_mask, approximation.upper_mask
    frame = approximation.membership.to_frame().rename_axis(str(index.name or "object"))
    frame.insert(0, "region", ["lower" if inside else "boundary" for inside in lower])
    return frame.loc[upper]


def dependency(script: Script, settings: Sidebar) -> None:
    matrix = settings.discrete_matrix(script)
    given = py("(matrix{keywords})", attributes=_attributes(matrix), beta=_beta(matrix))
    left, right = st.columns(2)
    left.metric("Dependency κ", f"{script.run(f'kappa = rb.dependency{given}'):.4g}")
    shares = (
        script.run(f"significance = rb.significance{given}").rename_axis("attribute").to_frame()
    )
    table, chart = st.columns(2)
    with table:
        grid(shares, index=True)
        downloads(shares, "significance")
    chart.bar_chart(
        shares.reset_index(), x="attribute", y="significance", horizontal=True, sort=False
    )
    independent = script.run(f"independent = rb.is_independent{given}")
    right.metric("Independent", "yes" if independent else "no")
