"""The processes behind a runner: a zygote and its worker, or one worker under a wrapper such as gdb."""

import fcntl
import os
import select
import shutil
import signal
import socket
import subprocess
import sys
import sysconfig
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from clfuzz.coverage import counters
from clfuzz.runner.heap_check import POISON_FREED
from clfuzz.runner.target import Target, TargetError, environment
from clfuzz.system import nameless_file
from clfuzz.worker.protocol import BINARIES, Channel, Reply, SharedMemory

_START_TIMEOUT = 120
_TICK = 0.05
_SEND_BUFFER = 1 << 20  # so that handing over a batch need not wait for the worker
_COUNTERS_TIMEOUT = 10  # a worker whose heap is damaged may never get them written
# Some drivers allocate tens of MiB as they start, and poisoning touches it all. This halves a restart.
_HUGE_PAGES = "glibc.malloc.hugetlb=1"


class KilledFromOutside(TargetError):
    """A process ended as it started, by a SIGKILL that we did not send."""


def _import_path() -> list[str]:
    """Ours, less the standard library, which would break a debugger that embeds another Python."""
    standard = sysconfig.get_path("stdlib")
    return [entry for entry in sys.path if entry not in ("", standard, os.path.join(standard, "lib-dynload"))]


class Capture:
    """A nameless file that another process appends to."""

    TAIL = 1 << 15

    def __init__(self) -> None:
        self.fd = nameless_file("clfuzz")
        fcntl.fcntl(self.fd, fcntl.F_SETFL, os.O_APPEND)

    @property
    def size(self) -> int:
        return os.lseek(self.fd, 0, os.SEEK_END)

    def peek(self, most: int = TAIL) -> bytes:
        return os.pread(self.fd, most, max(self.size - most, 0))

    def take(self, most: int = TAIL) -> bytes:
        tail = self.peek(most)
        os.ftruncate(self.fd, 0)
        return tail


