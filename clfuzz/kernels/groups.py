"""Twins of the kernels whose work-items work together, through local memory and barriers."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from clfuzz.api.data import Bytes
from clfuzz.api.limits import Limits
from clfuzz.choices import Choices
from clfuzz.kernels import shapes
from clfuzz.kernels.base import Geometry, Param
from clfuzz.kernels.linear import WORD, Linear, elements, number, value_param, whole_words
from clfuzz.model.errors import Unsupported


class Grouped(Linear):
    """Each work-item has one element of every local argument."""

    takes_uneven_groups = False

    def draw_geometry(self, choices: Choices, limits: Limits, room: int) -> Geometry:
        return shapes.line(choices, limits, room // self.params[0].size, explicit=True)

    def group(self, geometry: Geometry) -> int:
        if geometry.local is None:
            raise Unsupported(f"what {self.name} does depends on the local size, so give one")
        return geometry.local[0]

    def needs(self, geometry: Geometry, args: Sequence[Any]) -> dict[int, int]:
        group = self.group(geometry)
        local = {i: param.size * group for i, param in enumerate(self.params) if param.space == "local"}
        return super().needs(geometry, args) | local


class ReverseGroups(Grouped):
    name = "reverse_groups"
    params = (elements("a", 4, writes=True), Param("scratch", "local", 4, 4))

    def compute(self, geometry: Geometry, args: Sequence[Any]) -> None:
        for array in (args[0].data, args[0].known):
            groups = array.view(WORD).reshape(-1, self.group(geometry))
            groups[:] = groups[:, ::-1]


class ScanGroups(Grouped):
    """Barriers in a loop, a private value that lives across them, and a local array of its own."""

    name = "scan_groups"
    params = (elements("a", 4, writes=True),)
    _LARGEST_GROUP = 256

    def needs(self, geometry: Geometry, args: Sequence[Any]) -> dict[int, int]:
        if self.group(geometry) > self._LARGEST_GROUP:
            raise Unsupported(f"scan_groups has room for groups of {self._LARGEST_GROUP}")
        return super().needs(geometry, args)

    def compute(self, geometry: Geometry, args: Sequence[Any]) -> None:
        a, shape = args[0], (-1, self.group(geometry))
        a.data.view(WORD)[:] = a.data.view(WORD).reshape(shape).cumsum(axis=1, dtype=WORD).ravel()
        known = whole_words(a.known).view(WORD).reshape(shape)
        a.known.view(WORD)[:] = np.minimum.accumulate(known, axis=1).ravel()


class TurnGroups(Grouped):
    """Barriers that some groups reach and others do not."""

    name = "turn_groups"
    params = (elements("a", 4, writes=True), Param("scratch", "local", 4, 4), value_param("ways", 4))

    def compute(self, geometry: Geometry, args: Sequence[Any]) -> None:
        for array in (args[0].data, args[0].known):
            groups = array.view(WORD).reshape(-1, self.group(geometry))
            ways = number(args[2]) >> np.arange(len(groups)) % 16 * 2
            groups[ways & 1 > 0] = np.roll(groups[ways & 1 > 0], -1, axis=1)
            groups[ways & 2 > 0] = groups[ways & 2 > 0, ::-1]


class Stage(Grouped):
    """Asynchronous copies to local memory and back."""

    name = "stage"
    params = (
        elements("to", 2, reads=False, writes=True),
        elements("from", 2),
        Param("scratch", "local", 2, 2),
    )

    def compute(self, geometry: Geometry, args: Sequence[Any]) -> None:
        to, source, _ = args
        to.data[:], to.known[:] = ~source.data, source.known


class Weave(Grouped):
    """Many arguments, with values, buffers and local memory in turn."""

    name = "weave"
    works_in_place = True
    params = (
        elements("to", 4, reads=False, writes=True),
        value_param("shift", 1),
        elements("first", 4),
        Param("words", "local", 4, 4),
        elements("second", 4),
        value_param("salt", 32),
        Param("bytes", "local"),
    )

    def compute(self, geometry: Geometry, args: Sequence[Any]) -> None:
        to, shift, first, _, second, salt, _ = args

        def opposite(array: Bytes) -> NDArray[np.uint32]:
            return np.ascontiguousarray(array).view(WORD).reshape(-1, self.group(geometry))[:, ::-1].ravel()

        constant = np.uint32(number(salt[:4]) ^ number(salt[-4:]))
        words = (opposite(first.data) >> (shift[0] & 7)) + (opposite(second.data) & 0xFF) + constant
        known = opposite(whole_words(first.known & second.known))
        to.data.view(WORD)[:], to.known.view(WORD)[:] = words, known


KERNELS = (ReverseGroups, ScanGroups, TurnGroups, Stage, Weave)
