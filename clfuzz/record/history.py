"""The latest commands of a trace, and what memory held before each, so that a program can be cut out anywhere."""

from collections import deque
from collections.abc import Iterable, Iterator
from itertools import islice

from msgspec import Struct

from clfuzz.api.limits import KIB
from clfuzz.model.objects import MemoryObject
from clfuzz.model.storage import Storage
from clfuzz.ops.base import Op
from clfuzz.record.log import Site

_MOST_ENTRIES = 100_000
_ALWAYS_SAVED = 256 * KIB


class Snapshot(Struct, frozen=True, gc=False):
    data: bytes | None  # None if nothing has written it
    is_exact: bool


class Entry(Struct, gc=False):
    """One call. A root is an object that has bytes of its own, and stands for all that share them."""

    site: Site
    ops: tuple[Op, ...]
    roots: frozenset[str]
    before: dict[str, Snapshot | None] = {}  # for each root that it may change; None where that is not kept
    is_exact: bool = True
    index: int = 0

    @property
    def weight(self) -> int:
        saved = sum(len(each.data or b"") for each in self.before.values() if each)
        return saved + sum(map(size_of_data, self.ops))


def size_of_data(op: Op) -> int:
    data = getattr(op, "data", None)
    return len(data) if isinstance(data, bytes) else 0


def with_seed(op: Op, seed: int = 1) -> Op:
    return op.but(data=seed) if size_of_data(op) else op


def snapshot(storage: Storage) -> Snapshot:
    is_blank = storage.known is not None and storage.doubts is None and not storage.known.any()
    is_exact = storage.doubts is None or not storage.doubts.any()
    return Snapshot(None if is_blank else storage.data.tobytes(), is_exact)


def is_worth_saving(storage: Storage, moved: int) -> bool:
    """Many small writes to a large buffer must not copy it each time."""
    return len(storage.data) <= max(_ALWAYS_SAVED, 16 * moved)


class History:
    def __init__(self, room: int) -> None:
        """Beyond `room` bytes, the oldest entries lose their data."""
        self.entries = deque[Entry](maxlen=_MOST_ENTRIES)
        self.definitions: dict[str, Op] = {}  # the operation that made each object, without its data
        self.parents: dict[str, str] = {}  # of what shares another's bytes, whether the model has it or not
        self.count, self._room = 0, room
        self._heavy = deque[Entry]()

    def root_of(self, name: str) -> str:
        while name in self.parents:
            name = self.parents[name]
        return name

    def add(self, entry: Entry) -> None:
        entry.index, self.count = self.count, self.count + 1
        self.entries.append(entry)
        self._heavy.append(entry)
        self._room -= entry.weight
        while len(self._heavy) > _MOST_ENTRIES or (self._room < 0 and len(self._heavy) > 4):
            oldest = self._heavy.popleft()
            self._room += oldest.weight
            oldest.ops, oldest.is_exact = tuple(map(with_seed, oldest.ops)), False
            oldest.before = dict.fromkeys(oldest.before)

    def since(self, index: int) -> Iterator[Entry]:
        return reversed(list(islice(reversed(self.entries), self.count - index)))

    def contents(self, index: int, roots: Iterable[str], live: Iterable[MemoryObject]) -> dict[str, Snapshot]:
        """As they were before that entry. Where that is not kept, later contents will have to do."""
        found, wanted, missed = dict[str, Snapshot](), set(roots), set[str]()
        for entry in self.since(index):
            for root in wanted.intersection(entry.before):
                if saved := entry.before[root]:
                    found[root] = saved
                    wanted.remove(root)
                else:
                    missed.add(root)
            if not wanted:
                break
        for memory in live:
            if (root := self.root_of(memory.name)) in wanted:
                found[root] = snapshot(memory.storage)
        return {
            root: Snapshot(each.data, each.is_exact and root not in missed) for root, each in found.items()
        }
