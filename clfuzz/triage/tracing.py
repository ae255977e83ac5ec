"""Runs that say which of the driver's blocks they hit. Triage has a worker for them only while it needs one."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from msgspec import Struct

from clfuzz.api.limits import Limits
from clfuzz.api.steps import Call
from clfuzz.coverage import tracer
from clfuzz.findings.failure import Outcome
from clfuzz.ops.base import Op
from clfuzz.program.simulate import Case
from clfuzz.runner.runner import Runner
from clfuzz.triage.loan import copy_cache
from clfuzz.worker.protocol import SharedMemory

_TIMEOUT, _GRACE, _ASLEEP = 0.5, 0.04, 0.1  # seconds


class Traced(Struct):
    case: Case
    outcome: Outcome
    hits: dict[int, int]  # the blocks in the order of their first hits, each with the step in progress

    def blocks_of(self, operation: int) -> list[int]:
        return [block for block, step in self.hits.items() if self.case.owner(step) == operation]

    def calls(self) -> dict[int, str]:
        """By their steps."""
        steps = enumerate(self.case.script.steps)
        return {at: step.function for at, step in steps if isinstance(step, Call)}


class TracedRunner:
    def __init__(self, like: Runner, limits: Limits) -> None:
        self._like, self._limits = like, limits
        self._runner: Runner | None = None
        self._met: set[int] = set()

    @property
    def works(self) -> bool:
        return not tracer.unavailable()

    @contextmanager
    def worker_for(self, ops: Sequence[Op]) -> Iterator[None]:
        """Runs within it share a worker for as long as that lives."""
        like = self._like
        self._runner = runner = self._runner or Runner(like.target, like.options, traced=True)
        runner.on_tick, runner.on_run, runner.on_anomaly = like.on_tick, like.on_run, like.on_anomaly
        shares_cache = any(op.builds for op in ops) and self._limits.is_cpu
        if shares_cache:
            copy_cache(like.scratch, runner.scratch)
        try:
            yield
            if shares_cache:  # its finding is about to be confirmed with the same builds
                copy_cache(runner.scratch, like.scratch)
        finally:
            runner.restart()

    def run(self, case: Case, armed: Iterable[int] | None = None) -> Traced:
        """It reports the `armed` blocks, by default all, and any that no run has hit before."""
        runner = self._runner
        assert runner and runner.breakpoints
        runner.ready()
        runner.arm()
        runner.breakpoints.drain()
        runner.breakpoints.rearm(self._met if armed is None else armed)
        runner.submit([case], _TIMEOUT, _GRACE, asleep=_ASLEEP if self._limits.is_cpu else None)
        (outcome,) = runner.collect(keep_worker=True)
        hits = runner.breakpoints.drain()
        self._met.update(hits)
        steps = {block: SharedMemory.place(place)[1] for block, place in hits.items()}
        # What a driver's threads do after the end counts for step 0, and is seen only if we are slow to look.
        return Traced(
            case, outcome, {block: at for block, at in steps.items() if at or not outcome.reached_end}
        )

    def close(self) -> None:
        if self._runner:
            self._runner.close()
        self._runner, self._met = None, set()
