"""C4.5's pair of files: .names declares, and .data or .test holds the rows."""

import re
from collections.abc import Iterator

from rsbool.errors import InputError
from rsbool.io.formats.text import Line, content_lines, unexpected
from rsbool.io.sheet import Column, Sheet


def _lines(text: str) -> Iterator[Line]:
    """Without comments and the closing period."""
    for number, line in content_lines(text, "|"):
        content = re.match(r"(?:[^|\\]|\\.)*+", line)
        if content and (rest := re.sub(r"(?<!\\)\.$", "", content[0].strip())):
            yield number, rest


def _split(text: str, separator: str) -> list[str]:
    return re.split(rf"(?<!\\){separator}", text)


def _tokens(text: str) -> list[str]:
    return [" ".join(re.sub(r"\\(.)", r"\1", token).split()) for token in _split(text, ",")]


def declarations(names: str) -> list[Column]:
    """The attributes, then the class. Raises `InputError` for the prose that most .names hold."""
    entries: list[Line] = []
    for number, line in _lines(names):
        if entries and entries[-1][1].endswith((",", ":")):
            entries[-1] = entries[-1][0], f"{entries[-1][1]} {line}"
        else:
            entries.append((number, line))
    if len(entries) < 2 or len(_split(entries[0][1], ":")) > 1:
        raise InputError("a C4.5 .names file starts with the classes, and then declares attributes")
    columns = []
    for entry in entries[1:]:
        if len(parts := _split(entry[1], ":")) != 2:
            raise unexpected(entry, "a name, a colon, and continuous or values")
        name, values = _tokens(parts[0])[0], _tokens(parts[1])
        if values[0] == "continuous":
            columns.append(Column(name, "numeric"))
        else:
            listed = values if len(values) > 1 else None
            columns.append(Column(name, "symbolic", values == ["ignore"], listed))
    taken = {column.name for column in columns}
    name = next(
        name for name in ("class" + "_" * n for n in range(len(taken) + 1)) if name not in taken
    )
    return [*columns, Column(name, "symbolic", values=_tokens(entries[0][1]))]


def read(text: str, names: str) -> Sheet:
    columns = declarations(names)
    rows = [(number, _tokens(line)) for number, line in _lines(text)]
    classes = columns[-1].values or []
    for number, row in rows:
        if row[-1] not in classes and len(row) == len(columns):
            first = "; the class seems to come first" * (row[0] in classes)
            raise InputError(
                f"line {number} ends in {row[-1]!r}, which is no declared class{first}"
            )
    return Sheet.of_rows(columns, rows, "?".__eq__, columns[-1].name)
