"""Sub-devices, further contexts, and the settings that a driver starts with."""

from typing import Annotated

from msgspec import structs

from clfuzz.api import constants as cl
from clfuzz.api.settings import SETTINGS, limits_with, variable_of
from clfuzz.api.steps import CONTEXT, DEVICES, QUEUE, Alias, Loop
from clfuzz.kernels.compiled import Compile
from clfuzz.model.errors import HeldBack, Undefined, Unsupported
from clfuzz.model.objects import ContextObject, Object, PartitionObject, QueueObject
from clfuzz.model.state import State
from clfuzz.ops.base import Draft, Op
from clfuzz.ops.fields import Name, NameOrNone, Natural, NewName, NumbersCodec, Switch, Text
from clfuzz.ops.lifetime import OnDestroy, Release, Retain
from clfuzz.ops.ordering import Queue

RULE = "Contexts"
_MOST_CONTEXTS, _MOST_PARTS = 8, 256
Numbers = Annotated[tuple[Natural, ...], NumbersCodec(None, telling=False)]


def _first_context(state: State) -> ContextObject:
    """It becomes an object once there is another, and its handles get names that no other takes over."""
    if CONTEXT not in state.shared:
        aliases = {name: f"first.{name}" for name in (CONTEXT, QUEUE, *DEVICES[: state.limits.devices])}
        state.script.steps.append(Alias({own: name for name, own in aliases.items()}))
        first = ContextObject(name=CONTEXT, aliases=aliases, limits=state.limits, objects=state.objects)
        state.shared = {CONTEXT: first} | state.shared
        if state.crew:
            state.crew.old_names |= {CONTEXT}
    return state.get(CONTEXT, ContextObject)


def _require_free_to_switch(state: State) -> None:
    if state.order.unset:
        raise HeldBack("complete every user event before another context is used", "")


