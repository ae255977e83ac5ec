"""The table of OpenCL calls. It drives both the worker and the C reproducer.

Each row gives the result's C type and the kind of every parameter:

    handle        the name of a handle, or None
    size, uint    an integer
    room          a size_t that may also be a name
    flags:GROUP   a bit field;  enum:GROUP  one constant of constants.GROUPS
    pointer       (name, offset) into host, mapped or shared memory, or None;
                  an offset of None passes the address of the pointer itself; pointer:CTYPE if not void
    sizes         an array of size_t (integers or names), or None
    properties:CTYPE   pairs of a key and queue flags, and then 0
    array:CTYPE   an array of named handles; NULL when empty
    bytes         bytes, or the name of a handle to pass by address, or None
    out:CTYPE     the name to store a result under, or None
    region, format, description   the API's three structs, as tuples
    text, texts   a string; an array of one string
    callback:KIND, counter        a function that counts its calls, and the count's name
    function, block, places       a native kernel's name; its words, or names; the addresses of so many of them
    null          always NULL
    error         errcode_ret; steps leave it out
"""

from msgspec import Struct


class Signature(Struct, frozen=True):
    result: str
    params: tuple[tuple[str, str], ...]  # (kind, detail)
    since: int  # the OpenCL version that brought it
    command: int | None  # the CL_EVENT_COMMAND_TYPE of its event

    @property
    def returns_code(self) -> bool:
        return self.result == "cl_int"


def _row(params: str, result: str = "cl_int", since: int = 11, command: int | None = None) -> Signature:
    pairs = (param.partition(":") for param in params.split())
    return Signature(result, tuple((kind, detail) for kind, _, detail in pairs), since, command)


def _enqueue(command: int, params: str, since: int = 11, result: str = "cl_int") -> Signature:
    error = "" if result == "cl_int" else "error"
    return _row(f"handle {params} uint array:cl_event out:cl_event {error}", result, since, command)


_RECT = "sizes sizes sizes size size size size"
_IMAGE_TRANSFER = "handle enum:bool sizes sizes size size pointer"
_INFO = "enum:info room pointer pointer:size_t"
_PROPERTIES = "properties:cl_mem_properties"
_DEVICES = "uint array:cl_device_id"

CALLS: dict[str, Signature] = {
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
    # Programs and kernels
    "clCreateProgramWithSource": _row("handle uint texts null error", "cl_program"),
    "clCreateProgramWithBinary": _row(
        f"handle {_DEVICES} sizes array:const_unsigned_char* null error", "cl_program"
    ),
    "clBuildProgram": _row(f"handle {_DEVICES} text null null"),
    "clCompileProgram": _row(f"handle {_DEVICES} text uint null null null null", since=12),
    "clLinkProgram": _row(f"handle {_DEVICES} text uint array:cl_program null null error", "cl_program", 12),
    "clCreateKernel": _row("handle text error", "cl_kernel"),
    "clCreateKernelsInProgram": _row("handle uint out:cl_kernel null"),
    "clCloneKernel": _row("handle error", "cl_kernel", 21),
    "clSetKernelArg": _row("handle uint size bytes"),
    "clSetKernelArgSVMPointer": _row("handle uint pointer", since=20),
    "clSetKernelExecInfo": _row("handle enum:execution size array:void*", since=20),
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
    # Queries
    **{
        f"clGet{kind}Info": _row(f"handle {_INFO}")
        for kind in (
            "Device", "Context", "MemObject", "Image", "CommandQueue", "Event", "EventProfiling", "Kernel",
            "Program", "Sampler",
        )
    },
    "clGetProgramBuildInfo": _row(f"handle handle {_INFO}"),
    "clGetKernelWorkGroupInfo": _row(f"handle handle {_INFO}"),
    **{
        f"cl{verb}{kind}": _row("handle")
        for verb in ("Retain", "Release")
        for kind in ("MemObject", "CommandQueue", "Event", "Kernel", "Program", "Sampler")
    },
}  # fmt: skip
