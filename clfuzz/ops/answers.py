"""What the model knows of the answer to each info query: its value, or only its size."""

from functools import cache

from msgspec import Struct

from clfuzz.api import constants as cl
from clfuzz.api.calls import CALLS
from clfuzz.api.device_info import QUESTIONS
from clfuzz.api.extensions import COMMAND_BUFFER
from clfuzz.api.steps import CONTEXT, DEVICES, Pointer
from clfuzz.kernels.library import LIBRARY
from clfuzz.model.objects import (
    BufferObject,
    CommandBufferObject,
    EventObject,
    ImageObject,
    KernelObject,
    MemoryObject,
    Object,
    PipeObject,
    ProgramObject,
    QueueObject,
    SamplerObject,
    UsmObject,
)  # fmt: skip
from clfuzz.model.pixels import DIMENSIONS
from clfuzz.model.state import State

_USER_COMMAND = 0x1204
_EXECUTABLE = 4
_USM_TYPES = {"host": 0x4197, "device": 0x4198, "shared": 0x4199}
_SUFFIXES = {"MemAlloc": "INTEL", "CommandBuffer": "KHR"}


class Answer(Struct, frozen=True):
    """Bytes (of which only the `known` bits count), or a pointer or handle."""

    family: str  # as in clGet<family>Info
    value: bytes | Pointer | None
    known: bytes | None = None

    @property
    def function(self) -> str:
        return f"clGet{self.family}Info{_SUFFIXES.get(self.family, '')}"

    @property
    def size(self) -> int:
        """0 where only the driver knows."""
        return len(self.value) if isinstance(self.value, bytes) else 8


def _any_value(family: str, **sizes: int) -> dict[str, Answer]:
    return {name: Answer(family, bytes(size), bytes(size)) for name, size in sizes.items()}


def _uint(value: int) -> bytes:
    return value.to_bytes(4, "little")


def _ulong(value: int) -> bytes:
    return value.to_bytes(8, "little")


def _handle(item: Object | None) -> Pointer | None:
    return None if item is None else (item.name, 0)


def _memory_answers(state: State, memory: MemoryObject) -> dict[str, bytes | Pointer | None]:
    answers: dict[str, bytes | Pointer | None] = {"MEM_CONTEXT": (CONTEXT, 0)}
    answers["MEM_TYPE"] = _uint(memory.type if isinstance(memory, ImageObject) else cl.BUFFER)
    if memory.has_properties:
        answers["MEM_PROPERTIES"] = _ulong(0)
    if isinstance(memory, BufferObject):
        answers["MEM_OFFSET"] = _ulong(memory.origin)
        answers["MEM_SIZE"] = _ulong(memory.size)
        if state.limits.version >= 12 or not memory.flags & cl.COPY_HOST_PTR:  # 1.1 gives the copied one
            answers["MEM_HOST_PTR"] = memory.host
        answers["MEM_ASSOCIATED_MEMOBJECT"] = _handle(memory.parent)
        if state.limits.svm_coarse and not memory.host:
            answers["MEM_USES_SVM_POINTER"] = _uint(0)
    return answers


def _image_answers(image: ImageObject) -> dict[str, bytes | Pointer | None]:
    is_array = image.type in (cl.IMAGE1D_ARRAY, cl.IMAGE2D_ARRAY)
    sides = DIMENSIONS[image.type] - is_array
    width, height, depth = (*image.extent[:sides], 0, 0)[:3]
    return {
        "IMAGE_FORMAT": _uint(image.format.order) + _uint(image.format.channel),
        "IMAGE_ELEMENT_SIZE": _ulong(image.format.size),
        "IMAGE_WIDTH": _ulong(width),
        "IMAGE_HEIGHT": _ulong(height),
        "IMAGE_DEPTH": _ulong(depth),
        "IMAGE_ARRAY_SIZE": _ulong(image.extent[sides] if is_array else 0),
        "IMAGE_NUM_MIP_LEVELS": _uint(0),
        "IMAGE_NUM_SAMPLES": _uint(0),
        **({"IMAGE_BUFFER": _handle(image.parent)} if image.parent else {}),
    }


def _event_answers(state: State, event: EventObject) -> dict[str, bytes | Pointer | None]:
    answers: dict[str, bytes | Pointer | None] = {"EVENT_CONTEXT": (CONTEXT, 0)}
    if event.queue is None or event.queue.references:
        answers["EVENT_COMMAND_QUEUE"] = _handle(event.queue)
    # A task may report a launch, and migrating SVM had no type of its own before OpenCL 3.0.
    untyped = event.function == "clEnqueueSVMMigrateMem" and state.limits.version < 30
    if event.function != "clEnqueueTask" and not untyped:
        answers["EVENT_COMMAND_TYPE"] = _uint(
            (event.queue and CALLS[event.function].command) or _USER_COMMAND
        )
    return answers


