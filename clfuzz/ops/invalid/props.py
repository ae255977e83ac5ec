"""Objects that are made for one invalid call, and released after it. A rule asks for one by naming it."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from functools import partial
from typing import Any

from clfuzz.api import constants as cl
from clfuzz.api.steps import CONTEXT, DEVICES, QUEUE
from clfuzz.model.script import Script

SPARE, SPARE_SIZE = "spare.buffer", 256
SPARE_IMAGE, FLOAT_IMAGE = "spare.image", "float.image"
UNBUILT = "unbuilt.program"
OPEN_EVENT, SET_EVENT = "open.event", "set.event"
RECORDING, FINALIZED = "recording.commands", "finalized.commands"
FOREIGN_QUEUE, FOREIGN_EVENT = "foreign.queue", "foreign.event"
PLAIN_FORMAT = cl.GROUPS["order"]["RGBA"], cl.GROUPS["channel"]["UNSIGNED_INT8"]
_FLOAT_FORMAT = cl.GROUPS["order"]["RGBA"], cl.GROUPS["channel"]["FLOAT"]


@contextmanager
def _made(script: Script, name: str, *, kind: str, call: tuple[Any, ...]) -> Iterator[None]:
    script.call(*call, result=name)
    yield
    script.call(f"clRelease{kind}", name)


def _buffer(script: Script, name: str) -> AbstractContextManager[None]:
    return _made(script, name, kind="MemObject", call=("clCreateBuffer", CONTEXT, 0, SPARE_SIZE, None))


def _image(script: Script, name: str) -> AbstractContextManager[None]:
    form, description = (
        _FLOAT_FORMAT if name == FLOAT_IMAGE else PLAIN_FORMAT,
        (cl.IMAGE2D, 4, 4, 0, 0, 0, 0, None),
    )
    return _made(script, name, kind="MemObject", call=("clCreateImage", CONTEXT, 0, form, description, None))


def _queue(script: Script, name: str, context: str) -> AbstractContextManager[None]:
    return _made(script, name, kind="CommandQueue", call=("clCreateCommandQueue", context, DEVICES[0], 0))


@contextmanager
def _event(script: Script, name: str, context: str = CONTEXT) -> Iterator[None]:
    with _made(script, name, kind="Event", call=("clCreateUserEvent", context)):
        if name != OPEN_EVENT:
            script.call("clSetUserEventStatus", name, cl.COMPLETE)
        yield


@contextmanager
def _commands(script: Script, name: str) -> Iterator[None]:
    with _made(script, name, kind="CommandBufferKHR", call=("clCreateCommandBufferKHR", 1, (QUEUE,), None)):
        if name == FINALIZED:
            script.call("clFinalizeCommandBufferKHR", name)
        yield


@contextmanager
def _foreign(make: Callable[..., AbstractContextManager[None]], script: Script, name: str) -> Iterator[None]:
    context = "foreign.context"
    with (
        _made(script, context, kind="Context", call=("clCreateContext", None, 1, DEVICES[:1])),
        make(script, name, context),
    ):
        yield


_PROPS: dict[str, Callable[[Script, str], AbstractContextManager[None]]] = {
    SPARE: _buffer,
    SPARE_IMAGE: _image,
    FLOAT_IMAGE: _image,
    UNBUILT: partial(
        _made, kind="Program", call=("clCreateProgramWithSource", CONTEXT, 1, "kernel void f() {}")
    ),
    OPEN_EVENT: _event,
    SET_EVENT: _event,
    RECORDING: _commands,
    FINALIZED: _commands,
    FOREIGN_QUEUE: partial(_foreign, _queue),
    FOREIGN_EVENT: partial(_foreign, _event),
}


def _names_in(value: Any) -> Iterator[str]:
    if isinstance(value, tuple):
        for each in value:
            yield from _names_in(each)
    elif value in _PROPS:
        yield value


@contextmanager
def props_for(script: Script, args: tuple[Any, ...]) -> Iterator[None]:
    with ExitStack() as stack:
        for name in dict.fromkeys(_names_in(args)):
            stack.enter_context(_PROPS[name](script, name))
        yield
