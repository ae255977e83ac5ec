"""OpenCL's constants, by group. Names lack the CL_ prefix."""

from clfuzz.api.device_info import QUESTIONS

READ_WRITE, WRITE_ONLY, READ_ONLY = 1, 2, 4
USE_HOST_PTR, ALLOC_HOST_PTR, COPY_HOST_PTR = 8, 16, 32
HOST_WRITE_ONLY, HOST_READ_ONLY, HOST_NO_ACCESS = 128, 256, 512
SVM_FINE_GRAIN_BUFFER = 1024
KERNEL_ACCESS = READ_WRITE | WRITE_ONLY | READ_ONLY
HOST_POINTER = USE_HOST_PTR | ALLOC_HOST_PTR | COPY_HOST_PTR
HOST_ACCESS = HOST_WRITE_ONLY | HOST_READ_ONLY | HOST_NO_ACCESS

MAP_READ, MAP_WRITE, MAP_INVALIDATE = 1, 2, 4
MIGRATE_HOST, MIGRATE_UNDEFINED = 1, 2
OUT_OF_ORDER, PROFILING = 1, 2
COMPLETE, RUNNING, SUBMITTED, QUEUED = range(4)

BUFFER, IMAGE2D, IMAGE3D, IMAGE2D_ARRAY, IMAGE1D, IMAGE1D_ARRAY, IMAGE1D_BUFFER = range(0x10F0, 0x10F7)
PIPE = 0x10F7

WRITE_COMBINED, FIRST_ON_DEVICE, FIRST_ON_HOST = 1, 2, 4
CPU = 2
EQUALLY, BY_COUNTS = 0x1086, 0x1087
SIMULTANEOUS_USE, MUTABLE = 1, 2
MUTABLE_OFFSET, MUTABLE_SIZE, MUTABLE_LOCAL, MUTABLE_ARGUMENTS = 1, 2, 4, 8


def _counted(first: int, prefix: str, names: str, step: int = 1) -> dict[str, int]:
    """Consecutive constants; a dash skips a value."""
    return {prefix + name: first + step * i for i, name in enumerate(names.split()) if name != "-"}


def _bits(prefix: str, names: str) -> dict[str, int]:
    return {prefix + name: 1 << i for i, name in enumerate(names.split()) if name != "-"}


