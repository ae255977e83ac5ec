"""The same program on other objects: larger ones, images of another format, or clones of its kernels."""

from collections.abc import Sequence

from clfuzz.api import constants as cl
from clfuzz.choices import Choices
from clfuzz.generate.stretch import stretched, with_more_room
from clfuzz.model.pixels import pixel_format
from clfuzz.ops.base import Op, fields_of
from clfuzz.ops.image_commands import FillImage
from clfuzz.ops.images import Image
from clfuzz.ops.programs import Kernel, KernelOf

_ORDERS, _CHANNELS = cl.GROUPS["order"], cl.GROUPS["channel"]
_UNSIGNED = {  # by the bytes of a pixel
    1: ("R", "UNSIGNED_INT8"),
    2: ("R", "UNSIGNED_INT16"),
    4: ("RGBA", "UNSIGNED_INT8"),
    8: ("RGBA", "UNSIGNED_INT16"),
    16: ("RGBA", "UNSIGNED_INT32"),
}


def _with_pixels(op: Op, size: int) -> Op:
    """Unsigned ones of so many bytes, or with 0 of as many as they have."""
    if isinstance(op, FillImage):
        return op.but(colour=tuple(float(int(abs(each)) % 256) for each in op.colour))
    if size and op.family == "images":
        op = op.but(**{field.name: 0 for field in fields_of(type(op)) if field.name.endswith("pitch")})
    if not isinstance(op, Image) or not (present := pixel_format(op.order, op.channel)):
        return op
    order, channel = _UNSIGNED.get(size or present.size, _UNSIGNED[4])
    return op.but(order=_ORDERS[order], channel=_CHANNELS[channel])


def with_unsigned_images(ops: Sequence[Op], pixel_size: int = 0) -> Sequence[Op]:
    """The ready kernels can write those. If pixels keep their size, the pitches can stay too."""
    return [_with_pixels(op, pixel_size) for op in ops]


def with_clones(ops: Sequence[Op]) -> Sequence[Op]:
    result: list[Op] = []
    for op in ops:
        if isinstance(op, Kernel):
            result += (op.but(name=f"{op.name}_"), KernelOf(op.name, f"{op.name}_"))
        else:
            result.append(op)
    return result


def recast(ops: Sequence[Op], choices: Choices, *, clones: bool) -> Sequence[Op]:
    """In any few of these ways."""
    if choices.below(2):
        ops = with_unsigned_images(ops, choices.pick(list(_UNSIGNED)) * choices.one_in(3))
    if clones and choices.one_in(4):
        ops = with_clones(ops)
    if choices.one_in(6):
        return stretched(ops, choices)
    return with_more_room(ops, choices) if choices.one_in(3) else ops
