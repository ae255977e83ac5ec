"""Finding and describing devices, through pyopencl."""

import ctypes
import os
import re
import struct
import uuid
from pathlib import Path
from typing import Any

import pyopencl
from msgspec import structs

from clfuzz.api import constants as cl
from clfuzz.api import extensions as known
from clfuzz.api import settings
from clfuzz.api.limits import Limits, formats_key
from clfuzz.model.pixels import DIMENSIONS, pixel_format
from clfuzz.worker.protocol import Device

_UUID_KHR, _PCI_BUS_INFO_KHR, _NON_UNIFORM = 0x106A, 0x410F, 0x1065
_NV_BUS, _NV_SLOT, _NV_DOMAIN = 0x4008, 0x4009, 0x400A
_LINKER, _PITCH_ALIGN, _BASE_ALIGN, _SVM, _MAX_BUFFER, _MAX_LAYERS = (
    0x103E,
    0x104A,
    0x104B,
    0x1053,
    0x1040,
    0x1041,
)

_C_VERSIONS, _C_FEATURES, _SUB_GROUP_SIZES = 0x1066, 0x106F, 0x4108
_EXTENSIONS, _PIPES, _MAX_PACKET = 0x1060, 0x1071, 0x1057
_MAX_PARTS, _PARTITIONS, _IL_VERSION = 0x1043, 0x1044, 0x105B
_USM_KINDS = {"host": 0x4190, "device": 0x4191, "shared": 0x4192}
_RECORDING, _RECORDING_QUEUES, _NEEDED_OF_QUEUES, _MUTABLE_FIELDS = 0x12A9, 0x129A, 0x12AA, 0x12B0
_FEATURES_OF_2_0 = (
    "generic_address_space",
    "program_scope_global_variables",
    "work_group_collective_functions",
)

# The loader that pyopencl is linked to, whichever that is.
LOADER = ctypes.CDLL(pyopencl._cl.__file__)


def all_devices() -> list[pyopencl.Device]:
    found: dict[int, pyopencl.Device] = {}
    for platform in pyopencl.get_platforms():
        found.update({device.int_ptr: device for device in platform.get_devices()})
    return list(found.values())


def extension_function(device: int, name: str) -> Any:
    find = LOADER["clGetExtensionFunctionAddressForPlatform"]
    find.restype = ctypes.c_void_p
    platform = pyopencl.Device.from_int_ptr(device).platform
    # Calling one that a driver lists and lacks is a crash, as it would be in C.
    return ctypes.CFUNCTYPE(None)(find(ctypes.c_void_p(platform.int_ptr), name.encode()) or 0)


def _raw(device: pyopencl.Device, name: int, size: int) -> bytes | None:
    """A query that the device may not know."""
    value = ctypes.create_string_buffer(size)
    failed = LOADER.clGetDeviceInfo(ctypes.c_void_p(device.int_ptr), name, ctypes.c_size_t(size), value, None)
    return None if failed else value.raw


def _number(device: pyopencl.Device, name: int, size: int = 4) -> int:
    return int.from_bytes(_raw(device, name, size) or b"", "little")


def _pci_address(device: pyopencl.Device) -> str:
    if "cl_khr_pci_bus_info" in device.extensions and (raw := _raw(device, _PCI_BUS_INFO_KHR, 16)):
        return "{:04x}:{:02x}:{:02x}.{:x}".format(*struct.unpack("<4I", raw))
    if "cl_nv_device_attribute_query" in device.extensions:
        slot = _number(device, _NV_SLOT)
        return f"{_number(device, _NV_DOMAIN):04x}:{_number(device, _NV_BUS):02x}:{slot >> 3:02x}.{slot & 7}"
    return ""


def describe(device: pyopencl.Device) -> Device:
    kinds = {"CPU": 2, "GPU": 4, "accelerator": 8}  # a simulator claims all three, and runs on the CPU
    raw_uuid = _raw(device, _UUID_KHR, 16) if "cl_khr_device_uuid" in device.extensions else None
    return Device(
        name=device.name.strip(),
        platform=device.platform.name.strip(),
        platform_version=device.platform.version.strip(),
        version=device.version.strip(),
        driver_version=device.driver_version.strip(),
        kind=next((name for name, bit in kinds.items() if int(device.type) & bit), "other"),
        uuid=str(uuid.UUID(bytes=raw_uuid)) if raw_uuid else "",
        pci=_pci_address(device),
    )


def _version(text: str) -> int:
    match = re.search(r"(\d)\.(\d)", text)
    return int(match[1] + match[2]) if match else 11


