"""Blocks that have no program in the corpus: they were first hit in a crowd, or by one that failed."""

from collections.abc import Iterable

import numpy as np

from clfuzz.coverage.breakpoints import Breakpoints
from clfuzz.coverage.frontier import Frontier

_FIRST_SWEEP = 500  # programs; and then at each doubling


class Strays:
    """They are armed again now and then. How long one takes to be hit says how rare it is."""

    def __init__(self, breakpoints: Breakpoints, frontier: Frontier) -> None:
        self._breakpoints, self._frontier = breakpoints, frontier
        self._kept: set[str] = set()
        self._armed_at: dict[int, int] = {}
        self._due = _FIRST_SWEEP

    def note_kept(self, names: Iterable[str]) -> None:
        self._kept.update(names)

    def sweep_if_due(self, programs: int) -> None:
        if programs < self._due:
            return
        is_first = self._due == _FIRST_SWEEP  # the last block of a path, too, is worth a close look
        self._due, breakpoints = 2 * programs, self._breakpoints
        seen = (
            first + index
            for first, module in breakpoints.modules().items()
            for index in np.flatnonzero(module.seen).tolist()
        )
        strays = [
            key
            for key in seen
            if (is_first or self._frontier.has(key)) and breakpoints.name(key) not in self._kept
        ]
        self._armed_at = dict.fromkeys(strays, programs) | self._armed_at
        breakpoints.report_again(strays)

    def rarity(self, block: int, programs: int) -> int | None:
        """Of one that has been hit after so many programs in all. None if it is no stray."""
        armed_at = self._armed_at.pop(block, None)
        return None if armed_at is None else programs - armed_at
