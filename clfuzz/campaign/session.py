"""What every campaign does in its folder, whether its jobs run here or on a cluster."""

import os
import shutil
import signal
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Protocol

import filelock
from msgspec import Struct

from clfuzz import stored
from clfuzz.campaign import journal
from clfuzz.campaign.log import open_log
from clfuzz.campaign.pipe import DISK_FULL, LEAST_ROOM
from clfuzz.campaign.settings import CampaignError, Folder, Settings
from clfuzz.campaign.status import Status, extend_timeline, read_status, write_status
from clfuzz.findings.record import Finding, announced
from clfuzz.findings.store import Store
from clfuzz.ops import OPERATIONS
from clfuzz.search.focus import Reach

_RATE_WINDOW = 10  # seconds
_TIMELINE_EVERY = 5


class Display(Protocol):
    def update(self, status: Status, findings: list[Finding]) -> None: ...
    def say(self, message: str) -> None: ...


class Result(Struct):
    status: Status
    new: list[str]
    regressions: list[str]
    problem: str = ""  # why the campaign could not go on


@contextmanager
def exclusive(folder: Folder) -> Iterator[None]:
    """One campaign, merge or prune at a time in a folder. The lock dies with the process."""
    try:
        read_status(folder)
    except CampaignError as error:
        if isinstance(error.__cause__, stored.Newer):
            raise CampaignError(f"{error}. Nothing was changed; use that clfuzz, or another --out") from None
    try:
        for path in (folder.campaign, folder.out / "crashes"):
            path.mkdir(parents=True, exist_ok=True)
        lock = filelock.FileLock(folder.lock).acquire(timeout=1)  # `status` holds it for a moment
    except filelock.Timeout:
        raise CampaignError(
            f"another campaign is running in {folder.out}; stop it, or use another --out"
        ) from None
    except OSError as error:
        raise CampaignError(f"cannot write in {folder.out}: {error.strerror}; choose another --out") from None
    with lock:
        yield


