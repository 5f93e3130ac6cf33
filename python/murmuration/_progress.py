"""A bar for long work."""

import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

QUIET_SECONDS = 2.0


@contextmanager
def progress_bar(unit: str, is_wanted: bool) -> Iterator[Callable[[int, int], None]]:
    """Gives a function of what is done and the total. Short work makes no bar, and doesn't pay for one."""
    started, bar = time.monotonic(), None

    def report(done: int, total: int) -> None:
        nonlocal bar
        if bar is not None:
            bar.update(done - bar.n)
        elif is_wanted and time.monotonic() - started > QUIET_SECONDS:
            from tqdm import tqdm

            bar = stack.enter_context(tqdm(total=total, initial=done, unit=unit, leave=False, mininterval=0.5))

    with ExitStack() as stack:
        yield report
