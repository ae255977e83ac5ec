"""The same program on images that the ready kernels can write."""

from collections.abc import Sequence

from clfuzz.api import constants as cl
from clfuzz.model.pixels import pixel_format
from clfuzz.ops.base import Op
from clfuzz.ops.image_commands import FillImage
from clfuzz.ops.images import Image

_ORDERS, _CHANNELS = cl.GROUPS["order"], cl.GROUPS["channel"]
_UNSIGNED = {  # by the bytes of a pixel
    1: ("R", "UNSIGNED_INT8"),
    2: ("R", "UNSIGNED_INT16"),
    4: ("RGBA", "UNSIGNED_INT8"),
    8: ("RGBA", "UNSIGNED_INT16"),
    16: ("RGBA", "UNSIGNED_INT32"),
}


def _recast(image: Image) -> Image:
    present = pixel_format(image.order, image.channel)
    if present is None or present.size not in _UNSIGNED:
        return image
    order, channel = _UNSIGNED[present.size]
    return image.but(order=_ORDERS[order], channel=_CHANNELS[channel])


def with_unsigned_images(ops: Sequence[Op]) -> Sequence[Op]:
    """Pixels keep their size, so every transfer stays valid. A fill's colour would not."""
    if any(isinstance(op, FillImage) for op in ops):
        return ops
    return [_recast(op) if isinstance(op, Image) else op for op in ops]
