"""The operations, one file a family, and the registry of them."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from msgspec import Struct

from clfuzz.api.extensions import COMMAND_BUFFER
from clfuzz.api.limits import Limits
from clfuzz.kernels.ir.kernel import takes_random_kernels
from clfuzz.ops import (  # noqa: F401
    builds,
    command_buffers,
    devices,
    draw_launch,
    expect,
    image_commands,
    invalid,
    native,
    ordering,
    pipes,
    pointers,
    pressure,
    queries,
    repeat,
    svm,
    threads,
    usm,
)
from clfuzz.ops.base import Command, Draft, Op
from clfuzz.ops.buffers import Buffer, has_device_addresses
from clfuzz.ops.launch import Launch


def _descendants(kind: type[Op]) -> Iterator[type[Op]]:
    for child in kind.__subclasses__():
        if "keyword" in vars(child):
            yield child
        yield from _descendants(child)


OPERATIONS: dict[str, type[Op]] = {kind.keyword: kind for kind in _descendants(Op)}
COMMANDS = frozenset(kind for kind in OPERATIONS.values() if issubclass(kind, Command))

Draw = Callable[[Draft], None]


class Drawing(NamedTuple):
    """One way to draw an operation."""

    family: str
    kind: type[Op]
    weight: int
    draw: Draw
    compiles_anew: bool = False  # there are too many of its kernels to keep them all compiled


# Launches come in several kinds, each with all that it needs.
DRAWS = [
    *(Drawing(kind.family, kind, kind.weight, kind.draw) for kind in OPERATIONS.values() if kind.weight),
    Drawing("kernels", Launch, 54, draw_launch.draw_plain_launch),
    Drawing("geometry", Launch, 14, draw_launch.draw_probe_launch),
    Drawing("structs", Launch, 8, draw_launch.draw_generated_launch, compiles_anew=True),
    Drawing("images", Launch, 4, draw_launch.draw_image_launch, compiles_anew=True),
    Drawing("images", Launch, 3, draw_launch.draw_plain_image_launch),
    Drawing("pipes", Launch, 4, pipes.draw_traffic, compiles_anew=True),
    Drawing("svm", Launch, 2, pointers.draw_launch_through_pointers),
    Drawing("usm", Launch, 5, pointers.draw_launch_through_pointers),
    Drawing("usm", Buffer, 2, pointers.draw_addressed_buffer),
]


class Family(Struct, frozen=True):
    about: str
    flag: str = ""  # it runs only where the user gives this
    needs_compiler: bool = False
    uses_kernels: bool = False  # where there is a compiler
    suits: Callable[[Limits], bool] = lambda limits: True


def _of_kernels(about: str) -> Family:
    return Family(about, needs_compiler=True, uses_kernels=True)


FAMILIES = {
    "buffers": Family("create, sub-buffer, write, read, copy, fill, migrate, retain, release, flush, finish"),
    "rect": Family("rectangular writes, reads and copies"),
    "maps": Family("map, store through the pointer, unmap"),
    "kernels": _of_kernels("the library's kernels: arguments and launches"),
    "geometry": _of_kernels("probes of every work-item query"),
    "structs": _of_kernels("generated kernels and struct types"),
    "compiler": Family("random kernels", needs_compiler=True, uses_kernels=True, suits=takes_random_kernels),
    "programs": _of_kernels(
        "programs from source, binary or link; failed builds and rebuilds; cloned kernels"
    ),
    "large": Family("buffers from 1 MiB up", uses_kernels=True),
    "ordering": Family("queues, events, markers, barriers, user events"),
    "images": Family(
        "images, their commands, and kernels that use them",
        uses_kernels=True,
        suits=lambda limits: bool(limits.image_formats) and limits.version >= 12,
    ),
    "svm": Family("shared virtual memory", suits=lambda limits: limits.svm_coarse),
    "usm": Family(
        "unified shared memory, and buffers with addresses",
        uses_kernels=True,
        suits=lambda limits: bool(limits.usm_kinds) or has_device_addresses(limits),
    ),
    "command_buffers": Family(
        "recording commands, enqueueing them again and again, and updating launches",
        uses_kernels=True,
        suits=lambda limits: limits.offers(COMMAND_BUFFER),
    ),
    "pipes": Family(
        "pipes, filled and drained by kernels",
        needs_compiler=True,
        uses_kernels=True,
        suits=lambda limits: limits.max_pipe_packet > 0 and limits.devices == 1,
    ),
    "threads": Family("host threads that make calls at once", suits=lambda limits: limits.has_threads),
    "devices": Family("further contexts, sub-devices, and the driver's documented settings"),
    "state": Family("info queries and callbacks"),
    "leaks": Family("watching for memory that keeps growing"),
    "invalid": Family("calls that break one rule", flag="--invalid-calls"),
    "pressure": Family("more buffers than fit", flag="--memory-pressure"),
}
FLAGGED = frozenset(name for name, family in FAMILIES.items() if family.flag)
NEED_COMPILER = frozenset(name for name, family in FAMILIES.items() if family.needs_compiler)
USE_KERNELS = frozenset(name for name, family in FAMILIES.items() if family.uses_kernels)


def usable_families(limits: Limits) -> frozenset[str]:
    suited = frozenset(name for name, family in FAMILIES.items() if family.suits(limits))
    return suited if limits.has_compiler else suited - NEED_COMPILER
