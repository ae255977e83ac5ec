"""Replaying a finding, to see it or to prove that it is fixed."""

import math
import os
import time
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from pathlib import Path

from msgspec import structs

from clfuzz import files
from clfuzz.api.limits import Limits
from clfuzz.commands.confirmed import with_settings_of
from clfuzz.commands.own_failure import is_own_failure
from clfuzz.commands.progress import Progress, TimeIsUp
from clfuzz.commands.run import needs_user_events
from clfuzz.findings.failure import Failure, Outcome
from clfuzz.findings.record import Finding
from clfuzz.findings.replay import Replay
from clfuzz.findings.signature import headline
from clfuzz.findings.store import Store
from clfuzz.judge import keeping
from clfuzz.judge.hearing import Hearing, own_kernels
from clfuzz.model.errors import Rejected
from clfuzz.ops import OPERATIONS
from clfuzz.ops.base import Op
from clfuzz.program import text
from clfuzz.program.realign import realign
from clfuzz.program.simulate import Case, simulate
from clfuzz.reports import explain
from clfuzz.reports.backtrace import backtrace_text
from clfuzz.runner.crowding import busy_cores
from clfuzz.runner.runner import Runner
from clfuzz.runner.target import Options, Target, TargetError
from clfuzz.targets import discovery, probes
from clfuzz.targets.probes import ProbedTarget
from clfuzz.triage import polish
from clfuzz.triage.caution import stop_at_first_fault
from clfuzz.triage.pipeline import Triage
from clfuzz.triage.work import see_through

_MISS_CHANCE = 0.001  # of calling a driver right that still has the bug
_MISS_CHANCE_IN_HASTE = 0.05  # when the time is up
_MIN_RUNS, _MAX_RUNS = 3, 200
_MIN_RUNS_OF_A_RACE = 20  # one that failed every time may not on another machine


def home_target(finding: Finding) -> Target:
    """The driver that a finding was made on. Only targets that this machine already knows are considered."""
    for label, seen in finding.drivers.items():
        if target := discovery.recall(seen.key, label):
            return target
    seen = finding.home
    settings = "".join(f" --env {setting}" for setting in seen.settings)
    name = finding.driver.partition("+")[0]
    if (shipped := files.bundled("crashes/confirmed") / finding.id).is_dir() and (
        plain := discovery.recall("", name)
    ):
        return with_settings_of(shipped, plain)
    installed = any(target.driver == name.partition(":")[0] for target in discovery.installed())
    choice = f"--device {name}" if installed else f"--icd PATH/TO/{seen.library}"
    raise TargetError(
        f"{finding.id} was found on {finding.driver} ({seen.platform}), which is not known here; "
        f"pass {choice}{settings}, or choose another driver from `clfuzz devices` "
        "(`make drivers` installs six)"
    )


def _runs_for(finding: Finding, miss_chance: float) -> int:
    if finding.reproduced <= 0:
        return 20
    miss = 1 - min(finding.reproduced, finding.runs) / (finding.runs + 1)
    return math.ceil(math.log(miss_chance) / math.log(miss))


def runs_needed(finding: Finding) -> int:
    kinds = filter(None, map(OPERATIONS.get, finding.identity.keywords))
    is_race = finding.promise or any(kind.family == "threads" for kind in kinds)
    least = _MIN_RUNS_OF_A_RACE if is_race else _MIN_RUNS
    if finding.reproduced >= finding.runs > 0:
        return least
    return min(max(_runs_for(finding, _MISS_CHANCE), least), _MAX_RUNS)


def options_for(finding: Finding, options: Options) -> Options:
    """A checking allocator is clfuzz's own choice of library, so a finding may ask for one."""
    return structs.replace(options, heap_check=options.heap_check or finding.heap_check)


def _cold_run(runner: Runner, case: Case) -> Outcome:
    runner.restart(empty_cache=True)
    return runner.run(case)


def _describe(case: Case, failure: Failure) -> str:
    expected, actual = explain.expected_and_actual(case.ops, failure)
    frames = backtrace_text(failure, 12, "    ")
    return f"{headline(case.ops, failure)}\n  expected: {expected}\n  actual:   {actual}\n{frames}".rstrip()


