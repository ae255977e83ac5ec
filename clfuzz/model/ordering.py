"""The happens-before graph.

Each command and each user event owns one bit, and a set of them is an integer. A command's closure
holds the command and everything ordered before it, so one `&` answers "is this ordered before that?".
"""

from bisect import bisect_left
from collections.abc import Iterator, Sequence

from clfuzz.api import constants as cl
from clfuzz.model.errors import HeldBack, StillMapped, Unordered
from clfuzz.model.objects import MemoryObject
from clfuzz.model.storage import Access, Region, Storage

Accesses = Sequence[tuple[MemoryObject, bool]]  # each object, and whether it is written
_FEW = 16  # entries, which are sooner read through than searched


class Ordering:
    __slots__ = ("done", "held", "next_bit", "opening", "settled", "snapshots", "unset", "waited_on")

    def __init__(self) -> None:
        self.next_bit = 1
        self.done = 0  # the host knows that these have finished
        self.settled = 0  # it has waited for these very commands, so their events say so
        self.unset = 0  # user events not yet complete
        self.waited_on = 0  # user events in some command's wait list
        self.held: dict[int, int] = {}  # user events not yet complete -> the commands that wait for them
        self.opening = False  # another thread completes user events, at a moment that nobody knows
        self.snapshots: list[str] = []  # names of the objects whose storage may have a `before_hold`

    def new_bit(self) -> int:
        bit = self.next_bit
        self.next_bit <<= 1
        return bit

    @property
    def holding(self) -> bool:
        return bool(self.waited_on & self.unset)

    def held_commands(self) -> int:
        return sum(self.held.values())  # no command is in two of them

    def hold(self, commands: int, gates: int) -> None:
        self.held[gates] = self.held.get(gates, 0) | commands
        self.waited_on |= gates

    def open(self, gate: int) -> None:
        """A user event is complete."""
        self.unset &= ~gate
        self.settled |= gate
        for gates in [gates for gates in self.held if gates & gate]:
            commands = self.held.pop(gates)
            if rest := gates & self.unset:
                self.hold(commands, rest)

    def require_open(self, gates: int) -> None:
        if gates & self.unset:
            raise HeldBack("this would wait forever, for work that a user event holds back")

    def require_not_holding(self) -> None:
        if self.holding or self.opening:
            raise HeldBack("only events may be released while a command waits for a user event")


def require_ordered(accesses: Accesses, before: int) -> None:
    """Every earlier access that conflicts with one of these must be in `before`."""
    racing, name = 0, ""
    for memory, writes in accesses:
        earlier = memory.storage.accesses
        low, high = memory.claim
        for _, start, stop, wrote, commands in earlier if len(earlier) <= _FEW else _near(earlier, low, high):
            if (writes or wrote) and start < high and low < stop and commands & before != commands:
                racing |= commands & ~before
                name = memory.name
    if racing:
        raise Unordered(f"nothing orders this after an earlier command that uses the bytes of {name}", racing)


def _near(earlier: list[Access], low: int, high: int) -> Iterator[Access]:
    """Those that may overlap a range. A claim of a given scale can start only so far below it."""
    index = 0
    while index < len(earlier):
        scale = earlier[index][0]
        first = bisect_left(earlier, (scale, low - (1 << scale)))
        yield from earlier[first : bisect_left(earlier, (scale, high))]
        index = bisect_left(earlier, (scale + 1,))


def require_unmapped(accesses: Accesses, *, lenient: bool = False) -> None:
    for memory, writes in accesses:
        for mapping in memory.storage.maps:
            if (writes or mapping.flags != cl.MAP_READ) and (
                not lenient or memory.shares_bytes_with(mapping.memory)
            ):
                problem = f"{memory.name} is used while {mapping.memory.name} is mapped as {mapping.name}"
                raise StillMapped(problem, mapping.name)


class Spans:
    """The very bytes that unfinished commands use. A race is beyond doubt only where those overlap."""

    def __init__(self) -> None:
        self.entries: list[tuple[Storage, int, int, bool, int]] = []  # start, stop, writes, command

    @staticmethod
    def _of(accesses: Accesses, regions: Sequence[Region | None]) -> Iterator[tuple[Storage, int, int, bool]]:
        for index, (memory, writes) in enumerate(accesses):
            region = regions[index] if index < len(regions) else Region(memory.origin, memory.size)
            if region and region.size == region.end - region.offset:
                yield memory.storage, region.offset, region.end, writes

    def record(self, accesses: Accesses, regions: Sequence[Region | None], bit: int, done: int) -> None:
        if len(self.entries).bit_count() == 1:
            self.forget(done)
        self.entries += ((*span, bit) for span in self._of(accesses, regions))

    def forget(self, commands: int) -> None:
        self.entries = [entry for entry in self.entries if not entry[4] & commands]

    def clash(self, accesses: Accesses, regions: Sequence[Region | None], before: int) -> bool:
        return any(
            storage is other and (writes or wrote) and start < high and low < stop and not bit & before
            for storage, low, high, writes in self._of(accesses, regions)
            for other, start, stop, wrote, bit in self.entries
        )


def record(accesses: Accesses, bit: int) -> None:
    """Commands that use the same bytes in the same way share an entry, however many they are."""
    for memory, writes in accesses:
        earlier = memory.storage.accesses
        start, stop = memory.claim
        scale = (stop - start).bit_length()
        use = scale, start, stop, writes
        index = bisect_left(earlier, use)
        if index < len(earlier) and earlier[index][:4] == use:
            earlier[index] = scale, start, stop, writes, earlier[index][4] | bit
        else:
            earlier.insert(index, (scale, start, stop, writes, bit))
