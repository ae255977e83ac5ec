"""Unified shared memory: allocations of the host, of the device, and shared ones."""

from collections.abc import Iterator
from typing import Annotated

from clfuzz.api import constants as cl
from clfuzz.api.extensions import USM
from clfuzz.api.steps import CONTEXT, DEVICES
from clfuzz.model.errors import Undefined, Unsupported
from clfuzz.model.objects import KernelObject, QueueObject, UsmObject
from clfuzz.model.state import State
from clfuzz.model.storage import Storage
from clfuzz.ops import allocations
from clfuzz.ops.base import Command, Draft, Op, Transfer, draw_host
from clfuzz.ops.buffers import draw_range, draw_size
from clfuzz.ops.fields import (
    FlagsCodec,
    MigrateFlags,
    Name,
    Names,
    Natural,
    NewName,
    Number,
    SeedOrNone,
    Size,
    SizeOrRest,
    Switch,
    WordCodec,
)
from clfuzz.ops.host import read_to_host, size_to_write, write_from_host
from clfuzz.ops.transfers import LinearCopy, draw_copy, draw_fill
from clfuzz.ops.values import Data, Pattern

RULE = "cl_intel_unified_shared_memory"
_KINDS = ("host", "device", "shared")
_ONLY_FOR_SHARED = (cl.FIRST_ON_DEVICE, cl.FIRST_ON_HOST)
Kind = Annotated[str, WordCodec(*_KINDS)]


def _kinds_on_offer(state: State) -> list[str]:
    """The others belong to one device."""
    return [kind for kind in state.limits.usm_kinds if kind == "host" or state.limits.devices == 1]


def some_usm(draft: Draft, kinds: tuple[str, ...] = _KINDS) -> UsmObject:
    if found := [each for each in draft.state.live(UsmObject) if each.kind in kinds]:
        return draft.subject_among(found) or draft.choices.pick(found)
    return draft.state.get(Usm.draw_named(draft, kinds), UsmObject)


class Usm(Op, frozen=True):
    """An allocation of the `kind` `host` (the default), `device` or `shared`. The contents are undefined. Flags:
    `WRITE_COMBINED_INTEL`, `INITIAL_PLACEMENT_DEVICE_INTEL`, `INITIAL_PLACEMENT_HOST_INTEL`.
    """

    keyword = "usm"
    section = RULE
    letter = "w"
    makes = UsmObject
    family = "usm"

    name: NewName
    size: Size
    kind: Kind = "host"
    alignment: Number = 0
    flags: Annotated[Natural, FlagsCodec("usm", "MEM_ALLOC_")] = 0

    def apply(self, state: State) -> None:
        state.require_new(self.name)
        if self.kind not in _kinds_on_offer(state) or self.size > state.limits.max_alloc:
            raise Unsupported("this context has no such USM")
        alignment = allocations.promised_alignment(state.limits, self.size, self.alignment, RULE)
        if self.flags & ~cl.WRITE_COMBINED not in (0, *_ONLY_FOR_SHARED * (self.kind == "shared")):
            raise Undefined("only a shared allocation takes a first placement, and only one", RULE)
        if any(
            isinstance(each, KernelObject) and self.kind in each.indirect for each in state.objects.values()
        ):
            raise Unsupported(
                f"a launch that is pending may use every {self.kind} allocation, and so this one too"
            )
        state.afford(self.size, 3)
        storage, kind = Storage(self.size), self.kind
        state.add(
            UsmObject(
                name=self.name,
                storage=storage,
                size=self.size,
                alignment=alignment,
                kind=kind,
                hints=self.flags,
            )
        )
        owners = (CONTEXT,) if kind == "host" else (CONTEXT, DEVICES[0])
        properties = (cl.INFO["MEM_ALLOC_FLAGS_INTEL"], self.flags, 0) if self.flags else None
        function = f"cl{kind.title()}MemAllocINTEL"
        state.script.call(function, *owners, properties, self.size, self.alignment, result=self.name)

    @classmethod
    def draw(cls, draft: Draft) -> None:
        cls.draw_named(draft, _KINDS)

    @classmethod
    def draw_named(cls, draft: Draft, kinds: tuple[str, ...]) -> str:
        choices, name = draft.choices, draft.new_name("w")
        kind = choices.pick([each for each in _kinds_on_offer(draft.state) if each in kinds] or kinds)
        flags = choices.below(2) | choices.pick((0, *_ONLY_FOR_SHARED)) * (kind == "shared")
        alignment = 1 << choices.below(8) if choices.one_in(4) else 0
        draft.add(cls(name, draw_size(draft), kind, alignment, flags * choices.one_in(4)))
        if choices.below(4):
            draft.add(UsmWrite(name, data=draft.seed()))
        return name


