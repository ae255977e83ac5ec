"""The functions that the recorder knows. One table tells it what to keep, and the reader what that means.

A parameter is a word as it was passed, or has a kind after a colon:

    u           32 bits
    b           the flag that makes a command block
    e           errcode_ret
    E           the event that the call gives back
    A           an array of words, counted by the parameter before it
    D           an array of sizes, counted by the third parameter
    Z           properties, which end with 0
    T           a string
    B, P        bytes, counted by the parameter before them, or after them
    1, 2, 3, 9  so many words
"""

from collections.abc import Iterator

from msgspec import Struct

# The order of cl_icd_dispatch, without each name's `cl`. A dash is a slot that is left alone.
_SLOTS = """
    - - GetDeviceIDs GetDeviceInfo CreateContext CreateContextFromType RetainContext ReleaseContext GetContextInfo
    CreateCommandQueue RetainCommandQueue ReleaseCommandQueue GetCommandQueueInfo SetCommandQueueProperty
    CreateBuffer CreateImage2D CreateImage3D RetainMemObject ReleaseMemObject GetSupportedImageFormats
    GetMemObjectInfo GetImageInfo CreateSampler RetainSampler ReleaseSampler GetSamplerInfo CreateProgramWithSource
    CreateProgramWithBinary RetainProgram ReleaseProgram BuildProgram - GetProgramInfo GetProgramBuildInfo
    CreateKernel CreateKernelsInProgram RetainKernel ReleaseKernel SetKernelArg GetKernelInfo
    GetKernelWorkGroupInfo WaitForEvents GetEventInfo RetainEvent ReleaseEvent GetEventProfilingInfo Flush Finish
    EnqueueReadBuffer EnqueueWriteBuffer EnqueueCopyBuffer EnqueueReadImage EnqueueWriteImage EnqueueCopyImage
    EnqueueCopyImageToBuffer EnqueueCopyBufferToImage EnqueueMapBuffer EnqueueMapImage EnqueueUnmapMemObject
    EnqueueNDRangeKernel EnqueueTask EnqueueNativeKernel EnqueueMarker EnqueueWaitForEvents EnqueueBarrier
    GetExtensionFunctionAddress CreateFromGLBuffer CreateFromGLTexture2D CreateFromGLTexture3D
    CreateFromGLRenderbuffer - - EnqueueAcquireGLObjects EnqueueReleaseGLObjects - - - - - - -
    SetEventCallback CreateSubBuffer SetMemObjectDestructorCallback CreateUserEvent SetUserEventStatus
    EnqueueReadBufferRect EnqueueWriteBufferRect EnqueueCopyBufferRect - - - CreateEventFromGLsyncKHR - - -
    CreateImage CreateProgramWithBuiltInKernels CompileProgram LinkProgram - GetKernelArgInfo EnqueueFillBuffer
    EnqueueFillImage EnqueueMigrateMemObjects EnqueueMarkerWithWaitList EnqueueBarrierWithWaitList
    GetExtensionFunctionAddressForPlatform CreateFromGLTexture - - - - - - - - - - CreateFromEGLImageKHR
    EnqueueAcquireEGLObjectsKHR EnqueueReleaseEGLObjectsKHR CreateEventFromEGLSyncKHR
    CreateCommandQueueWithProperties CreatePipe GetPipeInfo SVMAlloc SVMFree EnqueueSVMFree EnqueueSVMMemcpy
    EnqueueSVMMemFill EnqueueSVMMap EnqueueSVMUnmap CreateSamplerWithProperties SetKernelArgSVMPointer
    SetKernelExecInfo - CloneKernel CreateProgramWithIL EnqueueSVMMigrateMem - - GetKernelSubGroupInfo -
    - SetProgramSpecializationConstant CreateBufferWithProperties CreateImageWithProperties
"""
SLOTS = {f"cl{name}": slot for slot, name in enumerate(_SLOTS.split()) if name != "-"}
KINDS = ("Context", "CommandQueue", "MemObject", "Sampler", "Program", "Kernel", "Event")

