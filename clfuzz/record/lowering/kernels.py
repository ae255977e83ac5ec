"""Programs, kernels and launches. A kernel enters the model at its first launch, with all its arguments."""

import hashlib
from collections.abc import Iterator

from msgspec import Struct, structs

from clfuzz.api import constants as cl
from clfuzz.kernels.base import Param
from clfuzz.kernels.own.kernel import OwnKernel, own_kernel
from clfuzz.model.errors import Rejected, Unsupported
from clfuzz.ops.arguments import KEEP, NULL, Argument, SetArgs
from clfuzz.ops.fields import MAX_TEXT
from clfuzz.ops.launch import Launch
from clfuzz.ops.programs import Kernel
from clfuzz.ops.svm import SvmDeclare
from clfuzz.ops.usm import UsmDeclare
from clfuzz.record import sources
from clfuzz.record.handles import Handle
from clfuzz.record.log import Call, Piece, Tag
from clfuzz.record.lowering.order import query
from clfuzz.record.lowering.scene import NOTHING, UNKNOWN, Act, Scene, lowers
from clfuzz.record.lowering.shared import allocation_at
from clfuzz.record.sources import Built

_DECLARATIONS = {"KERNEL_EXEC_INFO_SVM_PTRS": SvmDeclare, "KERNEL_EXEC_INFO_USM_PTRS_INTEL": UsmDeclare}


class _Program(Struct):
    source: str | None = None
    built: Built | None = None


class _Value(Struct, frozen=True, gc=False):
    """Whether it is a handle is known only from the kernel's source."""

    size: int
    raw: bytes
    handle: Handle | None = None
    pointer: Argument | None = None


class _Kernel(Struct):
    function: str
    built: Built | None
    args: dict[int, _Value] = {}
    doubt: str = ""  # why its launches are not followed


def _digest(scene: Scene, binary: Piece) -> bytes:
    return hashlib.sha256(scene.log.data(binary)).digest()


def _program(scene: Scene, call: Call, address: int) -> _Program:
    handle = scene.handles.use(call, address)
    return handle.about if handle and handle.noun == "program" else _Program()


def _kernel(scene: Scene, call: Call) -> _Kernel:
    handle = scene.handles.use(call, call["kernel"])
    return handle.about if handle and handle.noun == "kernel" else _Kernel("", None)


@lowers("clCreateProgramWithSource")
def _from_source(scene: Scene, call: Call) -> Act:
    scene.made(call, "program", about=_Program("".join(map(scene.log.text, call.tagged(Tag.DATA)))))
    return NOTHING


@lowers("clCreateProgramWithBinary", "clCreateProgramWithIL", "clCreateProgramWithBuiltInKernels")
def _from_binary(scene: Scene, call: Call) -> Act:
    """No driver ever gets a binary. Where the trace has seen it made, its source stands for it."""
    known = (scene.binaries.get(_digest(scene, piece)) for piece in call.tagged(Tag.BINARY))
    scene.made(call, "program", about=_Program(built=next(known, None)))
    return NOTHING


@lowers("clGetProgramInfo")
def _to_binary(scene: Scene, call: Call) -> Act:
    if built := _program(scene, call, call["item"]).built:
        scene.binaries |= {_digest(scene, piece): built for piece in call.tagged(Tag.BINARY)}
    return query(scene, call)


def _includes(scene: Scene, call: Call) -> Iterator[tuple[tuple[str, str], tuple[str, str]]]:
    for piece in call.tagged(Tag.INCLUDE):
        includer, name, path, text = scene.log.text(piece).split("\0", 3)
        yield (includer, name), (path, text)
    for piece in call.tagged(Tag.HEADER):
        name = scene.log.text(piece)
        yield ("", name), (name, _program(scene, call, piece.other).source or "")


@lowers("clBuildProgram", "clCompileProgram")
def _build(scene: Scene, call: Call) -> Act:
    """One that goes wrong is an operation, so that it can be tried again."""
    program = _program(scene, call, call["program"])
    if program.source is None:
        return NOTHING
    built = sources.built(
        program.source, scene.log.text(call.behind("options")), dict(_includes(scene, call))
    )
    scene.origins[built.text] = built
    if call.ended and not call.code:
        program.built = built
    elif sources.MISSING in built.text:
        return NOTHING
    elif call.site.function == "clBuildProgram" and call.code in (0, cl.ERROR["BUILD_PROGRAM_FAILURE"]):
        function = next(iter(sources.kernels_in(built)), "")
        return Act(
            (Kernel(scene.handles.new_name("kernel"), function, options=built.options, source=built.text),)
        )
    return NOTHING


@lowers("clLinkProgram")
def _link(scene: Scene, call: Call) -> Act:
    parts = [_program(scene, call, part).built for part in scene.log.words(call, "parts")]
    built = sources.linked(list(filter(None, parts))) if all(parts) else None
    scene.origins.update({built.text: built} if built else {})
    scene.made(call, "program", about=_Program(built=built))
    return NOTHING


