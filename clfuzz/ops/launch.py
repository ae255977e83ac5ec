"""Launching a kernel: the rules that a launch must keep, and its effect through the kernel's twin."""

from collections.abc import Iterator, Sequence
from math import prod
from typing import Annotated, Any

import numpy as np

from clfuzz.api.limits import Limits
from clfuzz.api.steps import Listen
from clfuzz.kernels.base import Effect, Geometry, Kernel, Memory, Param
from clfuzz.kernels.compiled import Compile
from clfuzz.kernels.images import ImageKernel, Pixels
from clfuzz.kernels.own.kernel import OwnKernel
from clfuzz.kernels.shapes import padded
from clfuzz.model.errors import HeldBack, Undefined, Unsupported
from clfuzz.model.objects import (
    EventObject,
    GatewayObject,
    ImageObject,
    KernelObject,
    MemoryObject,
    QueueObject,
    TableObject,
    UsmObject,
)
from clfuzz.model.pixels import DIMENSIONS
from clfuzz.model.state import State, Ticket
from clfuzz.model.storage import UNFOLLOWED, Launched, Region
from clfuzz.ops import own_launch
from clfuzz.ops.arguments import Argument, Bound, bind_address, permits
from clfuzz.ops.base import Command, Op
from clfuzz.ops.fields import Name, Natural, NumbersCodec, Switch
from clfuzz.ops.programs import allows_uneven_groups, variables_name

RULE = "Executing Kernels"
_MAX_ITEMS = 1 << 30
_CHEAP_ITEMS = 1 << 16
_TWIN_BYTES_AN_ITEM = 24  # a twin's arrays of ids and intermediate values
_SPELL_OUT_MASK_BELOW = 1 << 20

_VARIABLES = Param("the program's variables", "global", writes=True)

Use = tuple[int, Param, MemoryObject, Region]


def _require_geometry(state: State, kernel: KernelObject, geometry: Geometry) -> None:
    limits, size, local = state.limits, geometry.size, geometry.local
    if not 1 <= len(size) <= 3 or len(geometry.offset) != len(size) or len(local or size) != len(size):
        raise Undefined("the size, the offset and the local size have the same 1 to 3 dimensions", RULE)
    if not geometry.items:
        state.require_version(21, "an empty launch")
    if geometry.items > _MAX_ITEMS:
        raise Unsupported(f"a launch has at most {_MAX_ITEMS} work-items")
    if max(map(int.__add__, size, geometry.offset)) >> limits.address_bits:
        raise Undefined("a global id does not fit the device's size_t", RULE)
    if local is None:
        return
    if 0 in local:
        raise Undefined("a local size is 0", RULE)
    if prod(local) > limits.max_group or any(map(int.__gt__, local, limits.max_group_sizes)):
        raise Unsupported("the work-group is too large for this device")
    if any(map(int.__mod__, size, local)) and not (
        limits.non_uniform_groups and allows_uneven_groups(kernel.options)
    ):
        rounded = ",".join(str(total + -total % group) for total, group in zip(size, local, strict=True))
        raise Undefined(
            f"the local size does not divide the global size; round that up to {rounded}, "
            "and let the kernel skip the ids that are too many",
            RULE,
        )


def _out_of_bounds(param: Param, memory: MemoryObject, room: int, need: int, geometry: Geometry) -> Undefined:
    outside = f"outside {memory.name}, which has {memory.size} bytes"
    if not param.by_global_id:
        return Undefined(f"the kernel uses bytes {room} to {need - 1} of {param.name}: {outside}", RULE)
    offset, size = geometry.offset[0], geometry.size[0]
    problem = f"work-items {max(room // param.size, offset)} to {offset + size - 1} fall {outside}"
    if offset:
        problem += f"; the global size counts work-items from the offset on, so ids run from {offset}"
    return Undefined(problem, "Mapping Work-items Onto an ND-range")


