"""Shared virtual memory, coarse-grained and fine-grained."""

from collections.abc import Iterator

from clfuzz.api import constants as cl
from clfuzz.api.data import seeded
from clfuzz.api.steps import CONTEXT, Check
from clfuzz.model import ordering
from clfuzz.model.errors import Undefined, Unsupported
from clfuzz.model.objects import BufferObject, KernelObject, SvmObject
from clfuzz.model.state import State
from clfuzz.model.storage import Storage
from clfuzz.ops import allocations
from clfuzz.ops.base import Blocking, Command, Draft, Op, Transfer, draw_host
from clfuzz.ops.buffers import Buffer, draw_range, draw_size, require_skew
from clfuzz.ops.fields import (
    MapFlags,
    MigrateFlags,
    Name,
    Names,
    NewName,
    Number,
    Seed,
    SeedOrNone,
    Size,
    SizeOrRest,
    Switch,
)  # fmt: skip
from clfuzz.ops.host import read_to_host, size_to_write, write_from_host
from clfuzz.ops.lifetime import add_callback
from clfuzz.ops.maps import begin_map, draw_map_flags, use_mapping
from clfuzz.ops.transfers import (
    LinearCopy,
    draw_copy,
    draw_fill,
)
from clfuzz.ops.values import Data, Pattern

RULE = "Shared Virtual Memory"


def some_svm(draft: Draft, *, fine: bool = False) -> SvmObject:
    found = [svm for svm in draft.state.live(SvmObject) if svm.fine or not fine]
    if found:
        return draft.subject_among(found) or draft.choices.pick(found)
    return draft.state.get(Svm.draw_named(draft, fine=fine), SvmObject)


class Svm(Op, frozen=True):
    """clSVMAlloc. The contents are undefined."""

    keyword = "svm"
    section = RULE
    letter = "v"
    makes = SvmObject
    family = "svm"
    weight = 3

    name: NewName
    size: Size
    fine: Switch = False
    alignment: Number = 0

    def apply(self, state: State) -> None:
        state.require_new(self.name)
        limits = state.limits
        if not (limits.svm_fine if self.fine else limits.svm_coarse) or self.size > limits.max_alloc:
            raise Unsupported("this device has no such SVM")
        alignment = allocations.promised_alignment(limits, self.size, self.alignment, RULE)
        state.afford(self.size, 3)
        flags = cl.READ_WRITE | cl.SVM_FINE_GRAIN_BUFFER * self.fine
        state.add(
            SvmObject(
                name=self.name, storage=Storage(self.size), size=self.size, flags=flags, alignment=alignment
            )
        )
        state.script.call("clSVMAlloc", CONTEXT, flags, self.size, self.alignment, result=self.name)

    @classmethod
    def draw(cls, draft: Draft) -> None:
        cls.draw_named(draft, fine=False)

    @classmethod
    def draw_named(cls, draft: Draft, *, fine: bool) -> str:
        choices, name = draft.choices, draft.new_name("v")
        fine = fine or (draft.state.limits.svm_fine and choices.one_in(2))
        draft.add(cls(name, draw_size(draft), fine, 1 << choices.below(8) if choices.one_in(4) else 0))
        if choices.below(4):
            draft.add(SvmWrite(name, data=draft.seed()))
        return name


