"""Saving a driver's fault as a finding.

One with a kernel of its own is minimized against the references, and then frozen.
"""

import os
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

from msgspec import structs

from clfuzz.findings.record import Finding
from clfuzz.findings.store import Store
from clfuzz.judge.freezing import frozen_forms, thawed
from clfuzz.judge.hearing import Evidence, Hearing, own_kernels
from clfuzz.judge.verdict import Verdict
from clfuzz.minimize import Minimized, minimizing
from clfuzz.model.errors import Rejected
from clfuzz.ops.base import Op
from clfuzz.program import text
from clfuzz.program.simulate import Case
from clfuzz.targets import discovery
from clfuzz.targets.probes import ProbedTarget
from clfuzz.triage import filing, polish
from clfuzz.triage.desk import DeviceTrouble
from clfuzz.triage.pipeline import Triage
from clfuzz.triage.reduce import Reduced, measure
from clfuzz.triage.sighting import sight
from clfuzz.triage.trial import Trial
from clfuzz.triage.work import see_through

Progress = Callable[[str], None]
AnyVerdict = TypeVar("AnyVerdict", bound=Verdict)


class NotSaved(Exception):
    pass


class _OwnKernelFault:
    def __init__(self, hearing: Hearing, evidence: Evidence) -> None:
        assert evidence.outcome.failure
        self._hearing, self._length = hearing, len(evidence.case.ops)
        self.trial = Trial(hearing.runner, hearing.probed.limits, evidence.case.ops, evidence.outcome.failure)

    def _shown_by(self, ops: Sequence[Op], *, loose: bool = True) -> Case | None:
        """The references go first: no candidate reaches the user's device before it is known to be clean."""
        try:
            case, _ = self._hearing.prepare(ops)
        except Rejected:
            return None
        trial, is_used = self.trial, self._hearing.runner.served > 0
        if not trial.once(case, loose=loose) or self._hearing.reservation(case):
            return None
        # What earlier candidates have left in the worker may stand in for the operations that were dropped.
        if is_used and (trial.fresh or len(ops) < self._length) and not trial.alone(case, loose=loose):
            trial.fresh = True
            return None
        self._length = len(ops)
        return case

    def minimized(self, ops: Sequence[Op], seconds: float, progress: Progress) -> Minimized:
        oracle, deadline = self._hearing.oracle, time.monotonic() + seconds
        if not oracle or not self._shown_by(thawed(ops)):
            return Minimized(list(ops))
        oracle.bench.gives_up_early = True
        for result in minimizing(
            thawed(ops),
            self.trial.limits,
            lambda case, loose: bool(self._shown_by(case.ops, loose=loose)),
            own_kernels=True,
        ):
            lines = sum(op.source.strip().count("\n") + 1 for _, op in own_kernels(result.ops))
            progress(f"{text.count_operations(result.ops)} operations, {lines} lines of OpenCL C")
            if time.monotonic() > deadline:
                break
        return result

    def frozen(self, ops: Sequence[Op]) -> list[Op] | None:
        """A form that fails with no reference at hand."""
        try:
            case, _ = self._hearing.prepare(thawed(ops) if self._hearing.oracle else ops)
        except Rejected:
            return None
        if not any(self.trial.alone(case, patient=True) for _ in range(3)):
            return None
        for form in frozen_forms(case, self.trial.failure):
            if (
                (plain := self.trial.case(form))
                and len(text.show(form)) < text.MAX_FILE_SIZE
                and self.trial.again(plain)
            ):
                return form
        return None


def _file_own(
    store: Store, hearing: Hearing, evidence: Evidence, seconds: float, progress: Progress, saved_as: str
) -> Finding:
    fault = _OwnKernelFault(hearing, evidence)
    original, result = fault.frozen(evidence.case.ops), fault.minimized(evidence.case.ops, seconds, progress)
    if frozen := fault.frozen(result.ops):
        result.ops, result.as_seen = frozen, None
    elif original:
        result = Minimized(original)
    else:
        raise NotSaved(
            f"it did not fail again, or it needs more than {text.MAX_FILE_SIZE >> 21} MiB of its data"
        )
    trial = fault.trial
    reduced = Reduced(result, *see_through(measure(trial, result.ops)))
    if saved_as:
        trial.saved_as = saved_as
        return filing.improve(store, hearing.probed, trial, reduced)
    extras = {"original.clp": text.show(original or result.ops), "stderr.txt": filing.scrub(trial.stderr)}
    sighting = sight(evidence.case, evidence.outcome)
    return filing.file(store, hearing.probed, sighting, reduced, trial.failure, extras).finding


def save(store: Store, hearing: Hearing, seconds: float, progress: Progress, saved_as: str = "") -> Finding:
    """Raises NotSaved, DeviceTrouble and OSError. With `saved_as`, that finding is improved."""
    evidence, probed = hearing.evidence, hearing.probed
    assert evidence
    discovery.remember(probed.target)
    progress(f"{text.count_operations(evidence.case.ops)} operations")
    if own_kernels(evidence.case.ops):
        finding = _file_own(store, hearing, evidence, seconds, progress, saved_as)
    else:
        sighting = sight(evidence.case, evidence.outcome)
        if len(sighting.program) > text.MAX_FILE_SIZE:
            raise NotSaved(
                f"it has more than {text.MAX_FILE_SIZE >> 21} MiB of data; try a seed in place of that"
            )
        if not (filed := see_through(Triage(store, hearing.runner, probed).process(sighting, (), seconds))):
            raise NotSaved("it did not fail again")
        finding = filed.finding
    if finding.driver == probed.target.label and finding.elsewhere is None:
        progress("trying repro.c, and the other drivers")
        see_through(polish.verify_reproducer(store, probed, finding))
        see_through(polish.compare_drivers(store, probed.target, probed.options, [finding]))
    return finding


def signed(verdict: AnyVerdict, probed: ProbedTarget) -> AnyVerdict:
    """With the driver that it is about."""
    target, device = probed.target, probed.profile.device.name
    library = os.path.realpath(target.library)
    return structs.replace(verdict, driver=target.label, library=library, build=target.build, device=device)


def kept(verdict: AnyVerdict, out: Path, hearing: Hearing, seconds: float, progress: Progress) -> AnyVerdict:
    """With its finding if the driver is at fault, or else with why that could not be saved."""
    if not hearing.evidence:
        return verdict
    try:
        finding = save(Store(out), hearing, seconds, lambda said: progress(f"minimizing: {said}"))
    except (NotSaved, DeviceTrouble, OSError, MemoryError) as error:
        why = error.strerror if isinstance(error, OSError) else str(error) or "memory ran out"
        return structs.replace(verdict, message=f"{verdict.message}\nit could not be saved in {out}: {why}")
    return structs.replace(verdict, finding=finding.id)
