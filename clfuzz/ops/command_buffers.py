"""Making, finalizing, enqueueing and updating command buffers. recording.py fills them."""

import operator
from collections.abc import Iterator
from contextlib import suppress
from typing import Annotated

from msgspec import structs

from clfuzz.api import constants as cl
from clfuzz.api.extensions import COMMAND_BUFFER, MUTABLE_DISPATCH
from clfuzz.api.steps import QUEUE, Dispatch
from clfuzz.kernels.compiled import Compile
from clfuzz.model.errors import Rejected, Undefined, Unsupported
from clfuzz.model.objects import CommandBufferObject, KernelObject, QueueObject, SvmObject, SyncPointObject
from clfuzz.model.state import State
from clfuzz.model.storage import Region
from clfuzz.ops import draw_launch, recording
from clfuzz.ops.arguments import KEEP, Argument, Arguments, ArgumentsCodec, Bound, bind_all
from clfuzz.ops.base import Command, Draft, Op
from clfuzz.ops.fields import FlagsCodec, Name, Natural, NewName, NumbersCodec
from clfuzz.ops.launch import Launch
from clfuzz.ops.recording import RULE

Sizes = Annotated[tuple[Natural, ...], NumbersCodec(None)]


def _possible_flags(state: State) -> int:
    limits = state.limits
    is_mutable = limits.offers(MUTABLE_DISPATCH)
    has_flag = is_mutable or limits.offers(COMMAND_BUFFER.before((0, 9, 8)))
    return cl.SIMULTANEOUS_USE * (limits.simultaneous_use and has_flag) | cl.MUTABLE * is_mutable


def _can_record_for(state: State, queue: QueueObject) -> bool:
    needed, limits = state.limits.needed_recording_properties, state.limits
    return not queue.properties & ~(limits.recording_properties | needed) and not needed & ~queue.properties


class CommandBuffer(Op, frozen=True):
    """clCreateCommandBufferKHR, for up to 256 commands. Flags: `SIMULTANEOUS_USE_KHR`, `MUTABLE_KHR`."""

    keyword = "command_buffer"
    section = RULE
    letter = "c"
    family = "command_buffers"
    weight = 6
    thread_safe = True
    needs_context = False

    name: NewName
    queue: Name = QUEUE
    flags: Annotated[Natural, FlagsCodec("recording", "COMMAND_BUFFER_")] = 0

    def apply(self, state: State) -> None:
        state.require_new(self.name)
        state.require_extension(COMMAND_BUFFER)
        if self.flags & ~_possible_flags(state) or not _can_record_for(
            state, state.get(self.queue, QueueObject)
        ):
            raise Unsupported("this device has no command buffer with these flags, or for such a queue")
        state.records = True
        buffer = CommandBufferObject(
            name=self.name, queue=self.queue, flags=self.flags, holds=frozenset({self.queue})
        )
        state.add_hidden(state.add(buffer).runs, 1)
        properties = (cl.INFO["COMMAND_BUFFER_FLAGS_KHR"], self.flags, 0) if self.flags else None
        state.script.call("clCreateCommandBufferKHR", 1, (self.queue,), properties, result=self.name)

    @classmethod
    def draw(cls, draft: Draft) -> None:
        choices, state, name = draft.choices, draft.state, draft.new_name("c")
        queues = [each.name for each in state.live(QueueObject) if _can_record_for(state, each)]
        draft.add(cls(name, choices.pick(queues or [QUEUE]), choices.below(4) & _possible_flags(state)))
        for _ in range(choices.pick((1, 1, 2, 3, 5))):
            with suppress(Rejected):
                draft.record(name)
        draft.add(Finalize(name))
        for _ in range(choices.pick((0, 1, 1, 2, 3))):
            draft.add(Enqueue(name))
            if choices.below(2):
                with suppress(Rejected):
                    Update.draw(draft)

    @classmethod
    def draw_of_launches(cls, draft: Draft) -> None:
        """The program's last few, again."""
        launches = [op for op in draft.ops if isinstance(op, Launch)][-3:]
        draft.add(
            cls(name := draft.new_name("c"), flags=draft.choices.below(4) & _possible_flags(draft.state))
        )
        draft.keep([each.but(queue=name, wait=(), event=None, flush=False) for each in launches])
        draft.add(Finalize(name))
        draft.add(Enqueue(name))