def _pointer_region(limits: Limits, param: Param, arg: Bound, need: int | None, geometry: Geometry) -> Region:
    memory = arg.item
    assert isinstance(memory, MemoryObject)
    room = memory.size - arg.number
    if need is not None and need > room:
        raise _out_of_bounds(param, memory, room, need, geometry)
    if param.space == "constant" and room > limits.max_constant // 2:
        raise Unsupported(f"{memory.name} is too large to be sure of as a constant argument")
    if memory.misalignment % param.align:
        problem = f"the host memory of {memory.name} is not aligned for the parameter {param.name}"
        raise Undefined(problem, "Alignment of Application Data Types")
    return Region(memory.origin + arg.number, room if need is None else need)


def _image_region(kernel: Kernel, image: ImageObject, geometry: Geometry) -> Region:
    if not isinstance(kernel, ImageKernel):
        return image.box((0, 0, 0), image.extent, RULE)
    kernel.require_suits(image.type, image.format)
    if any(size != 1 for size in geometry.size[DIMENSIONS[image.type] :]):
        raise Undefined("the launch has more dimensions than the image", RULE)
    return image.box(padded(geometry.offset, 0), padded(geometry.size, 1), RULE)


def _reached(state: State, kernel: KernelObject, open_to_it: list[MemoryObject]) -> list[Bound]:
    """What stands behind the table or the pipe that is its first argument."""
    gateway, params = kernel.args[0].item, kernel.kernel.reached
    assert isinstance(gateway, GatewayObject)
    if len(gateway.reaches) < len(params):
        raise Undefined(f"the kernel follows {len(params)} pointers, and {gateway.name} has fewer", RULE)
    if not isinstance(gateway, TableObject):
        return [Bound(item=state.hidden(name)) for name, _ in gateway.reaches]
    targets = zip(gateway.reaches, params, strict=False)
    bound = [
        bind_address(state, Argument("object", offset, name), param) for (name, offset), param in targets
    ]
    for arg in bound:
        if arg.item and arg.item not in open_to_it:
            raise Undefined(
                f"the kernel reaches {arg.item.name}, which was not declared for it",
                "Setting Kernel Arguments",
            )
    return bound


def _open_to(state: State, kernel: KernelObject) -> list[MemoryObject]:
    """What it may use besides its arguments."""
    kernel.require_declared_alive()
    usm = state.live(UsmObject) if kernel.indirect else ()
    return [*kernel.declared, *(each for each in usm if each.kind in kernel.indirect)]


def _uses(
    state: State, kernel: KernelObject, geometry: Geometry, values: list[Any], reached: Sequence[Bound] = ()
) -> list[Use]:
    """The bytes that the launch touches behind each argument."""
    twin: Kernel = kernel.kernel
    needs, own = twin.needs(geometry, values), isinstance(twin, OwnKernel)
    uses: list[Use] = []
    for index, param in enumerate(twin.params + twin.reached):
        arg: Bound = kernel.args.get(index) or reached[index - len(twin.params)]
        memory = arg.item
        if param.space == "local" and arg.number < needs.get(index, 0):
            raise Undefined(
                f"{param.name} needs {needs[index]} bytes of local memory, not {arg.number}", RULE
            )
        if memory is None and param.space in ("global", "constant") and not param.nullable:
            raise Undefined(f"the kernel follows {param.name}, which is NULL", RULE)
        if not isinstance(memory, MemoryObject):
            continue
        if not own and not permits(memory.flags, param):
            raise Undefined(
                f"the flags of {memory.name} forbid what the kernel does with it", "Creating Buffer Objects"
            )
        if isinstance(memory, ImageObject):
            region = _image_region(twin, memory, geometry)
        else:
            region = _pointer_region(state.limits, param, arg, needs.get(index), geometry)
        for _, other_param, other, other_region in uses:
            if (param.writes or other_param.writes) and memory.shares_bytes_with(other):
                if memory is not other:
                    raise Undefined(f"one launch uses {memory.name} and {other.name}, which share bytes", "")
                if not own and not (twin.works_in_place and region.offset == other_region.offset):
                    raise Unsupported(f"the model cannot follow {memory.name} through two parameters")
        uses.append((index, param, memory, region))
    local = (kernel.args[index].number for index, param in enumerate(twin.params) if param.space == "local")
    if own and sum(local) > state.limits.local_memory:
        raise Unsupported("the local arguments are too large for this device")
    constants = [memory.size for _, param, memory, _ in uses if param.space == "constant"]
    if sum(constants) > state.limits.max_constant:
        raise Unsupported("the constant arguments are too large for this device")
    return uses


