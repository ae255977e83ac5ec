"""Running an application under the recorder, and ending it if it hangs in the driver."""

import subprocess
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

import psutil

from clfuzz.record.log import header_of
from clfuzz.record.recorder import CannotRecord
from clfuzz.record.trace import Ending, Trace
from clfuzz.runner.watch import TICK, Stall
from clfuzz.system import die_with_parent

_BUSY, _BUILDING = 3, 30  # times the timeout that a call may keep a processor busy
_TICKS_OF_GRACE = 10  # most calls are over sooner, and watching threads costs time


class BadRequest(CannotRecord):
    pass


class _Watch:
    """Of one process. Only time inside a call counts, so an application may rest as long as it likes."""

    def __init__(self, log: Path, timeout: float) -> None:
        self._log, self._timeout, self._end, self._ticks = log, timeout, 0, 0
        self._stall: Stall | None = None

    def is_hung(self) -> bool:
        header = header_of(self._log)
        self._ticks = (self._ticks + 1) * (header.end == self._end)
        self._end = header.end
        if self._ticks < _TICKS_OF_GRACE or not header.open_calls or header.stopped:
            return False
        self._stall = self._stall or Stall(header.process, self._timeout)
        return self._stall.expired(header.end, self._timeout * (_BUILDING if header.open_builds else _BUSY))


def _kill(application: "subprocess.Popen[bytes]") -> None:
    """Some applications outlive SIGTERM while they wait for the driver."""
    with suppress(psutil.Error):
        for process in psutil.Process(application.pid).children(recursive=True):
            with suppress(psutil.Error):
                process.kill()
    application.kill()
    application.wait()


def run(
    command: Sequence[str], variables: Mapping[str, str], trace: Trace, timeout: float, stdout: int | None
) -> Ending:
    try:
        application = subprocess.Popen(command, env=variables, stdout=stdout, preexec_fn=die_with_parent)
    except OSError as error:
        raise BadRequest(f"{command[0]} cannot be run: {error.strerror}") from None
    watches: dict[Path, _Watch] = {}
    try:
        while True:
            with suppress(subprocess.TimeoutExpired):
                return Ending(application.wait(TICK))
            watches |= {log: _Watch(log, timeout) for log in trace.logs if log not in watches}
            if any(watch.is_hung() for watch in watches.values()):
                return Ending(hung=True)
    finally:
        if application.poll() is None:
            _kill(application)
