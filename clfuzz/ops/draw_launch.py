"""Drawing a launch, with the kernel, the objects and the arguments that it needs."""

from collections.abc import Sequence
from typing import Any

from clfuzz.api import constants as cl
from clfuzz.kernels import base as kernels
from clfuzz.kernels.base import Geometry, Param
from clfuzz.kernels.compiled import NOT_COMPILED
from clfuzz.kernels.images import ImageKernel
from clfuzz.kernels.library import GRID, IMAGE_KERNELS, PLAIN, PLAIN_FOR_IMAGES, PROBES
from clfuzz.kernels.own.kernel import OwnKernel
from clfuzz.model.errors import LeftOut, Rejected
from clfuzz.model.objects import (
    AllocationObject,
    BufferObject,
    ImageObject,
    KernelObject,
    MemoryObject,
    SvmObject,
)
from clfuzz.ops.arguments import KEEP, NULL, Argument, SetArgs, permits
from clfuzz.ops.base import Draft
from clfuzz.ops.buffers import Buffer, some_buffer
from clfuzz.ops.images import some_image
from clfuzz.ops.launch import Launch
from clfuzz.ops.programs import Kernel, allows_uneven_groups, uneven_option
from clfuzz.ops.samplers import Sampler
from clfuzz.ops.svm import SvmDeclare, some_svm
from clfuzz.ops.usm import UsmDeclare, some_usm

_SHAPE_ATTEMPTS = 3
_PROBES = (*[GRID, PROBES[0]] * 3, PROBES[1])  # the last writes four times as much as the other probe
_FOR_IMAGE: dict[tuple[int, str], list[ImageKernel]] = {}
for _kernel in IMAGE_KERNELS:
    _FOR_IMAGE.setdefault((_kernel.image_type, _kernel.kind), []).append(_kernel)


def draw_plain_launch(draft: Draft) -> None:
    """A kernel that the program has already, or one of the library's; now and then several times, as in a loop."""
    kernel = _launch_some_kernel(draft)
    for _ in range(draft.choices.pick((0, 0, 1, 1, 2, 3))):
        _launch_again(draft, kernel)


def _launch_again(draft: Draft, kernel: KernelObject) -> bool:
    """With the arguments that it has, if they suit a new geometry."""
    first = kernel.args.get(0)
    if not first or not isinstance(first.item, MemoryObject):
        return False
    try:
        launch(draft, kernel, draw_geometry(draft, kernel, first.item.size - first.number))
    except Rejected:
        return False
    return True


def draw_relaunch(draft: Draft, earlier: Launch) -> None:
    _launch_again(draft, draft.state.get(earlier.kernel, KernelObject))


def _launch_some_kernel(draft: Draft) -> KernelObject:
    existing = [
        kernel
        for kernel in draft.state.live(KernelObject)
        if kernel.kernel.params
        and not kernel.kernel.reached
        and not isinstance(kernel.kernel, ImageKernel | OwnKernel)
    ]
    if not existing or draft.choices.one_in(3 + 2 * len(existing)):
        kernel = new_kernel(draft, PLAIN)
    else:
        kernel = draft.choices.pick(existing)
    if not (kernel.args and draft.choices.below(3) and _launch_again(draft, kernel)):
        launch_with_new_arguments(draft, kernel)
    return kernel


def draw_probe_launch(draft: Draft) -> None:
    launch_with_new_arguments(draft, new_kernel(draft, _PROBES))


def draw_generated_launch(draft: Draft) -> None:
    name = draft.new_name("k")
    draft.add(Kernel(name, recipe=draft.recipe()))
    launch_with_new_arguments(draft, draft.state.get(name, KernelObject))


def draw_image_launch(draft: Draft) -> None:
    image = some_image(draft, lambda image: bool(image.format.colours))
    _launch_on_image(draft, image, _FOR_IMAGE[image.type, image.format.kind])


