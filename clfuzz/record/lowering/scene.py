"""What a call amounts to in the model, and what the lowering of one call leaves for the next."""

from collections.abc import Callable
from typing import Any

from msgspec import Struct

from clfuzz.api.data import Contents
from clfuzz.api.steps import QUEUE
from clfuzz.ops.base import Command, Op
from clfuzz.ops.ordering import Marker, Queue, Wait
from clfuzz.ops.programs import Kernel
from clfuzz.record.handles import Handle, Handles
from clfuzz.record.log import Call, Log, Tag
from clfuzz.record.sources import Built

UNKNOWN = "unknown"  # the name of any object that the trace has not seen made
Span = tuple[int, int]  # of addresses


class Act(Struct, gc=False):
    ops: tuple[Op, ...] = ()
    gap: str = ""  # why the model cannot follow the call; `ops` then only keep its place in the order
    touches: tuple[str, ...] | None = ()  # what a gap may change; None for anything
    host: Span | None = None  # of a transfer

    @property
    def is_build(self) -> bool:
        """Of a whole program, which has failed or never ended. A launch brings its own kernel."""
        return len(self.ops) == 1 and isinstance(self.ops[0], Kernel) and not self.gap


NOTHING = Act()


class Scene:
    def __init__(self, log: Log, largest: int) -> None:
        """Data above `largest` bytes is not read."""
        self.log, self.handles, self._largest = log, Handles(), largest
        self.first: list[Op] = []  # what must come before the present call's own operations
        self.kernels: dict[tuple[str, str, str], str] = {}  # their names, by the source, options and function
        self.origins: dict[str, Built] = {}  # by the text
        self.binaries: dict[bytes, Built] = {}  # by their hash
        self.mappings: dict[tuple[str, int], list[str]] = {}  # by the object and the pointer
        self.lent: dict[str, Span] = {}  # host memory that the driver may change, by the name of its owner
        self.shared: dict[str, Span] = {}  # SVM and USM
        self._has_main_queue = False

    def name(self, call: Call, address: int) -> str:
        handle = self.handles.use(call, address)
        return handle.name if handle else UNKNOWN

    def made(self, call: Call, noun: str, parent: Handle | None = None, about: Any = None) -> str:
        return self.handles.make(call, noun, call.result, parent, about).name

    def add_queue(self, call: Call, address: int, properties: int) -> Handle:
        """The first plain one is the queue that every program has."""
        handle = self.handles.make(call, "queue", address, about=QUEUE)
        if properties or self._has_main_queue or call.code:
            handle.about = handle.name
            self.first.append(Queue(handle.name, properties))
        self._has_main_queue |= handle.about == QUEUE
        return handle

    def queue(self, call: Call) -> str:
        handle = self.handles.use(call, call["queue"])
        if handle is None and call["queue"] and not call.code:  # an extension's function has made it
            handle = self.add_queue(call, call["queue"], 0)
        return handle.about if handle and handle.noun == "queue" else UNKNOWN

    def waits(self, call: Call) -> tuple[str, ...]:
        return tuple(dict.fromkeys(self.name(call, event) for event in self.log.words(call, "waits")))

    def place(self, call: Call) -> dict[str, Any]:
        """The fields of a command. Call it once."""
        wait = self.waits(call) if call.get("count") else ()
        event = self.handles.make(call, "event", call.event).name if call.get("event") else None
        return {"queue": self.queue(call), "wait": wait, "event": event}

    def blocking(self, call: Call) -> dict[str, Any]:
        return self.place(call) | {"blocking": bool(call["blocking"])}

    def has_data(self, call: Call) -> bool:
        return any(piece.size <= self._largest for piece in call.tagged(Tag.DATA))

    def data(self, call: Call) -> Contents:
        """A call that has failed, or never returned, has none in the trace, and gets a seed."""
        return self.log.data(call.tagged(Tag.DATA)[0]) if self.has_data(call) else 1

    def gap(self, call: Call, why: str, touches: tuple[str, ...] | None) -> Act:
        if "queue" not in call.function.params:
            return Act((), why, touches)
        return Act(self.awaited(call, Marker(**self.place(call))), why, touches)

    def awaited(self, call: Call, command: Command) -> tuple[Op, ...]:
        """For a command that cannot block, where the call does."""
        if not call.get("blocking"):
            return (command,)
        event = command.event or self.handles.new_name("end")
        return command.but(event=event), Wait((event,))


Lowering = Callable[[Scene, Call], Act]
LOWERINGS: dict[str, Lowering] = {}


def lowers(*functions: str) -> Callable[[Lowering], Lowering]:
    def register(lowering: Lowering) -> Lowering:
        LOWERINGS.update(dict.fromkeys(functions, lowering))
        return lowering

    return register