@lowers("clCreateKernel", "clCreateKernelsInProgram")
def _create(scene: Scene, call: Call) -> Act:
    owner, built = scene.handles.use(call, call["program"]), _program(scene, call, call["program"]).built
    listed: list[tuple[int, Piece | None]] = [(piece.other, piece) for piece in call.tagged(Tag.KERNEL)]
    for address, name in (
        listed if "kernels" in call.function.params else [(call.result, call.behind("name"))]
    ):
        scene.handles.make(call, "kernel", address, owner, _Kernel(scene.log.text(name), built))
    return NOTHING


@lowers("clCloneKernel")
def _clone(scene: Scene, call: Call) -> Act:
    handle, kernel = scene.handles.use(call, call["kernel"]), _kernel(scene, call)
    scene.made(call, "kernel", handle and handle.parent, structs.replace(kernel, args=kernel.args.copy()))
    return NOTHING


def _argument(scene: Scene, call: Call, param: Param, value: _Value | None) -> Argument:
    if value is None or value.pointer:
        return value.pointer if value and value.pointer else KEEP
    if param.space == "value" or (value.raw and (param.space == "local" or value.size != 8)):
        return Argument("bytes", raw=value.raw)
    if param.space == "local":
        return Argument("local", value.size)
    if value.handle:
        scene.handles.require_alive(
            call, value.handle, f"is the argument {param.name}, and has been released"
        )
    return Argument("object", name=value.handle.name if value.handle else UNKNOWN) if any(value.raw) else NULL


def _in_the_model(scene: Scene, call: Call, kernel: _Kernel) -> tuple[str, OwnKernel]:
    """Raises Rejected."""
    built = kernel.built
    if built is None or kernel.doubt or len(built.text) > MAX_TEXT:
        lack = "is too long" if built else "is not in the trace"
        raise Unsupported(kernel.doubt or f"the source of {kernel.function} {lack}")
    twin = own_kernel(kernel.function.lower(), built.text, built.options)
    key = built.text, built.options, kernel.function
    if key not in scene.kernels:
        name = scene.handles.new_name("k")
        scene.kernels.update({} if call.code else {key: name})
        scene.first.append(Kernel(name, kernel.function.lower(), options=built.options, source=built.text))
    else:
        name = scene.kernels[key]
    return name, twin


def _set_args(scene: Scene, call: Call, kernel: _Kernel, args: dict[int, _Value]) -> SetArgs:
    name, twin = _in_the_model(scene, call, kernel)
    if max(args, default=-1) >= len(twin.params):
        raise Unsupported(f"clang reads the parameters of {kernel.function} otherwise than the driver")
    return SetArgs(
        name, tuple(_argument(scene, call, each, args.get(at)) for at, each in enumerate(twin.params))
    )


@lowers("clSetKernelExecInfo")
def _declare(scene: Scene, call: Call) -> Act:
    kernel, declare = _kernel(scene, call), _DECLARATIONS.get(cl.NAMES["execution"].get(call["question"], ""))
    if declare and not call.ended:
        names = tuple(allocation_at(scene, pointer)[0] for pointer in scene.log.words(call, "value"))
        return Act((declare(_in_the_model(scene, call, kernel)[0], names),))
    kernel.doubt = "a kernel that reaches memory through stored pointers is not followed"
    return NOTHING


@lowers("clSetKernelArg", "clSetKernelArgSVMPointer", "clSetKernelArgMemPointerINTEL")
def _set_arg(scene: Scene, call: Call) -> Act:
    kernel = _kernel(scene, call)
    if "pointer" in call.function.params:
        name, offset = allocation_at(scene, call["pointer"])
        value = _Value(8, b"", pointer=Argument("object", offset, name) if call["pointer"] else NULL)
    else:
        raw = scene.log.data(call.behind("value"))
        value = _Value(
            call["size"], raw, scene.handles.peek(int.from_bytes(raw, "little")) if len(raw) == 8 else None
        )
    if call.ended and not call.code:
        kernel.args[call["index"]] = value
        return NOTHING
    return Act((_set_args(scene, call, kernel, {call["index"]: value}),))


@lowers("clEnqueueNDRangeKernel", "clEnqueueTask")
def _launch(scene: Scene, call: Call) -> Act:
    kernel = _kernel(scene, call)
    try:
        set_args = _set_args(scene, call, kernel, kernel.args)
        if KEEP in set_args.args:
            raise Unsupported(f"an argument of {kernel.function} is not set")
    except Rejected as rejection:
        touched = [value.handle.name for value in kernel.args.values() if value.handle]
        return scene.gap(call, str(rejection), (*touched, *scene.shared) if kernel.function else None)
    if call.site.function == "clEnqueueTask":
        launch = Launch(set_args.kernel, task=True, **scene.place(call))
    else:
        size, offset, local = (scene.log.words(call, each) for each in ("size", "offset", "local"))
        launch = Launch(set_args.kernel, size, offset * any(offset), local, **scene.place(call))
    return Act((set_args, launch) if set_args.args else (launch,))


@lowers("clEnqueueNativeKernel")
def _native(scene: Scene, call: Call) -> Act:
    return scene.gap(call, "a native kernel is not modelled", None)
