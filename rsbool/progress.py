"""The line that shows size, bound and time during a long search."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from tqdm import tqdm

from rsbool.boolean.solver import Progress

Report = Callable[[Progress], None]

QUIET_SECONDS = 1.0


@contextmanager
def reporter(progress: bool | Report | None) -> Iterator[Report | None]:
    """None shows the line only where someone can watch it: in a terminal or a notebook."""
    if progress is None:
        progress = "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
    if not progress or callable(progress):
        yield progress or None
        return
    # Plain text on standard error needs no notebook widgets.
    with tqdm(bar_format="{desc}", delay=QUIET_SECONDS, miniters=0, leave=False) as line:

        def show(now: Progress) -> None:
            text = f"best {now.cost}, lower bound {now.lower_bound}, {now.seconds:.1f} s"
            line.set_description_str(text, refresh=False)
            line.update(0)

        yield show
