"""The command that replays findings."""

import math
import os
import re
import shlex
import shutil
import signal
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, NoReturn

import typer

from clfuzz.cli import NO_VERDICT
from clfuzz.cli import options as o
from clfuzz.cli.options import Exit, say
from clfuzz.commands.confirmed import confirmed_bugs
from clfuzz.commands.progress import Progress
from clfuzz.commands.reproduce import home_target, replay, stored_programs
from clfuzz.files import naming
from clfuzz.findings.replay import Replay
from clfuzz.findings.store import Store, StoreError, read_finding
from clfuzz.program import text
from clfuzz.reports import junit
from clfuzz.runner.target import Target, TargetError
from clfuzz.targets import discovery


def _wrapper(command: str | None) -> list[str]:
    try:
        wrapper = shlex.split(command or "")
    except ValueError as error:
        raise Exit(2, f"--wrap: {error}") from None
    if wrapper and not shutil.which(wrapper[0]):
        raise Exit(2, f"--wrap: there is no program {wrapper[0]}")
    return wrapper


@contextmanager
def _making_way_for(wrapper: list[str], *, as_json: bool) -> Iterator[None]:
    """Ctrl-C belongs to a debugger, and nothing but JSON belongs among JSON."""
    stdout, on_interrupt = os.dup(1), signal.getsignal(signal.SIGINT)
    if wrapper and re.search(r"gdb|lldb", os.path.basename(wrapper[0])):
        signal.signal(signal.SIGINT, lambda number, frame: None)
    if as_json:
        os.dup2(2, 1)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, on_interrupt)
        os.dup2(stdout, 1)
        os.close(stdout)


def _say_replay(result: Replay) -> None:
    verdict = {"pass": "PASS", "driver-fault": "FAIL", "no-verdict": "NO VERDICT"}[result.result]
    say(f"{verdict}  {result.id}: {result.title}")
    if result.runs:
        formerly = f"{result.formerly_reproduced} of {result.former_runs}"
        otherwise = f"; {result.failed_otherwise} showed another fault" * bool(result.failed_otherwise)
        say(f"  failed {result.reproduced} of {result.runs}, formerly {formerly}{otherwise}")
    for line in (
        result.message,
        result.when_busy and f"with all cores busy it {result.when_busy}",
        result.original and f"the original program {result.original}",
    ):
        if line:
            say(f"  {line}")
    if result.library:
        say(f"  on {result.device or 'a device'}, {result.driver}: {result.library}, build {result.build}")


def reproduce(
    finding_id: Annotated[str | None, typer.Argument(metavar="[ID]")] = None,
    everything: Annotated[
        bool, typer.Option("--all", help="Every finding here, as a regression suite.")
    ] = False,
    confirmed: Annotated[
        bool,
        typer.Option("--confirmed", help="Every confirmed bug of the driver that --icd or --device names."),
    ] = False,
    icd: o.Icd = None,
    device: o.Device = None,
    env: o.Env = None,
    max_memory: o.MaxMemory = o.MEMORY,
    timeout: o.Timeout = o.TIMEOUT,
    heap_check: o.HeapCheck = False,
    runs: Annotated[
        int | None, typer.Option(min=1, help="By default, as many as its rate calls for.")
    ] = None,
    time: Annotated[str | None, typer.Option("--time", metavar="TIME", help="For all runs together.")] = None,
    wrap: Annotated[
        str | None, typer.Option(metavar="COMMAND", help="Such as 'gdb --args' or valgrind.")
    ] = None,
    at_least: Annotated[
        int, typer.Option(min=0, metavar="N", help="Exit 125 unless so many findings get a verdict.")
    ] = 0,
    junit_file: Annotated[
        Path | None, typer.Option("--junit", metavar="FILE", help="Write JUnit XML.")
    ] = None,
    as_json: o.Json = False,
    out: o.Out = o.HERE,
) -> None:
    """Replay a finding. Exits 1 if its fault shows, 0 if not, and 125 for another fault or no verdict."""
    if everything + confirmed + bool(finding_id) != 1:
        raise Exit(2, "give a finding's id, or --all, or --confirmed")
    is_suite = not finding_id
    store, options = (
        Store(o.existing(out) if is_suite else out, o.warn),
        o.limits(max_memory, timeout, heap_check),
    )
    variables, wrapper, results = o.settings_in(env), _wrapper(wrap), []
    progress = Progress(math.inf if time is None else o.duration(time), o.warn)
    chosen = None if icd is device is None else discovery.resolve(icd, device, variables)
    for folder, given in _chosen_findings(store, finding_id, confirmed, chosen):
        try:
            finding = read_finding(folder)
            programs = stored_programs(folder)
            target = given or discovery.with_env(home_target(finding), variables)
            with _making_way_for(wrapper, as_json=as_json):
                results.append(replay(programs, finding, target, options, progress, runs, wrapper))
        except StoreError as error:
            results.append(
                Replay(
                    id=folder.name, title="a finding that cannot be read", message=str(error), damaged=True
                )
            )
        except text.ProgramError as error:
            results.append(Replay.of(finding, message=str(error), damaged=True))
        except TargetError as error:
            results.append(Replay.of(finding, message=str(error)))
        if not as_json:
            _say_replay(results[-1])
    if as_json:
        o.say_json(results if is_suite else results[0])
    if junit_file:
        junit_file.parent.mkdir(parents=True, exist_ok=True)
        with naming(junit_file):
            junit_file.write_bytes(junit.xml(results))  # in place: it may be a pipe
    _conclude(results, at_least, is_suite=is_suite, as_json=as_json)


def _chosen_findings(
    store: Store, finding_id: str | None, confirmed: bool, target: Target | None
) -> list[tuple[Path, Target | None]]:
    if finding_id:
        return [(store.locate(finding_id), target)]
    if not confirmed:
        return [(folder, target) for folder in store.suite() if _belongs_in_a_suite(folder)]
    if target is None:
        raise Exit(2, "--confirmed needs --icd or --device")
    return [(folder, each) for folder, each in confirmed_bugs(store, target) if _belongs_in_a_suite(folder)]


def _belongs_in_a_suite(folder: Path) -> bool:
    try:
        finding = read_finding(folder)
    except StoreError:
        return True
    if not finding.runs and finding.state != "ignored":
        o.warn(f"{finding.id} is left out, as it may take a device down; replay it by its id")
    return bool(finding.runs) and finding.state != "ignored"


def _conclude(results: list[Replay], at_least: int, *, is_suite: bool, as_json: bool) -> NoReturn:
    verdicts: list[str] = [result.result for result in results]
    passed, failed, unjudged = map(verdicts.count, ("pass", "driver-fault", "no-verdict"))
    if is_suite and not as_json:
        say(f"\n{passed} passed, {failed} failed, {unjudged} without a verdict")
    if not results:
        o.warn("there is no finding to replay here, so nothing was checked")
    problem = ""
    if is_suite and (damaged := sum(result.damaged for result in results)):
        problem = f"{damaged} of the findings cannot be read, so the suite is not whole"
    elif is_suite and (
        others := sum(result.result == "no-verdict" and bool(result.failure) for result in results)
    ):
        problem = f"{others} of the findings' programs show another fault"
    elif is_suite and (late := sum(result.result == "no-verdict" and result.timed_out for result in results)):
        problem = f"the time was up before {late} of the findings had a verdict"
    elif passed + failed < at_least:
        problem = f"{passed + failed} findings got a verdict, and --at-least asks for {at_least}"
    raise Exit(1 if failed else NO_VERDICT if problem or (results and not passed) else 0, problem)
