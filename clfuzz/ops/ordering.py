"""Queues, events and the calls that order work."""

from collections.abc import Iterator
from typing import Annotated

from clfuzz.api import constants as cl
from clfuzz.api.steps import CONTEXT, DEVICES, QUEUE, Pause
from clfuzz.model import cleanup
from clfuzz.model.errors import Undefined, Unsupported
from clfuzz.model.objects import EventObject, QueueObject
from clfuzz.model.state import State, Ticket
from clfuzz.ops.base import Command, Draft, Op
from clfuzz.ops.fields import FlagsCodec, Name, Names, Natural, NewName, Number, Switch
from clfuzz.ops.transfers import Write

RULE = "Event Objects"


def _some_queue(draft: Draft) -> str:
    return draft.choices.pick(draft.state.live(QueueObject)).name


_MOST_WATCHED = 6  # events; a later one mostly waits for these


class Queue(Op, frozen=True):
    """clCreateCommandQueue, or with `modern=yes` clCreateCommandQueueWithProperties. Properties:
    `OUT_OF_ORDER_EXEC_MODE_ENABLE`, `PROFILING_ENABLE`. `device` is 0 or 1.
    """

    keyword = "queue"
    section = "Command-Queues"
    plumbing = True
    letter = "q"
    family = "ordering"

    name: NewName
    properties: Annotated[Natural, FlagsCodec("queue", "QUEUE_")] = 0
    device: Number = 0
    modern: Switch = False

    def apply(self, state: State) -> None:
        state.require_new(self.name)
        if self.device >= state.limits.devices:
            raise Unsupported(f"the context has no device {self.device}")
        if self.properties > 3 or (self.properties & cl.OUT_OF_ORDER and not state.limits.out_of_order):
            raise Unsupported("this device has no such queues")
        if self.modern:
            state.require_version(20, "clCreateCommandQueueWithProperties")
        state.add(QueueObject(name=self.name, device=self.device, properties=self.properties))
        function = "clCreateCommandQueueWithProperties" if self.modern else "clCreateCommandQueue"
        properties = (cl.INFO["QUEUE_PROPERTIES"], self.properties, 0) if self.modern else self.properties
        state.script.call(function, CONTEXT, DEVICES[self.device], properties, result=self.name)

    @classmethod
    def draw(cls, draft: Draft) -> None:
        choices, limits = draft.choices, draft.state.limits
        if len(draft.state.live(QueueObject)) < 4:
            properties = choices.below(1 + limits.out_of_order) | cl.PROFILING * choices.one_in(4)
            modern = limits.version >= 20 and choices.one_in(3)
            draft.add(cls(draft.new_name("q"), properties, choices.below(limits.devices), modern))


class Flush(Op, frozen=True):
    """clFlush."""

    keyword = "flush"
    section = "Flush and Finish"
    plumbing = True
    family = "buffers"
    weight = 1
    bare = 1
    thread_safe = True
    needs_context = False

    queue: Name = QUEUE

    def apply(self, state: State) -> None:
        state.flush(state.get(self.queue, QueueObject))

    @classmethod
    def draw(cls, draft: Draft) -> None:
        draft.add(cls(_some_queue(draft)))


class Finish(Flush, frozen=True):
    """clFinish."""

    keyword = "finish"

    def apply(self, state: State) -> None:
        state.finish(state.get(self.queue, QueueObject))


class Marker(Command, frozen=True):
    """clEnqueueMarkerWithWaitList."""

    keyword = "marker"
    section = "Markers, Barriers and Waiting for Events"
    plumbing = True
    family = "ordering"
    weight = 2

    def apply(self, state: State) -> None:
        state.require_version(12, "clEnqueueMarkerWithWaitList")
        state.enqueue(self.admit(state), "clEnqueueMarkerWithWaitList")

    def admit(self, state: State) -> Ticket:
        ticket = state.admit(self, ())
        if not self.wait:
            ticket.closure |= ticket.queue.everything
        return ticket

    @classmethod
    def draw(cls, draft: Draft) -> None:
        draft.add(cls(event=draft.new_name("e")))


class Barrier(Marker, frozen=True, kw_only=True):
    """clEnqueueBarrierWithWaitList. With `legacy=yes`, clEnqueueBarrier, or for a wait list clEnqueueWaitForEvents."""

    keyword = "barrier"
    recordable = True

    legacy: Switch = False

    def apply(self, state: State) -> None:
        function, tail = "clEnqueueBarrierWithWaitList", 3
        if not self.legacy:
            state.require_version(12, function)
        elif self.event:
            raise Undefined("a legacy barrier has no event", self.section)
        else:
            function, tail = ("clEnqueueWaitForEvents", 2) if self.wait else ("clEnqueueBarrier", 0)
        ticket = self.admit(state)
        ticket.queue.fence |= ticket.closure
        state.enqueue(ticket, function, tail=tail)

    @classmethod
    def draw(cls, draft: Draft) -> None:
        draft.add(cls(legacy=draft.state.limits.version < 12 or draft.choices.one_in(3)))

    def simpler(self) -> Iterator[Op]:
        yield Finish(self.queue)