class UsmWrite(Transfer, frozen=True):
    """clEnqueueMemcpyINTEL from host memory."""

    keyword = "usm_write"
    section = RULE
    plumbing = True
    plain_write_of = UsmObject
    family = "usm"
    weight = 3
    bare = 1

    usm: Name
    offset: Number = 0
    size: SizeOrRest = None
    data: Data = 1

    def apply(self, state: State) -> None:
        usm = state.get(self.usm, UsmObject)
        region = usm.range(self.offset, size_to_write(self.size, self.data), RULE)
        write_from_host(
            state, self, self.data, usm, region, "clEnqueueMemcpyINTEL",
            lambda block: (self.blocking, (self.usm, self.offset), block, region.width),
        )  # fmt: skip

    @classmethod
    def draw(cls, draft: Draft) -> None:
        choices, usm = draft.choices, some_usm(draft)
        draft.add(cls(usm.name, *draw_range(choices, usm.size), draft.seed(), **draw_host(choices)))


class UsmRead(Transfer, frozen=True):
    """clEnqueueMemcpyINTEL to host memory, and a check."""

    keyword = "usm_read"
    section = RULE
    plain_read_of = UsmObject
    family = "usm"
    weight = 2
    bare = 1
    routine = True

    usm: Name
    offset: Number = 0
    size: SizeOrRest = None

    def apply(self, state: State) -> None:
        usm = state.get(self.usm, UsmObject)
        region = usm.range(self.offset, self.size, RULE)
        read_to_host(
            state, self, usm, region, "clEnqueueMemcpyINTEL",
            lambda block: (self.blocking, block, (self.usm, self.offset), region.width),
        )  # fmt: skip

    @classmethod
    def draw(cls, draft: Draft) -> None:
        usm = some_usm(draft)
        draft.add(cls(usm.name, *draw_range(draft.choices, usm.size), **draw_host(draft.choices)))

    def simpler(self) -> Iterator[Op]:
        if self.offset or self.size is not None:
            yield self.but(offset=0, size=None)


class UsmCopy(LinearCopy, frozen=True):
    """clEnqueueMemcpyINTEL between allocations, or within one."""

    keyword = "usm_copy"
    section = RULE
    family = "usm"

    def apply(self, state: State) -> None:
        ticket, size = self.copy(state, UsmObject, RULE)
        pointers = (self.target, self.target_offset), (self.source, self.source_offset)
        state.enqueue(ticket, "clEnqueueMemcpyINTEL", False, *pointers, size)

    @classmethod
    def draw(cls, draft: Draft) -> None:
        source, target = some_usm(draft), some_usm(draft)
        draft.add(cls(source.name, target.name, *draw_copy(draft.choices, source, target)))


class UsmFill(Command, frozen=True):
    """clEnqueueMemFillINTEL."""

    keyword = "usm_fill"
    section = RULE
    family = "usm"
    bare = 1

    usm: Name
    pattern: Pattern
    offset: Number = 0
    size: SizeOrRest = None

    def apply(self, state: State) -> None:
        usm = state.get(self.usm, UsmObject)
        allocations.fill(state, self, usm, self.pattern, self.offset, self.size, "clEnqueueMemFillINTEL")

    @classmethod
    def draw(cls, draft: Draft) -> None:
        usm = some_usm(draft)
        draft.add(cls(usm.name, *draw_fill(draft.choices, usm.size)))


class UsmTouch(Op, frozen=True):
    """The host checks a host or shared allocation that no command uses, then stores `data` if it is given."""

    keyword = "usm_touch"
    section = RULE
    family = "usm"
    weight = 3
    bare = 1

    usm: Name
    offset: Number = 0
    size: SizeOrRest = None
    data: SeedOrNone = None

    def apply(self, state: State) -> None:
        usm = state.get(self.usm, UsmObject)
        region = usm.range(self.offset, self.size, RULE)
        if usm.kind == "device":
            raise Undefined(f"the host cannot reach {self.usm}, which is the device's", RULE)
        state.require_idle(usm)  # a device need not let the host even read while it does
        allocations.touch(state, usm, region, self.data)

    @classmethod
    def draw(cls, draft: Draft) -> None:
        usm = some_usm(draft, ("host", "shared"))
        data = draft.seed() if draft.choices.below(2) else None
        draft.add(cls(usm.name, *draw_range(draft.choices, usm.size), data))


