"""Triage of one sighting, from recognizing or confirming its failure to its finding."""

from collections.abc import Callable, Sequence
from functools import partial

from msgspec import structs

from clfuzz.api.limits import MIB
from clfuzz.findings import faces
from clfuzz.findings.failure import Failure, Outcome
from clfuzz.findings.grouping import may_become, may_turn_alike
from clfuzz.findings.likeness import Specimen
from clfuzz.findings.record import Finding, Sighting
from clfuzz.findings.signature import site
from clfuzz.findings.store import Store
from clfuzz.generate import frames
from clfuzz.minimize import Minimized
from clfuzz.ops.base import Op
from clfuzz.program import text
from clfuzz.program.simulate import Case, salvage, simulate
from clfuzz.runner.runner import Runner
from clfuzz.targets import probes
from clfuzz.targets.probes import ProbedTarget
from clfuzz.triage import causes, filing, history
from clfuzz.triage.blocks import BlockFinder
from clfuzz.triage.confirm import confirm
from clfuzz.triage.filing import Filed
from clfuzz.triage.guesses import operations_of
from clfuzz.triage.loan import Loan
from clfuzz.triage.overtaking import without_the_race
from clfuzz.triage.precedents import Precedents
from clfuzz.triage.reduce import Reduced, Reduction
from clfuzz.triage.sighting import sight
from clfuzz.triage.trial import Trial
from clfuzz.triage.work import Work, unless

_KEPT_HISTORY = 2000  # programs
_UNREPRODUCED_RUNS = 5
_LONGEST_DOUBT = 60  # candidates; a program may take a known bug's turn and still have another bug
_MOST_ON_THE_WAY = 2  # from one sighting; a damaged heap fails in dozens of ways


class DeviceTrouble(Exception):
    """The machine or the device is at fault, and not one program."""


