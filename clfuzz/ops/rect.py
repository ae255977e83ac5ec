"""Rectangular writes, reads and copies. A pitch of 0 takes its default."""

from collections.abc import Iterator
from typing import Any

from clfuzz.api import constants as cl
from clfuzz.choices import Choices
from clfuzz.model.errors import Undefined, Unsupported
from clfuzz.model.objects import BufferObject
from clfuzz.model.state import State
from clfuzz.model.storage import Region
from clfuzz.ops.base import Command, Draft, Op, Transfer, draw_host
from clfuzz.ops.buffers import some_buffer
from clfuzz.ops.fields import Extent, Name, Number, Origin
from clfuzz.ops.host import read_to_host, write_from_host
from clfuzz.ops.transfers import RULE, Copy, Read, Write, copy_contents, draw_partner, overlaps, require_apart
from clfuzz.ops.values import Data

Triple = tuple[int, int, int]
ZERO = (0, 0, 0)
_MAX_PITCH = 1 << 40  # an unused pitch may exceed its buffer, but must not make a driver's sums overflow


def lay_out(origin: Triple, region: Triple, row_pitch: int, slice_pitch: int) -> Region:
    width, height, depth = region
    if not (width and height and depth):
        raise Undefined("the region is empty", RULE)
    row = row_pitch or width
    slice_ = slice_pitch or height * row
    if row < width or slice_ < height * row or slice_ % row:
        raise Undefined(
            "a row pitch holds a row, and a slice pitch a whole number of rows, enough for one slice", RULE
        )
    if slice_ > _MAX_PITCH:
        raise Unsupported("a slice has at most 2^40 bytes")
    return Region(origin[2] * slice_ + origin[1] * row + origin[0], width, height, depth, row, slice_)


def _padded_end(box: Region) -> int:
    """Where a box would end if its last row and slice took their full pitches."""
    return box.offset + box.depth * box.slice_pitch


def _place(buffer: BufferObject, box: Region) -> Region:
    buffer.range(box.offset, box.end - box.offset, RULE)
    return box.shifted(buffer.origin)


def _excuse_tight_fit(state: State, function: str, *placed: tuple[BufferObject, Region]) -> None:
    """Whether trailing pitches must fit too is not said, so a driver may refuse a box where they do not."""
    if any(_padded_end(box) > buffer.size for buffer, box in placed):
        state.script.excuse_last(function, cl.ERROR["INVALID_VALUE"])


def _interleaved(first: Region, second: Region) -> bool:
    """Do two boxes of one shape pass each other within every row, or within every slice?"""
    slice_size = (first.height - 1) * first.row_pitch + first.width
    for pitch, length in ((first.row_pitch, first.width), (first.slice_pitch, slice_size)):
        distance = abs(first.offset % pitch - second.offset % pitch)
        if length <= distance <= pitch - length:
            return True
    return False


def _mostly(choices: Choices, bound: int) -> int:
    return bound * 16 if choices.one_in(4) else bound


