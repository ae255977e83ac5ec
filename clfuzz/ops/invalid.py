"""Calls that break exactly one rule, for which the specification gives an error code."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from typing import Annotated

from clfuzz.api import constants as cl
from clfuzz.api.calls import CALLS
from clfuzz.api.steps import CONTEXT, DEVICES
from clfuzz.model import ordering
from clfuzz.model.errors import Unsupported
from clfuzz.model.objects import (
    EventObject,
    ImageObject,
    KernelObject,
    MemoryObject,
    Object,
    SamplerObject,
    SvmObject,
)
from clfuzz.model.script import Script
from clfuzz.model.state import State
from clfuzz.ops.base import Draft, Op
from clfuzz.ops.buffers import some_buffer
from clfuzz.ops.fields import Name, Size, WordCodec
from clfuzz.ops.invalid_objects import FOREIGN_EVENT, FOREIGN_QUEUE, RULES
from clfuzz.ops.invalid_rules import SPARE, SPARE_SIZE, Scene

_MAX_EXCESS = 4096
_MAX_SIZE = 1 << 20


@contextmanager
def _foreign_objects(script: Script) -> Iterator[None]:
    context = "foreign.context"
    script.call("clCreateContext", None, 1, DEVICES[:1], result=context)
    script.call("clCreateCommandQueue", context, DEVICES[0], 0, result=FOREIGN_QUEUE)
    script.call("clCreateUserEvent", context, result=FOREIGN_EVENT)
    script.call("clSetUserEventStatus", FOREIGN_EVENT, cl.COMPLETE)
    yield
    script.call("clReleaseEvent", FOREIGN_EVENT)
    script.call("clReleaseCommandQueue", FOREIGN_QUEUE)
    script.call("clReleaseContext", context)


class Invalid(Op, frozen=True):
    """A call that breaks `rule`. It must give that rule's error code, and change no memory."""

    keyword = "invalid"
    family = "invalid"
    weight = 12
    bare = 2

    rule: Annotated[str, WordCodec(*RULES)]
    item: Name
    by: Size = 1

    def apply(self, state: State) -> None:
        state.require_one_thread("an invalid call")
        rule = RULES[self.rule]
        state.require_version(max(CALLS[rule.function].since, 12), self.rule)
        if rule.code == "INVALID_CONTEXT":  # earlier editions do not list it for every command
            state.require_version(30, self.rule)
        item = state.get(self.item, rule.kind)
        size = item.size if isinstance(item, MemoryObject) else 0
        if not rule.when(item) or not 0 < self.by <= _MAX_EXCESS or size > _MAX_SIZE:
            raise Unsupported(f"{self.rule} cannot be the only rule broken with {self.item} and by={self.by}")
        state.order.require_not_holding()
        if isinstance(item, MemoryObject):  # a driver that lets the call through must not race with it
            ordering.require_unmapped(((item, True),))
            ordering.require_ordered(((item, True),), state.order.done)
            item.storage.unchecked = True
        elif isinstance(item, KernelObject) and rule.function == "clSetKernelArg":
            item.may_have_arguments |= bool(item.args)
            item.args.clear()  # what a refused value leaves of the earlier one is not said

        script = state.script
        host = script.allocate(size + 2 * _MAX_EXCESS, seed=9)
        args = rule.args(Scene(item, self.by, host, state.limits.base_align))
        if rule.function.startswith("clEnqueue"):
            count = len(rule.waits) or int(rule.code == "INVALID_EVENT_WAIT_LIST")
            args = (rule.queue, *args, count, rule.waits, None)
        if SPARE in args:
            script.call("clCreateBuffer", CONTEXT, 0, SPARE_SIZE, None, result=SPARE)
        with _foreign_objects(script) if rule.code == "INVALID_CONTEXT" else nullcontext():
            script.call(rule.function, *args, expect=cl.ERROR[rule.code])
        if SPARE in args:
            script.call("clReleaseMemObject", SPARE)
        script.steps.append(script.free(host))

    @classmethod
    def draw(cls, draft: Draft) -> None:
        choices = draft.choices
        item = choices.pick([item for item in draft.state.live(Object) if item.name.isidentifier()])
        if not isinstance(item, ImageObject | SvmObject | KernelObject | EventObject | SamplerObject):
            item = some_buffer(draft)
        if names := [name for name, rule in RULES.items() if isinstance(item, rule.kind) and rule.when(item)]:
            draft.add(cls(choices.pick(names), item.name, choices.edgy(1, _MAX_EXCESS)))
