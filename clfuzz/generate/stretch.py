"""The same program on larger objects, since drivers change their ways at some sizes."""

from collections.abc import Sequence
from math import prod

from clfuzz.choices import Choices
from clfuzz.ops.base import Op, fields_of
from clfuzz.ops.launch import Launch

_LENGTHS = ("size", "offset", "origin", "region", "pitch")
_FEWEST_BITS, _MOST_BITS = 14, 22  # of the largest object's size
_PIXEL = 16  # bytes, at the most


def _size_of(maker: Op) -> int:
    size: int | tuple[int, ...] = getattr(maker, "size", 0) or 0
    return prod(size) * _PIXEL if isinstance(size, tuple) else size


def _widened(op: Op, factor: int) -> Op:
    changes = {}
    for field in () if isinstance(op, Launch) else fields_of(type(op)):
        value = getattr(op, field.name)
        if field.name.endswith(_LENGTHS) and (numbers := field.codec.numbers(value)):
            changes[field.name] = field.codec.with_number(value, 0, numbers[0] * factor)
    return op.but(**changes)


def stretched(ops: Sequence[Op], choices: Choices) -> Sequence[Op]:
    """Every length along a row grows by one factor, so most operations stay valid. An odd one keeps the parities."""
    largest = max((_size_of(op) for op in ops if op.makes), default=0)
    factor = (1 << choices.between(_FEWEST_BITS, _MOST_BITS)) // max(largest, 1) | choices.below(2)
    return [_widened(op, factor) for op in ops] if largest and factor > 1 else ops
