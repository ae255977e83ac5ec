"""Retaining and releasing, and the callbacks that say when something is over."""

from typing import Annotated

import numpy as np

from clfuzz.api import constants as cl
from clfuzz.api.steps import CONTEXT, QUEUE, Count
from clfuzz.choices import Choices
from clfuzz.model.cleanup import farewell
from clfuzz.model.errors import HeldBack, StillMapped, Undefined, Unsupported
from clfuzz.model.objects import (
    AllocationObject,
    BufferObject,
    ContextObject,
    EventObject,
    ImageObject,
    MemoryObject,
    Object,
    PartitionObject,
    QueueObject,
)
from clfuzz.model.state import State
from clfuzz.ops.base import Draft, Op
from clfuzz.ops.buffers import some_buffer
from clfuzz.ops.fields import ConstantCodec, Name, Natural

RULE = "Retaining and Releasing Memory Objects"
_NEVER = np.zeros(1, np.uint8)


def _counted(state: State, name: str) -> Object:
    item = state.get(name, Object)
    if not item.api_name or name in (QUEUE, CONTEXT):
        raise Undefined(f"the program holds no reference to the {item.noun} {name}", RULE)
    if name in state.outer:
        raise Unsupported(f"a repeat cannot change the references to {name}, which was made outside it")
    return item


def _in_use(state: State, memory: MemoryObject) -> bool:
    """It may be, while any command on its family is pending."""
    return memory.references > 0 or any(access[-1] & ~state.order.done for access in memory.storage.accesses)


def pick_by_kind(choices: Choices, items: list[Object]) -> Object:
    """Each kind is as likely as any other, or a program's one sampler would be lost among its buffers."""
    kind = choices.pick(list(dict.fromkeys(map(type, items))))
    return choices.pick([item for item in items if type(item) is kind])


def _draw_counted(draft: Draft) -> str:
    items = [item for item in draft.state.live(Object) if item.api_name and item.name.isidentifier()][1:]
    if subject := draft.subject_among(items):
        return subject.name
    if draft.choices.below(2):
        items = [item for item in items if isinstance(item, MemoryObject)]
    return (pick_by_kind(draft.choices, items) if items else some_buffer(draft)).name


class Retain(Op, frozen=True):
    """clRetain… of a memory object, pipe, table, queue, event, kernel, program, sampler, command buffer, context or
    partition.
    """

    keyword = "retain"
    section = RULE
    family = "buffers"
    weight = 1
    bare = 1
    thread_safe = True
    needs_context = False

    item: Name

    def apply(self, state: State) -> None:
        item = _counted(state, self.item)
        item.references += 1
        for handle in item.handles:
            state.script.call(f"clRetain{item.api_name}", handle)

    @classmethod
    def draw(cls, draft: Draft) -> None:
        draft.add(cls(_draw_counted(draft)))


