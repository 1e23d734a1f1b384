"""Cuts, reducts and rules as versioned JSON."""

import json
from collections.abc import Callable
from typing import Any

from rsbool.cuts.cut_set import CutSet
from rsbool.cuts.result import CutResult
from rsbool.errors import InputError
from rsbool.io.files import FilePath, read_bytes, replacing
from rsbool.io.results import FORMAT_VERSION, as_json
from rsbool.reducts.result import ReductResult
from rsbool.rules.rule_set import RuleSet

Savable = CutSet | CutResult | ReductResult | RuleSet


def save(answer: Savable, path: FilePath) -> None:
    """Write a file that `load` reads back to an equal object."""
    if isinstance(answer, CutSet):
        kind, facts = "cuts", answer.to_saved()
    elif isinstance(answer, CutResult | ReductResult | RuleSet):
        kinds = {CutResult: "cuts", ReductResult: "reducts", RuleSet: "rules"}
        kind, facts = kinds[type(answer)], answer.to_dict()
    else:
        raise InputError(f"cannot save a {type(answer).__name__}; only cuts, reducts and rules")
    with replacing(path) as file:
        print(as_json(kind, facts), file=file)


def _cuts(saved: dict[str, Any]) -> CutSet | CutResult:
    return CutResult.from_dict(saved) if "status" in saved else CutSet.from_saved(saved)


_READERS: dict[str, Callable[[dict[str, Any]], Savable]] = {
    "rsbool-cuts": _cuts,
    "rsbool-reducts": ReductResult.from_dict,
    "rsbool-rules": RuleSet.from_dict,
}


def read_document(path: FilePath) -> dict[str, Any]:
    data = read_bytes(path)
    try:
        saved = json.loads(data)
    except (ValueError, RecursionError):
        raise InputError(f"{path} is not JSON; save the result with --output FILE.json") from None
    if not isinstance(saved, dict) or str(saved.get("format")) not in _READERS:
        raise InputError(f"{path} holds no cuts, reduct or rules saved by rsbool")
    if saved.get("format_version") != FORMAT_VERSION:
        raise InputError(
            f"{path} has format version {saved.get('format_version')}, and this rsbool reads "
            f"version {FORMAT_VERSION}; upgrade rsbool"
        )
    return saved


def load(path: FilePath) -> Any:
    """What `save`, or a command's `--output FILE.json`, wrote."""
    saved = read_document(path)
    try:
        if "cut_sets" in saved:
            return list(map(CutSet, saved["cut_sets"]))
        if "reducts" in saved:
            return list(map(tuple, saved["reducts"]))
        return _READERS[saved["format"]](saved)
    except (LookupError, TypeError, ValueError, AttributeError) as error:
        raise InputError(f"{path} is damaged, or holds only a summary ({error!r})") from None


def load_cuts(path: FilePath) -> CutSet:
    found = load(path)
    if not isinstance(found, CutSet | CutResult):
        raise InputError(f"{path} holds no cut set")
    return found if isinstance(found, CutSet) else found.cuts
