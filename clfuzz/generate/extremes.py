"""A program with one number of its last operation taken far, and with objects that have grown to hold it.

A driver mostly asks whether a number is above or below some limit, so one far value answers for all limits.
"""

from collections.abc import Iterator, Sequence
from math import prod

from clfuzz.generate.stretch import enlarged
from clfuzz.ops.base import Op, fields_of
from clfuzz.ops.images import Image
from clfuzz.ops.launch import Launch
from clfuzz.program.slicing import operands_of

_FAR_SIDES, _FAR_OFFSET = (256, 32, 8), 1 << 20
_SIZE_BITS = (*range(8, 21), 22)  # there may be a limit on each side of a size
_WIDEST_UNIT = 128  # of a pattern in bytes, or of a work-group
_WIDEST_ITEM = 16  # bytes of a pixel, or for a work-item
_WIDE_IMAGE = 1024
_MORE_ITEMS = (1 << 14, 1 << 16)
_ROOM_FOR_A_BOX = 1 << 18


def _size_of(last: Op, before: Sequence[Op]) -> int:
    """One that is left out reaches to the end of the object."""
    whole = [getattr(op, "size", 0) for op in before if op.makes and op.defined()[0] in last.used()]
    return getattr(last, "size", 0) or next((size for size in whole if isinstance(size, int)), 0)


def _with_sizes(before: Sequence[Op], last: Op, offsets: Sequence[str]) -> Iterator[Sequence[Op]]:
    size, unit = _size_of(last, before), len(getattr(last, "pattern", b"")) or 1
    for bits in _SIZE_BITS:
        wanted = (1 << bits) + size % _WIDEST_UNIT
        yield enlarged([*before, last.but(size=wanted)], max(wanted - size, 0))
    if size > unit:
        yield [*before, last.but(size=unit)]
        yield [*before, last.but(size=unit, **{name: getattr(last, name) + size - unit for name in offsets})]


def _with_side(before: Sequence[Op], last: Op, name: str, axis: int) -> Sequence[Op]:
    step, numbers = _FAR_SIDES[axis], list(getattr(last, name))
    numbers[axis] += step
    changes: dict[str, object] = {name: tuple(numbers)}
    has_images = any(isinstance(op, Image) and op.name in last.used() for op in before)
    for field in fields_of(type(last)) if name == "region" and axis < 2 else ():
        if field.name.endswith("slice_pitch"):
            changes[field.name] = 0
        elif field.name.endswith("row_pitch") and not axis and (pitch := getattr(last, field.name)):
            changes[field.name] = pitch + step * (_WIDEST_ITEM if has_images else 1)
    sides = [step * (each == axis) for each in range(3)]
    return enlarged([*before, last.but(**changes)], _ROOM_FOR_A_BOX, sides)


def _with_items(before: Sequence[Op], last: Launch) -> Iterator[Sequence[Op]]:
    width, *others = last.size
    for items in _MORE_ITEMS:
        more = _WIDEST_UNIT * max(items // (_WIDEST_UNIT * prod(others) or 1), 1)
        yield enlarged([*before, last.but(size=(width + more, *others))], _WIDEST_ITEM * items)


def extremes(ops: Sequence[Op]) -> Iterator[Sequence[Op]]:
    *before, last = ops
    values = {
        field.name: getattr(last, field.name) for field in fields_of(type(last)) if not field.codec.refers
    }
    offsets = [
        name for name in values if name.endswith(("offset", "origin")) and isinstance(values[name], int)
    ]
    boxes = [name for name in values if name.endswith(("origin", "region")) and name not in offsets]
    for name in offsets:
        yield enlarged([*before, last.but(**{name: values[name] + _FAR_OFFSET})], _FAR_OFFSET)
    if isinstance(last, Launch):
        yield from _with_items(before, last)
    yield from (_with_side(before, last, name, axis) for name in boxes for axis in range(3))
    if "size" in values and not isinstance(values["size"], tuple):
        yield from _with_sizes(before, last, offsets)
    elif operands_of(ops):
        yield enlarged(ops, 1 << _SIZE_BITS[-1], (_WIDE_IMAGE, 0, 0))