_WAITS = "count:u waits:A event:E"
_QUERY = "item question:u room answer size"
_RECT = "origin:3 host_origin:3 region:3 row_pitch slice_pitch host_row_pitch host_slice_pitch host"
_PIXELS = "origin:3 region:3 row_pitch slice_pitch host"
_DEVICES = "device_count:u devices:A"
_COMMANDS = {
    "ReadBuffer": "memory blocking:b offset size host",
    "WriteBuffer": "memory blocking:b offset size host",
    "CopyBuffer": "source target source_offset target_offset size",
    "FillBuffer": "memory pattern:P pattern_size offset size",
    "ReadBufferRect": f"memory blocking:b {_RECT}",
    "WriteBufferRect": f"memory blocking:b {_RECT}",
    "CopyBufferRect": "source target source_origin:3 target_origin:3 region:3 "
    "source_row_pitch source_slice_pitch target_row_pitch target_slice_pitch",
    "ReadImage": f"memory blocking:b {_PIXELS}",
    "WriteImage": f"memory blocking:b {_PIXELS}",
    "CopyImage": "source target source_origin:3 target_origin:3 region:3",
    "CopyImageToBuffer": "source target origin:3 region:3 offset",
    "CopyBufferToImage": "source target offset origin:3 region:3",
    "FillImage": "memory colour:2 origin:3 region:3",
    "UnmapMemObject": "memory pointer",
    "MigrateMemObjects": "object_count:u objects:A flags",
    "NDRangeKernel": "kernel dimensions:u offset:D size:D local:D",
    "Task": "kernel",
    "NativeKernel": "function block size object_count:u objects:A places",
    "MarkerWithWaitList": "",
    "BarrierWithWaitList": "",
    "SVMFree": "pointer_count:u pointers:A callback user",
    "SVMMemcpy": "blocking:b to from size",
    "SVMMemFill": "pointer pattern:P pattern_size size",
    "SVMMap": "blocking:b flags pointer size",
    "SVMUnmap": "pointer",
    "MemcpyINTEL": "blocking:b to from size",
    "MemFillINTEL": "pointer pattern:P pattern_size size",
    "MigrateMemINTEL": "pointer size flags",
    "MemAdviseINTEL": "pointer size advice:u",
    "SVMMigrateMem": "pointer_count:u pointers:A sizes flags",
    **dict.fromkeys(
        ("AcquireGLObjects", "ReleaseGLObjects", "AcquireEGLObjectsKHR", "ReleaseEGLObjectsKHR"),
        "object_count:u objects:A",
    ),
}
_ROWS = {
    # Not OpenCL's: an event's callback has begun; host memory under a transfer is freed.
    "callback": "item status:u",
    "free": "pointer",
    "clGetDeviceIDs": "platform type room:u devices size",
    "clCreateContext": f"properties {_DEVICES} callback user error:e",
    "clCreateContextFromType": "properties type callback user error:e",
    "clCreateCommandQueue": "context device flags error:e",
    "clCreateCommandQueueWithProperties": "context device properties:Z error:e",
    "clCreateBuffer": "context flags size host error:e",
    "clCreateBufferWithProperties": "context properties:Z flags size host error:e",
    "clCreateSubBuffer": "memory flags type:u span:2 error:e",
    "clCreateImage": "context flags format:1 description:9 host error:e",
    "clCreateImageWithProperties": "context properties:Z flags format:1 description:9 host error:e",
    "clCreateImage2D": "context flags format:1 width height row_pitch host error:e",
    "clCreateImage3D": "context flags format:1 width height depth row_pitch slice_pitch host error:e",
    "clCreatePipe": "context flags packet:u capacity:u properties error:e",
    "clCreateSampler": "context normalized:u addressing:u filter:u error:e",
    "clCreateSamplerWithProperties": "context properties:Z error:e",
    "clGetSupportedImageFormats": "context flags type:u room:u formats size",
    "clSetMemObjectDestructorCallback": "memory callback user",
    "clSVMAlloc": "context flags size alignment:u",
    "clHostMemAllocINTEL": "context properties size alignment:u error:e",
    "clDeviceMemAllocINTEL": "context device properties size alignment:u error:e",
    "clSharedMemAllocINTEL": "context device properties size alignment:u error:e",
    **dict.fromkeys(("clSVMFree", "clMemFreeINTEL", "clMemBlockingFreeINTEL"), "context pointer"),
    "clCreateProgramWithSource": "context count:u texts lengths error:e",
    "clCreateProgramWithBinary": f"context {_DEVICES} lengths binaries statuses error:e",
    "clCreateProgramWithIL": "context code length error:e",
    "clCreateProgramWithBuiltInKernels": f"context {_DEVICES} names:T error:e",
    "clBuildProgram": f"program {_DEVICES} options:T callback user",
    "clCompileProgram": f"program {_DEVICES} options:T count:u headers:A names callback user",
    "clLinkProgram": f"context {_DEVICES} options:T count:u parts:A callback user error:e",
    "clCreateKernel": "program name:T error:e",
    "clCreateKernelsInProgram": "program room:u kernels size",
    "clCloneKernel": "kernel error:e",
    "clSetKernelArg": "kernel index:u size value:B",
    "clSetKernelArgSVMPointer": "kernel index:u pointer",
    "clSetKernelArgMemPointerINTEL": "kernel index:u pointer",
    "clSetKernelExecInfo": "kernel question:u size value:B",
    "clCreateUserEvent": "context error:e",
    "clSetUserEventStatus": "item status:u",
    "clSetEventCallback": "item status:u callback user",
    "clWaitForEvents": "count:u waits:A",
    "clFlush": "queue",
    "clFinish": "queue",
    "clEnqueueMarker": "queue event:E",
    "clEnqueueBarrier": "queue",
    "clEnqueueWaitForEvents": "queue count:u waits:A",
    "clEnqueueMapBuffer": f"queue memory blocking:b flags offset size {_WAITS} error:e",
    "clEnqueueMapImage": f"queue memory blocking:b flags origin:3 region:3 row_pitch slice_pitch {_WAITS} error:e",
    "clGetExtensionFunctionAddress": "name:T",
    "clGetExtensionFunctionAddressForPlatform": "platform name:T",
    **{f"clEnqueue{name}": f"queue {params} {_WAITS}" for name, params in _COMMANDS.items()},
    **{f"cl{verb}{kind}": "item" for verb in ("Retain", "Release") for kind in KINDS},
    **{f"clGet{kind}Info": _QUERY for kind in (*KINDS, "Device", "Image", "Pipe", "EventProfiling")},
    **{f"clGet{kind}Info": "item" for kind in ("ProgramBuild", "KernelWorkGroup", "KernelArg", "KernelSubGroup")},
}  # fmt: skip
_WITHOUT_CODE = ("callback", "free", "clSVMAlloc", "clSVMFree", "clGetExtensionFunctionAddress")


class Function(Struct, frozen=True):
    name: str
    params: tuple[str, ...] = ()  # empty for one that is not known, of which all possible words are kept
    kinds: str = ""
    returns_code: bool = False


def _function(name: str, row: str) -> Function:
    pairs = [param.partition(":") for param in row.split()]
    kinds = "".join(kind or "w" for _, _, kind in pairs)
    returns_code = "e" not in kinds and not name.startswith(_WITHOUT_CODE)
    return Function(name, tuple(param for param, _, _ in pairs), kinds, returns_code)


FUNCTIONS = {name: Function(name) for name in SLOTS} | {
    name: _function(name, row) for name, row in _ROWS.items()
}


def as_header() -> Iterator[str]:
    """The lines of functions.h."""
    for each in FUNCTIONS.values():
        yield f'FUNCTION({each.name}, {SLOTS.get(each.name, -1)}, "{each.kinds}", {each.returns_code:d})\n'
