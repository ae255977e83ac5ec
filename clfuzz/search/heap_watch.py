"""Checking those small programs for leaks after which the heap stayed larger."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress

from clfuzz.api.limits import Limits
from clfuzz.findings.failure import Outcome
from clfuzz.findings.pattern import Pattern, essence
from clfuzz.minimize.numbers import lower_numbers
from clfuzz.minimize.operations import drop_operations, keep_one_family, simplify_fields
from clfuzz.minimize.search import Search
from clfuzz.model.errors import Rejected
from clfuzz.ops.base import Op
from clfuzz.program.repeat import repeated
from clfuzz.program.simulate import MIN_LEAK_ROUNDS, Case, simulate
from clfuzz.runner.growth import LEAST_GROWTH, grows_each_time, least_growth_of
from clfuzz.search.reporter import Clock
from clfuzz.search.source import Plan
from clfuzz.search.steering import Steering
from clfuzz.triage import causes

_MOST_GAINERS, _FIRSTS_AT_ONCE, _MOST_FIRSTS = 64, 16, 512  # programs
_MOST_WAITING = 2  # more would mostly be the same leak, and each costs a worker and a share of triage
_SHARE = 0.1  # of the lane's time
_SHRINKING, _REMEMBERED = 1.0, 60  # seconds


class HeapWatch:
    """Most programs that gain memory have filled a cache, or left something for a thread to free. Those gain it once.

    A try takes a few runs here and hundreds in triage, so a program is cut down first. That also tells leaks apart.
    """

    def __init__(
        self,
        steering: Steering,
        limits: Limits,
        run: Callable[[Case], Outcome],
        clock: Clock,
        waiting: Callable[[], int],
    ) -> None:
        """`waiting` counts the leaks that await triage."""
        self._steering, self._limits = steering, limits
        self._run, self._clock, self._waiting = run, clock, waiting
        self._gainers: deque[Case] = deque(maxlen=_MOST_GAINERS)
        self._firsts: deque[Case] = deque(maxlen=_MOST_FIRSTS)
        self._recent: list[tuple[float, Pattern]] = []
        self._rests_until = self._gives_up_at = 0.0

    def note_new_blocks(self, case: Case) -> None:
        """A leak lies on a path of its own, which some program was the first to take."""
        self._firsts.append(case)

    def observe(self, plans: Sequence[Plan], outcomes: Sequence[Outcome]) -> None:
        for plan, outcome in zip(plans, outcomes, strict=True):
            if outcome.passed and outcome.gained >= LEAST_GROWTH and not plan.slow_for:
                self._gainers.append(plan.case)
        if (began := self._clock()) < self._rests_until or not outcomes[-1].passed:
            return
        if self._waiting() >= _MOST_WAITING:
            return
        self._recent = [(then, pattern) for then, pattern in self._recent if began - then < _REMEMBERED]
        self._gives_up_at = began + _SHRINKING
        if case := next(
            filter(self._grows_each_time, self._candidates(plans[-1].case.script.settings)), None
        ):
            self._check(self._shrunk(case.ops))
            if any(pattern.matches(case.ops) for _, pattern in self._recent[-1:]):
                self._firsts.append(case)  # for a second leak behind this one
        self._rests_until = began + (self._clock() - began) / _SHARE

    def _candidates(self, settings: tuple[str, ...]) -> Iterator[Case]:
        """The latest first, which of those on new paths is the rarest. Other settings would cost a worker."""
        for cases, most in (
            (self._gainers, _MOST_GAINERS),
            (self._firsts, _FIRSTS_AT_ONCE * (not settings)),
        ):
            for _ in range(min(len(cases), most)):
                if self._clock() >= self._gives_up_at:
                    return
                if (case := cases.pop()).script.settings == settings and (rest := self._without_known(case)):
                    yield rest

    def _without_known(self, case: Case) -> Case | None:
        known = [*(pattern for _, pattern in self._recent), *self._steering.avoided_leaks()]
        if not (present := [pattern for pattern in known if pattern.matches(case.ops)]):
            return case
        rest = causes.without(case.ops, present, self._limits)
        return rest if rest and rest.ops and not any(each.matches(rest.ops) for each in known) else None

    def _grows_each_time(self, case: Case) -> bool:
        return self._clock() <= self._gives_up_at and grows_each_time(
            lambda: self._outcome_of(case), least_growth_of(case)
        )

    def _outcome_of(self, case: Case) -> Outcome:
        """An empty one from the first failure on, since the worker is gone."""
        if self._gives_up_at and (outcome := self._run(case)).passed:
            return outcome
        self._gives_up_at = 0
        return Outcome()

    def _shrunk(self, ops: Sequence[Op]) -> list[Op]:
        search = Search(ops, self._limits, lambda case, loose: self._grows_each_time(case), lambda: None)
        # With its formats, flags and sizes, its pattern would fit no other program that has the leak.
        for run_pass in (keep_one_family, drop_operations, simplify_fields, drop_operations, lower_numbers):
            run_pass(search)
        return search.ops

    def _check(self, ops: Sequence[Op]) -> None:
        """In this very worker, since the leak may need what that has run before. `run` hands a failure on."""
        if self._gives_up_at:
            self._recent.append((self._clock(), Pattern(essence(ops, any_kernel=True))))
            with suppress(Rejected):
                self._run(simulate(repeated(ops, MIN_LEAK_ROUNDS, leaks=True), self._limits))
