"""The table of OpenCL calls. It drives both the worker and the C reproducer.

Each row gives the result's C type and the kind of every parameter:

    handle        the name of a handle, or None
    size, uint    an integer
    room          a size_t that may also be a name
    flags:GROUP   a bit field;  enum:GROUP  one constant of constants.GROUPS
    pointer       (name, offset) into host, mapped or shared memory, or None;
                  an offset of None passes the address of the pointer itself; pointer:CTYPE if not void
    address       a pointer, as a 64-bit number
    sizes         an array of size_t (integers or names), or None
    properties:CTYPE   pairs of a key and its value, and then 0
    array:CTYPE   an array of named handles; NULL when empty
    points        an array of 32-bit numbers or their names; NULL when empty
    dispatch      an array of one pointer to a cl_mutable_dispatch_config_khr, given as a `steps.Dispatch`
    bytes         bytes, or the name of a handle to pass by address, or None
    out:CTYPE     the name to store a result under, or None;  outs:CTYPE  the names for an array of them
    partition     a way to partition a device, and the numbers that go with it
    region, format, description   the API's three structs, as tuples
    text, texts   a string; an array of one string
    callback:KIND, counter        a function that counts its calls, and the count's name
    function, block, places       a native kernel's name; its words, or names; the addresses of so many of them
    null          always NULL
    error         errcode_ret; steps leave it out
"""

from msgspec import Struct, structs

from clfuzz.api.extensions import COMMAND_BUFFER, DEVICE_ADDRESS, MUTABLE_DISPATCH, USM, Extension


class Signature(Struct, frozen=True):
    result: str
    params: tuple[tuple[str, str], ...]  # (kind, detail)
    since: int  # the OpenCL version that brought it
    command: int | None  # the CL_EVENT_COMMAND_TYPE of its event
    extension: Extension | None = None  # the platform, and not the loader, then knows its address

    @property
    def returns_code(self) -> bool:
        return self.result == "cl_int"


def _row(params: str, result: str = "cl_int", since: int = 11, command: int | None = None) -> Signature:
    pairs = (param.partition(":") for param in params.split())
    return Signature(result, tuple((kind, detail) for kind, _, detail in pairs), since, command)


def _enqueue(command: int, params: str, since: int = 11, result: str = "cl_int") -> Signature:
    error = "" if result == "cl_int" else "error"
    return _row(f"handle {params} uint array:cl_event out:cl_event {error}", result, since, command)


def _of(extension: Extension, rows: dict[str, Signature]) -> dict[str, Signature]:
    return {name: structs.replace(row, since=12, extension=extension) for name, row in rows.items()}


def symbol(function: str) -> str:
    """A function whose parameters have changed has a row for each form, and words after its name."""
    return function.partition(" ")[0]


_RECT = "sizes sizes sizes size size size size"
_IMAGE_TRANSFER = "handle enum:bool sizes sizes size size pointer"
_INFO = "enum:info room pointer pointer:size_t"
_PROPERTIES = "properties:cl_mem_properties"
_DEVICES = "uint array:cl_device_id"

