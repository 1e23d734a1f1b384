"""Rules, and how well they classify."""

from typing import Any, get_args

import streamlit as st

from rsbool.choices import RuleMethod
from rsbool.workbench.display import downloads, grid, notes
from rsbool.workbench.script import Script, py
from rsbool.workbench.settings import Sidebar


def _induction(settings: Sidebar) -> dict[str, Any]:
    method, beta, possible = st.columns(3, vertical_alignment="bottom")
    share = round(beta.slider("β", 0.51, 1.0, 1.0, 0.01), 2)
    return {
        "method": method.selectbox("Method", get_args(RuleMethod)),
        "beta": None if share == 1 else share,
        "possible": possible.toggle("Possible rules") or None,
        "time_limit": settings.time_limit,
    }


def rules(script: Script, settings: Sidebar) -> None:
    matrix = settings.matrix(script)
    found = script.run(py("rules = rb.induce_rules(matrix{keywords})", **_induction(settings)))
    decisions = list(dict.fromkeys(str(rule.decision) for rule in found))
    boxes = st.columns(5)
    filters: dict[str, Any] = {
        "decision": boxes[0].selectbox("Decision is", decisions, None, placeholder="any"),
        "attributes": boxes[1].multiselect("Tests", matrix.names, placeholder="any") or None,
        "max_length": boxes[2].number_input("Length at most", 0, value=None),
        "min_support": boxes[3].number_input("Support at least", 0, value=None),
        "min_confidence": boxes[4].number_input("Confidence at least", 0.0, 1.0, None, 0.05),
    }
    kept = found
    if given := py("{keywords}", **filters).removeprefix(", "):
        kept = script.run(f"kept = rules.query({given})")
    st.metric("Rules", f"{len(kept):,}" if kept is found else f"{len(kept):,} of {len(found):,}")
    st.text(found.report(0).splitlines()[0])
    grid(kept.to_frame())
    downloads(kept, "rules", matrix)
    notes(found.notes)


def validation(script: Script, settings: Sidebar) -> None:
    settings.matrix(script)
    induction, folds = _induction(settings), st.slider("Folds", 2, 20, 10)
    result = script.run(py("result = rb.evaluate(matrix{keywords})", **induction, folds=folds))
    accuracy, baseline, unmatched = st.columns(3)
    accuracy.metric("Accuracy", f"{result.accuracy:.1%}")
    baseline.metric("Majority class", f"{result.baseline:.1%}")
    unmatched.metric("Matched by no rule", f"{result.unmatched:,}")
    st.subheader("True against predicted")
    grid(confusion := result.confusion.rename_axis("true"), index=True)
    downloads(confusion, "confusion")
    st.subheader("Folds")
    grid(result.folds)
    downloads(result.folds, "folds")
    notes(result.notes)