def _contents(param: Param, memory: MemoryObject, region: Region) -> Memory | Pixels:
    data, known = memory.storage.load(region)
    if known is None and not param.writes and region.size > _SPELL_OUT_MASK_BELOW:
        known = np.broadcast_to(np.uint8(0xFF), data.shape)
    elif known is None:
        known = np.empty_like(data)
        known.fill(0xFF)
    return Pixels(memory.format, data, known) if isinstance(memory, ImageObject) else Memory(data, known)


def _variables(state: State, kernel: KernelObject, queue: str) -> Use:
    """Program-scope variables count as one more argument."""
    memory = state.hidden(variables_name(kernel.program, state.get(queue, QueueObject).device))
    return len(kernel.kernel.params), _VARIABLES, memory, Region(0, memory.size)


def _commit(state: State, twin: Kernel, effect: Effect, values: list[Any], uses: list[Use]) -> None:
    own = isinstance(twin, OwnKernel) or any(memory.storage.written_by_own_kernel for _, _, memory, _ in uses)
    is_doubtful = any(memory.storage.doubts is not None for _, _, memory, _ in uses)
    effect.commit()
    for index, param, memory, region in uses:
        state.script.work += region.size
        if param.writes:
            known = values[index].known
            if authors := effect.authors.get(index):
                region = Launched(region.offset, region.width, authors=authors)
            memory.storage.wrote(
                state.script.operation, region, None if known.min(initial=0xFF) == 0xFF else known
            )
            memory.storage.written_by_own_kernel |= own and not state.oracle
            if is_doubtful:
                memory.storage.cast_doubts(region, (known != 0xFF) * np.uint8(UNFOLLOWED))


Sizes = Annotated[tuple[Natural, ...], NumbersCodec(None, telling=False)]


