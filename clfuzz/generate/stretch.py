"""The same program on larger objects, since drivers change their ways at some sizes."""

from collections.abc import Sequence
from math import prod
from operator import add

from clfuzz.api import constants as cl
from clfuzz.choices import Choices
from clfuzz.ops.base import Op, fields_of
from clfuzz.ops.buffers import SubBuffer
from clfuzz.ops.images import Image
from clfuzz.ops.launch import Launch
from clfuzz.program.slicing import operands_of

_LENGTHS = ("size", "offset", "origin", "region", "pitch")
_BITS = (*range(12, 20), *range(12, 24))  # of the largest object's size; the last few are dear
_PIXEL = 16  # bytes, at the most
_MOST_BYTES, _MOST_PIXELS = 1 << 18, 1 << 15  # that more room takes an object to
_FAR_SIDES = ((64, 256, 1024), (16, 64), (8, 16))
_WITH_SLICES = (cl.IMAGE3D, cl.IMAGE2D_ARRAY)


def _size_of(maker: Op) -> int:
    size: int | tuple[int, ...] = getattr(maker, "size", 0) or 0
    return prod(size) * _PIXEL if isinstance(size, tuple) else size


def _largest(ops: Sequence[Op]) -> int:
    return max((_size_of(op) for op in ops if op.makes), default=0)


def _widened(op: Op, factor: int) -> Op:
    changes = {}
    for field in () if isinstance(op, Launch) else fields_of(type(op)):
        value = getattr(op, field.name)
        if field.name.endswith(_LENGTHS) and (numbers := field.codec.numbers(value)):
            changes[field.name] = field.codec.with_number(value, 0, numbers[0] * factor)
    return op.but(**changes)


def stretched(ops: Sequence[Op], choices: Choices) -> Sequence[Op]:
    """Every length along a row grows by one factor, so most operations stay valid. An odd one keeps the parities."""
    largest = _largest(ops)
    factor = (1 << choices.pick(_BITS)) // max(largest, 1) | choices.below(2)
    return [_widened(op, factor) for op in ops] if largest and factor > 1 else ops


def _resized(image: Image, size: Sequence[int], with_slices: int = cl.IMAGE3D) -> Image:
    """Of a type with more dimensions, if it needs them."""
    if image.buffer or tuple(size) == image.size:
        return image
    kind = image.type
    if size[2] > 1 and kind not in _WITH_SLICES:
        kind = with_slices
    elif size[1] > 1 and kind == cl.IMAGE1D:
        kind = cl.IMAGE2D
    legacy = image.legacy and kind == image.type
    return image.but(size=tuple(size), type=kind, row_pitch=0, slice_pitch=0, legacy=legacy)


def _at_least(image: Image, sides: Sequence[int], with_slices: int) -> Image:
    size = list(image.size)
    for axis, side in enumerate(sides):
        size[axis] = max(size[axis], min(side, _MOST_PIXELS * size[axis] // prod(size)))
    return _resized(image, size, with_slices)


def enlarged(ops: Sequence[Op], extra: int, sides: Sequence[int] = (0, 0, 0)) -> list[Op]:
    """The last operation's objects have so many bytes more, or as images so many pixels more along each side."""
    operands = {*operands_of(ops)}
    operands.update([name for op in ops if operands.intersection(op.defined()) for name in op.used()])

    def grown(op: Op) -> Op:
        if operands.isdisjoint(op.defined()):
            return op
        if isinstance(op, Image):
            return _resized(op, list(map(add, op.size, sides)))
        return op.but(size=_size_of(op) + extra) if op.makes and _size_of(op) else op

    return list(map(grown, ops))


def with_more_room(ops: Sequence[Op], choices: Choices) -> Sequence[Op]:
    """Only the objects grow, and all of them, since a copy can move no further than its smaller side allows."""
    linear = [op for op in ops if not isinstance(op, Image)]
    factor = min(2 << choices.below(9), _MOST_BYTES // max(_largest(linear), 1) or 1)
    sides = [choices.pick(far) if choices.below(2) else 1 for far in _FAR_SIDES]
    with_slices = choices.pick(_WITH_SLICES)

    def grown(op: Op) -> Op:
        if isinstance(op, Image):
            return _at_least(op, sides, with_slices)
        if isinstance(op, SubBuffer):
            return op.but(origin=op.origin * factor, size=op.size * factor)
        return op.but(size=_size_of(op) * factor) if op.makes and _size_of(op) else op

    return list(map(grown, ops))
