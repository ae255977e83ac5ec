"""Invalid calls on objects other than memory. Where there is none of the kind, a buffer is the occasion."""

from typing import Any

from clfuzz.api import constants as cl
from clfuzz.api.extensions import COMMAND_BUFFER
from clfuzz.api.limits import Limits
from clfuzz.api.steps import CONTEXT, DEVICES, QUEUE
from clfuzz.kernels.library import LIBRARY
from clfuzz.model.objects import BufferObject, EventObject, KernelObject, Object, SamplerObject, UsmObject
from clfuzz.ops.fields import MAX_NUMBER
from clfuzz.ops.invalid.props import (
    FINALIZED,
    FOREIGN_EVENT,
    OPEN_EVENT,
    RECORDING,
    SET_EVENT,
    SPARE,
    UNBUILT,
)
from clfuzz.ops.invalid.rule import UNKNOWN, Rule, Scene, always, before, rules

_NEAREST, _CLAMP = cl.GROUPS["filter"]["FILTER_NEAREST"], cl.GROUPS["addressing"]["ADDRESS_CLAMP"]
_DEVICE, _NATIVE, _PARTS = DEVICES[:1], "copy_natively", ("part.0", "part.1")
_NO_COPY = (0,) * 7  # as a native kernel's words


def _unknown_question(kind: type[Object], family: str, *subject: str) -> dict[str, Rule]:
    def args(scene: Scene) -> tuple[Any, ...]:
        return *(subject or (scene.name,)), UNKNOWN, 64, scene.host, None

    return {
        f"{family.lower()}_query_unknown": Rule(kind, "INVALID_VALUE", f"clGet{family}Info", args, always)
    }


def _is_set_up(kernel: KernelObject) -> bool:
    args = kernel.args.values()
    is_plain = kernel.kernel is LIBRARY["add"] and not kernel.declared
    return is_plain and len(args) == 2 and all(arg.is_alive() for arg in args)


def _needs_even_groups(kernel: KernelObject) -> bool:
    """A program from a binary or from IL may take uneven groups with no option."""
    is_from_source = kernel.program.endswith(".program")  # as `kernel` names the one that it builds
    return _is_set_up(kernel) and is_from_source and not kernel.options


def _lacks_only_arguments(kernel: KernelObject) -> bool:
    """A kernel from outside the library may require a size of work-group."""
    is_unset = not (kernel.args or kernel.declared or kernel.may_have_arguments)
    return is_unset and bool(kernel.kernel.params) and LIBRARY.get(kernel.kernel.name) is kernel.kernel


def _adds(kernel: KernelObject) -> bool:
    return kernel.kernel is LIBRARY["add"]


def _has_compiler(limits: Limits) -> bool:
    return limits.has_compiler


def _splits_in_two(limits: Limits) -> bool:
    return limits.max_parts > 1 and limits.compute_units > 1 and cl.EQUALLY in limits.partitions


def records_on_any_queue(limits: Limits) -> bool:
    return limits.offers(COMMAND_BUFFER) and not limits.needed_recording_properties


