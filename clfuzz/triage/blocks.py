"""A bug's own blocks: the driver's code that its minimized program runs, and no simpler program that passes."""

from collections.abc import Sequence, Set
from contextlib import suppress

from clfuzz.api.limits import Limits
from clfuzz.coverage import tracer
from clfuzz.findings.failure import Failure
from clfuzz.findings.likeness import Specimen
from clfuzz.minimize.neighbours import neighbours
from clfuzz.ops.base import Op
from clfuzz.ops.programs import Kernel
from clfuzz.program.repeat import body_of
from clfuzz.program.simulate import Case, salvage
from clfuzz.runner.runner import Runner
from clfuzz.runner.target import TargetError
from clfuzz.triage.loan import copy_cache
from clfuzz.triage.trial import LARGE_FOOTPRINT
from clfuzz.worker.protocol import SharedMemory

_TIMEOUT, _GRACE = 0.5, 0.04  # seconds
_LONGEST = 16  # operations


class BlockFinder:
    """It has a traced worker of its own, and only while it is needed."""

    def __init__(self, like: Runner, limits: Limits) -> None:
        self._like, self._limits = like, limits
        self._runner: Runner | None = None
        self._met: set[int] = set()
        self._found: dict[tuple[Op, ...], Set[int]] = {}

    def own_blocks(self, specimen: Specimen) -> Set[int]:
        """None for a race, which runs other blocks each time, or where each try would compile or take long."""
        ops = tuple(body_of(specimen.ops)[0])
        compiles = any(isinstance(op, Kernel) and not op.builds_quickly() for op in ops)
        if specimen.is_race or compiles or len(ops) > _LONGEST or tracer.unavailable():
            return frozenset()
        if ops not in self._found:
            self._found[ops] = frozenset()
            with suppress(TargetError):
                self._found[ops] = self._measure(ops, specimen.failure)
        return self._found[ops]

    def _measure(self, ops: Sequence[Op], failure: Failure) -> Set[int]:
        whole = salvage(ops, self._limits)
        if whole is None or len(whole.ops) < len(ops) or whole.footprint > LARGE_FOOTPRINT:
            return frozenset()
        self._runner = runner = self._runner or Runner(self._like.target, self._like.options, traced=True)
        runner.on_tick, runner.on_run, runner.on_anomaly = (
            self._like.on_tick,
            self._like.on_run,
            self._like.on_anomaly,
        )
        if any(op.builds for op in ops) and self._limits.is_cpu:
            copy_cache(self._like.scratch, runner.scratch)
        try:
            places = self._run(runner, whole, self._met)[0]
            own = set(places)
            if failure.kind == "wrong-error":  # the refusal is made there, and many calls could set its scene
                own = {
                    each
                    for each in own
                    if whole.owner(SharedMemory.place(places[each])[1]) == failure.operation
                }
            for simpler in dict.fromkeys(map(tuple, neighbours(ops))):
                if own and (case := salvage(simpler, self._limits)) and case.ops:
                    hits, passed = self._run(runner, case, own)
                    own.difference_update(hits if passed else ())
            for _ in range(2):  # what was chance, or happens only once in a process, does not come again
                own.intersection_update(self._run(runner, whole, own)[0] if own else ())
            return own
        finally:
            runner.restart()

    def _run(self, runner: Runner, case: Case, armed: set[int]) -> tuple[dict[int, int], bool]:
        """Which blocks it hits and where, of those that are `armed` or were never met; and whether it passes."""
        assert runner.breakpoints
        runner.ready()
        runner.arm()
        runner.breakpoints.drain()
        runner.breakpoints.rearm(armed)
        runner.submit([case], _TIMEOUT, _GRACE)
        (outcome,) = runner.collect(keep_worker=True)
        hits = runner.breakpoints.drain()
        self._met.update(hits)
        return hits, outcome.passed

    def close(self) -> None:
        if self._runner:
            self._runner.close()
        self._runner, self._met, self._found = None, set(), {}
