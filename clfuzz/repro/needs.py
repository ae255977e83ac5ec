"""What a reproducer needs of a device, so that one which cannot run it is not called wrong."""

from collections.abc import Iterator, Sequence
from math import gcd, prod

from clfuzz.api import constants as cl
from clfuzz.api.calls import CALLS
from clfuzz.api.device_info import QUESTIONS
from clfuzz.api.extensions import Extension
from clfuzz.api.limits import MIB
from clfuzz.api.steps import Call
from clfuzz.findings.failure import Failure
from clfuzz.repro.calls import arguments_of

_BUILD_ERRORS = {"clBuildProgram": "BUILD", "clCompileProgram": "COMPILE", "clLinkProgram": "LINK"}
_LEAST_MAX_ALLOC = 32 * MIB
# Constants that the headers hide from a program which targets an earlier version.
_CONSTANTS_SINCE = {
    12: "MEM_HOST_WRITE_ONLY MEM_HOST_READ_ONLY MEM_HOST_NO_ACCESS MAP_WRITE_INVALIDATE_REGION "
    "PROGRAM_NUM_KERNELS PROGRAM_KERNEL_NAMES PROGRAM_BINARY_TYPE KERNEL_ATTRIBUTES",
    20: "MEM_USES_SVM_POINTER DEPTH sRGB sRGBx sRGBA sBGRA ABGR",
}


def _since(call: Call) -> int:
    question = (
        QUESTIONS.get(cl.NAMES["info"].get(call.args[1], "")) if call.function == "clGetDeviceInfo" else None
    )
    return (question or CALLS[call.function]).since


def extension_functions(calls: Sequence[Call]) -> dict[str, Extension]:
    return {call.function: extension for call in calls if (extension := CALLS[call.function].extension)}


def api_version(calls: Sequence[Call]) -> int:
    return max(map(_since, calls), default=11)


def header_version(calls: Sequence[Call], words: set[str]) -> int:
    """The least CL_TARGET_OPENCL_VERSION under which code with these `words` compiles."""
    used = (v for v, names in _CONSTANTS_SINCE.items() if any(f"CL_{n}" in words for n in names.split()))
    return 10 * max([api_version(calls), *used])


def origin_alignment(calls: Sequence[Call]) -> int:
    """The largest power of two that divides every sub-buffer's origin; 0 if any alignment will do."""
    meant = (call for call in calls if call.expect != cl.ERROR["MISALIGNED_SUB_BUFFER_OFFSET"])
    common = gcd(*(origin for call in meant for origin, _ in filter(None, arguments_of(call, "region"))))
    return common & -common


def limit_errors(calls: Sequence[Call], failure: Failure | None, *, builds: bool) -> list[str]:
    """The errors, besides the resource errors, that leave no verdict. The failure's own is never one."""
    names = {name for call in calls if not call.expect for name in _limits_of(call)}
    if failure:  # a compiler that does not work must not pass for the fault that is sought
        functions = {call.function for call in calls} | ({"clBuildProgram"} if builds else set())
        names |= {f"{_BUILD_ERRORS[name]}_PROGRAM_FAILURE" for name in functions & _BUILD_ERRORS.keys()}
    return [f"CL_{name}" for name in sorted(names) if not failure or cl.ERROR[name] != failure.code]


def _limits_of(call: Call) -> Iterator[str]:
    if any(arguments_of(call, "array", "cl_event")):
        yield "EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST"  # a command may have failed for want of resources
    match call.function:
        case "clCreateBuffer" | "clCreateBufferWithProperties" if call.args[-2] > _LEAST_MAX_ALLOC:
            yield "INVALID_BUFFER_SIZE"
        case "clCreateImage" | "clCreateImageWithProperties" | "clCreateImage2D" | "clCreateImage3D":
            yield from ("IMAGE_FORMAT_NOT_SUPPORTED", "INVALID_IMAGE_SIZE")
        case "clCreateCommandQueue" | "clCreateCommandQueueWithProperties":
            yield "INVALID_QUEUE_PROPERTIES"
        case "clCreateBufferWithProperties" if len(call.args[1]) > 1:
            yield from ("INVALID_PROPERTY", "INVALID_OPERATION", "INVALID_DEVICE")
        case "clCreateCommandBufferKHR":
            yield from ("INCOMPATIBLE_COMMAND_QUEUE_KHR", "INVALID_PROPERTY")
        case "clCreateSubDevices":
            yield from ("DEVICE_PARTITION_FAILED", "INVALID_DEVICE_PARTITION_COUNT", "INVALID_VALUE")
        case "clGetDeviceIDs":
            yield "DEVICE_NOT_FOUND"
        case "clCreateProgramWithIL":
            yield from ("INVALID_OPERATION", "INVALID_VALUE")
        case "clCreatePipe":
            yield from ("INVALID_OPERATION", "INVALID_PIPE_SIZE")
        case (
            "clEnqueueNativeKernel"
            | "clHostMemAllocINTEL"
            | "clSharedMemAllocINTEL"
            | "clUpdateMutableCommandsKHR"
        ):
            yield "INVALID_OPERATION"
        case "clEnqueueNDRangeKernel" | "clCommandNDRangeKernelKHR" if (
            prod(arguments_of(call, "sizes")[2] or ()) > 1
        ):
            yield from ("INVALID_WORK_GROUP_SIZE", "INVALID_WORK_ITEM_SIZE")
