"""Making any call of the table through ctypes, with nothing added: no hidden wait, retry or release."""

import ctypes
import inspect
import struct
from collections.abc import Callable
from typing import Any, NamedTuple

from clfuzz.api.calls import BUILDS, CALLS, Signature, symbol
from clfuzz.api.limits import MIB
from clfuzz.api.steps import Dispatch, Pointer
from clfuzz.worker.devices import LOADER, extension_function
from clfuzz.worker.fatal import reclaiming_signals
from clfuzz.worker.memory import SPACE, poison

_ALIGN = 128  # that of the largest OpenCL type
_CTYPES = {"uint": ctypes.c_uint32, "enum": ctypes.c_uint32}
_TRAILING = ("null", "error")
_WORDS = [struct.Struct(f"{count}Q").pack for count in range(257)]
_DESCRIPTION = struct.Struct("I6Q2IQ").pack
_DISPATCH, _DISPATCH_ARG = struct.Struct("Q4I6Q").pack, struct.Struct("I2Q").pack
_CALLBACK_ARITY = {"destructor": 2, "context": 2, "event": 3, "svm_free": 4}

Converter = Callable[[Any], int]


def _copy_natively(words: Any) -> None:
    source, target, source_offset, target_offset, size, source_handle, target_handle = words[:7]
    if source != source_handle and target != target_handle:
        ctypes.memmove(target + target_offset, source + source_offset, size)


_NATIVE_KERNELS = {"copy_natively": ctypes.CFUNCTYPE(None, ctypes.POINTER(ctypes.c_size_t))(_copy_natively)}


class Prepared(NamedTuple):
    """A call that somebody else will make. Its arguments lie in the `size` bytes from `first` on."""

    entry: Any
    args: list[int]
    returns: str
    error: int  # the address of its error code, unless it returns that
    outputs: list[tuple[str, int]]  # names, and the addresses of their values
    words: list[int]  # the addresses of words, other than plain bytes, that have their top bit set
    first: int
    size: int


