"""Linear commands on buffers: write, read, copy, fill and migrate."""

from collections.abc import Iterator
from typing import ClassVar

from clfuzz.api import constants as cl
from clfuzz.choices import Choices
from clfuzz.model.errors import Undefined, Unsupported
from clfuzz.model.objects import AllocationObject, BufferObject, MemoryObject
from clfuzz.model.state import State, Ticket
from clfuzz.model.storage import Region
from clfuzz.ops.base import Command, Draft, Op, Transfer, draw_host
from clfuzz.ops.buffers import draw_range, some_buffer
from clfuzz.ops.fields import MigrateFlags, Name, Names, Number, SizeOrRest
from clfuzz.ops.host import read_to_host, size_to_write, write_from_host
from clfuzz.ops.values import Data, Pattern

RULE = "Reading, Writing and Copying Buffer Objects"


class Write(Transfer, frozen=True):
    """clEnqueueWriteBuffer."""

    keyword = "write"
    section = RULE
    plumbing = True
    plain_write_of: ClassVar[type[MemoryObject] | None] = BufferObject
    family = "buffers"
    weight = 6
    bare = 1

    buffer: Name
    offset: Number = 0
    size: SizeOrRest = None
    data: Data = 1

    def apply(self, state: State) -> None:
        self.write(state, is_relied_on=False)

    def write(self, state: State, *, is_relied_on: bool) -> None:
        buffer = state.get(self.buffer, BufferObject)
        region = buffer.range(self.offset, size_to_write(self.size, self.data), RULE)
        write_from_host(
            state, self, self.data, buffer, region, "clEnqueueWriteBuffer",
            lambda block: (self.buffer, self.blocking, self.offset, region.width, block), is_relied_on=is_relied_on,
        )  # fmt: skip

    @classmethod
    def draw(cls, draft: Draft) -> None:
        buffer = some_buffer(draft, suits=lambda buffer: buffer.host_writes)
        offset, size = draw_range(draft.choices, buffer.size)
        draft.add(cls(buffer.name, offset, size, draft.seed(), **draw_host(draft.choices)))


class Read(Transfer, frozen=True):
    """clEnqueueReadBuffer, and a check of every defined byte."""

    keyword = "read"
    section = RULE
    plain_read_of = BufferObject
    family = "buffers"
    bare = 1
    routine = True

    buffer: Name
    offset: Number = 0
    size: SizeOrRest = None

    def apply(self, state: State) -> None:
        buffer = state.get(self.buffer, BufferObject)
        region = buffer.range(self.offset, self.size, RULE)
        read_to_host(
            state, self, buffer, region, "clEnqueueReadBuffer",
            lambda block: (self.buffer, self.blocking, self.offset, region.width, block),
        )  # fmt: skip

    @classmethod
    def draw(cls, draft: Draft) -> None:
        buffer = some_buffer(draft, suits=lambda buffer: buffer.host_reads)
        draft.add(cls(buffer.name, *draw_range(draft.choices, buffer.size), **draw_host(draft.choices)))

    def simpler(self) -> Iterator[Op]:
        if self.offset or self.size is not None:
            yield self.but(offset=0, size=None)


def require_apart(source: MemoryObject, target: MemoryObject, overlap: bool, rule: str) -> None:
    """`overlap` tells whether the two regions would overlap, were the objects one."""
    if source is target:
        if overlap:
            raise Undefined(f"the two regions of {source.name} overlap", rule)
    elif source.shares_bytes_with(target):
        raise Undefined(f"one command uses both {source.name} and {target.name}, which share bytes", rule)


def overlaps(first: Region, second: Region) -> bool:
    return first.offset < second.end and second.offset < first.end


def copy_contents(
    state: State, source: MemoryObject, taken: Region, target: MemoryObject, put: Region
) -> None:
    target.storage.store(state.script.operation, put, *source.storage.load(taken))
    if source.storage.doubts is not None:
        target.storage.cast_doubts(put, taken.of(source.storage.doubts))
    target.storage.written_by_own_kernel |= source.storage.written_by_own_kernel
    state.script.work += put.size