CALLS: dict[str, Signature] = {
    "clGetPlatformIDs": _row("uint out:cl_platform_id null"),
    "clGetDeviceIDs": _row("handle flags:device uint out:cl_device_id null"),
    "clCreateSubDevices": _row("handle partition uint outs:cl_device_id null", since=12),
    **{f"cl{verb}Device": _row("handle", since=12) for verb in ("Retain", "Release")},
    "clCreateContext": _row(f"handle {_DEVICES} null null error", "cl_context"),
    "clSetContextDestructorCallback": _row("handle callback:context counter", since=30),
    "clCreateCommandQueue": _row("handle handle flags:queue error", "cl_command_queue"),
    "clCreateCommandQueueWithProperties": _row(
        "handle handle properties:cl_queue_properties error", "cl_command_queue", 20
    ),
    "clFlush": _row("handle"),
    "clFinish": _row("handle"),
    # Buffers
    "clCreateBuffer": _row("handle flags:mem size pointer error", "cl_mem"),
    "clCreateBufferWithProperties": _row(f"handle {_PROPERTIES} flags:mem size pointer error", "cl_mem", 30),
    "clCreateSubBuffer": _row("handle flags:mem enum:create region error", "cl_mem"),
    "clSetMemObjectDestructorCallback": _row("handle callback:destructor counter"),
    "clEnqueueReadBuffer": _enqueue(0x11F3, "handle enum:bool size size pointer"),
    "clEnqueueWriteBuffer": _enqueue(0x11F4, "handle enum:bool size size pointer"),
    "clEnqueueCopyBuffer": _enqueue(0x11F5, "handle handle size size size"),
    "clEnqueueReadBufferRect": _enqueue(0x1201, f"handle enum:bool {_RECT} pointer"),
    "clEnqueueWriteBufferRect": _enqueue(0x1202, f"handle enum:bool {_RECT} pointer"),
    "clEnqueueCopyBufferRect": _enqueue(0x1203, f"handle handle {_RECT}"),
    "clEnqueueFillBuffer": _enqueue(0x1207, "handle bytes size size size", 12),
    "clEnqueueMapBuffer": _enqueue(0x11FB, "handle enum:bool flags:map size size", result="void *"),
    "clEnqueueUnmapMemObject": _enqueue(0x11FD, "handle pointer"),
    "clEnqueueMigrateMemObjects": _enqueue(0x1206, "uint array:cl_mem flags:migrate", 12),
    # Images
    "clCreateImage": _row("handle flags:mem format description pointer error", "cl_mem", 12),
    "clCreateImageWithProperties": _row(
        f"handle {_PROPERTIES} flags:mem format description pointer error", "cl_mem", 30
    ),
    "clCreateImage2D": _row("handle flags:mem format size size size pointer error", "cl_mem"),
    "clCreateImage3D": _row("handle flags:mem format size size size size size pointer error", "cl_mem"),
    "clCreateSampler": _row("handle enum:bool enum:addressing enum:filter error", "cl_sampler"),
    "clEnqueueReadImage": _enqueue(0x11F6, _IMAGE_TRANSFER),
    "clEnqueueWriteImage": _enqueue(0x11F7, _IMAGE_TRANSFER),
    "clEnqueueCopyImage": _enqueue(0x11F8, "handle handle sizes sizes sizes"),
    "clEnqueueCopyImageToBuffer": _enqueue(0x11F9, "handle handle sizes sizes size"),
    "clEnqueueCopyBufferToImage": _enqueue(0x11FA, "handle handle size sizes sizes"),
    "clEnqueueFillImage": _enqueue(0x1208, "handle bytes sizes sizes", 12),
    "clEnqueueMapImage": _enqueue(
        0x11FC, "handle enum:bool flags:map sizes sizes out:size_t out:size_t", result="void *"
    ),
    # Shared virtual memory
    "clSVMAlloc": _row("handle flags:mem size uint", "void *", 20),
    "clSVMFree": _row("handle pointer", "void", 20),
    "clEnqueueSVMFree": _enqueue(0x1209, "uint array:void* callback:svm_free counter", 20),
    "clEnqueueSVMMemcpy": _enqueue(0x120A, "enum:bool pointer pointer size", 20),
    "clEnqueueSVMMemFill": _enqueue(0x120B, "pointer bytes size size", 20),
    "clEnqueueSVMMap": _enqueue(0x120C, "enum:bool flags:map pointer size", 20),
    "clEnqueueSVMUnmap": _enqueue(0x120D, "pointer", 20),
    "clEnqueueSVMMigrateMem": _enqueue(0x120E, "uint array:const_void* sizes flags:migrate", 21),
    # Pipes
    "clCreatePipe": _row("handle flags:mem uint uint null error", "cl_mem", 20),
    "clGetPipeInfo": _row(f"handle {_INFO}", since=20),
    # Programs and kernels
    "clCreateProgramWithSource": _row("handle uint texts null error", "cl_program"),
    "clCreateProgramWithBinary": _row(
        f"handle {_DEVICES} sizes array:const_unsigned_char* null error", "cl_program"
    ),
    "clCreateProgramWithIL": _row("handle bytes size error", "cl_program", 21),
    "clSetProgramSpecializationConstant": _row("handle uint size bytes", since=22),
    "clBuildProgram": _row(f"handle {_DEVICES} text null null"),
    "clCompileProgram": _row(f"handle {_DEVICES} text uint null null null null", since=12),
    "clLinkProgram": _row(f"handle {_DEVICES} text uint array:cl_program null null error", "cl_program", 12),
    "clCreateKernel": _row("handle text error", "cl_kernel"),
    "clCreateKernelsInProgram": _row("handle uint out:cl_kernel null"),
    "clCloneKernel": _row("handle error", "cl_kernel", 21),
    "clSetKernelArg": _row("handle uint size bytes"),
    "clSetKernelArgSVMPointer": _row("handle uint pointer", since=20),
    "clSetKernelExecInfo": _row("handle enum:execution size pointer", since=20),
    "clEnqueueNDRangeKernel": _enqueue(0x11F0, "handle uint sizes sizes sizes"),
    "clEnqueueTask": _enqueue(0x11F1, "handle"),
    "clEnqueueNativeKernel": _enqueue(0x11F2, "function block size uint array:cl_mem places"),
    # Events
    "clCreateUserEvent": _row("handle error", "cl_event"),
    "clSetUserEventStatus": _row("handle enum:status"),
    "clSetEventCallback": _row("handle enum:status callback:event counter"),
    "clWaitForEvents": _row("uint array:cl_event"),
    "clEnqueueMarkerWithWaitList": _enqueue(0x11FE, "", 12),
    "clEnqueueBarrierWithWaitList": _enqueue(0x1205, "", 12),
    "clEnqueueBarrier": _row("handle"),
    "clEnqueueWaitForEvents": _row("handle uint array:cl_event"),
    # Queries
    **{
        f"clGet{kind}Info": _row(f"handle {_INFO}")
        for kind in (
            "Device", "Context", "MemObject", "Image", "CommandQueue", "Event", "EventProfiling", "Kernel",
            "Program", "Sampler",
        )
    },
    "clGetProgramBuildInfo": _row(f"handle handle {_INFO}"),
    "clGetKernelArgInfo": _row(f"handle uint {_INFO}", since=12),
    "clGetKernelWorkGroupInfo": _row(f"handle handle {_INFO}"),
    **{
        f"cl{verb}{kind}": _row("handle")
        for verb in ("Retain", "Release")
        for kind in ("Context", "MemObject", "CommandQueue", "Event", "Kernel", "Program", "Sampler")
    },
}  # fmt: skip