class Partition(Op, frozen=True):
    """clCreateSubDevices, with a number of compute units for each; or with `equally=yes`, as many as fit of one
    size.
    """

    keyword = "partition"
    section = "Partitioning a Device"
    letter = "d"
    family = "devices"
    weight = 0  # it is drawn with a context
    needs_context = False

    name: NewName
    units: Numbers = (1,)
    equally: Switch = False

    def apply(self, state: State) -> None:
        state.require_new(self.name)
        limits, way = state.limits, cl.EQUALLY if self.equally else cl.BY_COUNTS
        if not self.units or 0 in self.units or (self.equally and len(self.units) > 1):
            raise Undefined(
                "a sub-device has at least one unit, and equal ones take one number", self.section
            )
        units = self.units * (limits.compute_units // self.units[0] if self.equally else 1)
        if (
            way not in limits.partitions
            or not 0 < len(units) <= min(limits.max_parts, _MOST_PARTS)
            or sum(units) > limits.compute_units
        ):
            raise Unsupported("this device cannot be partitioned so")
        root = _first_context(state).aliases[DEVICES[0]]
        state.shared[self.name] = parts = PartitionObject(name=self.name, units=units)
        state.script.call("clCreateSubDevices", root, (way, *self.units), len(units), parts.handles)
        state.script.excuse_last("clCreateSubDevices", cl.ERROR["DEVICE_PARTITION_FAILED"])


class Context(Op, frozen=True):
    """clCreateContext on one or two devices, by their index in a partition or in the first context. It is in use
    from here on. After its `release`, its objects go on working.
    """

    keyword = "context"
    section = RULE
    letter = "x"
    family = "devices"
    needs_context = False
    thread_safe = True

    name: NewName
    partition: NameOrNone = None
    devices: Numbers = (0,)

    def apply(self, state: State) -> None:
        state.require_new(self.name)
        _require_free_to_switch(state)
        limits = state.get(CONTEXT, ContextObject).limits if state.shared else state.limits
        parts = state.get(self.partition, PartitionObject).handles if self.partition else ()
        count = len(self.devices)
        if (
            not 0 < count <= len(DEVICES)
            or len(set(self.devices)) < count
            or len(state.contexts()) > _MOST_CONTEXTS
        ):
            raise Unsupported(f"a program makes up to {_MOST_CONTEXTS} contexts, of one or two devices each")
        if max(self.devices) >= (len(parts) or limits.devices):
            raise Unsupported(f"there is no device {max(self.devices)}")

        roots, queue = _first_context(state).aliases, f"{self.name}.{QUEUE}"
        handles = tuple(parts[index] if parts else roots[DEVICES[index]] for index in self.devices)
        state.shared[self.name] = ContextObject(
            name=self.name,
            aliases={CONTEXT: self.name, QUEUE: queue} | dict(zip(DEVICES, handles, strict=False)),
            limits=structs.replace(limits, devices=count),
            objects={QUEUE: QueueObject(name=QUEUE)},
            partition=self.partition,
        )
        state.script.call("clCreateContext", None, count, handles, result=self.name)
        state.script.call("clCreateCommandQueue", self.name, handles[0], 0, result=queue)
        state.enter(self.name)

    def traits(self) -> set[str]:
        return super().traits() | ({"two devices"} if len(self.devices) > 1 else set())

    @classmethod
    def draw(cls, draft: Draft) -> None:
        choices, state, name = draft.choices, draft.state, draft.new_name("x")
        if len(state.contexts()) > 2 or not (state.limits.is_cpu or choices.one_in(50)):  # a GPU's takes long
            return
        parts = _some_partition(draft) if state.limits.max_parts and choices.below(2) else None
        there_are = len(parts.units) if parts else state.limits.devices
        devices = {choices.below(there_are): None for _ in range(choices.pick((1, 3, 4)))}
        draft.add(cls(name, parts.name if parts else None, tuple(devices)[: len(DEVICES)]))
        if choices.one_in(3):
            draft.keep([choices.pick((OnDestroy(name), Retain(name), Retain(parts.name if parts else name)))])
        if len(devices) > 1:
            draft.keep([Queue(draft.new_name("q"), device=1)])
        for _ in range(choices.between(2, 10)):  # a context costs as much as dozens of operations
            draft.draw()
        if choices.one_in(3):
            draft.keep([Release(each) for each in (name, *([parts.name] if parts else ()))])


def _some_partition(draft: Draft) -> PartitionObject:
    choices, state, name = draft.choices, draft.state, draft.new_name("d")
    if (found := [each for each in state.shared.values() if type(each) is PartitionObject]) and choices.below(
        2
    ):
        return choices.pick(found)
    most = max(state.limits.compute_units // 2, 1)
    if choices.below(2):
        draft.add(Partition(name, (choices.edgy(1, most),), equally=True))
    else:
        draft.add(Partition(name, tuple(choices.edgy(1, most) for _ in range(choices.between(1, 2)))))
    return state.get(name, PartitionObject)


class Use(Op, frozen=True):
    """Goes on in that context, by default the first."""

    keyword = "use"
    section = RULE
    family = "devices"
    weight = 3
    bare = 1
    routine = True
    needs_context = False
    thread_safe = True

    context: Name = CONTEXT

    def apply(self, state: State) -> None:
        if self.context != state.context:
            if not isinstance(state.shared.get(self.context), ContextObject):
                raise Undefined(f"{state.get(self.context, Object).name} is no context", "")
            _require_free_to_switch(state)
            state.enter(self.context)

    @classmethod
    def draw(cls, draft: Draft) -> None:
        if others := [each.name for each in draft.state.contexts() if each.name != draft.state.context]:
            draft.add(cls(draft.choices.pick(others)))


class Setting(Op, frozen=True):
    """A variable that the driver starts with, as in `setting "POCL_WORK_GROUP_METHOD=cbs"`. It comes before all
    calls. Only those in `clfuzz/api/settings.py` are applied, on their own driver, and unless the environment sets
    them already.
    """

    keyword = "setting"
    family = "devices"
    serves_every_family = True
    weight = 0  # a campaign begins all programs with some, for a while
    bare = 1

    assignment: Text

    def compiles(self, state: State) -> Compile:
        return Compile()  # so that no small program takes it over from a parent, at the cost of a new worker

    def apply(self, state: State) -> None:
        script, variable = state.script, variable_of(self.assignment)
        if self.assignment in script.settings:
            return
        if self.assignment not in SETTINGS:
            raise Unsupported(f"clfuzz applies only these settings: {'; '.join(SETTINGS)}")
        if variable not in state.limits.variables:
            raise Unsupported(f"this device has no {variable}, or its environment sets that already")
        if variable in map(variable_of, script.settings) or any(
            type(step) is not Loop for step in script.steps
        ):
            raise Undefined("settings come before all calls, and set each variable once", "")
        script.settings = tuple(sorted((*script.settings, self.assignment)))
        state.limits = limits_with([self.assignment], state.limits)

    def traits(self) -> set[str]:
        return {self.assignment}