def draw_plain_image_launch(draft: Draft) -> None:
    image = some_image(draft, lambda image: image.format.kind == "ui" and bool(image.format.colours))
    _launch_on_image(draft, image, [k for k in PLAIN_FOR_IMAGES if k.image_type == image.type])


def _launch_on_image(draft: Draft, image: ImageObject, candidates: Sequence[ImageKernel]) -> None:
    kernel = new_kernel(draft, [k for k in candidates if permits(image.flags, k.params[k.image_index])])
    geometry = kernel.kernel.draw_within(draft.choices, image.extent)
    _set_arguments(draft, kernel, geometry, image)
    launch(draft, kernel, geometry)


def new_kernel(draft: Draft, candidates: Sequence[kernels.Kernel]) -> KernelObject:
    name, state, choices = draft.new_name("k"), draft.state, draft.choices
    if not (offered := draft.on_offer(candidates)):
        raise LeftOut(NOT_COMPILED)
    twin, options = choices.pick(offered), ""
    if state.limits.non_uniform_groups and twin.takes_uneven_groups and choices.one_in(4):
        options = uneven_option(state) if draft.on_offer([twin], uneven_option(state)) else ""
    draft.add(Kernel(name, twin.name, options=options))
    return state.get(name, KernelObject)


def launch_with_new_arguments(draft: Draft, kernel: KernelObject) -> None:
    main = some_memory(draft, kernel.kernel.params[0], 1, [])
    geometry = draw_geometry(draft, kernel, main.size)
    _set_arguments(draft, kernel, geometry, main)
    launch(draft, kernel, geometry)


def launch_about(draft: Draft, kernel: KernelObject, items: int) -> None:
    """Of a kernel with one dimension, in groups that it is compiled for."""
    geometry = _draw_compiled_geometry(draft, kernel, items)
    if geometry.local and len(geometry.size) == 1:
        geometry = Geometry((items - items % geometry.local[0],), geometry.offset, geometry.local)
    _set_arguments(draft, kernel, geometry, some_memory(draft, kernel.kernel.params[0], 1, []))
    launch(draft, kernel, geometry)


def repeat_with_new_arguments(draft: Draft, launch: Launch) -> None:
    kernel = draft.state.get(launch.kernel, KernelObject)
    _set_arguments(draft, kernel, launch.geometry(), some_memory(draft, kernel.kernel.params[0], 1, []))
    draft.add(launch.but(event=None))


def _draw_compiled_geometry(draft: Draft, kernel: KernelObject, room: int) -> Geometry:
    choices, shapes = draft.choices, draft.shapes_on_offer(kernel)
    for _ in range(_SHAPE_ATTEMPTS):
        wanted: Geometry = kernel.kernel.draw_geometry(choices, draft.state.limits, room)
        if geometry := wanted if shapes is None else shapes.nearest(choices, wanted):
            return geometry
    if not shapes:
        raise LeftOut(NOT_COMPILED)
    return shapes.example(choices)


def draw_geometry(draft: Draft, kernel: KernelObject, room: int) -> Geometry:
    choices, geometry = draft.choices, _draw_compiled_geometry(draft, kernel, room)
    is_able = draft.state.limits.non_uniform_groups and kernel.kernel.takes_uneven_groups
    if geometry.local and is_able and allows_uneven_groups(kernel.options):
        sides = zip(geometry.size, geometry.local, strict=True)  # one from the pool may be uneven already
        sizes = tuple(size if size % group else size - choices.below(group) for size, group in sides)
        return Geometry(sizes, geometry.offset, geometry.local)
    return geometry


def launch(draft: Draft, kernel: KernelObject, geometry: Geometry) -> None:
    choices, size = draft.choices, geometry.size
    if (
        "geometry" in draft.families
        and not kernel.kernel.reached
        and draft.state.limits.version >= 21
        and choices.one_in(40)
    ):
        axis = choices.below(len(size))
        size = (*size[:axis], 0, *size[axis + 1 :])
    offset = geometry.offset if any(geometry.offset) or choices.one_in(8) else ()
    if size == (1,) == geometry.local and not offset and choices.one_in(2):
        draft.add(Launch(kernel.name, task=True))
    else:
        draft.add(Launch(kernel.name, size, offset, geometry.local or ()))


