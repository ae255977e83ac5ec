"""The short cuts of a search. Triage confirms what they show with the whole timeout, in a fresh worker."""

from collections.abc import Sequence

from clfuzz.findings.failure import Outcome
from clfuzz.program.simulate import Case
from clfuzz.runner.runner import Meanwhile, Runner
from clfuzz.search.reporter import Clock

_TIMEOUT, _GRACE = 1.0, 0.1  # seconds, for a hang and for a callback
_ASLEEP = 0.4  # seconds; on a CPU device, a worker that sleeps has nothing to wait for
# So many small programs, of so many seconds on average, show that a driver is quick.
_PROOF, _QUICK = 10, 0.05
_WHOLE_WAITS = 0.02  # of the time; only such a one can vouch for a hang that never comes again
_AFTER_A_REFUSAL = 2000  # programs, after which a worker that was kept is replaced all the same


class Impatient:
    def __init__(self, runner: Runner, clock: Clock, *, cautious: bool, is_cpu: bool = False) -> None:
        """A `cautious` campaign ends at a hang, so it gets the whole wait."""
        self._runner, self._clock, self._cautious = runner, clock, cautious
        self._asleep = _ASLEEP if is_cpu else None
        self._kinds_seen: set[str] = set()
        self._waited_at = clock()  # for the whole timeout
        self._passed, self._seconds = 0, 0.0  # of small programs
        self._is_small = False
        self._timeout: float | None = None
        self._grace: float | None = None
        self._refused_at = 0  # how many programs the present worker had served by its first wrong error

    @property
    def served(self) -> int:
        return self._runner.served

    def _hurries(self) -> bool:
        is_quick = self._passed >= _PROOF and self._seconds < self._passed * _QUICK
        return "hang" in self._kinds_seen or (self._is_small and is_quick)

    def submit(self, cases: Sequence[Case], *, may_compile: bool) -> None:
        self._is_small = not (may_compile or self._cautious)
        if self._is_small and 0 < self._refused_at < self.served - _AFTER_A_REFUSAL:
            self._runner.restart()
        self._refused_at *= bool(self.served)
        if self._cautious:
            self._runner.submit(cases)
            return
        whole = self._runner.options.timeout
        may_hurry = self._clock() - self._waited_at <= whole / _WHOLE_WAITS
        self._timeout = min(_TIMEOUT, whole) if may_hurry and self._hurries() else None
        self._grace = _GRACE if self._timeout or "wrong-state" in self._kinds_seen else None
        asleep = self._asleep if may_hurry else None
        self._runner.submit(cases, self._timeout, self._grace, may_compile=may_compile, asleep=asleep)

    def collect(self, meanwhile: Meanwhile = None) -> list[Outcome]:
        """A new worker must build its kernels again, so one that has only refused a small program goes on."""
        outcomes = self._runner.collect(meanwhile, keep_if_refused=self._is_small)
        last = outcomes[-1]
        if self._is_small:
            self._passed += len(outcomes) - (not last.passed)
            self._seconds += sum(outcome.seconds for outcome in outcomes)
        kind = last.failure.kind if last.failure else ""
        was_guess = last.hasty
        was_short = (kind == "hang" and self._timeout) or (kind == "wrong-state" and self._grace)
        last.hasty |= bool(was_short or self._refused_at)
        self._kinds_seen.add(kind)
        if (kind == "hang" or last.hung) and not (self._timeout or (was_guess and self._asleep)):
            self._waited_at = self._clock()
        if not last.passed:
            self._refused_at = self._refused_at or self.served
        return outcomes
