"""The state of a program as it goes: its objects, their order, and the script so far."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import Any, Protocol, TypeVar

from clfuzz.api import constants as cl
from clfuzz.api.extensions import Extension
from clfuzz.api.limits import MIB, Limits
from clfuzz.api.steps import CONTEXT, DEVICES, QUEUE, Alias, Call, Step
from clfuzz.model import ordering
from clfuzz.model.crew import Crew
from clfuzz.model.errors import OverBudget, Unawaited, Undefined, Unordered, Unsupported
from clfuzz.model.objects import (
    CommandBufferObject,
    ContextObject,
    EventObject,
    ImageObject,
    MemoryObject,
    Object,
    QueueObject,
)
from clfuzz.model.ordering import Accesses, Ordering
from clfuzz.model.script import Script
from clfuzz.model.storage import Region, Storage

T = TypeVar("T", bound=Object)

NAME = re.compile(r"[a-z][a-z0-9_]{0,31}")
RESERVED = frozenset({CONTEXT, *DEVICES, "null"})
_LIFETIME = "Retaining and Releasing Memory Objects"


class Placement(Protocol):
    """Where a command goes, and what it waits for."""

    @property
    def queue(self) -> str: ...
    @property
    def wait(self) -> tuple[str, ...]: ...
    @property
    def event(self) -> str | None: ...
    @property
    def flush(self) -> bool: ...


class Ticket:
    """A command that `State.admit` has let in, and `State.enqueue` has yet to lower."""

    __slots__ = ("bit", "blocks", "closure", "gates", "placement", "queue")

    def __init__(self, placement: Placement, queue: QueueObject, closure: int, gates: int) -> None:
        self.placement, self.queue, self.closure, self.gates = placement, queue, closure, gates
        self.bit = 0
        self.blocks = False


class Tap:
    """Takes one command in place of a queue, and so learns what it uses and how it would be enqueued."""

    accesses: Accesses = ()
    function = ""
    args: tuple[Any, ...] = ()


class State:
    """Methods that can raise `Rejected` do so before they change anything.

    The generator keeps to a strict reading of the specification. People's programs get the `lenient` one.
    """

    def __init__(self, limits: Limits, *, lenient: bool = False, oracle: Any = None) -> None:
        self.limits, self.lenient = limits, lenient
        self.oracle = oracle  # an ops.own_launch.Oracle, which tells what a program's own kernel does
        self.spans = ordering.Spans()
        self.counters: dict[str, int] = {}  # the rounds of the repeats that are being run, by their names
        self.script = Script()
        self.order = Ordering()
        self.objects: dict[str, Object] = {QUEUE: QueueObject(name=QUEUE)}
        self.pending: list[tuple[int, Sequence[Step]]] = []  # steps that await a command's end, by its bit
        self.last_steps: list[Step] = []  # steps that await the release of everything
        self.footprint = 0  # bytes that the judge, the worker and the driver may be holding
        self.peak = 0
        self.outer: frozenset[str] = frozenset()  # made outside the repeat that is being run
        self.records = False  # it has, or has had, a command buffer
        self.tap: Tap | None = None
        self.context = CONTEXT  # the one in use, to which `objects` and `limits` belong
        self.shared: dict[str, Object] = {}  # what belongs to no context: partitions, and contexts if several
        self.crew: Crew | None = None

    # Names

    def get(self, name: str, kind: type[T]) -> T:
        found = self.objects.get(name)
        if isinstance(found, kind) and found.references:
            return found
        if found is None and (found := self.anywhere(name)):
            if name not in self.shared:
                raise Undefined(f"the {found.noun} {name} belongs to another context", "Contexts")
            if isinstance(found, kind) and found.references:
                return found
        if found is None:
            raise Undefined(f"nothing is called {name} here", "")
        if not found.references:
            raise Undefined(f"the {found.noun} {name} is used after it was given up", _LIFETIME)
        raise Undefined(f"{name} is no {kind.noun}: it is the {found.noun} made earlier", _LIFETIME)

    def live(self, kind: type[T]) -> list[T]:
        return [item for item in self.objects.values() if isinstance(item, kind) and item.references]

    def contexts(self) -> list[ContextObject]:
        """Empty while there is only the first."""
        return [item for item in self.shared.values() if type(item) is ContextObject]

    def everything(self) -> Iterator[tuple[str, Object]]:
        """The objects of all contexts, each with the name of its own, if it has one."""
        for name, objects in [(each.name, each.objects) for each in self.contexts()] or [
            (CONTEXT, self.objects)
        ]:
            yield from ((name, item) for item in objects.values())
        yield from (("", item) for item in self.shared.values())

    def anywhere(self, name: str) -> Object | None:
        found = (each.objects[name] for each in self.contexts() if name in each.objects)
        return self.objects.get(name) or self.shared.get(name) or next(found, None)

    def enter(self, name: str) -> None:
        """Use another context, even one that has been released."""
        if name != self.context:
            context = self.shared[name]
            assert isinstance(context, ContextObject)
            self.context, self.objects, self.limits = name, context.objects, context.limits
            self.script.steps.append(Alias(context.aliases))

    def require_one_thread(self, what: str) -> None:
        if self.crew:
            raise Unsupported(f"{what} cannot be judged in a thread")

    def events(self) -> list[EventObject]:
        """Those that the program can name."""
        return [event for event in self.live(EventObject) if event.bit]

    def require_new(self, name: str) -> None:
        if (
            name in self.objects
            or name in RESERVED
            or name in self.counters
            or (self.shared and self.anywhere(name))
        ):
            raise Undefined(f"the name {name} is taken; a program names each object once", "")

    def add(self, item: T) -> T:
        self.objects[item.name] = item
        if isinstance(item, ImageObject) and item.parent:
            item.parent.images += (item.name,)
        return item

    def add_hidden(self, name: str, size: int) -> MemoryObject:
        """Memory that the program cannot name."""
        return self.add(MemoryObject(name=name, references=0, storage=Storage(size), size=size))

    def hidden(self, name: str) -> MemoryObject:
        found = self.objects[name]
        assert isinstance(found, MemoryObject)
        return found

    def require_unrecorded(self, name: str) -> None:
        """A command buffer need not keep what it uses alive."""
        for item in self.objects.values() if self.records else ():
            if type(item) is CommandBufferObject and name in item.holds:
                if item.references:
                    raise Unsupported(f"the command buffer {item.name} still uses {name}")
                self.require_idle(self.hidden(item.runs))

    def require_idle(self, memory: MemoryObject) -> None:
        """The host knows that no command uses it any more."""
        try:
            ordering.require_ordered(((memory, True),), self.order.done)
        except Unordered as race:
            raise Unawaited(
                f"the host has not waited for a command that uses {memory.name.partition('.')[0]}",
                race.commands,
            ) from None

    # Limits

    def require_extension(self, extension: Extension) -> None:
        if not self.limits.offers(extension):
            raise Unsupported(f"this needs {extension}")

    def require_version(self, version: int, feature: str) -> None:
        if self.limits.version < version:
            raise Unsupported(f"{feature} needs OpenCL {version // 10}.{version % 10}")

    def afford(self, size: int, copies: int, briefly: bool = False) -> None:
        """Count `copies` of `size` bytes against --max-memory, and one more that is held only `briefly`."""
        footprint = self.footprint + size * copies
        peak = footprint + size * briefly
        if peak > self.limits.max_memory:
            raise OverBudget(peak)
        self.footprint, self.peak = footprint, max(peak, self.peak)
        self.script.work += size

    def leave_open(self, question: str) -> None:
        """The program goes on, but no driver can be blamed for what it then does."""
        self.script.open_points.setdefault(question, self.script.operation)

    # Commands

    def admit(
        self,
        placement: Placement,
        accesses: Accesses,
        regions: Sequence[Region | None] = (),
        *,
        blocking: bool = False,
        maps: bool = False,
        follows: int = 0,
        overtakes: int = 0,
        cost: tuple[int, int, bool] | None = None,
    ) -> Ticket:
        """Check a command against the ordering rules, and enter it. Nothing may be rejected after this.

        `regions` are the bytes that each access uses, if not all, or None where they are not known.
        `maps` marks map and unmap commands, which see to the mapping rules themselves. The command
        must be ordered after those that it `follows`, and need not be after those that it `overtakes`.
        Its `cost` is what `afford` takes.
        """
        order = self.order
        queue = self.get(placement.queue, QueueObject)
        ticket = Ticket(placement, queue, order.done | queue.fence, queue.gates)
        if self.tap:
            self.tap.accesses = accesses
            self.afford(*cost or (0, 0))
            return ticket
        producers = self._follow_wait_list(ticket) if placement.wait else ()
        if placement.event is not None:
            self.require_new(placement.event)
        if order.unset:
            if blocking:
                self.require_waitable(ticket.gates)
            if placement.flush:
                self._require_flushable(ticket.gates)
        if not maps:
            ordering.require_unmapped(accesses, lenient=self.lenient)
        try:
            ordering.require_ordered(accesses, ticket.closure | overtakes)
        except Unordered as race:
            if not self.lenient or self.spans.clash(accesses, regions, ticket.closure | overtakes):
                raise
            self.leave_open(
                f"{race}; they may not be the same bytes, or that one was a blocking write, "
                "and the specification's editions differ on both"
            )
        if follows & ~ticket.closure:
            raise Unordered("nothing orders this after the command that it belongs to", follows)
        if cost:
            self.afford(*cost)

        for producer in producers:
            self.flush(producer)
        ticket.bit = bit = order.new_bit()
        ticket.closure |= bit
        ticket.blocks = blocking
        if order.unset:
            self._note_holding(ticket, accesses, maps)
        ordering.record(accesses, bit)
        if self.lenient:
            self.spans.record(accesses, regions, bit, order.done)
        for memory, _ in accesses:
            self.script.touches.append((self.script.operation, memory))
        queue.own |= bit
        queue.unflushed |= bit
        queue.everything |= ticket.closure
        queue.gates = ticket.gates
        if not queue.properties & cl.OUT_OF_ORDER:
            queue.fence = ticket.closure
        return ticket

    def _follow_wait_list(self, ticket: Ticket) -> list[QueueObject]:
        """Order a command after its wait list. Returns the other queues that must be flushed for it."""
        producers = []
        for name in ticket.placement.wait:
            event = self.get(name, EventObject)
            ticket.closure |= event.closure
            ticket.gates |= event.gates
            source = event.queue
            if source and source is not ticket.queue and source.unflushed & event.bit:
                self._require_flushable(source.gates)
                if source not in producers:
                    producers.append(source)
        return producers

    def _note_holding(self, ticket: Ticket, accesses: Accesses, maps: bool) -> None:
        order = self.order
        gates = ticket.closure & order.unset
        for memory, writes in accesses:
            storage = memory.storage
            if not writes:
                continue
            if maps or not gates:
                storage.before_hold = None
                continue
            held = order.held_commands()
            if not any(wrote and commands & held for _, _, _, wrote, commands in storage.accesses):
                storage.before_hold = storage.copy() if len(storage.data) <= MIB else None
                order.snapshots.append(memory.name)
        if gates:
            order.hold(ticket.bit, gates)

    def enqueue(
        self,
        ticket: Ticket,
        function: str,
        *args: Any,
        result: str | None = None,
        then: Sequence[Step] = (),
        completes: bool = True,
        queues: tuple[Any, ...] = (),
        tail: int = 3,
    ) -> None:
        """Lower an admitted command. The steps of `then` follow once the host knows it to be over.

        A blocking call that only frees its host memory does not `complete` the command. Where the call does
        not begin with the queue, `queues` has what stands in its place. An old call has a shorter `tail`, without
        the event or the wait list.
        """
        if self.tap:
            self.tap.function, self.tap.args = function, args
            return
        placement, queue, script = ticket.placement, ticket.queue, self.script
        wait, event = placement.wait, placement.event
        if (
            self.order.holding
        ):  # nothing says that even a non-blocking call returns before the user event is set
            script.may_block.add(len(script.steps))
        last = (len(wait), wait, event)[:tail]
        script.steps.append(Call(function, (*(queues or (queue.name,)), *args, *last), result))
        if event is not None:
            self.objects[event] = EventObject(
                name=event,
                bit=ticket.bit,
                closure=ticket.closure,
                gates=ticket.gates,
                queue=queue,
                function=function,
            )
        if ticket.blocks:
            queue.unflushed = 0
            script.steps += then
            if completes:
                self.learn_done(ticket.closure)
        elif then:
            self.pending.append((ticket.bit, then))
        if placement.flush:
            self.flush(queue)

    def learn_done(self, commands: int) -> None:
        news = commands & ~self.order.done
        self.order.done |= news
        self.follow_up(news)

    def follow_up(self, news: int) -> None:
        """Emit the steps that awaited these commands."""
        if (pending := self.pending) and news:
            # Only the entries from the first to the last of the news can have ended.
            first, stop = bisect_left(pending, (news & -news,)), bisect_left(pending, (news + 1,))
            waiting = []
            for entry in pending[first:stop]:
                if entry[0] & news:
                    self.script.steps += entry[1]
                else:
                    waiting.append(entry)
            pending[first:stop] = waiting

    def require_waitable(self, gates: int) -> None:
        self.order.require_open(gates)
        if self.limits.waits_block and self.order.holding:
            raise Unsupported("this driver runs nothing while a user event holds other work back")

    def _require_flushable(self, gates: int) -> None:
        if self.limits.flush_blocks and gates & self.order.unset:
            raise Unsupported("this driver's clFlush waits for work that a user event holds back")

    def flush(self, queue: QueueObject) -> None:
        self._require_flushable(queue.gates)
        if queue.gates & self.order.unset:
            self.script.may_block.add(len(self.script.steps))
        self.script.call("clFlush", queue.name)
        queue.unflushed = 0

    def finish(self, queue: QueueObject) -> None:
        self.wait_with(queue.gates, "clFinish", queue.name)
        queue.unflushed = 0
        self.order.settled |= queue.own
        self.learn_done(queue.everything)

    def wait_with(self, gates: int, function: str, *args: Any) -> None:
        """Make a call that waits for work which `gates` might hold back."""
        if self.order.unset:
            self.require_waitable(gates)
            self.script.may_block.add(len(self.script.steps))
        self.script.call(function, *args)