_USM_ALLOCATION = "properties:cl_ulong size uint error"
CALLS |= _of(USM, {
    "clHostMemAllocINTEL": _row(f"handle {_USM_ALLOCATION}", "void *"),
    "clDeviceMemAllocINTEL": _row(f"handle handle {_USM_ALLOCATION}", "void *"),
    "clSharedMemAllocINTEL": _row(f"handle handle {_USM_ALLOCATION}", "void *"),
    "clMemFreeINTEL": _row("handle pointer"),
    "clMemBlockingFreeINTEL": _row("handle pointer"),
    "clGetMemAllocInfoINTEL": _row(f"handle pointer {_INFO}"),
    "clSetKernelArgMemPointerINTEL": _row("handle uint pointer"),
    "clEnqueueMemFillINTEL": _enqueue(0x4204, "pointer bytes size size"),
    "clEnqueueMemcpyINTEL": _enqueue(0x4205, "enum:bool pointer pointer size"),
    "clEnqueueMigrateMemINTEL": _enqueue(0x4206, "pointer size flags:migrate"),
})  # fmt: skip
CALLS |= _of(DEVICE_ADDRESS, {"clSetKernelArgDevicePointerEXT": _row("handle uint address")})
CALLS |= _of(COMMAND_BUFFER, {
    "clCreateCommandBufferKHR": _row("uint array:cl_command_queue properties:cl_ulong error", "command_buffer"),
    "clEnqueueCommandBufferKHR": _row(
        "uint array:cl_command_queue handle uint array:cl_event out:cl_event", command=0x12A8
    ),
    "clGetCommandBufferInfoKHR": _row(f"handle {_INFO}"),
    **{f"cl{verb}CommandBufferKHR": _row("handle") for verb in ("Finalize", "Retain", "Release")},
})  # fmt: skip
CALLS |= _of(MUTABLE_DISPATCH, {"clUpdateMutableCommandsKHR": _row("handle uint points dispatch")})


def _add_recording_forms(command: str) -> tuple[str, ...]:
    """A recorded command takes what its enqueued form takes, but for a flag to block."""
    own = [param for param in CALLS[f"clEnqueue{command}"].params[1:-3] if param != ("enum", "bool")]
    operands = f"{' '.join(map(':'.join, own))} uint points out:cl_uint out:void*"
    name, extension = f"clCommand{command}KHR", COMMAND_BUFFER.since((0, 9, 4 * command.startswith("SVM")))
    forms = _of(extension, {name: _row(f"handle handle properties:cl_ulong {operands}")})
    if command != "NDRangeKernel":
        forms = _of(extension.since((0, 9, 5)), forms)
        forms |= _of(
            extension.before((0, 9, 5)), {f"{name} (before 0.9.5)": _row(f"handle handle {operands}")}
        )
    CALLS.update(forms)
    return tuple(forms)


BUILDS = ("clBuildProgram", "clCompileProgram", "clLinkProgram")
# The rows that record what each of these functions enqueues.
RECORDING_FORMS = {
    f"clEnqueue{command}": _add_recording_forms(command)
    for command in (
        "BarrierWithWaitList", "CopyBuffer", "CopyBufferRect", "CopyBufferToImage", "CopyImage",
        "CopyImageToBuffer", "FillBuffer", "FillImage", "NDRangeKernel", "SVMMemcpy", "SVMMemFill",
    )
}  # fmt: skip
