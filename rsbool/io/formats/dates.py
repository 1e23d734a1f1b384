"""Dates, times and durations as ISO 8601 text, which is how readers hand them on."""

import re
from datetime import date, datetime, time, timedelta

# The letters of Java's SimpleDateFormat; a run that is not listed reads as its letter does.
_DIRECTIVES = {
    "y": "%Y", "yy": "%y", "M": "%m", "MMM": "%b", "MMMM": "%B", "d": "%d", "D": "%j",
    "E": "%a", "EEEE": "%A", "H": "%H", "h": "%I", "a": "%p", "m": "%M", "s": "%S", "S": "%f",
    "z": "%Z", "Z": "%z", "X": "%z",
}  # fmt: skip


def iso_text(moment: date | time | timedelta) -> str:
    if isinstance(moment, timedelta):
        return _iso_duration(moment)
    if isinstance(moment, datetime) and moment.tzinfo is None and moment.time() == time():
        return moment.date().isoformat()
    return moment.isoformat()


def _iso_duration(duration: timedelta) -> str:
    hours, rest = divmod(abs(duration), timedelta(hours=1))
    minutes, rest = divmod(rest, timedelta(minutes=1))
    seconds = f"{rest.total_seconds():f}".rstrip("0").rstrip(".")
    parts = zip((str(hours), str(minutes), seconds), "HMS", strict=True)
    text = "".join(amount + unit for amount, unit in parts if amount != "0")
    return f"{'-' * (duration < timedelta())}PT{text or '0S'}"


def strptime_format(java_pattern: str) -> str:
    """Raises `ValueError` for a letter that has no counterpart."""
    used = set()

    def translated(found: re.Match[str]) -> str:
        if not found[1]:
            return (found[0].strip("'") or "'").replace("%", "%%")
        directive = _DIRECTIVES.get(found[0][:4]) or _DIRECTIVES.get(found[1])
        if directive is None or directive in used:
            raise ValueError(java_pattern)
        used.add(directive)
        return directive

    return re.sub(r"'[^']*'|([A-Za-z])\1*|%", translated, java_pattern)


def reread(cell: str, format: str | None) -> str:
    """A cell in that `strptime` format, or else in ISO 8601. Raises `ValueError` if it is not."""
    if format is None:
        return iso_text(datetime.fromisoformat(cell))
    moment = datetime.strptime(cell, format)
    return iso_text(moment if re.search("%[YymbBdj]", format) else moment.timetz())