GROUPS: dict[str, dict[str, int]] = {
    "mem": _bits(
        "MEM_",
        "READ_WRITE WRITE_ONLY READ_ONLY USE_HOST_PTR ALLOC_HOST_PTR COPY_HOST_PTR - "
        "HOST_WRITE_ONLY HOST_READ_ONLY HOST_NO_ACCESS SVM_FINE_GRAIN_BUFFER",
    ),
    "map": _bits("MAP_", "READ WRITE WRITE_INVALIDATE_REGION"),
    "migrate": _bits("MIGRATE_MEM_OBJECT_", "HOST CONTENT_UNDEFINED"),
    "queue": _bits("QUEUE_", "OUT_OF_ORDER_EXEC_MODE_ENABLE PROFILING_ENABLE"),
    "usm": _bits(
        "MEM_ALLOC_", "WRITE_COMBINED_INTEL INITIAL_PLACEMENT_DEVICE_INTEL INITIAL_PLACEMENT_HOST_INTEL"
    ),
    "recording": _bits("COMMAND_BUFFER_", "SIMULTANEOUS_USE_KHR MUTABLE_KHR"),
    "device": {"DEVICE_TYPE_CPU": CPU},
    "partition": _counted(EQUALLY, "DEVICE_PARTITION_", "EQUALLY BY_COUNTS"),
    "bool": _counted(0, "", "FALSE TRUE"),
    "status": _counted(0, "", "COMPLETE RUNNING SUBMITTED QUEUED"),
    "create": {"BUFFER_CREATE_TYPE_REGION": 0x1220},
    "type": _counted(
        BUFFER, "MEM_OBJECT_", "BUFFER IMAGE2D IMAGE3D IMAGE2D_ARRAY IMAGE1D IMAGE1D_ARRAY IMAGE1D_BUFFER"
    ),
    "order": _counted(
        0x10B0,
        "",
        "R A RG RA RGB RGBA BGRA ARGB INTENSITY LUMINANCE Rx RGx RGBx DEPTH - sRGB sRGBx sRGBA sBGRA ABGR",
    ),
    "channel": _counted(
        0x10D0,
        "",
        "SNORM_INT8 SNORM_INT16 UNORM_INT8 UNORM_INT16 UNORM_SHORT_565 UNORM_SHORT_555 UNORM_INT_101010 "
        "SIGNED_INT8 SIGNED_INT16 SIGNED_INT32 UNSIGNED_INT8 UNSIGNED_INT16 UNSIGNED_INT32 HALF_FLOAT FLOAT",
    ),
    "addressing": _counted(0x1130, "ADDRESS_", "NONE CLAMP_TO_EDGE CLAMP"),
    "filter": _counted(0x1140, "FILTER_", "NEAREST"),
    "info": {
        **{name: question.constant for name, question in QUESTIONS.items()},
        **_counted(0x1080, "CONTEXT_", "REFERENCE_COUNT DEVICES PROPERTIES NUM_DEVICES"),
        **_counted(0x1090, "QUEUE_", "CONTEXT DEVICE REFERENCE_COUNT PROPERTIES"),
        **_counted(
            0x1100,
            "MEM_",
            "TYPE FLAGS SIZE HOST_PTR MAP_COUNT REFERENCE_COUNT CONTEXT ASSOCIATED_MEMOBJECT OFFSET "
            "USES_SVM_POINTER PROPERTIES",
        ),
        **_counted(0x1110, "IMAGE_", "FORMAT ELEMENT_SIZE ROW_PITCH SLICE_PITCH WIDTH HEIGHT DEPTH"),
        **_counted(0x1117, "IMAGE_", "ARRAY_SIZE BUFFER NUM_MIP_LEVELS NUM_SAMPLES"),
        **_counted(
            0x1150, "SAMPLER_", "REFERENCE_COUNT CONTEXT NORMALIZED_COORDS ADDRESSING_MODE FILTER_MODE"
        ),
        **_counted(0x1160, "PROGRAM_", "REFERENCE_COUNT CONTEXT NUM_DEVICES DEVICES SOURCE BINARY_SIZES"),
        **_counted(0x1166, "PROGRAM_", "BINARIES NUM_KERNELS KERNEL_NAMES"),
        **_counted(0x1181, "PROGRAM_", "BUILD_STATUS BUILD_OPTIONS BUILD_LOG BINARY_TYPE"),
        **_counted(0x1190, "KERNEL_", "FUNCTION_NAME NUM_ARGS REFERENCE_COUNT CONTEXT PROGRAM ATTRIBUTES"),
        **_counted(0x1196, "KERNEL_ARG_", "ADDRESS_QUALIFIER ACCESS_QUALIFIER TYPE_NAME TYPE_QUALIFIER NAME"),
        **_counted(0x11B0, "KERNEL_", "WORK_GROUP_SIZE COMPILE_WORK_GROUP_SIZE LOCAL_MEM_SIZE"),
        **_counted(0x11B3, "KERNEL_", "PREFERRED_WORK_GROUP_SIZE_MULTIPLE PRIVATE_MEM_SIZE"),
        **_counted(
            0x11D0, "EVENT_", "COMMAND_QUEUE COMMAND_TYPE REFERENCE_COUNT COMMAND_EXECUTION_STATUS CONTEXT"
        ),
        **_counted(0x1280, "PROFILING_COMMAND_", "QUEUED SUBMIT START END"),
        **_counted(0x1120, "PIPE_", "PACKET_SIZE MAX_PACKETS"),
        **_counted(0x1293, "COMMAND_BUFFER_", "FLAGS_KHR QUEUES_KHR NUM_QUEUES_KHR REFERENCE_COUNT_KHR"),
        **_counted(0x1297, "COMMAND_BUFFER_", "STATE_KHR PROPERTIES_ARRAY_KHR CONTEXT_KHR"),
        **_counted(
            0x4195, "MEM_ALLOC_", "FLAGS_INTEL - - - - TYPE_INTEL BASE_PTR_INTEL SIZE_INTEL DEVICE_INTEL"
        ),
        **_counted(0x5000, "MEM_DEVICE_", "PRIVATE_ADDRESS_EXT ADDRESS_EXT"),
    },
    "execution": {
        "KERNEL_EXEC_INFO_SVM_PTRS": 0x11B6,
        **_counted(
            0x4200, "KERNEL_EXEC_INFO_INDIRECT_", "HOST_ACCESS_INTEL DEVICE_ACCESS_INTEL SHARED_ACCESS_INTEL"
        ),
        "KERNEL_EXEC_INFO_USM_PTRS_INTEL": 0x4203,
        "KERNEL_EXEC_INFO_DEVICE_PTRS_EXT": 0x5002,
    },
    "error": {
        **_counted(
            0,
            "",
            "SUCCESS DEVICE_NOT_FOUND DEVICE_NOT_AVAILABLE COMPILER_NOT_AVAILABLE "
            "MEM_OBJECT_ALLOCATION_FAILURE OUT_OF_RESOURCES OUT_OF_HOST_MEMORY PROFILING_INFO_NOT_AVAILABLE "
            "MEM_COPY_OVERLAP IMAGE_FORMAT_MISMATCH IMAGE_FORMAT_NOT_SUPPORTED BUILD_PROGRAM_FAILURE "
            "MAP_FAILURE MISALIGNED_SUB_BUFFER_OFFSET EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST "
            "COMPILE_PROGRAM_FAILURE LINKER_NOT_AVAILABLE LINK_PROGRAM_FAILURE DEVICE_PARTITION_FAILED "
            "KERNEL_ARG_INFO_NOT_AVAILABLE",
            step=-1,
        ),
        **_counted(
            -30,
            "INVALID_",
            "VALUE DEVICE_TYPE PLATFORM DEVICE CONTEXT QUEUE_PROPERTIES COMMAND_QUEUE HOST_PTR MEM_OBJECT "
            "IMAGE_FORMAT_DESCRIPTOR IMAGE_SIZE SAMPLER BINARY BUILD_OPTIONS PROGRAM PROGRAM_EXECUTABLE "
            "KERNEL_NAME KERNEL_DEFINITION KERNEL ARG_INDEX ARG_VALUE ARG_SIZE KERNEL_ARGS WORK_DIMENSION "
            "WORK_GROUP_SIZE WORK_ITEM_SIZE GLOBAL_OFFSET EVENT_WAIT_LIST EVENT OPERATION GL_OBJECT "
            "BUFFER_SIZE MIP_LEVEL GLOBAL_WORK_SIZE PROPERTY IMAGE_DESCRIPTOR COMPILER_OPTIONS "
            "LINKER_OPTIONS DEVICE_PARTITION_COUNT PIPE_SIZE DEVICE_QUEUE SPEC_ID",
            step=-1,
        ),
        "MAX_SIZE_RESTRICTION_EXCEEDED": -72,
        "INVALID_COMMAND_BUFFER_KHR": -1138,
        "INVALID_SYNC_POINT_WAIT_LIST_KHR": -1139,
        "INCOMPATIBLE_COMMAND_QUEUE_KHR": -1140,
        "INVALID_MUTABLE_COMMAND_KHR": -1141,
    },
}
NAMES = {group: {value: name for name, value in members.items()} for group, members in GROUPS.items()}
INFO = GROUPS["info"]
ERROR = GROUPS["error"]
# The group of the bits that go with each key of a list of properties.
PROPERTY_GROUPS = {
    INFO["QUEUE_PROPERTIES"]: "queue",
    INFO["MEM_ALLOC_FLAGS_INTEL"]: "usm",
    INFO["COMMAND_BUFFER_FLAGS_KHR"]: "recording",
    INFO["MEM_DEVICE_PRIVATE_ADDRESS_EXT"]: "bool",
}
# A system's headers may be older than these, or have an earlier form of their extension.
OF_EXTENSIONS = {
    f"CL_{name}": value
    for members in GROUPS.values()
    for name, value in members.items()
    if name.endswith(("_KHR", "_EXT", "_INTEL"))
}

# Nearly any call may give one of these, and none is a bug.
RESOURCE_ERRORS = frozenset(
    ERROR[name] for name in ("MEM_OBJECT_ALLOCATION_FAILURE", "OUT_OF_RESOURCES", "OUT_OF_HOST_MEMORY")
)


def error_name(code: int) -> str:
    name = NAMES["error"].get(code)
    return f"CL_{name}" if name else f"error {code}"


def flag_names(group: str, flags: int) -> list[str]:
    """The name of each bit that is set; a bit without a name is given in hexadecimal."""
    bits = (1 << i for i in range(flags.bit_length()) if flags >> i & 1)
    return [NAMES[group].get(bit, hex(bit)) for bit in bits]
