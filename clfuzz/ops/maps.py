"""Mapping memory, writing through the pointer, and unmapping. A map checks what it shows."""

from collections.abc import Iterator

from clfuzz.api import constants as cl
from clfuzz.api import steps
from clfuzz.api.data import seeded
from clfuzz.api.steps import Check, Pointer, Rows, Step
from clfuzz.choices import Choices
from clfuzz.model.cleanup import unmap_call
from clfuzz.model.errors import StillMapped, Unawaited, Undefined
from clfuzz.model.objects import BufferObject, ImageObject, Mapping, MemoryObject, SvmObject
from clfuzz.model.state import State, Ticket
from clfuzz.model.storage import Region
from clfuzz.ops.base import Blocking, Command, Draft, Op
from clfuzz.ops.buffers import draw_range, some_buffer
from clfuzz.ops.fields import MapFlags, Name, NewName, Number, SizeOrRest
from clfuzz.ops.transfers import Read, overlaps
from clfuzz.ops.values import Data, require_fit

RULE = "Mapping Buffer Objects"
_FLAGS = (cl.MAP_READ, cl.MAP_WRITE, cl.MAP_READ | cl.MAP_WRITE, cl.MAP_INVALIDATE)


def begin_map(
    state: State,
    op: Blocking,
    name: str,
    memory: MemoryObject,
    region: Region,
    flags: int,
    pointer: Pointer,
    rows: Rows | None = None,
) -> tuple[Ticket, list[Step]]:
    """Admit any kind of map. Returns its ticket, and the steps that check what it shows."""
    state.require_new(name)
    if name == op.event:
        raise Undefined(f"the name {name} is taken", "")
    if flags not in _FLAGS:
        raise Undefined("a map is READ, WRITE, both, or WRITE_INVALIDATE_REGION", RULE)
    if flags == cl.MAP_INVALIDATE:
        state.require_version(12, "CL_MAP_WRITE_INVALIDATE_REGION")
    writes = flags != cl.MAP_READ
    memory.require_host_access(reads=bool(flags & cl.MAP_READ), writes=writes)
    for other in memory.storage.maps:
        if not _may_coexist(other, memory, region, writes, lenient=state.lenient):
            is_certain = writes and other.writes and overlaps(other.region, region) and region.height == 1
            problem = f"this map of {memory.name} conflicts with {other.name}"
            raise StillMapped(problem, other.name, is_certain=is_certain)
    cost = region.size, 1, True
    ticket = state.admit(op, ((memory, writes),), (region,), blocking=op.blocking, maps=True, cost=cost)

    mapping = Mapping(
        name=name, memory=memory, region=region, flags=flags, command=ticket.bit, pointer=pointer, rows=rows
    )
    memory.storage.maps.append(state.add(mapping))
    # Only from OpenCL 1.2 on is a map for writing promised to start with the object's contents.
    if flags == cl.MAP_INVALIDATE or (flags == cl.MAP_WRITE and state.limits.version < 12):
        memory.storage.forget(region)
        return ticket, []
    if memory.flags & cl.HOST_WRITE_ONLY:  # the host has promised not to look
        return ticket, []
    if isinstance(memory, ImageObject):
        memory.distrust_unstable(region)
    check = state.script.expect_contents(memory, region)
    return ticket, [Check(pointer, region.width, check, rows)]


def _may_coexist(
    other: Mapping, memory: MemoryObject, region: Region, writes: bool, *, lenient: bool
) -> bool:
    is_twin = other.region == region and not (writes or other.writes or isinstance(memory, SvmObject))
    if lenient and (is_twin or not memory.shares_bytes_with(other.memory)):
        return True
    # An unmap knows its map only by the pointer, so no two may share one.
    if other.region.offset == region.offset or isinstance(memory, SvmObject):
        return False
    return not (writes or other.writes) or (other.memory is memory and not overlaps(other.region, region))


def draw_map_flags(choices: Choices, memory: MemoryObject) -> int:
    if memory.host_reads and memory.host_writes:
        return choices.pick(_FLAGS)
    return cl.MAP_READ if memory.host_reads else choices.pick((cl.MAP_WRITE, cl.MAP_INVALIDATE))


def use_mapping(draft: Draft, name: str) -> None:
    """What usually follows a map; the rest of the time it stays open among other work."""
    if draft.state.get(name, Mapping).writes and draft.choices.below(4):
        Store.draw_for(draft, draft.state.get(name, Mapping))
    if draft.choices.below(3):
        draft.add(Unmap(name))