def stored_programs(folder: Path) -> list[Sequence[Op]]:
    """A finding's minimized program, and its original one. Raises ProgramError."""
    return [text.load(folder / name).ops for name in ("program.clp", "original.clp")]


def replay(
    programs: Sequence[Sequence[Op]],
    finding: Finding,
    target: Target,
    options: Options,
    progress: Progress,
    runs: int | None = None,
    wrap: Sequence[str] = (),
) -> Replay:
    """Without `runs`, it runs often enough for the finding's rate, and stops once the bug has shown."""
    started, options = time.monotonic(), options_for(finding, options)
    report = _Replaying(programs, finding, target, progress).judge(options, runs, wrap)
    if report.result == "pass" and options.heap_check and not finding.heap_check and not wrap:
        # A checking allocator is slower, and does not soon use freed memory again. A bug may need either.
        plain = _Replaying(programs, finding, target, progress)
        if plain.judge(structs.replace(options, heap_check=False), runs, wrap).result != "pass":
            report = plain.report
            report.message = f"it passes under --heap-check, and without that: {report.message}"
    report.seconds = round(time.monotonic() - started, 2)
    return report


class _Replaying:
    def __init__(
        self, programs: Sequence[Sequence[Op]], finding: Finding, target: Target, progress: Progress
    ) -> None:
        (self._ops, self._original), self._finding = programs, finding
        self._target, self._progress = target, progress
        self.report = Replay.of(finding, driver=target.label, library=os.path.realpath(target.library))
        self._own: list[Failure] = []
        self._other: list[Failure] = []
        self._excuses: list[str] = []

    def judge(self, options: Options, runs: int | None, wrap: Sequence[str]) -> Replay:
        report = self.report
        try:
            report.build = self._target.build
            self._progress.now(f"{self._finding.id}, starting {self._target.label}", announce=True)
            with Runner(self._target, options) as runner:
                runner.on_tick = self._progress.tick
                self._judge(runner, runs, wrap)
        except TimeIsUp:
            report.timed_out, report.message = True, "the time was up before its first run"
        except (TargetError, OSError) as error:
            report.result, report.message = "no-verdict", str(error)
        except Rejected as rejection:
            report.message = f"the program cannot run on this device: {rejection}"
        return report

    def _judge(self, runner: Runner, runs: int | None, wrap: Sequence[str]) -> None:
        report = self.report
        profile = probes.profile(runner, user_events=needs_user_events([*self._ops, *self._original]))
        report.device, limits = profile.device.name, profile.limits
        case = simulate(realign(self._ops, limits.base_align), limits)
        if wrap:
            with Runner(self._target, runner.options, wrap=wrap) as wrapped:
                for _ in range(runs or 1):
                    self._count(case, _cold_run(wrapped, case))
        try:
            # A debugger stops the process before it can say what it died of, so the verdict needs plain runs.
            if not report.runs:
                self._run_plainly(runner, case, runs)
            if not (self._own or self._other or wrap) and report.runs > len(self._excuses):
                self._run_when_busy(runner, case, runs)
                if not report.failure:
                    self._replay_original(runner, limits)
        except TimeIsUp:
            report.timed_out = True
            runner.restart()
        runner.on_tick = lambda: None
        if not report.failure:
            self._conclude(runner, limits, case)

    def _run_plainly(self, runner: Runner, case: Case, runs: int | None) -> None:
        most, self._excuses = runs or runs_needed(self._finding), []
        for number in range(1, most + 1):
            failed = len(self._own) + len(self._other)
            self._progress.now(f"{self._finding.id}, run {number} of {most}, {failed} failed so far")
            self._count(case, _cold_run(runner, case))
            if not runs and (self._own or len(self._other) == _MIN_RUNS):
                return

    def _count(self, case: Case, outcome: Outcome) -> None:
        if outcome.inconclusive:
            self._excuses.append(outcome.inconclusive)
            return
        if failure := outcome.failure:
            is_own = is_own_failure(case.ops, self._finding.failure, failure)
            (self._own if is_own else self._other).append(failure)
        self.report.runs += 1
        self.report.reproduced, self.report.failed_otherwise = len(self._own), len(self._other)

    def _conclude(self, runner: Runner, limits: Limits, case: Case) -> None:
        report, enough = (
            self.report,
            min(_runs_for(self._finding, _MISS_CHANCE_IN_HASTE), runs_needed(self._finding)),
        )
        if failure := next(iter(self._own + self._other), None):
            builds = failure.kind != "wrong-data" and any(op.builds for op in case.ops)
            if problem := probes.trouble(runner, limits, build=builds):
                report.message = f"a trivial program fails too ({problem})"
                return
            report.failure, report.message = failure, _describe(case, failure)
            if self._own:
                report.result = "driver-fault"
            else:
                report.message = f"another fault shows, which may hide this one: {report.message}"
        elif report.timed_out and report.runs < enough:
            report.message = f"the time was up after {report.runs} runs, and a verdict takes {enough}"
        elif report.runs <= len(self._excuses):
            report.message = self._excuses[0]
        else:
            report.result = "pass"
            if report.timed_out:
                report.message = "the time was up, but so many runs miss the bug less than one time in 20"

    def _run_when_busy(self, runner: Runner, case: Case, runs: int | None) -> None:
        """A race that a campaign loses every time may never be lost on an idle machine."""
        report, most = self.report, runs or runs_needed(self._finding)
        with busy_cores():
            for number in range(1, most + 1):
                self._progress.now(f"{self._finding.id}, run {number} of {most} with all cores busy")
                runner.restart()
                outcome = runner.run(case)
                failure = outcome.failure
                if failure and is_own_failure(case.ops, self._finding.failure, failure):
                    report.result, report.failure, report.when_busy = "driver-fault", failure, "fails"
                    report.message = f"it passed until all cores were kept busy: {_describe(case, failure)}"
                    return
                if failure:
                    report.when_busy = f"shows another fault: {headline(case.ops, failure)}"
                elif outcome.inconclusive:
                    report.when_busy = f"has no verdict: {outcome.inconclusive}"
        report.when_busy = report.when_busy or "passes"

    def _replay_original(self, runner: Runner, limits: Limits) -> None:
        """A fix must hold for the program as it was first seen too. Another bug in it is not this one."""
        report, known = self.report, self._finding.failure
        try:
            case = simulate(realign(self._original, limits.base_align), limits)
        except Rejected as rejection:
            report.original = f"cannot run here: {rejection}"
            return
        self._progress.now(f"{self._finding.id}, the original program")
        outcome = _cold_run(runner, case)
        if (failure := outcome.failure) is None:
            report.original = outcome.inconclusive or "passes"
            return
        said = headline(case.ops, failure)
        report.original = f"fails: {said}"
        alike = said == headline(self._ops, known) or (
            not known.frames and "" != known.message == failure.message
        )
        if alike and self._target.driver == self._finding.driver.partition("+")[0]:
            report.result, report.failure = "driver-fault", failure
            report.message = (
                f"the minimized program passes, but the original still fails: {_describe(case, failure)}"
            )


def minimize_finding(
    store: Store,
    finding: Finding,
    target: Target,
    options: Options,
    seconds: float,
    *,
    cautious: bool = False,
) -> Finding | None:
    """Go on from the finding's program, and polish the result. None if it does not fail on this target."""
    ops, options = store.program(finding).ops, options_for(finding, options)
    with ExitStack() as stack:
        runner = stack.enter_context(Runner(target, options))
        probed = ProbedTarget(target, options, probes.profile(runner, user_events=needs_user_events(ops)))
        triage = Triage(store, runner, probed)
        if cautious:
            stop_at_first_fault(triage)
        if own_kernels(ops):
            hearing = Hearing(
                stack,
                runner,
                probed,
                text.Program(tuple(realign(ops, probed.limits.base_align))),
                trusting=False,
            )
            if hearing.verdict().result == "driver-fault":
                with suppress(keeping.NotSaved):
                    return keeping.save(store, hearing, seconds, lambda said: None, finding.id)
            triage.keeps_program = True
        better = see_through(triage.minimize_again(finding, realign(ops, probed.limits.base_align), seconds))
    if better:
        see_through(polish.verify_reproducer(store, probed, better))
        see_through(polish.compare_drivers(store, probed.target, probed.options, [better]))
    return better
