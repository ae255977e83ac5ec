"""Making images: on their own, from host memory, and on buffers."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Annotated

from clfuzz.api import constants as cl
from clfuzz.api.data import seeded
from clfuzz.api.limits import Limits, formats_key
from clfuzz.api.steps import CONTEXT, Pointer
from clfuzz.choices import Choices
from clfuzz.model.errors import Undefined, Unsupported
from clfuzz.model.objects import BufferObject, ImageObject
from clfuzz.model.pixels import DIMENSIONS, Format, pixel_format
from clfuzz.model.state import State
from clfuzz.model.storage import Region, Storage
from clfuzz.ops.base import Draft, Op
from clfuzz.ops.buffers import (
    NO_PROPERTIES,
    creation_flags,
    draw_access,
    draw_creation,
    hand_over,
    inherited_flags,
    some_buffer,
)
from clfuzz.ops.fields import (
    ConstantCodec,
    Extent,
    MemoryFlags,
    NameOrNone,
    Natural,
    NewName,
    Number,
    Switch,
)
from clfuzz.ops.values import DataOrNone, require_fit

RULE = "Image Descriptor"
_RGBA, _BYTES = cl.GROUPS["order"]["RGBA"], cl.GROUPS["channel"]["UNSIGNED_INT8"]
_SIMPLEST_TYPES = (cl.IMAGE2D, cl.IMAGE1D, cl.IMAGE3D, cl.IMAGE2D_ARRAY, cl.IMAGE1D_ARRAY, cl.IMAGE1D_BUFFER)
_SIMPLEST_CHANNELS = (
    _BYTES,
    *sorted(cl.NAMES["channel"], key=lambda c: (cl.NAMES["channel"][c][0] != "U", c)),
)
_SIMPLEST_ORDERS = (_RGBA, *cl.NAMES["order"])
_USUAL_EXTENT = {1: (130, 1, 1), 2: (33, 17, 1), 3: (17, 9, 5)}
_ARRAYS = (cl.IMAGE1D_ARRAY, cl.IMAGE2D_ARRAY)


def host_layout(
    image_type: int,
    pixel: int,
    size: tuple[int, ...],
    row_pitch: int,
    slice_pitch: int,
    *,
    any_pitch: bool = False,
) -> Region:
    """Where the pixels of a box lie in host memory. The block has `depth * slice_pitch` bytes.

    The rule that pitches are multiples is written only for creation, so a transfer may have `any_pitch`.
    """
    width, height, depth = size[0] * pixel, size[1], size[2]
    row = row_pitch or width
    if row < width or (row % pixel and not any_pitch):
        raise Undefined("a row pitch is a whole number of pixels, and holds a row", RULE)
    if image_type == cl.IMAGE1D_ARRAY and slice_pitch not in (0, row):
        raise Unsupported("drivers step through a 1D array by its row pitch, whatever the slice pitch")
    if DIMENSIONS[image_type] < 3:
        if slice_pitch and image_type != cl.IMAGE1D_ARRAY:
            raise Undefined("an image of this type has no slice pitch", RULE)
        return Region(0, width, height, 1, row, row * height)
    slice_ = slice_pitch or row * height
    if slice_ < row * height or (slice_ % row and not any_pitch):
        raise Undefined("a slice pitch is a whole number of rows, and holds a slice", RULE)
    return Region(0, width, height, depth, row, slice_)


def draw_pitches(choices: Choices, image_type: int, pixel: int, size: tuple[int, ...]) -> tuple[int, int]:
    row_pitch = (size[0] + choices.edgy(0, 9)) * pixel if choices.below(2) else 0
    row = row_pitch or size[0] * pixel
    if not choices.below(2) or image_type not in (cl.IMAGE3D, *_ARRAYS):
        return row_pitch, 0
    return row_pitch, row if image_type == cl.IMAGE1D_ARRAY else row * (size[1] + choices.below(4))


def _largest(limits: Limits, image_type: int) -> tuple[int, int, int]:
    side, layers = limits.max_image_2d, limits.max_image_layers
    return {
        cl.IMAGE1D: (side, 1, 1),
        cl.IMAGE1D_BUFFER: (limits.max_image_buffer, 1, 1),
        cl.IMAGE1D_ARRAY: (side, layers, 1),
        cl.IMAGE2D: (side, side, 1),
        cl.IMAGE2D_ARRAY: (side, side, layers),
        cl.IMAGE3D: (limits.max_image_3d,) * 3,
    }[image_type]


def _listed(limits: Limits, image_type: int, flags: int) -> tuple[tuple[int, int], ...]:
    return limits.image_formats.get(formats_key(image_type, flags & cl.KERNEL_ACCESS or cl.READ_WRITE), ())


class Image(Op, frozen=True):
    """clCreateImage (with `modern=yes`, clCreateImageWithProperties; with `legacy=yes`, clCreateImage2D or `3D`),
    by default `IMAGE2D`, `RGBA` and `UNSIGNED_INT8`. The last number of an array's `size` counts its layers. With
    `buffer`, it shares that buffer's bytes.
    """

    keyword = "image"
    section = "Creating Image Objects"
    letter = "i"
    makes = ImageObject
    family = "images"
    thread_safe = True

    name: NewName
    size: Extent
    type: Annotated[Natural, ConstantCodec("type", "MEM_OBJECT_")] = cl.IMAGE2D
    order: Annotated[Natural, ConstantCodec("order")] = _RGBA
    channel: Annotated[Natural, ConstantCodec("channel")] = _BYTES
    flags: MemoryFlags = 0
    data: DataOrNone = None
    row_pitch: Number = 0
    slice_pitch: Number = 0
    buffer: NameOrNone = None
    modern: Switch = False
    legacy: Switch = False

    def apply(self, state: State) -> None:
        state.require_new(self.name)
        state.require_version(12, "clCreateImage")
        if self.modern:
            state.require_version(30, "clCreateImageWithProperties")
        if self.legacy and (self.modern or not self._has_legacy_form()):
            raise Undefined("the legacy calls make only 2D and 3D images, with no buffer or properties", "")
        parent = None if self.buffer is None else state.get(self.buffer, BufferObject)
        flags = (
            inherited_flags(state, self.flags, parent)
            if parent
            else creation_flags(state, self.flags, self.data)
        )
        form = self._format(state.limits, flags)
        layout = host_layout(self.type, form.size, self.size, self.row_pitch, self.slice_pitch)
        size = layout.depth * layout.slice_pitch
        require_fit(self.data, size)
        if parent:
            self._require_fits(state.limits, parent, form, layout)
            storage, placed = parent.storage, layout.shifted(parent.origin)
        else:
            if self.type == cl.IMAGE1D_BUFFER or (self.data is None and (self.row_pitch or self.slice_pitch)):
                raise Undefined("a 1D buffer image needs a buffer, and a pitch needs data or a buffer", RULE)
            if size > state.limits.max_alloc // 4:
                raise Unsupported("the image is too large for this device")
            state.afford(size, 4)
            placed = host_layout(self.type, form.size, self.size, 0, 0)
            storage = Storage(placed.size)

        image = state.add(
            ImageObject(
                name=self.name, storage=storage, size=placed.depth * placed.slice_pitch, origin=placed.offset,
                flags=flags, parent=parent, type=self.type, format=form, extent=self.size,
                row_pitch=placed.row_pitch, slice_pitch=placed.slice_pitch, has_properties=self.modern,
            )
        )  # fmt: skip
        script, block = state.script, None
        if self.data is not None:
            block = script.allocate(size, self.data, lent=bool(flags & cl.USE_HOST_PTR))
            storage.store(script.operation, placed, layout.of(seeded(self.data, size)))
        self._create(state, self.flags if parent else flags, block)
        if block:
            hand_over(state, block, flags)
        image.distrust_unstable(placed)

    def _has_legacy_form(self) -> bool:
        return self.type in (cl.IMAGE2D, cl.IMAGE3D) and not self.buffer

    def _create(self, state: State, flags: int, block: Pointer | None) -> None:
        call, form = partial(state.script.call, result=self.name), (self.order, self.channel)
        if self.modern:
            call(
                "clCreateImageWithProperties", CONTEXT, NO_PROPERTIES, flags, form, self._description(), block
            )
        elif not self.legacy:
            call("clCreateImage", CONTEXT, flags, form, self._description(), block)
        elif self.type == cl.IMAGE2D:
            call("clCreateImage2D", CONTEXT, flags, form, *self.size[:2], self.row_pitch, block)
        else:
            call("clCreateImage3D", CONTEXT, flags, form, *self.size, self.row_pitch, self.slice_pitch, block)

    def _format(self, limits: Limits, flags: int) -> Format:
        form = pixel_format(self.order, self.channel)
        if (
            self.type not in DIMENSIONS
            or 0 in self.size
            or any(n != 1 for n in self.size[DIMENSIONS[self.type] :])
        ):
            raise Undefined("the size does not suit the type of image", RULE)
        if form is None or (self.order, self.channel) not in _listed(limits, self.type, flags):
            raise Unsupported("the device does not list this format for this image, or it cannot be judged")
        if any(map(int.__gt__, self.size, _largest(limits, self.type))):
            raise Unsupported("the image is too large for this device")
        if self.type == cl.IMAGE3D and self.size[2] == 1:
            raise Unsupported("editions of the specification differ on a 3D image of depth 1")
        return form

    def _require_fits(self, limits: Limits, parent: BufferObject, form: Format, layout: Region) -> None:
        if self.data is not None or self.type not in (cl.IMAGE1D_BUFFER, cl.IMAGE2D):
            raise Undefined(
                "an image on a buffer is a 1D buffer image or a 2D one, with no data of its own", RULE
            )
        parent.range(0, layout.slice_pitch, RULE)
        align = form.size
        if self.type == cl.IMAGE2D:
            if not limits.image_pitch_align or layout.row_pitch % (limits.image_pitch_align * form.size):
                raise Unsupported("this device makes no 2D image of this row pitch on a buffer")
            align *= max(limits.image_base_align, 1)
        elif self.row_pitch:
            raise Undefined("a 1D buffer image has no row pitch", RULE)
        if parent.host:  # the rule for lent host memory can be read as holding for 1D buffer images too
            align = form.size * max(limits.image_base_align, 1)
        if parent.misalignment % align or parent.origin % align:
            raise Unsupported(f"{parent.name} is not aligned for this image")

    def _description(self) -> tuple[int, int, int, int, int, int, int, str | None]:
        dimensions = DIMENSIONS[self.type] - (self.type in _ARRAYS)
        width, height, depth = (*self.size[:dimensions], 0, 0)[:3]
        layers = self.size[dimensions] if self.type in _ARRAYS else 0
        return self.type, width, height, depth, layers, self.row_pitch, self.slice_pitch, self.buffer

    @classmethod
    def draw(cls, draft: Draft) -> None:
        choices, limits = draft.choices, draft.state.limits
        image_type = choices.pick(_SIMPLEST_TYPES)
        on_buffer = image_type == cl.IMAGE1D_BUFFER or (
            image_type == cl.IMAGE2D and limits.image_pitch_align and choices.one_in(3)
        )
        flags, data = (draw_access(choices), None) if on_buffer else draw_creation(draft)
        form = _draw_format(draft, _listed(limits, image_type, flags))
        size = _draw_extent(draft, image_type)
        op = cls(draft.new_name("i"), size, image_type, form.order, form.channel, flags, data)
        if on_buffer:
            unit = limits.image_pitch_align * form.size if image_type == cl.IMAGE2D else 0
            row_pitch = unit * (-(-size[0] * form.size // unit) + choices.below(2)) if unit else 0
            buffer = some_buffer(draft, (row_pitch or size[0] * form.size) * size[1])
            op = op.but(row_pitch=row_pitch, buffer=buffer.name)
        elif data:
            row_pitch, slice_pitch = draw_pitches(choices, image_type, form.size, size)
            op = op.but(row_pitch=row_pitch, slice_pitch=slice_pitch)
        style = choices.below(8)
        draft.add(
            op.but(modern=style == 6 and limits.version >= 30, legacy=style == 7 and op._has_legacy_form())
        )

    def simpler(self) -> Iterator[Op]:
        plain = self.but(flags=0, data=self.data or 3, row_pitch=0, slice_pitch=0, buffer=None)
        if self.flags or self.buffer:
            yield plain.but(type=cl.IMAGE2D) if self.buffer else plain
        for image_type in _SIMPLEST_TYPES[: _SIMPLEST_TYPES.index(self.type)]:
            width, height, depth = (*self.size[: DIMENSIONS[image_type]], 1, 1)[:3]
            size = (width, height, max(depth, 2) if image_type == cl.IMAGE3D else depth)
            yield self.but(type=image_type, size=size, slice_pitch=0)
        for channel in _SIMPLEST_CHANNELS[: _SIMPLEST_CHANNELS.index(self.channel)]:
            yield self.but(channel=channel)
        for order in _SIMPLEST_ORDERS[: _SIMPLEST_ORDERS.index(self.order)]:
            yield self.but(order=order)
        if (self.order, self.channel) != (_RGBA, _BYTES):
            yield self.but(order=_RGBA, channel=_BYTES, row_pitch=self.row_pitch and 4 * self.size[0] + 4)


def _draw_format(draft: Draft, listed: tuple[tuple[int, int], ...]) -> Format:
    earlier = [image.format for image in draft.state.live(ImageObject)]
    if earlier and draft.choices.below(2):  # so that there is something to copy between
        return draft.choices.pick(earlier)
    form = pixel_format(*draft.choices.pick(listed)) if listed else None
    if form is None:
        raise Unsupported("the device lists no format that can be judged")
    return form


def _draw_extent(draft: Draft, image_type: int) -> tuple[int, int, int]:
    choices, dimensions = draft.choices, DIMENSIONS[image_type]
    most = list(_USUAL_EXTENT[dimensions])
    if draft.middling:
        x, y, z = (choices.edgy(side, 4 * side) if side > 1 else 1 for side in most)
        return x, y, z
    if choices.one_in(3):  # past the tiles that drivers lay images out in, one side at a time
        axis = choices.below(dimensions)
        most[axis] *= 8
    depth = choices.edgy(1 + (image_type == cl.IMAGE3D), most[2])
    return choices.edgy(1, most[0]), choices.edgy(1, most[1]), depth


def some_image(draft: Draft, suits: Callable[[ImageObject], bool] | None = None) -> ImageObject:
    for attempt in range(2):
        found = [image for image in draft.state.live(ImageObject) if not suits or suits(image)]
        if found:
            return draft.subject_among(found) or draft.choices.pick(found)
        if not attempt:
            Image.draw(draft)
    raise Unsupported("no image suits")
