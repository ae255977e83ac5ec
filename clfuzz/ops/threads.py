"""Host threads, and what they may share.

The rules of ordering keep their commands apart. What the host does to an object itself, such as setting an argument
or giving up the last reference, takes that object: no other thread may use it.
"""

from collections.abc import Iterator
from contextlib import suppress

from clfuzz.api import constants as cl
from clfuzz.api.steps import Pause, Start, Together
from clfuzz.choices import Choices
from clfuzz.kernels.compiled import Compile
from clfuzz.kernels.own.kernel import OwnKernel
from clfuzz.model import threads
from clfuzz.model.crew import Crew
from clfuzz.model.errors import HeldBack, Rejected, Unawaited, Undefined, Unsupported
from clfuzz.model.objects import (
    CommandBufferObject,
    GatewayObject,
    ImageObject,
    KernelObject,
    Mapping,
    MemoryObject,
    QueueObject,
)
from clfuzz.model.state import State
from clfuzz.ops.base import Command, Draft, Op
from clfuzz.ops.buffers import Buffer, SubBuffer
from clfuzz.ops.fields import Size, Switch
from clfuzz.ops.lifetime import Release, Retain
from clfuzz.ops.ordering import Complete, Queue, UserEvent

RULE = "Multiple Host Threads"
MOST_THREADS = 8  # as in api/together.h
_MOST_DELAY = 1_000_000  # microseconds


def _require_threads(state: State, count: int) -> None:
    if not state.limits.has_threads:
        raise Unsupported("threads need a C compiler: install gcc or clang")
    if not 0 < count <= MOST_THREADS:
        raise Unsupported(f"1 to {MOST_THREADS} threads run at once")


def _bytes_key(state: State, memory: MemoryObject) -> str:
    family = (each for each in state.objects.values() if getattr(each, "storage", None) is memory.storage)
    return f"the bytes of {next(family).name}"


def _reach(state: State, name: str) -> Iterator[str]:
    """The keys of all that an operation uses in naming this."""
    yield name
    further: list[str] = []
    match item := state.objects.get(name):
        case MemoryObject():
            yield _bytes_key(state, item)
            further = [item.parent.name] if isinstance(item, ImageObject) and item.parent else []
        case Mapping():
            further = [item.memory.name]
        case GatewayObject():
            further = [target for target, _ in item.reaches]
        case CommandBufferObject():
            further = list(item.holds)
        case KernelObject():
            if item.indirect or isinstance(item.kernel, OwnKernel):
                raise Unsupported(f"what {name} reaches cannot be judged in a thread")
            further = [arg.item.name for arg in item.args.values() if arg.item]
            further += [each.name for each in item.declared]
    for other in further:
        yield from _reach(state, other)


def _taken(op: Op, state: State, crew: Crew) -> Iterator[str]:
    if isinstance(op, Release):
        if _gives_up_the_last(op, state, crew):
            yield op.item
        return
    for name in op.takes(state):
        yield name
        item = state.objects.get(name)
        memory = item.memory if isinstance(item, Mapping) and item.writes else item
        if isinstance(memory, MemoryObject):
            yield _bytes_key(state, memory)


def _gives_up_the_last(op: Release, state: State, crew: Crew) -> bool:
    """Of the references that there were at the start. Those that other threads take may come too late."""
    if not (item := state.anywhere(op.item)) or crew.retained.get((op.item, crew.thread)):
        return False
    is_last = (
        item.references - sum(count for (name, _), count in crew.retained.items() if name == op.item) == 1
    )
    if is_last and isinstance(item, QueueObject) and op.item in crew.old_names:
        raise Unsupported(f"any thread may have to flush {op.item}, so none can release it")
    return is_last


def perform_in_thread(op: Op, state: State, crew: Crew) -> None:
    if isinstance(op, Thread | Join):
        op.apply(state)
        return
    if state.order.unset and not isinstance(op, Complete):
        raise HeldBack("while a user event is not complete, a thread does nothing but complete it", "")
    if name := next((name for name in op.used() if name in crew.hidden), None):
        raise Undefined(f"{name} is made by another thread, perhaps later", RULE)
    used = {key for name in (state.context, *op.used()) for key in _reach(state, name)}
    taken, others = set(_taken(op, state, crew)), ~crew.thread
    for key in sorted(used):
        if (crew.users if key in taken else crew.takers).get(key, 0) & others:
            raise Undefined(f"one thread changes or gives up {key} while another uses it", RULE)
    op.apply(state)

    for keys, threads_by_key in ((used, crew.users), (taken, crew.takers)):
        threads_by_key.update({key: threads_by_key.get(key, 0) | crew.thread for key in keys})
    if isinstance(op, Retain | Release):
        own = op.item, crew.thread
        if (count := crew.retained.get(own, 0) + (1 if isinstance(op, Retain) else -1)) < 0:
            crew.users[op.item] &= others  # it held a reference of its own all along
        crew.retained[own] = max(count, 0)


