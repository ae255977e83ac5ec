"""A coverage-guided fuzzer for memory faults in OpenCL drivers.

These names are the whole public interface; every module below may change.

    verdict = clfuzz.check(clfuzz.load_program("case.clp"), icd="build/libpocl.so")
    assert verdict.result == "pass", verdict.message
"""

# Everything is imported on first use: a worker has to open its driver before numpy is loaded.
from __future__ import annotations

import importlib
from collections.abc import Mapping, Sequence
from os import PathLike, fspath
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

    from clfuzz.commands.run import Verdict
    from clfuzz.findings.record import Finding
    from clfuzz.program.text import Program, ProgramError
    from clfuzz.runner.target import Target, TargetError

    __version__: str

__all__ = [
    "Finding",
    "Program",
    "ProgramError",
    "TargetError",
    "Verdict",
    "__version__",
    "check",
    "load_program",
    "parse_program",
    "programs",
    "read_findings",
]

_HOMES = {
    "Finding": "findings.record",
    "Program": "program.text",
    "ProgramError": "program.text",
    "TargetError": "runner.target",
    "Verdict": "commands.run",
}


def __getattr__(name: str) -> object:
    if name == "__version__":
        return importlib.import_module("importlib.metadata").version("clfuzz")
    if name in _HOMES:
        return getattr(importlib.import_module(f"clfuzz.{_HOMES[name]}"), name)
    raise AttributeError(f"module 'clfuzz' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__


def parse_program(source: str) -> Program:
    """A program from its text, which `str()` gives back. Raises ProgramError."""
    from clfuzz.program import text

    return text.parse(source)


def load_program(path: str | PathLike[str]) -> Program:
    """A program from a file, with the files that it names. Raises ProgramError."""
    from clfuzz.program import text

    return text.load(Path(path), with_files=True)


def check(
    program: Program,
    *,
    icd: str | PathLike[str] | None = None,
    device: str | int | None = None,
    env: Mapping[str, str] | None = None,
    max_memory: int = 2 << 30,
    timeout: float = 10,
    heap_check: bool = False,
    trust_kernel: bool = False,
    out: str | PathLike[str] | None = None,
) -> Verdict:
    """Run a program once, as `clfuzz run` does. The driver gets a process of its own, and may crash it.

    The keywords are the command's options, in bytes and seconds. With neither `icd` nor `device`, the
    driver is the embedded PoCL. Nothing is saved unless `out` is given; then a fault of the driver is
    minimized into its crashes/. Raises TargetError if the driver cannot be found or does not start.
    """
    from clfuzz.commands import run
    from clfuzz.runner.target import Options

    options, folder = Options(max_memory, timeout, heap_check), None if out is None else Path(out)
    return run.check(program, _target(icd, device, env), options, out=folder, trust_kernel=trust_kernel)


def _target(
    icd: str | PathLike[str] | None, device: str | int | None, env: Mapping[str, str] | None
) -> Target:
    from clfuzz.targets import discovery

    return discovery.resolve(
        None if icd is None else fspath(icd),
        None if device is None else str(device),
        list((env or {}).items()),
    )


def programs(
    *,
    icd: str | PathLike[str] | None = None,
    device: str | int | None = None,
    env: Mapping[str, str] | None = None,
    only: str | Sequence[str] = (),
    skip: str | Sequence[str] = (),
    max_steps: int = 16,
) -> SearchStrategy[Program]:
    """A Hypothesis strategy of small programs that are valid on a device. It needs the package hypothesis.

    The device is chosen as for `check`, which is quicker on it from then on. `only` and `skip` are as for
    `clfuzz fuzz`. A step is one operation and what that needs. Raises TargetError, and ValueError.
    """
    from clfuzz.commands import strategy, warm
    from clfuzz.runner.target import Options

    only, skip = (each.replace(",", " ").split() if isinstance(each, str) else each for each in (only, skip))
    if max_steps < 1:
        raise ValueError("max_steps must be at least 1")
    return strategy.programs(
        warm.keep_warm(_target(icd, device, env), Options()).limits, only, skip, max_steps
    )


def read_findings(out: str | PathLike[str] = ".") -> list[Finding]:
    """The findings in a campaign's folder, oldest first. One that cannot be read gives a warning.

    Rely on `id`, `kind`, `title`, `driver`, `state`, `operations`, `last_seen`, `runs` and `reproduced`.
    A finding's files are in `out`/crashes/`id`.
    """
    import warnings

    from clfuzz.findings.store import Store

    return Store(Path(out), warnings.warn).findings()
