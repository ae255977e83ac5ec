"""Asking a driver, again and again, whether a program shows one particular failure."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext

from clfuzz.api.limits import Limits
from clfuzz.findings.failure import Failure, Outcome
from clfuzz.findings.signature import culprit, describe_op, is_erratic, site
from clfuzz.model.errors import Rejected
from clfuzz.ops.base import Op
from clfuzz.program.simulate import Case, simulate
from clfuzz.runner.crowding import busy_cores
from clfuzz.runner.runner import Runner
from clfuzz.triage.loan import Loan

# Seconds. While minimizing, a guess is enough: the result is confirmed with the full timeout.
_HANG_GUESS, _CALLBACK_GUESS, _SHORT_TIMEOUT = 0.25, 0.04, 2.0
_HANG_ASLEEP, _ASLEEP = 0.025, 0.2  # on a CPU device, where a worker that sleeps has nothing to wait for
_AT_ONCE = 64
LOOP_SECONDS, _LOOP_MARGIN = 4.0, 3  # at the least; and times what the failure has ever taken to come
LARGE_FOOTPRINT = 1 << 26  # bytes
_MOST_DISTURBANCES = 5  # in a row; then it may be the program that draws the OOM killer


def _writer(ops: Sequence[Op], failure: Failure) -> str:
    """The kind of operation that should have written the bytes, and a launch's kernel. Empty for first contents."""
    writer = culprit(ops, failure) if failure.kind == "wrong-data" else None
    return "" if writer is None or writer.makes or writer.plain_write_of else describe_op(ops, writer)