def draw_copy(choices: Choices, source: MemoryObject, target: MemoryObject) -> tuple[int, int, int]:
    """A source offset, a target offset and a size."""
    if source is not target:
        size = choices.edgy(1, min(source.size, target.size))
        return choices.edgy(0, source.size - size), choices.edgy(0, target.size - size), size
    size = choices.edgy(1, source.size // 2)
    low = choices.edgy(0, source.size - 2 * size)
    high = choices.edgy(low + size, source.size - size)
    return (low, high, size) if choices.below(2) else (high, low, size)


def draw_partner(draft: Draft, first: MemoryObject, size: int = 1) -> BufferObject:
    """A buffer that one command may use together with `first`."""
    itself = draft.choices.below(2)  # else a program's only buffer would always be its own partner
    return some_buffer(
        draft, size, lambda other: bool(itself) if other is first else not other.shares_bytes_with(first)
    )


class LinearCopy(Command, frozen=True):
    bare = 2

    source: Name
    target: Name
    source_offset: Number = 0
    target_offset: Number = 0
    size: SizeOrRest = None

    def copy(self, state: State, kind: type[MemoryObject], rule: str) -> tuple[Ticket, int]:
        """Check the copy and make it in the model. Returns its ticket and its size."""
        source, target = state.get(self.source, kind), state.get(self.target, kind)
        taken = source.range(self.source_offset, self.size, rule)
        put = target.range(self.target_offset, taken.width, rule)
        require_apart(source, target, overlaps(taken, put), rule)
        ticket = state.admit(self, ((source, False), (target, True)), (taken, put))
        copy_contents(state, source, taken, target, put)
        return ticket, put.width


class Copy(LinearCopy, frozen=True):
    """clEnqueueCopyBuffer."""

    keyword = "copy"
    recordable = True
    section = RULE
    plumbing = True
    family = "buffers"
    weight = 6

    def apply(self, state: State) -> None:
        ticket, size = self.copy(state, BufferObject, RULE)
        offsets = self.source_offset, self.target_offset
        state.enqueue(ticket, "clEnqueueCopyBuffer", self.source, self.target, *offsets, size)

    @classmethod
    def draw(cls, draft: Draft) -> None:
        source = some_buffer(draft)
        target = draw_partner(draft, source)
        if draft.choices.below(2):  # the partner may be new, and a copy from it then changes something old
            source, target = target, source
        draft.add(cls(source.name, target.name, *draw_copy(draft.choices, source, target)))


def fill_region(state: State, memory: MemoryObject, offset: int, size: int | None, pattern: bytes) -> Region:
    rule, length = "Filling Buffer Objects", len(pattern)
    region = memory.range(offset, size, rule)
    if length.bit_count() != 1 or length > 128:
        raise Undefined(f"a pattern has 1, 2, 4, 8, 16, 32, 64 or 128 bytes, not {length}", rule)
    if offset % length or region.width % length:
        raise Undefined(f"the offset and the size must be multiples of the pattern's {length} bytes", rule)
    if length == 128 and not state.limits.has_int64:
        raise Unsupported("this device has no type of 128 bytes")
    return region


def draw_fill(choices: Choices, limit: int) -> tuple[bytes, int, int]:
    """A pattern, an offset and a size."""
    length = 1 << choices.below(min(limit.bit_length(), 8))
    first, step = choices.below(256), choices.pick((1, 0, 37, 101))
    return bytes((first + step * i) & 0xFF for i in range(length)), *draw_range(choices, limit, length)


class Fill(Command, frozen=True):
    """clEnqueueFillBuffer, with a pattern of 1 to 128 bytes."""

    keyword = "fill"
    recordable = True
    section = "Filling Buffer Objects"
    family = "buffers"
    weight = 6
    bare = 1

    buffer: Name
    pattern: Pattern
    offset: Number = 0
    size: SizeOrRest = None

    def apply(self, state: State) -> None:
        state.require_version(12, "clEnqueueFillBuffer")
        buffer = state.get(self.buffer, BufferObject)
        region = fill_region(state, buffer, self.offset, self.size, self.pattern)
        ticket = state.admit(self, ((buffer, True),), (region,))
        buffer.storage.store_pattern(state.script.operation, region, self.pattern)
        pattern = self.pattern, len(self.pattern)
        state.enqueue(ticket, "clEnqueueFillBuffer", self.buffer, *pattern, self.offset, region.width)

    @classmethod
    def draw(cls, draft: Draft) -> None:
        buffer = some_buffer(draft)
        draft.add(cls(buffer.name, *draw_fill(draft.choices, buffer.size)))


class Migrate(Command, frozen=True):
    """clEnqueueMigrateMemObjects of a list. Flags: `HOST`, `CONTENT_UNDEFINED`."""

    keyword = "migrate"
    section = "Migrating Memory Objects"
    family = "buffers"
    weight = 2
    bare = 1

    objects: Names
    flags: MigrateFlags = 0

    def apply(self, state: State) -> None:
        rule = "Migrating Memory Objects"
        state.require_version(12, "clEnqueueMigrateMemObjects")
        objects = [state.get(name, MemoryObject) for name in self.objects]
        if not objects or self.flags > 3 or any(isinstance(item, AllocationObject) for item in objects):
            raise Undefined("migrate takes buffers and images, and the flags of migration", rule)
        for index, item in enumerate(objects):
            for other in objects[:index]:
                require_apart(other, item, True, rule)
        ticket = state.admit(self, [(item, True) for item in objects])
        for item in objects:
            item.storage.unchecked, item.storage.before_hold = True, None
            if self.flags & cl.MIGRATE_UNDEFINED:  # how much of a parent survives is not said
                item.storage.forget(Region(0, len(item.storage.data)))
        state.enqueue(ticket, "clEnqueueMigrateMemObjects", len(objects), self.objects, self.flags)

    @classmethod
    def draw(cls, draft: Draft) -> None:
        choices = draft.choices
        live = [item for item in draft.state.live(MemoryObject) if not isinstance(item, AllocationObject)]
        names = {
            choices.pick(live or [some_buffer(draft)]).name: None
            for _ in range(choices.pick((1, 1, 1, 2, 3, 8)))
        }
        if subject := draft.subject_among(live):
            names = dict.fromkeys([*list(names)[1:], subject.name])
        apart = {id(draft.state.get(name, MemoryObject).storage): name for name in names}
        draft.add(
            cls(tuple(reversed(apart.values())), choices.below(2) | cl.MIGRATE_UNDEFINED * choices.one_in(6))
        )
