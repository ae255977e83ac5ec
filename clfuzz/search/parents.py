"""Which program of the corpus is mutated next."""

import heapq
from collections import defaultdict
from collections.abc import Sequence
from copy import copy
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
    """Each gets turns in proportion to its worth, so a rare one has several before a common one has any."""

    def __init__(self) -> None:
        self._all: list[Parent] = []
        self._queue: list[tuple[float, int, Parent]] = []
        self._aimed: list[tuple[float, int, Parent]] = []  # those again, with turns of their own
        self._order = count(0, -1)  # of equals, the newest first
        self.operations = defaultdict[type[Op], list[Op]](
            list
        )  # those that did something new, and their objects' makers

    def __len__(self) -> int:
        return len(self._all)

    def add(self, parent: Parent) -> None:
        self._all.append(parent)
        for op in (*parent.ops[-1:], *(op for op in parent.ops if op.makes)):
            self.operations[type(op)].append(op)
        heapq.heappush(self._queue, (1 / parent.worth, next(self._order), parent))
        if parent.aimed and parent.ops:
            heapq.heappush(self._aimed, (1 / parent.worth, next(self._order), copy(parent)))

    @property
    def has_aimed(self) -> bool:
        return bool(self._aimed)

    def take_turn(self) -> Parent:
        return self._next_of(self._queue)

    def take_aimed_turn(self) -> Parent:
        return self._next_of(self._aimed)

    def _next_of(self, queue: list[tuple[float, int, Parent]]) -> Parent:
        parent = queue[0][2]
        parent.turns += 1
        heapq.heapreplace(queue, ((parent.turns + 1) / parent.worth, next(self._order), parent))
        return parent

    def discount(self, factor: float) -> None:
        """The present ones get fewer turns beside those that are added later."""
        for parent in self._all:
            parent.worth = max(parent.worth * factor, 1e-6)

    def any(self, choices: Choices) -> Parent:
        return choices.pick(self._all)
