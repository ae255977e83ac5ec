"""Checks for leaks: one program, repeated while memory is watched."""

from collections.abc import Callable, Sequence
from pathlib import Path

from clfuzz.model.errors import Rejected
from clfuzz.ops.base import Op
from clfuzz.program import text
from clfuzz.program.repeat import repeated
from clfuzz.program.simulate import MIN_LEAK_ROUNDS, simulate
from clfuzz.search.drafts import Drafts
from clfuzz.search.heap_watch import MOST_TIPS
from clfuzz.search.novelty import Novelty, aspects_of
from clfuzz.search.source import Plan, Source

_CANDIDATES = 12
_SECONDS = 0.2
_SHARE, _SHARE_WHEN_TIPPED = 0.1, 1.5


class LeakChecks(Source):
    """Of the programs that `HeapWatch` has put in `tips`, and of new ones, for memory that is not malloc's."""

    name, share = "leak checks", _SHARE

    def __init__(self, drafts: Drafts, rests: Callable[[], bool], tips: Path) -> None:
        self._drafts, self._tips, self._rests, self._novelty = drafts, tips, rests, Novelty()
        self._tipped: list[Sequence[Op]] = []

    def has_work(self) -> bool:
        is_tipped = bool(self._tipped) or any(self._tips.glob("*.clp"))
        self.share = _SHARE_WHEN_TIPPED if is_tipped else _SHARE
        return is_tipped or not self._rests()

    def next(self) -> Plan | None:
        drafts = self._drafts
        for path in sorted(self._tips.glob("*.clp")):
            self._tipped.append(text.load(path).ops)
            path.unlink()
        self._tipped = sorted(self._tipped[-MOST_TIPS:], key=len)  # a short one is quicker to check
        programs = (
            [self._tipped.pop(0)] if self._tipped else [drafts.fresh().case.ops for _ in range(_CANDIDATES)]
        )
        allowed = [ops for ops in programs if ops and drafts.steering.allows_leak_check(ops)]
        if not (ops := self._novelty.choose([(ops, aspects_of(ops)) for ops in allowed])):
            return None
        try:
            return Plan(
                simulate(repeated(ops, MIN_LEAK_ROUNDS, leaks=True), drafts.limits), slow_for=_SECONDS
            )
        except Rejected:
            return None
