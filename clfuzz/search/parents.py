"""Which program of the corpus is mutated next."""

import heapq
from collections.abc import Sequence
from itertools import count

from msgspec import Struct

from clfuzz.choices import Choices
from clfuzz.ops.base import Op


class Parent(Struct):
    ops: Sequence[Op]
    aimed: bool  # its last operation is the one that did something new
    worth: float
    turns: float = 0


class Parents:
    """Each gets turns in proportion to its worth, so a new one has all the turns until it has caught up."""

    def __init__(self) -> None:
        self._all: list[Parent] = []
        self._queue: list[tuple[float, int, Parent]] = []
        self._order = count(0, -1)  # of equals, the newest first

    def __len__(self) -> int:
        return len(self._all)

    def add(self, parent: Parent) -> None:
        self._all.append(parent)
        heapq.heappush(self._queue, (0, next(self._order), parent))

    def take_turn(self) -> Parent:
        parent = self._queue[0][2]
        parent.turns += 1
        heapq.heapreplace(self._queue, (parent.turns / parent.worth, next(self._order), parent))
        return parent

    def discount(self, factor: float) -> None:
        """The present ones get fewer turns beside those that are added later."""
        for parent in self._all:
            parent.worth = max(parent.worth * factor, 1e-6)

    def any(self, choices: Choices) -> Parent:
        return choices.pick(self._all)
