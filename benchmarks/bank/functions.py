"""The API functions that can have faults, and the conditions that each can branch on."""

from collections.abc import Callable
from dataclasses import dataclass
from random import Random

from benchmarks.bank import conditions as c

Family = Callable[[Random], c.Conditions]


@dataclass(frozen=True)
class Function:
    name: str
    keywords: str  # the operations that make this call; none where a program need not spell it out
    arguments: tuple[Family, ...]
    objects: tuple[Family, ...] = ()
    moves_data: bool = False
    implies: str = ""  # what holds of every valid call
    groups: str = ""  # those whose conditions do not apply

    @property
    def is_command(self) -> bool:
        return c.command in self.arguments


_RANGE = (c.size, c.offset)
_TRANSFER = (c.command, c.blocking, c.pointer)
_BUFFER = (c.buffer, c.queue_change)
_IMAGE = (c.image, c.queue_change)
_UNMAPPED = "!memory.mapped"  # no valid command writes to an object that is mapped
_READS, _WRITES = "memory.host-reads", f"memory.host-writes {_UNMAPPED}"

FUNCTIONS = (
    Function("clCreateBuffer", "", (c.size, c.pointer, c.creation)),
    Function(
        "clCreateSubBuffer", "sub_buffer", (*_RANGE, c.sub_buffer_flags), (c.buffer,),
        implies="!memory.sub", groups="offset-unit",
    ),
    Function("clRetainMemObject", "retain", (), (c.buffer,)),
    Function("clReleaseMemObject", "", (), (c.buffer, c.last_reference), implies=_UNMAPPED),
    Function("clEnqueueReadBuffer", "read expect", (*_TRANSFER, *_RANGE), _BUFFER, True, _READS),
    Function("clEnqueueWriteBuffer", "write", (*_TRANSFER, *_RANGE), _BUFFER, True, _WRITES),
    Function(
        "clEnqueueCopyBuffer", "copy", (c.command, *_RANGE, c.source_offset, c.two_buffers),
        (*_BUFFER, c.source_buffer), True, _UNMAPPED,
    ),
    Function("clEnqueueFillBuffer", "fill", (c.command, *_RANGE, c.pattern), _BUFFER, True, _UNMAPPED),
    Function("clEnqueueReadBufferRect", "read_rect", (*_TRANSFER, c.box, c.rect), _BUFFER, True, _READS),
    Function("clEnqueueWriteBufferRect", "write_rect", (*_TRANSFER, c.box, c.rect), _BUFFER, True, _WRITES),
    Function(
        "clEnqueueCopyBufferRect", "copy_rect", (c.command, c.box, c.rect, c.two_buffers),
        (*_BUFFER, c.source_buffer), True, _UNMAPPED,
    ),
    Function(
        "clEnqueueMapBuffer", "map", (c.command, c.blocking, *_RANGE, c.map_flags), _BUFFER,
        implies="memory.mappable",
    ),
    Function(
        "clEnqueueUnmapMemObject", "map map_image", (c.command, c.mapping), _BUFFER,
        implies="memory.used memory.mapped memory.was-mapped",
    ),
    Function("clEnqueueMigrateMemObjects", "migrate", (c.command, c.migration), _BUFFER, implies=_UNMAPPED),
    Function("clSetKernelArg", "set_args", (c.argument,), (c.buffer, c.kernel)),
    Function("clEnqueueNDRangeKernel", "launch", (c.command, c.launch), (*_BUFFER, c.kernel), True, _UNMAPPED),
    Function("clEnqueueReadImage", "read_image", (*_TRANSFER, c.box, c.image_pitches), _IMAGE, True, _READS),
    Function("clEnqueueWriteImage", "write_image", (*_TRANSFER, c.box, c.image_pitches), _IMAGE, True, _WRITES),
    Function(
        "clEnqueueCopyImage", "copy_image", (c.command, c.box, c.two_objects), (*_IMAGE, c.source_image), True,
        _UNMAPPED,
    ),
    Function("clEnqueueSVMMemcpy", "svm_read svm_write svm_copy svm_host_copy", (*_TRANSFER, c.size), (), True),
    Function("clEnqueueSVMMemFill", "svm_fill", (c.command, c.size, c.pointer, c.pattern), (), True),
)  # fmt: skip