class Map(Blocking, frozen=True):
    """clEnqueueMapBuffer, and a check of what it shows. Flags: `READ` (the default), `WRITE`, both, or
    `WRITE_INVALIDATE_REGION`.
    """

    keyword = "map"
    maps = True
    section = RULE
    plumbing = True
    letter = "m"
    family = "maps"
    weight = 8
    bare = 1

    name: NewName
    buffer: Name
    flags: MapFlags = cl.MAP_READ
    offset: Number = 0
    size: SizeOrRest = None

    def takes(self, state: State) -> list[str]:
        return [self.buffer] * (self.flags != cl.MAP_READ)

    def apply(self, state: State) -> None:
        buffer = state.get(self.buffer, BufferObject)
        region, pointer = buffer.range(self.offset, self.size, RULE), (self.name, 0)
        ticket, checks = begin_map(state, self, self.name, buffer, region, self.flags, pointer)
        function, args = "clEnqueueMapBuffer", (self.blocking, self.flags, self.offset, region.width)
        state.enqueue(ticket, function, self.buffer, *args, result=self.name, then=checks)
        if buffer.host:
            lent = (buffer.host[0], buffer.host[1] + self.offset)
            state.script.check_pointer(
                "the pointer of a CL_MEM_USE_HOST_PTR map", pointer, lent, stored=False
            )
        elif not buffer.flags & cl.ALLOC_HOST_PTR:
            state.script.excuse_last(function, cl.ERROR["MAP_FAILURE"])

    @classmethod
    def draw(cls, draft: Draft) -> None:
        choices, name = draft.choices, draft.new_name("m")
        buffer = some_buffer(draft, suits=lambda buffer: buffer.host_reads or buffer.host_writes)
        flags, span = draw_map_flags(choices, buffer), draw_range(choices, buffer.size)
        draft.add(cls(name, buffer.name, flags, *span, blocking=not choices.one_in(3)))
        use_mapping(draft, name)

    def simpler(self) -> Iterator[Op]:
        yield Read(self.buffer, self.offset, self.size, blocking=self.blocking, **self.placement())


class Store(Op, frozen=True):
    """The host writes through a mapping. A mapped image is written whole."""

    keyword = "store"
    section = RULE
    plumbing = True
    serves_every_family = True  # images and SVM are mapped too
    family = "maps"
    weight = 2
    bare = 1
    needs_context = False

    mapping: Name
    offset: Number = 0
    size: SizeOrRest = None
    data: Data = 1

    def apply(self, state: State) -> None:
        mapping = state.get(self.mapping, Mapping)
        memory, whole = mapping.memory, mapping.region
        if mapping.rows:
            state.require_one_thread("a store to a mapped image")
        if not mapping.writes:
            raise Undefined(f"{self.mapping} is mapped for reading only", "")
        size = whole.width - self.offset if self.size is None else self.size
        if size <= 0 or self.offset + size > whole.width or (mapping.rows and size != whole.width):
            raise Undefined(
                f"these bytes are not those of {self.mapping}, which has {whole.width} a row", RULE
            )
        if not mapping.command & state.order.done:
            raise Unawaited(f"nothing has waited for the map {self.mapping} to end", mapping.command)
        require_fit(self.data, whole.size if mapping.rows else size)

        script = state.script
        if isinstance(memory, ImageObject):
            data = seeded(self.data, whole.size)
            memory.storage.store(script.operation, whole, data, memory.format.stable(data))
        else:
            memory.storage.store_seeded(script.operation, Region(whole.offset + self.offset, size), self.data)
        at = (mapping.pointer[0], mapping.pointer[1] + self.offset)
        script.steps.append(steps.Store(at, size, self.data, mapping.rows))

    @classmethod
    def draw(cls, draft: Draft) -> None:
        if mappings := [mapping for mapping in draft.state.live(Mapping) if mapping.writes]:
            cls.draw_for(draft, draft.choices.pick(mappings))

    @classmethod
    def draw_for(cls, draft: Draft, mapping: Mapping) -> None:
        if mapping.rows or draft.choices.below(2):
            draft.add(cls(mapping.name, data=draft.seed()))
        else:
            draft.add(cls(mapping.name, *draw_range(draft.choices, mapping.region.width), draft.seed()))


class Unmap(Command, frozen=True):
    """clEnqueueUnmapMemObject or clEnqueueSVMUnmap."""

    keyword = "unmap"
    section = RULE
    plumbing = True
    serves_every_family = True  # images and SVM are mapped too
    family = "maps"
    weight = 3
    bare = 1

    mapping: Name

    def takes(self, state: State) -> list[str]:
        return [self.mapping]

    def apply(self, state: State) -> None:
        mapping = state.get(self.mapping, Mapping)
        accesses = ((mapping.memory, mapping.writes),)
        is_early = not mapping.command & state.order.done
        if is_early and not state.lenient:
            raise Unawaited(f"nothing has waited for the map {self.mapping} to end", mapping.command)
        ticket = state.admit(self, accesses, (mapping.region,), maps=True, follows=mapping.command)
        if is_early:
            state.leave_open(
                f"nothing has waited for the map {self.mapping} to end, "
                "and the specification does not say whether its pointer may be unmapped before that"
            )

        mapping.references = 0
        mapping.memory.storage.maps.remove(mapping)
        # The pointer dies here, so a check that still waits for the map is never made.
        state.pending = [entry for entry in state.pending if entry[0] != mapping.command]
        function, args = unmap_call(mapping)
        state.enqueue(ticket, function, *args)

    @classmethod
    def draw(cls, draft: Draft) -> None:
        if mappings := draft.state.live(Mapping):
            draft.add(cls(draft.choices.pick(mappings).name))