class SvmBuffer(Op, frozen=True):
    """clCreateBuffer with `USE_HOST_PTR` on the whole allocation."""

    keyword = "svm_buffer"
    section = RULE
    letter = "b"
    makes = BufferObject
    family = "svm"
    weight = 1
    bare = 1

    name: NewName
    svm: Name

    def apply(self, state: State) -> None:
        state.require_new(self.name)
        svm = state.get(self.svm, SvmObject)
        if svm.backs_buffer or svm.alignment < allocations.LARGEST_TYPE or self.svm in state.outer:
            raise Unsupported(
                f"{self.svm} has a buffer already, is not fully aligned, or outlives this repeat"
            )
        ordering.require_unmapped(((svm, True),))
        ordering.require_ordered(((svm, True),), state.order.done)
        svm.backs_buffer = True
        flags, pointer = cl.USE_HOST_PTR, (self.svm, 0)
        buffer = BufferObject(name=self.name, storage=svm.storage, size=svm.size, flags=flags, host=pointer)
        state.add(buffer).misalignment = svm.alignment  # an image may need more than SVM can promise
        state.script.call("clCreateBuffer", CONTEXT, flags, svm.size, pointer, result=self.name)

    @classmethod
    def draw(cls, draft: Draft) -> None:
        draft.add(cls(draft.new_name("b"), some_svm(draft).name))

    def simpler(self) -> Iterator[Op]:
        # The size is the allocation's, which is not known here; one that is too small is just invalid.
        return (Buffer(self.name, size, data=2) for size in (1 << 8, 1 << 13, 1 << 18))


class SvmWrite(Transfer, frozen=True):
    """clEnqueueSVMMemcpy from host memory."""

    keyword = "svm_write"
    section = RULE
    plumbing = True
    plain_write_of = SvmObject
    family = "svm"
    weight = 3
    bare = 1

    svm: Name
    offset: Number = 0
    size: SizeOrRest = None
    data: Data = 1

    def apply(self, state: State) -> None:
        svm = state.get(self.svm, SvmObject)
        region = svm.range(self.offset, size_to_write(self.size, self.data), RULE)
        write_from_host(
            state, self, self.data, svm, region, "clEnqueueSVMMemcpy",
            lambda block: (self.blocking, (self.svm, self.offset), block, region.width),
        )  # fmt: skip

    @classmethod
    def draw(cls, draft: Draft) -> None:
        svm = some_svm(draft)
        draft.add(
            cls(svm.name, *draw_range(draft.choices, svm.size), draft.seed(), **draw_host(draft.choices))
        )


class SvmRead(Transfer, frozen=True):
    """clEnqueueSVMMemcpy to host memory, and a check."""

    keyword = "svm_read"
    section = RULE
    plain_read_of = SvmObject
    family = "svm"
    weight = 2
    bare = 1
    routine = True

    svm: Name
    offset: Number = 0
    size: SizeOrRest = None

    def apply(self, state: State) -> None:
        svm = state.get(self.svm, SvmObject)
        region = svm.range(self.offset, self.size, RULE)
        read_to_host(
            state, self, svm, region, "clEnqueueSVMMemcpy",
            lambda block: (self.blocking, block, (self.svm, self.offset), region.width),
        )  # fmt: skip

    @classmethod
    def draw(cls, draft: Draft) -> None:
        svm = some_svm(draft)
        draft.add(cls(svm.name, *draw_range(draft.choices, svm.size), **draw_host(draft.choices)))

    def simpler(self) -> Iterator[Op]:
        if self.offset or self.size is not None:
            yield self.but(offset=0, size=None)


class SvmHostCopy(Transfer, frozen=True):
    """clEnqueueSVMMemcpy between two blocks of host memory, and a check."""

    keyword = "svm_host_copy"
    section = RULE
    family = "svm"
    weight = 1

    size: Size
    data: Seed = 1

    def apply(self, state: State) -> None:
        if not state.limits.svm_coarse or not self.size:
            raise Unsupported("this needs SVM, and a size above 0")
        require_skew(self.skew, self.edge)
        ticket = state.admit(self, (), blocking=self.blocking, cost=(self.size, 3, False))
        script = state.script
        source = script.allocate(self.size, self.data)
        target = script.allocate(self.size, None, self.skew, self.edge)
        check = script.expect("data", "the bytes copied on the host", seeded(self.data, self.size))
        then = (Check(target, self.size, check), script.free(source), script.free(target))
        state.enqueue(ticket, "clEnqueueSVMMemcpy", self.blocking, target, source, self.size, then=then)

    @classmethod
    def draw(cls, draft: Draft) -> None:
        draft.add(cls(draw_size(draft), draft.seed(), **draw_host(draft.choices)))


