"""Checks for leaks: one program, repeated while memory is watched."""

from collections.abc import Callable

from clfuzz.model.errors import Rejected
from clfuzz.program.repeat import repeated
from clfuzz.program.simulate import MIN_LEAK_ROUNDS, simulate
from clfuzz.search.drafts import Drafts
from clfuzz.search.novelty import Novelty, aspects_of
from clfuzz.search.source import Plan, Source

_CANDIDATES = 12
_SECONDS = 0.2


class LeakChecks(Source):
    """Of new programs, for memory that is not malloc's, which `HeapWatch` does not see."""

    name, share = "leak checks", 0.1

    def __init__(self, drafts: Drafts, rests: Callable[[], bool]) -> None:
        self._drafts, self._rests, self._novelty = drafts, rests, Novelty()

    def has_work(self) -> bool:
        return not self._rests()

    def next(self) -> Plan | None:
        drafts = self._drafts
        programs = [drafts.fresh().case.ops for _ in range(_CANDIDATES)]
        allowed = [ops for ops in programs if ops and drafts.steering.allows_leak_check(ops)]
        if not (ops := self._novelty.choose([(ops, aspects_of(ops)) for ops in allowed])):
            return None
        try:
            return Plan(
                simulate(repeated(ops, MIN_LEAK_ROUNDS, leaks=True), drafts.limits), slow_for=_SECONDS
            )
        except Rejected:
            return None
