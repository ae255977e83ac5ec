"""Calls that break exactly one rule, for which the specification gives an error code."""

from typing import Annotated, Any

from clfuzz.api import constants as cl
from clfuzz.api.calls import CALLS
from clfuzz.api.steps import CONTEXT
from clfuzz.model import ordering
from clfuzz.model.errors import Unsupported
from clfuzz.model.objects import BufferObject, KernelObject, MemoryObject, Object
from clfuzz.model.state import State
from clfuzz.ops import recording
from clfuzz.ops.base import Draft, Op
from clfuzz.ops.buffers import some_buffer
from clfuzz.ops.fields import Name, Size, WordCodec
from clfuzz.ops.invalid.commands import COMMAND_RULES
from clfuzz.ops.invalid.memory import MEMORY_RULES
from clfuzz.ops.invalid.objects import OBJECT_RULES
from clfuzz.ops.invalid.props import props_for
from clfuzz.ops.invalid.rule import Rule, Scene

RULES = MEMORY_RULES | COMMAND_RULES | OBJECT_RULES
_KINDS = tuple({rule.kind for rule in RULES.values()} - {BufferObject})
_MAX_EXCESS = 4096
_MAX_SIZE = 1 << 20


def _function(state: State, rule: Rule) -> str:
    """Raises Rejected if this device has no such call, or need not refuse it."""
    function = recording.form_of(state, rule.function) if rule.recorded else rule.function
    state.require_version(max(CALLS[function].since, 12), function)
    if rule.code == "INVALID_CONTEXT":  # earlier editions do not list it for every command
        state.require_version(30, "a call across contexts")
    if function == "clCreateSubDevices" and state.context != CONTEXT:
        raise Unsupported("only the first context's device is known to split")
    if not rule.suits(state.limits):
        raise Unsupported(f"this device need not take {function}")
    return function


def _arguments(rule: Rule, function: str, scene: Scene) -> tuple[Any, ...]:
    args, signature = rule.args(scene), CALLS[function]
    if how := rule.recorded:
        operands = recording.arguments_of(function, rule.function, args)
        return how.buffer, *operands, how.count, how.points, None, how.handle
    if signature.command and signature.params[0][0] == "handle":
        return (
            rule.queue,
            *args,
            len(rule.waits) or int(rule.code == "INVALID_EVENT_WAIT_LIST"),
            rule.waits,
            None,
        )
    return args


class Invalid(Op, frozen=True):
    """A call that breaks one rule, `by` so much, as in `invalid read_past_end a`. It must give that rule's error
    and change no memory; another error that the specification allows gives no verdict. The rules are in
    `clfuzz/ops/invalid/`.
    """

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
        function = _function(state, rule)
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
        args = _arguments(rule, function, Scene(item, self.by, host, state.limits.base_align))
        with props_for(script, args):
            script.call(function, *args, expect=cl.ERROR[rule.code])
            if rule.also:
                script.excuse_last(function, cl.ERROR[rule.also])
        script.steps.append(script.free(host))

    @classmethod
    def draw(cls, draft: Draft) -> None:
        choices = draft.choices
        item = choices.pick([item for item in draft.state.live(Object) if item.name.isidentifier()])
        if not isinstance(item, _KINDS):
            item = some_buffer(draft)
        kind, limits = type(item), draft.state.limits
        if names := [
            name
            for name, rule in RULES.items()
            if rule.kind is kind and rule.when(item) and rule.suits(limits)
        ]:
            draft.add(cls(choices.pick(names), item.name, choices.edgy(1, _MAX_EXCESS)))
