"""The programs that have come nearest to each goal of a focused search, and the sources that mutate them."""

from collections.abc import Callable, Sequence
from itertools import count

from clfuzz.generate import edits
from clfuzz.generate.builder import Builder
from clfuzz.ops.base import Op
from clfuzz.program.names import numbered
from clfuzz.search.drafts import Drafts
from clfuzz.search.parents import Parent, Parents
from clfuzz.search.source import Plan, Source
from clfuzz.search.sources.given import Around
from clfuzz.search.sources.mutants import Mutants

# As multiples of all other sources' shares. Those go on finding new ways there, and are the best hope of a first.
_SHARE_THERE, _SHARE_NEARBY = 4, 0.5
_MOST_ENCORES = 6
_DISCOUNT = 0.5
FOCUS = "focus"


class Witnesses(Parents):
    """The goals take turns, so that an easy one does not crowd out the others."""

    def __init__(self) -> None:
        super().__init__()
        self.on_change: Callable[[], None] = lambda: None
        self._nearest: dict[str, tuple[int, Parents]] = {}  # by goal: a ring, 0 for the goal itself
        self._goal_turns = count()
        self._doubted: set[str] = set()

    def __len__(self) -> int:
        return len(self._nearest)

    @property
    def has_arrived(self) -> bool:
        return any(goal not in self._doubted for goal in self.at_their_goal)

    @property
    def at_their_goal(self) -> list[str]:
        return [goal for goal, (ring, _) in self._nearest.items() if not ring]

    def wants(self, goal: str, ring: int) -> bool:
        return goal not in self._nearest or ring <= self._nearest[goal][0]

    def note(self, goal: str, ring: int, ops: Sequence[Op]) -> None:
        if goal not in self._nearest or ring < self._nearest[goal][0]:
            self._nearest[goal] = ring, Parents()
        if self.wants(goal, ring):
            self._nearest[goal][1].add(Parent(ops, aimed=True, worth=1 / len(ops)))  # a short one runs sooner
            self.on_change()

    def judge(self, goal: str, *, work: bool) -> None:
        """Those whose mutants seldom get there, as when that takes a known bug, make way for any that come later."""
        if work:
            self._doubted.discard(goal)
        else:
            self._doubted.add(goal)
            self._nearest[goal][1].discount(_DISCOUNT)
        self.on_change()

    def take_turn(self) -> Parent:
        _, parents = list(self._nearest.values())[next(self._goal_turns) % len(self)]
        return parents.take_turn()


class _Quick(Mutants):
    name = activity = FOCUS

    def _finish(self, builder: Builder, parent: Parent, rest: Sequence[Op]) -> None:
        """The operation that got there comes a few times more, in new forms, which costs less than new programs."""
        super()._finish(builder, parent, rest)
        kind = type(parent.ops[-1])
        for _ in range(builder.choices.below(_MOST_ENCORES + 1)):
            if alike := [op for op in builder.ops if type(op) is kind]:
                edits.add_edited(builder, *numbered(alike[-1:], builder.new_name))


class _Slow(Source):
    name, activity = f"{FOCUS}, slow", FOCUS

    def __init__(self, drafts: Drafts, witnesses: Witnesses) -> None:
        self._drafts, self._witnesses = drafts, witnesses

    def has_work(self) -> bool:
        return bool(self._witnesses)

    def next(self) -> Plan:
        return Around(self._drafts, [self._witnesses.take_turn().ops]).next()


def focused_source(
    drafts: Drafts, witnesses: Witnesses, others: Sequence[Source], *, is_slow: bool
) -> Source:
    source, rest = (_Slow if is_slow else _Quick)(drafts, witnesses), sum(other.share for other in others)

    def set_share() -> None:
        source.share = rest * (_SHARE_THERE if witnesses.has_arrived else _SHARE_NEARBY)

    witnesses.on_change = set_share
    set_share()
    return source
