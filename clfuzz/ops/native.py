"""Native kernels: a function of the host that the driver calls with pointers to buffers."""

from collections.abc import Iterator

from clfuzz.api import constants as cl
from clfuzz.model.errors import Unsupported
from clfuzz.model.objects import BufferObject
from clfuzz.model.state import State
from clfuzz.ops.base import Draft, Op
from clfuzz.ops.buffers import some_buffer
from clfuzz.ops.transfers import Copy, LinearCopy, draw_copy

RULE = "Executing Kernels"


def _some_whole(draft: Draft, without: int) -> BufferObject:
    return some_buffer(draft, suits=lambda buffer: not (buffer.is_part or buffer.flags & without))


class NativeCopy(LinearCopy, frozen=True):
    """clEnqueueNativeKernel of a host function that copies between buffers. Sub-buffers are left out, since the
    specification does not list them.
    """

    keyword = "native_copy"
    section = RULE
    family = "kernels"
    weight = 2

    def apply(self, state: State) -> None:
        if not state.limits.runs_native:
            raise Unsupported("this device runs no native kernels")
        source, target = state.get(self.source, BufferObject), state.get(self.target, BufferObject)
        if source.is_part or target.is_part:
            raise Unsupported("the specification lists no sub-buffers among a native kernel's objects")
        if source.flags & cl.WRITE_ONLY or target.flags & cl.READ_ONLY:
            raise Unsupported("the flags that bind a kernel may bind a native one too")
        ticket, size = self.copy(state, BufferObject, RULE)
        buffers = self.source, self.target
        # The driver turns the first two handles into pointers. The last two tell the function if it has not,
        # so that this shows as a missing copy, and not as damage to the driver's own objects.
        words = *buffers, self.source_offset, self.target_offset, size, *buffers
        state.enqueue(ticket, "clEnqueueNativeKernel", "copy_natively", words, 8 * len(words), 2, buffers, 2)

    @classmethod
    def draw(cls, draft: Draft) -> None:
        if draft.state.limits.runs_native:
            target, source = (_some_whole(draft, without) for without in (cl.READ_ONLY, cl.WRITE_ONLY))
            draft.add(cls(source.name, target.name, *draw_copy(draft.choices, source, target)))

    def simpler(self) -> Iterator[Op]:
        offsets = self.source_offset, self.target_offset
        yield Copy(self.source, self.target, *offsets, self.size, **self.placement())
