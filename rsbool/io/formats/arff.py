"""Weka's ARFF, and KEEL's variant of it.

SciPy's reader takes neither sparse rows nor strings, and liac-arff neither ranges nor KEEL.
"""

import re
from collections.abc import Iterator

from rsbool.errors import InputError
from rsbool.io.formats.text import (
    Line,
    content_lines,
    label_column,
    next_line,
    unexpected,
    written_columns,
)
from rsbool.io.sheet import Column, Sheet, check_cells
from rsbool.table.decision_table import LAST, DecisionTable

_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_CELL = re.compile(rf"\s*+({_QUOTED}|[^,%]*+)\s*+(,|%.*|$)")
_NAMED = re.compile(rf"({_QUOTED}|[^\s{{]++)\s*+(.*)")
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}


def read(text: str) -> Sheet:
    lines = content_lines(text, "%")
    columns: list[Column] = []
    roles: dict[str, list[str]] = {}
    while not (line := next_line(lines, "@data"))[1].lower().startswith("@data"):
        keyword, *rest = line[1].split(None, 1)
        keyword = keyword.lower().removesuffix("s")
        if keyword == "@attribute":
            columns.append(_column(line, "".join(rest)))
        elif keyword in ("@input", "@output"):
            roles[keyword] = _cells(line, "".join(rest))
        elif keyword != "@relation":
            raise unexpected(line, "@attribute or @data")
    if len(outputs := roles.get("@output", [])) > 1:
        raise InputError(f"the file has {len(outputs)} outputs; a table has one decision")
    if "@input" in roles and columns:
        used = {*roles["@input"], *(outputs or [columns[-1].name])}
        if unknown := used - {column.name for column in columns}:
            raise InputError(f"@inputs or @outputs names {min(unknown)!r}, which is not declared")
        for column in columns:
            column.ignored = column.name not in used
    body = list(lines)
    check_cells(len(body), len(columns))
    zeros = [column.values[0] if column.values else "0" for column in columns]
    rows = ((line[0], _row(line, zeros)) for line in body)
    decision = outputs[0] if outputs else LAST
    return Sheet.of_rows(columns, rows, lambda cell: cell.lower() in ("?", "<null>"), decision)


def _unquoted(word: str) -> str:
    if not re.fullmatch(_QUOTED, word):
        return word
    return re.sub(r"\\(.)", lambda escape: _ESCAPES.get(escape[1], escape[1]), word[1:-1])


def _cells(line: Line, text: str) -> list[str]:
    if not re.search("""['"%]""", text):
        return [cell.strip() for cell in text.split("," if "," in text else None)]
    cells, position = [], 0
    while match := _CELL.match(text, position):
        cells.append(_unquoted(match[1].strip()))
        if match[2] != ",":
            return cells
        position = match.end()
    raise unexpected(line, "values between commas")


def _column(line: Line, declaration: str) -> Column:
    match = _NAMED.fullmatch(declaration)
    name, kind = (_unquoted(match[1]), match[2]) if match else ("", "")
    if kind.startswith("{") and "}" in kind:
        return Column(name, "symbolic", values=_cells(line, kind[1 : kind.rindex("}")]))
    if re.match("numeric|real|integer", kind, re.IGNORECASE):
        return Column(name, "numeric")
    if re.match("string|date", kind, re.IGNORECASE):
        return Column(name)  # often an identifier
    raise unexpected(line, "a name and numeric, real, integer, string, date or {values}")


def _row(line: Line, zeros: list[str]) -> list[str]:
    text = line[1]
    if re.search(r",\s*+\{[\d.\s]++\}$", text):
        raise InputError(f"line {line[0]} has a row weight, which a decision table cannot hold")
    if not (text.startswith("{") and text.endswith("}")):
        return _cells(line, text)
    row = zeros.copy()
    for entry in re.findall(rf"(?:{_QUOTED}|[^,])++", text[1:-1]):
        index, _, value = entry.strip().replace("\t", " ").partition(" ")
        if index and not (
            index.isdecimal() and len(index) < 10 and int(index) < len(row) and value
        ):
            raise unexpected(line, "pairs of an attribute's number and a value")
        if index:
            row[int(index)] = _unquoted(value.strip())
    return row


def _quoted(word: str) -> str:
    if re.fullmatch(r"[\w.+-]+", word):
        return word
    for raw, escaped in (("\\", "\\"), ("'", "'"), *((c, name) for name, c in _ESCAPES.items())):
        word = word.replace(raw, f"\\{escaped}")
    return f"'{word}'"


def write(table: DecisionTable) -> Iterator[str]:
    labels, columns = label_column(table), written_columns(table)
    yield f"@relation {_quoted(table.name)}\n"
    yield from (f"@attribute {_quoted(name or 'label')} string" for name, _ in labels)
    for attribute, _ in columns:
        values = ",".join(_quoted(str(value)) for value in attribute.values.tolist())
        kind = "numeric" if attribute.numeric else f"{{{values}}}"
        yield f"@attribute {_quoted(attribute.name)} {kind}"
    yield "\n@data"
    for row in zip(*(cells for _, cells in labels), *(cells for _, cells in columns), strict=True):
        yield ",".join("?" if cell is None else _quoted(cell) for cell in row)
