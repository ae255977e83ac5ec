"""Commands on images. A `region` of 0 reaches from the origin to the image's far corner."""

from collections.abc import Iterator
from math import prod
from typing import Annotated, Any

import numpy as np

from clfuzz.api import constants as cl
from clfuzz.api.steps import Pointer, Rows
from clfuzz.choices import Choices
from clfuzz.model.errors import Undefined, Unsupported
from clfuzz.model.objects import BufferObject, ImageObject
from clfuzz.model.pixels import Format
from clfuzz.model.state import State
from clfuzz.model.storage import Region
from clfuzz.ops.base import Blocking, Command, Draft, Op, Transfer
from clfuzz.ops.fields import (
    ColourCodec,
    MapFlags,
    Name,
    Natural,
    NewName,
    Number,
    NumbersCodec,
    Origin,
)
from clfuzz.ops.host import read_to_host, write_from_host
from clfuzz.ops.images import Image, draw_pitches, host_layout, some_image
from clfuzz.ops.maps import begin_map, draw_map_flags, use_mapping
from clfuzz.ops.rect import ZERO, Triple
from clfuzz.ops.transfers import copy_contents, draw_partner, require_apart
from clfuzz.ops.values import Data

RULE = "Reading, Writing and Copying Image Objects"
Area = Annotated[tuple[Natural, Natural, Natural], NumbersCodec(1, telling=False)]
REST = (0, 1, 1)


def _pixels(image: ImageObject, origin: Triple, region: Triple) -> tuple[Triple, Region]:
    """The region spelled out, and its bytes."""
    if region == REST:
        x, y, z = (max(limit - start, 1) for limit, start in zip(image.extent, origin, strict=True))
        region = (x, y, z)
    return region, image.box(origin, region, RULE)


def _draw_origin(choices: Choices, extent: tuple[int, ...], region: Triple) -> Triple:
    x, y, z = (choices.edgy(0, limit - size) for limit, size in zip(extent, region, strict=True))
    return x, y, z


def _draw_box(choices: Choices, extent: tuple[int, ...]) -> tuple[Triple, Triple]:
    if choices.below(2):  # the origin first, or a far one would be rare
        x, y, z = origin = _draw_origin(choices, extent, (1, 1, 1))
        return origin, (
            choices.edgy(1, extent[0] - x),
            choices.edgy(1, extent[1] - y),
            choices.edgy(1, extent[2] - z),
        )
    x, y, z = (choices.edgy(1, limit) for limit in extent)
    return _draw_origin(choices, extent, (x, y, z)), (x, y, z)


class _HostImage(Transfer, frozen=True):
    family = "images"
    bare = 1

    image: Name
    origin: Origin = ZERO
    region: Area = REST
    row_pitch: Number = 0
    slice_pitch: Number = 0

    def plan(self, state: State) -> tuple[Any, ...]:
        """The arguments that `read_to_host` and `write_from_host` share, but for the function."""
        image = state.get(self.image, ImageObject)
        region, box = _pixels(image, self.origin, self.region)
        host = host_layout(
            image.type, image.format.size, region, self.row_pitch, self.slice_pitch, any_pitch=state.lenient
        )
        if self.skew % image.format.size:
            raise Undefined("the host memory is not aligned to a pixel", "")

        def arguments(block: Pointer) -> tuple[Any, ...]:
            return self.image, self.blocking, self.origin, region, self.row_pitch, self.slice_pitch, block

        return image, box, arguments, host, host.depth * host.slice_pitch

    @staticmethod
    def draw_fields(choices: Choices, image: ImageObject) -> tuple[str, Triple, Triple, int, int]:
        origin, region = _draw_box(choices, image.extent)
        return image.name, origin, region, *draw_pitches(choices, image.type, image.format.size, region)


class WriteImage(_HostImage, frozen=True):
    """clEnqueueWriteImage."""

    keyword = "write_image"
    section = RULE
    plumbing = True
    plain_write_of = ImageObject

    data: Data = 1

    def apply(self, state: State) -> None:
        image, box, *rest = self.plan(state)
        write_from_host(state, self, self.data, image, box, "clEnqueueWriteImage", *rest)
        image.distrust_unstable(box)

    @classmethod
    def draw(cls, draft: Draft) -> None:
        choices, image = draft.choices, some_image(draft, lambda image: image.host_writes)
        fields = cls.draw_fields(choices, image)
        draft.add(cls(*fields, draft.seed(), blocking=choices.below(2) == 0, edge=choices.one_in(4)))


