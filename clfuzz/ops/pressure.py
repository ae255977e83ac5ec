"""Asking for more memory than there is."""

import numpy as np

from clfuzz.api.limits import MIB
from clfuzz.api.steps import CONTEXT, QUEUE, Attempt, Cap, Check
from clfuzz.model import cleanup
from clfuzz.model.errors import Unsupported
from clfuzz.model.script import Script
from clfuzz.model.state import State
from clfuzz.ops.base import Draft, Op
from clfuzz.ops.fields import MemoryFlags, Size

_MAX_COUNT = 1024
_SAMPLE = 4096
_ALLOC_HOST_PTR = 16


class Pressure(Op, frozen=True):
    """Creates, fills and reads `count` buffers while the worker may grow by only `cap` bytes. Any call may run out
    of memory; what succeeds must hold its data.
    """

    keyword = "pressure"
    section = "Creating Buffer Objects"
    family = "pressure"
    weight = 0  # a campaign gives it a share of the time

    size: Size
    count: Size
    cap: Size
    flags: MemoryFlags = 0

    def apply(self, state: State) -> None:
        state.require_one_thread("memory pressure")
        state.require_version(12, "clEnqueueFillBuffer")
        if (
            not 0 < self.count <= _MAX_COUNT
            or self.size < MIB
            or self.size % 4
            or self.flags & ~_ALLOC_HOST_PTR
        ):
            raise Unsupported(f"pressure takes 1 to {_MAX_COUNT} buffers of whole words, 1 MiB or more each")
        if self.size > state.limits.max_alloc or self.cap < 64 * MIB:
            raise Unsupported("the buffers are too large for this device, or the cap is below 64 MiB")
        state.order.require_not_holding()
        state.afford(self.cap, 0, briefly=True)
        cleanup.settle(state)

        script = state.script
        script.work += self.size * self.count
        names = [f"pressed.{len(script.steps)}.{index}" for index in range(self.count)]
        script.steps.append(Cap(self.cap))
        for name in names:
            script.steps.append(Attempt(1, f"{name}.made"))
            script.call("clCreateBuffer", CONTEXT, self.flags, self.size, None, result=name)
        for index, name in enumerate(names):
            # Only an event can tell that a fill failed after it was accepted.
            event = f"{name}.event"
            script.steps.append(Attempt(3, f"{name}.filled", f"{name}.made"))
            script.call("clEnqueueFillBuffer", QUEUE, name, _word(index), 4, 0, self.size, 0, (), event)
            script.call("clWaitForEvents", 1, (event,))
            script.call("clReleaseEvent", event)
        for index, name in enumerate(names):
            for offset in (0, self.size - _SAMPLE):
                self._sample(script, name, offset, _word(index))
        script.steps.append(Cap(None))
        for name in names:
            script.steps.append(Attempt(1, needs=f"{name}.made"))
            script.call("clReleaseMemObject", name)

    @staticmethod
    def _sample(script: Script, name: str, offset: int, word: bytes) -> None:
        block = script.allocate(_SAMPLE)
        script.steps.append(Attempt(2, needs=f"{name}.filled"))
        script.call("clEnqueueReadBuffer", QUEUE, name, True, offset, _SAMPLE, block, 0, (), None)
        data = np.frombuffer(word * (_SAMPLE // 4), np.uint8)
        check = script.expect("data", "the bytes of a buffer filled under pressure", data)
        script.steps += (Check(block, _SAMPLE, check), script.free(block))

    @classmethod
    def draw(cls, draft: Draft) -> None:
        choices, limits = draft.choices, draft.state.limits
        # A GPU's memory is not the worker's, so there only the count can fill it.
        cap = (
            choices.edgy(64, min(limits.max_memory // MIB // 2, 512)) * MIB
            if limits.is_cpu
            else limits.max_memory
        )
        size = min(cap // choices.between(2, 16), limits.max_alloc) // 4 * 4
        count = min(cap // size + (choices.between(1, 8) if limits.is_cpu else 0), _MAX_COUNT)
        draft.add(cls(size, count, cap, _ALLOC_HOST_PTR * choices.one_in(4)))


def _word(index: int) -> bytes:
    return (0xC0DE0000 + index).to_bytes(4, "little")