# fmt: off
OBJECT_RULES: dict[str, Rule] = {
    **_unknown_question(BufferObject, "Device", DEVICES[0]),
    **_unknown_question(BufferObject, "Context", CONTEXT),
    **_unknown_question(BufferObject, "CommandQueue", QUEUE),
    **_unknown_question(BufferObject, "Program", UNBUILT),
    **_unknown_question(BufferObject, "ProgramBuild", UNBUILT, DEVICES[0]),
    **_unknown_question(EventObject, "Event"),
    **_unknown_question(KernelObject, "Kernel"),
    **_unknown_question(SamplerObject, "Sampler"),
    # Devices, contexts and queues
    **rules(
        BufferObject, "INVALID_VALUE", always,
        queue_properties=("CreateCommandQueue", lambda s: (CONTEXT, DEVICES[0], UNKNOWN)),
        queue_property_bits=(
            "CreateCommandQueueWithProperties",
            lambda s: (CONTEXT, DEVICES[0], (cl.INFO["QUEUE_PROPERTIES"], UNKNOWN, 0))
        ),
        context_of_nothing=("CreateContext", lambda s: (None, 0, _DEVICE)),
        no_context_destructor=("SetContextDestructorCallback", lambda s: (CONTEXT, None, None)),
    ),
    **rules(
        BufferObject, "INVALID_DEVICE", always,
        queue_no_device=("CreateCommandQueue", lambda s: (CONTEXT, None, 0)),
        modern_queue_no_device=("CreateCommandQueueWithProperties", lambda s: (CONTEXT, None, None)),
        context_null_device=("CreateContext", lambda s: (None, 2, (DEVICES[0], 0))),
    ),
    **rules(
        BufferObject, "INVALID_VALUE", always, _splits_in_two,
        partition_unknown=("CreateSubDevices", lambda s: (DEVICES[0], (UNKNOWN, 1), 2, _PARTS)),
    ),
    **rules(
        BufferObject, "INVALID_VALUE", always, _splits_in_two, also="DEVICE_PARTITION_FAILED",
        partition_no_room=("CreateSubDevices", lambda s: (DEVICES[0], (cl.EQUALLY, 1), 1, _PARTS)),
    ),
    # Events
    **rules(
        BufferObject, "INVALID_VALUE", always,
        wait_for_nothing=("WaitForEvents", lambda s: (0, (SET_EVENT,))),
        user_event_running=("SetUserEventStatus", lambda s: (OPEN_EVENT, cl.RUNNING)),
    ),
    **rules(
        BufferObject, "INVALID_OPERATION", always,
        complete_twice=("SetUserEventStatus", lambda s: (SET_EVENT, cl.COMPLETE)),
    ),
    **rules(BufferObject, "INVALID_EVENT", always, wait_for_null=("WaitForEvents", lambda s: (2, (SET_EVENT, 0)))),
    **rules(
        BufferObject, "INVALID_CONTEXT", always,
        wait_in_two_contexts=("WaitForEvents", lambda s: (2, (SET_EVENT, FOREIGN_EVENT))),
    ),
    **rules(
        EventObject, "INVALID_VALUE", always,
        no_callback=("SetEventCallback", lambda s: (s.name, cl.COMPLETE, None, None)),
    ),
    **rules(
        EventObject, "PROFILING_INFO_NOT_AVAILABLE",
        lambda event: not (event.queue and event.queue.properties & cl.PROFILING),
        lambda limits: not limits.profiles_always,
        not_profiled=(
            "GetEventProfilingInfo", lambda s: (s.name, cl.INFO["PROFILING_COMMAND_END"], 8, s.host, None)
        ),
    ),
    # Samplers
    **rules(
        SamplerObject, "INVALID_VALUE", always,
        sampler_addressing=("CreateSampler", lambda s: (CONTEXT, False, UNKNOWN, _NEAREST)),
        sampler_filter=("CreateSampler", lambda s: (CONTEXT, False, _CLAMP, UNKNOWN)),
    ),
    # Programs
    **rules(
        BufferObject, "INVALID_VALUE", always,
        no_source=("CreateProgramWithSource", lambda s: (CONTEXT, 0, "")),
        no_source_list=("CreateProgramWithSource", lambda s: (CONTEXT, 1, None)),
    ),
    # What these pass is no valid binary either.
    **rules(
        BufferObject, "INVALID_VALUE", always, also="INVALID_BINARY",
        binary_for_no_device=("CreateProgramWithBinary", lambda s: (CONTEXT, 0, _DEVICE, (64,), s.host[:1])),
        binary_no_device_list=("CreateProgramWithBinary", lambda s: (CONTEXT, 1, (), (64,), s.host[:1])),
        binary_no_lengths=("CreateProgramWithBinary", lambda s: (CONTEXT, 1, _DEVICE, None, s.host[:1])),
        binary_empty=("CreateProgramWithBinary", lambda s: (CONTEXT, 1, _DEVICE, (0,), s.host[:1])),
        binary_null=("CreateProgramWithBinary", lambda s: (CONTEXT, 1, _DEVICE, (64,), (0,))),
    ),
    **rules(
        BufferObject, "INVALID_VALUE", always, _has_compiler,
        build_no_device_list=("BuildProgram", lambda s: (UNBUILT, 1, (), "")),
        build_for_no_device=("BuildProgram", lambda s: (UNBUILT, 0, _DEVICE, "")),
        compile_no_device_list=("CompileProgram", lambda s: (UNBUILT, 1, (), "", 0)),
        compile_for_no_device=("CompileProgram", lambda s: (UNBUILT, 0, _DEVICE, "", 0)),
        compile_no_headers=("CompileProgram", lambda s: (UNBUILT, 0, (), "", 1)),
    ),
    **rules(
        BufferObject, "INVALID_VALUE", always, lambda limits: limits.has_linker,
        link_nothing=("LinkProgram", lambda s: (CONTEXT, 0, (), "", 0, ())),
        link_no_list=("LinkProgram", lambda s: (CONTEXT, 0, (), "", 1, ())),
    ),
    **rules(
        BufferObject, "INVALID_PROGRAM_EXECUTABLE", always,
        kernels_of_unbuilt=("CreateKernelsInProgram", lambda s: (UNBUILT, 1, "no.kernel")),
        unbuilt_count=("GetProgramInfo", lambda s: (UNBUILT, cl.INFO["PROGRAM_NUM_KERNELS"], 8, s.host, None)),
        unbuilt_names=("GetProgramInfo", lambda s: (UNBUILT, cl.INFO["PROGRAM_KERNEL_NAMES"], 64, s.host, None)),
    ),
    **rules(
        BufferObject, "INVALID_PROGRAM_EXECUTABLE", always, also="INVALID_KERNEL_NAME",
        kernel_of_unbuilt=("CreateKernel", lambda s: (UNBUILT, "f")),
    ),
    # Kernels
    **rules(
        KernelObject, "INVALID_WORK_DIMENSION", _is_set_up, before(31),  # 3.1 lists only too many
        launch_no_dimension=("EnqueueNDRangeKernel", lambda s: (s.name, 0, None, (1,), None)),
    ),
    **rules(
        KernelObject, "INVALID_WORK_GROUP_SIZE", _needs_even_groups, lambda limits: limits.max_group_sizes[0] > 1,
        launch_uneven=("EnqueueNDRangeKernel", lambda s: (s.name, 1, None, (3,), (2,))),
    ),
    **rules(
        KernelObject, "INVALID_ARG_INDEX", always,
        argument_index=(
            "SetKernelArg", lambda s: (s.name, len(s.item.kernel.params) - 1 + s.by, 4, bytes(4))
        ),
    ),
    **rules(
        KernelObject, "INVALID_ARG_SIZE", _adds,
        argument_size=("SetKernelArg", lambda s: (s.name, 1, 4 + s.by, bytes(4 + s.by))),
        argument_handle_size=("SetKernelArg", lambda s: (s.name, 0, 4, SPARE)),
    ),
    **rules(
        KernelObject, "INVALID_KERNEL_ARGS", _lacks_only_arguments,
        launch_unset=("EnqueueNDRangeKernel", lambda s: (s.name, 1, None, (1,), None)),
    ),
    **rules(
        EventObject, "INVALID_EVENT", lambda event: event.queue,
        complete_command=("SetUserEventStatus", lambda s: (s.name, cl.COMPLETE)),
    ),
    **rules(
        KernelObject, "INVALID_WORK_DIMENSION", _is_set_up,
        launch_many_dimensions=("EnqueueNDRangeKernel", lambda s: (s.name, 64, None, (1,) * 64, None)),
    ),
    **rules(
        KernelObject, "INVALID_GLOBAL_OFFSET", _is_set_up,
        launch_offset_wraps=("EnqueueNDRangeKernel", lambda s: (s.name, 1, (MAX_NUMBER,), (1,), None)),
    ),
    **rules(
        KernelObject, "INVALID_ARG_INDEX", _adds,
        svm_argument_index=("SetKernelArgSVMPointer", lambda s: (s.name, 1 + s.by, None)),
        suits=lambda limits: limits.svm_coarse, also="INVALID_ARG_VALUE",
    ),
    **rules(
        KernelObject, "INVALID_VALUE", always, lambda limits: limits.svm_coarse,
        execution_info_unknown=("SetKernelExecInfo", lambda s: (s.name, UNKNOWN, 8, s.host)),
    ),
    **rules(
        BufferObject, "INVALID_VALUE", always, lambda limits: limits.runs_native,
        native_no_function=("EnqueueNativeKernel", lambda s: (None, _NO_COPY, 56, 0, (), None)),
        native_no_block=("EnqueueNativeKernel", lambda s: (_NATIVE, None, 56, 0, (), None)),
        native_empty_block=("EnqueueNativeKernel", lambda s: (_NATIVE, _NO_COPY, 0, 0, (), None)),
        native_no_objects=("EnqueueNativeKernel", lambda s: (_NATIVE, _NO_COPY, 56, 1, (), 1)),
        native_no_places=("EnqueueNativeKernel", lambda s: (_NATIVE, _NO_COPY, 56, 1, (SPARE,), None)),
        native_stray_objects=("EnqueueNativeKernel", lambda s: (_NATIVE, _NO_COPY, 56, 0, (SPARE,), None)),
        native_stray_places=("EnqueueNativeKernel", lambda s: (_NATIVE, _NO_COPY, 56, 0, (), 1)),
    ),
    # Command buffers
    **rules(
        BufferObject, "INVALID_OPERATION", always,
        lambda limits: records_on_any_queue(limits) and limits.offers(COMMAND_BUFFER.since((0, 9, 1))),
        finalize_twice=("FinalizeCommandBufferKHR", lambda s: (FINALIZED,)),
    ),
    **rules(
        BufferObject, "INVALID_OPERATION", always, records_on_any_queue,
        enqueue_unfinalized=("EnqueueCommandBufferKHR", lambda s: (0, (), RECORDING, 0, (), None)),
    ),
    **rules(
        BufferObject, "INVALID_VALUE", always, records_on_any_queue,
        commands_for_no_queue=("CreateCommandBufferKHR", lambda s: (0, (QUEUE,), None)),
        commands_no_queue_list=("CreateCommandBufferKHR", lambda s: (1, (), None)),
        enqueue_no_queue_list=("EnqueueCommandBufferKHR", lambda s: (1, (), FINALIZED, 0, (), None)),
        enqueue_stray_queue_list=("EnqueueCommandBufferKHR", lambda s: (0, (QUEUE,), FINALIZED, 0, (), None)),
        commands_query_unknown=("GetCommandBufferInfoKHR", lambda s: (RECORDING, UNKNOWN, 64, s.host, None)),
    ),
    **rules(
        BufferObject, "INVALID_EVENT_WAIT_LIST", always, records_on_any_queue,
        enqueue_no_wait_list=("EnqueueCommandBufferKHR", lambda s: (0, (), FINALIZED, 1, (), None)),
    ),
    # Pipes and USM
    **rules(
        BufferObject, "INVALID_PIPE_SIZE", always, lambda limits: limits.max_pipe_packet,
        pipe_empty_packet=("CreatePipe", lambda s: (CONTEXT, 0, 0, 1)),
        pipe_no_packets=("CreatePipe", lambda s: (CONTEXT, 0, 1, 0)),
    ),
    **rules(
        UsmObject, "INVALID_VALUE", lambda usm: usm.size >= 16,
        usm_copy_to_null=("EnqueueMemcpyINTEL", lambda s: (True, None, s.pointer, 1)),
        usm_copy_from_null=("EnqueueMemcpyINTEL", lambda s: (True, s.pointer, None, 1)),
        usm_fill_null=("EnqueueMemFillINTEL", lambda s: (None, b"\1", 1, 1)),
        usm_fill_no_pattern=("EnqueueMemFillINTEL", lambda s: (s.pointer, None, 1, 1)),
        usm_fill_odd_pattern=("EnqueueMemFillINTEL", lambda s: (s.pointer, b"\1\2\3", 3, 3)),
        usm_free_inside=("MemFreeINTEL", lambda s: (CONTEXT, (s.name, 8))),
    ),
    **rules(
        UsmObject, "MEM_COPY_OVERLAP", lambda usm: usm.size >= 16,
        usm_copy_overlaps=("EnqueueMemcpyINTEL", lambda s: (True, (s.name, 7), s.pointer, 8)),
    ),
}
# fmt: on
