"""Twins of the one-dimensional kernels, in which work-item i works on element i."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from clfuzz.api.data import Bytes
from clfuzz.api.limits import Limits
from clfuzz.choices import Choices
from clfuzz.files import bundled
from clfuzz.kernels import shapes
from clfuzz.kernels.base import Geometry, Kernel, Memory, Param
from clfuzz.model.errors import Undefined, Unsupported

WORD = np.dtype("<u4")
_ALL_KNOWN = np.uint32(0xFFFFFFFF)


def read_source(name: str) -> str:
    return (bundled("kernels") / f"{name}.cl").read_text()


def number(value: bytes) -> int:
    return int.from_bytes(value, "little")


def value_param(name: str, size: int) -> Param:
    return Param(name, "value", size)


def elements(name: str, size: int, *, reads: bool = True, writes: bool = False, null: bool = False) -> Param:
    return Param(name, "global", size, size, reads, writes, nullable=null, by_global_id=True)


def whole_words(known: Bytes) -> Bytes:
    """Arithmetic on a word with one undefined byte gives an undefined word."""
    words: NDArray[np.uint32] = known.view(WORD) // _ALL_KNOWN * _ALL_KNOWN
    return words.view(np.uint8)


class Linear(Kernel):
    takes_uneven_groups = True

    def __init__(self) -> None:
        self.source = read_source(self.name)

    def draw_geometry(self, choices: Choices, limits: Limits, room: int) -> Geometry:
        return shapes.line(choices, limits, room // self.params[0].size)

    def needs(self, geometry: Geometry, args: Sequence[Any]) -> dict[int, int]:
        if geometry.items != geometry.size[0]:
            problem = f"work-items of {self.name} that differ only in y or z write the same element"
            raise Undefined(problem, "Memory Ordering Rules")
        end = geometry.offset[0] + geometry.size[0]
        return {index: end * param.size for index, param in enumerate(self.params) if param.by_global_id}

    def twin(self, geometry: Geometry, args: Sequence[Any]) -> None:
        first = geometry.offset[0]
        own = [
            Memory(arg.data[first * param.size :], arg.known[first * param.size :])
            if param.by_global_id and arg is not None
            else arg
            for param, arg in zip(self.params, args, strict=True)
        ]
        self.compute(geometry, own)

    def compute(self, geometry: Geometry, args: Sequence[Any]) -> None:
        """The twin, given only the elements that the launch's work-items own."""
        raise NotImplementedError


def _ids(geometry: Geometry) -> NDArray[np.intp]:
    return np.arange(geometry.offset[0], geometry.offset[0] + geometry.size[0])


class Add(Linear):
    name = "add"
    params = (elements("a", 4, writes=True), value_param("value", 4))

    def compute(self, geometry: Geometry, args: Sequence[Any]) -> None:
        a, value = args
        a.data.view(WORD)[:] += np.frombuffer(value, WORD)
        a.known[:] = whole_words(a.known)


class CopyBytes(Linear):
    name = "copy_bytes"
    works_in_place = True
    params = (elements("to", 1, reads=False, writes=True), elements("from", 1))

    def compute(self, geometry: Geometry, args: Sequence[Any]) -> None:
        to, source = args
        to.data[:], to.known[:] = source.data, source.known


class XorVector(Linear):
    name = "xor_vector"
    params = (elements("a", 16, writes=True), value_param("value", 16))

    def compute(self, geometry: Geometry, args: Sequence[Any]) -> None:
        a, value = args
        a.data.reshape(-1, 16)[:] ^= np.frombuffer(value, np.uint8)
        a.known[:] = whole_words(a.known)


class Affine(Linear):
    name = "affine"
    params = (elements("out", 4, reads=False, writes=True), value_param("line", 8))

    def compute(self, geometry: Geometry, args: Sequence[Any]) -> None:
        out, line = args
        shift, base, step = line[0] & 7, number(line[2:4]), number(line[4:])
        out.data.view(WORD)[:] = (_ids(geometry) * step + base & 0xFFFFFFFF) >> shift
        out.known[:] = 0xFF


