"""A campaign's counts. They add up over every run in one folder."""

import time

import filelock
import msgspec
from msgspec import Struct

from clfuzz import files, stored
from clfuzz.campaign.settings import CampaignError, Folder
from clfuzz.search.focus import Reach
from clfuzz.search.source import Counts

FORMAT = 1
_MAX_POINTS = 2000


class Blocks(Struct, frozen=True):
    blocks_hit: int
    blocks_total: int


class Progress(Struct, kw_only=True):
    """What one job has done since it last said."""

    programs: int = 0
    inconclusive: int = 0
    restarts: int = 0
    checked_bytes: int = 0
    generated_kernels: int = 0
    fragments: int = 0
    operation_counts: dict[str, int] = {}
    seconds: dict[str, float] = {}
    sources: dict[str, Counts] = {}
    modules: dict[str, Blocks] = {}
    corpus: int = 0
    focus: dict[str, Reach] = {}


class Status(Struct, kw_only=True):
    format: int = FORMAT
    running: bool = False
    targets: list[str] = []
    jobs: int = 0
    coverage: str = ""
    elapsed_s: float = 0
    time_left_s: float | None = None
    programs: int = 0
    inconclusive: int = 0
    operations: int = 0
    checked_bytes: int = 0
    generated_kernels: int = 0
    fragments: int = 0
    restarts: int = 0
    programs_per_s: float = 0  # lately; once it has stopped, the mean
    operations_per_s: float = 0
    blocks_hit: int = 0
    blocks_total: int = 0
    last_new_block_s: float | None = None
    modules: dict[str, Blocks] = {}
    corpus: int = 0
    findings: int = 0
    awaiting_triage: int = 0
    memory_bytes: int = 0  # of all of the campaign's processes
    operation_counts: dict[str, int] = {}
    seconds: dict[str, float] = {}  # where the jobs' time has gone
    sources: dict[str, Counts] = {}
    focus: dict[str, Reach] = {}  # of the present run, or the last

    def add(self, progress: Progress) -> None:
        self.programs += progress.programs
        self.inconclusive += progress.inconclusive
        self.restarts += progress.restarts
        self.checked_bytes += progress.checked_bytes
        self.generated_kernels += progress.generated_kernels
        self.fragments += progress.fragments
        self.operations += sum(progress.operation_counts.values())
        for keyword, count in progress.operation_counts.items():
            self.operation_counts[keyword] = self.operation_counts.get(keyword, 0) + count
        for activity, seconds in progress.seconds.items():
            self.seconds[activity] = round(self.seconds.get(activity, 0) + seconds, 3)
        for name, counts in progress.sources.items():
            self.sources.setdefault(name, Counts()).add(counts)
        for goal, reach in progress.focus.items():
            self.focus[goal] = reach.joined(self.focus.get(goal, reach))

    def stop(self) -> None:
        self.running, self.time_left_s = False, None
        self.programs_per_s, self.operations_per_s = (
            round(count / self.elapsed_s, 1) if self.elapsed_s else 0
            for count in (self.programs, self.operations)
        )

    def set_modules(self, modules: dict[str, Blocks]) -> None:
        hit = sum(module.blocks_hit for module in modules.values())
        if hit > self.blocks_hit:
            self.last_new_block_s = round(self.elapsed_s, 1)
        self.modules, self.blocks_hit = modules, hit
        self.blocks_total = sum(module.blocks_total for module in modules.values())


class Point(Struct, frozen=True):
    """One line of the timeline."""

    elapsed_s: float
    programs: int
    operations: int
    blocks_hit: int
    findings: int
    memory_bytes: int = 0
    format: int = FORMAT


def read_status(folder: Folder) -> Status | None:
    """None if no campaign has run here."""
    try:
        status = stored.load(folder.status, Status, FORMAT)
    except FileNotFoundError:
        return None
    except stored.Unreadable as problem:
        raise CampaignError(str(problem)) from problem
    if not (status.running and _is_locked(folder)):
        status.stop()
    return status


def _is_locked(folder: Folder) -> bool:
    try:
        with filelock.FileLock(folder.lock, blocking=False):
            return False
    except filelock.Timeout:
        return True
    except OSError:  # somebody else's folder: go by how fresh the file is
        return time.time() - folder.status.stat().st_mtime < 10


def write_status(folder: Folder, status: Status) -> None:
    files.write_atomically(folder.status, msgspec.json.format(msgspec.json.encode(status)))


def read_timeline(folder: Folder) -> list[Point]:
    points = []
    for line in folder.timeline.read_bytes().splitlines() if folder.timeline.exists() else ():
        try:
            points.append(msgspec.json.decode(line, type=Point))
        except (msgspec.MsgspecError, UnicodeDecodeError, RecursionError):
            continue  # a line that a kill cut short
    return points


def extend_timeline(folder: Folder, status: Status) -> None:
    """When the file grows long, every other point goes."""
    point = Point(
        round(status.elapsed_s, 1), status.programs, status.operations, status.blocks_hit, status.findings,
        status.memory_bytes,
    )  # fmt: skip
    with folder.timeline.open("ab") as file:
        file.write(msgspec.json.encode(point) + b"\n")
        size = file.tell()
    if size > 128 * _MAX_POINTS:
        files.write_atomically(
            folder.timeline, msgspec.json.Encoder().encode_lines(read_timeline(folder)[::2])
        )
