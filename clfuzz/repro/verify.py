"""Building a C reproducer and running it on a target, to learn whether it shows the fault."""

import os
import re
import resource
import selectors
import shutil
import signal
import subprocess
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from msgspec import Struct

from clfuzz import files
from clfuzz.runner.libraries import find_library
from clfuzz.runner.target import Target, TargetError, environment

COLD_START = "first calls, from threads"  # printed before them, since they may fail before a device is known
_KEPT = 1 << 15  # bytes from each end of an output
_COMPILE_TIMEOUT = 300
_POLL = 0.05
# Its input closes only when we die. It then takes its process group, and the temporary folder, with it.
_WATCHDOG = 'read -r line; rm -rf -- "$0"; kill -s KILL 0'
_FROM_OUTSIDE = (signal.SIGKILL, signal.SIGTERM, signal.SIGINT, signal.SIGHUP, signal.SIGXCPU, signal.SIGXFSZ)


class NativeResult(Struct, frozen=True):
    runs: int = 0  # those that gave a verdict
    failed: int = 0  # of those: exit 1, a fatal signal or a timeout
    problem: str = ""  # why there is no verdict


class _NoVerdict(Exception):
    pass


class _Ended(Struct):
    status: int | None  # negative for a signal; None after a timeout
    stdout: str
    stderr: str


def try_reproducer(
    source: str,
    target: Target,
    device_name: str | None,
    *,
    heap_check: bool = False,
    runs: int = 1,
    most_passes: int | None = None,
    timeout: float = 60,
) -> NativeResult:
    """`timeout` is for each run. It stops early at a run with no verdict, or after `most_passes`.

    Without `device_name`, any device will do.
    """
    done = failed = 0
    try:
        with files.scratch_folder() as name:
            folder = Path(name)
            program, cache = _compile(source, folder), folder / "cache"
            env = environment(target, cache, heap_check=heap_check)
            for _ in range(runs):
                cache.mkdir(exist_ok=True)
                ended = _run([program, str(target.device)], folder, env, timeout)
                done, failed = done + 1, failed + _shows_fault(ended, device_name)
                if ended.status not in (0, 1):  # a compile that was cut short may have left half a file
                    shutil.rmtree(cache, ignore_errors=True)
                if done - failed == most_passes:
                    break
    except (_NoVerdict, TargetError) as error:
        return NativeResult(done, failed, _presentable(str(error)))
    except OSError as error:
        return NativeResult(done, failed, f"the reproducer cannot be built or started: {error.strerror}")
    return NativeResult(done, failed)


def _presentable(text: str) -> str:
    """One short line with no folders in it."""
    text = re.sub(r"(?<![\w.])(/[^\s/]+)+/", "", text)
    return "".join(c if c.isprintable() else " " for c in text)[:300]


def _compile(source: str, folder: Path) -> str:
    compiler = next(filter(None, map(shutil.which, ("cc", "gcc", "clang"))), None)
    if compiler is None:
        raise _NoVerdict("there is no C compiler: install gcc or clang")
    (folder / "repro.c").write_text(source, encoding="utf-8")
    env = {**os.environ, "LC_ALL": "C", "TMPDIR": str(folder)}
    # The loader is often installed without the link that -lOpenCL looks for.
    for loader in filter(None, ("-lOpenCL", find_library("libOpenCL.so.1"))):
        ended = _run(
            [compiler, "repro.c", "-o", "repro", "-pthread", str(loader)], folder, env, _COMPILE_TIMEOUT
        )
        if ended.status == 0:
            return str(folder / "repro")
        if "-lOpenCL" not in ended.stderr:
            raise _NoVerdict(_why_not_compiled(ended))
    raise _NoVerdict("libOpenCL is missing: install ocl-icd-opencl-dev (Debian) or ocl-icd-devel (Fedora)")


def _why_not_compiled(ended: _Ended) -> str:
    if missing := re.search(r"([\w/]+\.h)(: No such file|' file not found)", ended.stderr):
        if missing[1].startswith("CL/"):
            return "the OpenCL headers are missing: install opencl-headers"
        return "the C library's headers are missing: install libc6-dev (Debian) or glibc-devel (Fedora)"
    if function := re.search(r"undefined (?:reference to|symbol:) .?(cl\w+)", ended.stderr):
        return f"this libOpenCL lacks {function[1]}: install a newer ocl-icd"
    errors = (line for line in ended.stderr.splitlines() if "error" in line)
    return f"the reproducer does not compile: {next(errors, 'the compiler did not finish')}"


def _last_line(text: str) -> str:
    return text.strip().rpartition("\n")[2]


def _shows_fault(ended: _Ended, device_name: str | None) -> bool:
    if ended.status is not None and -ended.status in _FROM_OUTSIDE:
        raise _NoVerdict("the reproducer was ended from outside")
    named = re.search(r"device: (.*)", ended.stdout)
    if named is None and COLD_START not in ended.stdout:
        said = _last_line(ended.stdout) or _last_line(ended.stderr) or "it crashed or hung"
        raise _NoVerdict(f"the reproducer did not get as far as a device: {said}")
    if named and device_name is not None and named[1].strip() != device_name.strip():
        raise _NoVerdict(
            f"the reproducer ran on {named[1].strip()} instead of {device_name}: "
            "this libOpenCL may ignore OCL_ICD_VENDORS, which ocl-icd honours"
        )
    if ended.status == 2:
        raise _NoVerdict(f"the reproducer could not run: {_last_line(ended.stdout)}")
    return ended.status != 0


@contextmanager
def _process_group(folder: Path) -> Iterator[int]:
    """A group whose members end with this block, or with this process however it dies."""
    with subprocess.Popen(
        ["/bin/sh", "-c", _WATCHDOG, folder], stdin=subprocess.PIPE, process_group=0
    ) as dog:
        try:
            yield dog.pid
        finally:
            os.killpg(dog.pid, signal.SIGKILL)


def _run(command: Sequence[str], folder: Path, env: Mapping[str, str], timeout: float) -> _Ended:
    with _process_group(folder) as group:
        process = subprocess.Popen(
            command,
            cwd=folder,
            env=env,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            process_group=group,
        )
        with process:
            try:
                with suppress(OSError):  # it may have ended already
                    resource.prlimit(process.pid, resource.RLIMIT_CORE, (0, 0))
                return _follow(process, time.monotonic() + timeout)
            finally:
                process.kill()


def _follow(process: "subprocess.Popen[bytes]", deadline: float) -> _Ended:
    """Read until the process ends. Its pipes may outlast it in a child, or close before it does."""
    assert process.stdout and process.stderr
    stdout, stderr = bytearray(), bytearray()
    with selectors.DefaultSelector() as selector:
        selector.register(process.stdout, selectors.EVENT_READ, stdout)
        selector.register(process.stderr, selectors.EVENT_READ, stderr)
        while time.monotonic() < deadline:
            running = process.poll() is None
            ready = selector.select(_POLL if running else 0)
            if not running and not ready:
                break
            for key, _ in ready:
                if not (chunk := os.read(key.fd, 1 << 16)):
                    selector.unregister(key.fileobj)
                key.data.extend(chunk)
                del key.data[_KEPT:-_KEPT]
    return _Ended(process.poll(), stdout.decode(errors="replace"), stderr.decode(errors="replace"))