class Session:
    """Keeps the counts, the log and the screen up to date, and knows when to stop."""

    def __init__(self, settings: Settings, display: Display) -> None:
        self.settings, self.folder, self._display = settings, settings.folder, display
        self.interrupted = False
        self.disk_is_full = False
        self._said: set[str] = set()
        shutil.rmtree(self.folder.caches, ignore_errors=True)  # a killed campaign leaves them
        if not self._has_room():
            raise CampaignError(f"the disk of {self.folder.out} is full")
        self._lock = self.folder.lock.stat()
        self.log = open_log(self.folder.log)
        self.store = Store(Path(settings.out), self.notice)
        self.store.sweep()
        for leftover in self.folder.corpus.glob("**/.*.tmp"):
            leftover.unlink(missing_ok=True)
        journal.sweep(self.folder)
        self.status = self._earlier_status()
        write_status(self.folder, self.status)
        self.result = Result(self.status, [], [])
        self._confirmed: set[str] = (
            set()
        )  # new findings, which count toward --stop-after once they are minimized
        self._improved: set[str] = set()  # as far as there was time for
        self._revision, self.findings = self.store.revision(), self.store.findings()
        self._states = self._states_here()
        self._rates: deque[tuple[float, int, int]] = deque()
        self._elapsed_before, self._began, self._charted = self.status.elapsed_s, time.monotonic(), 0.0
        self._ended: float | None = None

    def _still_holds_the_folder(self) -> bool:
        try:
            return os.path.samestat(self._lock, self.folder.lock.stat())
        except (FileNotFoundError, NotADirectoryError):
            return False

    def _has_room(self) -> bool:
        return shutil.disk_usage(self.folder.campaign).free >= LEAST_ROOM

    def _earlier_status(self) -> Status:
        try:
            status = read_status(self.folder) or Status()
        except CampaignError as error:
            stored.set_aside(
                self.folder.status, error, lambda said: self.notice(f"{said}, and the counts start again")
            )
            status = Status()
        keywords = [keyword for keyword, kind in OPERATIONS.items() if kind.generated]
        status.operation_counts = dict.fromkeys(keywords, 0) | status.operation_counts
        status.running, status.coverage = True, self.settings.coverage
        status.focus = dict.fromkeys(self.settings.focus.goals, Reach(0, 0))
        status.targets = [target.label for target in self.settings.targets]
        return status

    @contextmanager
    def catching_signals(self) -> Iterator[None]:
        def interrupt(number: int, frame: object) -> None:
            self.interrupted = True

        stops = [signal.SIGINT, signal.SIGTERM]
        if signal.getsignal(signal.SIGHUP) is not signal.SIG_IGN:  # as under nohup
            stops.append(signal.SIGHUP)
        before = {number: signal.signal(number, interrupt) for number in stops}
        try:
            yield
        finally:
            for number, handler in before.items():
                signal.signal(number, handler)

    def start_clock(self) -> None:
        self._began = time.monotonic()

    def stop_clock(self) -> None:
        self._ended = self._ended or time.monotonic()

    @property
    def searched(self) -> float:
        """Seconds of this run."""
        return (self._ended or time.monotonic()) - self._began

    @property
    def elapsed(self) -> float:
        return self._elapsed_before + self.searched

    @property
    def time_is_up(self) -> bool:
        return self.settings.seconds is not None and self.searched >= self.settings.seconds

    @property
    def has_enough(self) -> bool:
        minimized = self._improved.union(finding.id for finding in self.findings if finding.minimized)
        return (
            self.settings.stop_after is not None
            and len(self._confirmed & minimized) >= self.settings.stop_after
        )

    def notice(self, message: str) -> None:
        if message not in self._said and len(self._said) < 1000:
            self._said.add(message)
            self.log.warning("notice", message=message)
            self._display.say(message)

    def note_full_disk(self) -> None:
        self.disk_is_full = True
        self.notice(
            f"the disk of {self.folder.out} is full; nothing is lost, and the campaign waits for room"
        )

    def note_finding(self, fields: dict[str, Any]) -> None:
        is_new = fields["news"] == "new"
        if is_new and fields["reproduced"]:
            self._confirmed.add(fields["id"])
        self.log.info("finding", **fields)
        if fields["id"] not in (listed := self.result.new if is_new else self.result.regressions):
            listed.append(fields["id"])
            word = "new finding" if is_new else "REGRESSION"
            self._display.say(f"{word} {fields['id']}: {announced(fields['title'], fields.get('known_as'))}")

    def note_improved(self, finding_id: str) -> None:
        self._improved.add(finding_id)

    def _states_here(self) -> dict[tuple[str, str], str]:
        return {
            (finding.id, label): seen.state
            for finding in self.findings
            for label, seen in finding.drivers.items()
            if label in self.status.targets
        }

    def note_unannounced(self) -> None:
        """A process that is killed between saving a finding and saying so must not hide it."""
        self.findings = self.store.findings()
        by_id = {finding.id: finding for finding in self.findings}
        self.result.new = [name for name in self.result.new if name in by_id]  # the others have joined one
        for (name, label), state in self._states_here().items():
            before, finding = self._states.get((name, label)), by_id[name]
            fields = {"id": name, "title": finding.title, "reproduced": bool(finding.reproduced)}
            if before is None and name not in self.result.new:
                self.note_finding(fields | {"news": "new"})
            elif before == "fixed" and state == "regression" and name not in self.result.regressions:
                self.note_finding(fields | {"news": "regression"})

    def publish(self, *, final: bool = False) -> None:
        status, now = self.status, time.monotonic()
        status.elapsed_s, status.running = round(self.elapsed, 1), not final
        seconds = self.settings.seconds
        status.time_left_s = None if seconds is None or final else round(max(seconds - self.searched, 0), 1)
        if (revision := self.store.revision()) != self._revision:
            self._revision, self.findings = revision, self.store.findings()
        status.findings, status.awaiting_triage = len(self.findings), self.store.pending_count()
        if not self._ended:
            self._update_rates(now)
        if final:
            status.stop()
        if not self._still_holds_the_folder():
            self.result.problem = (
                f"{self.folder.out} was deleted or moved while the campaign ran, so it has stopped"
            )
            return
        try:
            write_status(self.folder, status)
            if final or (now - self._charted >= _TIMELINE_EVERY and not self._ended):
                self._charted = now
                extend_timeline(self.folder, status)
        except OSError as error:
            if error.errno not in DISK_FULL:
                raise CampaignError(f"cannot write in {self.folder.out}: {error.strerror}") from None
            self.note_full_disk()
        else:
            self.disk_is_full = self.disk_is_full and not self._has_room()
        with suppress(OSError):  # a terminal that has gone must not end the night
            self._display.update(status, self.findings)

    def _update_rates(self, now: float) -> None:
        status, rates = self.status, self._rates
        rates.append((now, status.programs, status.operations))
        while now - rates[0][0] > _RATE_WINDOW and len(rates) > 2:
            rates.popleft()
        if span := now - rates[0][0]:
            status.programs_per_s = round((status.programs - rates[0][1]) / span, 1)
            status.operations_per_s = round((status.operations - rates[0][2]) / span, 1)
