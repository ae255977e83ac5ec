"""Checking those small programs for leaks after which the heap stayed larger."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import accumulate, islice

from clfuzz.api.limits import Limits
from clfuzz.findings.failure import Outcome
from clfuzz.findings.pattern import Pattern, essence
from clfuzz.minimize.operations import drop_operations, keep_one_family
from clfuzz.minimize.search import Search
from clfuzz.model.errors import Rejected
from clfuzz.ops.base import Op
from clfuzz.program.repeat import repeated
from clfuzz.program.simulate import MIN_LEAK_ROUNDS, Case, simulate
from clfuzz.runner.growth import LEAST_GROWTH, grows_each_time
from clfuzz.search.reporter import Clock
from clfuzz.search.source import Plan
from clfuzz.search.steering import Steering
from clfuzz.triage import causes

_LOOK_AHEAD = 3  # programs after which the memory must still be held
_RISES, _FIRSTS_AT_ONCE, _MOST_FIRSTS = 3, 16, 512  # programs
_SHARE = 0.1  # of the lane's time
_SHRINKING, _REMEMBERED = 1.0, 60  # seconds


class HeapWatch:
    """A driver's threads free things late, so the heap's size jumps about. Its floor does not.

    A try takes a few runs here and hundreds in triage, so a program is cut down first. That also tells leaks apart.
    """

    def __init__(
        self, steering: Steering, limits: Limits, run: Callable[[Case], Outcome], clock: Clock
    ) -> None:
        self._steering, self._limits = steering, limits
        self._run, self._clock = run, clock
        self._firsts: deque[Case] = deque(maxlen=_MOST_FIRSTS)
        self._recent: list[tuple[float, Pattern]] = []
        self._rests_until = self._gives_up_at = 0.0

    def note_new_blocks(self, case: Case) -> None:
        """A leak lies on a path of its own, which some program was the first to take."""
        self._firsts.append(case)

    def observe(self, plans: Sequence[Plan], outcomes: Sequence[Outcome]) -> None:
        if (began := self._clock()) < self._rests_until or not outcomes[-1].passed:
            return
        self._recent = [(then, pattern) for then, pattern in self._recent if began - then < _REMEMBERED]
        self._gives_up_at = began + _SHRINKING
        if case := next(filter(self._grows_each_time, self._candidates(plans, outcomes)), None):
            self._check(self._shrunk(case.ops))
            if any(pattern.matches(case.ops) for _, pattern in self._recent[-1:]):
                self._firsts.append(case)  # for a second leak behind this one
        self._rests_until = began + (self._clock() - began) / _SHARE

    def _candidates(self, plans: Sequence[Plan], outcomes: Sequence[Outcome]) -> Iterator[Case]:
        floors = list(accumulate((outcome.heap for outcome in reversed(outcomes)), min))[::-1]
        rises = (i for i in range(1, len(floors) - _LOOK_AHEAD) if floors[i] - floors[i - 1] >= LEAST_GROWTH)
        yield from islice(filter(None, (self._without_known(plans[index].case) for index in rises)), _RISES)
        for _ in range(min(len(self._firsts), _FIRSTS_AT_ONCE)):
            # The latest is the rarest.
            if self._clock() < self._gives_up_at and (case := self._without_known(self._firsts.pop())):
                yield case

    def _without_known(self, case: Case) -> Case | None:
        known = [*(pattern for _, pattern in self._recent), *self._steering.avoided_leaks()]
        if not (present := [pattern for pattern in known if pattern.matches(case.ops)]):
            return case
        rest = causes.without(case.ops, present, self._limits)
        return rest if rest and rest.ops and not any(each.matches(rest.ops) for each in known) else None

    def _grows_each_time(self, case: Case) -> bool:
        return self._clock() <= self._gives_up_at and grows_each_time(lambda: self._heap_after(case))

    def _heap_after(self, case: Case) -> int:
        """0 from the first failure on, since the worker is gone."""
        if self._gives_up_at and (outcome := self._run(case)).passed:
            return outcome.heap
        self._gives_up_at = 0
        return 0

    def _shrunk(self, ops: Sequence[Op]) -> list[Op]:
        search = Search(ops, self._limits, lambda case, loose: self._grows_each_time(case), lambda: None)
        keep_one_family(search)
        drop_operations(search)
        return search.ops

    def _check(self, ops: Sequence[Op]) -> None:
        """In this very worker, since the leak may need what that has run before. `run` hands a failure on."""
        if self._gives_up_at:
            self._recent.append((self._clock(), Pattern(essence(ops, any_kernel=True))))
            with suppress(Rejected):
                self._run(simulate(repeated(ops, MIN_LEAK_ROUNDS, leaks=True), self._limits))
