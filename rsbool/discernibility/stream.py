"""Answers that arrive one at a time, and say whether they were all."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from numbers import Integral
from typing import Any, Generic, Self, TypeVar

from rsbool.boolean.effort import Effort, LimitReached
from rsbool.errors import InputError, Interrupted

Item = TypeVar("Item")


def check_count(name: str, value: int | None, least: int = 0) -> None:
    if value is not None and (not isinstance(value, Integral) or value < least):
        raise InputError(f"{name} must be a whole number, {least} or more; got {value!r}")


class Stream(Generic[Item]):
    """An iterator. Once it has ended, `complete` says whether it gave every answer, and
    `stopped_by` names the limit if it did not."""

    def __init__(
        self,
        items: Iterable[Item],
        effort: Effort,
        limit: int | None = None,
        notes: tuple[str, ...] = (),
    ) -> None:
        check_count("limit", limit)
        self.complete = False
        self.stopped_by: str | None = None
        self.notes = notes
        self._effort = effort
        self._items = self._run(iter(items), limit)

    @property
    def seconds(self) -> float:
        return self._effort.seconds

    def _run(self, items: Iterator[Item], limit: int | None) -> Iterator[Item]:
        try:
            yield from islice(items, limit)
            self.stopped_by = next(("limit" for _ in items), None)
        except LimitReached as reached:
            self.stopped_by = reached.limit
        self.complete = self.stopped_by is None

    @contextmanager
    def ending_on_interrupt(self) -> Iterator[None]:
        """Ctrl-C in the block ends the stream as a limit would."""
        try:
            yield
        except KeyboardInterrupt:
            self.stopped_by = "interrupt"

    def to_dict(self) -> dict[str, Any]:
        return {
            "complete": self.complete,
            "stopped_by": self.stopped_by,
            "seconds": self.seconds,
            "notes": list(self.notes),
        }

    def __iter__(self) -> Iterator[Item]:
        return self._items

    def __next__(self) -> Item:
        return next(self._items)

    def __repr__(self) -> str:
        state = f"stopped by {self.stopped_by}" if self.stopped_by else "not yet at its end"
        return f"<stream of answers: {'complete' if self.complete else state}>"


class Count(int):
    """A number of answers. Unless `complete`, there are at least so many."""

    complete: bool
    stopped_by: str | None
    seconds: float
    notes: list[str]

    @classmethod
    def of(cls, counts: Stream[int]) -> Self:
        """The sum of a stream. Ctrl-C raises `Interrupted` with the sum so far."""
        total = 0
        with counts.ending_on_interrupt():
            for part in counts:
                total += part
        count = cls(total)
        vars(count).update(counts.to_dict())
        if count.stopped_by == "interrupt":
            raise Interrupted(count)
        return count

    def __repr__(self) -> str:
        number = int.__repr__(self)
        return number if self.complete else f"at least {number} (stopped by {self.stopped_by})"
