"""Images and samplers."""

import struct
from math import prod

from clfuzz.api import constants as cl
from clfuzz.model.errors import Unsupported
from clfuzz.model.pixels import Format, pixel_format
from clfuzz.ops.image_commands import (
    CopyImage,
    FillImage,
    ImageFromBuffer,
    ImageToBuffer,
    MapImage,
    ReadImage,
    WriteImage,
)
from clfuzz.ops.images import Image, host_layout
from clfuzz.ops.samplers import Sampler
from clfuzz.record.log import Call
from clfuzz.record.lowering.memory import ends_of, new_mapping, spread, triple, written
from clfuzz.record.lowering.scene import UNKNOWN, Act, Scene, lowers

_NEAREST = cl.GROUPS["filter"]["FILTER_NEAREST"]
_SAMPLER_DEFAULTS = {
    cl.INFO["SAMPLER_NORMALIZED_COORDS"]: 1,
    cl.INFO["SAMPLER_ADDRESSING_MODE"]: cl.GROUPS["addressing"]["ADDRESS_CLAMP"],
    cl.INFO["SAMPLER_FILTER_MODE"]: _NEAREST,
}
_UNKNOWN_FORMAT = "the image's format is not modelled"


def _description(scene: Scene, call: Call) -> tuple[int, tuple[int, int, int], tuple[int, int], int]:
    """The type, the size, the pitches and the address of a buffer."""
    if "width" in call.function.params:
        size, pitches = (call["width"], call["height"], call.get("depth") or 1), ("row_pitch", "slice_pitch")
        return (
            cl.IMAGE3D if call.get("depth") else cl.IMAGE2D,
            size,
            (call[pitches[0]], call.get(pitches[1])),
            0,
        )
    kind, width, height, depth, layers, row_pitch, slice_pitch, _, buffer = scene.log.words(
        call, "description"
    )
    rows, slices = {
        cl.IMAGE2D: (height, 1),
        cl.IMAGE3D: (height, depth),
        cl.IMAGE2D_ARRAY: (height, layers),
        cl.IMAGE1D_ARRAY: (layers, 1),
    }.get(kind := kind & 0xFFFFFFFF, (1, 1))
    return kind, (width, rows, slices), (row_pitch, slice_pitch), buffer


@lowers("clCreateImage", "clCreateImageWithProperties", "clCreateImage2D", "clCreateImage3D")
def _image(scene: Scene, call: Call) -> Act:
    kind, size, pitches, buffer = _description(scene, call)
    channel, order = divmod(scene.log.words(call, "format")[0], 1 << 32)
    parent, form = scene.handles.use(call, buffer) if buffer else None, pixel_format(order, channel)
    name = scene.made(call, "image", parent, (kind, form))
    op = Image(
        name,
        size,
        kind,
        order,
        channel,
        call["flags"],
        None,
        *pitches,
        legacy="width" in call.function.params,
    )
    if buffer or not call["host"]:
        return Act((op.but(buffer=(parent.name if parent else UNKNOWN) if buffer else None),))
    if form is None or kind not in cl.NAMES["type"] or kind == cl.BUFFER:
        return Act((), _UNKNOWN_FORMAT)
    layout = host_layout(kind, form.size, size, *pitches)
    if call["flags"] & cl.USE_HOST_PTR and not call.code:
        scene.lent[name] = call["host"], call["host"] + layout.end
    return written(scene, call, name, Act((op.but(data=spread(scene.data(call), layout)),)))


def _known_image(scene: Scene, call: Call) -> tuple[str, int, Format]:
    handle = scene.handles.use(call, call["memory"])
    if not handle or handle.noun != "image" or handle.about[1] is None:
        raise Unsupported(_UNKNOWN_FORMAT)
    return handle.name, handle.about[0], handle.about[1]


def _box(scene: Scene, call: Call) -> tuple[tuple[int, int, int], tuple[int, int, int]]:
    if 0 in (region := triple(scene, call, "region")):  # to an operation, that would mean all the rest
        raise ValueError
    return triple(scene, call, "origin"), region


@lowers("clEnqueueReadImage", "clEnqueueWriteImage")
def _transfer(scene: Scene, call: Call) -> Act:
    name, kind, form = _known_image(scene, call)
    (origin, region), pitches = _box(scene, call), (call["row_pitch"], call["slice_pitch"])
    layout = host_layout(kind, form.size, region, *pitches, any_pitch=True)
    memory, place = (call["host"], call["host"] + layout.end), scene.blocking(call)
    if "Read" in call.site.function:
        return Act((ReadImage(name, origin, region, *pitches, **place),), host=memory)
    op = WriteImage(name, origin, region, *pitches, spread(scene.data(call), layout), **place)
    return written(scene, call, name, Act((op,), host=memory))


@lowers("clEnqueueFillImage")
def _fill(scene: Scene, call: Call) -> Act:
    name, _, form = _known_image(scene, call)
    layout = {"ui": "<4I", "i": "<4i"}.get(form.kind, "<4f")
    red, green, blue, alpha = map(
        float, *struct.iter_unpack(layout, scene.log.data(call.behind("colour")).ljust(16))
    )
    return Act((FillImage(name, (red, green, blue, alpha), *_box(scene, call), **scene.place(call)),))


@lowers("clEnqueueCopyImage")
def _copy(scene: Scene, call: Call) -> Act:
    source, target, region = (
        triple(scene, call, each) for each in ("source_origin", "target_origin", "region")
    )
    if 0 in region:
        raise ValueError
    return Act((CopyImage(*ends_of(scene, call), source, target, region, **scene.place(call)),))


@lowers("clEnqueueCopyImageToBuffer")
def _to_buffer(scene: Scene, call: Call) -> Act:
    return Act(
        (ImageToBuffer(*ends_of(scene, call), *_box(scene, call), call["offset"], **scene.place(call)),)
    )


@lowers("clEnqueueCopyBufferToImage")
def _from_buffer(scene: Scene, call: Call) -> Act:
    buffer, image = ends_of(scene, call)
    return Act((ImageFromBuffer(image, buffer, *_box(scene, call), call["offset"], **scene.place(call)),))


@lowers("clEnqueueMapImage")
def _map(scene: Scene, call: Call) -> Act:
    (owner, _, form), (origin, region) = _known_image(scene, call), _box(scene, call)
    name = new_mapping(scene, call, owner, call.result, size := prod(region) * form.size)
    op = MapImage(name, owner, call["flags"], origin, region, **scene.blocking(call))
    return Act((op,), host=(call.result, call.result + size))


@lowers("clCreateSampler", "clCreateSamplerWithProperties")
def _sampler(scene: Scene, call: Call) -> Act:
    name, listed = scene.made(call, "sampler"), scene.log.words(call, "properties")
    if "filter" in call.function.params:
        settings = [call["normalized"], call["addressing"], call["filter"]]
    else:
        settings = list((_SAMPLER_DEFAULTS | dict(zip(listed[::2], listed[1::2], strict=False))).values())
    if settings != [0, settings[1], _NEAREST] or settings[1] not in cl.NAMES["addressing"]:
        return Act((), "a sampler that filters, or takes normalized coordinates, is not modelled")
    return Act((Sampler(name, settings[1]),))
