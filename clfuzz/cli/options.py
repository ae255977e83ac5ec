"""Arguments that several commands share."""

import json
import re
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

import msgspec
import typer

from clfuzz.api.limits import MIB
from clfuzz.files import naming
from clfuzz.ops.fields import parse_number
from clfuzz.reports.explain import printable
from clfuzz.runner.target import Options

_SECONDS = {"ms": 0.001, "s": 1, "m": 60, "min": 60, "h": 3600, "d": 86400}
_TARGET, _LIMITS = "Target", "Limits"


class Exit(Exception):
    """Ends a command with a message and an exit code."""

    def __init__(self, code: int, message: str = "") -> None:
        self.code, self.message = code, message


def duration(text: str) -> float:
    """Seconds, from such as 90, 90s, 5m, 8h or 1h30m."""
    plain = text.lower().replace(" ", "")
    plain += "s" * bool(re.fullmatch(r"[\d.]+", plain))
    parts = re.findall(r"(\d+(?:\.\d+)?)(ms|min|[smhd])", plain)
    seconds = sum(float(number) * _SECONDS[unit] for number, unit in parts)
    if "".join(map("".join, parts)) != plain or not seconds:
        raise typer.BadParameter(f"{text!r} is not a time above zero, such as 90s, 5m or 8h")
    return seconds


def size(text: str, option: str, *, least: int) -> int:
    """`least` counts MiB."""
    # A limit is no place to insist on the difference between GB and GiB.
    spelled_out = re.sub(r"(?<=\d)([kmg])b?$", r"\1ib", text.lower().replace(" ", ""))
    fraction = re.fullmatch(r"(\d+\.\d+)([kmg]ib)", spelled_out)
    try:
        found = (
            int(float(fraction[1]) * parse_number(f"1{fraction[2]}"))
            if fraction
            else parse_number(spelled_out)
        )
    except ValueError:
        raise typer.BadParameter(
            f"{text!r} is not a size such as 512MiB or 2GiB", param_hint=option
        ) from None
    if found < least * MIB:
        raise typer.BadParameter(f"it must be at least {least}MiB", param_hint=option)
    return found


def limits(max_memory: str, timeout: str, heap_check: bool) -> Options:
    return Options(size(max_memory, "--max-memory", least=16), duration(timeout), heap_check)


def settings_in(env: list[str] | None) -> list[tuple[str, str]]:
    pairs = [setting.partition("=") for setting in env or ()]
    for key, equals, _ in pairs:
        if not equals or not re.fullmatch(r"[A-Za-z_]\w*", key):
            raise typer.BadParameter(f"{key!r} is not KEY=VALUE", param_hint="--env")
    return [(key, value) for key, _, value in pairs]


def existing(out: Path) -> Path:
    """A misspelt folder must not pass for one without findings."""
    if not out.is_dir():
        raise Exit(2, f"--out {out} is no folder")
    return out


def words_in(lists: list[str] | None) -> list[str]:
    return [word for text in lists or () for word in re.split(r"[,\s]+", text.lower()) if word]


def say(text: str = "") -> None:
    """A result. It may quote a driver or a finding, so nothing in it may reach the terminal as a command."""
    with naming("standard output"):
        print(printable(text), flush=True)


def warn(text: str) -> None:
    print(printable(f"clfuzz: {text}"), file=sys.stderr, flush=True)


def say_table(rows: Sequence[Sequence[str]]) -> None:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        say("  ".join(map(str.ljust, row, widths)).rstrip())


def say_json(value: Any) -> None:
    with naming("standard output"):
        print(json.dumps(msgspec.to_builtins(value), indent=2), flush=True)


def _option(*names: str, panel: str | None = None, **more: Any) -> Any:
    return typer.Option(*names, rich_help_panel=panel, **more)


Icd = Annotated[
    str | None, _option(metavar="LIBRARY", help="A driver's library or .icd file.", panel=_TARGET)
]
_DEVICE_HELP = "A name or an index from `clfuzz devices`, a PCI address or a UUID."
Device = Annotated[str | None, _option(metavar="NAME", help=_DEVICE_HELP, panel=_TARGET)]
Devices = Annotated[
    list[str] | None, _option(metavar="NAME", help=f"{_DEVICE_HELP} It may repeat.", panel=_TARGET)
]
Env = Annotated[list[str] | None, _option(metavar="KEY=VALUE", help="Set for the driver.", panel=_TARGET)]
MaxMemory = Annotated[str, _option(metavar="SIZE", help="For the data of one job's programs.", panel=_LIMITS)]
Timeout = Annotated[
    str, _option(metavar="TIME", help="Standing still for this long is a hang.", panel=_LIMITS)
]
HeapCheck = Annotated[
    bool, _option("--heap-check", help="Run the driver under a checking allocator.", panel=_LIMITS)
]
Cautious = Annotated[bool, _option("--cautious", help="Stop at the first hang or device fault.")]
Out = Annotated[Path, _option(metavar="DIR", help="Holds corpus/ and crashes/.")]
ExistingOut = Annotated[Path, _option(metavar="DIR", help="Holds corpus/ and crashes/.", callback=existing)]
Json = Annotated[bool, _option("--json", help="Print JSON.")]
FindingId = Annotated[str, typer.Argument(metavar="ID", help="A finding's id, or a unique part of it.")]

HERE, MEMORY, TIMEOUT = Path(), "2GiB", "10s"
