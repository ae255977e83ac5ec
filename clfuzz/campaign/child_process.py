"""The supervisor's side of a job or a triage process."""

import os
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import suppress

import msgspec
import psutil

from clfuzz.campaign.pipe import WIND_DOWN, WRAP_UP, ChildConfig, Event
from clfuzz.runner.process import Capture

_SIGNALS = {signal.SIGTERM, WIND_DOWN, WRAP_UP}


class Child:
    def __init__(self, config: ChildConfig) -> None:
        self.config, self.started = config, time.monotonic()
        self.last_words = self.stderr = ""
        self._unread, self._stderr = b"", Capture()
        environment = {**os.environ, "OPENBLAS_NUM_THREADS": "1", "PYTHONHASHSEED": "0"}
        # Its temporary folders go where they can be removed, however it ends.
        self._scratch = config.settings.folder.caches / f"tmp-{config.role}-{config.number}"
        with suppress(OSError):
            self._scratch.mkdir(parents=True, exist_ok=True)
            environment["TMPDIR"] = str(self._scratch)
        # They stay blocked until it has its handlers, so that an early one does not kill it.
        before = signal.pthread_sigmask(signal.SIG_BLOCK, _SIGNALS)
        try:
            self.process = subprocess.Popen(
                [sys.executable, "-P", "-m", "clfuzz.campaign.child_main", str(os.getpid()), config.role],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=self._stderr.fd,
                env=environment,
                process_group=0,  # Ctrl-C is for the supervisor alone
            )
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, before)
        assert self.process.stdin and self.process.stdout
        self.output = self.process.stdout
        with suppress(BrokenPipeError), self.process.stdin as pipe:
            pipe.write(msgspec.json.encode(config))

    def read(self) -> list[Event] | None:
        """None once the process has ended."""
        chunk = os.read(self.output.fileno(), 1 << 16)
        if not chunk:
            return None
        *lines, self._unread = (self._unread + chunk).split(b"\n")
        return [msgspec.json.decode(line, type=Event) for line in lines]

    def reap(self) -> int:
        self.output.close()
        self.stderr = self._stderr.take(4000).decode(errors="replace")
        os.close(self._stderr.fd)
        code = self.process.wait()
        shutil.rmtree(self._scratch, ignore_errors=True)
        return code


def descendants(pid: int) -> Iterator[int]:
    yield pid
    with suppress(psutil.Error):
        yield from (child.pid for child in psutil.Process(pid).children(recursive=True))


def memory_in_use(pid: int) -> int:
    """Of a process and all below it, with shared pages counted once."""
    total = 0
    for process in descendants(pid):
        with suppress(psutil.Error):
            total += psutil.Process(process).memory_full_info().pss
    return total
