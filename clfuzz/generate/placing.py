"""Other places for a command among the queues and events, which mostly have all that its own had."""

from collections.abc import Iterator
from contextlib import contextmanager

from clfuzz.api import constants as cl
from clfuzz.generate.builder import Builder
from clfuzz.model.objects import QueueObject
from clfuzz.ops.base import Blocking, Command
from clfuzz.ops.buffers import Buffer
from clfuzz.ops.ordering import Marker, Queue, Status, UserEvent
from clfuzz.ops.transfers import Fill

_LIVE_EVENTS, _MOST_ADDED_WAITS = (1, 1, 2, 4, 4, 16), 5
_PROPERTIES = (0, cl.OUT_OF_ORDER, cl.PROFILING, *[cl.OUT_OF_ORDER | cl.PROFILING] * 2)


def not_blocking(op: Command) -> Command:
    return op.but(blocking=False) if isinstance(op, Blocking) else op


def placed_anew(builder: Builder, op: Command) -> Command:
    """Raises Rejected."""
    choices = builder.choices
    if choices.one_in(3):
        op = op.but(queue=_other_queue(builder, op, choices.pick(_PROPERTIES)))
    if choices.one_in(3):
        op = op.but(wait=tuple(dict.fromkeys((*op.wait, *_some_events(builder)))))
    return op.but(event=None if op.event else builder.new_name("e")) if choices.one_in(4) else op


def placed_in_a_crowd(builder: Builder, op: Command) -> Command:
    """On a queue with every property, and behind many events. Raises Rejected."""
    waits = _events(builder, _LIVE_EVENTS[-1])[-_MOST_ADDED_WAITS:]
    queue = _other_queue(builder, op, _PROPERTIES[-1])
    return op.but(queue=queue, wait=tuple(dict.fromkeys((*op.wait, *waits))))


def add_busy_queue(builder: Builder, queue: str, commands: int) -> None:
    """Nothing waits for them. Raises Rejected."""
    builder.append(buffer := Buffer(builder.new_name("b"), 4 * commands))
    builder.keep([Fill(buffer.name, bytes([each]), 4 * each, 4, queue=queue) for each in range(commands)])


def _other_queue(builder: Builder, op: Command, added: int) -> str:
    state, present = builder.state, builder.state.get(op.queue, QueueObject)
    offered = cl.PROFILING | cl.OUT_OF_ORDER * state.limits.out_of_order
    wanted = present.properties | offered & added
    for queue in op.queues_that_suit(state):
        if queue.properties == wanted and queue is not present:
            return queue.name
    builder.append(made := Queue(builder.new_name("q"), wanted, present.device))
    return made.name


def _events(builder: Builder, least: int) -> list[str]:
    for _ in range(least - len(builder.state.events())):
        builder.add(Marker(event=builder.new_name("e")))
    return [event.name for event in builder.state.events()]


def _some_events(builder: Builder) -> list[str]:
    choices, wanted = builder.choices, builder.choices.pick(_LIVE_EVENTS)
    names = _events(builder, wanted)
    return names[-wanted:][:_MOST_ADDED_WAITS] if choices.below(2) else [choices.pick(names)]


@contextmanager
def held_back(builder: Builder, op: Command) -> Iterator[Command]:
    """Gives the command to add, and then asks whether it has started. Only that shows if it heeds its wait list."""
    builder.append(gate := UserEvent(builder.new_name("u")))
    try:
        yield not_blocking(op.but(wait=(*op.wait, gate.name)))
        if not op.event:
            builder.append(Marker(queue=op.queue, event=builder.new_name("e")))
        builder.draw(Status.draw_for_all_held)
    finally:
        builder.open_gates()
