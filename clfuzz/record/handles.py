"""The application's objects: their names in the model, and whether it still holds them."""

import heapq
from collections import Counter
from itertools import count
from typing import Any

from msgspec import Struct

from clfuzz.record.court import Guilt
from clfuzz.record.log import Call, Site

RULES = {
    "context": "Contexts",
    "queue": "Command-Queues",
    "sampler": "Sampler Objects",
    "program": "Retaining and Releasing Program Objects",
    "kernel": "Creating Kernel Objects",
    "event": "Event Objects",
}
_MEMORY_RULE = "Retaining and Releasing Memory Objects"


class Handle(Struct, eq=False):
    noun: str
    name: str
    made: Site
    parent: "Handle | None" = None  # which it keeps alive
    references: int = 1
    children: int = 0
    released: Site | None = None
    is_lent: bool = False  # the driver has handed it out again, or will, so our count proves nothing
    has_callback: bool = False
    about: Any = None  # what its kind needs


class Handles:
    """An address may name one object after another."""

    def __init__(self) -> None:
        self.by_name: dict[str, Handle] = {}  # those that are held
        self._by_address: dict[int, Handle | None] = {}
        self._turns = count()
        self._due: list[tuple[int, int, int, Handle | None]] = []  # from where in the log on, and in turn
        self._counts = Counter[str]()
        self._unsure_until = 0  # the last call that may have made objects unseen

    def begin(self, call: Call) -> None:
        """An address is the new object's only once its call has returned: another thread may still release the old."""
        while self._due and self._due[0][0] < call.id:
            _, _, address, handle = heapq.heappop(self._due)
            self._by_address[address] = handle
        if not call.function.params:
            self._unsure_until = call.site.number
        # Whether it is lowered or not, and even if it fails, a call may give an old address to a new object.
        for address in filter(None, (call.result * (not call.function.returns_code), call.event)):
            self._bind(call, address, None)

    def _bind(self, call: Call, address: int, handle: Handle | None) -> None:
        heapq.heappush(self._due, (call.ended, next(self._turns), address, handle))

    def new_name(self, noun: str) -> str:
        self._counts[noun] += 1
        return f"{noun}{self._counts[noun]}"

    def make(
        self, call: Call, noun: str, address: int, parent: Handle | None = None, about: Any = None
    ) -> Handle:
        handle = Handle(noun, self.new_name(noun), call.site, parent, about=about)
        if call.ended and address and not call.code:
            self._bind(call, address, handle)
            self.by_name[handle.name] = handle
            if parent:
                parent.children += 1
        return handle

    def peek(self, address: int) -> Handle | None:
        return self._by_address.get(address)

    def use(self, call: Call, address: int) -> Handle | None:
        """None for one that the trace has not seen made. Raises Guilt."""
        handle = self._by_address.get(address)
        if handle and handle.released:
            if handle.released.number < self._unsure_until:
                return None
            self.require_alive(call, handle, "is used after its last release")
        return handle

    @staticmethod
    def require_alive(call: Call, handle: Handle, what: str) -> None:
        """An object lives on for its children, and a context or a queue for more than a trace shows."""
        is_held = handle.is_lent or handle.children or (handle.noun in ("context", "queue") and call.ended)
        if handle.released and not is_held:
            others = {"It was made by": handle.made, "It was released by": handle.released}
            rule = RULES.get(handle.noun, _MEMORY_RULE)
            raise Guilt(call.site, f"the {handle.noun} {handle.name} {what}", rule, others)

    def release(self, call: Call, handle: Handle) -> bool:
        """Returns whether that was the application's last reference."""
        handle.references -= 1
        if handle.references > 0 or handle.released:
            return False
        handle.released = call.site
        del self.by_name[handle.name]
        while handle.parent and handle.released and not handle.children:
            handle.parent.children -= 1
            handle = handle.parent
        return True