def _image_formats(context: pyopencl.Context) -> dict[str, tuple[tuple[int, int], ...]]:
    formats = {}
    for image_type in DIMENSIONS:
        for access in (cl.READ_WRITE, cl.READ_ONLY, cl.WRITE_ONLY):
            try:
                listed = pyopencl.get_supported_image_formats(context, access, image_type)  # type: ignore[arg-type]
            except pyopencl.Error:
                continue
            pairs = {(int(item.channel_order), int(item.channel_data_type)) for item in listed}
            formats[formats_key(image_type, access)] = tuple(sorted(p for p in pairs if pixel_format(*p)))
    return formats if any(formats.values()) else {}


def _common_formats(context: pyopencl.Context) -> dict[str, tuple[tuple[int, int], ...]]:
    """A context lists the formats that any of its devices has."""
    if len({device.name for device in context.devices}) == 1:
        return _image_formats(context)
    first, second = (_image_formats(pyopencl.Context([device])) for device in context.devices)
    return {
        key: tuple(each for each in listed if each in second.get(key, ())) for key, listed in first.items()
    }


def _named_versions(device: pyopencl.Device, name: int) -> list[tuple[known.Version, str]]:
    entries = struct.iter_unpack("<I64s", _raw(device, name, 68 * 512) or b"")
    return [
        ((v >> 22, v >> 12 & 0x3FF, v & 0xFFF), text.split(b"\0")[0].decode()) for v, text in entries if v
    ]


def _of_extensions(device: pyopencl.Device) -> Limits:
    """Only the fields about extensions count."""
    versions = {
        name: version for version, name in _named_versions(device, _EXTENSIONS) if name in known.NAMES
    }
    limits, facts = Limits(extensions=versions), dict[str, Any]()
    if limits.offers(known.USM):
        facts["usm_kinds"] = tuple(
            kind for kind, name in _USM_KINDS.items() if _number(device, name, 8) & 3 == 3
        )
    if limits.offers(known.COMMAND_BUFFER):
        abilities = _number(device, _RECORDING, 8)
        facts["recording_properties"] = (
            _number(device, _RECORDING_QUEUES, 8)
            if limits.offers(known.COMMAND_BUFFER.since((0, 9, 6)))
            else cl.PROFILING | cl.OUT_OF_ORDER * bool(abilities & 8)
        )
        facts["needed_recording_properties"] = _number(device, _NEEDED_OF_QUEUES, 8)
        facts["simultaneous_use"] = bool(abilities & 4)
    if limits.offers(known.MUTABLE_DISPATCH):
        facts["mutable_fields"] = _number(device, _MUTABLE_FIELDS, 8)
    return structs.replace(limits, **facts)


def _language(device: pyopencl.Device, version: int) -> dict[str, tuple[Any, ...]]:
    versions = (
        {10 * each[0] + each[1] for each, _ in _named_versions(device, _C_VERSIONS)}
        if version >= 30
        else set()
    )
    features = (
        {name.removeprefix("__opencl_c_") for _, name in _named_versions(device, _C_FEATURES)}
        if versions
        else set()
    )
    if not versions and _version(device.opencl_c_version) >= 20:
        versions, features = {20}, set(_FEATURES_OF_2_0)
    sizes = (
        _raw(device, _SUB_GROUP_SIZES, 1 << 17)  # PoCL lists every size that a work-group can have
        if "cl_intel_required_subgroup_size" in device.extensions
        else None
    )
    return {
        "c_versions": tuple(sorted(versions & {20, 30})),
        "c_features": tuple(sorted(features)),
        "sub_group_sizes": tuple(
            size for (size,) in struct.iter_unpack("<Q", sizes or b"") if size.bit_count() == 1
        ),
    }