def _set_arguments(draft: Draft, kernel: KernelObject, geometry: Geometry, main: MemoryObject) -> None:
    """`main` is the image for an image parameter, and otherwise goes to the first pointer if it fits."""
    twin: kernels.Kernel = kernel.kernel
    args: list[Argument] = [KEEP] * len(twin.params)
    values: list[Any] = [None] * len(twin.params)
    for index, param in enumerate(twin.params):
        if param.space != "value":
            continue
        number = twin.draw_number(draft.choices, index, geometry, main.size)
        if number is not None:
            args[index], values[index] = Argument("number", number), number.to_bytes(param.size, "little")
        elif index not in kernel.args or draft.choices.below(2):
            args[index] = Argument("data", draft.seed())
    needs = twin.needs(geometry, values)
    taken: list[MemoryObject] = [main] if isinstance(main, ImageObject) else []
    in_place = twin.works_in_place and draft.choices.one_in(4)
    for index, param in enumerate(twin.params):
        if param.space == "global" and in_place and taken and permits(taken[0].flags, param):
            args[index] = args[0]
        elif param.space in ("global", "constant"):
            args[index] = _draw_pointer(draft, param, needs.get(index, 1), None if taken else main, taken)
        elif param.space == "local":
            args[index] = Argument(
                "local", needs.get(index, param.size) + param.size * draft.choices.below(3)
            )
        elif param.space == "image":
            args[index] = Argument("object", name=main.name)
        elif param.space == "sampler":
            args[index] = Argument("object", name=draft.new_name("t"))
            draft.add(Sampler(args[index].name, draft.choices.pick(list(cl.NAMES["addressing"]))))
    draft.add(SetArgs(kernel.name, tuple(args)))
    if "svm" in draft.families and draft.choices.one_in(4):
        draft.add(SvmDeclare(kernel.name, tuple({some_svm(draft).name: None for _ in range(2)})))
    if "usm" in draft.families and draft.choices.one_in(6):
        draft.add(UsmDeclare(kernel.name, tuple({some_usm(draft).name: None for _ in range(2)})))


def _draw_pointer(
    draft: Draft, param: Param, need: int, preferred: MemoryObject | None, taken: list[MemoryObject]
) -> Argument:
    if param.nullable and draft.choices.one_in(3):
        return NULL
    memory = preferred if preferred and preferred.size >= need else some_memory(draft, param, need, taken)
    taken.append(memory)
    is_addressed = isinstance(memory, BufferObject) and memory.addressed and param.space == "global"
    spare = (memory.size - need) // param.align if is_addressed or isinstance(memory, AllocationObject) else 0
    return Argument("object", draft.choices.edgy(0, spare) * param.align, memory.name)


def some_memory(draft: Draft, param: Param, need: int, taken: list[MemoryObject]) -> MemoryObject:
    most = draft.state.limits.max_constant // 2 if param.space == "constant" else None

    def suits(memory: MemoryObject) -> bool:
        return (
            permits(memory.flags, param)
            and not memory.misalignment % param.align
            and (most is None or memory.size <= most)
            and not any(memory.shares_bytes_with(other) for other in taken)
        )

    if ("svm" in draft.families or "usm" in draft.families) and draft.choices.below(2):
        shared = [
            s
            for s in draft.state.live(AllocationObject if most is None else SvmObject)
            if s.size >= need and s.alignment >= param.align and suits(s)
        ]
        if shared:
            return draft.choices.pick(shared)
    if most is not None and not any(b.size >= need and suits(b) for b in draft.state.live(BufferObject)):
        name = draft.new_name("b")
        draft.add(Buffer(name, need, data=draft.seed()))
        return draft.state.get(name, BufferObject)
    return some_buffer(draft, need, suits)
