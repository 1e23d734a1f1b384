"""What the first rows of a CSV file are: a title, the names of the columns, or already data."""

from collections import Counter
from collections.abc import Iterable
from itertools import pairwise

from rsbool.errors import InputError
from rsbool.io.formats.text import Record
from rsbool.table.encode import MISSING, as_number


def title_note(line: int) -> str:
    return f"Line {line} starts the table; what is above it is skipped."


def usual(numbers: Iterable[int]) -> int:
    return max(Counter(numbers).items(), key=lambda item: item[::-1])[0]


def title_rows(sample: list[Record]) -> int:
    """How many rows come before the first one that fills more than half of the columns."""
    filled = [sum(map(bool, cells)) for _, cells in sample]
    most = usual(filled)
    return next(row for row, count in enumerate(filled) if 2 * count > most)


def trimmed(cells: list[str]) -> list[str]:
    """Without the empty cells at the end."""
    return cells[: max((c + 1 for c, cell in enumerate(cells) if cell), default=0)]


def _number(cell: str) -> int | float | None:
    return as_number(cell.replace(",", "."))


def lacks_name_of_labels(names: list[str], rows: list[Record]) -> bool:
    """R's write.table starts each row with a label, and gives the labels no name."""
    names, body = trimmed(names), [trimmed(cells) for _, cells in rows]
    if not body or any(len(cells) != len(names) + 1 for cells in body):
        return False
    columns = list(zip(*body, strict=True))
    labels = columns[0]
    numbers = [[_number(cell) for cell in column] for column in columns]
    # Words above numbers in the next row make that row the header, and this one a title.
    titled = len(rows) > 2 and any(
        first is None and column[0] not in {*MISSING, "NA"} and None not in rest
        for column, (first, *rest) in zip(columns, numbers, strict=True)
    )
    return (
        len(set(labels)) == len(labels)
        and all(labels)
        and all(name and _number(name) is None for name in names)
        and not (titled or all(isinstance(number, float) for number in numbers[0]))
    )


def is_header(first: Record, rows: list[Record]) -> bool:
    """A cell looks like data if it is a number, is missing, or recurs in its column."""
    line, names = first
    numbers = list(map(_number, names))
    recurs = [any(cells[c] == name for _, cells in rows) for c, name in enumerate(names)]
    words = [
        again
        for name, number, again in zip(names, numbers, recurs, strict=True)
        if number is None and name not in MISSING
    ]
    unlike_data = words.count(False)
    numbered = [number for number in numbers if number is not None]
    steps = list(pairwise(numbered))
    counts_up = bool(steps) and numbered[0] in (0, 1) and all(b == a + 1 for a, b in steps)
    if counts_up and (unlike_data or len(numbered) > 3):  # columns named 0, 1, 2, ...
        return True
    # Decisions recur, and one other column may hold a name for each object.
    name_columns = len(names) > 3
    if recurs[-1] and unlike_data <= name_columns and not counts_up:
        return False
    decimals = any(isinstance(number, float) for number in numbered)
    # Decimals name columns only as the points of a scale, such as wavelengths.
    scale = len({a < b for a, b in steps}) == 1 and len(set(numbered)) == len(numbered)
    if decimals and (unlike_data <= name_columns if any(words) else not (words or scale)):
        return False
    if unlike_data <= ((decimals and len(numbered) > 2) or bool(numbered and any(words))):
        raise InputError(
            f"line {line} may be data or column names; say whether the file has a header "
            "(header=True or False; --header or --no-header)"
        )
    return True