def _facts(device: pyopencl.Device) -> dict[str, Any]:
    extensions = device.extensions.split()
    version = min(_version(device.version), _version(device.platform.version))
    svm = _number(device, _SVM, 8) if version >= 20 else 0
    on_buffers = 20 <= version < 30 or "cl_khr_image2d_from_buffer" in extensions
    return {
        "version": version,
        "is_cpu": describe(device).kind == "CPU",
        "address_bits": device.address_bits,
        "has_int64": device.profile == "FULL_PROFILE" or "cles_khr_int64" in extensions,
        "has_double": "cl_khr_fp64" in extensions,
        "base_align": max(device.mem_base_addr_align // 8, 1),
        "max_alloc": device.max_mem_alloc_size,
        "max_group": device.max_work_group_size,
        "max_group_sizes": tuple(device.max_work_item_sizes[:3]),
        "local_memory": device.local_mem_size,
        "max_constant": device.max_constant_buffer_size,
        "max_constant_args": device.max_constant_args,
        "max_parameter": device.max_parameter_size,
        "out_of_order": bool(int(device.queue_properties) & cl.OUT_OF_ORDER),
        "non_uniform_groups": bool(_number(device, _NON_UNIFORM)) if version >= 30 else version >= 20,
        "svm_coarse": bool(svm & 1),
        "svm_fine": bool(svm & 2),
        "max_image_2d": min(device.image2d_max_width, device.image2d_max_height),
        "max_image_3d": min(device.image3d_max_width, device.image3d_max_height, device.image3d_max_depth),
        "max_image_layers": _number(device, _MAX_LAYERS, 8),
        "max_image_buffer": _number(device, _MAX_BUFFER, 8),
        "image_pitch_align": _number(device, _PITCH_ALIGN) if on_buffers else 0,
        "image_base_align": _number(device, _BASE_ALIGN) if on_buffers else 0,
        "writes_3d_images": "cl_khr_3d_image_writes" in extensions,
        "writes_2d_arrays": device.profile == "FULL_PROFILE"
        or "cles_khr_2d_image_array_writes" in extensions,
        "has_compiler": bool(device.compiler_available),
        "has_linker": version >= 12 and bool(_number(device, _LINKER)),
        "runs_native": bool(int(device.execution_capabilities) & 2),
        "max_pipe_packet": _number(device, _MAX_PACKET)
        if 20 <= version < 30 or _number(device, _PIPES)
        else 0,
        "has_spirv": version >= 21 and b"SPIR-V_1.0" in (_raw(device, _IL_VERSION, 1024) or b""),
        "max_items": 1 << 9 if "Simulator" in device.name else 1 << 26,
    }


def _of_first_device(device: pyopencl.Device, version: int, *, is_chosen: bool) -> dict[str, Any]:
    ways = struct.iter_unpack("<Q", (version >= 12 and _raw(device, _PARTITIONS, 64)) or b"")
    variables = settings.variables_of(device.platform.name) if describe(device).kind == "CPU" else []
    taken = {*os.environ, *[settings.DEVICE_LIST] * is_chosen}
    return {
        "compute_units": device.max_compute_units,
        "max_parts": _number(device, _MAX_PARTS) if version >= 12 else 0,
        "partitions": tuple(way for (way,) in ways if way in cl.NAMES["partition"]),
        "variables": tuple(name for name in variables if name not in taken),
    }


def limits_of(context: pyopencl.Context, *, is_chosen: bool = False) -> Limits:
    """What holds for every device of the context. If the user has chosen among several, no setting changes them."""
    devices = context.devices
    facts = [_facts(device) for device in devices]
    common = {key: (max if key.endswith("align") else min)(each[key] for each in facts) for key in facts[0]}
    common["max_group_sizes"] = tuple(
        map(min, zip(*(each["max_group_sizes"] for each in facts), strict=True))
    )
    languages = [_language(device, common["version"]) for device in devices]
    for key, offered in languages[0].items():
        common[key] = tuple(each for each in offered if all(each in other[key] for other in languages))
    common |= _of_first_device(devices[0], common["version"], is_chosen=is_chosen)
    has_images = common["version"] >= 12 and all(device.image_support for device in devices)
    formats = _common_formats(context) if has_images else {}
    first, *others = map(_of_extensions, devices)
    extended = first if all(other == first for other in others) else Limits()
    return structs.replace(extended, **common, devices=len(devices), image_formats=formats)


def unusable(device: pyopencl.Device) -> str:
    """Why the model would be wrong about this device, if it would."""
    if min(_version(device.version), _version(device.platform.version)) < 11:
        return "its device has OpenCL 1.0, and clfuzz needs 1.1 or later"
    return "" if device.endian_little else "its device is big-endian, and clfuzz's model is not"


def context_devices(index: int, *, alone: bool) -> list[pyopencl.Device]:
    """The chosen device, and for a CPU a second one of its platform. No GPU is used that was not named."""
    devices = all_devices()
    chosen = devices.pop(index)
    peers = [other for other in devices if other.platform == chosen.platform and other.type == chosen.type]
    return [chosen] if alone or describe(chosen).kind != "CPU" else [chosen, *peers[:1]]


def name_unknown_processor(device: pyopencl.Device) -> str:
    """Let an old PoCL build kernels on a processor newer than its LLVM. Returns a note if it had to.

    It calls such a processor "generic", which its own compiler refuses, and has no setting for it. So
    the name in its device record is replaced by that of the processor whose kernel library it loads.
    """
    if "Portable Computing Language" not in device.platform.name or not device.version.endswith("-generic"):
        return ""
    features = Path("/proc/cpuinfo").read_text().split()
    name = b"skx" if "avx512f" in features else b"haswell" if "avx2" in features else b"x86-64"
    with open("/proc/self/mem", "rb", buffering=0) as memory:  # unlike a load, this survives a bad address

        def peek(address: int, size: int) -> bytes:
            try:
                memory.seek(address)
                return memory.read(size)
            except (OSError, OverflowError, ValueError):
                return b""

        for offset in range(0, 2048, 8):
            pointer = int.from_bytes(peek(device.int_ptr + offset, 8), "little")
            if peek(pointer, 8) == b"generic\0":
                ctypes.memmove(pointer, name + b"\0", len(name) + 1)
                return f"this PoCL does not know the processor, so clfuzz has it compile for {name.decode()}"
    return ""