class Workers:
    """Starts one worker at a time. `pid` and `channel` are those of the present one."""

    def __init__(
        self, target: Target, scratch: Path, *, heap_check: bool, log_fd: int | None, wrap: Sequence[str] = ()
    ) -> None:
        self.shared, self.stderr, self.fatal = SharedMemory(), Capture(), Capture()
        self.pid = 0
        self.channel: Channel | None = None
        self.untraced = ""  # why tracing was refused
        self.on_tick: Callable[[], None] = lambda: None  # while the driver is being loaded
        self._target, self._scratch, self._log_fd, self._wrap = target, scratch, log_fd, wrap
        env = environment(target, scratch, heap_check=heap_check)
        self._env = {
            **env,
            "GLIBC_TUNABLES": f"{POISON_FREED}:{_HUGE_PAGES}:{env.get('GLIBC_TUNABLES', '')}".rstrip(":"),
            "OPENBLAS_NUM_THREADS": "1",  # a thread would not survive the fork
            "PYOPENCL_NO_CACHE": "1",
            "PYTHONPATH": os.pathsep.join(_import_path()),
            BINARIES: str(scratch / "binaries"),
            counters.VARIABLE: target.library if counters.writer_in(Path(target.library)) else "",
        }
        self._parent: subprocess.Popen[bytes] | None = None
        self._control: socket.socket | None = None

    def _spawn(self, mode: str, descriptors: list[int]) -> subprocess.Popen[bytes]:
        # -P: nothing is imported from the current folder, which may be somebody's findings.
        command = [
            sys.executable,
            "-P",
            "-m",
            "clfuzz.worker",
            self._target.library,
            mode,
            *map(str, descriptors),
        ]
        if self._wrap:
            try:
                return subprocess.Popen([*self._wrap, *command], env=self._env, pass_fds=descriptors)
            except OSError as error:
                raise TargetError(f"cannot run {self._wrap[0]}: {error.strerror}") from None
        return subprocess.Popen(
            command,
            env=self._env,
            pass_fds=descriptors,
            # In a session of its own, Linux would schedule it apart, and a driver's idle threads would spin
            # where they mean to yield.
            process_group=0,
            stdin=subprocess.DEVNULL,
            stdout=self.stderr.fd,
            stderr=self.stderr.fd,
        )

    def _zygote(self) -> socket.socket:
        if self._control and self._parent and self._parent.poll() is None:
            return self._control
        self._end_parent()
        self._control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with theirs:
            log = [] if self._log_fd is None else [self._log_fd]
            self._parent = self._spawn("zygote", [theirs.fileno(), self.shared.fd, self.fatal.fd, *log])
        self._control.settimeout(_START_TIMEOUT)
        error, problem = TargetError, "opening it hangs"
        if self._speaks(self._control):
            if self._hear() == "ready":
                return self._control
            error = KilledFromOutside if self._parent.wait() == -signal.SIGKILL else error
            said = self.stderr.take().decode(errors="replace").strip().rpartition("\n")[2]
            problem = said or "the process that opened it died"
        self._end_parent()
        raise error(f"{self._target.library} does not load: {problem}")

    def _speaks(self, control: socket.socket) -> bool:
        poller = select.poll()
        poller.register(control, select.POLLIN)
        for _ in range(int(_START_TIMEOUT / _TICK)):
            if poller.poll(_TICK * 1000):
                return True
            self.on_tick()
        return False

    def _hear(self) -> str:
        try:
            return self._control.recv(4096).decode() if self._control else ""
        except OSError:
            return ""

    def start(self) -> Channel:
        self._scratch.mkdir(parents=True, exist_ok=True)
        self.fatal.take()
        ours, theirs = socket.socketpair()
        ours.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, _SEND_BUFFER)
        with theirs:
            if self._wrap:
                self._parent = self._spawn("direct", [theirs.fileno(), self.shared.fd, self.fatal.fd])
                self.pid = self._parent.pid
            else:
                with suppress(ConnectionError):
                    socket.send_fds(self._zygote(), [b"w"], [theirs.fileno()])
                pid, _, self.untraced = self._hear().partition(" ")
                self.pid = int(pid or 0)  # if somebody has killed the zygote, the channel will say so
        self.channel = Channel(ours, Reply)
        return self.channel

    def stop(self, *, kill: bool = True) -> int | None:
        """End the worker. Returns its exit code, negative for a signal, or None if that cannot be known."""
        channel, self.channel = self.channel, None
        if channel is None:
            return None
        if self._wrap and self._parent:
            channel.connection.close()
            if not isinstance(sys.exception(), Exception | None):  # interrupted, perhaps out of a hang
                self._parent.terminate()
            return self._parent.wait()
        if kill and self.pid:
            with suppress(ProcessLookupError):
                if self._env[counters.VARIABLE] and self._control:
                    os.kill(self.pid, counters.WRITE_AND_END)
                    select.select([self._control], [], [], _COUNTERS_TIMEOUT)
                os.kill(self.pid, signal.SIGKILL)
        channel.connection.close()
        status, self.pid = self._hear(), 0
        if not status:
            self._end_parent()
        return os.waitstatus_to_exitcode(int(status)) if status else None

    def empty_cache(self) -> None:
        shutil.rmtree(self._scratch, ignore_errors=True)

    def cached_files(self) -> Iterator[os.stat_result]:
        for folder, _, names in os.walk(self._scratch):
            for name in names:
                with suppress(OSError):
                    yield os.stat(os.path.join(folder, name))

    def _end_parent(self) -> None:
        if self._control:
            self._control.close()
        if self._parent:
            self._parent.kill()
            self._parent.wait()
        self._control = self._parent = None

    def close(self) -> None:
        self.stop()
        self._end_parent()
        for descriptor in (self.shared.fd, self.stderr.fd, self.fatal.fd):
            os.close(descriptor)
