"""Large buffers and launches among the small programs. A driver keeps traces of the largest that it has had."""

from clfuzz.api.limits import MIB
from clfuzz.generate.large import draw_commands
from clfuzz.kernels.library import PLAIN
from clfuzz.ops.base import Draft
from clfuzz.ops.buffers import Buffer, draw_range
from clfuzz.ops.draw_launch import launch_about, new_kernel
from clfuzz.ops.lifetime import Release
from clfuzz.ops.transfers import Read, Write
from clfuzz.search.drafts import Drafts, finish
from clfuzz.search.source import SMALL, Plan, Source

_BYTE_BITS, _WHOLE_BITS, _ITEM_BITS = (
    (20, 24),
    (20, 22),
    (15, 16),
)  # the least of each size, which may be up to twice that
_MOST_USED = 2 * MIB
_NARROW = [kernel for kernel in PLAIN if all(param.size <= 4 for param in kernel.params)]


class Peaks(Source):
    name, activity, share = "peaks", SMALL, 0.07

    def __init__(self, drafts: Drafts) -> None:
        self._drafts = drafts

    def next(self) -> Plan:
        drafts = self._drafts
        builder = drafts.roomy()
        launches = "kernels" in builder.families and drafts.pool.has_library and drafts.choices.one_in(3)
        builder.draw(_launch if launches else _whole if drafts.choices.one_in(3) else _buffer)
        return finish(builder)


def _about(draft: Draft, bits: tuple[int, int]) -> int:
    low = 1 << draft.choices.between(*bits)
    return draft.choices.edgy(low, 2 * low)


def _buffer(draft: Draft) -> None:
    """Only a part of it is used, which is what makes it quick."""
    name, size = draft.new_name("b"), _about(draft, _BYTE_BITS)
    offset, room = draw_range(draft.choices, size)
    used = min(room, _MOST_USED)
    draft.add(Buffer(name, size))
    draft.add(Write(name, offset, used, draft.seed()))
    draft.add(Read(name, offset, used))
    draft.add(Release(name))


def _launch(draft: Draft) -> None:
    launch_about(draft, new_kernel(draft, _NARROW), _about(draft, _ITEM_BITS))


def _whole(draft: Draft) -> None:
    """The path of a command goes by its own size too."""
    draw_commands(draft, _about(draft, _WHOLE_BITS), shared="svm" in draft.families)
