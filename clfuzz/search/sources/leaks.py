"""Checks for leaks: one program, repeated while memory is watched."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import accumulate, pairwise
from pathlib import Path

from clfuzz import files
from clfuzz.findings.failure import Outcome
from clfuzz.model.errors import Rejected
from clfuzz.ops.base import Op
from clfuzz.program import text
from clfuzz.program.repeat import repeated
from clfuzz.program.simulate import MIN_LEAK_ROUNDS, Case, simulate
from clfuzz.search.drafts import Drafts
from clfuzz.search.novelty import Novelty, aspects_of
from clfuzz.search.source import Plan, Source
from clfuzz.search.steering import Steering

_CANDIDATES = 12
_SECONDS = 0.2
_SHARE, _SHARE_WHEN_TIPPED = 0.1, 1.5
_LEAST_GROWTH = 24  # bytes: what malloc's smallest block adds, less its header
_LOOK_AHEAD = 3  # programs after which the memory must still be held
_REPEATS = 4
_MOST_TIPS, _SHORTEST = 64, 3  # a short one is quicker to check, and to minimize


class HeapWatch:
    """Tips the leak checks off to small programs after which the heap stayed larger.

    A driver's threads free things late, so the heap's size jumps about. Its floor does not.
    """

    def __init__(self, folder: Path, steering: Steering, run: Callable[[Case], Outcome]) -> None:
        self._folder, self._steering, self._run, self._tips = folder, steering, run, 0

    def observe(self, plans: Sequence[Plan], outcomes: Sequence[Outcome]) -> None:
        sizes = [outcome.heap for outcome in outcomes]
        floors = list(accumulate(reversed(sizes), min))[::-1] if outcomes[-1].passed else []
        rises = (i for i in range(1, len(floors) - _LOOK_AHEAD) if floors[i] - floors[i - 1] >= _LEAST_GROWTH)
        cases = (plans[index].case for index in rises)
        case = next((case for case in cases if self._steering.allows_leak_check(case.ops)), None)
        if case and self._grows_each_time(case):
            self._tips += 1
            with suppress(OSError):  # it is only a tip
                files.write_atomically(self._folder / f"{self._tips % _MOST_TIPS}.clp", text.show(case.ops))

    def _grows_each_time(self, case: Case) -> bool:
        sizes = (self._run(case).heap for _ in range(_REPEATS))
        return all(after - before >= _LEAST_GROWTH for before, after in pairwise(sizes))


class LeakChecks(Source):
    """Of the programs that `HeapWatch` has put in `tips`, and of new ones, for memory that is not malloc's."""

    name, share = "leak checks", _SHARE

    def __init__(self, drafts: Drafts, rests: Callable[[], bool], tips: Path) -> None:
        self._drafts, self._tips, self._rests, self._novelty = drafts, tips, rests, Novelty()
        self._tipped: list[Sequence[Op]] = []

    def has_work(self) -> bool:
        self.share = _SHARE_WHEN_TIPPED if self._tipped or any(self._tips.glob("*.clp")) else _SHARE
        return not self._rests()

    def next(self) -> Plan | None:
        drafts = self._drafts
        for path in sorted(self._tips.glob("*.clp")):
            self._tipped.append(text.load(path).ops)
            path.unlink()
        self._tipped = [ops for ops in self._tipped[-_MOST_TIPS:] if drafts.steering.allows_leak_check(ops)]
        programs = sorted(self._tipped, key=len)[:_SHORTEST] or [
            drafts.fresh().case.ops for _ in range(_CANDIDATES)
        ]
        allowed = [ops for ops in programs if ops and drafts.steering.allows_leak_check(ops)]
        if not (ops := self._novelty.choose([(ops, aspects_of(ops)) for ops in allowed])):
            return None
        self._tipped = [other for other in self._tipped if other is not ops]
        try:
            return Plan(
                simulate(repeated(ops, MIN_LEAK_ROUNDS, leaks=True), drafts.limits), slow_for=_SECONDS
            )
        except Rejected:
            return None
