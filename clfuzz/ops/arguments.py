"""Setting a kernel's arguments. They persist until they are set again."""

import re
import struct
from collections.abc import Iterator, Mapping
from typing import Annotated, Literal, cast

from msgspec import Struct, structs

from clfuzz.api import constants as cl
from clfuzz.api.data import UNITS, seeded
from clfuzz.api.steps import Pointer
from clfuzz.kernels.base import Param
from clfuzz.model.errors import Undefined, Unsupported
from clfuzz.model.objects import (
    AllocationObject,
    BufferObject,
    ImageObject,
    KernelObject,
    MemoryObject,
    Object,
    PipeObject,
    SamplerObject,
    SvmObject,
    TableObject,
    UsmObject,
    address_of,
)
from clfuzz.model.state import State
from clfuzz.ops.base import Op
from clfuzz.ops.fields import Codec, Name, Natural, parse_list, parse_name, parse_number
from clfuzz.ops.values import parse_bytes

RULE = "Setting Kernel Arguments"
_REAL = re.compile(r"(?P<value>-?(?=.*[.efh])(\d+\.?\d*|\.\d+)(e[-+]?\d{1,2})?)(?P<suffix>[fh]?)", re.ASCII)
_SUFFIXES = {"": "double", "f": "float", "h": "half"}
_FLOATS = frozenset(_SUFFIXES.values())
_POINTER_SETTERS: dict[type, str] = {
    SvmObject: "clSetKernelArgSVMPointer",
    UsmObject: "clSetKernelArgMemPointerINTEL",
    BufferObject: "clSetKernelArgDevicePointerEXT",
}
_DEPTH = cl.GROUPS["order"]["DEPTH"]  # such images have types of their own


class Argument(Struct, frozen=True, array_like=True, gc=False):
    kind: Literal["keep", "null", "object", "local", "number", "negative", "real", "data", "bytes"]
    number: Natural = 0  # a value, a seed, a size of local memory, or an offset into memory
    name: str = ""
    raw: bytes = b""  # of a real, it is a double

    def __str__(self) -> str:
        if self.kind == "real" and len(self.raw) == 8:
            return repr(struct.unpack("<d", self.raw)[0])
        return {
            "negative": f"-{self.number}",
            "keep": "_",
            "null": "null",
            "object": f"{self.name}+{self.number}" if self.number else self.name,
            "number": str(self.number),
            "bytes": f"bytes:0x{self.raw.hex()}",
        }.get(self.kind, f"{self.kind}:{self.number}")


KEEP, NULL = Argument("keep"), Argument("null")


def _parse_argument(text: str) -> Argument:
    head, colon, rest = text.partition(":")
    if head in ("_", "null") and not colon:
        return KEEP if head == "_" else NULL
    if colon and head in ("local", "data"):
        return Argument("local" if head == "local" else "data", parse_number(rest))
    if colon:
        return Argument("bytes", raw=parse_bytes(rest if head == "bytes" else text))
    if real := _REAL.fullmatch(text):
        raw = parse_bytes(f"{_SUFFIXES[real['suffix']]}:{real['value']}")
        return Argument("bytes" if real["suffix"] else "real", raw=raw)
    if text.startswith("-"):
        return Argument("negative", parse_number(text[1:]))
    if text[:1].isdigit():
        return Argument("number", parse_number(text))
    name, plus, offset = text.partition("+")
    return Argument("object", parse_number(offset) if plus else 0, parse_name(name))


Arguments = tuple[Argument, ...]


