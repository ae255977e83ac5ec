"""Recording an application, and the verdict on its trace."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, suppress
from errno import EFBIG
from itertools import count
from pathlib import Path

from msgspec import structs

from clfuzz.findings.store import Store
from clfuzz.judge import keeping
from clfuzz.judge.hearing import Hearing, own_kernels
from clfuzz.judge.references import Panel
from clfuzz.judge.verdict import Verdict
from clfuzz.program import text
from clfuzz.record import capture, survey
from clfuzz.record.court import ANY_DEVICE, Court
from clfuzz.record.history import size_of_data
from clfuzz.record.inquiry import Inquiry
from clfuzz.record.log import Log
from clfuzz.record.recorder import CannotRecord, recording_environment
from clfuzz.record.trace import About, Driver, Ending, Trace
from clfuzz.runner.runner import Runner
from clfuzz.runner.target import Options, Target, TargetError
from clfuzz.targets import discovery, probes
from clfuzz.targets.probes import ProbedTarget
from clfuzz.worker.protocol import Device

MINIMIZE_SECONDS = 60
_GRAVEST_FIRST = ("undefined", "driver-fault", "no-verdict", "pass")
_EMPTY = (
    "the trace is empty: the application {}, and gave no work to an OpenCL driver.\n"
    "It may have found no device that it likes, use a driver without a loader, or have cleared its environment."
)


class TraceVerdict(Verdict, frozen=True, kw_only=True):
    call: str | None = None  # the OpenCL function at fault
    where: str | None = None  # the application's file and line
    calls: int = 0
    trace: str = ""


def new_folder(wanted: Path | None, out: Path, command: str) -> Path:
    """Raises CannotRecord and OSError. Nothing is ever recorded over."""
    if wanted and wanted.exists() and (not wanted.is_dir() or any(wanted.iterdir())):
        raise capture.BadRequest(f"--trace {wanted} exists already; remove it, or name another folder")
    numbered = (out / "traces" / f"{Path(command).name[:64]}-{number}" for number in count(1))
    folder = wanted or next(each for each in numbered if not each.exists())
    folder.mkdir(mode=0o700, parents=True, exist_ok=bool(wanted))
    return folder


def record(
    command: Sequence[str],
    target: Target | None,
    env: Sequence[tuple[str, str]],
    options: Options,
    folder: Path,
    limit: int,
    stdout: int | None,
) -> tuple[Trace, Target | None]:
    """And the target that the application has used, where that can be told. Raises CannotRecord."""
    trace = Trace(folder, About(command=[os.fsencode(word).decode(errors="replace") for word in command]))
    variables: dict[str, str] = {}
    try:
        variables = recording_environment(target, folder, limit)
        trace.save()
        trace.about.ending = capture.run(command, variables | dict(env), trace, options.timeout, stdout)
    except CannotRecord:
        trace.discard()
        raise
    finally:  # also when the user gives up waiting
        used = _completed(trace, target, env, variables) if folder.exists() else None
    return trace, used


def _completed(
    trace: Trace, named: Target | None, env: Sequence[tuple[str, str]], given: Mapping[str, str]
) -> Target | None:
    target = None
    with suppress(TargetError):
        if use := survey.complete(trace):
            target = discovery.with_env(survey.target_of(use, named, given), env)
            trace.about.driver = Driver(target.label, target.key, target.build, use.device, use.platform)
            discovery.remember(target)
    with suppress(OSError):  # on a full disk, what was recorded can still be judged now
        trace.save()
    return target


def unjudged(trace: Trace) -> TraceVerdict:
    about = trace.about
    done = f"{about.calls} calls are recorded; the application {about.ending}. To judge them: clfuzz run {trace.folder}"
    message = done if trace.working_logs else _EMPTY.format(about.ending)
    return TraceVerdict(result="no-verdict", message=message, calls=about.calls, trace=str(trace.folder))


def recorded_target(trace: Trace) -> Target | None:
    driver = trace.about.driver
    return discovery.recall(driver.key, driver.label) if driver else None


def _court(
    stack: ExitStack, trace: Trace, target: Target | None, options: Options, progress: keeping.Progress
) -> Court:
    driver = trace.about.driver or Driver("", "", "", "", "")
    if target is None:
        panel = Panel(stack, options, Device(driver.device, driver.platform, "", "", "", ""))
        limits = structs.replace(ANY_DEVICE, max_memory=options.max_memory)
        return Court(options, limits, panel, None, has_run_it=True, progress=progress)
    is_same = (target.label, target.build) == (driver.label, driver.build)
    runner = stack.enter_context(Runner(target, options))
    profile = probes.profile(runner, user_events=trace.about.has_user_events)
    names = (
        [each.name for each in runner.devices()] if is_same and profile.device.name != driver.device else []
    )
    if driver.device in names:  # an application chooses among a driver's devices for itself
        return _court(
            stack, trace, structs.replace(target, device=names.index(driver.device)), options, progress
        )
    accused, panel = (runner, ProbedTarget(target, options, profile)), Panel(stack, options, profile.device)
    has_run_it = is_same and profile.device.name == driver.device
    return Court(options, profile.limits, panel, accused, has_run_it=has_run_it, progress=progress)


def _on_process(court: Court, trace: Trace, path: Path) -> tuple[TraceVerdict, Hearing | None]:
    with Log(path) as log:
        # Of several processes, only the last, or one that stopped inside a call, answers for how the command ended.
        ending = trace.about.ending if log.header.open_calls or path == trace.working_logs[-1] else Ending(0)
        inquiry = Inquiry(court, trace, log, ending)
        found = inquiry.conclusion()
    verdict, site = TraceVerdict(**structs.asdict(found.verdict)), found.site
    if site:
        message = f"{inquiry.teller.call(site, depth=3)}: {verdict.message}"
        verdict = structs.replace(
            verdict, message=message, call=site.function, where=inquiry.teller.line(site)
        )
    if stopped := log.header.stopped:
        why = "it reached --max-trace" if stopped == EFBIG else os.strerror(stopped)
        said = f"the trace stops before the application did: {why}"
        if verdict.result == "pass":
            return structs.replace(
                verdict, result="no-verdict", message=f"nothing wrong was found, but {said}"
            ), None
        verdict = structs.replace(verdict, remarks=(*verdict.remarks, said))
    return verdict, found.hearing


def _on_trace(court: Court, trace: Trace) -> tuple[TraceVerdict, Hearing | None]:
    found: list[tuple[TraceVerdict, Hearing | None]] = []
    for path in trace.working_logs:
        found.append(_on_process(court, trace, path))
        if found[-1][0].result in _GRAVEST_FIRST[:2]:
            break
    verdict, hearing = min(found, key=lambda each: _GRAVEST_FIRST.index(each[0].result))
    remarks = [f"the application {trace.about.ending}"] * (trace.about.ending.status != 0)
    remarks += [f"{len(found)} processes were judged; these remarks are of one"] * (len(found) > 1)
    if not court.has_run_it:
        where = trace.about.driver.label if trace.about.driver else "an unknown driver"
        remarks.append(f"it was recorded on {where}, so its calls were replayed on this one")
    return structs.replace(verdict, remarks=(*remarks, *verdict.remarks)), hearing


def _what_remains(folder: Path) -> Iterator[str]:
    for name, files in (
        ("program.clp", "program.clp, repro.c and report.md"),
        ("original.clp", "original.clp"),
    ):
        ops = text.load(folder / name).ops
        data, lines = (
            sum(map(size_of_data, ops)),
            sum(op.source.strip().count("\n") + 1 for _, op in own_kernels(ops)),
        )
        parts = [f"{data} bytes of your data"] * bool(data) + [f"{lines} lines of your kernels"] * bool(lines)
        yield f"in the finding's {files}: {' and '.join(parts) or 'none of your data or kernels'}"


def judge(
    trace: Trace,
    target: Target | None,
    options: Options,
    *,
    out: Path | None = None,
    announce: Callable[[TraceVerdict], None] = lambda verdict: None,
    progress: keeping.Progress = lambda said: None,
) -> TraceVerdict:
    """Once the verdict is announced, a fault of the driver is saved under `out`. Raises TargetError and Unreadable."""
    if not trace.working_logs:
        return unjudged(trace)
    with ExitStack() as stack:
        court = _court(stack, trace, target, options, progress)
        verdict, hearing = _on_trace(court, trace)
        verdict = structs.replace(verdict, calls=trace.about.calls, trace=str(trace.folder))
        if court.accused:
            verdict = keeping.signed(verdict, court.accused[1])
        announce(verdict)
        if out is None or hearing is None:
            return verdict
        verdict = keeping.kept(verdict, out, hearing, MINIMIZE_SECONDS, progress)
    remains = _what_remains(Store(out).locate(verdict.finding)) if verdict.finding else ()
    return structs.replace(verdict, remarks=(*verdict.remarks, *remains))