class Thread(Op, frozen=True):
    """The lines up to the next `thread` or `join` run on a host thread, after so many microseconds. There are at
    most 8 at once.
    """

    keyword = "thread"
    section = RULE
    family = "threads"
    weight = 5
    needs_context = False

    delay: Size = 0

    def apply(self, state: State) -> None:
        _require_threads(state, len(state.crew.first_steps) + 1 if state.crew else 1)
        if self.delay > _MOST_DELAY:
            raise Unsupported(f"a delay is at most {_MOST_DELAY} microseconds")
        if state.crew and state.order.unset:
            raise HeldBack("the first thread completes every user event", "")
        for mapping in (
            each for _, each in state.everything() if isinstance(each, Mapping) and not state.crew
        ):
            if mapping.references and not mapping.command & state.order.done:
                raise Unawaited(f"nothing has waited for the map {mapping.name} to end", mapping.command)
        threads.begin_thread(state)
        state.script.steps += [Pause(self.delay)] * bool(self.delay)

    @classmethod
    def draw(cls, draft: Draft) -> None:
        if draft.state.crew:
            return
        choices, count = draft.choices, draft.choices.pick((2, 2, 2, 3, 4))
        for _ in range(
            choices.pick((0, 0, 2, 3))
        ):  # parts of one buffer, which threads can write side by side
            draft.draw(SubBuffer.draw)
        if choices.one_in(4):
            _hold_work_back(draft)
        try:
            if gates := [each.name for each in draft.state.events() if each.bit & draft.state.order.unset]:
                draft.add(cls(choices.pick((0, 100, 2000))))
                draft.keep([Complete(name) for name in gates])
                count -= 1
            cls._draw_bodies(draft, count)
        finally:
            draft.keep([Join()] * bool(draft.state.crew))

    @classmethod
    def _draw_bodies(cls, draft: Draft, count: int) -> None:
        """Half of the time, all do the same: calls that take the same path are the likeliest to meet."""
        choices, are_alike, body = draft.choices, draft.choices.below(2), list[Op]()
        for _ in range(count):
            draft.add(cls())
            if are_alike and body:
                names = {name: draft.new_name(name[0]) for op in body for name in op.defined()}
                draft.keep([op.renamed(names) for op in body])
                continue
            first = len(draft.ops)
            for draw in (Buffer.draw, Queue.draw):
                if choices.below(2):
                    draft.draw(draw)
            for _ in range(choices.between(1, 5)):
                draft.draw()
            body = draft.ops[first:]


def _hold_work_back(draft: Draft) -> None:
    """Have the latest command done again, once another thread lets it."""
    if command := next(
        (op for op in reversed(draft.ops) if isinstance(op, Command) and not op.defined()), None
    ):
        with suppress(Rejected):
            draft.add(gate := UserEvent(draft.new_name("u")))
            draft.keep([command.but(wait=(gate.name,))])


class Join(Op, frozen=True):
    """Waits for the threads."""

    keyword = "join"
    section = RULE
    family = "threads"
    weight = 0
    routine = True
    needs_context = False

    def apply(self, state: State) -> None:
        if not state.crew:
            raise Undefined("there is no thread to join", "")
        threads.join(state)


class ColdStart(Op, frozen=True):
    """So many threads make a new process's first clGetDeviceIDs at once. With `contexts=yes`, each then makes and
    releases a context. It comes before all calls, on a CPU device.
    """

    keyword = "cold_start"
    section = RULE
    family = "threads"
    weight = 0  # it takes a new worker, so it has a source of its own

    threads: Size = 2
    contexts: Switch = False

    def compiles(self, state: State) -> Compile:
        return Compile()

    def apply(self, state: State) -> None:
        _require_threads(state, self.threads)
        script = state.script
        if script.steps or not state.limits.is_cpu:
            raise Unsupported("a cold start comes before all calls, and is for a CPU device")
        script.starts_cold = True
        script.call("clGetPlatformIDs", 1, "start.platform")
        script.steps.append(Together((1 + 2 * self.contexts,) * self.threads))
        for index in range(self.threads):
            device, context = f"start.device{index}", f"start.context{index}"
            script.call("clGetDeviceIDs", "start.platform", cl.CPU, 1, device)
            if self.contexts:
                script.call("clCreateContext", None, 1, (device,), result=context)
                script.call("clReleaseContext", context)
        script.steps.append(Start())

    @classmethod
    def some(cls, choices: Choices) -> "ColdStart":
        return cls(choices.between(2, 6), choices.one_in(2))