class ArgumentsCodec(Codec):
    refers = True

    def parse(self, text: str) -> Arguments:
        return tuple(map(_parse_argument, parse_list(text.lower())))

    def show(self, value: Arguments) -> str:
        return ",".join(map(str, value))

    def numbers(self, value: Arguments) -> tuple[int, ...]:
        return tuple(0 if arg.kind == "data" else arg.number for arg in value)

    def with_number(self, value: Arguments, position: int, number: int) -> Arguments:
        if value[position].kind in ("keep", "null", "real", "bytes"):
            return value
        return (*value[:position], structs.replace(value[position], number=number), *value[position + 1 :])

    def simpler(self, value: Arguments) -> Iterator[Arguments]:
        for index, arg in enumerate(value):
            if arg.kind == "data" and arg.number > 1:
                yield self.with_number(value, index, 1)
            elif arg.kind == "object":
                yield (*value[:index], NULL, *value[index + 1 :])

    def names(self, value: Arguments) -> tuple[str, ...]:
        return tuple(arg.name for arg in value if arg.kind == "object")

    def renamed(self, value: Arguments, names: Mapping[str, str]) -> Arguments:
        return tuple(
            structs.replace(arg, name=names[arg.name]) if arg.name in names else arg for arg in value
        )

    def covers(self, template: Arguments, value: Arguments) -> bool:
        return all(
            index < len(value) and value[index].kind == "number" and value[index].number >= wanted.number
            for index, wanted in enumerate(template)
            if wanted.kind == "number" and wanted.number > 1
        )


class Bound(Struct, frozen=True, gc=False):
    """An argument as the kernel holds it: a value, or an object, or so much local memory, or NULL."""

    value: bytes = b""
    item: Object | None = None
    number: int = 0

    def is_alive(self) -> bool:
        return self.item is None or self.item.references > 0

    @property
    def pointer(self) -> Pointer | None:
        """Where it is set as an address."""
        item = self.item
        is_address = isinstance(item, MemoryObject) and (self.number or isinstance(item, AllocationObject))
        return address_of(cast(MemoryObject, item), self.number) if is_address else None

    @property
    def sized(self) -> tuple[int, bytes | str | None]:
        """As clSetKernelArg takes it."""
        handle = self.item.name if self.item else None
        return len(self.value) or self.number or 8, self.value or handle


def _bind_float(param: Param, value: float) -> Bound:
    try:
        return Bound(parse_bytes(f"{param.type}:{value!r}"))
    except ValueError:
        raise Unsupported(f"{value} does not fit {param.name}, which is a {param.type}") from None


def _bind_value(state: State, param: Param, arg: Argument) -> Bound:
    is_float, bits = param.type in _FLOATS, 8 * param.size
    if arg.kind == "object" and arg.name in state.counters:
        arg = Argument("number", state.counters[arg.name] + arg.number)
        if is_float:
            return _bind_float(param, arg.number)
    match arg.kind:
        case "bytes" if len(arg.raw) == param.size:
            return Bound(arg.raw)
        case "bytes" | "object" | "null" | "local":
            given = f"{len(arg.raw)} bytes are given" if arg.raw else f"{arg} is no value"
            declared = f" ({param.type})" * bool(param.type)
            problem = f"the parameter {param.name}{declared} takes {param.size} bytes, and {given}"
            raise Undefined(problem + param.layout * bool(arg.raw), RULE)
        case "data":
            return Bound(seeded(arg.number, param.size).tobytes())
        case "real" | "negative" if is_float:
            return _bind_float(param, struct.unpack("<d", arg.raw)[0] if len(arg.raw) == 8 else -arg.number)
        case "number" if is_float and 0 < arg.number < 1 << (bits - 9):  # as bits, that is next to nothing
            raise Unsupported(
                f"{param.name} is a {param.type}, and {arg} passes the bits 0x{arg.number:0{bits // 4}x}; "
                f"write {arg}.0 for the number, or bytes:0x{arg.number.to_bytes(param.size, 'little').hex()}"
            )
        case "number" if arg.number.bit_length() <= bits:
            return Bound(arg.number.to_bytes(param.size, "little"))
        case "negative" if param.type in UNITS and arg.number <= 1 << (bits - 1):
            return Bound((-arg.number).to_bytes(param.size, "little", signed=True))
    wanted = param.type or f"{param.size} bytes"
    raise Undefined(
        f"{arg} does not suit the parameter {param.name} ({wanted}); spell it out, as in int:-1:2", ""
    )