class ReadImage(_HostImage, frozen=True):
    """clEnqueueReadImage, and a check."""

    keyword = "read_image"
    section = RULE
    plain_read_of = ImageObject
    routine = True

    def apply(self, state: State) -> None:
        image, box, *rest = self.plan(state)
        read_to_host(state, self, image, box, "clEnqueueReadImage", *rest)

    @classmethod
    def draw(cls, draft: Draft) -> None:
        choices, image = draft.choices, some_image(draft, lambda image: image.host_reads)
        draft.add(
            cls(*cls.draw_fields(choices, image), blocking=choices.below(2) == 0, edge=choices.one_in(4))
        )

    def simpler(self) -> Iterator[Op]:
        if self != ReadImage(self.image):
            yield ReadImage(self.image)


class FillImage(Command, frozen=True):
    """clEnqueueFillImage with four numbers. A channel that could round either way is not judged."""

    keyword = "fill_image"
    recordable = True
    section = "Filling Image Objects, and Conversion Rules in OpenCL C"
    family = "images"
    bare = 1

    image: Name
    colour: Annotated[tuple[float, float, float, float], ColourCodec()]
    origin: Origin = ZERO
    region: Area = REST

    def apply(self, state: State) -> None:
        image = state.get(self.image, ImageObject)
        form = image.format
        region, box = _pixels(image, self.origin, self.region)
        if not form.colours:
            raise Unsupported("a fill of this format cannot be judged")
        low, high = _colour_range(form)
        whole = form.kind in ("ui", "i")
        if not all(low <= value <= high and (not whole or value % 1 == 0) for value in self.colour):
            raise Unsupported(f"a colour for this format has {'whole ' * whole}numbers from {low} to {high}")
        ticket = state.admit(self, ((image, True),), (box,))

        given = np.array(self.colour).astype({"ui": "<u4", "i": "<i4"}.get(form.kind, "<f4"))
        pixel, known = form.encode(given.astype(np.float64), np.ones(4, np.bool_))
        image.storage.store_pattern(state.script.operation, box, pixel.tobytes())
        if not known.all():
            image.storage.restrict(box, np.tile(known, prod(region)))
        state.enqueue(ticket, "clEnqueueFillImage", self.image, given.tobytes(), self.origin, region)

    @classmethod
    def draw(cls, draft: Draft) -> None:
        choices, image = draft.choices, some_image(draft, lambda image: bool(image.format.colours))
        red, green, blue, alpha = (_draw_channel(choices, image.format) for _ in range(4))
        draft.add(cls(image.name, (red, green, blue, alpha), *_draw_box(choices, image.extent)))


def _colour_range(form: Format) -> tuple[int, int]:
    if form.kind == "f":
        return -65504, 65504
    info = np.iinfo(form.dtype)
    return (-1 if info.min else 0, 1) if form.kind == "norm" else (int(info.min), int(info.max))


def _draw_channel(choices: Choices, form: Format) -> float:
    if form.kind == "f":
        return choices.between(-1000, 1000) / 8
    negative = form.dtype.kind == "i" and choices.below(2)
    steps = float(choices.edgy(0, form.scale)) * (-1 if negative else 1)
    if form.kind != "norm":
        return steps + 0.0
    # Between two steps, but so near one of them that rounding to the other is not allowed.
    value = (steps + choices.between(-3, 3) / 10) / form.scale
    return round(min(max(value, -1.0 if negative else 0.0), 1.0), 7) + 0.0


