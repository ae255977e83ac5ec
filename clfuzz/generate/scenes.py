"""One memory object with a rich past, among busy queues.

A fault that needs four things at once is seldom met if each is rare. So here every circumstance has about an even
chance, whatever its share in ordinary programs.
"""

from collections.abc import Callable, Sequence

from clfuzz.api import constants as cl
from clfuzz.generate.builder import Builder
from clfuzz.model.objects import BufferObject, EventObject, ImageObject, MemoryObject, SvmObject, UsmObject
from clfuzz.ops.base import Draft
from clfuzz.ops.buffers import HOST_ACCESSES, HOST_POINTERS, KERNEL_ACCESSES, Buffer, SubBuffer, draw_range
from clfuzz.ops.draw_launch import draw_plain_image_launch, draw_plain_launch
from clfuzz.ops.image_commands import MapImage
from clfuzz.ops.images import Image
from clfuzz.ops.lifetime import OnDestroy, Release, Retain
from clfuzz.ops.maps import Map, Unmap, draw_map_flags
from clfuzz.ops.ordering import Marker, Queue, UserEvent
from clfuzz.ops.svm import Svm
from clfuzz.ops.usm import Usm

# Of the subject's size. The large ones are few, since they take as long as dozens of others.
_BITS = (*[9, 10, 11, 12, 13, 14] * 3, 15, 15, 16, 16, 17, 17, 18, 18, 19, 20, 21)
_MOST_MAPPED, _TIMES = 1 << 16, (1, 1, 3)
_MAKERS = {"images": Image.draw, "svm": Svm.draw, "usm": Usm.draw}
# Their operations can follow any other at little cost.
EVERYDAY = frozenset({"buffers", "rect", "maps", "images", "svm", "kernels"})
FOR_BUFFERS = frozenset({"buffers", "rect", "maps", "kernels", "programs"})
_FAMILY_OF: dict[type, str] = {ImageObject: "images", SvmObject: "svm", UsmObject: "usm"}


Past = Sequence[Callable[[Builder, MemoryObject], None]]


def families_of(kind: type) -> frozenset[str]:
    """Those whose operations can use such an object."""
    return frozenset({_FAMILY_OF[kind]}) if kind in _FAMILY_OF else FOR_BUFFERS


def _some_flags(builder: Builder) -> int:
    choices = builder.choices
    return choices.pick(KERNEL_ACCESSES) | choices.pick(HOST_ACCESSES) * choices.below(2)


def _add_buffer(builder: Builder) -> None:
    choices, low = builder.choices, 1 << builder.choices.pick(_BITS)
    flags = _some_flags(builder) | choices.pick(HOST_POINTERS)
    data = builder.seed() if flags & (cl.USE_HOST_PTR | cl.COPY_HOST_PTR) else None
    builder.keep([Buffer(builder.new_name("b"), choices.edgy(low, 2 * low), flags, data)])


