"""A trace: a folder with a log for each process, and a file about the whole run."""

import signal
from pathlib import Path

import msgspec
from msgspec import Struct

from clfuzz import files, stored

FORMAT = 1
_ABOUT = "trace.json"
_FAULTS = (signal.SIGSEGV, signal.SIGBUS, signal.SIGABRT, signal.SIGILL, signal.SIGFPE, signal.SIGTRAP)


class Place(Struct, frozen=True, array_like=True):
    """Where in the application a call was made."""

    module: str
    function: str = ""
    line: str = ""  # file:line

    def __str__(self) -> str:
        return self.line or f"{self.function} in {self.module}".removeprefix(" in ")


class Driver(Struct, frozen=True):
    """These only choose among the targets that a machine knows."""

    label: str
    key: str
    build: str
    device: str
    platform: str


class Ending(Struct, frozen=True):
    status: int | None = None  # negative for a signal; None if the recording was ended first
    hung: bool = False

    @property
    def signal(self) -> int:
        """A shell reports a signal as 128 more."""
        status = self.status or 0
        number = -status if status < 0 else status - 128
        return number if number in signal.valid_signals() and number < signal.SIGRTMIN else 0

    @property
    def is_crash(self) -> bool:
        return self.signal in _FAULTS

    @property
    def is_abrupt(self) -> bool:
        return self.hung or self.status is None or bool(self.signal)

    def __str__(self) -> str:
        if self.hung or self.status is None:
            return "stood still, and was ended" if self.hung else "was interrupted"
        return f"died of {signal.Signals(self.signal).name}" if self.signal else f"exited with {self.status}"


class About(Struct, kw_only=True):
    format: int = FORMAT
    command: list[str]
    ending: Ending = Ending()
    driver: Driver | None = None
    calls: int = 0
    has_user_events: bool = False
    idle: list[str] = []  # the logs of processes that only asked about devices
    places: dict[str, dict[str, Place]] = {}  # by log, and by the address that a call returns to


class Trace(Struct):
    folder: Path
    about: About

    @property
    def logs(self) -> list[Path]:
        found = (path for path in self.folder.glob("*.calls") if path.is_file())
        return sorted(found, key=lambda path: (len(path.name), path.name))

    @property
    def working_logs(self) -> list[Path]:
        return [path for path in self.logs if path.name not in self.about.idle]

    def discard(self) -> None:
        """For one in which nothing was recorded."""
        (self.folder / _ABOUT).unlink(missing_ok=True)
        self.folder.rmdir()

    def save(self) -> None:
        files.write_atomically(self.folder / _ABOUT, msgspec.json.encode(self.about))


def is_trace(path: Path) -> bool:
    return (path / _ABOUT).is_file()


def load(folder: Path) -> Trace:
    """Raises Unreadable."""
    if not is_trace(folder):
        raise stored.Damaged(f"{folder} is no trace: it has no {_ABOUT}")
    return Trace(folder, stored.load(folder / _ABOUT, About, FORMAT))
