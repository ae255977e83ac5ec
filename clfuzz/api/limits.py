"""What a device can do, and how much memory clfuzz may use on it."""

from msgspec import Struct

from clfuzz.api.extensions import Extension, Version

KIB, MIB, GIB = 1 << 10, 1 << 20, 1 << 30


class Limits(Struct, frozen=True, kw_only=True):
    """The defaults describe a modest OpenCL 1.2 device."""

    version: int = 12  # 11 for OpenCL 1.1, 30 for 3.0
    devices: int = 1  # in the context
    is_cpu: bool = True
    address_bits: int = 64
    has_int64: bool = True
    has_double: bool = False
    base_align: int = 128  # bytes
    max_alloc: int = 128 * MIB
    max_group: int = 256
    max_group_sizes: tuple[int, ...] = (256, 256, 64)
    local_memory: int = 32 * KIB
    max_constant: int = 64 * KIB
    max_constant_args: int = 8
    max_parameter: int = 1024
    out_of_order: bool = False
    non_uniform_groups: bool = False
    svm_coarse: bool = False
    svm_fine: bool = False
    # Keyed by `formats_key`; each format is (channel order, channel type). Empty without images.
    image_formats: dict[str, tuple[tuple[int, int], ...]] = {}
    max_image_2d: int = 2048
    max_image_3d: int = 2048
    max_image_layers: int = 256
    max_image_buffer: int = 65536
    image_pitch_align: int = 0  # pixels; 0 where a 2D image cannot be made on a buffer
    image_base_align: int = 0  # pixels
    writes_3d_images: bool = False
    writes_2d_arrays: bool = True  # of images; the embedded profile need not
    has_compiler: bool = True
    has_linker: bool = False
    c_versions: tuple[int, ...] = ()  # of OpenCL C after 1.2, as `version` has them
    c_features: tuple[str, ...] = ()  # without `__opencl_c_`
    sub_group_sizes: tuple[int, ...] = ()  # that a kernel can require
    prints_elsewhere: bool = False  # a kernel's printf does not reach standard output
    runs_native: bool = False  # kernels that are functions of the host
    flush_blocks: bool = False  # clFlush waits for work that a user event holds back
    waits_block: bool = False  # while work is held back, waiting for other work never ends either
    profiles_always: bool = False  # whether a queue was made for it or not
    max_items: int = 1 << 26  # work-items or loop rounds worth drawing for one launch
    max_memory: int = 2 * GIB
    extensions: dict[str, Version] = {}  # of those that clfuzz uses
    usm_kinds: tuple[str, ...] = ()  # that kernels can use, with atomics too
    max_pipe_packet: int = 0  # bytes; 0 without pipes
    recording_properties: int = 0  # that the queue of a command buffer may have
    needed_recording_properties: int = 0
    simultaneous_use: bool = False  # of a command buffer
    mutable_fields: int = 0
    has_threads: bool = False  # the worker's, which takes a C compiler
    has_spirv: bool = False
    compute_units: int = 1
    max_parts: int = 0  # sub-devices
    partitions: tuple[int, ...] = ()  # the ways to make them
    variables: tuple[str, ...] = ()  # that a program may set; see settings.py

    def offers(self, extension: Extension) -> bool:
        return extension.least <= self.extensions.get(extension.name, (0, 0, 0)) < extension.beyond


def formats_key(image_type: int, access: int) -> str:
    return f"{image_type:x}/{access}"
