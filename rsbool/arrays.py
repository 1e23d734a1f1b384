"""Array types, and integer scalars that kernels can update in place."""

from collections.abc import Callable
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.integer[Any]]
Flags = NDArray[np.bool_]
Floats = NDArray[np.float64]

# Casts for kernels. Numba does not test an unsigned index for being negative.
unsigned: Callable[[Any], int] = cast(Any, np.uint32)
signed: Callable[[Any], int] = cast(Any, np.int64)


def counters(**values: int) -> Any:
    """A record of named 64-bit integers, which Numba passes by reference."""
    fields = np.dtype((np.record, [(name, np.int64) for name in values]))
    return np.array([tuple(values.values())], dtype=fields)[0]
