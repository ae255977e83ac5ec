"""What makes a finding ready to send: a reproducer that is known to fail, and the other drivers' answers."""

import time
from collections.abc import Callable, Sequence
from contextlib import nullcontext, suppress

from clfuzz.findings.record import Finding, Native
from clfuzz.findings.signature import headline
from clfuzz.findings.specimen import Specimen
from clfuzz.findings.store import Store
from clfuzz.model.errors import Rejected
from clfuzz.ops.base import Op
from clfuzz.ops.devices import Setting
from clfuzz.program.realign import realign
from clfuzz.program.repeat import body_of, repeated
from clfuzz.program.simulate import simulate
from clfuzz.program.text import ProgramError
from clfuzz.reports.bundle import report_file, reproducer
from clfuzz.repro.verify import NativeResult, try_reproducer
from clfuzz.runner.crowding import busy_cores
from clfuzz.runner.runner import Runner
from clfuzz.runner.target import Options, Target, TargetError
from clfuzz.targets import discovery, probes
from clfuzz.targets.probes import ProbedTarget
from clfuzz.triage.work import Work, aside

_RACE_RUNS = 10
_VERIFY_SECONDS = 25
_MAX_NATIVE_ROUNDS = 2_000_000
_PASSES = "passes"
_TIMEOUT_ELSEWHERE = 3.0

_Form = tuple[Sequence[Op], bool]  # a program to print, and whether faithfully


def _forms(finding: Finding, ops: Sequence[Op]) -> list[_Form]:
    """The plainest first. C is faster, so a race may need more rounds."""
    body, repeat = body_of(ops)
    forms = [(ops, False), (ops, True)]
    if repeat and not repeat.leaks:
        counts = sorted({min(repeat.count * factor, _MAX_NATIVE_ROUNDS) for factor in (10, 100)})
        exact = finding.failure.round + 1 == repeat.count
        longer = [(repeated(body, count), faithful) for count in counts for faithful in (False, True)]
        return [*forms, *longer] if exact else list(longer)
    return [*forms, (repeated(body, 1000), True)] if finding.kind == "crash" and repeat is None else forms


def _try_form(
    probed: ProbedTarget, finding: Finding, ops: Sequence[Op], form: _Form, *, busy: bool = False
) -> Work[tuple[Native, str]]:
    yield None
    printed, faithful = form
    source = reproducer(finding, printed, probed.limits, faithful=faithful, shift=len(printed) > len(ops))
    is_slow = finding.kind == "hang" or Specimen(ops, finding.failure).is_never_freed
    runs = 1 if is_slow else _RACE_RUNS if body_of(printed)[1] else 3
    may_rename_device = any(isinstance(op, Setting) for op in ops)
    device = None if may_rename_device else probed.profile.device.name

    def attempt() -> NativeResult:
        with busy_cores() if busy else nullcontext():
            return try_reproducer(
                source, probed.target, device, heap_check=finding.heap_check, runs=runs, most_passes=2
            )

    # Two programs at once on a GPU would leave open which of them harmed it.
    result = (yield from aside(attempt)) if probed.limits.is_cpu else attempt()
    return Native(result.runs, result.failed, result.problem, busy), source


def _best_reproducer(probed: ProbedTarget, finding: Finding, ops: Sequence[Op]) -> Work[tuple[Native, str]]:
    tried, spent = [], 0.0
    for form in _forms(finding, ops):
        began = time.monotonic()
        native, source = yield from _try_form(probed, finding, ops, form)
        tried.append((native, source))
        spent += time.monotonic() - began
        if native.problem or native.failed == native.runs or (form[0] is not ops and spent > _VERIFY_SECONDS):
            break
    if not any(native.failed or native.problem for native, _ in tried):
        tried.append((yield from _try_form(probed, finding, ops, (ops, True), busy=True)))
    return max(tried, key=lambda each: each[0].failed / max(each[0].runs, 1))


def verify_reproducer(store: Store, probed: ProbedTarget, finding: Finding) -> Work[None]:
    ops = store.program(finding).ops
    native, source = yield from _best_reproducer(probed, finding, ops)
    with store.editing(finding.id) as current:
        if store.program(current).ops == ops:  # it may have been improved meanwhile
            current.native = native
            store.write(current, {"repro.c": source, **report_file(current, ops, probed.target)})


def _answer(
    runner: Runner, profile: probes.Profile, finding: Finding, ops: Sequence[Op]
) -> tuple[str, bool | None]:
    """What a driver does with a program, and whether it fails in the finding's way; None for no verdict."""
    try:
        case = simulate(realign(ops, profile.limits.base_align), profile.limits)
    except Rejected as rejection:
        return f"cannot run it: {rejection}", None
    outcome = runner.run(case, _TIMEOUT_ELSEWHERE)
    if outcome.failure:
        return headline(case.ops, outcome.failure), outcome.failure.kind == finding.kind
    return (f"no verdict: {outcome.inconclusive}", None) if outcome.inconclusive else (_PASSES, False)


def _answers_of(
    target: Target,
    options: Options,
    programs: Sequence[tuple[Finding, Sequence[Op]]],
    tick: Callable[[], None],
) -> Work[list[tuple[str, bool | None]]]:
    try:
        with Runner(target, options) as runner:
            runner.on_tick = tick
            if runner.devices()[0].kind != "CPU":  # nobody asked for a crashing program to be run on it
                return [("not tried, as it is no CPU device", None)] * len(programs)
            gated = any(op.holds_work_back for _, ops in programs for op in ops)
            profile = probes.profile(runner, user_events=gated)
            answers = []
            for finding, ops in programs:
                yield None
                answers.append(_answer(runner, profile, finding, ops))
            return answers
    except TargetError:
        return []


def compare_drivers(
    store: Store,
    home: Target,
    options: Options,
    findings: Sequence[Finding],
    tick: Callable[[], None] = lambda: None,
) -> Work[None]:
    """One driver at a time, for all of the findings, since starting a driver costs the most."""
    programs: list[tuple[Finding, Sequence[Op]]] = []
    for finding in findings:
        with suppress(ProgramError):
            programs.append((finding, store.program(finding).ops))
    others = [target for target in discovery.installed() if target.label != home.label]
    options = Options(options.max_memory, options.timeout)
    columns = {}
    for target in others:
        columns[target.label] = yield from _answers_of(target, options, programs, tick)
    for row, (finding, ops) in enumerate(programs):
        answers = {label: column[row] for label, column in columns.items() if column}
        verdicts = [alike for _, alike in answers.values() if alike is not None]
        with store.editing(finding.id) as current:
            if store.program(current).ops != ops:
                continue
            current.elsewhere = {label: said for label, (said, _) in answers.items()}
            current.suspect = bool(verdicts) and all(verdicts)
            store.write(current, report_file(current, ops, home))
