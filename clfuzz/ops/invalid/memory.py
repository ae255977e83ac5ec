"""Invalid calls on buffers, images and SVM, each with the error code that the specification gives it."""

from typing import Any

from clfuzz.api import constants as cl
from clfuzz.api.steps import CONTEXT
from clfuzz.model.objects import (
    BufferObject,
    ImageObject,
    MemoryObject,
    SvmObject,
)
from clfuzz.ops.fields import MAX_NUMBER
from clfuzz.ops.invalid.props import FLOAT_IMAGE, PLAIN_FORMAT, SPARE, SPARE_IMAGE, SPARE_SIZE
from clfuzz.ops.invalid.rule import UNKNOWN, Rule, Scene, always, before, rules, since

_ZERO, _ONE = (0, 0, 0), (1, 1, 1)
_COPY_IN_SPARE = SPARE_IMAGE, SPARE_IMAGE, _ZERO, (2, 0, 0), _ONE
_REGION = cl.GROUPS["create"]["BUFFER_CREATE_TYPE_REGION"]


def _open(memory: MemoryObject) -> bool:
    return not memory.flags & cl.HOST_ACCESS


def _whole(buffer: BufferObject) -> bool:
    return not buffer.is_part


def _rect(s: Scene, region: tuple[int, ...], row: int = 0, slice_: int = 0, x: int = 0) -> tuple[Any, ...]:
    return s.name, True, (x, 0, 0), _ZERO, region, row, slice_, 0, 0, s.host


def _sub(s: Scene, flags: int = 0, origin: int = 0, size: int = 1) -> tuple[Any, ...]:
    return s.name, flags, _REGION, (origin, size)


def _copy_rect(s: Scene, region: tuple[int, ...], *pitches: int, x: int = 0) -> tuple[Any, ...]:
    """From the item to the spare buffer."""
    return s.name, SPARE, _ZERO, (x, 0, 0), region, *(*pitches, 0, 0, 0, 0)[:4]


def _pixel(s: Scene, origin: Any = _ZERO, region: Any = _ONE, slice_: int = 0) -> tuple[Any, ...]:
    return s.name, True, origin, region, 0, slice_, s.host


def _map_pixel(s: Scene, flags: int = cl.MAP_READ, origin: Any = _ZERO) -> tuple[Any, ...]:
    return s.name, True, flags, origin, _ONE, "row.pitch", "slice.pitch"


def _image(flags: int = 0, form: Any = PLAIN_FORMAT, width: int = 1, host: Any = None) -> tuple[Any, ...]:
    return CONTEXT, flags, form, (cl.IMAGE2D, width, 1, 0, 0, 0, 0, None), host


def _described(kind: int, width: int, height: int, row: int = 0, host: Any = None) -> tuple[Any, ...]:
    description = kind, width, height, 0, 0, row, 0, None
    return CONTEXT, cl.COPY_HOST_PTR * bool(host), PLAIN_FORMAT, description, host


def _nulled(args: tuple[Any, ...], index: int) -> tuple[Any, ...]:
    return *args[:index], None, *args[index + 1 :]


def _flat(image: ImageObject) -> bool:
    return _open(image) and image.type in (cl.IMAGE1D, cl.IMAGE2D)