class Trial:
    """`failure` and `stderr` are those of the latest run that showed the bug."""

    def __init__(
        self,
        runner: Runner,
        limits: Limits,
        ops: Sequence[Op],
        failure: Failure,
        on_other: Callable[[Case, Outcome], None] = lambda case, outcome: None,
    ) -> None:
        self.runner, self.limits, self.failure, self.stderr = runner, limits, failure, ""
        self.tries = 1  # runs that a candidate gets
        self.fresh = False  # a failure counts only in a worker that has run nothing else
        self.accepts: Callable[[Case], bool] = lambda case: True  # may the minimizer move to this?
        self.on_history_found: Callable[[], None] = lambda: None  # the failure has come again after one
        self.origins = [ops]  # the program as it was seen, and with the history that it needs
        self.is_dependable = False  # it has failed in every run, though perhaps only in a loop
        self.needs_size = False  # the same program passes when it is small
        self.shuns_zeros = (
            False  # a driver that gives unset memory is often right by chance where they are due
        )
        self.may_crowd = False  # the machine may be idle, which it was not when the failure was seen
        self.needs_crowd = False  # its runs have all cores kept busy
        self.was_disturbed = False
        self.saved_as = ""  # the id of its finding, once there is one
        self._site, self._writer, self._on_other = site(failure), _writer(ops, failure), on_other
        self.is_wild = False  # one program crashes in one place after another
        self.endings = [failure]  # one for each place
        self._batch: tuple[list[str], str] | None = None
        self.loan: Loan | None = None
        # A loop that passes could run for minutes, and hold up all other triage.
        self.loop_seconds: float | None = None
        self._took = 0.0  # the latest run

    @contextmanager
    def building_together(self, sources: list[str], options: str) -> Iterator[None]:
        """Only for this trial's runs. Others use the runner meanwhile, and must not get a kernel's neighbours."""
        self._batch = sources, options
        try:
            yield
        finally:
            self._batch = None

    @contextmanager
    def as_reproduced(self) -> Iterator[None]:
        """With each kernel built by itself, as a reproducer has it. Runs must be in fresh workers."""
        loan, self.loan = self.loan, None
        try:
            yield
        finally:
            self.loan = loan

    def crowd(self) -> AbstractContextManager[None]:
        return busy_cores() if self.needs_crowd else nullcontext()

    def case(self, ops: Sequence[Op]) -> Case | None:
        try:
            return simulate(ops, self.limits)
        except Rejected:
            return None

    def shown_by(self, case: Case, outcome: Outcome, *, loose: bool = True) -> bool:
        """Unless `loose`, wrong bytes must come from the same kind of operation, or kernel, as before."""
        failure = outcome.failure
        if failure is None:
            return False
        if failure.kind == "hang" and failure.lost_a_lock_like(self.failure):
            return True  # the crash is the better one to report
        writer = _writer(case.ops, failure)
        same_writer = loose or writer in ("", self._writer)
        same_place = site(failure) == self._site or self.is_wild
        is_same = failure.kind == self.failure.kind and same_place and same_writer
        if not (is_same or self.failure.lost_a_lock_like(failure)):
            if not (self._batch and failure.function == "clBuildProgram"):  # that may be any kernel's doing
                self._on_other(case, outcome)
            return False
        self.failure, self.stderr, self._writer = failure, outcome.stderr, writer
        self.loop_seconds = max(self.loop_seconds or LOOP_SECONDS, _LOOP_MARGIN * self._took)
        return True

    def _run(self, cases: Sequence[Case], *, patient: bool = False) -> list[Outcome]:
        """A run that the machine has disturbed says nothing. Raises OSError while the disk is full."""
        for _ in range(_MOST_DISTURBANCES):
            with self.crowd():
                outcomes = self._run_once(cases, patient=patient)
            if not outcomes[-1].disturbed:
                break
            self.runner.require_room()
        self.was_disturbed |= outcomes[-1].disturbed
        return outcomes

    def _run_once(self, cases: Sequence[Case], *, patient: bool) -> list[Outcome]:
        guess, asleep = (
            (_HANG_GUESS, _HANG_ASLEEP) if self.failure.kind == "hang" else (_SHORT_TIMEOUT, _ASLEEP)
        )
        self.runner.on_tick()
        builds = [op.builds_quickly() for case in cases for op in case.ops if op.builds]
        loan, began = self.loan if any(builds) else None, time.monotonic()
        with (
            self.runner.building_together(*self._batch) if self._batch else nullcontext(),
            loan.in_use() if loan else nullcontext(),
        ):
            haste = () if patient else (min(guess, self.runner.options.timeout), _CALLBACK_GUESS)
            is_guess = self.limits.is_cpu and not patient
            self.runner.submit(
                cases, *haste, loop_seconds=self.loop_seconds, asleep=asleep if is_guess else None
            )
        # Starting a worker and building its kernels again is most of what minimizing costs.
        outcomes = self.runner.collect(keep_worker=len(cases) == 1 and not self.fresh)
        self._took = time.monotonic() - began
        if loan and all(builds):
            loan.note(outcomes)
        return outcomes

    def once(self, case: Case, *, loose: bool = False) -> bool:
        return self.shown_by(case, self.run_quickly(case), loose=loose)

    def run_quickly(self, case: Case) -> Outcome:
        """One run, in whatever worker there is."""
        return self._run([case])[0]

    def run_alone(self, case: Case, *, patient: bool = False) -> Outcome:
        """One run in a fresh worker."""
        if self.runner.served:
            self.runner.restart()
        return self._run([case], patient=patient)[0]

    def alone(self, case: Case, *, loose: bool = True, patient: bool = False) -> bool:
        return self.shown_by(case, self.run_alone(case, patient=patient), loose=loose)

    def again(self, case: Case) -> bool:
        """Like `alone`, for a program that has failed before.

        A wild pointer lands elsewhere in each process, and damage to the heap shows anywhere. From then on,
        any crash counts.
        """
        outcome, before = self.run_alone(case), self.failure
        if (now := outcome.failure) and now.kind == before.kind == "crash" and site(now) != self._site:
            # So does a race, on memory that has been freed meanwhile.
            self.is_wild |= now.crashed_like(before) or is_erratic(now) or is_erratic(before) or now.round > 0
            self.endings += [now] * (site(now) not in map(site, self.endings))
        return self.shown_by(case, outcome)

    def first_to_fail(self, cases: Sequence[Case]) -> int | None:
        """Run these in turn in a fresh worker. Returns which of them showed the failure."""
        self.runner.restart()
        done = 0
        while done < len(cases):
            outcomes = self._run(cases[done : done + _AT_ONCE])
            done += len(outcomes)
            if self.shown_by(cases[done - 1], outcomes[-1]):
                return done - 1
        return None

    def rate(self, case: Case, runs: int) -> int:
        return sum(self.again(case) for _ in range(runs))

    def still_fails(self, case: Case, loose: bool) -> bool:
        """The minimizer's predicate."""
        if not self.accepts(case):
            return False
        if self.tries > 1:
            return any(self.alone(case, loose=loose) for _ in range(self.tries))
        used = self.runner.served > 0
        fails = self.once(case, loose=loose) and (not (used and self.fresh) or self.alone(case, loose=loose))
        return fails and not (self.shuns_zeros and self.failure.expects_zeros)
