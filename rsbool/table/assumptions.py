"""What is assumed of columns whose role or kind was not declared, and how users are told."""

import re
from collections.abc import Sequence

from rsbool.table.attribute import Attribute
from rsbool.wording import counted, listed

FEWEST_ROWS_FOR_IDENTIFIER = 20
FEW_VALUES = 10

_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|#")
_ID_ENDINGS = {"id", "identifier", "uid", "key", "index", "idx", "no", "nr", "number", "code", "#"}
_ID_NAMES = {"row", "case", "object", "record", "sample", "serial", "rowid", "recordid", "userid"}


def identifier_sign(attribute: Attribute, objects: int) -> str | None:
    """Why the attribute looks like a name for each object, if it does."""
    values = attribute.values
    if objects < FEWEST_ROWS_FOR_IDENTIFIER or len(values) < objects:
        return None
    if attribute.whole_numbers:
        if int(values[-1]) - int(values[0]) == objects - 1:
            return "its integers count up by one"
        if _named_like_an_id(attribute.name):
            return "its integers are all distinct and it is named like an id"
    elif not attribute.numeric:
        return "its values are all distinct"
    return None


def _named_like_an_id(name: str) -> bool:
    words = [word.lower() for word in _WORD.findall(name)] or [""]
    return words[0] in ("id", "unnamed") or words[-1] in _ID_ENDINGS or "".join(words) in _ID_NAMES


def notes_on_kinds(attributes: Sequence[Attribute], objects: int) -> list[str]:
    assumed = [attribute for attribute in attributes if not attribute.declared]
    notes = []
    kinds = []
    for kind in ("numeric", "symbolic"):
        if names := [attribute.name for attribute in assumed if attribute.kind == kind]:
            kinds.append(f"{len(names):,} {kind} ({listed(names)})")
    if kinds:
        notes.append(f"Kinds assumed: {'; '.join(kinds)}.")
    coded = [
        attribute.name
        for attribute in assumed
        if attribute.numeric
        and attribute.whole_numbers
        and 2 <= len(attribute.values) <= min(FEW_VALUES, objects // 2)
    ]
    if coded:
        notes.append(
            f"{counted(len(coded), 'integer column')} with few values taken as numeric: "
            f"{listed(coded)}. Declare those that are codes for categories symbolic."
        )
    return notes


def doubt_about_decision(attribute: Attribute, objects: int) -> str | None:
    """Why a last column is unlikely to hold classes, if it is."""
    fractions = attribute.values.dtype.kind == "f" and len(attribute.values) > FEW_VALUES
    if fractions and objects >= FEWEST_ROWS_FOR_IDENTIFIER:
        return f"it holds {len(attribute.values):,} different fractional numbers"
    return identifier_sign(attribute, objects)
