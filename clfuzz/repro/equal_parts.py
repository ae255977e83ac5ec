"""Sub-devices of equal size in C. Their number goes by the machine's cores, so the reproducer counts them itself."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from msgspec import structs

from clfuzz.api import constants as cl
from clfuzz.api.steps import Call, Step
from clfuzz.repro.calls import argument, arguments_of
from clfuzz.repro.listing import Listing

_ROOM = 4096  # sub-devices
_MADE_ON_EACH = ("clRetainDevice", "clReleaseDevice")


class Part(NamedTuple):
    number: int
    array: str
    total: str  # the variable that counts those in the array


def makes_equal_parts(step: Call) -> bool:
    return not step.expect and any(way[0] == cl.EQUALLY for way in arguments_of(step, "partition") if way)


class EqualParts:
    def __init__(self, out: Listing, steps: Sequence[Step]) -> None:
        self._out = out
        contexts = (step for step in steps if isinstance(step, Call) and step.function == "clCreateContext")
        self._in_use = {handle for step in contexts for handle in arguments_of(step, "array")[0] or ()}
        self._parts: dict[str, Part] = {}  # by their expression in C

    def creation(self, step: Call) -> str:
        """The call as an expression. Its variables are declared first."""
        out, (device, way, _, handles) = self._out, step.args
        name = handles[0].partition(".")[0]
        array, total = out.fresh(name), out.fresh(f"{name}_count")
        out.add_static(f"cl_device_id {array}[{_ROOM}]")
        out.add_static(f"cl_uint {total}")
        for number, handle in enumerate(handles):
            out.names[handle] = f"{array}[{number}]"
            self._parts[out.names[handle]] = Part(number, array, total)
        properties = argument(out, "partition", "", way)
        return f"{step.function}({out.names[device]}, {properties}, {_ROOM}, {array}, &{total})"

    def require_enough(self, creation: Call) -> None:
        in_use = self._in_use.intersection(creation.args[-1])
        if (
            last := max((self._parts[self._out.names[each]] for each in in_use), default=None)
        ) and last.number:
            self._out.give_up_if(f"{last.total} <= {last.number}", "the device has too few compute units")

    def subject_of(self, step: Step) -> Part | None:
        """Of a call that is made on each in turn."""
        if isinstance(step, Call) and step.function in _MADE_ON_EACH:
            return self._parts.get(self._out.value(step.args[0] or 0))
        return None

    @contextmanager
    def on_each(self, step: Call, first: Part) -> Iterator[Call]:
        """Gives the call for one round of a loop over all that there are."""
        out, number = self._out, self._out.fresh("part")
        out.names[each := f"{first.array}.each"] = f"{first.array}[{number}]"
        with out.block(f"for (cl_uint {number} = 0; {number} < {first.total}; {number}++)"):
            yield structs.replace(step, args=(each,))
