"""The search itself: make programs while the worker runs the last ones, and act on what they did."""

from collections import Counter, deque
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Protocol

from msgspec import Struct

from clfuzz.findings.failure import Outcome
from clfuzz.generate import frames
from clfuzz.program.simulate import Case
from clfuzz.runner.runner import Meanwhile
from clfuzz.runner.target import TargetError
from clfuzz.search.kernel_pool import KernelPool
from clfuzz.search.reporter import Clock
from clfuzz.search.scheduler import Scheduler
from clfuzz.search.setback import Setback
from clfuzz.search.source import Plan, Source
from clfuzz.search.steering import Steering

BATCH = 32  # programs in one message; beyond this, little is saved and a failure wastes more
_FIRST_BATCH = 4  # after a failure, since more may follow
_BATCHES_AHEAD = 3  # so that a batch which is slow to run makes up for one which is slow to make

Entry = tuple[Source, Plan]


class Runs(Protocol):
    """The part of a `Runner` that the loop uses."""

    @property
    def served(self) -> int: ...
    def submit(self, cases: Sequence[Case], *, may_compile: bool) -> None: ...
    def collect(self, meanwhile: Meanwhile) -> list[Outcome]: ...


class Tally(Struct):
    programs: int = 0
    inconclusive: int = 0
    restarts: int = 0
    checked_bytes: int = 0
    generated_kernels: int = 0
    fragments: int = 0


