"""Compiling the recorder, and the environment in which an application loads it."""

import hashlib
import os
import platform
import shlex
import subprocess
from pathlib import Path

from clfuzz import files
from clfuzz.record import functions
from clfuzz.runner.target import Target
from clfuzz.targets import discovery

_NATIVE = Path(__file__).parent / "native"
_FLAGS = ("-O2", "-shared", "-fPIC", "-fvisibility=hidden", "-Wl,-Bsymbolic,-z,nodelete", "-pthread")
RECORDER, _FREES = "libclfuzz-recorder.so", "libclfuzz-frees.so"
# With these caches, an application would load binaries whose source the trace has never seen.
NO_KERNEL_CACHES = {"PYOPENCL_NO_CACHE": "1", "OPENCV_OPENCL_CACHE_ENABLE": "0"}


class CannotRecord(Exception):
    pass


def _compile(library: Path, sources: list[Path]) -> None:
    draft, compiler = library.with_suffix(f".{os.getpid()}.tmp"), shlex.split(os.environ.get("CC") or "cc")
    try:
        command = [*compiler, *_FLAGS, f"-I{library.parent}", "-o", *map(str, (draft, *sources)), "-ldl"]
        done = subprocess.run(command, capture_output=True, text=True)
    except OSError as error:
        raise CannotRecord(f"recording needs a C compiler, and {compiler[0]}: {error.strerror}") from None
    if done.returncode:
        raise CannotRecord(f"the recorder does not compile:\n{done.stderr[-2000:]}")
    draft.replace(library)


def libraries() -> Path:
    """Their folder. They are compiled at their first use. Raises CannotRecord."""
    header, sources = "".join(functions.as_header()), sorted(_NATIVE.glob("*.[ch]"))
    digest = hashlib.sha256(
        repr((header, _FLAGS, platform.machine(), [*map(Path.read_bytes, sources)])).encode()
    )
    folder = files.cache_folder() / "recorder" / digest.hexdigest()[:12]
    if not (folder / RECORDER).exists():
        files.write_atomically(folder / "functions.h", header)
        _compile(folder / _FREES, [_NATIVE / "frees.c"])
        _compile(
            folder / RECORDER, [each for each in sources if each.suffix == ".c" and each.stem != "frees"]
        )
    return folder


def _join(variables: dict[str, str], name: str, value: object) -> None:
    variables[name] = ":".join(filter(None, (str(value), variables.get(name))))


def _preload(variables: dict[str, str], library: Path) -> None:
    if {" ", ":"}.isdisjoint(str(library)):  # LD_PRELOAD has no way to quote those
        variables["LD_PRELOAD"] = f"{variables.get('LD_PRELOAD', '')} {library}".strip()


def recording_environment(target: Target | None, trace: Path, limit: int) -> dict[str, str]:
    """Without a target, the application finds the drivers that it would have found."""
    folder = libraries()
    recorder = str(folder / RECORDER)
    if target:
        variables = (
            dict(os.environ) | dict(target.needs) | dict(target.env) | {"CLFUZZ_TARGET": target.library}
        )
        # A driver that brings a newer C++ library does not load once the application has the system's.
        runtimes = (beside / "libstdc++.so.6" for beside in Path(target.library).parents[:2])
        if (runtime := next(filter(Path.exists, runtimes), None)) and not runtime.is_relative_to("/usr/lib"):
            _preload(variables, runtime)
        variables |= dict.fromkeys(("OCL_ICD_VENDORS", "OCL_ICD_FILENAMES"), recorder)
    else:
        variables = dict(os.environ) | {"CLFUZZ_DRIVERS": ":".join(map(str, discovery.of_the_loader()))}
        _join(variables, "OCL_ICD_FILENAMES", recorder)
    _join(variables, "OPENCL_LAYERS", recorder)
    _preload(variables, folder / _FREES)
    _join(variables, "ASAN_OPTIONS", "verify_asan_link_order=0")
    return (
        NO_KERNEL_CACHES
        | variables
        | {"CLFUZZ_TRACE": str(trace.absolute()), "CLFUZZ_TRACE_LIMIT": str(limit)}
    )
