"""Queues, events and references; and the queries that tell an application more than an answer."""

from clfuzz.api import constants as cl
from clfuzz.ops.lifetime import OnDestroy, Release
from clfuzz.ops.ordering import Barrier, Complete, Finish, Flush, Marker, UserEvent, Wait
from clfuzz.record.functions import KINDS
from clfuzz.record.log import Call, Tag
from clfuzz.record.lowering.scene import NOTHING, Act, Scene, lowers

_IN_THE_MODEL = ("buffer", "image", "event")  # the others last for as long as the program


@lowers("clCreateContext", "clCreateContextFromType")
def _context(scene: Scene, call: Call) -> Act:
    scene.made(call, "context")
    return NOTHING


@lowers("clCreateCommandQueue", "clCreateCommandQueueWithProperties")
def _queue(scene: Scene, call: Call) -> Act:
    listed = scene.log.words(call, "properties")
    flags = dict(zip(listed[::2], listed[1::2], strict=False)).get(
        cl.INFO["QUEUE_PROPERTIES"], call.get("flags")
    )
    scene.add_queue(call, call.result, flags & (cl.OUT_OF_ORDER | cl.PROFILING))
    return NOTHING


@lowers("clFlush", "clFinish")
def _finish(scene: Scene, call: Call) -> Act:
    return Act(((Flush if call.site.function == "clFlush" else Finish)(scene.queue(call)),))


@lowers("clEnqueueMarker", "clEnqueueMarkerWithWaitList")
def _marker(scene: Scene, call: Call) -> Act:
    return Act((Marker(**scene.place(call)),))


@lowers("clEnqueueBarrier", "clEnqueueBarrierWithWaitList", "clEnqueueWaitForEvents")
def _barrier(scene: Scene, call: Call) -> Act:
    return Act((Barrier(**scene.place(call)),))


@lowers("clWaitForEvents")
def _wait(scene: Scene, call: Call) -> Act:
    return Act((Wait(scene.waits(call)),))


@lowers("clCreateUserEvent")
def _user_event(scene: Scene, call: Call) -> Act:
    return Act((UserEvent(scene.made(call, "event")),))


@lowers("clSetUserEventStatus")
def _complete(scene: Scene, call: Call) -> Act:
    ops = (Complete(scene.name(call, call["item"])),)
    return Act(ops, "a user event ends with an error", None) if call["status"] else Act(ops)


@lowers("clSetEventCallback", "clSetMemObjectDestructorCallback")
def _set_callback(scene: Scene, call: Call) -> Act:
    if (handle := scene.handles.peek(call.args[0])) and not call.code:
        handle.has_callback = True
        handle.is_lent |= handle.noun == "event"
    return Act((OnDestroy(handle.name),)) if handle and "memory" in call.function.params else NOTHING


@lowers("callback")
def _callback(scene: Scene, call: Call) -> Act:
    handle = scene.handles.peek(call["item"])
    if not handle or call["status"] != cl.COMPLETE:
        return NOTHING
    return Act((Wait((handle.name,)),))


@lowers(*(f"clGet{kind}Info" for kind in (*KINDS, "Image", "EventProfiling") if kind != "Program"))
def query(scene: Scene, call: Call) -> Act:
    answers = [] if call.code else [int.from_bytes(piece.body, "little") for piece in call.tagged(Tag.ANSWER)]
    for handle in filter(None, map(scene.handles.peek, answers)):
        handle.is_lent = True
    function = call.site.function
    is_status = function == "clGetEventInfo" and call["question"] == cl.INFO["EVENT_COMMAND_EXECUTION_STATUS"]
    is_complete = is_status and any(not answer & 0xFFFFFFFF for answer in answers)
    if is_complete or (function == "clGetEventProfilingInfo" and call.ended and not call.code):
        return Act((Wait((scene.name(call, call["item"]),)),))
    return NOTHING


@lowers(*(f"clRetain{kind}" for kind in KINDS))
def _retain(scene: Scene, call: Call) -> Act:
    if (handle := scene.handles.use(call, call["item"])) and not call.code:
        handle.references += 1
        handle.is_lent |= bool(handle.released)
    return NOTHING


@lowers(*(f"clRelease{kind}" for kind in KINDS))
def _release(scene: Scene, call: Call) -> Act:
    """Only the last one is an operation."""
    handle = scene.handles.use(call, call["item"])
    if not handle or call.code or not scene.handles.release(call, handle):
        return NOTHING
    if handle.noun == "queue":  # most drivers wait here, and applications count on it
        return Act((Finish(handle.about),))
    scene.lent.pop(handle.name, None)
    is_still_needed = handle.noun == "event" and handle.has_callback
    return Act((Release(handle.name),)) if handle.noun in _IN_THE_MODEL and not is_still_needed else NOTHING
