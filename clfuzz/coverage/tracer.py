"""The ptrace side of one-shot breakpoints: catch each, take it out, and log its address.

Somebody else writes the breakpoints. An `int3` that the mapped file does not have is one of ours,
so the tracer needs no list of them. This runs in the zygote, and uses only the standard library.
"""

import contextlib
import ctypes
import errno
import functools
import importlib.util
import mmap
import os
import platform
import re
import signal
import sys
from collections.abc import Callable
from typing import NamedTuple, Self

from clfuzz.system import nameless_file

_CONT, _PEEKUSER, _POKEUSER, _DETACH = 7, 3, 6, 17
_GETEVENTMSG, _GETSIGINFO, _SEIZE, _LISTEN = 0x4201, 0x4202, 0x4206, 0x4208
_OPTIONS = 0x2 | 0x4 | 0x8 | 0x10 | 0x100000  # TRACEFORK, TRACEVFORK, TRACECLONE, TRACEEXEC, EXITKILL
_EVENT_EXEC, _EVENT_STOP = 4, 128
_WALL = 0x40000000
_RIP = 16 * 8  # in struct user
_SI_KERNEL = 0x80
_INT3 = 0xCC
_CODE_MAPPING = re.compile(rb"([0-9a-f]+)-([0-9a-f]+) ..xp ([0-9a-f]+) \S+ (\d+) +(/.*)")


class HitLog:
    """A ring of hits in shared memory, with one writer. It owns its descriptor.

    A hit is an address, and the `position` at which the worker stood.
    """

    CAPACITY = 1 << 21
    _BYTES = 8 * (1 + 2 * CAPACITY)  # the count comes first

    def __init__(self, fd: int, position: Callable[[], int] = lambda: 0) -> None:
        self.fd, self._position = fd, position
        self._memory = mmap.mmap(fd, self._BYTES)
        self._words = memoryview(self._memory).cast("Q")

    @classmethod
    def create(cls) -> Self:
        fd = nameless_file("clfuzz-hits")
        os.ftruncate(fd, cls._BYTES)
        return cls(fd)

    @property
    def count(self) -> int:
        """How many hits were ever logged."""
        return self._words[0]

    def append(self, address: int) -> None:
        count = self._words[0]
        slot = 1 + count % self.CAPACITY * 2
        self._words[slot], self._words[slot + 1] = address, self._position()
        self._words[0] = count + 1  # last, so that a reader never sees an unwritten slot

    def between(self, first: int, end: int) -> list[tuple[int, int]]:
        """The hits numbered from `first` up to `end`, less those that the ring has overwritten."""
        slots = (1 + n % self.CAPACITY * 2 for n in range(max(first, end - self.CAPACITY), end))
        return [(self._words[slot], self._words[slot + 1]) for slot in slots]

    def close(self) -> None:
        if not self._memory.closed:
            self._words.release()
            self._memory.close()
            os.close(self.fd)


class Mapping(NamedTuple):
    """Code that is privately mapped from a file."""

    start: int
    end: int
    offset: int
    inode: int
    path: str


def code_mappings(maps: bytes) -> list[Mapping]:
    """Parse the text of /proc/PID/maps. In a dying worker's copy, another thread may have garbled a line."""
    rows = (_CODE_MAPPING.fullmatch(line) for line in maps.split(b"\n") if b"xp " in line)
    return [
        Mapping(int(row[1], 16), int(row[2], 16), int(row[3], 16), int(row[4]), os.fsdecode(row[5]))
        for row in rows
        if row
    ]


def status_field(pid: int, name: str) -> int:
    """A number from /proc/PID/status; 0 if the process is gone."""
    with contextlib.suppress(OSError), open(f"/proc/{pid}/status", "rb") as file:
        if match := re.search(rb"^%b:\s*(\d+)" % name.encode(), file.read(), re.MULTILINE):
            return int(match[1])
    return 0


def unavailable() -> str | None:
    """Why there can be no driver coverage here, if so."""
    if sys.platform != "linux" or platform.machine() != "x86_64":
        return (
            f"driver coverage needs Linux on x86-64, and this is {platform.system()} on {platform.machine()}"
        )
    if importlib.util.find_spec("iced_x86") is None:
        return "driver coverage needs the iced-x86 package (pip install iced-x86)"
    return None


def seize(pid: int) -> str | None:
    """Trace a child that has no threads yet, without stopping it. Returns the reason if that fails."""
    if _ptrace()(_SEIZE, pid, 0, _OPTIONS) == 0:
        return None
    error = ctypes.get_errno()
    reason = f"cannot trace the worker (ptrace: {os.strerror(error)})"
    if error in (errno.EPERM, errno.EACCES, errno.ENOSYS):
        reason += (
            "; it needs kernel.yama.ptrace_scope at 0 or 1, no debugger attached,"
            " and in a container --cap-add SYS_PTRACE"
        )
    return reason


def follow(pid: int, log: HitLog) -> int:
    """Serve a seized child until it ends, and return its wait status.

    This waits for any child, so the caller must have no other whose status it needs.
    """
    tracer = _Tracer(pid, log)
    try:
        while True:
            thread, status = os.waitpid(-1, _WALL)
            if os.WIFSTOPPED(status):
                tracer.resume(thread, status)
                continue
            tracer.forget(thread)
            if thread == pid:
                tracer.end_forks()
                return status
    finally:
        tracer.close()


