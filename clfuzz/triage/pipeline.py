"""Triage of one sighting, from recognizing or confirming its failure to its finding."""

from collections.abc import Sequence

from msgspec import structs

from clfuzz.api.limits import MIB
from clfuzz.findings.grouping import may_become
from clfuzz.findings.record import Finding, Sighting
from clfuzz.findings.specimen import Specimen
from clfuzz.findings.store import Store
from clfuzz.generate import frames
from clfuzz.minimize import Minimized
from clfuzz.ops.base import Op
from clfuzz.program import text
from clfuzz.program.simulate import Case, simulate
from clfuzz.runner.runner import Runner
from clfuzz.targets.probes import ProbedTarget
from clfuzz.triage import causes, filing, history
from clfuzz.triage.confirm import confirm
from clfuzz.triage.desk import Desk, DeviceTrouble
from clfuzz.triage.failed_launch import failed_launch
from clfuzz.triage.filing import Filed
from clfuzz.triage.overtaking import without_the_race
from clfuzz.triage.recognition import Recognition
from clfuzz.triage.reduce import Reduced, Reduction
from clfuzz.triage.sighting import sight
from clfuzz.triage.trial import Trial
from clfuzz.triage.work import Work, unless

_KEPT_HISTORY = 2000  # programs
_UNREPRODUCED_RUNS = 5
_LONGEST_DOUBT = 60  # candidates; a program may take a known bug's turn and still have another bug


