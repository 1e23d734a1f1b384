"""The connection to a Dask cluster."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from rsbool.errors import InputError


@contextmanager
def connected(scheduler: str) -> Iterator[Any]:
    """A client of the scheduler at this address."""
    try:
        from distributed import Client

        client = Client(scheduler, timeout=10)
    except ImportError:
        raise InputError("a scheduler needs Dask: install rsbool's extra 'dask'") from None
    except (OSError, ValueError) as error:
        raise InputError(f"cannot reach a Dask scheduler at {scheduler}: {error}") from None
    with client:
        yield client
