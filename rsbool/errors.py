"""The exceptions that rsbool raises."""

from typing import Any


class InputError(ValueError):
    """A table, file or argument that cannot be used. The message names the cause."""


class TooLargeError(InputError):
    """A request past one of the stated limits. The message gives its size."""


class UnknownArgumentError(InputError, TypeError):
    """A call that does not fit the function's signature, which Python calls a TypeError."""


class Interrupted(KeyboardInterrupt):
    """Ctrl-C during a search. `result` is the best valid answer found until then."""

    def __init__(self, result: Any) -> None:
        super().__init__("the best answer so far is in this exception's `result`")
        self.result = result
