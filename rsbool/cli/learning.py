"""What `rules`, `classify` and `evaluate` call, and how their answers look."""

from typing import Any

import rsbool as rb
from rsbool.cli.display import Shown
from rsbool.cli.run import EXAMPLE, Run, layout_arguments
from rsbool.errors import InputError
from rsbool.io.tables import read_frame
from rsbool.rules.rule_set import MAJORITY
from rsbool.table.encode import as_number
from rsbool.wording import aligned

_INDUCTION = (
    *("method", "possible", "bins", "max_rules", "max_length", "min_support", "min_confidence"),
    *("time_limit", "work_limit", "seed", "n_jobs"),
)


def _induction(run: Run) -> dict[str, Any]:
    settings = run.pick(*_INDUCTION) | {"discretize": run.discretization("auto")}
    return settings | {"attributes": run.options["attributes"] or None}


def _classification(run: Run) -> dict[str, Any]:
    default = None if run.options["abstain"] else run.options["default"] or MAJORITY
    return {"fallback": run.options["fallback"], "default": default}


def show_rules(run: Run) -> None:
    run.answer(lambda: rb.induce_rules(run.matrix, **_induction(run)))


def show_evaluation(run: Run) -> None:
    folds = run.options["folds"]
    settings = run.pick("holdout", "repeats", "impute") | _induction(run) | _classification(run)
    run.show(rb.evaluate(run.matrix, folds=int(folds) if folds.isdecimal() else folds, **settings))


def show_predictions(run: Run, rules_path: str, path: str) -> None:
    rules = rb.load(rules_path)
    if not isinstance(rules, rb.RuleSet):
        raise InputError(f"{rules_path} holds no rules")
    if path.startswith(EXAMPLE):
        frame = rb.load_example(path.removeprefix(EXAMPLE)).to_frame()
    else:
        frame = read_frame(
            path, rules.missing == "lers", rules.columns, **layout_arguments(run.options)
        )
    if marks := run.options["na_values"]:
        frame = frame.mask(frame.isin([*marks, *map(as_number, marks)]))
    found = rules.classify(frame, **_classification(run))
    facts = {"predictions": found["prediction"].tolist(), "how": found["how"].tolist()}
    rows = zip(found.index, facts["predictions"], facts["how"], strict=True)
    lines = [
        ("object", rules.decision, "how"),
        *((x, "?" if p is None else p, h) for x, p, h in rows),
    ]
    accuracy = _accuracy(facts["predictions"], frame.get(rules.decision))
    summary = "" if accuracy is None else f"\n\nAccuracy on this table: {accuracy:.4f}"
    run.show(Shown(aligned(lines) + summary, {**facts, "accuracy": accuracy}, (), lines))


def _accuracy(predictions: list[Any], truth: Any) -> float | None:
    """Over the objects whose decision the table gives, if there are any."""

    def plain(label: Any) -> Any:
        text = str(label).strip()
        return text if (number := as_number(text)) is None else number

    given = [] if truth is None else zip(predictions, truth.astype(object).fillna("?"), strict=True)
    right = [plain(one) == plain(other) for one, other in given if other != "?"]
    return sum(right) / len(right) if right else None
