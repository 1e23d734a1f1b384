"""Telling formats apart by their content, since extensions mislead."""

import re
from collections.abc import Callable
from itertools import islice
from pathlib import Path
from typing import Any

from rsbool.errors import InputError
from rsbool.io.files import STANDARD_INPUT, FilePath, decoded, read_bytes
from rsbool.io.formats import arff, c45, isf, lers, rosetta, rses, rseslib, xlsx
from rsbool.io.formats.delimited import Delimited
from rsbool.io.formats.text import content_lines, words
from rsbool.io.sheet import Sheet

_READERS = {
    "isf": isf.read,
    "lers": lers.read,
    "arff": arff.read,
    "keel": arff.read,
    "rses": rses.read,
    "rseslib": rseslib.read,
    "rosetta": rosetta.read,
}
FORMATS = ("csv", "xlsx", *_READERS, "c45")

_FIRST_LINES = {
    r"\*\*ATTRIBUTES$": "isf",
    r"@relation\b": "arff",
    r"\\beginheader$": "rseslib",
    r"<\s*+([adx]\s*+)++(>|$)": "lers",
}


def format_of(text: str) -> str:
    lines = [line for _, line in islice(content_lines(text, "%#!$"), 3)] + [""] * 3
    for start, name in _FIRST_LINES.items():
        if re.match(start, lines[0], re.IGNORECASE):
            return name
    if re.match(r"(RULE_SET|CUT_SET|REDUCTS)\b", lines[0]):
        raise InputError("the file holds RSES rules, cuts or reducts, not a table")
    if re.match(r"TABLE\b", lines[0], re.IGNORECASE) and lines[1].upper().startswith("ATTRIBUTES"):
        return "rses"
    counted = bool(re.fullmatch(r"\d++\s++\d++", lines[0]))
    if counted and _all_match(rses.OLD_COLUMN, lines[1]):
        return "rses"
    return "rosetta" if _all_match(rosetta.TYPE, lines[1 + counted]) else "csv"


def _all_match(pattern: re.Pattern[str], line: str) -> bool:
    return len(found := words(line)) > 1 and all(map(pattern.fullmatch, found))


def sheet_of(
    data: bytes,
    path: FilePath = STANDARD_INPUT,
    format: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    **layout: Any,
) -> Sheet:
    """`path` is where to look for the other file of a format that has two."""
    if format not in (None, *FORMATS):
        raise InputError(f"format must be one of {', '.join(FORMATS)}; got {format!r}")
    if data.startswith(b"PK\x03\x04") or format == "xlsx":
        layout["sep"] = ","
        return Delimited(xlsx.as_csv(data, sheet).encode(), **layout).read()
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError("the file is in Excel's old xls format; save it as xlsx or CSV")
    # ASCII reads alike in every encoding that is guessed, and a large CSV file need not be copied.
    as_it_is = encoding is None and data.isascii()
    start, used = decoded(data[:2_000_000] if as_it_is else data, encoding)
    if b"\0" in data if as_it_is else "\0" in start:
        raise InputError(
            "the file is not text, or it is UTF-16 with no byte-order mark; give its encoding"
        )

    def text() -> str:
        return data.decode() if as_it_is else start

    found = format or format_of(start)
    if found in _READERS:
        result = _READERS[found](text())
    elif format != "csv" and (paired := _paired(text, Path(path), encoding, format)):
        result = paired
    elif found == "c45":
        raise InputError("a C4.5 table needs its .names and .data files side by side")
    elif as_it_is:
        on_disk = (
            path != STANDARD_INPUT and Path(path).is_file() and _starts_alike(Path(path), data)
        )
        result = Delimited(
            data, path=str(Path(path).resolve()) if on_disk else None, **layout
        ).read()
    else:
        result = Delimited(start.encode(errors="replace"), **layout).read()
    if encoding is None and not used.startswith("utf"):
        note = f"The text was read as {used}; give its encoding if letters look wrong."
        result.notes.insert(0, note)
    return result


def _paired(
    text: Callable[[], str], path: Path, encoding: str | None, format: str | None
) -> Sheet | None:
    """A C4.5 or Rseslib table whose header is a file of its own; `path` may be either file."""

    def beside(suffix: str) -> str | None:
        other = path.with_suffix(suffix)
        return decoded(read_bytes(other), encoding)[0] if other.is_file() else None

    suffix = path.suffix.lower()
    if suffix == ".hdr":
        raise InputError("the file is an Rseslib header; open the data file beside it")
    if suffix == ".names":
        c45.declarations(text())
        if (rows := beside(".data")) is None:
            raise InputError(f"there is no {path.stem}.data beside it")
        return c45.read(rows, text())
    if suffix in (".dat", ".trn", ".tst") and (header := beside(".hdr")):
        return rseslib.read(text(), header)
    if (suffix in (".data", ".test") or format == "c45") and (names := beside(".names")):
        try:
            c45.declarations(names)
        except InputError:
            if format is None:  # most of UCI's .names files are prose
                return None
            raise
        return c45.read(text(), names)
    return None


def _starts_alike(path: Path, data: bytes) -> bool:
    """False for a file that was unpacked."""
    with path.open("rb") as file:
        return file.read(2) == data[:2]