class Search:
    def __init__(
        self,
        runner: Runs,
        scheduler: Scheduler,
        pool: KernelPool,
        steering: Steering,
        clock: Clock,
        most_at_once: int = BATCH,
    ) -> None:
        self._runner, self._scheduler, self._pool, self._steering = runner, scheduler, pool, steering
        self._clock, self._most_at_once = clock, most_at_once
        self._size = min(_FIRST_BATCH, most_at_once)
        self._waiting: deque[Entry] = deque()
        self._failed_again: deque[tuple[Plan, Outcome, Sequence[bytes], float]] = deque()
        self._setback = Setback()
        self._is_small = False  # the latest batch, and so whatever an observer makes of it
        self.history: list[bytes] = []  # what the present worker has run
        self.tally, self.operations = Tally(), Counter[str]()
        # Each is told of a batch's plans and outcomes, of which only the last may not have passed.
        self.observers: list[Callable[[Sequence[Plan], Sequence[Outcome]], None]] = []
        self.on_failure: Callable[[Case, Outcome, Sequence[bytes], float], None] = lambda *what: None

    def step(self) -> bool:
        """Run one batch. Returns whether there was anything to run."""
        self._notice_new_worker()
        self._plan()
        batch = self._take()
        if not batch:
            return False
        plans, began = [plan for _, plan in batch], self._clock()
        self._is_small = not plans[0].slow_for
        outcomes = self._run(plans, may_compile=not self._is_small, plans_ahead=self._is_small)
        seconds, last, earlier = self._clock() - began, outcomes[-1], self.history
        self._notice_new_worker()
        self._waiting.extendleft(reversed(batch[len(outcomes) :]))
        source, plan = batch[len(outcomes) - 1]
        if last.failure and last.failure.function == "clBuildProgram" and self._pool.break_up(plan.compiles):
            self._waiting.appendleft((source, plan))  # the fault may have been another kernel's
            return True
        for (source, plan), outcome in zip(batch, outcomes, strict=False):
            self._count(source, plan, outcome, seconds if plan.slow_for else outcome.seconds)
        for observe in self.observers:
            observe(plans[: len(outcomes)], outcomes)
        if last.passed:
            self._size = min(2 * self._size, self._most_at_once)
        else:
            self._recover(plan, last, earlier, seconds)
        while self._failed_again:
            self._recover(*self._failed_again.popleft())
        return True

    def run_again(self, cases: Sequence[Case]) -> list[Outcome]:
        """For an observer. A race, or a fault that needs a history, may strike here as well as anywhere."""
        began = self._clock()
        outcomes = self.run_out_of_turn(cases, is_small=self._is_small)
        if not outcomes[-1].passed:
            plan = Plan(cases[len(outcomes) - 1])
            self._failed_again.append((plan, outcomes[-1], self.history, self._clock() - began))
        return outcomes

    def run_out_of_turn(self, cases: Sequence[Case], *, is_small: bool = False) -> list[Outcome]:
        """Up to the first that does not pass. They are not counted."""
        self._notice_new_worker()
        return self._run([Plan(case) for case in cases], may_compile=not is_small)

    def _notice_new_worker(self) -> None:
        if not self._runner.served:
            self.history = []
            self._pool.note_new_worker()

    def _planning(self, batches: int) -> Iterator[bool]:
        """One attempt at a time. What follows a slow program depends on what that has cost, so it ends there."""
        waiting = self._waiting
        for _ in range(self._size * batches - len(waiting)):
            if waiting and waiting[-1][1].slow_for:
                return
            if entry := self._scheduler.next():
                waiting.append(entry)
            yield True

    def _plan(self) -> None:
        for _ in self._planning(1):
            pass

    def _plan_ahead(self) -> Meanwhile:
        if self._scheduler.repeatable:  # how far it gets must not depend on the worker's speed
            self._plan()
            return None
        return partial(next, self._planning(_BATCHES_AHEAD), False)

    def _take(self) -> list[Entry]:
        waiting = self._waiting
        batch = [waiting.popleft()] if waiting else []
        while waiting and len(batch) < self._size and not (batch[0][1].slow_for or waiting[0][1].slow_for):
            batch.append(waiting.popleft())
        return batch

    def _run(self, plans: Sequence[Plan], *, may_compile: bool, plans_ahead: bool = False) -> list[Outcome]:
        began, needs_worker = self._clock(), not self._runner.served
        try:
            self._runner.submit([plan.case for plan in plans], may_compile=may_compile)
        except TargetError as error:
            return [Outcome(inconclusive=str(error))]
        if needs_worker:
            self._setback.starts.append(self._clock() - began)
        outcomes = self._runner.collect(
            self._plan_ahead() if plans_ahead and self._most_at_once > 1 else None
        )
        if self.history and self._runner.served == len(outcomes):  # these wanted a worker of their own
            self.history = []
            self._pool.note_new_worker()
        passed = (plan for plan, outcome in zip(plans, outcomes, strict=False) if outcome.passed)
        self.history += [frames.encode(plan.case.ops) for plan in passed]
        return outcomes

    def _count(self, source: Source, plan: Plan, outcome: Outcome, seconds: float) -> None:
        self._scheduler.ran(source, plan, seconds)
        self.tally.programs += 1
        if outcome.inconclusive:
            self.tally.inconclusive += 1
        else:
            self.operations.update([op.keyword for op in plan.case.ops])
            self._steering.note_run(plan.case.ops)
            self.tally.checked_bytes += plan.checked_bytes
            self.tally.generated_kernels += plan.new_kernel
            self.tally.fragments += plan.fragments
        if plan.slow_for and outcome.passed:
            had_library = self._pool.has_library
            self._pool.note_compiled(plan.compiles)
            if self._pool.has_library and not had_library:
                self._setback.builds.append(outcome.building)
        source.done(plan, outcome)

    def _recover(self, plan: Plan, outcome: Outcome, earlier: Sequence[bytes], seconds: float) -> None:
        began, is_lost = self._clock(), not self._runner.served
        self.tally.restarts += is_lost
        if plan.parent:
            plan.parent.note_failure()
        self._size = min(_FIRST_BATCH, self._most_at_once)
        self.on_failure(plan.case, outcome, earlier, seconds + self._setback.seconds * is_lost)
        # What waits was not steered round this failure.
        waiting, self._waiting = self._waiting, deque()
        for source, later in waiting:
            is_sibling = plan.parent is not None and later.parent is plan.parent
            if is_sibling or not (later.slow_for or self._steering.allows(later.case.ops)):
                self._scheduler.dropped(source, "like a program that has just failed")
            else:
                self._waiting.append((source, later))
        self._scheduler.note_time("failures", self._clock() - began + seconds * (not plan.slow_for))
