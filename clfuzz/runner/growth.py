"""A guess at whether a program leaks, from a few runs in one worker. A proof takes hundreds."""

from collections.abc import Callable
from itertools import pairwise

LEAST_GROWTH = 24  # bytes: what malloc's smallest block adds, less its header
_RUNS = 4


def grows_each_time(heap_after_a_run: Callable[[], int]) -> bool:
    """A size of 0 is that of a run which failed."""
    sizes = (heap_after_a_run() for _ in range(_RUNS))
    return all(0 < before <= after - LEAST_GROWTH for before, after in pairwise(sizes))