class Wait(Op, frozen=True):
    """clWaitForEvents on a list."""

    keyword = "wait"
    section = RULE
    plumbing = True
    family = "ordering"
    weight = 3
    bare = 1
    thread_safe = True
    needs_context = False

    events: Names

    def apply(self, state: State) -> None:
        events = [state.get(name, EventObject) for name in self.events]
        if not events:
            raise Undefined("there is no event to wait for", RULE)
        gates = closure = 0
        for event in events:
            gates |= event.gates
            closure |= event.closure
        state.wait_with(gates, "clWaitForEvents", len(events), self.events)
        for event in events:
            state.order.settled |= event.bit
        state.learn_done(closure)

    @classmethod
    def draw(cls, draft: Draft) -> None:
        if events := draft.state.events():
            draft.add(cls(tuple({draft.choices.pick(events).name: None for _ in range(2)})))

    def simpler(self) -> Iterator[Op]:
        yield Finish()


class CompleteWrite(Write, frozen=True):
    """A blocking `write`, after which nothing else need wait for it. That holds from OpenCL 3.0 on.

    It is an operation of its own so that a driver which keeps to the earlier wording fails here alone.
    """

    keyword = "complete_write"
    plumbing = False
    plain_write_of = None
    family = "ordering"
    weight = 1

    def promises_to_wait(self) -> bool:
        return True

    def apply(self, state: State) -> None:
        state.require_version(30, "a blocking write that is complete on return")
        if not self.blocking:
            raise Undefined("only a blocking write is complete on return", self.section)
        self.write(state, is_relied_on=True)

    def simpler(self) -> Iterator[Op]:
        yield Write(self.buffer, self.offset, self.size, self.data, **self.placement())


class UserEvent(Op, frozen=True):
    """clCreateUserEvent."""

    keyword = "user_event"
    section = RULE
    plumbing = True
    letter = "u"
    holds_work_back = True
    family = "ordering"
    weight = 3

    name: NewName

    def apply(self, state: State) -> None:
        state.require_one_thread("a new user event")
        state.require_new(self.name)
        bit = state.order.new_bit()
        state.order.unset |= bit
        state.add(EventObject(name=self.name, bit=bit, closure=bit, gates=bit, queue=None))
        state.script.call("clCreateUserEvent", CONTEXT, result=self.name)

    @classmethod
    def draw(cls, draft: Draft) -> None:
        draft.add(cls(draft.new_name("u")))


class Complete(Op, frozen=True):
    """clSetUserEventStatus with `CL_COMPLETE`."""

    keyword = "complete"
    section = RULE
    plumbing = True
    family = "ordering"
    weight = 2
    bare = 1
    thread_safe = True
    needs_context = False

    event: Name

    def apply(self, state: State) -> None:
        event = state.get(self.event, EventObject)
        if not event.bit & state.order.unset:
            raise Undefined(f"{self.event} is not a user event that is still to be completed", RULE)
        cleanup.complete(state, event)

    @classmethod
    def draw(cls, draft: Draft) -> None:
        if events := [event for event in draft.state.events() if event.bit & draft.state.order.unset]:
            draft.add(cls(draft.choices.pick(events).name))


class Status(Op, frozen=True):
    """Checks that a command which is held back has not started, or that one waited for is complete."""

    keyword = "status"
    section = RULE
    family = "ordering"
    bare = 1
    thread_safe = True
    needs_context = False

    event: Name

    def apply(self, state: State) -> None:
        event, script = state.get(self.event, EventObject), state.script
        what, status, known = f"the status of {self.event}", cl.COMPLETE, 0xFFFFFFFC  # any but an error
        if event.closure & state.order.unset:
            if script.paused_until != len(script.steps):  # once for a run of these
                script.steps.append(Pause(300))  # time enough for work that ignores its wait list to run
            what, status, known = f"{what}, which is held back", cl.SUBMITTED, 0xFFFFFFFE  # or QUEUED
        elif event.bit & state.order.settled:
            what, known = f"{what}, which was waited for", 0xFFFFFFFF
        block = script.allocate(4)
        script.call("clGetEventInfo", self.event, cl.INFO["EVENT_COMMAND_EXECUTION_STATUS"], 4, block, None)
        script.check_value(what, block, status.to_bytes(4, "little"), known.to_bytes(4, "little"))
        script.steps.append(script.free(block))
        script.paused_until = len(script.steps) if status == cl.SUBMITTED else -1

    @classmethod
    def draw(cls, draft: Draft) -> None:
        if events := draft.state.events():
            draft.add(cls(draft.choices.pick(_held_events(draft.state) or events).name))

    @classmethod
    def draw_for_all_held(cls, draft: Draft) -> None:
        """A command that has ignored its wait list may leave no other trace."""
        for event in _held_events(draft.state)[:_MOST_WATCHED]:
            draft.add(cls(event.name))


def _held_events(state: State) -> list[EventObject]:
    return [event for event in state.events() if event.queue and event.closure & state.order.unset]
