"""Which of the blocks that were reached lead to a branch that has gone only one way.

Most such branches check an argument or an assertion, and no valid program takes the other way. Those do not count.
"""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from clfuzz.coverage.breakpoints import Breakpoints
from clfuzz.coverage.symbols import Symbols


class Frontier:
    def __init__(self, breakpoints: Breakpoints) -> None:
        self._breakpoints = breakpoints
        self._next: dict[int, list[int]] = {}

    def has(self, key: int) -> bool:
        if key not in self._next:
            self._next[key] = []
            with suppress(OSError, ValueError):  # the file is being rebuilt
                self._next[key] = self._blocks_after(key)
        return not all(map(self._breakpoints.is_seen, self._next[key]))

    def has_any(self, names: Sequence[str]) -> bool:
        """Of blocks as the corpus names them. Nothing is known of another build's, so those count."""
        return any(key is None or self.has(key) for key in map(self._breakpoints.key_named, names))

    def _blocks_after(self, key: int) -> list[int]:
        from clfuzz.coverage.ways import is_a_complaint, ways_on  # the decoder is there only on x86-64

        path, offsets, index = self._breakpoints.place(key)
        with open(path, "rb") as code:
            ways = [
                way
                for way in ways_on(code, int(offsets[index]))
                if way <= offsets[-1] and not is_a_complaint(code, Symbols.of(path), way)
            ]
        found = np.searchsorted(offsets, ways).tolist()
        return [key - index + at for at, way in zip(found, ways, strict=True) if offsets[at] == way]