class LookUp(Linear):
    name = "look_up"
    params = (
        elements("out", 4, reads=False, writes=True),
        Param("table", "constant", 4, 4),
        value_param("length", 4),
    )

    def draw_number(self, choices: Choices, index: int, geometry: Geometry, room: int) -> int:
        return choices.edgy(1, min(room // 4, 1024))

    def needs(self, geometry: Geometry, args: Sequence[Any]) -> dict[int, int]:
        if not number(args[2]):
            raise Undefined("look_up divides by its length, which is 0", "OpenCL C: Operators")
        return super().needs(geometry, args) | {1: 4 * number(args[2])}

    def compute(self, geometry: Geometry, args: Sequence[Any]) -> None:
        out, table, length = args
        entries = _ids(geometry) % number(length)
        out.data.view(WORD)[:] = table.data.view(WORD)[entries]
        out.known.view(WORD)[:] = np.ascontiguousarray(table.known).view(WORD)[entries]


class CopyIfGiven(Linear):
    name = "copy_if_given"
    works_in_place = True
    params = (
        elements("to", 2, reads=False, writes=True),
        elements("from", 2, null=True),
        value_param("otherwise", 2),
    )

    def compute(self, geometry: Geometry, args: Sequence[Any]) -> None:
        to, source, otherwise = args
        if source is None:
            to.data.view("<u2")[:], to.known[:] = number(otherwise), 0xFF
        else:
            to.data[:], to.known[:] = source.data, source.known


class TurnTriples(Linear):
    """Vector loads and stores that are aligned to a byte only."""

    name = "turn_triples"
    works_in_place = True
    params = (
        Param("to", "global", 3, reads=False, writes=True, by_global_id=True),
        Param("from", "global", 3, by_global_id=True),
    )

    def compute(self, geometry: Geometry, args: Sequence[Any]) -> None:
        to, source = args
        for written, read in ((to.data, source.data), (to.known, source.known)):
            written[:] = np.roll(read.reshape(-1, 3), -1, axis=1).ravel()


class Tally(Linear):
    """Atomic sums, which come out the same in any order."""

    name = "tally"
    params = (Param("bins", "global", 4, 4, writes=True), elements("in", 4), value_param("count", 4))

    def draw_number(self, choices: Choices, index: int, geometry: Geometry, room: int) -> int:
        return choices.edgy(1, min(room // 4, 1024))

    def needs(self, geometry: Geometry, args: Sequence[Any]) -> dict[int, int]:
        if not number(args[2]):
            raise Undefined("tally divides by its count, which is 0", "OpenCL C: Operators")
        return super().needs(geometry, args) | {0: 4 * number(args[2])}

    def compute(self, geometry: Geometry, args: Sequence[Any]) -> None:
        bins, source, count = args
        chosen = _ids(geometry) % number(count)
        np.add.at(bins.data.view(WORD), chosen, source.data.view(WORD))
        bins.known[:] = whole_words(bins.known)
        np.minimum.at(
            bins.known.view(WORD), chosen, whole_words(np.ascontiguousarray(source.known)).view(WORD)
        )


class Digest(Linear):
    """Shows what a kernel sees of a buffer of any size, in a few bytes."""

    name = "digest"
    params = (
        elements("out", 4, reads=False, writes=True),
        Param("in", "global", 4, 4),
        value_param("count", 4),
        value_param("stride", 4),
    )

    def draw_geometry(self, choices: Choices, limits: Limits, room: int) -> Geometry:
        return shapes.line(choices, limits, min(room // 4, 16))

    def draw_number(self, choices: Choices, index: int, geometry: Geometry, room: int) -> int:
        if index == 2:
            return choices.edgy(1, min(room // 4 // (geometry.offset[0] + geometry.size[0]), 256))
        return 2 if choices.one_in(8) else 1

    def needs(self, geometry: Geometry, args: Sequence[Any]) -> dict[int, int]:
        count, stride = number(args[2]), number(args[3])
        if not count or not stride:
            raise Unsupported("digest takes a count and a stride of at least 1")
        last = ((geometry.offset[0] + geometry.size[0]) * count - 1) * stride
        return super().needs(geometry, args) | {1: 4 * (last + 1)}

    def compute(self, geometry: Geometry, args: Sequence[Any]) -> None:
        out, source, count, stride = args[0], args[1], number(args[2]), number(args[3])
        sampled = slice(geometry.offset[0] * count * stride, None, stride)
        out.data.view(WORD)[:] = source.data.view(WORD)[sampled].reshape(-1, count).sum(axis=1, dtype=WORD)
        if source.known.strides == (0,):  # all defined, and too large to spell out
            out.known[:] = 0xFF
        else:
            known = source.known.view(WORD)[sampled].reshape(-1, count).min(axis=1)
            out.known[:] = whole_words(known.view(np.uint8))


def _value_params(**sizes: int) -> list[Param]:
    return [value_param(name, size) for name, size in sizes.items()]


class Spread(Linear):
    """As many arguments as an application's kernels have, and a second result behind them all."""

    name = "spread"
    params = (
        elements("low", 4, reads=False, writes=True),
        *_value_params(a=1, b=8, c=2, d=4, e=1, f=1, g=8),
        elements("first", 4),
        *_value_params(h=2, j=4, k=1),
        elements("second", 4, null=True),
        *_value_params(l=8, m=1, n=4, o=2),
        elements("high", 4, writes=True),
    )

    def compute(self, geometry: Geometry, args: Sequence[Any]) -> None:
        low, first, second, high = (arg for arg in args if not isinstance(arg, bytes))
        values = (number(arg) for arg in args if isinstance(arg, bytes))
        key = sum((2 * place + 1) * value for place, value in enumerate(values))
        low.data.view(WORD)[:] = first.data.view(WORD) + np.uint32(key & 0xFFFFFFFF)
        low.known[:] = whole_words(np.ascontiguousarray(first.known))
        high.data.view(WORD)[:] ^= np.uint32(key >> 32 & 0xFFFFFFFF)
        if second is not None:
            high.data[:] ^= second.data
            high.known[:] &= second.known
        high.known[:] = whole_words(high.known)


KERNELS = (Add, CopyBytes, XorVector, Affine, LookUp, CopyIfGiven, TurnTriples, Tally, Digest, Spread)
