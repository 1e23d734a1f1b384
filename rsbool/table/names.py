"""Finding columns by the names that users give."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from difflib import get_close_matches

from rsbool.errors import InputError
from rsbool.wording import listed

Names = str | Iterable[Hashable]


def column_names(labels: Iterable[Hashable]) -> list[str]:
    names = [str(label).strip() for label in labels]
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        raise InputError(f"more than one column is named {listed(map(repr, repeated))}")
    return names


def positions(names: Sequence[str], wanted: Names, role: str = "column") -> list[int]:
    """Where each wanted name stands. Letter case is ignored if that leaves one match."""
    exact = {name: position for position, name in enumerate(names)}
    found = []
    for name in [wanted] if isinstance(wanted, str) else map(str, wanted):
        if name in exact:
            found.append(exact[name])
            continue
        alike = [exact[other] for other in names if other.casefold() == name.strip().casefold()]
        if len(alike) != 1:
            close = get_close_matches(name, names, n=1)
            hint = f"did you mean {close[0]!r}?" if close else f"there are: {listed(names, 12)}"
            raise InputError(f"unknown {role} {name!r}; {hint}")
        found += alike
    return found
