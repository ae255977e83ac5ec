"""Whether memory that grows is a leak: a guess from a few runs in one worker, and how long a proof must go on."""

from collections.abc import Callable
from itertools import chain, pairwise
from math import ceil

from clfuzz.api.calls import BUILDS
from clfuzz.api.steps import Call
from clfuzz.findings.failure import Failure, Outcome
from clfuzz.program.simulate import Case

LEAST_GROWTH = 24  # bytes: what malloc's smallest block adds, less its header
_LEAST_GROWTH_BY_A_BUILD = 4096  # LLVM keeps up to a fifth of this, in every driver that has it
_RUNS = 4
_LARGEST_POOL, _MOST_LENGTHENING = 128 << 10, 5  # bytes, and times


def least_growth_of(case: Case) -> int:
    """Of a program that is worth a proof. One that builds takes minutes to minimize."""
    builds = any(isinstance(step, Call) and step.function in BUILDS for step in case.script.steps)
    return _LEAST_GROWTH_BY_A_BUILD if builds else LEAST_GROWTH


def grows_each_time(run: Callable[[], Outcome], least: int = LEAST_GROWTH) -> bool:
    """Each run's own gain would also count what a thread frees just after it. A failed run has no size."""
    if (first := run()).gained < least:
        return False
    sizes = chain([first.heap], (run().heap for _ in range(_RUNS - 1)))
    return all(0 < before <= after - least for before, after in pairwise(sizes))


def lengthening(leak: Failure) -> int:
    """Slow rounds are few, and may gain no more than fills a pool. The proof then takes so many times as many."""
    gain = int.from_bytes(bytes.fromhex(leak.difference.actual), "little") if leak.difference else 0
    return min(ceil(_LARGEST_POOL / max(gain * (leak.round + 1), 1)), _MOST_LENGTHENING)