class UsmMigrate(Command, frozen=True):
    """clEnqueueMigrateMemINTEL of a shared allocation's first `size` bytes, by default to the `HOST`."""

    keyword = "usm_migrate"
    section = RULE
    family = "usm"
    weight = 1
    bare = 1

    usm: Name
    flags: MigrateFlags = cl.MIGRATE_HOST
    size: SizeOrRest = None

    def apply(self, state: State) -> None:
        usm = state.get(self.usm, UsmObject)
        region = usm.range(0, self.size, RULE)
        if usm.kind != "shared":
            raise Undefined(f"{self.usm} is no shared allocation", "")
        if not self.flags:
            state.require_extension(USM.since((1, 2, 0)))
        ticket = allocations.migrate(state, self, usm, self.flags, RULE)
        state.enqueue(ticket, "clEnqueueMigrateMemINTEL", (self.usm, 0), region.width, self.flags)

    @classmethod
    def draw(cls, draft: Draft) -> None:
        choices, usm = draft.choices, some_usm(draft, ("shared",))
        draft.add(cls(usm.name, choices.pick((1, 1, 1, 0, 2, 3)), choices.edgy(1, usm.size)))


class UsmDeclare(Op, frozen=True):
    """clSetKernelExecInfo with a list of allocations, as `svm_declare`."""

    keyword = "usm_declare"
    section = RULE
    family = "usm"
    weight = 0  # it is drawn with a launch
    bare = 2

    kernel: Name
    allocations: Names

    def apply(self, state: State) -> None:
        kernel = state.get(self.kernel, KernelObject)
        found = [state.get(name, UsmObject) for name in self.allocations]
        allocations.declare(state, kernel, found, "KERNEL_EXEC_INFO_USM_PTRS_INTEL")


class UsmIndirect(Op, frozen=True):
    """Declares every allocation of that kind. No more of them can be made afterwards."""

    keyword = "usm_indirect"
    section = RULE
    family = "usm"
    weight = 0  # it is drawn with a launch
    bare = 1

    kernel: Name
    kind: Kind = "host"

    def apply(self, state: State) -> None:
        state.require_one_thread("indirect access")
        kernel, script = state.get(self.kernel, KernelObject), state.script
        if self.kind not in _kinds_on_offer(state):
            raise Unsupported("this context has no such USM")
        kernel.indirect |= {self.kind}
        info = cl.GROUPS["execution"][f"KERNEL_EXEC_INFO_INDIRECT_{self.kind.upper()}_ACCESS_INTEL"]
        truth = script.allocate(4, (1).to_bytes(4, "little"), edge=True)
        script.call("clSetKernelExecInfo", self.kernel, info, 4, truth)
        script.steps.append(script.free(truth))


class UsmFree(Op, frozen=True):
    """clMemFreeINTEL. With `waits=yes` it is clMemBlockingFreeINTEL, after which pending reads of the allocation
    are checked.
    """

    keyword = "usm_free"
    section = RULE
    family = "usm"
    weight = 3
    bare = 1

    usm: Name
    waits: Switch = False

    def promises_to_wait(self) -> bool:
        return self.waits

    def apply(self, state: State) -> None:
        usm = state.get(self.usm, UsmObject)
        if self.usm in state.outer:
            raise Unsupported(f"{self.usm} was made outside this repeat")
        state.require_unrecorded(self.usm)
        if not (self.waits and state.crew):  # it may wait for work that another thread lets go
            state.order.require_not_holding()
        if not self.waits:
            state.require_idle(usm)
        users = 0
        for *_, commands in usm.storage.accesses:
            users |= commands & ~state.order.done
        for queue in state.live(QueueObject) if users else ():
            if queue.unflushed:  # nothing says that the call does it
                state.flush(queue)
        usm.references = 0
        state.script.call(
            "clMemBlockingFreeINTEL" if self.waits else "clMemFreeINTEL", CONTEXT, (self.usm, 0)
        )
        # Its transfers are over. A launch that only might have used it need not be.
        state.follow_up(users)

    @classmethod
    def draw(cls, draft: Draft) -> None:
        draft.add(cls(some_usm(draft).name, bool(draft.choices.below(3))))
