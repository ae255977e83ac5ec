"""Passes that swap a launch's kernel for a plainer one of the library."""

from collections.abc import Iterator, Sequence

from clfuzz.api import constants as cl
from clfuzz.kernels.library import LIBRARY
from clfuzz.minimize.search import Search
from clfuzz.ops.arguments import Argument, SetArgs
from clfuzz.ops.base import Op
from clfuzz.ops.images import Image
from clfuzz.ops.launch import Launch
from clfuzz.ops.programs import Kernel

_MOST_KERNELS = 8
_BYTES = cl.GROUPS["channel"]["UNSIGNED_INT8"]


def _kernels(search: Search) -> list[Kernel]:
    return [op for op in search.ops if isinstance(op, Kernel) and not op.source][:_MOST_KERNELS]


def _arguments(ops: Sequence[Op], kernel: str) -> list[str]:
    settings = (op for op in ops if isinstance(op, SetArgs) and op.kernel == kernel)
    return list(dict.fromkeys(arg.name for op in settings for arg in op.args if arg.name))


def use_plainest_kernel(search: Search) -> None:
    """Where any kernel that writes a buffer will do, no generated one need be shrunk, a build at a time."""
    for kernel in _kernels(search):
        for name in _arguments(search.ops, kernel.name) if kernel.function != "add" else ():
            if search.attempt([_adding(op, kernel.name, name) for op in search.ops], loose=True):
                break


def _adding(op: Op, kernel: str, buffer: str) -> Op:
    if isinstance(op, Kernel) and op.name == kernel:
        return Kernel(kernel, "add")
    if isinstance(op, SetArgs) and op.kernel == kernel:
        return SetArgs(kernel, (Argument("object", name=buffer), Argument("number", 1)))
    return Launch(kernel, **op.placement()) if isinstance(op, Launch) and op.kernel == kernel else op


def use_plainest_image_kernel(search: Search) -> None:
    """An image's type and format are in its kernel's name too, so they can only change together."""
    for kernel in _kernels(search):
        candidates = _plainer_images(search.ops, kernel)
        any(search.attempt(candidate, prune=True, loose=True) for candidate in candidates)


def _plainer_images(ops: Sequence[Op], kernel: Kernel) -> Iterator[list[Op]]:
    used = _arguments(ops, kernel.name)
    image = next((op for op in ops if isinstance(op, Image) and op.name in used), None)
    if image is None:
        return
    verb, _, rest = kernel.function.partition("_")
    shape, _, kind = rest.rpartition("_")
    flat = image.but(type=cl.IMAGE2D, size=(*image.size[:2], 1), slice_pitch=0)
    flat = flat.but(buffer=None, data=1) if image.buffer else flat
    for function, plainer in (
        (f"read_{shape}_{kind}" if verb == "sample" else "", image),
        (f"{verb}_2d_{kind}", flat),
        (f"{verb}_{shape}_ui", image.but(channel=_BYTES)),
    ):
        if function in LIBRARY and (function, plainer) != (kernel.function, image):
            count = len(LIBRARY[function].params)
            swapped: dict[Op, Op] = {kernel: kernel.but(function=function), image: plainer}
            yield [
                op.but(args=op.args[:count])
                if isinstance(op, SetArgs) and op.kernel == kernel.name
                else swapped.get(op, op)
                for op in ops
            ]
