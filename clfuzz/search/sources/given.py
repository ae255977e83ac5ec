"""Programs that exist already: seeds, another build's corpus, and the neighbours of a finding."""

from collections.abc import Iterable, Sequence

from clfuzz.generate import mutation
from clfuzz.generate.builder import Builder
from clfuzz.ops import NEED_COMPILER
from clfuzz.ops.base import Op
from clfuzz.search.drafts import Drafts, finish
from clfuzz.search.source import SMALL, Plan, Source
from clfuzz.search.sources.compiles import COMPILE_SECONDS

_SMALL_FOOTPRINT = 1 << 22


def _as_slow_as_it_is(drafts: Drafts, builder: Builder) -> Plan:
    plan = finish(builder)
    is_small = all(map(drafts.pool.has, plan.compiles)) and plan.case.footprint < _SMALL_FOOTPRINT
    plan.slow_for = 0 if is_small else COMPILE_SECONDS
    return plan


class Replays(Source):
    name, share = "replays", 0.5

    def __init__(self, drafts: Drafts, programs: Iterable[Sequence[Op]]) -> None:
        """They are read as they are needed, since another build's corpus can take a minute to read."""
        self._drafts, self._programs = drafts, iter(programs)
        self._next = next(self._programs, None)

    def has_work(self) -> bool:
        return self._next is not None

    def next(self) -> Plan:
        ops, self._next = self._next or (), next(self._programs, None)
        builder = self._drafts.slow(self._drafts.core, ops)
        builder.keep(ops)
        return _as_slow_as_it_is(self._drafts, builder)


class Around(Source):
    """Mutants of a finding's programs, whatever they cost."""

    name, activity, share = "around", SMALL, 0.5

    def __init__(self, drafts: Drafts, programs: Sequence[Sequence[Op]]) -> None:
        self._drafts, self._programs = drafts, programs

    def next(self) -> Plan:
        drafts = self._drafts
        parent = drafts.choices.pick(self._programs)
        builder = drafts.slow(drafts.core, parent)
        rest = mutation.begin_mutants(builder, parent)
        # Only the parent's own families may compile, or most of the time would go to that.
        builder.families = drafts.some_families(parent) - NEED_COMPILER - {"images"} or frozenset({"buffers"})
        builder.families |= {op.family for op in parent} & drafts.families
        mutation.finish_mutant(builder, rest)
        return _as_slow_as_it_is(drafts, builder)


class NearTraces(Around):
    """What an application does: each such program as it is, and then their mutants."""

    name = "traces"

    def __init__(self, drafts: Drafts, programs: Sequence[Sequence[Op]]) -> None:
        super().__init__(drafts, programs)
        self._replays = Replays(drafts, programs)

    def next(self) -> Plan:
        return self._replays.next() if self._replays.has_work() else super().next()