def _program_answers(state: State, program: ProgramObject) -> dict[str, bytes | Pointer | None]:
    answers: dict[str, bytes | Pointer | None] = {
        "PROGRAM_CONTEXT": (CONTEXT, 0),
        "PROGRAM_NUM_DEVICES": _uint(state.limits.devices),
    }
    if program.via == "source":
        answers["PROGRAM_SOURCE"] = program.kernel.source.encode() + b"\0"
    if state.limits.version >= 12:
        answers["PROGRAM_NUM_KERNELS"] = _ulong(1)
        answers["PROGRAM_KERNEL_NAMES"] = program.kernel.name.encode() + b"\0"
    return answers


def _of(family: str, values: dict[str, bytes | Pointer | None]) -> dict[str, Answer]:
    return {name: Answer(family, value) for name, value in values.items()}


@cache
def _about_device(version: int) -> dict[str, Answer]:
    return _any_value("Device", **{name: q.size for name, q in QUESTIONS.items() if q.since <= version})


def _about_context(state: State) -> dict[str, Answer]:
    devices = state.limits.devices
    return _of("Context", {"CONTEXT_NUM_DEVICES": _uint(devices)}) | _any_value(
        "Context", CONTEXT_REFERENCE_COUNT=4, CONTEXT_DEVICES=8 * devices, CONTEXT_PROPERTIES=0
    )


def _about_memory(state: State, item: BufferObject | ImageObject) -> dict[str, Answer]:
    answers = _of("MemObject", _memory_answers(state, item))
    # Nothing says whether other objects on a buffer show what they inherit.
    if not item.parent or (item.is_part and state.limits.version >= 12):
        # A driver may add the default access flag, and a sub-buffer may show more of its parent's.
        compared = cl.READ_ONLY | cl.WRITE_ONLY | cl.HOST_ACCESS | (0 if item.parent else cl.HOST_POINTER)
        answers["MEM_FLAGS"] = Answer("MemObject", _ulong(item.flags), _ulong(compared))
    if isinstance(item, ImageObject):
        answers |= _of("Image", _image_answers(item))
        answers |= _any_value("Image", IMAGE_ROW_PITCH=8, IMAGE_SLICE_PITCH=8)
    return answers | _any_value("MemObject", MEM_MAP_COUNT=4, MEM_REFERENCE_COUNT=4)


def _about_event(state: State, event: EventObject) -> dict[str, Answer]:
    answers = _of("Event", _event_answers(state, event)) | _any_value("Event", EVENT_REFERENCE_COUNT=4)
    is_timed = event.function != "clEnqueueSVMFree" or state.limits.version >= 30
    if is_timed and event.queue and event.queue.properties & cl.PROFILING and event.bit & state.order.settled:
        moments = ("QUEUED", "SUBMIT", "START", "END")
        answers |= _any_value("EventProfiling", **{f"PROFILING_COMMAND_{moment}": 8 for moment in moments})
    return answers


def _about_queue(state: State, queue: QueueObject) -> dict[str, Answer]:
    values: dict[str, bytes | Pointer | None] = {
        "QUEUE_CONTEXT": (CONTEXT, 0),
        "QUEUE_DEVICE": (DEVICES[queue.device], 0),
    }
    if not state.limits.profiles_always or queue.properties & cl.PROFILING:
        values["QUEUE_PROPERTIES"] = _ulong(queue.properties)
    return _of("CommandQueue", values) | _any_value("CommandQueue", QUEUE_REFERENCE_COUNT=4)


def _about_kernel(state: State, item: KernelObject) -> dict[str, Answer]:
    values: dict[str, bytes | Pointer | None] = {
        "KERNEL_CONTEXT": (CONTEXT, 0),
        "KERNEL_PROGRAM": (item.program, 0),
        "KERNEL_FUNCTION_NAME": item.kernel.name.encode() + b"\0",
        "KERNEL_NUM_ARGS": _uint(len(item.kernel.params)),
    }
    answers = _of("Kernel", values) | _any_value("Kernel", KERNEL_REFERENCE_COUNT=4)
    if state.limits.version >= 12:
        answers |= _any_value("Kernel", KERNEL_ATTRIBUTES=0)
    if item.has_argument_info:
        answers["KERNEL_ARG_NAME"] = Answer("KernelArg", item.kernel.params[0].name.encode() + b"\0")
        answers |= _any_value(
            "KernelArg", KERNEL_ARG_ADDRESS_QUALIFIER=4, KERNEL_ARG_ACCESS_QUALIFIER=4, KERNEL_ARG_TYPE_NAME=0,
            KERNEL_ARG_TYPE_QUALIFIER=8,
        )  # fmt: skip
    if LIBRARY.get(item.kernel.name) is item.kernel:
        answers["KERNEL_COMPILE_WORK_GROUP_SIZE"] = Answer("KernelWorkGroup", bytes(24))
    sizes = ("WORK_GROUP_SIZE", "LOCAL_MEM_SIZE", "PREFERRED_WORK_GROUP_SIZE_MULTIPLE", "PRIVATE_MEM_SIZE")
    return answers | _any_value("KernelWorkGroup", **{f"KERNEL_{name}": 8 for name in sizes})


