"""Memory that kernels reach through stored pointers: SVM, USM, and buffers with addresses."""

from typing import Annotated

from clfuzz.api import constants as cl
from clfuzz.api.steps import CONTEXT
from clfuzz.kernels import indirect
from clfuzz.kernels.base import Param
from clfuzz.model.errors import Undefined, Unsupported
from clfuzz.model.objects import (
    AllocationObject,
    BufferObject,
    KernelObject,
    MemoryObject,
    SvmObject,
    TableObject,
    UsmObject,
    address_of,
)
from clfuzz.model.state import State
from clfuzz.ops import allocations, draw_launch
from clfuzz.ops.arguments import Argument, Arguments, ArgumentsCodec, SetArgs, bind_address, permits
from clfuzz.ops.base import Draft, Op
from clfuzz.ops.buffers import Buffer, draw_size, has_device_addresses
from clfuzz.ops.fields import Name, Names, NewName
from clfuzz.ops.svm import Svm, SvmDeclare
from clfuzz.ops.usm import Usm, UsmDeclare, UsmIndirect

RULE = "Setting Kernel Arguments"
_ANY_POINTER = Param("a pointer", "global")


class Pointers(Op, frozen=True):
    """A read-only buffer that holds these addresses, such as `v,w+64`: of SVM, USM, or buffers that are `addressed`
    (`cl_ext_buffer_device_address`, on one device). It can only be a kernel's argument.
    """

    keyword = "pointers"
    section = RULE
    letter = "a"
    family = "usm"
    serves_every_family = True  # SVM has addresses too
    weight = 0  # it is drawn with a launch
    bare = 1
    thread_safe = True

    name: NewName
    targets: Annotated[Arguments, ArgumentsCodec()]

    def apply(self, state: State) -> None:
        state.require_new(self.name)
        if not indirect.has_stored_pointers(state.limits):
            raise Unsupported("this device has no memory with 64-bit addresses that the host knows")
        if not self.targets or any(each.kind != "object" for each in self.targets):
            raise Undefined("a table holds pointers, such as v or v+64", "")
        for each in self.targets:
            bind_address(state, each, _ANY_POINTER)
        reaches = tuple((each.name, each.number) for each in self.targets)
        script, flags = state.script, cl.READ_ONLY | cl.COPY_HOST_PTR
        block = allocations.list_on_host(script, [address_of(state.hidden(name), at) for name, at in reaches])
        script.call("clCreateBuffer", CONTEXT, flags, 8 * len(reaches), block, result=self.name)
        script.steps.append(script.free(block))
        state.add(TableObject(name=self.name, reaches=reaches))


class AddressDeclare(Op, frozen=True):
    """clSetKernelExecInfo with a list of buffers that are `addressed`, as `svm_declare`."""

    keyword = "address_declare"
    section = "cl_ext_buffer_device_address"
    family = "usm"
    weight = 0  # it is drawn with a launch
    bare = 2

    kernel: Name
    buffers: Names

    def apply(self, state: State) -> None:
        kernel = state.get(self.kernel, KernelObject)
        found = [state.get(name, BufferObject) for name in self.buffers]
        if not all(each.addressed for each in found):
            raise Undefined("only a buffer that is addressed can be declared", self.section)
        allocations.declare(state, kernel, found, "KERNEL_EXEC_INFO_DEVICE_PTRS_EXT")


def draw_addressed_buffer(draft: Draft) -> None:
    draft.add(Buffer(draft.new_name("b"), draw_size(draft), data=draft.seed(), addressed=True))


def _some_target(draft: Draft, param: Param, taken: list[MemoryObject]) -> MemoryObject:
    def suits(memory: MemoryObject) -> bool:
        if isinstance(memory, AllocationObject):
            is_usable = memory.alignment >= param.align and not (
                isinstance(memory, SvmObject) and memory.backs_buffer
            )
        else:
            is_usable = isinstance(memory, BufferObject) and memory.addressed and permits(memory.flags, param)
        return is_usable and memory.size >= param.size and memory not in taken

    state, families = draft.state, draft.families
    if not any(map(suits, state.live(MemoryObject))):
        makers = [Svm.draw] * ("svm" in families) + [Usm.draw] * 2 * ("usm" in families)
        makers += [draw_addressed_buffer] * ("usm" in families and has_device_addresses(state.limits))
        draft.choices.pick(makers or [Svm.draw])(draft)
    if not (found := list(filter(suits, state.live(MemoryObject)))):
        raise Unsupported("no memory with an address suits the kernel")
    return draft.choices.pick(found)


def _declare(draft: Draft, kernel: str, targets: list[MemoryObject]) -> None:
    by_kind = draft.choices.one_in(3)
    for kind, declaring in ((SvmObject, SvmDeclare), (UsmObject, UsmDeclare), (BufferObject, AddressDeclare)):
        names = tuple(each.name for each in targets if isinstance(each, kind))
        if names and not (by_kind and kind is UsmObject):
            draft.add(declaring(kernel, names))
    for each in targets if by_kind else ():
        if isinstance(each, UsmObject):
            draft.add(UsmIndirect(kernel, each.kind))


def draw_launch_through_pointers(draft: Draft) -> None:
    kernel = draw_launch.new_kernel(draft, indirect.KERNELS)
    twin, targets = kernel.kernel, list[MemoryObject]()
    for param in twin.reached:
        targets.append(_some_target(draft, param, targets))
    geometry = draw_launch.draw_geometry(draft, kernel, min(each.size for each in targets))
    needs, table = twin.needs(geometry, ()).values(), draft.new_name("a")
    pointers = (
        Argument(
            "object",
            param.align * draft.choices.edgy(0, max(memory.size - need, 0) // param.align),
            memory.name,
        )
        for memory, param, need in zip(targets, twin.reached, needs, strict=True)
    )
    draft.add(Pointers(table, tuple(pointers)))
    values = (Argument("data", draft.seed()) for _ in twin.params[1:])
    draft.add(SetArgs(kernel.name, (Argument("object", name=table), *values)))
    _declare(draft, kernel.name, targets)
    draw_launch.launch(draft, kernel, geometry)
