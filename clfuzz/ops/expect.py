"""How a program states what its own kernel does."""

from typing import Annotated

import numpy as np

from clfuzz.api.data import UNITS, Bytes
from clfuzz.api.steps import Check
from clfuzz.model.errors import Undefined, Unsupported
from clfuzz.model.expectation import Tolerance
from clfuzz.model.objects import BufferObject
from clfuzz.model.state import State
from clfuzz.model.storage import Region
from clfuzz.ops.base import Command
from clfuzz.ops.fields import Name, Number
from clfuzz.ops.transfers import RULE
from clfuzz.ops.values import Numbers, ToleranceCodec, Values, raw_of, show_value

UNWRITTEN_RULE = (
    "C99 6.7.8 and Creating Buffer Objects: memory that nothing has written holds no defined value"
)


class _Stated(Command, frozen=True):
    buffer: Name
    values: Values
    offset: Number = 0


# Stored operations are arrays of their fields, so a new field has to follow those of every command.
class Expect(_Stated, frozen=True, kw_only=True):
    """A blocking read that must give these values. Each may be off by `tolerance`, or by that share of itself if it
    is above 1.
    """

    keyword = "expect"
    section = RULE
    generated = False
    family = "buffers"
    weight = 0
    bare = 2
    routine = True

    tolerance: Annotated[float | None, ToleranceCodec()] = None

    @property
    def type(self) -> str:
        return self.values.type if isinstance(self.values, Numbers) else "uchar"

    @property
    def stated(self) -> Bytes:
        return np.frombuffer(raw_of(self.values), np.uint8)

    def apply(self, state: State) -> None:
        buffer, values = state.get(self.buffer, BufferObject), self.stated
        region, storage = buffer.range(self.offset, len(values), RULE), buffer.storage
        buffer.require_host_access(reads=True)
        if self.tolerance is not None and not isinstance(self.values, Numbers):
            raise Unsupported("a tolerance needs values of a type, as in float:1.5:2")
        tolerance = None if self.tolerance is None else Tolerance(self.type, self.tolerance, 1)
        self._require_possible(buffer, region, tolerance)
        ticket = state.admit(self, ((buffer, False),), (region,), blocking=True)

        script = state.script
        block = script.allocate(len(values))
        check = script.expect_contents(buffer, region)
        script.expectations[check].state(values, self.type, tolerance)
        if storage.doubts is None and tolerance is None and storage.known is not None:
            region.of(storage.data)[:], region.of(storage.known)[:] = values, 0xFF
        then = (Check(block, len(values), check), script.free(block))
        state.enqueue(
            ticket, "clEnqueueReadBuffer", self.buffer, True, self.offset, len(values), block, then=then
        )

    def _require_possible(self, buffer: BufferObject, region: Region, tolerance: Tolerance | None) -> None:
        storage, unit = buffer.storage, np.dtype(UNITS[self.type])
        data, known = storage.load(region)
        right = data if known is None else data & known | self.stated & ~known
        mine, theirs = self.stated.view(unit), right.copy().view(unit)
        agree = (
            tolerance.allows(theirs, mine)
            if tolerance
            else (self.stated == right).reshape(len(mine), -1).all(1)
        )
        if not agree.all():
            at = int(agree.argmin())
            raise Unsupported(
                f"the expectation is wrong: on a correct driver the {self.type} at byte "
                f"{self.offset + at * unit.itemsize} of {self.buffer} is {show_value(theirs[at])}, "
                f"not {show_value(mine[at])}"
            )
        if known is None or storage.written_by_own_kernel:
            return
        unwritten = np.flatnonzero(
            (known | (0 if storage.doubts is None else region.of(storage.doubts))) == 0
        )
        if len(unwritten):
            first, last = self.offset + unwritten[[0, -1]]
            raise Undefined(
                f"bytes {first} to {last} of {self.buffer} were never given a value", UNWRITTEN_RULE
            )
