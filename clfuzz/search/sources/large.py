"""Programs about one large buffer, and about more buffers than fit."""

from collections.abc import Callable

from clfuzz.api.limits import MIB
from clfuzz.generate import large
from clfuzz.ops.pressure import Pressure
from clfuzz.program.repeat import repeated
from clfuzz.program.simulate import simulate
from clfuzz.search.drafts import Drafts, finish
from clfuzz.search.source import Plan, Source

# The first sizes come sooner. With the default --max-memory, so many leave no gap wider than a factor of 1.15.
_FIRST_SWEEP, _FIRST_SHARE, _SHARE = 55, 0.6, 0.25
# So many, with their parts, cover all sizes of a write. They go in a row: memory that was in use a moment ago is
# far quicker to get, at least in a virtual machine.
_FIRST_ROW = 13
_CHEAP_TO_REPEAT = 16 * MIB
_SECONDS_A_BYTE = 1e-9


class LargeBuffers(Source):
    name, share = "large buffers", _FIRST_SHARE

    def __init__(self, drafts: Drafts, rests: Callable[[], bool]) -> None:
        self._drafts, self._rests = drafts, rests
        self._turn, self._start = 0, drafts.choices.random.random()

    def has_work(self) -> bool:
        return large.largest(self._drafts.limits) > MIB and not self._rests()

    def next(self) -> Plan:
        drafts, choices = self._drafts, self._drafts.choices
        kernels = {"kernels"} if drafts.limits.has_compiler else set[str]()
        self.insists = self._turn + 1 < _FIRST_ROW
        builder = drafts.slow((drafts.families | kernels) - {"ordering"})
        if "svm" in drafts.families and choices.one_in(12):  # it takes no turn, or buffers would miss a size
            large.draw_large(builder, choices.random.random(), shared=True)
        else:
            large.draw_large(builder, large.spread(self._turn, self._start))
            self._turn += 1
            self.share = _FIRST_SHARE if self._turn < _FIRST_SWEEP else _SHARE
        plan = finish(builder)
        # What an allocator does depends on what it was given back, and a worker may not live long enough to show that.
        if plan.case.ops and plan.case.footprint < _CHEAP_TO_REPEAT and choices.below(2):
            plan.case = simulate(repeated(plan.case.ops, choices.between(8, 32)), drafts.limits)
        plan.slow_for = 0.01 + plan.case.script.work * _SECONDS_A_BYTE
        plan.checked_bytes = sum(len(each.data) for each in plan.case.script.expectations)
        return plan


class MemoryPressure(Source):
    name, share = "memory pressure", 0.3

    def __init__(self, drafts: Drafts) -> None:
        self._drafts = drafts

    def next(self) -> Plan:
        builder = self._drafts.slow(self._drafts.core or frozenset({"buffers"}))
        for draw in (None, None, Pressure.draw, None):
            builder.draw(draw)
        return finish(builder, slow_for=0.5)
