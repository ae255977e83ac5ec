"""One launch as a program of its own, which a reference can run whatever else the user's program does."""

from collections.abc import Callable

import numpy as np
from msgspec import Struct

from clfuzz.api import constants as cl
from clfuzz.api.data import Bytes, seeded
from clfuzz.api.limits import KIB, MIB, Limits
from clfuzz.api.steps import Allocate, Build, Call
from clfuzz.model.objects import SamplerObject
from clfuzz.ops.arguments import NULL, Argument, SetArgs
from clfuzz.ops.base import Op
from clfuzz.ops.buffers import Buffer, SubBuffer
from clfuzz.ops.image_commands import ReadImage
from clfuzz.ops.images import Image
from clfuzz.ops.launch import Launch
from clfuzz.ops.own_launch import Operand, OwnLaunch
from clfuzz.ops.programs import Kernel
from clfuzz.ops.samplers import Sampler
from clfuzz.ops.transfers import Read
from clfuzz.program.simulate import Case, simulate

MARGIN = 64 * KIB
_MOST_RESTAGED, _LARGEST_RESTAGED = 128, MIB


class Variant(Struct, frozen=True):
    """What may be changed about a launch, to see whether its result changes too."""

    source: str
    options: str
    local: tuple[int, ...]
    contents: tuple[Bytes, ...]  # of each operand
    guards: tuple[int, ...] = ()  # for each operand, the seed of a margin on both of its sides
    margin: int = MARGIN


Staged = tuple[Case, dict[int, Bytes]]
Stage = Callable[[OwnLaunch, Variant, Limits], Staged]


def has_margin(launch: OwnLaunch, operand: Operand, variant: Variant) -> bool:
    return bool(variant.guards) and all(
        launch.kernel.params[index].space == "global" for index in operand.params
    )


def _first_bytes(launch: OwnLaunch, operand: Operand, data: Bytes, variant: Variant) -> bytes:
    if not has_margin(launch, operand, variant):
        return data.tobytes()
    margin = seeded(variant.guards[launch.operands.index(operand)], variant.margin)
    return np.concatenate((margin, data, margin)).tobytes()


def _made(name: str, launch: OwnLaunch, operand: Operand, data: bytes, variant: Variant) -> list[Op]:
    flags, image = operand.memory.flags & cl.KERNEL_ACCESS, operand.image
    if image:
        made = Image(name, image.extent, image.type, image.format.order, image.format.channel, flags)
        if image.type == cl.IMAGE1D_BUFFER:
            return [Buffer(f"{name}_all", len(data), data=data), made.but(buffer=f"{name}_all")]
        return [made.but(data=data)]
    if has_margin(launch, operand, variant):
        whole = Buffer(f"{name}_all", len(data), data=data)
        return [whole, SubBuffer(name, whole.name, variant.margin, len(data) - 2 * variant.margin, flags)]
    return [Buffer(name, len(data), flags, data)]


def stage(launch: OwnLaunch, variant: Variant, limits: Limits, *, checks_inputs: bool = True) -> Staged:
    """And the arrays that will receive the operands that it may write, margins included. Raises Rejected.

    The operands are made first and in their order, which is how Oclgrind's addresses lead back to them.
    """
    kernel, geometry = launch.kernel, launch.geometry
    ops: list[Op] = []
    reads: dict[int, Op] = {}
    args = [
        Argument("bytes", raw=arg.value)
        if arg.value
        else Argument("local", arg.number)
        if arg.number
        else NULL
        for arg in launch.args
    ]
    for number, (operand, data) in enumerate(zip(launch.operands, variant.contents, strict=True)):
        ops += _made(
            name := f"m{number}", launch, operand, _first_bytes(launch, operand, data, variant), variant
        )
        for index in operand.params:
            args[index] = Argument("object", name=name)
        if launch.writes(operand):
            reads[number] = (
                ReadImage(name)
                if operand.image
                else Read(name + "_all" * has_margin(launch, operand, variant))
            )
    for index, arg in enumerate(launch.args):
        if isinstance(arg.item, SamplerObject):
            ops.append(Sampler(f"s{index}", arg.item.addressing))
            args[index] = Argument("object", name=f"s{index}")
    ops.append(Kernel("k", kernel.name.lower(), options=kernel.options, source=kernel.source))
    ops += [SetArgs("k", tuple(args))] * bool(args)
    ops += (
        Launch("k", geometry.size, geometry.offset * any(geometry.offset), variant.local),
        *reads.values(),
    )

    # The model checks these itself, so a store that clang's tree has hidden cannot pass for a driver's fault.
    buffers = (
        at for at, operand in enumerate(launch.operands) if not operand.image and len(operand.data) <= MIB
    )
    ops += (Read(f"m{number}") for number in buffers if checks_inputs and number not in reads)

    case = simulate(ops, limits)
    for step in case.script.steps:
        if isinstance(step, Build):
            step.source, step.options = variant.source, variant.options
    outputs = [each for each in case.script.expectations if each.source][: len(reads)]
    for expectation in outputs:
        expectation.known = np.zeros_like(expectation.data)
    return case, dict(zip(reads, (each.watch() for each in outputs), strict=True))


class Restaging:
    """For launches that come again and again with other bytes. The outputs of each are overwritten by the next."""

    def __init__(self) -> None:
        self._staged: dict[object, Staged] = {}

    def __call__(self, launch: OwnLaunch, variant: Variant, limits: Limits) -> Staged:
        operands = [
            (len(each.data), each.memory.flags, *each.params, each.image and each.image.name)
            for each in launch.operands
        ]
        args = [(len(arg.value), arg.number, getattr(arg.item, "addressing", 0)) for arg in launch.args]
        key = launch.kernel, launch.geometry, id(limits), *operands, *args
        if key not in self._staged:
            staged = stage(launch, variant, limits, checks_inputs=False)
            if len(self._staged) < _MOST_RESTAGED and sum(map(len, variant.contents)) <= _LARGEST_RESTAGED:
                self._staged[key] = staged
            return staged
        contents = zip(launch.operands, variant.contents, strict=True)
        for step in self._staged[key][0].script.steps:
            if type(step) is Allocate and step.seed is not None:
                step.seed = _first_bytes(launch, *next(contents), variant)
            elif type(step) is Call and step.function == "clSetKernelArg" and launch.args[step.args[1]].value:
                step.args = (*step.args[:3], launch.args[step.args[1]].value)
        return self._staged[key]
