"""Buffers, their commands, and maps."""

from typing import Any

import numpy as np

from clfuzz.api import constants as cl
from clfuzz.api.data import Contents
from clfuzz.model.storage import Region
from clfuzz.ops.buffers import PAGE, Buffer, SubBuffer
from clfuzz.ops.maps import Map, Store, Unmap
from clfuzz.ops.rect import CopyRect, ReadRect, Triple, WriteRect, lay_out
from clfuzz.ops.transfers import Copy, Fill, Migrate, Read, Write
from clfuzz.record.log import Call, Tag
from clfuzz.record.lowering.scene import UNKNOWN, Act, Scene, lowers

FROM_HOST = cl.USE_HOST_PTR | cl.COPY_HOST_PTR
NO_DATA = "the trace lacks its data, or that is beyond --max-memory"


def triple(scene: Scene, call: Call, param: str) -> Triple:
    x, y, z = scene.log.words(call, param)
    return x, y, z


def spread(packed: Contents, layout: Region) -> Contents:
    """The trace has a box's bytes without the gaps between them."""
    size = layout.offset + layout.depth * layout.slice_pitch
    if isinstance(packed, int) or len(packed) == size:
        return packed
    if size > 64 * len(packed) + (1 << 24):
        raise ValueError
    block = np.zeros(size, np.uint8)
    layout.of(block)[...] = np.frombuffer(packed, np.uint8).reshape(layout.of(block).shape)
    return block.tobytes()


def written(scene: Scene, call: Call, target: str, act: Act) -> Act:
    """Where the data is missing, the seed that stands for it must not be believed."""
    return Act(act.ops, NO_DATA, (target,)) if call.ended and not (call.code or scene.has_data(call)) else act


@lowers("clCreateBuffer", "clCreateBufferWithProperties")
def _buffer(scene: Scene, call: Call) -> Act:
    name, flags, size, host = scene.made(call, "buffer"), call["flags"], call["size"], call["host"]
    if scene.log.words(call, "properties"):
        return Act((), "a buffer with properties is not modelled")
    if bool(host) != bool(flags & FROM_HOST):
        raise ValueError
    if not host:
        return Act((Buffer(name, size, flags),))
    if not flags & cl.USE_HOST_PTR:
        return written(scene, call, name, Act((Buffer(name, size, flags, scene.data(call)),)))
    owners = (*scene.lent.items(), *scene.shared.items())
    others = tuple(owner for owner, (start, end) in owners if start < host + size and host < end)
    scene.lent.update({} if call.code else {name: (host, host + size)})
    if others:
        return Act((), "two objects are made on the same host memory", others)
    return written(scene, call, name, Act((Buffer(name, size, flags, scene.data(call), host % PAGE),)))


@lowers("clCreateSubBuffer")
def _sub_buffer(scene: Scene, call: Call) -> Act:
    parent, (origin, size) = scene.handles.use(call, call["memory"]), scene.log.words(call, "span")
    name = scene.made(call, "buffer", parent)
    return Act((SubBuffer(name, parent.name if parent else UNKNOWN, origin, size, call["flags"]),))


@lowers("clEnqueueReadBuffer", "clEnqueueWriteBuffer")
def _transfer(scene: Scene, call: Call) -> Act:
    name, host, span = scene.name(call, call["memory"]), call["host"], (call["offset"], call["size"])
    place, memory = scene.blocking(call), (host, host + span[1])
    place["skew"] = host % PAGE
    if not host:
        raise ValueError
    if "Read" in call.site.function:
        return Act((Read(name, *span, **place),), host=memory)
    return written(scene, call, name, Act((Write(name, *span, scene.data(call), **place),), host=memory))


@lowers("clEnqueueReadBufferRect", "clEnqueueWriteBufferRect")
def _rect(scene: Scene, call: Call) -> Act:
    name, region = scene.name(call, call["memory"]), triple(scene, call, "region")
    pitches, host_origin = (
        (call["host_row_pitch"], call["host_slice_pitch"]),
        triple(scene, call, "host_origin"),
    )
    host = lay_out(host_origin, region, *pitches)
    fields = name, region, triple(scene, call, "origin"), call["row_pitch"], call["slice_pitch"]
    memory, place = (call["host"] + host.offset, call["host"] + host.end), scene.blocking(call)
    if "Read" in call.site.function:
        return Act((ReadRect(*fields, host_origin, *pitches, **place),), host=memory)
    op = WriteRect(*fields, host_origin, *pitches, spread(scene.data(call), host), **place)
    return written(scene, call, name, Act((op,), host=memory))


def ends_of(scene: Scene, call: Call) -> tuple[str, str]:
    return scene.name(call, call["source"]), scene.name(call, call["target"])


@lowers("clEnqueueCopyBuffer")
def _copy(scene: Scene, call: Call) -> Act:
    numbers = call["source_offset"], call["target_offset"], call["size"]
    return Act((Copy(*ends_of(scene, call), *numbers, **scene.place(call)),))


@lowers("clEnqueueCopyBufferRect")
def _copy_rect(scene: Scene, call: Call) -> Act:
    layout: dict[str, Any] = {name: call[name] for name in call.function.params if name.endswith("_pitch")}
    layout |= {name: triple(scene, call, name) for name in ("region", "source_origin", "target_origin")}
    source, target = ends_of(scene, call)
    return Act((CopyRect(source, target, **layout, **scene.place(call)),))


def pattern_of(scene: Scene, call: Call) -> bytes:
    return scene.log.data(call.behind("pattern"))


@lowers("clEnqueueFillBuffer")
def _fill(scene: Scene, call: Call) -> Act:
    name = scene.name(call, call["memory"])
    return Act((Fill(name, pattern_of(scene, call), call["offset"], call["size"], **scene.place(call)),))


@lowers("clEnqueueMigrateMemObjects")
def _migrate(scene: Scene, call: Call) -> Act:
    names = tuple(scene.name(call, each) for each in scene.log.words(call, "objects"))
    return Act((Migrate(names, call["flags"], **scene.place(call)),))


def new_mapping(scene: Scene, call: Call, owner: str, pointer: int, size: int) -> str:
    name = scene.handles.new_name("map")
    if not call.code:
        scene.mappings.setdefault((owner, pointer), []).append(name)
        scene.lent[name] = pointer, pointer + size
    return name


@lowers("clEnqueueMapBuffer")
def _map(scene: Scene, call: Call) -> Act:
    owner = scene.name(call, call["memory"])
    name = new_mapping(scene, call, owner, call.result, call["size"])
    op = Map(name, owner, call["flags"], call["offset"], call["size"], **scene.blocking(call))
    return Act((op,), host=(call.result, call.result + call["size"]))


def unmap(scene: Scene, call: Call, owner: str) -> Act:
    key = owner, call["pointer"]
    if key not in scene.mappings or call.code:
        return scene.gap(call, "nothing is mapped at that pointer", (owner,))
    name = scene.mappings[key].pop(0)
    if not scene.mappings[key]:
        del scene.mappings[key]
    del scene.lent[name]
    stores = (Store(name, data=scene.data(call)),) if scene.has_data(call) else ()
    ops = *stores, Unmap(name, **scene.place(call))
    return Act(ops, NO_DATA, (owner,)) if call.tagged(Tag.DATA) and not stores else Act(ops)


@lowers("clEnqueueUnmapMemObject")
def _unmap(scene: Scene, call: Call) -> Act:
    return unmap(scene, call, scene.name(call, call["memory"]))
