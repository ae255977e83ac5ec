"""Calls that break exactly one rule, for which the specification gives an error code."""

from typing import Annotated

from clfuzz.api import constants as cl
from clfuzz.api.calls import CALLS
from clfuzz.api.steps import CONTEXT, QUEUE
from clfuzz.model import ordering
from clfuzz.model.errors import Unsupported
from clfuzz.model.objects import EventObject, ImageObject, KernelObject, MemoryObject, Object, SvmObject
from clfuzz.model.state import State
from clfuzz.ops.base import Draft, Op
from clfuzz.ops.buffers import some_buffer
from clfuzz.ops.fields import Name, Size, WordCodec
from clfuzz.ops.invalid_rules import RULES, SPARE, SPARE_SIZE, Scene

_MAX_EXCESS = 4096
_MAX_SIZE = 1 << 20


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
            item.args.clear()  # what a refused value leaves of the earlier one is not said

        script = state.script
        host = script.allocate(size + 2 * _MAX_EXCESS, seed=9)
        args = rule.args(Scene(item, self.by, host, state.limits.base_align))
        if rule.function.startswith("clEnqueue"):
            args = (QUEUE, *args, int(rule.code == "INVALID_EVENT_WAIT_LIST"), (), None)
        if SPARE in args:
            script.call("clCreateBuffer", CONTEXT, 0, SPARE_SIZE, None, result=SPARE)
        script.call(rule.function, *args, expect=cl.ERROR[rule.code])
        if SPARE in args:
            script.call("clReleaseMemObject", SPARE)
        script.steps.append(script.free(host))

    @classmethod
    def draw(cls, draft: Draft) -> None:
        choices = draft.choices
        item = choices.pick([item for item in draft.state.live(Object) if item.name.isidentifier()])
        if not isinstance(item, ImageObject | SvmObject | KernelObject | EventObject):
            item = some_buffer(draft)
        if names := [name for name, rule in RULES.items() if isinstance(item, rule.kind) and rule.when(item)]:
            draft.add(cls(choices.pick(names), item.name, choices.edgy(1, _MAX_EXCESS)))
