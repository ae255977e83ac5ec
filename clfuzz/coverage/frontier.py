"""Which of the blocks that were reached lead to a branch that has gone only one way."""

from collections.abc import Sequence
from contextlib import suppress
from typing import BinaryIO

import numpy as np

from clfuzz.coverage.breakpoints import Breakpoints

_MOST_JUMPS, _LONGEST_RUN = 4, 512  # bytes


def ways_on(code: BinaryIO, start: int) -> tuple[int, ...]:
    """Where the first conditional branch from `start` on can go; nowhere if the function ends before one."""
    from iced_x86 import Decoder, FlowControl

    straight = (FlowControl.NEXT, FlowControl.CALL, FlowControl.INDIRECT_CALL)
    for _ in range(_MOST_JUMPS):
        code.seek(start)
        instructions = Decoder(64, code.read(_LONGEST_RUN), ip=start)
        last = next((each for each in instructions if each.flow_control not in straight), None)
        if last and last.flow_control == FlowControl.CONDITIONAL_BRANCH:
            return last.next_ip, last.near_branch_target
        if not last or last.flow_control != FlowControl.UNCONDITIONAL_BRANCH:
            break
        start = last.near_branch_target
    return ()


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
        path, offsets, index = self._breakpoints.place(key)
        with open(path, "rb") as code:
            ways = [way for way in ways_on(code, int(offsets[index])) if way <= offsets[-1]]
        found = np.searchsorted(offsets, ways).tolist()
        return [key - index + at for at, way in zip(found, ways, strict=True) if offsets[at] == way]