class Finalize(Op, frozen=True):
    """clFinalizeCommandBufferKHR."""

    keyword = "finalize"
    section = RULE
    family = "command_buffers"
    weight = 0  # it is drawn with its buffer
    bare = 1
    routine = True

    buffer: Name

    def apply(self, state: State) -> None:
        buffer = recording.changeable(state, self.buffer)
        if buffer.is_final:
            raise Undefined(f"{self.buffer} has been finalized", RULE)
        buffer.is_final = True
        state.script.call("clFinalizeCommandBufferKHR", self.buffer)


def _require_free_for_use(state: State, buffer: CommandBufferObject) -> None:
    if not buffer.is_final:
        raise Undefined(f"{buffer.name} has not been finalized", RULE)
    if not buffer.flags & cl.SIMULTANEOUS_USE:  # earlier versions demand this, and it is valid in all
        state.require_idle(state.hidden(buffer.runs))


class Enqueue(Command, frozen=True):
    """clEnqueueCommandBufferKHR, on its own queue or one with the same device and properties. It must be ordered
    after the last enqueue; without `SIMULTANEOUS_USE_KHR`, the host must have waited for that.
    """

    keyword = "enqueue"
    section = RULE
    family = "command_buffers"
    bare = 1

    buffer: Name

    def takes(self, state: State) -> list[str]:
        return [self.buffer]

    def apply(self, state: State) -> None:
        buffer = state.get(self.buffer, CommandBufferObject)
        own, queue = state.get(buffer.queue, QueueObject), state.get(self.queue, QueueObject)
        if (queue.device, queue.properties) != (own.device, own.properties):
            raise Unsupported(f"{self.queue} is not like {own.name}, for which {self.buffer} was made")
        _require_free_for_use(state, buffer)
        scratch, runs = recording.scratch_copy(state), state.hidden(buffer.runs)
        commands = [
            structs.replace(each, accesses=recording.rehearse(scratch, each.command)[1])
            for each in buffer.commands
        ]
        for index, each in enumerate(commands):  # an update may have brought a race
            recording.require_synchronized(state, each, commands[:index])
        accesses = [(state.hidden(name), writes) for each in commands for name, writes in each.accesses]
        ticket = state.admit(self, [*accesses, (runs, True)], [None] * len(accesses))

        runs.storage.wrote(state.script.operation, Region(0, 1))
        for each in commands:
            recording.play(state, each.command)
        queues = (0, ()) if queue is own else (1, (self.queue,))
        state.enqueue(ticket, "clEnqueueCommandBufferKHR", self.buffer, queues=queues)

    @classmethod
    def draw(cls, draft: Draft) -> None:
        if buffers := [each for each in draft.state.live(CommandBufferObject) if each.is_final]:
            draft.add(cls(draft.choices.pick(buffers).name))
        else:
            CommandBuffer.draw(draft)

    def queues_that_suit(self, state: State) -> list[QueueObject]:
        own = state.get(state.get(self.buffer, CommandBufferObject).queue, QueueObject)
        return [
            each
            for each in state.live(QueueObject)
            if (each.device, each.properties) == (own.device, own.properties)
        ]


def _launch_at(state: State, name: str) -> tuple[CommandBufferObject, int, Launch, KernelObject]:
    point = state.get(name, SyncPointObject)
    buffer = recording.changeable(state, point.buffer)
    launch = buffer.commands[point.index].command
    if not isinstance(launch, Launch) or not buffer.flags & cl.MUTABLE:
        raise Undefined(f"{name} is not the sync point of a launch in a mutable command buffer", RULE)
    kernel = state.objects[launch.kernel]
    assert isinstance(kernel, KernelObject)
    return buffer, point.index, launch, kernel


def _is_uniform(launch: Launch) -> bool:
    return not any(group and size % group for size, group in zip(launch.size, launch.local, strict=False))