class Caller:
    """`values` holds every named handle, pointer and number."""

    def __init__(self) -> None:
        self.values: dict[str | None, int] = {None: 0}
        self.calls_back: dict[int, int] = {}  # a counter's token -> how often its callback has run
        self.device = 0  # whose platform has the functions of extensions
        self._tokens = 0
        self._scratch = ctypes.create_string_buffer(MIB)
        self._base = -(-ctypes.addressof(self._scratch) // _ALIGN) * _ALIGN
        self._cursor = self._last_block = self._base
        self._outputs: list[tuple[str, int]] = []
        self._data: list[range] | None = None  # while a call is being prepared: where its plain bytes lie
        self._error = ctypes.c_int32()
        self._callbacks = {
            kind: ctypes.CFUNCTYPE(None, *[ctypes.c_size_t] * arity)(self._count)
            for kind, arity in _CALLBACK_ARITY.items()
        }
        self._plans: dict[str, tuple[Any, list[tuple[int, Converter]], list[int], str]] = {}

    def call(self, function: str, given: tuple[Any, ...], result: str | None = None) -> int:
        """Returns the error code. Argument memory is overwritten as soon as the call has returned."""
        entry, converters, trailing, returns = self._plans.get(function) or self._plan(function)
        args = [*given, *trailing]
        for position, convert in converters:
            value = args[position]
            args[position] = 0 if value is None else convert(value)
        code: int = entry(*args)
        if returns != "code":
            self.values[result], self.values[None] = code or 0, 0
            code = self._error.value if returns == "object" else 0
        if self._cursor != self._base:
            while self._outputs:
                name, address = self._outputs.pop()
                self.values[name] = int.from_bytes(SPACE[address : address + 8], "little")
            poison(self._base, self._cursor - self._base)
            self._cursor = self._base
        return code

    def prepare(self, function: str, given: tuple[Any, ...]) -> Prepared:
        """Its arguments stay until `forget_arguments`."""
        entry, converters, trailing, returns = self._plans.get(function) or self._plan(function)
        error = self._place(bytes(4)) if returns == "object" else 0
        args, first, self._data = [*given, *(error * bool(each) for each in trailing)], self._cursor, []
        for position, convert in converters:
            args[position] = 0 if args[position] is None else convert(args[position])
        outputs, data, self._outputs, self._data = self._outputs, self._data, [], None
        words = [
            at
            for at in range(first, self._cursor, 8)
            if SPACE[at + 7] >> 7 and not any(at in each for each in data)
        ]
        return Prepared(
            inspect.unwrap(entry), args, returns, error, outputs, words, first, self._cursor - first
        )

    def forget_arguments(self) -> None:
        self._cursor = self._base

    def address(self, pointer: Pointer | None) -> int:
        if pointer is None:
            return 0
        name, offset = pointer
        return self._bytes(name) if offset is None else self.values[name] + offset

    def _plan(self, function: str) -> tuple[Any, list[tuple[int, Converter]], list[int], str]:
        signature: Signature = CALLS[function]
        entry = extension_function(self.device, symbol(function)) if signature.extension else LOADER[function]
        entry.argtypes = [_CTYPES.get(kind, ctypes.c_uint64) for kind, _ in signature.params]
        entry.restype = ctypes.c_int32 if signature.returns_code else ctypes.c_size_t
        converters = [
            (position, converter)
            for position, (kind, detail) in enumerate(signature.params)
            if (converter := self._converter(kind, detail))
        ]
        kinds = [kind for kind, _ in signature.params]
        trailing = [ctypes.addressof(self._error) * (kind == "error") for kind in kinds if kind in _TRAILING]
        returns = "code" if signature.returns_code else "object" if "error" in kinds else "plain"
        self._plans[function] = (
            reclaiming_signals(entry) if function in BUILDS else entry,
            converters,
            trailing,
            returns,
        )
        return self._plans[function]

    def _converter(self, kind: str, detail: str) -> Converter | None:
        if kind == "callback":
            address = ctypes.cast(self._callbacks[detail], ctypes.c_void_p).value or 0
            return lambda counter: address if counter else 0
        converters: dict[str, Converter] = {
            "handle": self.values.__getitem__,
            "room": lambda size: self.values[size] if isinstance(size, str) else size,
            "pointer": self.address,
            "address": self.address,
            "points": self._points,
            "dispatch": lambda fields: self._words([self._dispatch(Dispatch(*fields))]),
            "sizes": self._words,
            "array": self._words,
            "region": self._words,
            "properties": self._words,
            "function": lambda name: ctypes.cast(_NATIVE_KERNELS[name], ctypes.c_void_p).value or 0,
            "block": self._block,
            "places": lambda count: self._words([self._last_block + 8 * index for index in range(count)]),
            "bytes": self._bytes,
            "out": self._output,
            "outs": self._several_outputs,
            "partition": lambda numbers: self._words([*numbers, 0, 0]),
            "format": lambda pair: self._place(struct.pack("2I", *pair)),
            "description": lambda d: self._place(_DESCRIPTION(*d[:7], 0, 0, self.values[d[7]])),
            "text": self._text,
            "texts": lambda text: self._words([self._text(text)]),
            "counter": self._counter,
        }
        return converters.get(kind)

    def _place(self, data: bytes) -> int:
        address, size = self._cursor, len(data)
        if address + size + _ALIGN > self._base + MIB - _ALIGN:
            raise MemoryError("the arguments of one call take more than 1 MiB")
        SPACE[address : address + size] = data
        self._cursor += (size + _ALIGN) & -_ALIGN
        return address

    def _words(self, items: Any) -> int:
        if not items:
            return 0
        values = self.values
        return self._place(_WORDS[len(items)](*[values[x] if type(x) is str else x for x in items]))

    def _points(self, items: Any) -> int:
        numbers = [self.values[x] if type(x) is str else x for x in items]
        return self._place(struct.pack(f"{len(numbers)}I", *numbers)) if numbers else 0

    def _dispatch(self, change: Dispatch) -> int:
        args = [_DISPATCH_ARG(index, size, self._bytes(value)) for index, size, value in change.args]
        svm_args = [_DISPATCH_ARG(index, 0, self.address(pointer)) for index, pointer in change.svm_args]
        lists = (self._place(b"".join(each)) if each else 0 for each in (args, svm_args, []))
        sizes = map(self._words, (change.offset, change.size, change.local))
        counts = len(args), len(svm_args), 0, change.dimensions
        return self._place(_DISPATCH(self.values[change.command], *counts, *lists, *sizes))

    def _block(self, items: Any) -> int:
        self._last_block = self._words(items)
        return self._last_block

    def _bytes(self, value: bytes | str | None) -> int:
        if value is None:
            return 0
        if isinstance(value, str):
            return self._place(_WORDS[1](self.values[value]))
        address = self._place(value)
        if self._data is not None:
            self._data.append(range(address, self._cursor))
        return address

    def _text(self, text: str) -> int:
        return self._bytes(text.encode() + b"\0")

    def _output(self, name: str | None) -> int:
        if name is None:
            return 0
        address = self._place(bytes(8))
        self._outputs.append((name, address))
        return address

    def _several_outputs(self, names: list[str]) -> int:
        address = self._place(bytes(8 * len(names)))
        self._outputs += ((name, address + 8 * index) for index, name in enumerate(names))
        return address

    def _counter(self, name: str | None) -> int:
        if name is None:
            return 0
        self._tokens += 1
        self.values[name] = self._tokens
        self.calls_back[self._tokens] = 0
        return self._tokens

    def _count(self, *args: int) -> None:
        if args[-1] in self.calls_back:
            self.calls_back[args[-1]] += 1
