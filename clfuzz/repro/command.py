"""The shell command that builds repro.c and runs it on the driver that failed."""

import os
import shlex
from pathlib import Path

from clfuzz.runner.heap_check import POISON_FREED
from clfuzz.runner.libraries import find_library
from clfuzz.runner.target import CACHE_VARIABLES, Target, driver_variables

# Variables that the driver has had from the user's shell.
_INHERITED = (
    "POCL_", "RUSTICL_", "MESA_", "LP_", "GALLIUM_", "OCLGRIND_", "CL_CONFIG_", "CUDA_VISIBLE_DEVICES",
    "LD_LIBRARY_PATH", "LD_PRELOAD", "GLIBC_TUNABLES",
)  # fmt: skip
_LIBRARIES = ("OCL_ICD_VENDORS", "OCL_ICD_FILENAMES", "LD_PRELOAD")


def shell_command(target: Target, *, heap_check: bool) -> str:
    variables = {
        key: value
        for key, value in os.environ.items()
        if key.startswith(_INHERITED) and key not in CACHE_VARIABLES
    } | driver_variables(target, heap_check=heap_check)
    if POISON_FREED not in (tunables := variables.get("GLIBC_TUNABLES", "")):
        variables["GLIBC_TUNABLES"] = f"{POISON_FREED}:{tunables}".rstrip(":")
    for key in variables.keys() & _LIBRARIES:
        variables[key] = " ".join(map(_by_name_if_found, variables[key].split(" ")))
    assignments = " ".join(f"{key}={_quoted(value)}" for key, value in variables.items())
    return f"cc repro.c -lOpenCL -pthread && {assignments} ./a.out {target.device or ''}".rstrip()


def _by_name_if_found(library: str) -> str:
    """A name works on other machines too."""
    found = find_library(name := os.path.basename(library))
    return name if found and found.resolve() == Path(library).resolve() else library


def _quoted(value: str) -> str:
    """The report is passed on, so it does not name the user."""
    home = os.path.expanduser("~").rstrip("/")
    parts = value.split(f"{home}/") if home else [value]
    return '"$HOME"/'.join(part and shlex.quote(part) for part in parts) or "''"
