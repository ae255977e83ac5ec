"""The command that records an application."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from clfuzz.cli import options as o
from clfuzz.cli import verdicts
from clfuzz.cli.options import Exit
from clfuzz.commands import record as command
from clfuzz.commands.record import TraceVerdict
from clfuzz.record import seeds
from clfuzz.record.capture import BadRequest
from clfuzz.record.recorder import CannotRecord
from clfuzz.record.trace import load
from clfuzz.stored import Unreadable
from clfuzz.targets import discovery

SETTINGS = {"allow_interspersed_args": False}  # what follows the application's name is its own
_PRIVACY = "recording into {}. A trace holds the application's data and kernels, so mind who gets it."


def record(
    application: Annotated[list[str], typer.Argument(metavar="-- COMMAND [ARGUMENT]...", show_default=False)],
    icd: o.Icd = None,
    device: o.Device = None,
    env: o.Env = None,
    max_memory: o.MaxMemory = o.MEMORY,
    timeout: o.Timeout = o.TIMEOUT,
    heap_check: o.HeapCheck = False,
    trace: Annotated[Path | None, typer.Option(metavar="DIR", help="A new folder for the trace.")] = None,
    max_trace: Annotated[str, typer.Option(metavar="SIZE", help="Recording a process stops there.")] = "4GiB",
    no_verdict: Annotated[bool, typer.Option("--no-verdict", help="Only record; see `clfuzz run`.")] = False,
    as_json: o.Json = False,
    out: o.Out = o.HERE,
) -> None:
    """Record an application, and say whose fault it is. Exits 1 for the driver, 3 for the application."""
    teller = verdicts.Teller(None, as_json=as_json)
    with verdicts.refusing(as_json=as_json):
        variables, options = o.settings_in(env), o.limits(max_memory, timeout, heap_check)
        limit = o.size(max_trace, "--max-trace", least=1)
        target = None if icd is device is None else discovery.resolve(icd, device, variables)
        try:
            folder = command.new_folder(trace, out, application[0])
            o.warn(_PRIVACY.format(folder))
            stdout = sys.stderr.fileno() if as_json else None
            recorded, used = command.record(application, target, variables, options, folder, limit, stdout)
        except BadRequest as error:
            raise Exit(2, str(error)) from None
        except CannotRecord as error:
            verdict = TraceVerdict(result="no-verdict", message=str(error))
        else:
            verdict = (
                command.unjudged(recorded)
                if no_verdict
                else verdicts.judge_trace(recorded, used, options, out, teller)
            )
            if no_verdict and recorded.working_logs:
                o.say_json(verdict) if as_json else o.say(verdict.message)
                return
    teller.conclude(verdict)


def seeds_from(folder: Path) -> list[str]:
    try:
        programs = seeds.seed_programs(load(folder))
    except Unreadable as error:
        raise Exit(2, str(error)) from None
    if not programs:
        raise Exit(2, f"--trace {folder} has no call on memory to search near")
    return programs
