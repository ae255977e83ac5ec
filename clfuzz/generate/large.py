"""Programs about one large buffer. They hold seeds, never data."""

from functools import partial

from clfuzz.api import constants as cl
from clfuzz.api.limits import MIB, Limits
from clfuzz.generate.builder import Builder
from clfuzz.model.objects import BufferObject
from clfuzz.ops import checks
from clfuzz.ops.base import Draft
from clfuzz.ops.buffers import Buffer, SubBuffer
from clfuzz.ops.lifetime import Release
from clfuzz.ops.maps import Map, Store, Unmap
from clfuzz.ops.rect import CopyRect, ReadRect, WriteRect
from clfuzz.ops.svm import Svm, SvmFill, SvmRead, SvmWrite
from clfuzz.ops.transfers import Copy, Fill, Migrate, Write, draw_fill

_GOLDEN = 0.6180339887498949
# The model's data and mask, the driver's buffer, and one read in the worker and in the judge; then some room.
_COPIES = 5.25
_PAIRED_COPIES = 9.5
_PARTS = tuple(1.2**-step for step in range(4))
_PAGE_STRIDE = 1021  # words: at least one in every page


def spread(turn: int, start: float) -> float:
    """Points of [0, 1) that leave no wide gap at any time: n of them leave none above 2/n."""
    return (start + turn * _GOLDEN) % 1


def largest(limits: Limits) -> int:
    return min(int(limits.max_memory / _COPIES), limits.max_alloc)


def draw_large(builder: Builder, position: float, *, shared: bool = False) -> None:
    """`position` places the size between 1 MiB and the largest, on a logarithmic scale."""
    choices, top = builder.choices, largest(builder.state.limits)
    size = min(int(MIB * (top / MIB) ** position), top)
    unit = choices.pick((1, 4096, 1 << (size // 128).bit_length() - 1))  # rounding must leave no gap
    size = size // unit * unit - (choices.below(2) if unit > 1 else 0)
    builder.draw(partial(_shared if shared else _buffer, size=size))


def draw_commands(draft: Draft, size: int, *, shared: bool) -> None:
    """No more than it takes to try one kind of transfer."""
    if shared:
        _shared(draft, size)
    else:
        draft.choices.pick(_TRANSFERS)(draft, _new_buffer(draft, size))


def _new_buffer(draft: Draft, size: int) -> BufferObject:
    choices, name = draft.choices, draft.new_name("b")
    flags = choices.pick((0, 0, 0, cl.READ_ONLY, cl.ALLOC_HOST_PTR, cl.COPY_HOST_PTR, cl.USE_HOST_PTR))
    draft.add(
        Buffer(name, size, flags, draft.seed() if flags & (cl.USE_HOST_PTR | cl.COPY_HOST_PTR) else None)
    )
    return draft.state.get(name, BufferObject)


def _buffer(draft: Draft, size: int) -> None:
    buffer = _new_buffer(draft, size)
    if buffer.storage.known is None:
        _look(draft, buffer)
    # A transfer's path goes by its own size, and most of the cost is the buffer's. The end of each stays to be read.
    for part in _PARTS:
        draft.add(Write(buffer.name, 0, int(size * part), draft.seed()))
        _look(draft, buffer)
    draft.choices.pick(_TRANSFERS)(draft, buffer)
    _look(draft, buffer)


def _look(draft: Draft, buffer: BufferObject) -> None:
    if "kernels" in draft.families:
        checks.check_through_kernel(draft, buffer, 1 if draft.choices.one_in(4) else _PAGE_STRIDE)


def _span(draft: Draft, size: int, unit: int = 1) -> tuple[int, int]:
    """Most of a buffer, or a piece of it far in."""
    choices, units = draft.choices, size // unit
    offset = choices.edgy(0, units - 1) if choices.one_in(3) else choices.edgy(0, min(4096, units - 1))
    return offset * unit, (units - offset - choices.edgy(0, min(4096, units - offset - 1))) * unit


def _rows(draft: Draft, size: int) -> tuple[tuple[int, int, int], int]:
    pitch = draft.choices.edgy(512, min(size // 2, 1 << 22))
    return (draft.choices.edgy(pitch // 4, pitch // 2), size // pitch, 1), pitch


def _write(draft: Draft, buffer: BufferObject) -> None:
    draft.add(Write(buffer.name, *_span(draft, buffer.size), draft.seed()))


def _fill(draft: Draft, buffer: BufferObject) -> None:
    pattern = draw_fill(draft.choices, 128)[0]
    draft.add(Fill(buffer.name, pattern, *_span(draft, buffer.size, len(pattern))))


def _copy(draft: Draft, buffer: BufferObject) -> None:
    if buffer.size * _PAIRED_COPIES < draft.state.limits.max_memory:
        other = draft.new_name("b")
        draft.add(Buffer(other, buffer.size))
        draft.add(Copy(buffer.name, other, size=buffer.size))
        buffer.storage.unchecked = False
        _look(draft, draft.state.get(other, BufferObject))
    else:
        half = buffer.size // 2
        draft.add(Copy(buffer.name, buffer.name, 0, buffer.size - half, half))


def _map(draft: Draft, buffer: BufferObject) -> None:
    name = draft.new_name("m")
    flags = draft.choices.pick((cl.MAP_WRITE, cl.MAP_INVALIDATE))
    draft.add(Map(name, buffer.name, flags, *_span(draft, buffer.size)))
    draft.add(Store(name, data=draft.seed()))
    draft.add(Unmap(name))


def _rect(draft: Draft, buffer: BufferObject) -> None:
    (region, pitch), kind = _rows(draft, buffer.size), draft.choices.below(3)
    if kind == 0:
        draft.add(WriteRect(buffer.name, region, row_pitch=pitch, data=draft.seed()))
    elif kind == 1:
        draft.add(ReadRect(buffer.name, region, row_pitch=pitch))
    else:
        beside = (region[0], 0, 0)
        draft.add(CopyRect(buffer.name, buffer.name, region, (0, 0, 0), pitch, 0, beside, pitch))


def _part(draft: Draft, buffer: BufferObject) -> None:
    name = draft.new_name("s")
    origin, size = _span(draft, buffer.size, draft.state.limits.base_align)
    draft.add(SubBuffer(name, buffer.name, origin, size))
    draft.choices.pick((_write, _fill))(draft, draft.state.get(name, BufferObject))
    draft.add(Release(name))


def _migrate(draft: Draft, buffer: BufferObject) -> None:
    draft.add(Migrate((buffer.name,), draft.choices.below(2)))


def _shared(draft: Draft, size: int) -> None:
    name, pattern = draft.new_name("v"), draw_fill(draft.choices, 128)[0]
    draft.add(Svm(name, size))
    draft.add(SvmWrite(name, 0, size, draft.seed()))
    draft.add(SvmFill(name, pattern, *_span(draft, size, len(pattern))))
    draft.add(SvmRead(name))


_TRANSFERS = (_write, _fill, _copy, _map, _rect, _rect, _part, _migrate)