class CopyImage(Command, frozen=True):
    """clEnqueueCopyImage."""

    keyword = "copy_image"
    recordable = True
    section = RULE
    family = "images"
    bare = 2

    source: Name
    target: Name
    source_origin: Origin = ZERO
    target_origin: Origin = ZERO
    region: Area = REST

    def apply(self, state: State) -> None:
        source, target = state.get(self.source, ImageObject), state.get(self.target, ImageObject)
        if source.format is not target.format:
            raise Undefined("the two images differ in format", RULE)
        region, taken = _pixels(source, self.source_origin, self.region)
        put = target.box(self.target_origin, region, RULE)
        if source.type != target.type and any(
            size > 1 for size in region[1:] if cl.IMAGE1D_ARRAY in (source.type, target.type)
        ):
            raise Unsupported("whether the layers of a 1D array can be copied as rows is not said")
        distances = map(abs, map(int.__sub__, self.source_origin, self.target_origin))
        require_apart(source, target, all(map(int.__lt__, distances, region)), RULE)
        ticket = state.admit(self, ((source, False), (target, True)), (taken, put))
        copy_contents(state, source, taken, target, put)
        target.distrust_unstable(put)
        origins = self.source_origin, self.target_origin
        state.enqueue(ticket, "clEnqueueCopyImage", self.source, self.target, *origins, region)

    @classmethod
    def draw(cls, draft: Draft) -> None:
        choices, source = draft.choices, some_image(draft)
        if source.type != cl.IMAGE1D_BUFFER and choices.one_in(3):  # two images by chance share little
            form = source.format
            draft.add(Image(draft.new_name("i"), source.extent, source.type, form.order, form.channel))
            target = draft.state.live(ImageObject)[-1]
        else:
            target = some_image(draft, lambda image: image.format is source.format)
        _, region = _draw_box(choices, tuple(map(min, source.extent, target.extent)))
        if source is target:
            region = (max(region[0] // 2, 1), region[1], region[2])
        origins = _draw_origin(choices, source.extent, region), _draw_origin(choices, target.extent, region)
        draft.add(cls(source.name, target.name, *origins, region))


class _BufferImageCopy(Command, frozen=True):
    family = "images"
    weight = 3
    bare = 2

    image: Name
    buffer: Name
    origin: Origin = ZERO
    region: Area = REST
    offset: Number = 0

    def plan(self, state: State) -> tuple[ImageObject, Triple, Region, BufferObject, Region]:
        image, buffer = state.get(self.image, ImageObject), state.get(self.buffer, BufferObject)
        region, box = _pixels(image, self.origin, self.region)
        if image.storage is buffer.storage:
            raise Undefined(f"{self.image} is made on the bytes of {self.buffer}", RULE)
        if self.offset % image.format.size:
            raise Unsupported("whether the offset must be a whole number of pixels is not said")
        return image, region, box, buffer, buffer.range(self.offset, box.size, RULE)

    @classmethod
    def draw(cls, draft: Draft) -> None:
        choices, image = draft.choices, some_image(draft)
        origin, region = _draw_box(choices, image.extent)
        size = prod(region) * image.format.size
        buffer = draw_partner(draft, image, size)
        offset = choices.edgy(0, (buffer.size - size) // image.format.size) * image.format.size
        draft.add(cls(image.name, buffer.name, origin, region, offset))


class ImageToBuffer(_BufferImageCopy, frozen=True):
    """clEnqueueCopyImageToBuffer."""

    keyword = "image_to_buffer"
    recordable = True
    section = "Copying Between Image and Buffer Objects"

    def apply(self, state: State) -> None:
        image, region, box, buffer, span = self.plan(state)
        ticket = state.admit(self, ((image, False), (buffer, True)), (box, span))
        image.distrust_unstable(box)
        copy_contents(state, image, box, buffer, span)
        state.enqueue(
            ticket, "clEnqueueCopyImageToBuffer", self.image, self.buffer, self.origin, region, self.offset
        )


class ImageFromBuffer(_BufferImageCopy, frozen=True):
    """clEnqueueCopyBufferToImage. The image still comes first."""

    keyword = "image_from_buffer"
    recordable = True
    section = "Copying Between Image and Buffer Objects"

    def apply(self, state: State) -> None:
        image, region, box, buffer, span = self.plan(state)
        ticket = state.admit(self, ((buffer, False), (image, True)), (span, box))
        copy_contents(state, buffer, span, image, box)
        image.distrust_unstable(box)
        state.enqueue(
            ticket, "clEnqueueCopyBufferToImage", self.buffer, self.image, self.offset, self.origin, region
        )


class MapImage(Blocking, frozen=True):
    """clEnqueueMapImage, and a check."""

    keyword = "map_image"
    maps = True
    section = "Mapping Image Objects"
    letter = "m"
    family = "images"
    weight = 3
    bare = 1

    name: NewName
    image: Name
    flags: MapFlags = cl.MAP_READ
    origin: Origin = ZERO
    region: Area = REST

    def apply(self, state: State) -> None:
        state.require_one_thread("mapping an image")
        image = state.get(self.image, ImageObject)
        region, box = _pixels(image, self.origin, self.region)
        row, slice_ = f"{self.name}.row_pitch", f"{self.name}.slice_pitch"
        rows = Rows(region[1], region[2], slice_ if image.type == cl.IMAGE1D_ARRAY else row, slice_)
        ticket, checks = begin_map(state, self, self.name, image, box, self.flags, (self.name, 0), rows)
        args = self.blocking, self.flags, self.origin, region, row, slice_
        state.enqueue(ticket, "clEnqueueMapImage", self.image, *args, result=self.name, then=checks)
        if not image.flags & (cl.USE_HOST_PTR | cl.ALLOC_HOST_PTR):
            state.script.excuse_last("clEnqueueMapImage", cl.ERROR["MAP_FAILURE"])

    @classmethod
    def draw(cls, draft: Draft) -> None:
        choices, name = draft.choices, draft.new_name("m")
        image = some_image(draft, lambda image: image.host_reads or image.host_writes)
        flags, box = draw_map_flags(choices, image), _draw_box(choices, image.extent)
        draft.add(cls(name, image.name, flags, *box, blocking=not choices.one_in(3)))
        use_mapping(draft, name)

    def simpler(self) -> Iterator[Op]:
        yield ReadImage(self.image, self.origin, self.region, blocking=self.blocking, **self.placement())