def _part_of(builder: Builder, whole: MemoryObject) -> SubBuffer:
    choices, align = builder.choices, builder.state.limits.base_align
    last = (whole.size - 1) // align
    origin = align * (choices.between(0, last * 3 // 4) if choices.below(2) else choices.edgy(0, last))
    size = whole.size - origin if choices.below(2) else choices.edgy(1, whole.size - origin)
    return SubBuffer(
        builder.new_name("s"), whole.name, origin, size, _some_flags(builder) * choices.one_in(4)
    )


def _retain(builder: Builder, memory: MemoryObject) -> None:
    builder.keep([Retain(memory.name)])


def _watch(builder: Builder, memory: MemoryObject) -> None:
    builder.keep([OnDestroy(memory.name)])


def _map(builder: Builder, memory: MemoryObject) -> None:
    kind = MapImage if isinstance(memory, ImageObject) else Map
    mapped = kind(builder.new_name("m"), memory.name, draw_map_flags(builder.choices, memory))
    builder.keep([mapped, Unmap(mapped.name)])


def _leave_mapped(builder: Builder, memory: MemoryObject) -> None:
    if isinstance(memory, ImageObject):
        builder.keep([MapImage(builder.new_name("m"), memory.name, cl.MAP_READ)])
    else:
        offset, size = draw_range(builder.choices, min(memory.size, _MOST_MAPPED))
        builder.keep([Map(builder.new_name("m"), memory.name, cl.MAP_READ, offset, size)])


def add_launch(builder: Draft, memory: MemoryObject | None = None) -> None:
    subject = builder.state.objects.get(builder.subject)
    if isinstance(subject, ImageObject) and subject.format.kind == "ui" and "kernels" in builder.families:
        builder.draw(draw_plain_image_launch)
    elif "kernels" in builder.families:
        builder.draw(draw_plain_launch)


def _add_relative(builder: Builder, memory: MemoryObject) -> None:
    part = _part_of(builder, memory.parent or memory)
    builder.keep([part, *[Release(part.name)] * builder.choices.one_in(3)])


def _add_relatives(builder: Builder, memory: MemoryObject) -> None:
    kept, released = (_part_of(builder, memory.parent or memory) for _ in range(2))
    builder.keep([kept, released, Release(released.name)])


def _orphan(builder: Builder, memory: MemoryObject) -> None:
    builder.keep([Release(memory.parent.name)] if memory.parent else [])


def _use(builder: Builder, memory: MemoryObject) -> None:
    builder.draw()


# In an order in which none undoes an earlier one.
_CIRCUMSTANCES = (
    _retain,
    _watch,
    _map,
    add_launch,
    _add_relative,
    _add_relative,
    _orphan,
    _use,
    _leave_mapped,
)


# A few that between them have every circumstance, and each of which leaves much as it was.
UNUSED: Past = (_retain, _watch, _add_relatives, _orphan)
USED: Past = (_map, add_launch)
PASTS: Sequence[Past] = (UNUSED, USED, (_leave_mapped,) * 3, (_map,) * 8)


def add_circumstances(builder: Builder, name: str, past: Past) -> None:
    if isinstance(memory := builder.state.objects.get(name), MemoryObject):
        builder.subject = name
        for add in past if memory.api_name else (add_launch,):
            add(builder, memory)


def add_circumstance(builder: Builder) -> None:
    """One more thing that holds of the subject, now and then several times over."""
    if isinstance(subject := builder.state.objects.get(builder.subject), MemoryObject):
        add = builder.choices.pick(_CIRCUMSTANCES if subject.api_name else (_use,))
        for _ in range(builder.choices.pick(_TIMES)):
            add(builder, subject)


def _add_past(builder: Builder, memory: MemoryObject, circumstances: int) -> None:
    builder.subject = memory.name
    for add in _CIRCUMSTANCES[:circumstances] if memory.api_name else (add_launch, _use):
        if builder.choices.below(5) < 2:
            add(builder, memory)


def add_past(builder: Builder, name: str, *, as_parent: bool = False) -> None:
    """Any few circumstances of a memory object, which becomes the subject."""
    if isinstance(memory := builder.state.objects.get(name), MemoryObject):
        _add_past(builder, memory, _CIRCUMSTANCES.index(_add_relative) if as_parent else len(_CIRCUMSTANCES))


def _add_subject(builder: Builder, family: str) -> None:
    choices, state = builder.choices, builder.state
    builder.middling = not choices.below(3)
    builder.draw(_MAKERS.get(family) or (lambda _: _add_buffer(builder)))
    builder.middling = False
    if not (made := state.live(MemoryObject)):
        return
    if isinstance(whole := made[-1], BufferObject) and choices.below(2):
        _add_past(builder, whole, _CIRCUMSTANCES.index(_add_relative))
        builder.keep([_part_of(builder, whole)])
    _add_past(builder, state.live(MemoryObject)[-1], len(_CIRCUMSTANCES))


def add_crowd(builder: Builder, buffers: int) -> None:
    builder.keep([Buffer(builder.new_name("b"), 64) for _ in range(buffers)])


def set_scene(builder: Builder, family: str) -> None:
    """`family` is that of the subject. Some scenes have a second such object, for the other side of a copy."""
    choices, state = builder.choices, builder.state
    for _ in range(choices.pick((0, 1, 2, 2)) * ("ordering" in builder.families)):
        builder.draw(Queue.draw)
    add_crowd(builder, choices.pick((0, 0, 0, 0, 0, 4, 14)))
    for _ in range(1 + choices.one_in(4)):
        _add_subject(builder, family)
    if "ordering" in builder.families:
        for _ in range(choices.pick((0, 1, 3, 4, 10)) - len(state.live(EventObject))):
            builder.draw(Marker.draw)
        if choices.below(2):  # last, since nothing can be released while it holds work back
            builder.draw(UserEvent.draw)
