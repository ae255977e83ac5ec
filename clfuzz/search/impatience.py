"""The short cuts of a search. Triage confirms what they show with the whole timeout, in a fresh worker."""

from collections.abc import Collection, Sequence

from clfuzz.findings.failure import Outcome
from clfuzz.program.simulate import Case
from clfuzz.runner.runner import Runner

_TIMEOUT, _GRACE = 1.0, 0.1  # seconds, once a driver has hung or missed a callback
_AFTER_A_REFUSAL = 2000  # programs, after which a worker that was kept is replaced all the same


class Impatient:
    def __init__(self, runner: Runner, kinds_seen: Collection[str], *, cautious: bool) -> None:
        """A `cautious` campaign ends at a hang, so it gets the whole wait."""
        self._runner, self._kinds_seen, self._cautious = runner, kinds_seen, cautious
        self._is_small = False
        self._refused_at = 0  # how many programs the present worker had served by its first wrong error

    @property
    def served(self) -> int:
        return self._runner.served

    def submit(self, cases: Sequence[Case], *, may_compile: bool) -> None:
        self._is_small = not (may_compile or self._cautious)
        if self._is_small and 0 < self._refused_at < self.served - _AFTER_A_REFUSAL:
            self._runner.restart()
        self._refused_at *= bool(self.served)
        if self._cautious:
            self._runner.submit(cases)
            return
        timeout = min(_TIMEOUT, self._runner.options.timeout) if "hang" in self._kinds_seen else None
        grace = _GRACE if "wrong-state" in self._kinds_seen else None
        self._runner.submit(cases, timeout, grace, may_compile=may_compile)

    def collect(self) -> list[Outcome]:
        """A new worker must build its kernels again, so one that has only refused a small program goes on."""
        outcomes = self._runner.collect(keep_if_refused=self._is_small)
        outcomes[-1].hasty |= bool(self._refused_at)
        if not outcomes[-1].passed:
            self._refused_at = self._refused_at or self.served
        return outcomes
