"""The commands, and the one that lists devices."""

import os
from typing import Annotated, Any

import msgspec
import typer

import clfuzz
from clfuzz.campaign.settings import CampaignError
from clfuzz.cli import campaigns, coverage, findings, recording, reproduce, verdicts
from clfuzz.cli import options as o
from clfuzz.cli.options import Exit, say
from clfuzz.commands.focus import BadFocus
from clfuzz.coverage.patches import BadPatch
from clfuzz.findings.store import NoSuchFinding, StoreError
from clfuzz.program import text
from clfuzz.runner.runner import list_devices
from clfuzz.runner.target import Target, TargetError
from clfuzz.targets import discovery
from clfuzz.triage.caution import DeviceFault

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, no_args_is_help=True)


def _version(wanted: bool) -> None:
    if wanted:
        say(f"clfuzz {clfuzz.__version__}")
        raise typer.Exit


@app.callback()
def _main(
    version: Annotated[bool, typer.Option("--version", callback=_version, is_eager=True)] = False,
) -> None:
    """A coverage-guided fuzzer for memory faults in OpenCL drivers."""


def _describe(target: Target, name: str | None, *, every_device: bool) -> list[dict[str, Any]]:
    about = {"driver": target.driver, "library": os.path.realpath(target.library), "build": target.build}
    return [
        {"name": name or f"{target.driver}{f':{index}' if index else ''}", "device": device.name}
        | about
        | {key: value for key, value in msgspec.to_builtins(device).items() if key != "name"}
        for index, device in enumerate(list_devices(target))
        if every_device or index == target.device
    ]


def devices(
    icd: o.Icd = None,
    device: o.Device = None,
    env: o.Env = None,
    save: Annotated[str | None, typer.Option(metavar="NAME", help="Name this target, for --device.")] = None,
    as_json: o.Json = False,
) -> None:
    """The devices that --device can name."""
    variables, rows = o.settings_in(env), []
    if icd is not None or device is not None:
        target = discovery.resolve(icd, device, variables)
        rows = _describe(target, save, every_device=not device and not save)
        if save:
            discovery.save(save, target)
    elif save:
        raise Exit(2, "--save needs --icd or --device")
    else:
        known = [(None, discovery.with_env(target, variables)) for target in discovery.installed()]
        for name, target in (*known, *discovery.saved().items()):
            try:
                rows += _describe(target, name, every_device=name is None)
            except (TargetError, OSError) as error:
                o.warn(f"{name or target.driver} is left out: {error}")
    rows = [{"index": index} | row for index, row in enumerate(rows)]
    if as_json:
        o.say_json(rows)
    for row in () if as_json else rows:
        about = f"{row['device']} ({row['kind']}), {row['platform_version'][:40]}"
        say(f"{row['index']:<3}{row['name']:13} {about}")
        say(
            " " * 17
            + ", ".join(filter(None, (row["library"], f"build {row['build']}", row["pci"], row["uuid"])))
        )


corpus = typer.Typer(help="Look after the corpus.", no_args_is_help=True)
corpus.command("prune")(campaigns.prune)
for _name, _command in {
    "fuzz": campaigns.fuzz,
    "status": campaigns.status,
    "list": findings.list_findings,
    "show": findings.show,
    "reproduce": reproduce.reproduce,
    "minimize": findings.minimize,
    "triage": findings.triage,
    "mark": findings.mark,
    "run": verdicts.run_program,
    "devices": devices,
    "report": campaigns.report,
    "coverage": coverage.coverage,
    "merge": campaigns.merge,
}.items():
    app.command(_name)(_command)  # type: ignore[type-var]
app.command("record", context_settings=recording.SETTINGS)(recording.record)
app.add_typer(corpus, name="corpus")


def run(trouble: int) -> int:
    """Returns the exit code; `trouble` is the one for when the command cannot do its work."""
    code, message = 0, ""
    try:
        app(prog_name="clfuzz")
    except SystemExit as ending:  # typer's own: 0, 2 for bad arguments, and 1 for what is not ours to call so
        if isinstance(ending.__context__, BrokenPipeError):
            raise ending.__context__ from None
        code = trouble if ending.code == 1 else int(ending.code or 0)
    except Exit as ending:
        code, message = ending.code, ending.message
    except (text.ProgramError, NoSuchFinding, discovery.BadTarget, BadPatch, BadFocus) as error:
        code, message = 2, str(error)
    except (CampaignError, DeviceFault, StoreError, TargetError) as error:
        code, message = trouble, str(error)
    except UnicodeEncodeError as error:
        code, message = 2, f"{error.object[-200:]!a} is not UTF-8; use another name"
    except MemoryError:
        code, message = trouble, "clfuzz has run out of memory; see `ulimit -v`, or lower --max-memory"
    except BrokenPipeError:
        raise
    except OSError as error:
        code, message = trouble, f"{error.filename or 'a file'}: {error.strerror or error}"
    if message:
        o.warn(message)
    return code
