"""A call of the table as a C expression."""

from collections.abc import Sequence
from typing import Any

from clfuzz.api import constants as cl
from clfuzz.api.calls import CALLS, symbol
from clfuzz.api.steps import Call, Dispatch
from clfuzz.repro import c_syntax
from clfuzz.repro.listing import Listing

_IMPLIED = {"null": "NULL", "error": "&err"}
_BLOCK = "native.words"
_NUMBERS = {
    "size": "size_t",
    "room": "size_t",
    "uint": "cl_uint",
    "enum": "cl_uint",
    "flags": "cl_ulong",
    "address": "cl_ulong",
}
_WORDS = {1: "cl_uchar", 2: "cl_ushort", 4: "cl_uint", 8: "cl_ulong"}
_DESCRIPTION = ("width", "height", "depth", "array_size", "row_pitch", "slice_pitch")


def arguments_of(step: Call, kind: str, detail: str | None = None) -> list[Any]:
    """The step's arguments for parameters of one kind."""
    pairs = zip(CALLS[step.function].params, step.args, strict=False)
    return [value for param, value in pairs if param[0] == kind and detail in (None, param[1])]


def pointer_declaration(function: str) -> str:
    """Of an extension's function. The system's headers may lack it, or have an earlier form."""
    signature = CALLS[function]
    params = ", ".join(_NUMBERS.get(kind, "const void *") for kind, _ in signature.params)
    return f"{signature.result} (*{symbol(function)})({params})".replace("* (", "*(")


def expression(out: Listing, step: Call) -> str:
    """The variables that the call writes to are declared first."""
    params = CALLS[step.function].params
    texts = [argument(out, *param, value) for param, value in zip(params, step.args, strict=False)]
    for index, value in enumerate(step.args):
        if params[index][0] == "bytes" and isinstance(value, str) and step.args[index - 1] == 8:
            texts[index - 1] = f"sizeof {out.names[value]}"
    texts += (_IMPLIED[kind] for kind, _ in params[len(texts) :])
    return f"{symbol(step.function)}({', '.join(texts)})"


def argument(out: Listing, kind: str, detail: str, value: Any) -> str:
    if value is None:
        return "NULL"
    match kind:
        case "handle" | "size" | "uint" | "room":
            return out.value(value)
        case "flags":
            return c_syntax.flags(detail, value)
        case "enum":
            return c_syntax.constant(detail, value)
        case "pointer":
            return f"({detail} *){out.pointer(value)}" if detail else out.pointer(value)
        case "address":
            return out.pointer(value)
        case "points":
            return _array(out, "cl_uint", [out.value(item) for item in value])
        case "dispatch":
            return _array(out, "const void *", [_dispatch(out, value)])
        case "sizes" | "array":
            ctype = detail if detail.startswith("cl_") else detail.replace("_", " ").replace("*", " *")
            return _array(out, ctype or "size_t", [out.value(item) for item in value])
        case "properties":
            pairs = zip(value[::2], value[1::2], strict=False)
            texts = [
                f"{c_syntax.constant('info', key)}, {c_syntax.flags(cl.PROPERTY_GROUPS[key], bits)}"
                for key, bits in pairs
            ]
            return _array(out, detail, [*texts, "0"])
        case "function":
            return str(value)
        case "block":
            words = [("(size_t)" if isinstance(item, str) else "") + out.value(item) for item in value]
            return out.declare("size_t *", _BLOCK, _array(out, "size_t", words))
        case "places":
            return _array(out, "const void *", [f"&{out.names[_BLOCK]}[{index}]" for index in range(value)])
        case "bytes":
            return _bytes(out, value)
        case "out":
            return f"&{out.declare(detail.replace('*', ' *'), value)}"
        case "outs":
            array = out.fresh(value[0].partition(".")[0])
            out.add_static(f"{detail} {array}[{len(value)}]")
            out.names.update({name: f"{array}[{index}]" for index, name in enumerate(value)})
            return array
        case "partition":
            numbers = c_syntax.constant("partition", value[0]), *map(str, value[1:]), "0", "0"
            return _array(out, "cl_device_partition_property", numbers)
        case "region":
            return _struct(out, "cl_buffer_region", [c_syntax.number(item) for item in value])
        case "format":
            order, channel = c_syntax.constant("order", value[0]), c_syntax.constant("channel", value[1])
            return _struct(out, "cl_image_format", (order, channel))
        case "description":
            return _description(out, value)
        case "text":
            return f"TEXT({c_syntax.string(value)})" if out.faithful else c_syntax.string(value)
        case "texts":
            source = out.source(value)
            return f"ARG(const char *, TEXT({source}))" if out.faithful else f"&{source}"
        case "callback":
            return f"count_{detail}"
        case "counter":
            return _counter(out, value)
    raise ValueError(f"a parameter of the kind {kind} has no form in C")


def _array(out: Listing, ctype: str, items: Sequence[str]) -> str:
    if not items:
        return "NULL"
    return f"ARG({ctype}, {', '.join(items)})" if out.faithful else f"({ctype}[]){{{', '.join(items)}}}"


def _struct(out: Listing, ctype: str, members: Sequence[str]) -> str:
    braced = f"{{{', '.join(members)}}}"
    return f"ARG({ctype}, {braced})" if out.faithful else f"&({ctype}){braced}"


def _description(out: Listing, value: Sequence[Any]) -> str:
    image_type, *sizes, buffer = value
    members = [f".image_type = {c_syntax.constant('type', image_type)}"]
    members += (f".image_{name} = {size}" for name, size in zip(_DESCRIPTION, sizes, strict=True) if size)
    if buffer:
        members.append(f".buffer = {out.names[buffer]}")
    return _struct(out, "cl_image_desc", members)


def _dispatch(out: Listing, change: Dispatch) -> str:
    args = [
        f"{{{i}, {size}, {'NULL' if value is None else _bytes(out, value)}}}"
        for i, size, value in change.args
    ]
    svm_args = [f"{{{index}, 0, {out.pointer(pointer)}}}" for index, pointer in change.svm_args]
    members = [out.names[change.command], f"{len(args)}, {len(svm_args)}, 0, {change.dimensions}"]
    members += (_array(out, "dispatch_arg", each) for each in (args, svm_args, []))
    members += (argument(out, "sizes", "", each) for each in (change.offset, change.size, change.local))
    return _struct(out, "dispatch_config", members)


def _bytes(out: Listing, value: bytes | str) -> str:
    if isinstance(value, str):
        handle = out.names[value]
        return f"argument(&{handle}, sizeof {handle})" if out.faithful else f"&{handle}"
    size = len(value)
    if size > 16 and not any(value):
        zeros = f"(cl_uchar[{size}]){{0}}"
        return f"argument({zeros}, {size})" if out.faithful else zeros
    width = size if size in _WORDS else 1 if size % 4 else 4
    words = [int.from_bytes(value[at : at + width], "little") for at in range(0, size, width)]
    texts = [f"{word:#x}" if word > 9 else str(word) for word in words]
    if len(texts) == 1 and not out.faithful:
        return f"&({_WORDS[width]}){{{texts[0]}}}"
    return _array(out, _WORDS[width], texts)


def _counter(out: Listing, name: str) -> str:
    counter = out.define(name)
    out.add_static(f"int {counter}")  # the callback may come after its block has ended
    if out.loops:
        out.add(f"{counter} = 0;")
    return f"&{counter}"