# fmt: off
MEMORY_RULES: dict[str, Rule] = {
    **rules(
        BufferObject, "INVALID_VALUE", _open,
        read_past_end=("EnqueueReadBuffer", lambda s: (s.name, True, 0, s.size + s.by, s.host)),
        read_wraps=("EnqueueReadBuffer", lambda s: (s.name, True, *s.wrapping, s.host)),
        read_to_null=("EnqueueReadBuffer", lambda s: (s.name, True, 0, 1, None)),
        write_past_end=("EnqueueWriteBuffer", lambda s: (s.name, True, s.by, s.size, s.host)),
        write_wraps=("EnqueueWriteBuffer", lambda s: (s.name, True, *s.wrapping, s.host)),
        write_from_null=("EnqueueWriteBuffer", lambda s: (s.name, True, 0, 1, None)),
        map_past_end=("EnqueueMapBuffer", lambda s: (s.name, True, cl.MAP_READ, 0, s.size + s.by)),
        map_wraps=("EnqueueMapBuffer", lambda s: (s.name, True, cl.MAP_READ, *s.wrapping)),
        map_nothing=("EnqueueMapBuffer", lambda s: (s.name, True, cl.MAP_READ, 0, 0)),
        map_flags=("EnqueueMapBuffer", lambda s: (s.name, True, cl.MAP_READ | cl.MAP_INVALIDATE, 0, 1)),
        unmap_unmapped=("EnqueueUnmapMemObject", lambda s: (s.name, s.host)),
        read_rect_past_end=("EnqueueReadBufferRect", lambda s: _rect(s, (s.size, 1, 1), x=s.by)),
        read_rect_empty=("EnqueueReadBufferRect", lambda s: _rect(s, (1, 0, 1))),
        write_rect_past_end=("EnqueueWriteBufferRect", lambda s: _rect(s, (1, 2, 1), s.size - 1 + s.by)),
        write_rect_wraps=("EnqueueWriteBufferRect", lambda s: _rect(s, (s.by, 1, 1), x=s.wrapping[0])),
    ),
    **rules(
        BufferObject, "INVALID_VALUE", lambda buffer: _open(buffer) and buffer.size >= 256,
        rect_row_pitch=("EnqueueReadBufferRect", lambda s: _rect(s, (8, 2, 1), 7)),
        rect_slice_pitch=("EnqueueWriteBufferRect", lambda s: _rect(s, (4, 2, 2), 4, 7)),
        copy_past_end=("EnqueueCopyBuffer", lambda s: (s.name, s.name, 0, s.size - 1 + s.by, 1)),
        copy_wraps=("EnqueueCopyBuffer", lambda s: (s.name, s.name, MAX_NUMBER, 8, 1)),
        fill_past_end=("EnqueueFillBuffer", lambda s: (s.name, b"\1", 1, s.by, s.size)),
        fill_wraps=("EnqueueFillBuffer", lambda s: (s.name, b"\1", 1, *s.wrapping)),
        fill_odd_pattern=("EnqueueFillBuffer", lambda s: (s.name, b"\1\2\3", 3, 0, 3)),
        fill_long_pattern=("EnqueueFillBuffer", lambda s: (s.name, b"\1" * 256, 256, 0, 256)),
        fill_misaligned=("EnqueueFillBuffer", lambda s: (s.name, b"\1\2", 2, 1, 2)),
        fill_partial=("EnqueueFillBuffer", lambda s: (s.name, b"\1\2", 2, 0, 3)),
        migrate_flags=("EnqueueMigrateMemObjects", lambda s: (1, (s.name,), UNKNOWN)),
    ),
    # Before 3.1, a transfer's slice pitch is refused only if it is both too small and no multiple of a row.
    **rules(
        BufferObject, "INVALID_VALUE", lambda buffer: _open(buffer) and buffer.size >= 256, since(31),
        rect_slice_not_rows=("EnqueueReadBufferRect", lambda s: _rect(s, (4, 2, 2), 4, 9)),
    ),
    **rules(
        BufferObject, "MEM_COPY_OVERLAP", lambda buffer: buffer.size >= 64,
        copy_overlaps=("EnqueueCopyBuffer", lambda s: (s.name, s.name, 0, 7, 8)),
        copy_rect_overlaps=(
            "EnqueueCopyBufferRect", lambda s: (s.name, s.name, _ZERO, (3, 1, 0), (4, 2, 1), 8, 0, 8, 0)
        ),
    ),
    **rules(
        BufferObject, "INVALID_OPERATION", lambda buffer: not buffer.host_reads,
        read_forbidden=("EnqueueReadBuffer", lambda s: (s.name, True, 0, 1, s.host)),
        read_rect_forbidden=("EnqueueReadBufferRect", lambda s: _rect(s, _ONE)),
        read_map_forbidden=("EnqueueMapBuffer", lambda s: (s.name, True, cl.MAP_READ, 0, 1)),
    ),
    **rules(
        BufferObject, "INVALID_OPERATION", lambda buffer: not buffer.host_writes,
        write_forbidden=("EnqueueWriteBuffer", lambda s: (s.name, True, 0, 1, s.host)),
        write_rect_forbidden=("EnqueueWriteBufferRect", lambda s: _rect(s, _ONE)),
        write_map_forbidden=("EnqueueMapBuffer", lambda s: (s.name, True, cl.MAP_WRITE, 0, 1)),
    ),
    **rules(
        BufferObject, "INVALID_VALUE", _whole,
        sub_past_end=("CreateSubBuffer", lambda s: _sub(s, size=s.size + s.by)),
        sub_wraps=("CreateSubBuffer", lambda s: _sub(s, origin=MAX_NUMBER + 1 - s.align, size=s.align)),
        sub_host_pointer=("CreateSubBuffer", lambda s: _sub(s, cl.ALLOC_HOST_PTR)),
        create_access=("CreateBuffer", lambda s: (CONTEXT, cl.READ_ONLY | cl.WRITE_ONLY, 1, None)),
        create_host_access=(
            "CreateBuffer", lambda s: (CONTEXT, cl.HOST_READ_ONLY | cl.HOST_NO_ACCESS, 1, None)
        ),
        create_use_and_copy=(
            "CreateBuffer", lambda s: (CONTEXT, cl.USE_HOST_PTR | cl.COPY_HOST_PTR, 1, s.host)
        ),
    ),
    **rules(
        BufferObject, "INVALID_VALUE",
        lambda buffer: _whole(buffer) and buffer.flags & (cl.READ_ONLY | cl.WRITE_ONLY),
        sub_wider_access=("CreateSubBuffer", lambda s: _sub(s, cl.READ_WRITE)),
    ),
    **rules(
        BufferObject, "INVALID_BUFFER_SIZE", _whole,
        create_empty=("CreateBuffer", lambda s: (CONTEXT, 0, 0, None)),
    ),
    # Before 3.0, a driver only "may" refuse more than its largest allocation.
    **rules(
        BufferObject, "INVALID_BUFFER_SIZE", _whole, since(30),
        create_huge=("CreateBuffer", lambda s: (CONTEXT, 0, s.wrapping[0], None)),
    ),
    **rules(
        BufferObject, "INVALID_HOST_PTR", always,
        create_without_pointer=("CreateBuffer", lambda s: (CONTEXT, cl.COPY_HOST_PTR, 1, None)),
        create_stray_pointer=("CreateBuffer", lambda s: (CONTEXT, 0, 1, s.host)),
    ),
    # Any region that is "not valid" may give CL_INVALID_VALUE.
    **rules(
        BufferObject, "INVALID_BUFFER_SIZE", _whole, also="INVALID_VALUE",
        sub_empty=("CreateSubBuffer", lambda s: _sub(s, size=0)),
    ),
    **rules(
        BufferObject, "MISALIGNED_SUB_BUFFER_OFFSET", lambda buffer: _whole(buffer) and buffer.size > 1,
        lambda limits: limits.base_align > 1, also="INVALID_VALUE",
        sub_misaligned=("CreateSubBuffer", lambda s: _sub(s, origin=1)),
    ),
    **rules(
        BufferObject, "INVALID_MEM_OBJECT", lambda buffer: buffer.is_part,
        sub_nested=("CreateSubBuffer", _sub),
    ),
    **rules(
        ImageObject, "INVALID_VALUE", _open,
        read_image_past_end=("EnqueueReadImage", lambda s: (s.name, True, s.beyond, _ONE, 0, 0, s.host)),
        write_image_past_end=("EnqueueWriteImage", lambda s: (s.name, True, s.beyond, _ONE, 0, 0, s.host)),
        write_image_wraps=(
            "EnqueueWriteImage", lambda s: (s.name, True, (MAX_NUMBER, 0, 0), _ONE, 0, 0, s.host)
        ),
        fill_image_past_end=("EnqueueFillImage", lambda s: (s.name, bytes(16), s.beyond, _ONE)),
        map_image_past_end=("EnqueueMapImage", lambda s: _map_pixel(s, origin=s.beyond)),
    ),
    # Nothing says where a pixel past the end lies, so it may be taken for the source's.
    **rules(
        ImageObject, "INVALID_VALUE", _open, also="MEM_COPY_OVERLAP",
        copy_image_past_end=("EnqueueCopyImage", lambda s: (s.name, s.name, _ZERO, s.beyond, _ONE)),
    ),
    **rules(
        ImageObject, "MEM_COPY_OVERLAP", always,
        copy_image_overlaps=("EnqueueCopyImage", lambda s: (s.name, s.name, _ZERO, _ZERO, _ONE)),
    ),
    **rules(
        ImageObject, "INVALID_OPERATION", lambda image: not image.host_reads,
        read_image_forbidden=("EnqueueReadImage", lambda s: (s.name, True, _ZERO, _ONE, 0, 0, s.host)),
    ),
    **rules(
        BufferObject, "INVALID_VALUE", lambda buffer: _open(buffer) and buffer.size >= 256,
        rect_host_row_pitch=("EnqueueReadBufferRect", lambda s: (*_rect(s, (8, 2, 1))[:7], 7, 0, s.host)),
        rect_host_slice_pitch=("EnqueueWriteBufferRect", lambda s: (*_rect(s, (4, 2, 2))[:7], 4, 7, s.host)),
        read_rect_to_null=("EnqueueReadBufferRect", lambda s: (*_rect(s, _ONE)[:-1], None)),
        write_rect_from_null=("EnqueueWriteBufferRect", lambda s: (*_rect(s, _ONE)[:-1], None)),
        write_rect_empty=("EnqueueWriteBufferRect", lambda s: _rect(s, (1, 1, 0))),
        copy_source_past_end=("EnqueueCopyBuffer", lambda s: (s.name, SPARE, s.size - 1 + s.by, 0, 1)),
        copy_size_past_end=("EnqueueCopyBuffer", lambda s: (SPARE, s.name, 0, s.size - 1, 2)),
        copy_rect_past_end=("EnqueueCopyBufferRect", lambda s: _copy_rect(s, _ONE, x=SPARE_SIZE - 1 + s.by)),
        copy_rect_wraps=("EnqueueCopyBufferRect", lambda s: _copy_rect(s, (2, 1, 1), x=MAX_NUMBER)),
        copy_rect_rows_past_end=("EnqueueCopyBufferRect", lambda s: _copy_rect(s, (1, 2, 1), s.size)),
        copy_rect_empty=("EnqueueCopyBufferRect", lambda s: _copy_rect(s, (1, 0, 1))),
        copy_rect_row_pitch=("EnqueueCopyBufferRect", lambda s: _copy_rect(s, (8, 2, 1), 0, 0, 7)),
        copy_rect_slice_pitch=("EnqueueCopyBufferRect", lambda s: _copy_rect(s, (4, 2, 2), 4, 4)),
        copy_rect_pitches_differ=(
            "EnqueueCopyBufferRect", lambda s: (s.name, s.name, _ZERO, (128, 0, 0), (4, 2, 1), 8, 16, 4, 8)
        ),
        fill_no_pattern=("EnqueueFillBuffer", lambda s: (s.name, None, 1, 0, 1)),
        fill_empty_pattern=("EnqueueFillBuffer", lambda s: (s.name, b"\1", 0, 0, 1)),
        migrate_nothing=("EnqueueMigrateMemObjects", lambda s: (0, (s.name,), 0)),
        migrate_no_list=("EnqueueMigrateMemObjects", lambda s: (1, (), 0)),
        create_use_and_alloc=("CreateBuffer", lambda s: (CONTEXT, cl.USE_HOST_PTR | cl.ALLOC_HOST_PTR, 1, s.host)),
        query_unknown=("GetMemObjectInfo", lambda s: (s.name, UNKNOWN, 8, s.host, None)),
    ),
    **rules(
        BufferObject, "INVALID_VALUE", _whole,
        sub_unknown_type=("CreateSubBuffer", lambda s: (s.name, 0, UNKNOWN, (0, 1))),
        sub_use_host_pointer=("CreateSubBuffer", lambda s: _sub(s, cl.USE_HOST_PTR)),
    ),
    **rules(
        BufferObject, "INVALID_VALUE", lambda buffer: _whole(buffer) and not buffer.host_reads,
        sub_host_reads=("CreateSubBuffer", lambda s: _sub(s, cl.HOST_READ_ONLY)),
    ),
    **rules(
        BufferObject, "INVALID_VALUE", lambda buffer: _whole(buffer) and not buffer.host_writes,
        sub_host_writes=("CreateSubBuffer", lambda s: _sub(s, cl.HOST_WRITE_ONLY)),
    ),
    **rules(
        ImageObject, "INVALID_VALUE", _open,
        read_image_to_null=("EnqueueReadImage", lambda s: (*_pixel(s)[:-1], None)),
        write_image_from_null=("EnqueueWriteImage", lambda s: (*_pixel(s)[:-1], None)),
        fill_image_no_colour=("EnqueueFillImage", lambda s: (s.name, None, _ZERO, _ONE)),
        fill_image_wraps=("EnqueueFillImage", lambda s: (s.name, bytes(16), (MAX_NUMBER, 0, 0), _ONE)),
        map_image_flags=("EnqueueMapImage", lambda s: _map_pixel(s, cl.MAP_READ | cl.MAP_INVALIDATE)),
        map_image_no_pitch=("EnqueueMapImage", lambda s: (*_map_pixel(s)[:5], None, "slice.pitch")),
        to_buffer_past_image=("EnqueueCopyImageToBuffer", lambda s: (s.name, SPARE, s.beyond, _ONE, 0)),
        to_buffer_past_buffer=("EnqueueCopyImageToBuffer", lambda s: (s.name, SPARE, _ZERO, _ONE, SPARE_SIZE)),
        from_buffer_past_image=("EnqueueCopyBufferToImage", lambda s: (SPARE, s.name, 0, s.beyond, _ONE)),
        from_buffer_past_buffer=("EnqueueCopyBufferToImage", lambda s: (SPARE, s.name, SPARE_SIZE, _ZERO, _ONE)),
        image_access=("CreateImage", lambda s: _image(cl.READ_ONLY | cl.WRITE_ONLY)),
        image_query_unknown=("GetImageInfo", lambda s: (s.name, UNKNOWN, 8, s.host, None)),
    ),
    # With cl_khr_mipmap_image, the first coordinate that an image lacks is a mip level.
    **rules(
        ImageObject, "INVALID_VALUE", _open, also="INVALID_MIP_LEVEL",
        read_image_too_high=("EnqueueReadImage", lambda s: _pixel(s, (0, s.item.extent[1], 0))),
        write_image_too_deep=("EnqueueWriteImage", lambda s: _pixel(s, (0, 0, s.item.extent[2]))),
    ),
    **rules(
        ImageObject, "INVALID_VALUE", _flat, since(30),
        read_image_slice_pitch=("EnqueueReadImage", lambda s: _pixel(s, slice_=s.item.format.size)),
    ),
    **rules(
        ImageObject, "INVALID_VALUE", lambda image: _open(image) and image.type == cl.IMAGE3D,
        map_image_no_slice_pitch=("EnqueueMapImage", lambda s: (*_map_pixel(s)[:6], None)),
    ),
    **rules(
        ImageObject, "INVALID_OPERATION", lambda image: not image.host_reads,
        read_map_image_forbidden=("EnqueueMapImage", _map_pixel),
    ),
    **rules(
        ImageObject, "INVALID_OPERATION", lambda image: not image.host_writes,
        write_image_forbidden=("EnqueueWriteImage", _pixel),
        write_map_image_forbidden=("EnqueueMapImage", lambda s: _map_pixel(s, cl.MAP_WRITE)),
    ),
    **rules(
        ImageObject, "INVALID_HOST_PTR", always,
        image_without_pointer=("CreateImage", lambda s: _image(cl.USE_HOST_PTR)),
        image_stray_pointer=("CreateImage", lambda s: _image(host=s.host)),
    ),
    **rules(
        ImageObject, "INVALID_IMAGE_SIZE", always, also="INVALID_IMAGE_DESCRIPTOR",
        image_huge=("CreateImage", lambda s: _image(width=(1 << 24) + s.by)),
    ),
    **rules(
        ImageObject, "INVALID_MEM_OBJECT", _open,
        read_rect_of_image=("EnqueueReadBufferRect", lambda s: _rect(s, _ONE)),
        write_rect_of_image=("EnqueueWriteBufferRect", lambda s: _rect(s, _ONE)),
        copy_image_as_buffer=("EnqueueCopyBuffer", lambda s: (s.name, SPARE, 0, 0, 1)),
        copy_rect_of_image=("EnqueueCopyBufferRect", lambda s: _copy_rect(s, _ONE)),
        fill_image_as_buffer=("EnqueueFillBuffer", lambda s: (s.name, b"\1", 1, 0, 1)),
        map_image_as_buffer=("EnqueueMapBuffer", lambda s: (s.name, True, cl.MAP_READ, 0, 1)),
        sub_of_image=("CreateSubBuffer", _sub),
        read_buffer_as_image=("EnqueueReadImage", lambda s: (SPARE, *_pixel(s)[1:])),
        write_buffer_as_image=("EnqueueWriteImage", lambda s: (SPARE, *_pixel(s)[1:])),
        fill_buffer_as_image=("EnqueueFillImage", lambda s: (SPARE, bytes(16), _ZERO, _ONE)),
        map_buffer_as_image=("EnqueueMapImage", lambda s: (SPARE, *_map_pixel(s)[1:])),
        query_buffer_as_image=("GetImageInfo", lambda s: (SPARE, cl.INFO["IMAGE_WIDTH"], 8, s.host, None)),
    ),
    **rules(
        SvmObject, "INVALID_VALUE", lambda svm: svm.size >= 256 and svm.alignment >= 2,
        svm_copy_to_null=("EnqueueSVMMemcpy", lambda s: (True, None, s.pointer, 1)),
        svm_copy_from_null=("EnqueueSVMMemcpy", lambda s: (True, s.pointer, None, 1)),
        svm_fill_null=("EnqueueSVMMemFill", lambda s: (None, b"\1", 1, 1)),
        svm_fill_misaligned=("EnqueueSVMMemFill", lambda s: ((s.name, 1), b"\1\2", 2, 2)),
        svm_fill_no_pattern=("EnqueueSVMMemFill", lambda s: (s.pointer, None, 1, 1)),
        svm_fill_empty_pattern=("EnqueueSVMMemFill", lambda s: (s.pointer, b"\1", 0, 1)),
        svm_fill_odd_pattern=("EnqueueSVMMemFill", lambda s: (s.pointer, b"\1\2\3", 3, 3)),
        svm_fill_long_pattern=("EnqueueSVMMemFill", lambda s: (s.pointer, b"\1" * 256, 256, 256)),
        svm_fill_partial=("EnqueueSVMMemFill", lambda s: (s.pointer, b"\1\2", 2, 3)),
        svm_map_null=("EnqueueSVMMap", lambda s: (True, cl.MAP_READ, None, 1)),
        svm_map_nothing=("EnqueueSVMMap", lambda s: (True, cl.MAP_READ, s.pointer, 0)),
        svm_map_flags=("EnqueueSVMMap", lambda s: (True, cl.MAP_READ | cl.MAP_INVALIDATE, s.pointer, 1)),
        svm_unmap_null=("EnqueueSVMUnmap", lambda s: (None,)),
        svm_migrate_nothing=("EnqueueSVMMigrateMem", lambda s: (0, (s.name,), None, 0)),
        svm_migrate_past_end=("EnqueueSVMMigrateMem", lambda s: (1, (s.name,), (s.size + s.by,), 0)),
        svm_free_no_list=("EnqueueSVMFree", lambda s: (1, (), None, None)),
    ),
    **rules(
        SvmObject, "INVALID_VALUE", always, since(31),
        svm_migrate_flags=("EnqueueSVMMigrateMem", lambda s: (1, (s.name,), None, UNKNOWN)),
    ),
    **rules(
        SvmObject, "MEM_COPY_OVERLAP", lambda svm: svm.size >= 16,
        svm_copy_overlaps=("EnqueueSVMMemcpy", lambda s: (True, (s.name, 7), s.pointer, 8)),
    ),
    # No edition before 3.0 lists an error for a NULL origin or region.
    **rules(
        BufferObject, "INVALID_VALUE", _open, since(30),
        read_rect_no_origin=("EnqueueReadBufferRect", lambda s: _nulled(_rect(s, _ONE), 2)),
        read_rect_no_host_origin=("EnqueueReadBufferRect", lambda s: _nulled(_rect(s, _ONE), 3)),
        read_rect_no_region=("EnqueueReadBufferRect", lambda s: _nulled(_rect(s, _ONE), 4)),
        write_rect_no_origin=("EnqueueWriteBufferRect", lambda s: _nulled(_rect(s, _ONE), 2)),
        write_rect_no_host_origin=("EnqueueWriteBufferRect", lambda s: _nulled(_rect(s, _ONE), 3)),
        write_rect_no_region=("EnqueueWriteBufferRect", lambda s: _nulled(_rect(s, _ONE), 4)),
        copy_rect_no_source_origin=("EnqueueCopyBufferRect", lambda s: _nulled(_copy_rect(s, _ONE), 2)),
        copy_rect_no_target_origin=("EnqueueCopyBufferRect", lambda s: _nulled(_copy_rect(s, _ONE), 3)),
        copy_rect_no_region=("EnqueueCopyBufferRect", lambda s: _nulled(_copy_rect(s, _ONE), 4)),
    ),
    **rules(
        ImageObject, "INVALID_VALUE", _open, since(30),
        write_image_no_region=("EnqueueWriteImage", lambda s: _pixel(s, region=None)),
        read_image_no_origin=("EnqueueReadImage", lambda s: _pixel(s, origin=None)),
    ),
    **rules(
        ImageObject, "INVALID_VALUE", always, since(30),
        copy_image_no_source_origin=("EnqueueCopyImage", lambda s: _nulled(_COPY_IN_SPARE, 2)),
        copy_image_no_target_origin=("EnqueueCopyImage", lambda s: _nulled(_COPY_IN_SPARE, 3)),
        copy_image_no_region=("EnqueueCopyImage", lambda s: _nulled(_COPY_IN_SPARE, 4)),
        fill_image_no_origin=("EnqueueFillImage", lambda s: (s.name, bytes(16), None, _ONE)),
        fill_image_no_region=("EnqueueFillImage", lambda s: (s.name, bytes(16), _ZERO, None)),
        to_buffer_no_origin=("EnqueueCopyImageToBuffer", lambda s: (s.name, SPARE, None, _ONE, 0)),
        from_buffer_no_origin=("EnqueueCopyBufferToImage", lambda s: (SPARE, s.name, 0, None, _ONE)),
    ),
    **rules(
        BufferObject, "INVALID_VALUE", _open,
        no_destructor=("SetMemObjectDestructorCallback", lambda s: (s.name, None, None)),
    ),
    **rules(
        BufferObject, "INVALID_VALUE", _whole,
        sub_no_region=("CreateSubBuffer", lambda s: _nulled(_sub(s), 3)),
    ),
    **rules(
        BufferObject, "INVALID_MEM_OBJECT", always,
        copy_to_nothing=("EnqueueCopyBuffer", lambda s: (s.name, None, 0, 0, 1)),
        copy_rect_to_nothing=("EnqueueCopyBufferRect", lambda s: _nulled(_copy_rect(s, _ONE), 1)),
        migrate_null_object=("EnqueueMigrateMemObjects", lambda s: (2, (s.name, 0), 0)),
    ),
    **rules(
        ImageObject, "INVALID_IMAGE_FORMAT_DESCRIPTOR", always,
        image_no_format=("CreateImage", lambda s: _image(form=None)),
    ),
    **rules(
        ImageObject, "INVALID_IMAGE_FORMAT_DESCRIPTOR", always, also="IMAGE_FORMAT_NOT_SUPPORTED",
        image_unknown_order=("CreateImage", lambda s: _image(form=(UNKNOWN, PLAIN_FORMAT[1]))),
        image_unknown_channel=("CreateImage", lambda s: _image(form=(PLAIN_FORMAT[0], UNKNOWN))),
    ),
    # From 3.0.19 on, the specification lists no error for these.
    **rules(
        ImageObject, "INVALID_IMAGE_DESCRIPTOR", always, before(30),
        image_no_description=("CreateImage", lambda s: _nulled(_image(), 3)),
        image_unknown_type=("CreateImage", lambda s: _described(UNKNOWN, 1, 1)),
        image_pitch_without_pointer=("CreateImage", lambda s: _described(cl.IMAGE2D, 1, 1, row=8)),
        image_pitch_not_pixels=("CreateImage", lambda s: _described(cl.IMAGE2D, 1, 2, row=6, host=s.host)),
        image_pitch_short=("CreateImage", lambda s: _described(cl.IMAGE2D, 2, 2, row=4, host=s.host)),
    ),
    **rules(
        ImageObject, "IMAGE_FORMAT_MISMATCH", always,
        copy_image_formats=("EnqueueCopyImage", lambda s: (SPARE_IMAGE, FLOAT_IMAGE, _ZERO, _ZERO, _ONE)),
    ),
    **rules(
        ImageObject, "INVALID_VALUE", always,
        copy_image_empty=("EnqueueCopyImage", lambda s: (*_COPY_IN_SPARE[:4], (1, 0, 1))),
    ),
    **rules(
        ImageObject, "INVALID_MEM_OBJECT", always,
        to_buffer_of_image=("EnqueueCopyImageToBuffer", lambda s: (s.name, SPARE_IMAGE, _ZERO, _ONE, 0)),
        from_buffer_of_image=("EnqueueCopyBufferToImage", lambda s: (SPARE_IMAGE, s.name, 0, _ZERO, _ONE)),
        copy_to_image_as_buffer=("EnqueueCopyBuffer", lambda s: (SPARE, s.name, 0, 0, 1)),
    ),
    # A buffer does "not use the same image format" either.
    **rules(
        ImageObject, "INVALID_MEM_OBJECT", always, also="IMAGE_FORMAT_MISMATCH",
        copy_image_from_buffer=("EnqueueCopyImage", lambda s: (SPARE, s.name, _ZERO, _ZERO, _ONE)),
        copy_image_to_buffer=("EnqueueCopyImage", lambda s: (s.name, SPARE, _ZERO, _ZERO, _ONE)),
    ),
    # The wait list of these is NULL, and is said to hold one event.
    **rules(
        BufferObject, "INVALID_EVENT_WAIT_LIST", _open,
        read_waits=("EnqueueReadBuffer", lambda s: (s.name, True, 0, 1, s.host)),
        write_waits=("EnqueueWriteBuffer", lambda s: (s.name, True, 0, 1, s.host)),
        copy_waits=("EnqueueCopyBuffer", lambda s: (s.name, SPARE, 0, 0, 1)),
        read_rect_waits=("EnqueueReadBufferRect", lambda s: _rect(s, _ONE)),
        write_rect_waits=("EnqueueWriteBufferRect", lambda s: _rect(s, _ONE)),
        copy_rect_waits=("EnqueueCopyBufferRect", lambda s: _copy_rect(s, _ONE)),
        fill_waits=("EnqueueFillBuffer", lambda s: (s.name, b"\1", 1, 0, 1)),
        map_waits=("EnqueueMapBuffer", lambda s: (s.name, True, cl.MAP_READ, 0, 1)),
        migrate_waits=("EnqueueMigrateMemObjects", lambda s: (1, (s.name,), 0)),
        marker_waits=("EnqueueMarkerWithWaitList", lambda s: ()),
        barrier_waits=("EnqueueBarrierWithWaitList", lambda s: ()),
    ),
    **rules(
        ImageObject, "INVALID_EVENT_WAIT_LIST", _open,
        read_image_waits=("EnqueueReadImage", _pixel),
        write_image_waits=("EnqueueWriteImage", _pixel),
        fill_image_waits=("EnqueueFillImage", lambda s: (s.name, bytes(16), _ZERO, _ONE)),
        map_image_waits=("EnqueueMapImage", _map_pixel),
        to_buffer_waits=("EnqueueCopyImageToBuffer", lambda s: (s.name, SPARE, _ZERO, _ONE, 0)),
        from_buffer_waits=("EnqueueCopyBufferToImage", lambda s: (SPARE, s.name, 0, _ZERO, _ONE)),
        copy_image_waits=("EnqueueCopyImage", lambda s: _COPY_IN_SPARE),
    ),
    **rules(
        SvmObject, "INVALID_EVENT_WAIT_LIST", always,
        svm_copy_waits=("EnqueueSVMMemcpy", lambda s: (True, s.host, s.pointer, 1)),
        svm_fill_waits=("EnqueueSVMMemFill", lambda s: (s.pointer, b"\1", 1, 1)),
        svm_map_waits=("EnqueueSVMMap", lambda s: (True, cl.MAP_READ, s.pointer, 1)),
        svm_migrate_waits=("EnqueueSVMMigrateMem", lambda s: (1, (s.name,), None, 0)),
    ),
}
# fmt: on