@functools.cache
def _ptrace() -> Callable[[int, int, int, int], int]:
    function = ctypes.CDLL(None, use_errno=True).ptrace
    function.argtypes = [ctypes.c_long] * 4
    function.restype = ctypes.c_long
    return function


class _Process:
    """One traced address space."""

    _WINDOW = 32  # bytes compared with the file; aligned, so they lie in one page

    def __init__(self, thread: int) -> None:
        self.memory = os.open(f"/proc/{thread}/mem", os.O_RDWR)
        self.restored: set[int] = set()
        self._mappings: list[Mapping] = []
        self._files: dict[int, tuple[Mapping, int]] = {}  # by start; kept open, as a rebuild unlinks them

    def bytes_at(self, thread: int, address: int) -> tuple[int, int] | None:
        """The byte in memory and the byte in the file; None if no file is mapped there."""
        base, within = address - address % self._WINDOW, address % self._WINDOW
        now = os.pread(self.memory, self._WINDOW, base)
        original = self._from_file(thread, base)
        # A library may have been loaded since we last looked, even in the place of another.
        if not original or any(a != b and a != _INT3 for a, b in zip(now, original, strict=False)):
            self._read_maps(thread)
            original = self._from_file(thread, base)
        return (now[within], original[within]) if within < min(len(now), len(original)) else None

    def close(self) -> None:
        os.close(self.memory)
        for _, fd in self._files.values():
            os.close(fd)

    def _from_file(self, thread: int, address: int) -> bytes:
        for mapping, fd in self._files.values():
            if mapping.start <= address < mapping.end:
                return os.pread(fd, self._WINDOW, address - mapping.start + mapping.offset)
        for mapping in self._mappings:
            if mapping.start <= address < mapping.end:
                # Only root may open the second, but it outlives the file's name.
                for path in (mapping.path, f"/proc/{thread}/map_files/{mapping.start:x}-{mapping.end:x}"):
                    with contextlib.suppress(OSError):
                        self._files[mapping.start] = mapping, os.open(path, os.O_RDONLY)
                        return self._from_file(thread, address)
        return b""

    def _read_maps(self, thread: int) -> None:
        with open(f"/proc/{thread}/maps", "rb") as file:
            self._mappings = code_mappings(file.read())
        present = {mapping[:4] for mapping in self._mappings}  # the path changes when a file is unlinked
        for mapping, fd in list(self._files.values()):
            if mapping[:4] not in present:
                del self._files[mapping.start]
                os.close(fd)


class _Tracer:
    """ptrace's errors are ignored: they mean that the thread was killed, which `waitpid` tells next."""

    def __init__(self, worker: int, log: HitLog) -> None:
        self._worker = worker
        self._log = log
        self._ptrace = _ptrace()
        self._process_of: dict[int, int] = {}
        self._processes: dict[int, _Process] = {}
        self._reply = (ctypes.c_int * 32)()  # the size of siginfo_t

    def resume(self, thread: int, status: int) -> None:
        if thread not in self._process_of:
            self._process_of[thread] = status_field(thread, "Tgid")
        number, event = os.WSTOPSIG(status), status >> 16
        request, deliver = _CONT, 0
        if not event:
            deliver = 0 if number == signal.SIGTRAP and self._remove_breakpoint(thread) else number
        elif event == _EVENT_STOP and number != signal.SIGTRAP:
            request = _LISTEN  # a group-stop: stay stopped until SIGCONT
        elif event == _EVENT_EXEC:
            if self._ptrace(_GETEVENTMSG, thread, 0, ctypes.addressof(self._reply)) == 0:
                self.forget(self._reply[0])  # the id that this thread had before
            self.forget(thread)
            if thread != self._worker:
                request = _DETACH  # the breakpoints went with the old image
        self._ptrace(request, thread, 0, deliver)

    def forget(self, thread: int) -> None:
        self._process_of.pop(thread, None)
        if process := self._processes.pop(thread, None):
            process.close()

    def end_forks(self) -> None:
        """Kill the forks that outlive the worker: they hold its pipes, and nobody would resume them."""
        with contextlib.suppress(ChildProcessError):
            while self._process_of:
                for thread in self._process_of:
                    with contextlib.suppress(ProcessLookupError):
                        os.kill(thread, signal.SIGKILL)
                thread, status = os.waitpid(-1, _WALL)
                if os.WIFSTOPPED(status):
                    self._process_of[thread] = thread
                else:
                    self.forget(thread)

    def close(self) -> None:
        for pid in list(self._processes):
            self.forget(pid)

    def _remove_breakpoint(self, thread: int) -> bool:
        """Undo the trap that stopped `thread`, if it is one of ours."""
        failed = self._ptrace(_GETSIGINFO, thread, 0, ctypes.addressof(self._reply))
        if failed or self._reply[2] != _SI_KERNEL:  # si_code: sent by kill or raise
            return False
        address = self._ptrace(_PEEKUSER, thread, _RIP, 0) - 1
        pid = self._process_of[thread]
        try:
            process = self._processes.get(pid) or self._processes.setdefault(pid, _Process(thread))
            now, original = process.bytes_at(thread, address) or (_INT3, _INT3)
            if original == _INT3:
                return False
            if now == _INT3:
                os.pwrite(process.memory, bytes([original]), address)
                process.restored.add(address)
                if pid == self._worker:
                    self._log.append(address)
            # Another thread, or a child of vfork, may have hit it first. If not, it is a two-byte `int 3`.
            elif not any(address in other.restored for other in self._processes.values()):
                return False
        except OSError:
            return False
        self._ptrace(_POKEUSER, thread, _RIP, address)
        return True