class Triage:
    def __init__(self, store: Store, runner: Runner, probed: ProbedTarget) -> None:
        self.store, self.runner, self.probed = store, runner, probed
        self.pending = store.pending(probed.target.label)
        self.known = causes.Known(store, probed.target.label)
        self.blocks = BlockFinder(runner, probed.limits)
        self.loan: Loan | None = None
        self.precedents: Precedents | None = None
        self.may_hold_back = False  # programs may be given user events
        self.keeps_program = False  # nothing can tell whether a smaller one's `expect` lines would be right
        self.on_filed: Callable[[Filed], None] = lambda filed: None
        self.on_settled: Callable[[Filed], None] = lambda filed: (
            None
        )  # nothing of the sighting can be lost now
        self.on_dependable: Callable[[], None] = lambda: None  # it fails every time, so minimizing will end
        self.on_nearly_filed: Callable[[], None] = lambda: None
        self.on_joined: Callable[[str, Finding], None] = lambda former_id, finding: None
        self._met: set[str] = set()

    def _trial(self, ops: Sequence[Op], sighting: Sighting) -> Trial:
        room = 0 if sighting.on_the_way else _MOST_ON_THE_WAY

        def on_other(case: Case, outcome: Outcome) -> None:
            nonlocal room
            room -= room > 0 and self._queue_other(case, outcome, sighting.seen_at_s)

        trial = Trial(self.runner, self.probed.limits, ops, sighting.failure, on_other)

        def accepts(case: Case) -> bool:
            """Minimizing must not slide from this bug into a known one that looks the same."""
            others = (cause for cause in self.known.causes() if cause.id != trial.saved_as)
            alike = (
                c for c in others if c.looks_like(trial.failure) or (trial.is_wild and c.kind == "crash")
            )
            slides = any(
                cause.is_in(case.ops) and not any(map(cause.is_in, trial.origins)) for cause in alike
            )
            return not slides and not self.keeps_program

        trial.accepts = accepts
        if self.loan and any(op.builds_quickly() for op in ops) and self.loan.renew():
            trial.loan = self.loan
        return trial

    def _queue_other(self, case: Case, outcome: Outcome, seen_at_s: float) -> bool:
        """A failure that turned up on the way, unless it looks like a known one. The search will tell."""
        other = sight(case, outcome, seen_at_s, on_the_way=True)
        if other.signature in self._met or other.key in self.pending or self.keeps_program:
            return False
        for cause in self.known.causes():
            may_be_behind = cause.looks_like(other.failure) or cause.may_have_damaged(other.failure)
            if other.signature in cause.signatures or (may_be_behind and cause.is_in(case.ops)):
                return False
        self._met.add(other.signature)
        self.pending.put(structs.replace(other, heap_check=self.probed.options.heap_check))
        return True

    def _require_control(self, ops: Sequence[Op], sighting: Sighting) -> None:
        may_be_the_toolchain = sighting.failure.kind != "wrong-data" and any(op.builds for op in ops)
        self.runner.restart()
        if problem := probes.trouble(self.runner, self.probed.limits, build=may_be_the_toolchain):
            raise DeviceTrouble(f"a trivial program or build fails too ({problem})")

    def process(self, sighting: Sighting, earlier: Sequence[bytes], seconds: float) -> Work[Filed | None]:
        """None if it was nothing: a slow run, or a pool that was still filling. Raises DeviceTrouble."""
        case = simulate(text.parse(sighting.program).ops, self.probed.limits)
        filed, rest = self._put_down_to_known(case, sighting, earlier)
        while rest and (borrowed := (yield from self._by_precedent(*rest, sighting))):
            filed, rest = borrowed
        if rest is None:
            return filed
        if rest[0] is not case:
            case, earlier, sighting = rest[0], (), sight(*rest, sighting.seen_at_s, on_the_way=True)
        trial = self._trial(case.ops, sighting)
        work = self._as_new(trial, case, sighting, earlier, seconds)
        return (yield from unless(self._recognizer(trial, case, sighting, self.known.causes()), work))

    def _by_precedent(
        self, case: Case, outcome: Outcome, seen: Sighting
    ) -> Work[tuple[Filed, causes.Failing | None] | None]:
        """File the confirmed bug that explains a failure, if one does. Returns what still fails without it too."""
        if not (self.precedents and outcome.failure):
            return None
        sighting = structs.replace(sight(case, outcome, seen.seen_at_s), count=seen.count)

        def trial_of(ops: Sequence[Op], failure: Failure) -> Trial:
            return self._trial(ops, structs.replace(sighting, failure=failure, on_the_way=True))

        run = self._trial(case.ops, sighting).run_alone
        for precedent in self.precedents.for_sighting(
            case.ops, outcome.failure, lambda case, failure: trial_of(case.ops, failure).run_alone(case)
        ):
            blamed, rest = causes.explain(case, outcome, [precedent.cause], self.probed.limits, run)
            if not blamed:
                continue
            self.precedents.use_up(precedent)
            trial = trial_of(precedent.case.ops, precedent.failure)
            minimal = Minimized(list(precedent.case.ops), True, list(precedent.cause.patterns[0].templates))
            reduction = Reduction(
                trial, 0, on_measuring=self.on_nearly_filed, is_a_face=partial(self._is_a_face, trial)
            )
            if reduced := (yield from reduction.of_minimal(minimal)):
                return self._file(trial, reduced, sighting), rest
        return None

    def suspected(self, sighting: Sighting) -> list[causes.Cause]:
        """The minimized findings that are likely to explain it. Nothing is run."""
        alike = [
            each for each in self.known.causes() if each.is_minimized and each.looks_like(sighting.failure)
        ]
        return [cause for cause in alike if cause.is_in(operations_of(sighting.program))]

    def recognize(self, sighting: Sighting) -> bool:
        """Count it if known findings explain all of it, which takes a run or two."""
        case = simulate(text.parse(sighting.program).ops, self.probed.limits)
        blamed, rest = self._explain(case, sighting, ())
        if rest is None:
            self._count(blamed, sighting)
        return rest is None

    def _recognizer(
        self, trial: Trial, case: Case, sighting: Sighting, tried: Sequence[causes.Cause]
    ) -> Callable[[], Filed | None]:
        """Its bug may be filed while it is being minimized, from a sighting that looked quite different."""
        asked = {cause.version for cause in tried}

        def recognize() -> Filed | None:
            known = [
                cause for cause in self.known.causes() if cause.is_minimized and cause.id != trial.saved_as
            ]
            news = [cause for cause in known if cause.version not in asked]
            asked.update(cause.version for cause in news)
            own = (
                next((each for each in self.known.findings() if each.id == trial.saved_as), None)
                if news
                else None
            )
            if trial.saved_as and (own is None or own.minimized or not faces.may_be_joined(own)):
                return None
            if not any(cause.looks_like(sighting.failure) and cause.is_in(case.ops) for cause in news):
                return None
            seen, run = Outcome(sighting.failure), self._trial(case.ops, sighting).run_alone
            blamed, rest = causes.explain(case, seen, known, self.probed.limits, run)
            if rest or not blamed or (own and blamed[-1].fixed):
                return None
            if own:
                self.on_joined(own.id, finding := faces.join(self.store, own, blamed[-1].id))
                return Filed(finding, "")
            self.on_filed(filed := filing.add_sighting(self.store, self.probed, blamed[-1].id, sighting))
            return filed

        return recognize

    def _as_new(
        self, trial: Trial, case: Case, sighting: Sighting, earlier: Sequence[bytes], seconds: float
    ) -> Work[Filed | None]:
        if earlier and self.loan and not trial.loan and self.loan.renew():
            trial.loan = self.loan  # for the programs before it
        if earlier and (filed := self._put_down_to_history(trial, case, sighting)):
            return filed
        start = yield from confirm(trial, case.ops, earlier)
        if filed := (yield from self._as_overtaking(trial, start, case, sighting, seconds)):
            return filed
        if start and (filed := self._put_down_to_race(trial, start, sighting)):
            return filed
        if start:
            trial.origins.append(start)
        if start and trial.is_dependable:
            self.on_dependable()
        if start and (filed := (yield from self._reduce_and_file(trial, start, sighting, seconds))):
            yield None
            self._look_behind(case, filed.finding, sighting)
            return filed
        self._require_control(case.ops, sighting)
        if trial.was_disturbed:
            raise DeviceTrouble("its workers keep being ended from outside, or running out of room")
        if sighting.on_the_way or sighting.hasty or sighting.failure.kind == "leak":
            return None
        overruns = [each for each in self.known.causes() if each.may_have_overrun(case.ops, sighting.failure)]
        return self._count(overruns[:1], sighting) or self.keep_as_seen(sighting, earlier, _UNREPRODUCED_RUNS)

    def _put_down_to_known(
        self, case: Case, sighting: Sighting, earlier: Sequence[bytes]
    ) -> tuple[Filed | None, causes.Failing | None]:
        """A sighting may have waited since before its bug was known. Returns what is left of it too."""
        blamed, rest = self._explain(case, sighting, earlier)
        return self._count(blamed, sighting), rest

    def _explain(
        self, case: Case, sighting: Sighting, earlier: Sequence[bytes]
    ) -> tuple[list[causes.Cause], causes.Failing | None]:
        seen, run = (
            Outcome(sighting.failure, stderr=sighting.stderr),
            self._trial(case.ops, sighting).run_alone,
        )
        return causes.explain(case, seen, self.known.causes(), self.probed.limits, run, earlier)

    def _count(self, blamed: Sequence[causes.Cause], sighting: Sighting) -> Filed | None:
        filed = None
        for cause in blamed:
            self.on_filed(filed := filing.add_sighting(self.store, self.probed, cause.id, sighting))
        return filed

    def _put_down_to_history(self, trial: Trial, case: Case, sighting: Sighting) -> Filed | None:
        """A bug that needs a history shows in programs that have nothing of its pattern."""
        alike = {each.id: each for each in self.known.causes() if each.looks_like(sighting.failure)}
        known = (
            each for each in self.known.specimens() if each[0] in alike and each[1].failure.kind != "leak"
        )
        blamed = history.needs_history_of(trial, case, known)
        return self._count([alike[blamed]], sighting) if blamed else None

    def _as_overtaking(
        self, trial: Trial, start: Sequence[Op] | None, case: Case, sighting: Sighting, seconds: float
    ) -> Work[Filed | None]:
        is_race = start is None or trial.fresh or trial.tries > 1
        if sighting.failure.kind != "wrong-data" or not (is_race and self.may_hold_back):
            return None
        held = yield from without_the_race(trial, start or case.ops, is_confirmed=bool(start))
        return (yield from self.process(sight(*held, sighting.seen_at_s), (), seconds)) if held else None

    def _put_down_to_race(self, trial: Trial, ops: Sequence[Op], sighting: Sighting) -> Filed | None:
        """A race is the dearest thing to minimize, and one that ends somewhere new is seldom new itself."""
        races = (
            cause
            for cause in self.known.causes()
            if trial.fresh and any(cause.may_have_raced(ops, failure) for failure in trial.endings)
        )
        for race in races:
            rest = salvage([op for op in ops if op.keyword not in race.keywords], self.probed.limits)
            if rest and all(trial.run_alone(rest).passed for _ in range(2 * trial.tries)):
                sites = list(map(site, trial.endings))
                self.on_filed(filed := filing.add_sighting(self.store, self.probed, race.id, sighting, sites))
                return filed
        return None

    def _improve(self, trial: Trial, reduced: Reduced, *, may_join: bool = True) -> Finding:
        measure = self.blocks.own_code if may_join else None
        finding = filing.improve(self.store, self.probed, trial, reduced, measure)
        if finding.id != trial.saved_as:
            self.on_joined(trial.saved_as, finding)
        return finding

    def _file(self, trial: Trial, reduced: Reduced, sighting: Sighting) -> Filed:
        self._require_control(reduced.result.ops, sighting)
        extras = {"original.clp": sighting.program, "stderr.txt": filing.scrub(trial.stderr)}
        filed = filing.file(
            self.store, self.probed, sighting, reduced, trial.failure, extras, self.blocks.own_code
        )
        trial.saved_as = filed.finding.id
        if filed.former_id:
            self.on_joined(filed.former_id, filed.finding)
        self.on_filed(filed)
        return filed

    def _is_a_face(self, trial: Trial, ops: Sequence[Op]) -> bool:
        return filing.is_a_face(self.store, self.probed, Specimen(ops, trial.failure), self.blocks.own_code)

    def _reduce_and_file(
        self, trial: Trial, start: list[Op], sighting: Sighting, seconds: float
    ) -> Work[Filed | None]:
        early: list[Filed] = []
        doubted_for: int | None = None

        def file(reduced: Reduced) -> Filed:
            filed = self._file(trial, reduced, sighting)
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
                doubted_for = self._goes_a_known_way(Specimen(ops, trial.failure)) * _LONGEST_DOUBT
            doubted_for -= 1
            return doubted_for < 0

        def is_a_face(ops: Sequence[Op]) -> bool:
            return not early and self._is_a_face(trial, ops)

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

    def _goes_a_known_way(self, new: Specimen) -> bool:
        alike = [each for _, each in self.known.specimens() if may_turn_alike(each, new)]
        return bool(alike) and self.blocks.takes_a_turn_of(new.ops, alike)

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
        if rest and rest.ops and (outcome := self._trial(rest.ops, sighting).run_alone(rest)).failure:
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
        case = self._trial(ops, sighting).case(ops)
        if case and (seen := self.runner.run(case).failure) and seen.kind == finding.kind:
            sighting.failure = seen  # its site may have moved with a rebuild
        trial = self._trial(ops, sighting)
        trial.saved_as = finding.id
        work = self._minimized_again(trial, ops, seconds, may_join)
        filed = yield from (
            unless(self._recognizer(trial, case, sighting, ()), work) if case and may_join else work
        )
        return filed.finding if filed else None

    def _minimized_again(
        self, trial: Trial, ops: Sequence[Op], seconds: float, may_join: bool
    ) -> Work[Filed | None]:
        yield None
        start = yield from confirm(trial, ops, ())
        reduced = (yield from Reduction(trial, seconds).of(start)) if start else None
        return Filed(self._improve(trial, reduced, may_join=may_join), "") if reduced else None