class Update(Op, frozen=True):
    """clUpdateMutableCommandsKHR of the launch with that sync point, for later enqueues. The host must have waited
    in the same way. Without a local size, the new size is a multiple of the old.
    """

    keyword = "update"
    section = "Mutable Commands"
    family = "command_buffers"
    weight = 3
    bare = 1

    point: Name
    args: Annotated[Arguments, ArgumentsCodec()] = ()
    size: Sizes = ()
    offset: Sizes = ()
    local: Sizes = ()

    def _of(self, launch: Launch) -> Launch:
        return launch.but(
            size=self.size or launch.size,
            offset=self.offset or launch.offset,
            local=self.local or launch.local,
        )

    def compiles(self, state: State) -> Compile:
        _, _, launch, kernel = _launch_at(state, self.point)
        return Compile(kernel.kernel.key, kernel.options, self._of(launch).geometry())

    def apply(self, state: State) -> None:
        buffer, index, old, kernel = _launch_at(state, self.point)
        new, changes = self._of(old), (self.offset, self.size, self.local, self.args)
        fields = sum(bool(each) << bit for bit, each in enumerate(changes))
        if not fields or fields & ~state.limits.mutable_fields:
            raise Unsupported("an update changes something, and only what the device lets it")
        if len(new.size) != len(old.size) or _is_uniform(new) != _is_uniform(old):
            raise Undefined(
                "an update keeps the dimensions, and whether the groups are uniform", self.section
            )
        if not new.local and any(map(operator.mod, new.size, old.size)):
            raise Unsupported(
                "a driver may keep the local size that it chose, so give one, or a multiple of the size"
            )
        bound = bind_all(state, kernel, self.args) if self.args else {}
        if any(arg.pointer and not isinstance(arg.item, SvmObject) for arg in bound.values()):
            raise Unsupported("an update takes no pointer but one to SVM")
        _require_free_for_use(state, buffer)
        scratch = recording.scratch_copy(state)
        theirs = _launch_at(scratch, self.point)[3]
        theirs.args.update(bind_all(scratch, theirs, self.args) if self.args else {})
        accesses = recording.rehearse(scratch, new)[1]

        kernel.args.update(bound)
        changed = structs.replace(buffer.commands[index], command=new, accesses=accesses)
        buffer.commands = (*buffer.commands[:index], changed, *buffer.commands[index + 1 :])
        buffer.holds |= {*recording.held_by(kernel), *(name for name, _ in accesses)}
        state.script.call(
            "clUpdateMutableCommandsKHR", buffer.name, 1, (0,), self._dispatch(bound, len(new.size))
        )

    def _dispatch(self, bound: dict[int, Bound], dimensions: int) -> Dispatch:
        args = tuple((index, *arg.sized) for index, arg in bound.items() if not arg.pointer)
        svm_args = tuple((index, arg.pointer) for index, arg in bound.items() if arg.pointer)
        return Dispatch(
            recording.handle_of(self.point), args, svm_args, dimensions, self.offset, self.size, self.local
        )

    @classmethod
    def draw(cls, draft: Draft) -> None:
        choices, state, points = draft.choices, draft.state, []
        for point in state.live(SyncPointObject):
            with suppress(Rejected):
                points.append((point.name, *_launch_at(state, point.name)))
        if not points:
            return
        name, buffer, _, launch, kernel = choices.pick(points)
        update, fields = cls(name), choices.between(1, 15) & state.limits.mutable_fields
        room = (launch.size[0] + sum(launch.offset[:1])) * kernel.kernel.params[0].size
        geometry = draw_launch.draw_geometry(draft, kernel, room)
        if fields & cl.MUTABLE_OFFSET:
            update = update.but(offset=tuple(choices.edgy(0, each) for each in launch.geometry().offset))
        if fields & cl.MUTABLE_LOCAL and geometry.local:
            update = update.but(size=geometry.size, local=geometry.local)
        elif fields & cl.MUTABLE_SIZE:
            sides = zip(launch.size, launch.local or launch.size, strict=True)
            update = update.but(
                size=tuple(group * choices.edgy(1, size // group + 1) for size, group in sides)
            )
        if fields & cl.MUTABLE_ARGUMENTS:
            update = update.but(args=tuple(_other_arguments(draft, kernel)))
        draft.add(update)
        draft.add(Enqueue(buffer.name))

    def simpler(self) -> Iterator[Op]:
        for index, arg in enumerate(self.args):
            if arg != KEEP:
                yield self.but(args=(*self.args[:index], KEEP, *self.args[index + 1 :]))


def _other_arguments(draft: Draft, kernel: KernelObject) -> Iterator[Argument]:
    for index, param in enumerate(kernel.kernel.params):
        old = kernel.args[index]
        if draft.choices.below(2):
            yield KEEP
        elif param.space == "global" and old.item:
            yield Argument(
                "object", name=draw_launch.some_memory(draft, param, old.item.size, [old.item]).name
            )
        elif param.space == "local":
            yield Argument("local", old.number + param.size)
        else:
            yield Argument("data", draft.seed()) if param.space == "value" else KEEP