def draw_region(choices: Choices, limit: int) -> Triple:
    """A region of at most `limit` bytes."""
    depth = choices.edgy(1, min(limit, _mostly(choices, 8))) if choices.below(2) else 1
    height = choices.edgy(1, min(limit // depth, _mostly(choices, 16)))
    room = limit // depth // height
    return (
        choices.edgy(1, room if choices.one_in(4) else min(room // 2, _mostly(choices, 130))),
        height,
        depth,
    )


def draw_layout(choices: Choices, region: Triple, limit: int) -> tuple[Triple, int, int]:
    """An origin, a row pitch and a slice pitch that keep `region` within `limit` bytes."""
    width, height, depth = region
    row_pitch = choices.edgy(width, min(limit // (height * depth), 4 * width + 64)) if choices.below(3) else 0
    row = row_pitch or width
    slice_pitch = (
        row * choices.edgy(height, min(limit // (row * depth), height + 4)) if choices.below(2) else 0
    )
    slice_ = slice_pitch or row * height
    if choices.one_in(4):
        return ZERO, row_pitch, slice_pitch
    spare = limit - Region(0, *region, row, slice_).end
    z = choices.edgy(0, min(spare // slice_, _mostly(choices, 4)))
    y = choices.edgy(0, min((spare - z * slice_) // row, _mostly(choices, 8)))
    return (choices.edgy(0, min(spare - z * slice_ - y * row, row)), y, z), row_pitch, slice_pitch


class _HostRect(Transfer, frozen=True):
    family = "rect"
    bare = 1

    buffer: Name
    region: Extent
    origin: Origin = ZERO
    row_pitch: Number = 0
    slice_pitch: Number = 0
    host_origin: Origin = ZERO
    host_row_pitch: Number = 0
    host_slice_pitch: Number = 0

    def box(self) -> Region:
        return lay_out(self.origin, self.region, self.row_pitch, self.slice_pitch)

    def host_box(self) -> Region:
        return lay_out(self.host_origin, self.region, self.host_row_pitch, self.host_slice_pitch)

    def arguments(self, block: Any) -> tuple[Any, ...]:
        pitches = self.row_pitch, self.slice_pitch, self.host_row_pitch, self.host_slice_pitch
        return self.buffer, self.blocking, self.origin, self.host_origin, self.region, *pitches, block

    @staticmethod
    def draw_boxes(
        choices: Choices, buffer: BufferObject
    ) -> tuple[Triple, Triple, int, int, Triple, int, int]:
        region = draw_region(choices, buffer.size)
        host_room = 2 * region[0] * region[1] * region[2] + 256
        return region, *draw_layout(choices, region, buffer.size), *draw_layout(choices, region, host_room)


class WriteRect(_HostRect, frozen=True):
    """clEnqueueWriteBufferRect. A pitch of 0 takes its default."""

    keyword = "write_rect"
    section = "Reading, Writing and Copying Buffer Objects"

    data: Data = 1

    def apply(self, state: State) -> None:
        buffer, box, host = state.get(self.buffer, BufferObject), self.box(), self.host_box()
        function, region = "clEnqueueWriteBufferRect", _place(buffer, box)
        write_from_host(
            state, self, self.data, buffer, region, function, self.arguments, host, _padded_end(host)
        )
        _excuse_tight_fit(state, function, (buffer, box))

    @classmethod
    def draw(cls, draft: Draft) -> None:
        buffer = some_buffer(draft, suits=lambda buffer: buffer.host_writes)
        boxes = cls.draw_boxes(draft.choices, buffer)
        draft.add(cls(buffer.name, *boxes, draft.seed(), **draw_host(draft.choices)))

    def simpler(self) -> Iterator[Op]:
        box = self.box()
        yield Write(self.buffer, box.offset, box.end - box.offset, self.data, **self.placement())


class ReadRect(_HostRect, frozen=True):
    """clEnqueueReadBufferRect, and a check of the rows and of the host bytes between them."""

    keyword = "read_rect"
    section = "Reading, Writing and Copying Buffer Objects"

    def apply(self, state: State) -> None:
        buffer, box, host = state.get(self.buffer, BufferObject), self.box(), self.host_box()
        function = "clEnqueueReadBufferRect"
        read_to_host(
            state, self, buffer, _place(buffer, box), function, self.arguments, host, _padded_end(host)
        )
        _excuse_tight_fit(state, function, (buffer, box))

    @classmethod
    def draw(cls, draft: Draft) -> None:
        buffer = some_buffer(draft, suits=lambda buffer: buffer.host_reads)
        draft.add(cls(buffer.name, *cls.draw_boxes(draft.choices, buffer), **draw_host(draft.choices)))

    def simpler(self) -> Iterator[Op]:
        yield Read(self.buffer, **self.placement())


class CopyRect(Command, frozen=True):
    """clEnqueueCopyBufferRect."""

    keyword = "copy_rect"
    recordable = True
    section = "Reading, Writing and Copying Buffer Objects"
    family = "rect"
    bare = 2

    source: Name
    target: Name
    region: Extent
    source_origin: Origin = ZERO
    source_row_pitch: Number = 0
    source_slice_pitch: Number = 0
    target_origin: Origin = ZERO
    target_row_pitch: Number = 0
    target_slice_pitch: Number = 0

    def boxes(self) -> tuple[Region, Region]:
        return (
            lay_out(self.source_origin, self.region, self.source_row_pitch, self.source_slice_pitch),
            lay_out(self.target_origin, self.region, self.target_row_pitch, self.target_slice_pitch),
        )

    def apply(self, state: State) -> None:
        source, target = state.get(self.source, BufferObject), state.get(self.target, BufferObject)
        from_box, to_box = self.boxes()
        taken, put = _place(source, from_box), _place(target, to_box)
        pitches = (
            self.source_row_pitch,
            self.source_slice_pitch,
            self.target_row_pitch,
            self.target_slice_pitch,
        )
        if source is target and pitches[:2] != pitches[2:]:
            differ = (from_box.row_pitch, from_box.slice_pitch) != (to_box.row_pitch, to_box.slice_pitch)
            raise Undefined("within one buffer, source and target have the same pitches", RULE * differ)
        overlap = source is target and overlaps(from_box, to_box) and not _interleaved(from_box, to_box)
        require_apart(source, target, overlap, RULE)
        ticket = state.admit(self, ((source, False), (target, True)), (taken, put))

        copy_contents(state, source, taken, target, put)
        function, origins = "clEnqueueCopyBufferRect", (self.source_origin, self.target_origin)
        state.enqueue(ticket, function, self.source, self.target, *origins, self.region, *pitches)
        _excuse_tight_fit(state, function, (source, from_box), (target, to_box))

    @classmethod
    def draw(cls, draft: Draft) -> None:
        choices = draft.choices
        source = some_buffer(draft)
        target = draw_partner(draft, source)
        limit = min(source.size, target.size)
        region = draw_region(choices, max(limit // 3, 1) if source is target else limit)
        first = draw_layout(choices, region, source.size)
        if source is target:  # beside the first box, below it or behind it
            axis = choices.below(3)
            x, y, z = (start + region[i] * (i == axis) for i, start in enumerate(first[0]))
            second = ((x, y, z), first[1], first[2])
            if choices.below(2):
                first, second = second, first
        else:
            second = draw_layout(choices, region, target.size)
        draft.add(cls(source.name, target.name, region, *first, *second))

    def simpler(self) -> Iterator[Op]:
        taken, put = self.boxes()
        yield Copy(self.source, self.target, taken.offset, put.offset, put.width, **self.placement())
