"""Mutants and crosses of the corpus's programs."""

from collections import deque
from collections.abc import Iterator, Sequence

from clfuzz.findings.failure import Outcome
from clfuzz.generate import mutation
from clfuzz.generate.builder import Builder
from clfuzz.generate.checklist import checklist
from clfuzz.generate.restaging import has_room
from clfuzz.generate.scenes import EVERYDAY
from clfuzz.generate.variations import Variations, look_closely
from clfuzz.ops.base import Op
from clfuzz.search.drafts import Drafts, finish
from clfuzz.search.parents import Parent, Parents
from clfuzz.search.source import SMALL, Plan, Source

_SIBLINGS = 6  # mutants that go on from one saved state of the model
_TURNS_BY_CHANCE, _BY_CHANCE_AGAIN = 2, 4  # before a checklist, and one in so many during it
_TURNS_WITHOUT_KERNELS = 16  # for which a checklist waits, since a new worker has none for a moment
_MOST_OPERATIONS = 80  # after which no further change of a checklist is added
_FIRST_LOOKS, _SECOND_LOOKS = 0.35, 0.08  # shares
_ENDINGS = 4  # of a walk, at each of its steps


class FromSavedStates(Source):
    """Its programs come in turns, and those of one turn go on from one state of the model."""

    activity = SMALL

    def __init__(self, drafts: Drafts) -> None:
        self._drafts = drafts
        self._turn: Iterator[Plan] = iter(())
        self._settings = drafts.settings

    def next(self) -> Plan | None:
        if self._settings != self._drafts.settings:  # or the lane would need two workers
            self._turn, self._settings = iter(()), self._drafts.settings
        plan = next(self._turn, None)
        if plan is None or not all(map(self._drafts.pool.has, plan.compiles[:1])):  # their worker has gone
            self._turn = self._take_turn()
            plan = next(self._turn, None)
        return plan

    def done(self, plan: Plan, outcome: Outcome) -> None:
        if not outcome.passed:  # the saved state may hold what has just failed
            self._turn = iter(())

    def _take_turn(self) -> Iterator[Plan]:
        raise NotImplementedError


class _FromParents(FromSavedStates):
    def __init__(self, drafts: Drafts, parents: Parents) -> None:
        super().__init__(drafts)
        self._parents = parents

    def has_work(self) -> bool:
        return bool(self._parents)


class Mutants(_FromParents):
    """Small changes to the programs that reached the rarest things."""

    name, share = "mutants", 0.2

    def _take_turn(self) -> Iterator[Plan]:
        drafts, parent = self._drafts, self._parents.take_turn()
        stem = drafts.quick(parent.ops)
        rest = mutation.begin_mutants(stem, parent.ops, aimed=parent.aimed)
        for _ in range(_SIBLINGS):
            builder = stem.fork(drafts.some_families(parent.ops))
            self._finish(builder, parent, rest)
            yield finish(builder, parent=parent)

    def _finish(self, builder: Builder, parent: Parent, rest: Sequence[Op]) -> None:
        mutation.finish_mutant(builder, rest, aimed=parent.aimed)


class LastOperations(Source):
    """Variations on the operations that reached the rarest blocks. Where those open no branch, a checklist follows."""

    name, activity, share = "variations", SMALL, 1.7

    def __init__(self, drafts: Drafts, parents: Parents) -> None:
        self._drafts, self._parents = drafts, parents

    def has_work(self) -> bool:
        return self._parents.has_aimed

    def next(self) -> Plan:
        parent = self._parents.take_aimed_turn()
        builder = self._drafts.quick(parent.ops)
        builder.families |= self._drafts.families & {"ordering", *EVERYDAY}
        parent.turns += 1
        if parent.turns == _TURNS_BY_CHANCE + 1 and parent.is_open:
            parent.untried += checklist(builder, parent.ops)
        is_ready = self._drafts.pool.has_library or parent.turns > _TURNS_WITHOUT_KERNELS
        if parent.untried and parent.turns % _BY_CHANCE_AGAIN and is_ready:
            while parent.untried and has_room(builder, _MOST_OPERATIONS):
                parent.untried.pop(0).add_to(builder)
        else:
            Variations(builder, parent.ops, self._parents.operations).build()
        return finish(builder, parent=parent)


class CloseLooks(Source):
    """One program for each that reached a new block. Whatever went wrong there may have been overwritten, or unseen.

    Another bug, a lost kernel or a worker without a past may spoil a look, so each gets a second one later.
    """

    name, activity, share = "close looks", SMALL, _FIRST_LOOKS

    def __init__(self, drafts: Drafts, parents: Parents) -> None:
        self._drafts, self._parents = drafts, parents
        self._examined: deque[Parent] = deque(maxlen=parents.unexamined.maxlen)

    def has_work(self) -> bool:
        return bool(self._parents.unexamined or self._examined)

    def next(self) -> Plan:
        if unexamined := self._parents.unexamined:
            self._examined.append(parent := unexamined.pop())  # the latest is the rarest
        else:
            parent = self._examined.popleft()
        self.share = _FIRST_LOOKS if unexamined else _SECOND_LOOKS
        builder = self._drafts.quick(parent.ops)
        builder.families |= self._drafts.families & {"ordering"}
        look_closely(builder, parent.ops)
        return finish(builder, parent=parent)


class Walks(_FromParents):
    """Long programs, in which objects have a long history. A cross of two parents grows a step at a time."""

    name, share = "walks", 0.3

    def _take_turn(self) -> Iterator[Plan]:
        drafts = self._drafts
        first, second = (self._parents.any(drafts.choices).ops for _ in range(2))
        stem = drafts.quick(first)
        mutation.cross(stem, first, second)
        for _ in range(mutation.MAX_OPERATIONS):
            mutation.extend(stem)
            if len(stem.ops) > mutation.MAX_OPERATIONS:
                return
            if drafts.choices.one_in(3):  # or every ending would have all objects to read
                stem.check()
            for _ in range(_ENDINGS):
                builder = stem.fork(drafts.some_families(first))
                mutation.extend(builder)
                yield finish(builder)
