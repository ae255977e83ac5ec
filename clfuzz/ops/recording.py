"""What it means for a command to name a command buffer as its queue.

The command's own `apply` does the work, with a tap in place of a queue. On a copy of the state, that checks it and
gives its call. Each time that the buffer is enqueued, it changes the memory.
"""

from collections.abc import Iterable, Sequence
from typing import Any

from msgspec import structs

from clfuzz.api import constants as cl
from clfuzz.api.calls import CALLS, RECORDING_FORMS
from clfuzz.kernels.own.kernel import OwnKernel
from clfuzz.model.errors import OverBudget, Undefined, Unsupported, Unsynchronized
from clfuzz.model.fork import fork
from clfuzz.model.objects import CommandBufferObject, KernelObject, QueueObject, Recorded, SyncPointObject
from clfuzz.model.script import Script
from clfuzz.model.state import State, Tap
from clfuzz.ops.base import Command
from clfuzz.ops.launch import Launch
from clfuzz.ops.ordering import Barrier

RULE = "Command-Buffers"
_MOST_COMMANDS = 256
Used = tuple[tuple[str, bool], ...]  # the name of each memory object, and whether it is written


def changeable(state: State, name: str) -> CommandBufferObject:
    if name in state.outer:
        raise Unsupported(f"a repeat cannot change {name}, which was made outside it")
    return state.get(name, CommandBufferObject)


def handle_of(point: str) -> str:
    """The name of the mutable command that has this sync point."""
    return f"{point}.command"


def play(state: State, command: Command) -> Tap:
    """Have its effect on memory, and no other."""
    tap, copied = Tap(), state.objects.get(command.kernel) if isinstance(command, Launch) else None
    if isinstance(command, Barrier):
        tap.function = "clEnqueueBarrierWithWaitList"
        return tap
    state.tap = tap
    if copied:
        copied.references += 1
    try:
        command.apply(state)
    finally:
        state.tap = None
        if copied:
            copied.references -= 1
    return tap


def scratch_copy(state: State) -> State:
    if (peak := state.footprint * 3 // 2) > state.limits.max_memory:
        raise OverBudget(peak)
    script, state.script = state.script, Script()
    try:
        return fork(state)
    finally:
        state.script = script


def rehearse(scratch: State, command: Command) -> tuple[Tap, Used]:
    """Raises Rejected if the command could not run now."""
    if isinstance(command, Launch) and not command.geometry().items:
        raise Unsupported("the model records no empty launch")
    tap = play(scratch, command)
    if scratch.script.steps or tap.function not in RECORDING_FORMS:
        raise Unsupported("a task, or a kernel that prints, cannot be recorded")
    return tap, tuple((memory.name, writes) for memory, writes in tap.accesses)


def require_synchronized(state: State, command: Recorded, earlier: Sequence[Recorded]) -> None:
    racing = [
        other
        for index, other in enumerate(earlier)
        if not command.closure >> index & 1
        and any(
            (writes or wrote) and state.hidden(name).shares_bytes_with(state.hidden(theirs))
            for name, writes in command.accesses
            for theirs, wrote in other.accesses
        )
    ]
    if racing:
        points = tuple(other.point for other in racing if other.point)
        raise Unsynchronized(
            "nothing orders this after an earlier command of its buffer that uses the same bytes", points
        )


def held_by(kernel: KernelObject) -> Iterable[str]:
    return (
        *(arg.item.name for arg in kernel.args.values() if arg.item),
        *(each.name for each in kernel.declared),
    )


def _closure(state: State, buffer: CommandBufferObject, op: Command) -> int:
    own = 1 << len(buffer.commands)
    closure = 2 * own - 1 if isinstance(op, Barrier) and not op.wait else own | buffer.fence
    for name in op.wait:
        point = state.get(name, SyncPointObject)
        if point.buffer != buffer.name:
            raise Undefined(f"{name} is a sync point of another command buffer", RULE)
        closure |= buffer.commands[point.index].closure
    return closure


def form_of(state: State, function: str) -> str:
    for form in RECORDING_FORMS[function]:
        if (extension := CALLS[form].extension) and state.limits.offers(extension):
            return form
    raise Unsupported(f"this version of command buffers cannot record {function}")


def record(state: State, op: Command) -> None:
    buffer = changeable(state, op.queue)
    if not op.recordable or op.flush:
        raise Undefined(f"a command buffer takes no {'flush' if op.recordable else op.keyword}", "")
    if buffer.is_final:
        raise Undefined(f"{buffer.name} has been finalized", RULE)
    if (index := len(buffer.commands)) == _MOST_COMMANDS:
        raise Unsupported(f"a command buffer holds at most {_MOST_COMMANDS} commands")
    if op.event:
        state.require_new(op.event)
    kernel = state.get(op.kernel, KernelObject) if isinstance(op, Launch) else None
    if kernel and isinstance(kernel.kernel, OwnKernel):
        raise Unsupported("the model records no kernel of your own")
    command = op.but(queue=buffer.queue, wait=(), event=None)
    tap, accesses = rehearse(scratch_copy(state), command)
    form, recorded = (
        form_of(state, tap.function),
        Recorded(command, _closure(state, buffer, op), accesses, op.event),
    )
    require_synchronized(state, recorded, buffer.commands)

    buffer.holds |= {*command.used(), *(name for name, _ in accesses), *(held_by(kernel) if kernel else ())}
    if kernel:  # what is set on the kernel from here on does not reach this launch
        copied = state.add(kernel.twin_named(f"{buffer.name}.kernel{index}"))
        copied.references = 0
        recorded = structs.replace(recorded, command=command.but(kernel=copied.name))
    buffer.commands += (recorded,)
    if isinstance(op, Barrier) or not state.get(buffer.queue, QueueObject).properties & cl.OUT_OF_ORDER:
        buffer.fence = recorded.closure
    if op.event:
        state.add(SyncPointObject(name=op.event, buffer=buffer.name, index=index))
    _lower(state, buffer, op, form, tap)


def arguments_of(form: str, function: str, enqueued: Sequence[Any]) -> tuple[Any, ...]:
    """Those between the command buffer and the sync points, given the ones of the enqueued command."""
    pairs = zip(CALLS[function].params[1:], enqueued, strict=False)
    properties = [None] * (CALLS[form].params[2][0] == "properties")
    return None, *properties, *(value for param, value in pairs if param != ("enum", "bool"))


def _lower(state: State, buffer: CommandBufferObject, op: Command, form: str, tap: Tap) -> None:
    handle = (
        handle_of(op.event) if op.event and isinstance(op, Launch) and buffer.flags & cl.MUTABLE else None
    )
    operands = arguments_of(form, tap.function, tap.args)
    state.script.call(form, buffer.name, *operands, len(op.wait), op.wait, op.event, handle)