class Triage(Desk):
    def __init__(self, store: Store, runner: Runner, probed: ProbedTarget) -> None:
        super().__init__(store, runner, probed)
        self.recognition = Recognition(self)
        self.may_hold_back = False  # programs may be given user events

    def process(
        self, sighting: Sighting, earlier: Sequence[bytes], seconds: float, *, is_restated: bool = False
    ) -> Work[Filed | None]:
        """None if it was nothing: a slow run, or a pool that was still filling. Raises DeviceTrouble.

        Wrong bytes are restated as a plainer failure only once: taking a known cause out may undo just that.
        """
        case = simulate(text.parse(sighting.program).ops, self.probed.limits)
        filed, rest = self.recognition.by_pattern(case, sighting, earlier)
        while rest and (borrowed := (yield from self.recognition.by_precedent(*rest, sighting, earlier))):
            filed, rest = borrowed
        if rest is None:
            return filed
        if rest[0] is not case:
            case, earlier, sighting = rest[0], (), sight(*rest, sighting.seen_at_s, on_the_way=True)
        trial = self.trial(case.ops, sighting)
        work = self._as_new(trial, case, sighting, earlier, seconds, is_restated)
        return (
            yield from unless(self.recognition.meanwhile(trial, case, sighting, self.known.causes()), work)
        )

    def _as_new(
        self,
        trial: Trial,
        case: Case,
        sighting: Sighting,
        earlier: Sequence[bytes],
        seconds: float,
        is_restated: bool,
    ) -> Work[Filed | None]:
        if earlier and self.loan and not trial.loan and self.loan.renew():
            trial.loan = self.loan  # for the programs before it
        if earlier and (filed := self.recognition.by_history(trial, case, sighting)):
            return filed
        self.on_unexplained()
        trial.on_history_found = self.on_dependable  # bisecting it will end too
        start = yield from confirm(trial, case.ops, earlier)
        if sighting.failure.kind == "wrong-data" and (failed := failed_launch(trial, start or case.ops)):
            return None if is_restated else (yield from self._restated(failed, sighting, seconds))
        if not is_restated and (
            filed := (yield from self._as_overtaking(trial, start, case, sighting, seconds))
        ):
            return filed
        if start and (filed := (yield from self.recognition.by_race(trial, start, sighting, earlier))):
            return filed
        if start:
            trial.origins.append(start)
        if start and trial.is_dependable:
            self.on_dependable()
        if start and (filed := (yield from self._reduce_and_file(trial, start, sighting, seconds))):
            yield None
            self._look_behind(case, filed.finding, sighting)
            return filed
        self.require_control(case.ops, sighting)
        if trial.was_disturbed:
            raise DeviceTrouble("its workers keep being ended from outside, or running out of room")
        if sighting.on_the_way or sighting.hasty or sighting.failure.kind == "leak":
            return None
        overruns = [each for each in self.known.causes() if each.may_have_overrun(case.ops, sighting.failure)]
        return self.count(overruns[:1], sighting) or self.keep_as_seen(sighting, earlier, _UNREPRODUCED_RUNS)

    def _as_overtaking(
        self, trial: Trial, start: Sequence[Op] | None, case: Case, sighting: Sighting, seconds: float
    ) -> Work[Filed | None]:
        is_race = start is None or trial.fresh or trial.tries > 1
        if sighting.failure.kind != "wrong-data" or not (is_race and self.may_hold_back):
            return None
        held = yield from without_the_race(trial, start or case.ops, is_confirmed=bool(start))
        return (yield from self._restated(held, sighting, seconds)) if held else None

    def _restated(self, failing: causes.Failing, seen: Sighting, seconds: float) -> Work[Filed | None]:
        return self.process(sight(*failing, seen.seen_at_s), (), seconds, is_restated=True)

    def _improve(self, trial: Trial, reduced: Reduced, *, may_join: bool = True) -> Finding:
        measure = self.blocks.own_code if may_join else None
        finding = filing.improve(self.store, self.probed, trial, reduced, measure)
        if finding.id != trial.saved_as:
            self.on_joined(trial.saved_as, finding)
        return finding

    def _reduce_and_file(
        self, trial: Trial, start: list[Op], sighting: Sighting, seconds: float
    ) -> Work[Filed | None]:
        early: list[Filed] = []
        doubted_for: int | None = None

        def file(reduced: Reduced) -> Filed:
            filed = self.file(trial, reduced, sighting)
            if filed.news or reduced.result.finished:
                self.on_settled(filed)
            return filed

        def is_surely_new(ops: Sequence[Op]) -> bool:
            rivals = (
                known for known in self.known.findings() if known.memory > 2 * MIB or not trial.needs_size
            )
            if early or any(may_become(known, ops, trial.failure) for known in rivals):
                return False
            nonlocal doubted_for
            if doubted_for is None:
                doubted_for = self.recognition.goes_a_known_way(Specimen(ops, trial.failure)) * _LONGEST_DOUBT
            doubted_for -= 1
            return doubted_for < 0

        def is_a_face(ops: Sequence[Op]) -> bool:
            return not early and self.is_a_face(trial, ops)

        reduced = yield from Reduction(
            trial,
            seconds,
            is_surely_new,
            lambda so_far: early.append(file(so_far)),
            self.on_nearly_filed,
            is_a_face,
        ).of(start)
        if early and early[0].news and reduced:
            return Filed(self._improve(trial, reduced), "")
        return file(reduced) if reduced else next(iter(early), None)

    def _look_behind(self, case: Case, finding: Finding, sighting: Sighting) -> None:
        """The program that was first seen may have had two bugs, of which minimizing has kept one."""
        patterns = [
            each for cause in self.known.causes() if cause.id == finding.id for each in cause.patterns
        ]
        if not any(pattern.matches(case.ops) for pattern in patterns):
            return
        # Kernels cost seconds to build, and the search will soon be back with more of them.
        needs_kernels = any(op.builds for op in self.store.program(finding).ops)
        ops = [op for op in case.ops if needs_kernels or not op.builds]
        rest = causes.without(ops, patterns, self.probed.limits)
        if rest and rest.ops and (outcome := self.trial(rest.ops, sighting).run_alone(rest)).failure:
            other = sight(rest, outcome, sighting.seen_at_s, on_the_way=True)
            other.variant = f"{len(rest.ops)} operations without {finding.id}"
            self.pending.put(structs.replace(other, heap_check=self.probed.options.heap_check))

    def keep_as_seen(self, sighting: Sighting, earlier: Sequence[bytes], runs: int) -> Filed:
        """Save a sighting that has not been reproduced, with what led up to it. Nothing is run."""
        ops = list(text.parse(sighting.program).ops)
        past = [*map(frames.unpack, earlier[-_KEPT_HISTORY:]), ops]
        extras = {
            "original.clp": sighting.program,
            "stderr.txt": sighting.stderr,
            "history.clp": text.show(history.join(past)),
        }
        reduced = Reduced(Minimized(ops), runs, 0)
        self.on_filed(
            filed := filing.file(self.store, self.probed, sighting, reduced, sighting.failure, extras)
        )
        return filed

    def minimize_again(
        self, finding: Finding, ops: Sequence[Op], seconds: float, *, may_join: bool = False
    ) -> Work[Finding | None]:
        """Go on from a finding's program. None if it does not fail here."""
        sighting = Sighting(program="", failure=finding.failure, signature="")
        case = self.trial(ops, sighting).case(ops)
        if case and (seen := self.runner.run(case).failure) and seen.kind == finding.kind:
            sighting.failure = seen  # its site may have moved with a rebuild
        trial = self.trial(ops, sighting)
        trial.saved_as = finding.id
        work = self._minimized_again(trial, ops, seconds, may_join)
        filed = yield from (
            unless(self.recognition.meanwhile(trial, case, sighting, ()), work) if case and may_join else work
        )
        return filed.finding if filed else None

    def _minimized_again(
        self, trial: Trial, ops: Sequence[Op], seconds: float, may_join: bool
    ) -> Work[Filed | None]:
        yield None
        start = yield from confirm(trial, ops, ())
        reduced = (yield from Reduction(trial, seconds).of(start)) if start else None
        return Filed(self._improve(trial, reduced, may_join=may_join), "") if reduced else None
