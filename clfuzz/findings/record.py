"""A finding as it is stored. docs/formats.md describes the files."""

from datetime import UTC, datetime
from typing import Literal

from msgspec import Struct

from clfuzz.findings.failure import Failure, Kind
from clfuzz.findings.signature import Identity

FORMAT = 1
State = Literal["new", "unreproduced", "reported", "fixed", "ignored", "regression"]


def now() -> str:
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def announced(title: str, known_as: object) -> str:
    return f"{title} ({known_as})" if known_as else title


class Seen(Struct, kw_only=True):
    """A finding on one driver. It describes the driver, and never says where it is or what to load."""

    key: str  # finds the target again among those that this machine knows
    library: str  # the file's name
    build: str
    device: str = ""
    platform: str = ""
    version: str = ""
    settings: list[str] = []  # KEY=VALUE, paths cut to their last part
    state: State = "new"
    link: str = ""
    sightings: dict[str, int] = {}  # by campaign folder, so that merging twice counts once
    first_seen_s: float = 0
    last_seen: str = ""
    signatures: list[str] = []
    sites: list[str] = []

    @property
    def vendor(self) -> str:
        """The platform's name, which every version of a driver has."""
        return self.platform.partition(",")[0]

    @property
    def count(self) -> int:
        return sum(self.sightings.values())


class Native(Struct, frozen=True):
    """What repro.c did."""

    runs: int = 0
    failed: int = 0
    problem: str = ""
    busy: bool = False  # all cores were kept busy for these runs, since it had passed without that


class Face(Struct, kw_only=True):
    """Another way in which a finding's bug has shown."""

    title: str
    program: str
    failure: Failure
    patterns: list[str] = []  # only of another kind than the finding's, which is steered round in its own way
    id: str = ""  # if it was a finding of its own for a while


class KnownAs(Struct, frozen=True):
    """A confirmed bug that comes with clfuzz."""

    id: str
    link: str = ""  # to its report or its fix

    def __str__(self) -> str:
        return f"known as {self.id}" + f", {self.link}" * bool(self.link)


class Finding(Struct, kw_only=True):
    format: int = FORMAT
    id: str
    kind: Kind
    title: str
    driver: str  # where it was first seen
    operations: int
    runs: int
    reproduced: int
    failure: Failure
    identity: Identity
    drivers: dict[str, Seen]
    patterns: list[str] = []
    minimized: bool = True  # False if the time for it ran out
    heap_check: bool = False
    memory: int = 0  # the --max-memory that its program needs
    size_range: tuple[int, int | None] | None = None  # the failing sizes; None for no upper edge found
    native: Native | None = None
    elsewhere: dict[str, str] | None = None  # what the other installed drivers do
    suspect: bool = False  # they all fail alike, so the model may be at fault
    system: str = ""
    notes: list[str] = []
    promise: str = ""  # the operation that does not wait as it should, where that is the bug
    overtaker: str = ""  # the call that ignores its wait list, where that is the bug
    faces: list[Face] = []
    known_as: KnownAs | None = None

    @property
    def home(self) -> Seen:
        return self.drivers[self.driver]

    @property
    def failures(self) -> list[Failure]:
        return [self.failure, *(face.failure for face in self.faces)]

    @property
    def announcement(self) -> str:
        return announced(self.title, self.known_as)

    @property
    def state(self) -> State:
        states = [seen.state for seen in self.drivers.values()]
        return "regression" if "regression" in states else self.home.state

    @property
    def is_unfinished(self) -> bool:
        """Triage has yet to minimize it, to try its repro.c, or to try the other drivers."""
        return bool(self.reproduced) and (not self.minimized or self.native is None or self.elsewhere is None)

    @property
    def last_seen(self) -> str:
        return max(seen.last_seen for seen in self.drivers.values())


class Sighting(Struct, kw_only=True):
    """A failure that awaits triage."""

    format: int = FORMAT
    program: str
    failure: Failure
    signature: str
    stderr: str = ""
    seen_at_s: float = 0
    count: int = 1
    on_the_way: bool = False  # met while minimizing another, perhaps with a short timeout
    hasty: bool = False  # seen with less than the whole timeout, or in a worker that had refused a program
    attempts: int = 0  # at triage that an error in clfuzz has ended
    heap_check: bool = False
    variant: str = ""  # sets it apart from others of its signature, where it would be slow to come by again

    @property
    def key(self) -> str:
        """At most one sighting waits under each."""
        return f"{self.signature} | {self.variant}" if self.variant else self.signature
