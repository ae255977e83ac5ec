"""Which program of the corpus is mutated next."""

import heapq
from collections import defaultdict, deque
from collections.abc import Callable, Sequence
from itertools import count

from msgspec import Struct

from clfuzz.choices import Choices
from clfuzz.generate.checklist import Change
from clfuzz.ops.base import Op

_LEAST_WORTH = 1e-6
_MOST_UNEXAMINED = 1024
_CROWD = 3  # programs that end in one kind of operation; a query has a block for each of its questions
_WHEN_SPENT, _AFTER_A_FAILURE = 0.05, 0.4  # of its worth


class Parent(Struct):
    ops: Sequence[Op]
    aimed: bool  # its last operation is the one that did something new
    worth: float
    leads_on: Callable[[], bool] | None = None  # is there still a branch behind it that nothing has taken?
    turns: int = 0  # of variations
    untried: list[Change] = []  # of its checklist

    @property
    def is_open(self) -> bool:
        return self.leads_on is not None and self.leads_on()

    def discount(self, factor: float) -> None:
        self.worth = max(self.worth * factor, _LEAST_WORTH)

    def note_failure(self) -> None:
        """Its other mutants would mostly meet the same bug, and each costs a worker."""
        self.discount(_AFTER_A_FAILURE)


class _Turns:
    """Each gets turns in proportion to its worth, so a rare one has several before a common one has any."""

    def __init__(self) -> None:
        self._queue: list[tuple[float, int, int, Parent]] = []  # with the number of its next turn
        self._order = count(0, -1)  # of equals, the newest first

    def __bool__(self) -> bool:
        return bool(self._queue)

    def _entry(self, parent: Parent, turn: int) -> tuple[float, int, int, Parent]:
        return turn / parent.worth, next(self._order), turn, parent

    def add(self, parent: Parent) -> None:
        heapq.heappush(self._queue, self._entry(parent, 1))

    def take(self) -> Parent:
        while True:
            due, _, turn, parent = self._queue[0]
            if parent.leads_on and not parent.leads_on():
                parent.leads_on, parent.untried = None, []
                parent.discount(_WHEN_SPENT)
            is_due = due >= turn / parent.worth  # or it has lost worth while it waited
            heapq.heapreplace(self._queue, self._entry(parent, turn + is_due))
            if is_due:
                return parent


class Parents:
    def __init__(self) -> None:
        self._all: list[Parent] = []
        self._turns, self._aimed_turns = _Turns(), _Turns()
        self._aimed_at = defaultdict[type[Op], list[Parent]](list)
        self.unexamined: deque[Parent] = deque(maxlen=_MOST_UNEXAMINED)
        # Those that did something new, and their objects' makers.
        self.operations = defaultdict[type[Op], list[Op]](list)

    def __len__(self) -> int:
        return len(self._all)

    def add(self, parent: Parent) -> None:
        self._all.append(parent)
        for op in (*parent.ops[-1:], *(op for op in parent.ops if op.makes)):
            self.operations[type(op)].append(op)
        if parent.aimed and parent.ops:
            peers = self._aimed_at[type(parent.ops[-1])]
            peers[:] = (peer for peer in peers if peer.is_open)
            parent.discount((1 + len(peers) / _CROWD) ** -0.5)
            peers.append(parent)
            self._aimed_turns.add(parent)
            self.unexamined.append(parent)
        self._turns.add(parent)

    @property
    def has_aimed(self) -> bool:
        return bool(self._aimed_turns)

    def take_turn(self) -> Parent:
        return self._turns.take()

    def take_aimed_turn(self) -> Parent:
        return self._aimed_turns.take()

    def discount(self, factor: float) -> None:
        """The present ones get fewer turns beside those that are added later."""
        for parent in self._all:
            parent.discount(factor)

    def any(self, choices: Choices) -> Parent:
        return choices.pick(self._all)