class SvmCopy(LinearCopy, frozen=True):
    """clEnqueueSVMMemcpy between allocations, or within one."""

    keyword = "svm_copy"
    recordable = True
    section = RULE
    family = "svm"

    def apply(self, state: State) -> None:
        ticket, size = self.copy(state, SvmObject, RULE)
        pointers = (self.target, self.target_offset), (self.source, self.source_offset)
        state.enqueue(ticket, "clEnqueueSVMMemcpy", False, *pointers, size)

    @classmethod
    def draw(cls, draft: Draft) -> None:
        source, target = some_svm(draft), some_svm(draft)
        draft.add(cls(source.name, target.name, *draw_copy(draft.choices, source, target)))


class SvmFill(Command, frozen=True):
    """clEnqueueSVMMemFill."""

    keyword = "svm_fill"
    recordable = True
    section = RULE
    family = "svm"
    bare = 1

    svm: Name
    pattern: Pattern
    offset: Number = 0
    size: SizeOrRest = None

    def apply(self, state: State) -> None:
        svm = state.get(self.svm, SvmObject)
        allocations.fill(state, self, svm, self.pattern, self.offset, self.size, "clEnqueueSVMMemFill")

    @classmethod
    def draw(cls, draft: Draft) -> None:
        svm = some_svm(draft)
        draft.add(cls(svm.name, *draw_fill(draft.choices, svm.size)))


class SvmMap(Blocking, frozen=True):
    """clEnqueueSVMMap, and a check."""

    keyword = "svm_map"
    maps = True
    section = RULE
    letter = "m"
    family = "svm"
    bare = 1

    name: NewName
    svm: Name
    flags: MapFlags = cl.MAP_READ
    offset: Number = 0
    size: SizeOrRest = None

    def takes(self, state: State) -> list[str]:
        return [self.svm]

    def apply(self, state: State) -> None:
        svm, pointer = state.get(self.svm, SvmObject), (self.svm, self.offset)
        region = svm.range(self.offset, self.size, RULE)
        ticket, checks = begin_map(state, self, self.name, svm, region, self.flags, pointer)
        state.enqueue(
            ticket, "clEnqueueSVMMap", self.blocking, self.flags, pointer, region.width, then=checks
        )

    @classmethod
    def draw(cls, draft: Draft) -> None:
        choices, name, svm = draft.choices, draft.new_name("m"), some_svm(draft)
        flags, span = draw_map_flags(choices, svm), draw_range(choices, svm.size)
        draft.add(cls(name, svm.name, flags, *span, blocking=not choices.one_in(3)))
        use_mapping(draft, name)


class SvmTouch(Op, frozen=True):
    """The host checks fine-grained memory with no map, then stores `data` if it is given."""

    keyword = "svm_touch"
    section = RULE
    family = "svm"
    weight = 2
    bare = 1

    svm: Name
    offset: Number = 0
    size: SizeOrRest = None
    data: SeedOrNone = None

    def apply(self, state: State) -> None:
        svm = state.get(self.svm, SvmObject)
        region = svm.range(self.offset, self.size, RULE)
        if not svm.fine:
            raise Undefined(f"{self.svm} is coarse-grained, so the host has to map it", RULE)
        if svm.backs_buffer:
            raise Unsupported("when the host sees what was written through a buffer on SVM is not said")
        allocations.touch(state, svm, region, self.data)

    @classmethod
    def draw(cls, draft: Draft) -> None:
        svm = some_svm(draft, fine=True)
        data = draft.seed() if draft.choices.below(2) else None
        draft.add(cls(svm.name, *draw_range(draft.choices, svm.size), data))