class Launch(Command, frozen=True):
    """clEnqueueNDRangeKernel, by default of one work-item. Without `local`, the driver chooses the groups.
    `task=yes` is clEnqueueTask.
    """

    keyword = "launch"
    recordable = True
    section = "Executing Kernels, and the OpenCL C specification"
    family = "kernels"
    weight = 0  # draw_launch.py draws it, with all that it needs
    bare = 1

    kernel: Name
    size: Sizes = (1,)
    offset: Annotated[tuple[Natural, ...], NumbersCodec(None)] = ()
    local: Sizes = ()
    task: Switch = False

    def geometry(self) -> Geometry:
        local = (1,) if self.task else self.local or None
        return Geometry(self.size, self.offset or (0,) * len(self.size), local)

    def compiles(self, state: State) -> Compile | None:
        kernel = state.get(self.kernel, KernelObject)
        if kernel.kernel.variables_size:  # it goes with its program, for which a build has been waited for
            return None
        return Compile(kernel.kernel.key, kernel.options, self.geometry())

    def apply(self, state: State) -> None:
        kernel, geometry = state.get(self.kernel, KernelObject), self.geometry()
        twin: Kernel = kernel.kernel
        _require_geometry(state, kernel, geometry)
        if self.task and (self.size != (1,) or self.offset or self.local):
            raise Undefined("a task has one work-item, and no offset or local size", "")
        values: list[Any] = []
        for index, param in enumerate(twin.params):
            arg = kernel.args.get(index)
            if arg is None or not arg.is_alive():
                fault = "was never set" if arg is None else "has been released"
                raise Undefined(f"argument {index} ({param.name}) {fault}", "Setting Kernel Arguments")
            values.append(arg.value or (arg.number if param.space == "local" else None))
        declared = _open_to(state, kernel)
        if geometry.items and state.oracle and isinstance(twin, OwnKernel):
            self._apply_with_oracle(state, kernel, _uses(state, kernel, geometry, values), declared)
            return
        if items := geometry.items:
            reached = _reached(state, kernel, declared) if twin.reached else ()
            uses = _uses(state, kernel, geometry, values, reached)
            values += [None] * len(reached)
            if twin.variables_size:
                uses.append(_variables(state, kernel, self.queue))
                values.append(None)
            accesses = [(memory, param.writes) for _, param, memory, _ in uses]
        elif twin.reached:
            raise Unsupported(f"the model has no empty launch of {twin.name}")
        else:  # it does nothing, but a driver may still move its arguments about
            uses = []
            accesses = [
                (arg.item, True) for arg in kernel.args.values() if isinstance(arg.item, MemoryObject)
            ]
        accesses += [(each, True) for each in declared]
        costly = items > _CHEAP_ITEMS and not isinstance(twin, OwnKernel)
        cost = (items * _TWIN_BYTES_AN_ITEM, 0, True) if costly else None
        for index, param, memory, region in uses:
            values[index] = _contents(param, memory, region)
        effect = twin.rehearse(geometry, values) if items else None
        if effect and effect.printed:
            state.require_one_thread("a launch that prints")
        if effect and effect.printed and state.order.unset:
            raise HeldBack("a launch that prints is waited for, so every user event must be complete", "")
        is_vague = any(self.offset) or isinstance(twin, OwnKernel)
        ticket = state.admit(self, accesses, [None if is_vague else use[3] for use in uses], cost=cost)

        for each in declared:
            each.storage.unchecked = True
        if effect:
            _commit(state, twin, effect, values, uses)
            state.script.steps += [Listen()] * bool(effect.printed)
        self._enqueue(state, ticket)
        if effect and effect.printed:
            state.finish(ticket.queue)
            state.script.check_printed(effect.printed)
        if not items and self.event and not self.wait:  # it "may run at any time", so its end tells nothing
            state.get(self.event, EventObject).closure = ticket.bit

    def _apply_with_oracle(
        self, state: State, kernel: KernelObject, uses: list[Use], declared: list[MemoryObject]
    ) -> None:
        used = {index: (memory, region) for index, _, memory, region in uses}
        launch = own_launch.describe(state, kernel, self.geometry(), used)
        results = list(zip(launch.operands, state.oracle.foresee(launch), strict=True))
        accesses = [(operand.memory, launch.writes(operand)) for operand in launch.operands]
        spans = [own_launch.span_of(launch, *each) for each in results]
        ticket = state.admit(self, accesses + [(each, True) for each in declared], spans)
        for operand, result in results:
            state.script.work += operand.region.size
            if result:
                own_launch.commit(state, operand, result)
        self._enqueue(state, ticket)

    def _enqueue(self, state: State, ticket: Ticket) -> None:
        if self.task:
            state.enqueue(ticket, "clEnqueueTask", self.kernel)
        else:
            sizes = self.offset or None, self.size, self.local or None
            state.enqueue(ticket, "clEnqueueNDRangeKernel", self.kernel, len(self.size), *sizes)

    def simpler(self) -> Iterator[Op]:
        ones = (1,) * len(self.size)
        if len(self.size) > 1:
            yield self.but(size=self.size[:-1], offset=self.offset[:-1], local=self.local[:-1])
        if self.size != ones:
            yield self.but(size=ones, local=ones if self.local else ())
        if self.local and self.size != self.local:
            yield self.but(size=self.local)

    def traits(self) -> set[str]:
        return super().traits() | ({"empty"} if 0 in self.size else set())
