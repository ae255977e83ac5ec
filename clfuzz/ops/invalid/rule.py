"""What a rule is that an invalid call breaks."""

from collections.abc import Callable
from typing import Any

from msgspec import Struct

from clfuzz.api.limits import Limits
from clfuzz.api.steps import QUEUE, Pointer
from clfuzz.model.objects import Object
from clfuzz.ops.fields import MAX_NUMBER
from clfuzz.ops.invalid.props import RECORDING

UNKNOWN = 1 << 27  # as a flag or a constant; vendors have taken the highest bits


def always(item: Any) -> bool:
    return True


def since(version: int) -> Callable[[Limits], bool]:
    return lambda limits: limits.version >= version


def before(version: int) -> Callable[[Limits], bool]:
    return lambda limits: limits.version < version


class Scene(Struct):
    """What a rule has to work with."""

    item: Any
    by: int  # how far over the line to go
    host: Pointer  # large enough even for a driver that lets the call through
    align: int

    @property
    def name(self) -> str:
        return str(self.item.name)

    @property
    def size(self) -> int:
        return int(self.item.size)

    @property
    def pointer(self) -> Pointer:
        """To the start of an SVM allocation."""
        return self.name, 0

    @property
    def wrapping(self) -> tuple[int, int]:
        """An offset and a size whose sum overflows to 0."""
        return MAX_NUMBER + 1 - self.by, self.by

    @property
    def beyond(self) -> tuple[int, int, int]:
        """An origin past an image's right edge."""
        return self.item.extent[0] - 1 + self.by, 0, 0


class Recorded(Struct, frozen=True):
    """The command goes into a command buffer, with this list of sync points and this mutable handle."""

    buffer: str = RECORDING
    count: int = 0
    points: tuple[int, ...] = ()
    handle: str | None = None


class Rule(Struct, frozen=True):
    kind: type[Object]
    code: str
    function: str
    args: Callable[[Scene], tuple[Any, ...]]  # for a command, those between the queue and the wait list
    when: Callable[[Any], object]
    queue: str = QUEUE
    waits: tuple[str | int, ...] = ()
    recorded: Recorded | None = None
    suits: Callable[[Limits], object] = always
    also: str = ""  # the code of a second rule that the call can be read as breaking; it gives no verdict


def rules(
    kind: type[Object],
    code: str,
    when: Callable[[Any], object],
    suits: Callable[[Limits], object] = always,
    also: str = "",
    **calls: Any,
) -> dict[str, Rule]:
    return {
        name: Rule(kind, code, f"cl{function}", args, when, suits=suits, also=also)
        for name, (function, args) in calls.items()
    }
