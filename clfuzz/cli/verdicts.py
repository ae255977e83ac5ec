"""The command that judges a program or a trace, and how a verdict is told."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, NoReturn

import typer
from msgspec import structs

from clfuzz.cli import NO_VERDICT
from clfuzz.cli import options as o
from clfuzz.cli.options import Exit, say
from clfuzz.commands import record
from clfuzz.commands.record import TraceVerdict
from clfuzz.commands.run import Verdict, check
from clfuzz.program import text
from clfuzz.record import trace
from clfuzz.record.trace import Trace
from clfuzz.runner.target import Options, Target, TargetError
from clfuzz.stored import Unreadable
from clfuzz.targets import discovery

_EXIT_CODES = {"pass": 0, "driver-fault": 1, "undefined": 3, "no-verdict": NO_VERDICT}
_HEADINGS = {
    "pass": "All is well",
    "driver-fault": "The driver is wrong",
    "undefined": "The program is undefined, so it was not run and the driver is not to blame",
    "no-verdict": "It cannot be judged",
}
_TRACE_HEADINGS = _HEADINGS | {"undefined": "The application is at fault, and the driver is not to blame"}
_KERNEL = """is a kernel, and clfuzz needs a program that launches it, such as:
  clfuzz 1
  k = kernel file="{name}"
  a = buffer data=float:1:2:3:4
  set_args k a
  launch k size=4
  read a
Save that as case.clp beside it, and type: clfuzz run case.clp"""
_HOST_CODE = (
    "is host code, which clfuzz does not read. Build it, and type: clfuzz record -- ./APPLICATION. "
    "For a finding's repro.c, type: clfuzz reproduce ID"
)
_ADVICE = {".cl": _KERNEL, **dict.fromkeys((".c", ".cc", ".cpp", ".cxx", ".py"), _HOST_CODE)}
_MOST_PRINTED = 40  # lines
_PROGRESS_EVERY = 5  # seconds


def _load(file: Path) -> text.Program:
    try:
        return text.load(file, with_files=True)
    except text.ProgramError as error:
        if (
            file.suffix.lower() in _ADVICE
            and file.exists()
            and ("starts with" in error.cause or "quote" in error.cause)
        ):
            raise text.ProgramError(
                str(file), 0, _ADVICE[file.suffix.lower()].format(name=file.name)
            ) from None
        raise


def _only_target(variables: list[tuple[str, str]]) -> Target:
    installed = [structs.replace(target, env=tuple(variables)) for target in discovery.installed()]
    if len(installed) > 1:
        names = ", ".join(target.driver for target in installed)
        raise Exit(2, f"there are several drivers here; choose one with --device: {names}")
    if not installed:
        raise TargetError("no OpenCL driver is installed; give one with --icd")
    return installed[0]


class Teller:
    """Of the verdict on a program's `file`, or without one on a trace."""

    def __init__(self, file: Path | None, *, as_json: bool) -> None:
        self._file, self._as_json = file, as_json
        self._told: Verdict | None = None
        self._due = 0.0 if file else time.monotonic() + _PROGRESS_EVERY

    def announce(self, verdict: Verdict) -> None:
        self._told = verdict
        if self._as_json:
            return
        place = f"{self._file}:{verdict.line}: " if verdict.line else ""
        was_run = bool(verdict.remarks)  # some faults are sought only once the driver's result differs
        heading = (_HEADINGS if self._file else _TRACE_HEADINGS)[verdict.result]
        say(f"{heading.replace('it was not run and ' * was_run, '')}.\n{place}{verdict.message}")
        if verdict.rule:
            say(f"The rule: {verdict.rule}.")
        for remark in verdict.remarks:
            say(f"- {remark}")
        if lines := verdict.printed.splitlines():
            more = [f"... and {len(lines) - _MOST_PRINTED} more lines"] * (len(lines) > _MOST_PRINTED)
            say("\n  ".join(("The kernel printed:", *lines[:_MOST_PRINTED], *more)))
        if verdict.library:
            say(f"On {verdict.device}, {verdict.driver}: {verdict.library}, build {verdict.build}")

    def progress(self, said: str) -> None:
        if time.monotonic() >= self._due:
            self._due = time.monotonic() + _PROGRESS_EVERY
            o.warn(said)

    def conclude(self, verdict: Verdict) -> NoReturn:
        if self._as_json:
            o.say_json(verdict)
        elif self._told is None:
            self.announce(verdict)
        elif verdict.finding:
            say(f"It is minimized and saved as {verdict.finding}; see `clfuzz show {verdict.finding}`.")
            for remark in verdict.remarks[len(self._told.remarks) :]:
                say(f"- {remark}")
        elif later := verdict.message.removeprefix(self._told.message):
            say(later.strip())
        raise Exit(_EXIT_CODES[verdict.result])


@contextmanager
def refusing(*, as_json: bool) -> Iterator[None]:
    """Bad input is told in JSON too."""
    try:
        yield
    except (text.ProgramError, discovery.BadTarget, typer.BadParameter, Unreadable, Exit) as error:
        message = getattr(error, "message", None) or str(error)
        if as_json:
            o.say_json({"result": "refused", "message": message, "line": getattr(error, "line", 0) or None})
        raise Exit(2, message) if isinstance(error, Unreadable) else error from None


def judge_trace(
    recorded: Trace, target: Target | None, options: Options, out: Path, teller: Teller
) -> TraceVerdict:
    try:
        return record.judge(
            recorded, target, options, out=out, announce=teller.announce, progress=teller.progress
        )
    except (TargetError, MemoryError) as error:
        message = str(error) or "clfuzz has run out of memory for the trace's data; try a lower --max-memory"
        return structs.replace(record.unjudged(recorded), message=message)


def run_program(
    file: Annotated[
        Path,
        typer.Argument(
            metavar="FILE_OR_TRACE", help="A program (docs/programs.md), or what `record` has left."
        ),
    ],
    icd: o.Icd = None,
    device: o.Device = None,
    env: o.Env = None,
    max_memory: o.MaxMemory = o.MEMORY,
    timeout: o.Timeout = o.TIMEOUT,
    heap_check: o.HeapCheck = False,
    trust_kernel: Annotated[
        bool, typer.Option("--trust-kernel", help="Take its kernels and expect lines to be right.")
    ] = False,
    as_json: o.Json = False,
    out: o.Out = o.HERE,
) -> None:
    """Is it my bug or the driver's? Exits 0 if all is well, 1 for the driver, 3 for the program."""
    teller = Teller(None if file.is_dir() else file, as_json=as_json)
    try:
        with refusing(as_json=as_json):
            loaded, variables = trace.load(file) if file.is_dir() else _load(file), o.settings_in(env)
            options = o.limits(max_memory, timeout, heap_check)
            named = None if icd is device is None else discovery.resolve(icd, device, variables)
            if isinstance(loaded, Trace):
                target = named or record.recorded_target(loaded)
                verdict: Verdict = judge_trace(
                    loaded, target and discovery.with_env(target, variables), options, out, teller
                )
            else:
                verdict = check(
                    loaded,
                    named or _only_target(variables),
                    options,
                    out=out,
                    trust_kernel=trust_kernel,
                    announce=teller.announce,
                    progress=teller.progress,
                )
    except TargetError as error:
        if isinstance(error, discovery.BadTarget):
            raise
        verdict = Verdict(result="no-verdict", message=str(error))
    teller.conclude(verdict)
