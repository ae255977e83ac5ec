"""Replaying a finding, to see it or to prove that it is fixed."""

import math
import os
import time
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from pathlib import Path

from msgspec import structs

from clfuzz.commands.run import needs_user_events
from clfuzz.findings.failure import Failure, Outcome
from clfuzz.findings.record import Finding
from clfuzz.findings.replay import Replay
from clfuzz.findings.signature import headline
from clfuzz.findings.store import Store
from clfuzz.judge import keeping
from clfuzz.judge.hearing import Hearing, own_kernels
from clfuzz.model.errors import Rejected
from clfuzz.ops.base import Op
from clfuzz.program import text
from clfuzz.program.realign import realign
from clfuzz.program.simulate import Case, simulate
from clfuzz.reports import explain
from clfuzz.reports.backtrace import backtrace_text
from clfuzz.runner.runner import Runner
from clfuzz.runner.target import Options, Target, TargetError
from clfuzz.targets import discovery, probes
from clfuzz.targets.probes import ProbedTarget
from clfuzz.triage import polish
from clfuzz.triage.pipeline import Triage
from clfuzz.triage.work import see_through

_MISS_CHANCE = 0.001  # of calling a driver right that still has the bug
_MIN_RUNS, _MAX_RUNS = 3, 200


def home_target(finding: Finding) -> Target:
    """The driver that a finding was made on. Only targets that this machine already knows are considered."""
    for label, seen in finding.drivers.items():
        if target := discovery.recall(seen.key, label):
            return target
    seen = finding.home
    settings = "".join(f" --env {setting}" for setting in seen.settings)
    name = finding.driver.partition("+")[0]
    installed = any(target.driver == name.partition(":")[0] for target in discovery.installed())
    choice = f"--device {name}" if installed else f"--icd PATH/TO/{seen.library}"
    raise TargetError(
        f"{finding.id} was found on {finding.driver} ({seen.platform}), which is not known here; "
        f"pass {choice}{settings}, or choose another driver from `clfuzz devices` "
        "(`make drivers` installs six)"
    )


def runs_needed(finding: Finding) -> int:
    if finding.reproduced <= 0:
        return 20
    if finding.reproduced >= finding.runs:
        return _MIN_RUNS
    miss = 1 - finding.reproduced / (finding.runs + 1)
    return min(max(math.ceil(math.log(_MISS_CHANCE) / math.log(miss)), _MIN_RUNS), _MAX_RUNS)


def options_for(finding: Finding, options: Options) -> Options:
    """A checking allocator is clfuzz's own choice of library, so a finding may ask for one."""
    return structs.replace(options, heap_check=options.heap_check or finding.heap_check)


def _cold_run(runner: Runner, case: Case) -> Outcome:
    runner.restart(empty_cache=True)
    return runner.run(case)


def _plain_runs(runner: Runner, case: Case, most: int, *, until_failure: bool) -> list[Outcome]:
    outcomes = [_cold_run(runner, case)]
    while len(outcomes) < most and not (until_failure and outcomes[-1].failure):
        outcomes.append(_cold_run(runner, case))
    return outcomes


def _wrapped_runs(
    target: Target, options: Options, wrap: Sequence[str], case: Case, runs: int
) -> list[Outcome]:
    with Runner(target, options, wrap=wrap) as runner:
        return [_cold_run(runner, case) for _ in range(runs)]


def _describe(case: Case, failure: Failure) -> str:
    expected, actual = explain.expected_and_actual(case.ops, failure)
    frames = backtrace_text(failure, 12, "    ")
    return f"{headline(case.ops, failure)}\n  expected: {expected}\n  actual:   {actual}\n{frames}".rstrip()


def _replay_original(
    runner: Runner, profile: probes.Profile, ops: Sequence[Op], finding: Finding, report: Replay
) -> None:
    """A fix must hold for the program as it was first seen too. Another bug in it is not this one."""
    try:
        case = simulate(realign(ops, profile.limits.base_align), profile.limits)
    except Rejected as rejection:
        report.original = f"cannot run here: {rejection}"
        return
    outcome = _cold_run(runner, case)
    if outcome.failure is None:
        report.original = outcome.inconclusive or "passes"
        return
    said = headline(case.ops, outcome.failure)
    report.original = f"fails: {said}"
    if said == finding.title.rpartition(": ")[0] and runner.target.driver == finding.driver.partition("+")[0]:
        report.result, report.failure = "driver-fault", outcome.failure
        report.message = (
            f"the minimized program passes, but the original still fails: {_describe(case, outcome.failure)}"
        )


def stored_programs(folder: Path) -> list[Sequence[Op]]:
    """A finding's minimized program, and its original one. Raises ProgramError."""
    return [text.load(folder / name).ops for name in ("program.clp", "original.clp")]


def replay(
    programs: Sequence[Sequence[Op]],
    finding: Finding,
    target: Target,
    options: Options,
    runs: int | None = None,
    wrap: Sequence[str] = (),
) -> Replay:
    """Without `runs`, it runs often enough for the finding's rate, and stops at the first failure."""
    started = time.monotonic()
    report = Replay.of(finding, driver=target.label, library=os.path.realpath(target.library))
    try:
        report.build = target.build
        _replay(programs, finding, target, options_for(finding, options), runs, wrap, report)
    except (TargetError, OSError) as error:
        report.result, report.message = "no-verdict", str(error)
    except Rejected as rejection:
        report.message = f"the program cannot run on this device: {rejection}"
    report.seconds = round(time.monotonic() - started, 2)
    return report


def _replay(
    programs: Sequence[Sequence[Op]],
    finding: Finding,
    target: Target,
    options: Options,
    runs: int | None,
    wrap: Sequence[str],
    report: Replay,
) -> None:
    ops, original = programs
    with Runner(target, options) as runner:
        profile = probes.profile(runner, user_events=needs_user_events([*ops, *original]))
        report.device = profile.device.name
        case = simulate(realign(ops, profile.limits.base_align), profile.limits)
        outcomes = _wrapped_runs(target, options, wrap, case, runs or 1) if wrap else []
        # A debugger stops the process before it can say what it died of, so the verdict needs plain runs.
        if all(outcome.inconclusive for outcome in outcomes):
            outcomes = _plain_runs(runner, case, runs or runs_needed(finding), until_failure=not runs)
        failures = [outcome.failure for outcome in outcomes if outcome.failure]
        report.runs, report.reproduced = sum(not outcome.inconclusive for outcome in outcomes), len(failures)
        if failures:
            builds = failures[0].kind != "wrong-data" and any(op.builds for op in ops)
            if problem := probes.trouble(runner, profile.limits, build=builds):
                report.message = f"a trivial program fails too ({problem})"
            else:
                report.result, report.failure, report.message = (
                    "driver-fault",
                    failures[0],
                    _describe(case, failures[0]),
                )
        elif report.runs * 2 <= len(outcomes):
            report.message = next(outcome.inconclusive for outcome in outcomes if outcome.inconclusive)
        else:
            report.result = "pass"
            if not wrap:
                _replay_original(runner, profile, original, finding, report)


def minimize_finding(
    store: Store, finding: Finding, target: Target, options: Options, seconds: float
) -> Finding | None:
    """Go on from the finding's program, and polish the result. None if it does not fail on this target."""
    ops, options = store.program(finding).ops, options_for(finding, options)
    with ExitStack() as stack:
        runner = stack.enter_context(Runner(target, options))
        probed = ProbedTarget(target, options, probes.profile(runner, user_events=needs_user_events(ops)))
        triage = Triage(store, runner, probed)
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
        see_through(polish.compare_drivers(store, probed, [better]))
    return better
