"""How a program, or one round of a repeat, ends: nothing held back, mapped, pending or owned."""

import numpy as np

from clfuzz.api import constants as cl
from clfuzz.api.steps import CONTEXT, QUEUE, Count
from clfuzz.model import threads
from clfuzz.model.objects import (
    CommandBufferObject,
    EventObject,
    Mapping,
    MemoryObject,
    Object,
    QueueObject,
    SvmObject,
    UsmObject,
)
from clfuzz.model.ordering import Ordering, Spans
from clfuzz.model.state import State

_ONCE = np.ones(1, np.uint8)


def complete(state: State, event: EventObject) -> None:
    state.script.call("clSetUserEventStatus", event.name, cl.COMPLETE)
    state.order.open(event.bit)
    for name in state.order.snapshots:
        if isinstance(item := state.objects[name], MemoryObject):
            item.storage.before_hold = None
    state.order.snapshots = []


def settle(state: State) -> None:
    """Let all work end."""
    order = state.order
    if order.unset:
        for event in state.live(EventObject):
            if event.bit & order.unset:
                complete(state, event)
    for item in list(state.objects.values()):
        if isinstance(item, QueueObject):
            if item.references:
                state.finish(item)
            elif (marker := state.objects.get(farewell(item))) and marker.references:
                state.script.call("clWaitForEvents", 1, (marker.name,))
                state.learn_done(item.everything)


def farewell(queue: QueueObject) -> str:
    """The name of the marker by which a released queue's work can still be waited for."""
    return f"{queue.name}.last"


def unmap_call(mapping: Mapping) -> tuple[str, tuple[object, ...]]:
    if isinstance(mapping.memory, SvmObject):
        return "clEnqueueSVMUnmap", (mapping.pointer,)
    return "clEnqueueUnmapMemObject", (mapping.memory.name, mapping.pointer)


def _end_objects(state: State, keep: int) -> list[Object]:
    """Those of the context in use, once its work has ended."""
    script = state.script
    mine = list(state.objects.values())[keep:]
    mappings = [item for item in mine if isinstance(item, Mapping) and item.references]
    for mapping in mappings:
        function, args = unmap_call(mapping)
        script.call(function, QUEUE, *args, 0, (), None)
        mapping.memory.storage.maps.remove(mapping)
    if mappings:
        script.call("clFinish", QUEUE)
    # A command buffer goes before what it uses.
    for item in reversed(
        sorted(mine, key=lambda item: type(item) is CommandBufferObject) if state.records else mine
    ):
        _release(state, item)
        del state.objects[item.name]
    return mine


def _end_other_contexts(state: State) -> list[Object]:
    ended = []
    for context in reversed(state.contexts()):
        settled = context.name == state.context
        state.enter(context.name)
        if not settled:
            settle(state)
        if context.name != CONTEXT:
            ended += _end_objects(state, 0)
    shared = [item for item in state.shared.values() if item.name != CONTEXT]
    for item in reversed(shared):
        _release(state, item)
    state.shared = {}
    return ended + shared


def clean_up(state: State, keep: int = 1) -> None:
    """End everything but the first `keep` objects of the first context, and forget its names."""
    script = state.script
    threads.join(state)
    settle(state)
    ended = _end_other_contexts(state) if state.shared else []
    for item in ended + _end_objects(state, keep):
        for counter in item.callbacks:
            what = f"the calls of the callback on the {item.noun} {item.name}"
            script.steps.append(Count(counter, True, script.expect("state", what, _ONCE)))
    script.steps += state.last_steps
    state.last_steps = []
    if keep == 1:  # nothing is left that remembers a command, so their bits can start again
        state.order, state.spans = Ordering(), Spans()
        state.objects[QUEUE] = QueueObject(name=QUEUE)


def _release(state: State, item: Object) -> None:
    if item.api_name:
        for handle in item.handles * item.references:
            state.script.call(f"clRelease{item.api_name}", handle)
    elif isinstance(item, SvmObject) and (item.references or item.left_to_callback):
        state.script.call("clSVMFree", CONTEXT, (item.name, 0))
    elif isinstance(item, UsmObject) and item.references:
        state.script.call("clMemFreeINTEL", CONTEXT, (item.name, 0))
    item.references = 0
