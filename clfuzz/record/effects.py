"""What an operation will do to memory, as far as that can be told before the model applies it."""

from collections.abc import Mapping
from math import prod

from clfuzz.api import constants as cl
from clfuzz.model.objects import KernelObject, Object, SvmObject, UsmObject
from clfuzz.ops.arguments import SetArgs
from clfuzz.ops.base import Op
from clfuzz.ops.buffers import Buffer
from clfuzz.ops.image_commands import ImageToBuffer, MapImage
from clfuzz.ops.images import Image
from clfuzz.ops.launch import Launch
from clfuzz.ops.lifetime import OnDestroy, Release
from clfuzz.ops.maps import Map, Unmap
from clfuzz.ops.rect import ReadRect
from clfuzz.ops.svm import Svm, SvmMap
from clfuzz.ops.transfers import Migrate
from clfuzz.ops.usm import Usm
from clfuzz.record.history import size_of_data

_LARGEST_PIXEL, _ALL = 16, 1 << 62


def owner_of(op: Op) -> str | None:
    """Of the bytes that the object which it makes shares: a parent, or what is mapped."""
    return next(
        filter(None, (getattr(op, each, None) for each in ("parent", "buffer", "image", "svm"))), None
    )


def allocated_by(op: Op) -> int:
    if isinstance(op, Image):
        return 0 if op.buffer else _LARGEST_PIXEL * prod(op.size)
    return op.size if isinstance(op, Buffer | Svm | Usm) else 0


def changed_by(op: Op, objects: Mapping[str, Object]) -> list[str]:
    """Names, of memory among others. A launch's are told by the arguments that come with it."""
    if isinstance(op, SetArgs):
        kernel = objects.get(op.kernel)
        params = kernel.kernel.params if isinstance(kernel, KernelObject) else ()
        return [arg.name for arg, param in zip(op.args, params, strict=False) if param.writes]
    if op.plain_read_of or op.makes or isinstance(op, OnDestroy | ReadRect | Launch | Unmap):
        return []
    if isinstance(op, Migrate):
        return list(op.objects) * bool(op.flags & cl.MIGRATE_UNDEFINED)
    if isinstance(op, Map | MapImage | SvmMap):
        return op.used() * (op.flags == cl.MAP_INVALIDATE)
    if isinstance(op, ImageToBuffer):
        return [op.buffer]
    return [op.target] if hasattr(op, "target") else op.used()


def moved_by(op: Op) -> int:
    """Roughly, in bytes."""
    if isinstance(op, SetArgs | Release):
        return _ALL
    size = getattr(op, "size", None)
    return size_of_data(op) or (size if isinstance(size, int) else prod(getattr(op, "region", (0,))))


def is_open_to_the_host(item: Object | None) -> bool:
    """It can be written with no call."""
    return (isinstance(item, SvmObject) and item.fine) or (
        isinstance(item, UsmObject) and item.kind != "device"
    )
