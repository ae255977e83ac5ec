"""Whether memory that grows is a leak: a guess from a few runs in one worker, and how long a proof must go on."""

from collections.abc import Callable
from itertools import chain, pairwise
from math import ceil

from clfuzz.findings.failure import Failure, Outcome

LEAST_GROWTH = 24  # bytes: what malloc's smallest block adds, less its header
_RUNS = 4
_LARGEST_POOL, _MOST_LENGTHENING = 128 << 10, 5  # bytes, and times


def grows_each_time(run: Callable[[], Outcome]) -> bool:
    """Each run's own gain would also count what a thread frees just after it. A failed run has no size."""
    if (first := run()).gained < LEAST_GROWTH:
        return False
    sizes = chain([first.heap], (run().heap for _ in range(_RUNS - 1)))
    return all(0 < before <= after - LEAST_GROWTH for before, after in pairwise(sizes))


def lengthening(leak: Failure) -> int:
    """Slow rounds are few, and may gain no more than fills a pool. The proof then takes so many times as many."""
    gain = int.from_bytes(bytes.fromhex(leak.difference.actual), "little") if leak.difference else 0
    return min(ceil(_LARGEST_POOL / max(gain * (leak.round + 1), 1)), _MOST_LENGTHENING)
