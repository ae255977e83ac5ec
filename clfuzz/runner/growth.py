"""Whether memory that grows is a leak: a guess from a few runs in one worker, and how long a proof must go on."""

from collections.abc import Callable
from itertools import pairwise
from math import ceil

from clfuzz.findings.failure import Failure

LEAST_GROWTH = 24  # bytes: what malloc's smallest block adds, less its header
_RUNS = 4
_LARGEST_POOL, _MOST_LENGTHENING = 128 << 10, 5  # bytes, and times


def grows_each_time(heap_after_a_run: Callable[[], int]) -> bool:
    """A size of 0 is that of a run which failed."""
    sizes = (heap_after_a_run() for _ in range(_RUNS))
    return all(0 < before <= after - LEAST_GROWTH for before, after in pairwise(sizes))


def lengthening(leak: Failure) -> int:
    """Slow rounds are few, and may gain no more than fills a pool. The proof then takes so many times as many."""
    gain = int.from_bytes(bytes.fromhex(leak.difference.actual), "little") if leak.difference else 0
    return min(ceil(_LARGEST_POOL / max(gain * (leak.round + 1), 1)), _MOST_LENGTHENING)