class SvmMigrate(Command, frozen=True):
    """clEnqueueSVMMigrateMem of the first `size` bytes, by default all."""

    keyword = "svm_migrate"
    section = RULE
    family = "svm"
    weight = 2
    bare = 1

    svm: Name
    flags: MigrateFlags = 0
    size: Number = 0

    def apply(self, state: State) -> None:
        state.require_version(21, "clEnqueueSVMMigrateMem")
        svm = state.get(self.svm, SvmObject)
        svm.range(0, self.size or None, RULE)
        ticket = allocations.migrate(state, self, svm, self.flags, RULE)
        sizes = (self.size,) if self.size else None
        state.enqueue(ticket, "clEnqueueSVMMigrateMem", 1, (self.svm,), sizes, self.flags)

    @classmethod
    def draw(cls, draft: Draft) -> None:
        choices, svm = draft.choices, some_svm(draft)
        flags = choices.below(2) | cl.MIGRATE_UNDEFINED * choices.one_in(6)
        draft.add(cls(svm.name, flags, choices.edgy(0, svm.size)))


class SvmDeclare(Op, frozen=True):
    """clSetKernelExecInfo with a list of allocations, until it is set again. The kernel's launches are ordered as
    if they wrote these, and must leave them unchanged.
    """

    keyword = "svm_declare"
    section = RULE
    family = "svm"
    weight = 0  # draw_launch.py draws it
    bare = 2

    kernel: Name
    allocations: Names

    def apply(self, state: State) -> None:
        kernel = state.get(self.kernel, KernelObject)
        found = [state.get(name, SvmObject) for name in self.allocations]
        allocations.declare(state, kernel, found, "KERNEL_EXEC_INFO_SVM_PTRS")


def _freeable(state: State, name: str) -> SvmObject:
    svm = state.get(name, SvmObject)
    if svm.backs_buffer or name in state.outer:
        raise Unsupported(f"{name} has a buffer on it, or was made outside this repeat")
    state.require_unrecorded(name)
    return svm


class SvmFree(Op, frozen=True):
    """clSVMFree, which waits for nothing."""

    keyword = "svm_free"
    section = RULE
    family = "svm"
    weight = 1
    bare = 1

    svm: Name

    def apply(self, state: State) -> None:
        svm = _freeable(state, self.svm)
        state.order.require_not_holding()
        ordering.require_unmapped(((svm, True),))
        ordering.require_ordered(((svm, True),), state.order.done)
        svm.references = 0
        state.script.call("clSVMFree", CONTEXT, (self.svm, 0))

    @classmethod
    def draw(cls, draft: Draft) -> None:
        draft.add(cls(some_svm(draft).name))


class SvmQueuedFree(Command, frozen=True):
    """clEnqueueSVMFree of a list. With `callback=yes`, the callback must run once."""

    keyword = "svm_queued_free"
    section = RULE
    family = "svm"
    weight = 2
    bare = 1

    allocations: Names
    callback: Switch = False

    def takes(self, state: State) -> list[str]:
        return list(self.allocations)

    def apply(self, state: State) -> None:
        found = [_freeable(state, name) for name in self.allocations]
        if not found or len(set(self.allocations)) < len(found):
            raise Undefined("each allocation is freed once", RULE)
        if self.callback and state.outer:
            raise Unsupported("a callback cannot be judged in a repeat that other objects outlive")
        ticket = state.admit(self, [(svm, True) for svm in found])
        counter = add_callback(state, found[0]) if self.callback else None
        for svm in found:
            svm.references, svm.left_to_callback = 0, self.callback
        state.enqueue(ticket, "clEnqueueSVMFree", len(found), self.allocations, counter, counter)

    @classmethod
    def draw(cls, draft: Draft) -> None:
        names = {some_svm(draft).name: None for _ in range(1 + draft.choices.one_in(3))}
        draft.add(cls(tuple(names), draft.choices.one_in(3)))
