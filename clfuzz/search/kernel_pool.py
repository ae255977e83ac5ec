"""The kernels and launch shapes that a worker can run without waiting for the compiler."""

from collections import deque
from collections.abc import Sequence
from typing import NamedTuple, Protocol

from clfuzz.api.limits import Limits
from clfuzz.kernels.base import Kernel
from clfuzz.kernels.compiled import Compile, Shapes
from clfuzz.kernels.library import BATCHES, PLAIN

_EXTRA_BATCHES = 6  # that are kept besides the library's
_MOST_SHAPES = 400  # of one kernel; a driver that compiles none anew would otherwise collect them forever
_NO_SHAPES = Shapes()


class Builds(Protocol):
    def add_batch(self, sources: list[str], options: str = "") -> None: ...
    def drop_batch(self, source: str) -> bool: ...


class _Batch(NamedTuple):
    kernels: Sequence[Kernel]
    options: str

    @property
    def members(self) -> list[tuple[str, str]]:
        return [(kernel.key, self.options) for kernel in self.kernels]


class KernelPool:
    """A build is lost with its worker. The driver's own cache keeps the shapes, and makes building again quick."""

    def __init__(self, builds: Builds, limits: Limits) -> None:
        self._builds = builds
        self._batches: dict[tuple[str, str], _Batch] = {}  # by the key and the options of each kernel in one
        self._extra: deque[_Batch] = deque()
        self._built: set[tuple[str, str]] = set()
        self._shapes: dict[tuple[str, str], Shapes] = {}
        for kernels in BATCHES:
            self._register(_Batch([kernel for kernel in kernels if not kernel.lacks(limits)], ""))

    def _register(self, batch: _Batch) -> None:
        self._batches.update(dict.fromkeys(batch.members, batch))
        self._builds.add_batch([kernel.source for kernel in batch.kernels], batch.options)

    def add_batch(self, kernels: Sequence[Kernel], options: str = "") -> None:
        """Have these kernels built together. The oldest such batch is forgotten."""
        self._register(batch := _Batch(kernels, options))
        self._extra.append(batch)
        if len(self._extra) > _EXTRA_BATCHES:
            self._dissolve(oldest := self._extra.popleft())
            for key in oldest.members:
                self._built.discard(key)
                self._shapes.pop(key, None)

    def _dissolve(self, batch: _Batch) -> None:
        self._builds.drop_batch(batch.kernels[0].source)
        for key in batch.members:
            self._batches.pop(key, None)

    def break_up(self, compiles: Sequence[Compile]) -> bool:
        """After a build has failed, build these kernels alone. Returns whether any was in a batch."""
        batches = list(filter(None, (self._batches.get((c.kernel, c.options)) for c in compiles)))
        for batch in batches:
            self._dissolve(batch)
        return bool(batches)

    @property
    def has_library(self) -> bool:
        return (PLAIN[0].name, "") in self._built

    def shapes(self, kernel: str, options: str = "") -> Shapes:
        return self._shapes.get((kernel, options), _NO_SHAPES)

    def can_launch(self, kernel: str, options: str = "") -> bool:
        return (kernel, options) in self._built and (kernel, options) in self._shapes

    def has(self, compiling: Compile) -> bool:
        key, geometry = (compiling.kernel, compiling.options), compiling.geometry
        if geometry is None:
            return key in self._built
        return geometry in self._shapes.get(key, _NO_SHAPES) or not geometry.items

    def note_compiled(self, compiles: Sequence[Compile]) -> None:
        for each in compiles:
            key = each.kernel, each.options
            if each.geometry and each.geometry.items:
                shapes = self._shapes.setdefault(key, Shapes())
                if len(shapes) < _MOST_SHAPES:
                    shapes.add(each.geometry)
            elif each.kernel:
                self._built.update(self._batches[key].members if key in self._batches else [key])

    def note_new_worker(self) -> None:
        self._built.clear()

    def note_emptied_cache(self) -> None:
        self._built.clear()
        self._shapes.clear()