def bind_address(state: State, arg: Argument, param: Param) -> Bound:
    memory = state.get(arg.name, MemoryObject)
    if not isinstance(memory, AllocationObject) and not (
        isinstance(memory, BufferObject) and memory.addressed
    ):
        raise Undefined(f"only SVM, USM and a buffer that is addressed have a pointer such as {arg}", "")
    if param.space == "constant" and not isinstance(memory, SvmObject):
        raise Unsupported("the model passes an extension's pointer only as a global one")
    memory.range(arg.number, 1, RULE)
    if arg.number % param.align or (isinstance(memory, AllocationObject) and memory.alignment < param.align):
        is_certain = bool(arg.number % param.align)
        raise Undefined(f"{arg} is not aligned for the parameter {param.name}", RULE * is_certain)
    return Bound(item=memory, number=arg.number)


def _bind(state: State, param: Param, arg: Argument) -> Bound:
    if param.space == "value":
        return _bind_value(state, param, arg)
    if param.space == "local":
        if arg.kind != "local" or not arg.number:
            raise Undefined(f"the parameter {param.name} takes a size above 0, as in local:64", RULE)
        if arg.number > state.limits.local_memory // (1 if param.nullable else 2):
            raise Unsupported(
                f"{arg} is too much of the device's {state.limits.local_memory} bytes of local memory"
            )
        return Bound(number=arg.number)
    if arg.kind == "null" and param.space in ("global", "constant"):
        return Bound()
    if arg.kind != "object":
        raise Undefined(f"the parameter {param.name} takes an object's name, not {arg}", RULE)
    is_address = arg.number or isinstance(state.objects.get(arg.name), AllocationObject)
    if is_address and param.space in ("global", "constant"):
        return bind_address(state, arg, param)
    if arg.number:
        raise Undefined(f"the parameter {param.name} takes no offset", "")
    kinds: dict[str, type[Object]] = {
        "image": ImageObject, "sampler": SamplerObject, "table": TableObject, "pipe": PipeObject
    }  # fmt: skip
    item = state.get(arg.name, kinds.get(param.space, BufferObject))
    if isinstance(item, ImageObject) and item.format.order == _DEPTH:
        raise Unsupported("the model passes no depth image to a kernel")
    if isinstance(item, ImageObject) and item.type != param.image_type:
        raise Undefined(f"{arg.name} is not of the type of image that {param.name} is declared as", RULE)
    if isinstance(item, ImageObject) and not permits(item.flags, param):
        raise Undefined(f"the flags of {arg.name} do not allow what {param.name} is declared for", RULE)
    if isinstance(item, PipeObject) and item.packet != param.size:
        raise Undefined(
            f"the packets of {arg.name} are not of the size that {param.name} is declared for", ""
        )
    return Bound(item=item)


def bind_all(state: State, kernel: KernelObject, args: Arguments) -> dict[int, Bound]:
    params = kernel.kernel.params
    if not 0 < len(args) <= len(params):
        raise Undefined(f"{kernel.kernel.name} has {len(params)} parameters", RULE)
    return {i: _bind(state, params[i], arg) for i, arg in enumerate(args) if arg.kind != "keep"}


def permits(flags: int, param: Param) -> bool:
    return not ((param.writes and flags & cl.READ_ONLY) or (param.reads and flags & cl.WRITE_ONLY))


class SetArgs(Op, frozen=True):
    """clSetKernelArg or clSetKernelArgSVMPointer; see [Arguments](#arguments)."""

    keyword = "set_args"
    section = RULE
    family = "kernels"
    weight = 0
    bare = 2
    routine = True
    needs_context = False

    kernel: Name
    args: Annotated[Arguments, ArgumentsCodec()]

    def takes(self, state: State) -> list[str]:
        return [self.kernel]

    def apply(self, state: State) -> None:
        kernel = state.get(self.kernel, KernelObject)
        bound = bind_all(state, kernel, self.args)
        kernel.args.update(bound)
        for index, arg in bound.items():
            if pointer := arg.pointer:
                state.script.call(_POINTER_SETTERS[type(arg.item)], self.kernel, index, pointer)
            else:
                state.script.call("clSetKernelArg", self.kernel, index, *arg.sized)