class Release(Op, frozen=True):
    """clRelease… of the same. Work may be pending, and a parent may go before its sub-buffer."""

    keyword = "release"
    section = RULE
    family = "buffers"
    bare = 1
    needs_context = False

    item: Name

    def apply(self, state: State) -> None:
        item = _counted(state, self.item)
        last = item.references == 1
        if not isinstance(item, EventObject):
            state.order.require_not_holding()
        elif last and item.bit & state.order.unset:
            raise HeldBack(f"the user event {self.item} could never be completed")
        if last:
            state.require_unrecorded(self.item)
        if last and isinstance(item, MemoryObject):
            self._part_with_memory(state, item)
        if last and isinstance(item, QueueObject):
            self._part_with_queue(state, item)
        if last and isinstance(item, ContextObject | PartitionObject):
            self._require_dispensable(state, item)
        item.references -= 1
        for handle in item.handles:
            state.script.call(f"clRelease{item.api_name}", handle)

    @staticmethod
    def _require_dispensable(state: State, item: ContextObject | PartitionObject) -> None:
        state.require_one_thread(f"the last release of a {item.noun}")
        for context in state.contexts():
            if context is item and any(
                isinstance(each, AllocationObject) for each in context.objects.values()
            ):
                raise Unsupported(f"{item.name} is needed to free its allocations")
            # A queue keeps its device alive. Whether a context does is not said.
            if context.partition == item.name and (context.references or context.limits.devices > 1):
                raise Unsupported(f"the context {context.name} may still need the devices of {item.name}")

    @staticmethod
    def _part_with_memory(state: State, memory: MemoryObject) -> None:
        for mapping in memory.storage.maps:
            if mapping.memory is memory:
                raise StillMapped(
                    f"{memory.name} is released while mapped as {mapping.name}",
                    mapping.name,
                    is_certain=False,
                )
        if type(memory) is BufferObject and memory.addressed:  # no launch keeps it alive by its address
            state.require_idle(memory)
        for image in map(state.objects.get, memory.images):
            if type(image) is ImageObject and image.parent is memory and _in_use(state, image):
                raise Unsupported(f"whether the image {image.name} keeps {memory.name} alive is not said")
        memory.storage.unchecked = True
        state.script.touches.append((state.script.operation, memory))
        for counter in () if state.crew else memory.callbacks:
            what = f"the calls of the destructor callback of {memory.name} before its release"
            state.script.steps.append(Count(counter, False, state.script.expect("state", what, _NEVER)))

    @staticmethod
    def _part_with_queue(state: State, queue: QueueObject) -> None:
        if queue.own & ~state.order.done:
            state.require_version(12, "waiting for the work of a released queue")
            name = farewell(queue)
            state.script.call("clEnqueueMarkerWithWaitList", queue.name, 0, (), name)
            state.add(EventObject(name=name, bit=0, closure=queue.everything, gates=0, queue=queue))
        queue.unflushed = 0

    @classmethod
    def draw(cls, draft: Draft) -> None:
        draft.add(cls(_draw_counted(draft)))


def add_callback(state: State, item: Object) -> str:
    """The name of a counter that the program's end will expect to be 1."""
    if state.outer:
        raise Unsupported("a callback cannot be judged in a repeat that other objects outlive")
    counter = f"{item.name}.calls{len(item.callbacks) or ''}"
    item.callbacks += (counter,)
    return counter


class OnDestroy(Op, frozen=True):
    """clSetMemObjectDestructorCallback, or its like for a context. It must run once, and not before the last
    release.
    """

    keyword = "on_destroy"
    section = RULE
    family = "state"
    bare = 1
    thread_safe = True
    needs_context = False

    memory: Name

    def apply(self, state: State) -> None:
        item = _counted(state, self.memory)
        if isinstance(item, ContextObject):
            state.require_version(30, "clSetContextDestructorCallback")
        else:
            state.get(self.memory, MemoryObject)
        counter = add_callback(state, item)
        state.script.call(f"clSet{item.api_name}DestructorCallback", self.memory, counter, counter)

    @classmethod
    def draw(cls, draft: Draft) -> None:
        live = [item for item in draft.state.live(MemoryObject) if item.api_name]
        draft.add(cls((draft.subject_among(live) or draft.choices.pick(live or [some_buffer(draft)])).name))


class OnStatus(Op, frozen=True):
    """clSetEventCallback for `COMPLETE` (the default), `RUNNING` or `SUBMITTED`. It must run once."""

    keyword = "on_status"
    section = "Event Objects"
    family = "state"
    weight = 3
    bare = 1
    thread_safe = True
    needs_context = False

    event: Name
    status: Annotated[Natural, ConstantCodec("status")] = cl.COMPLETE

    def apply(self, state: State) -> None:
        event = state.get(self.event, EventObject)
        if self.status >= cl.QUEUED:
            raise Undefined("callbacks are for SUBMITTED, RUNNING and COMPLETE", "Event Objects")
        if self.status != cl.COMPLETE:
            state.require_version(12, "a callback for a status other than CL_COMPLETE")
            if event.queue is None:
                raise Unsupported("whether a user event passes through every status is not said")
        counter = add_callback(state, event)
        state.script.call("clSetEventCallback", self.event, self.status, counter, counter)

    @classmethod
    def draw(cls, draft: Draft) -> None:
        if events := draft.state.events():
            status = draft.choices.below(3) if draft.choices.one_in(3) else cl.COMPLETE
            draft.add(cls(draft.choices.pick(events).name, status))
