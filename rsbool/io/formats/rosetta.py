"""ROSETTA's plain text tables."""

import re

from rsbool.io.formats.text import content_lines, next_line, unexpected
from rsbool.io.sheet import Column, Sheet

TYPE = re.compile(r"string|integer|float(\(\d+\))?", re.IGNORECASE)
_CELL = re.compile(r'(?:"([^"]*+)"|([^\s,]*+)) *+(?:[,\t] *+|(?<= )|$)')


def cells(line: str) -> list[str]:
    """Blanks run together; between two commas or tabs there is an empty cell."""
    found = [quoted or bare for quoted, bare in _CELL.findall(line)]
    return found if line.endswith(",") else found[:-1]


def read(text: str) -> Sheet:
    lines = content_lines(text, "%")
    names = next_line(lines, "the names")
    if re.fullmatch(r"\d+[\s,]+\d+", names[1]):
        names = next_line(lines, "the names")
    types = next_line(lines, "the types")
    if not cells(types[1]) or len(cells(types[1])) != len(cells(names[1])):
        raise unexpected(types, "a type for each name")
    columns = [
        Column(name, "numeric" if kind.lower().startswith(("integer", "float")) else "symbolic")
        for name, kind in zip(cells(names[1]), cells(types[1]), strict=True)
    ]
    rows = ((number, cells(line)) for number, line in lines)
    return Sheet.of_rows(
        columns, rows, lambda c: c.lower() in ("undefined", ""), columns[-1].name.strip()
    )