def _about_program(state: State, program: ProgramObject) -> dict[str, Answer]:
    built: dict[str, bytes | Pointer | None] = {"PROGRAM_BUILD_STATUS": _uint(0)}
    if state.limits.version >= 12:
        built["PROGRAM_BINARY_TYPE"] = _uint(_EXECUTABLE)
    return (
        _of("Program", _program_answers(state, program))
        | _any_value("Program", PROGRAM_REFERENCE_COUNT=4, PROGRAM_DEVICES=8 * state.limits.devices)
        | _of("ProgramBuild", built)
        | _any_value("ProgramBuild", PROGRAM_BUILD_OPTIONS=0, PROGRAM_BUILD_LOG=0)
    )


def _about_sampler(sampler: SamplerObject) -> dict[str, Answer]:
    values: dict[str, bytes | Pointer | None] = {
        "SAMPLER_CONTEXT": (CONTEXT, 0),
        "SAMPLER_NORMALIZED_COORDS": _uint(0),
        "SAMPLER_ADDRESSING_MODE": _uint(sampler.addressing),
        "SAMPLER_FILTER_MODE": _uint(cl.GROUPS["filter"]["FILTER_NEAREST"]),
    }
    return _of("Sampler", values) | _any_value("Sampler", SAMPLER_REFERENCE_COUNT=4)


def _about_usm(usm: UsmObject) -> dict[str, Answer]:
    values: dict[str, bytes | Pointer | None] = {
        "MEM_ALLOC_TYPE_INTEL": _uint(_USM_TYPES[usm.kind]),
        "MEM_ALLOC_BASE_PTR_INTEL": (usm.name, 0),
        "MEM_ALLOC_SIZE_INTEL": _ulong(usm.size),
        "MEM_ALLOC_DEVICE_INTEL": None if usm.kind == "host" else (DEVICES[0], 0),
        "MEM_ALLOC_FLAGS_INTEL": _ulong(usm.hints),
    }
    return _of("MemAlloc", values)


def _about_pipe(pipe: PipeObject) -> dict[str, Answer]:
    sizes = _of("Pipe", {"PIPE_PACKET_SIZE": _uint(pipe.packet), "PIPE_MAX_PACKETS": _uint(pipe.capacity)})
    return sizes | _of("MemObject", {"MEM_TYPE": _uint(cl.PIPE), "MEM_CONTEXT": (CONTEXT, 0)})


def _about_command_buffer(state: State, buffer: CommandBufferObject) -> dict[str, Answer]:
    values: dict[str, bytes | Pointer | None] = {
        "COMMAND_BUFFER_NUM_QUEUES_KHR": _uint(1),
        "COMMAND_BUFFER_QUEUES_KHR": (buffer.queue, 0),
    }
    if not state.hidden(buffer.runs).storage.writers:  # earlier versions have a state for one that is pending
        values["COMMAND_BUFFER_STATE_KHR"] = _uint(buffer.is_final)
    if buffer.flags:
        listed = cl.INFO["COMMAND_BUFFER_FLAGS_KHR"], buffer.flags, 0
        values["COMMAND_BUFFER_PROPERTIES_ARRAY_KHR"] = b"".join(map(_ulong, listed))
    if state.limits.offers(COMMAND_BUFFER.since((0, 9, 2))):
        values["COMMAND_BUFFER_CONTEXT_KHR"] = (CONTEXT, 0)
    return _of("CommandBuffer", values) | _any_value("CommandBuffer", COMMAND_BUFFER_REFERENCE_COUNT_KHR=4)


def answers_about(state: State, name: str) -> dict[str, Answer]:
    """By the name of the question. `name` is an object's, or `context` or `device`."""
    if name in (CONTEXT, DEVICES[0]) and state.shared:
        state.get(state.context, Object)  # it may have been released, and its devices too
    if name == DEVICES[0]:
        return _about_device(state.limits.version)
    if name == CONTEXT:
        return _about_context(state)
    match item := state.get(name, Object):
        case BufferObject() | ImageObject():
            return _about_memory(state, item)
        case EventObject():
            return _about_event(state, item)
        case QueueObject():
            return _about_queue(state, item)
        case KernelObject():
            return _about_kernel(state, item)
        case ProgramObject():
            return _about_program(state, item)
        case SamplerObject():
            return _about_sampler(item)
        case UsmObject():
            return _about_usm(item)
        case PipeObject():
            return _about_pipe(item)
        case CommandBufferObject():
            return _about_command_buffer(state, item)
    return {}
