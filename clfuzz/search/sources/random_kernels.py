"""The family `compiler`: each kernel is compiled for a few shapes, and runs on many inputs in each."""

from collections.abc import Callable, Iterator

from clfuzz.findings.failure import Outcome
from clfuzz.generate import mutation
from clfuzz.generate.builder import Builder
from clfuzz.kernels.ir import nodes
from clfuzz.kernels.ir.draw import draw_kernel, draw_options
from clfuzz.kernels.ir.kernel import interpreted_kernel
from clfuzz.model.objects import KernelObject
from clfuzz.ops.draw_launch import launch_with_new_arguments, repeat_with_new_arguments
from clfuzz.ops.launch import Launch
from clfuzz.ops.programs import Kernel
from clfuzz.search.drafts import Drafts, finish
from clfuzz.search.source import Plan, Source
from clfuzz.search.sources.compiles import COMPILE_SECONDS

# Some faults need a kernel that does nothing else, and a small one is minimized sooner.
_FRAGMENTS = (1, 1, 1, 1, 1, 1, 1, 3, 6, 12)
_SHAPES, _INPUTS, _ORDINARY_PROGRAMS = 2, 3, 1
_IN_A_BUILD = 8
_SMALL_BUILDS = (
    3  # the first ones; a large kernel may take ten seconds, when every other source has yet to begin
)


class RandomKernels(Source):
    name, share = "random kernels", 0.9
    begins = 30  # their sightings are the dearest, and triage is busiest at the start

    def __init__(self, drafts: Drafts, rests: Callable[[], bool]) -> None:
        self._drafts, self._rests = drafts, rests
        self._plans: Iterator[Plan] = iter(())
        self._untried: list[Kernel] = []
        self._builds = 0

    def has_work(self) -> bool:
        return not self._rests()

    def next(self) -> Plan | None:
        if plan := next(self._plans, None):
            return plan
        self._untried = self._untried or self._draw_batch()
        self._plans = self._plans_for(self._untried.pop())
        return next(self._plans, None)

    def _draw_batch(self) -> list[Kernel]:
        drafts, batch = self._drafts, []
        self._builds += 1
        options = draw_options(drafts.choices, drafts.limits)
        for number in range(1, _IN_A_BUILD + 1):
            fragments = drafts.choices.pick(_FRAGMENTS) if self._builds > _SMALL_BUILDS else 1
            code = draw_kernel(drafts.choices, drafts.limits, options, fragments, number)
            batch.append(drafts.steering.pared(Kernel("k", code=code, options=options)))
        # One with variables of its own is built alone.
        if joined := [each.kernel() for each in batch if not each.kernel().variables_size]:
            drafts.pool.add_batch(joined, options)
        return batch

    def done(self, plan: Plan, outcome: Outcome) -> None:
        if not outcome.passed:
            self._plans = iter(())

    def _begin(self, kernel: Kernel, families: frozenset[str]) -> Builder | None:
        builder = self._drafts.slow(families)
        builder.keep([kernel])
        return builder if builder.ops and kernel.kernel().params else None

    def _launch(self, builder: Builder) -> None:
        builder.draw(lambda draft: launch_with_new_arguments(draft, draft.state.get("k", KernelObject)))

    def _plans_for(self, kernel: Kernel) -> Iterator[Plan]:
        drafts, unit = self._drafts, interpreted_kernel(kernel.code).unit
        fragments = max(sum(isinstance(each, nodes.Block) for each in unit.kernel.body), 1)
        for _ in range(1 if unit.group_size else _SHAPES):
            if not (builder := self._begin(kernel, frozenset({"buffers"}))):
                return
            self._launch(builder)
            if not (launch := next((op for op in builder.ops if isinstance(op, Launch)), None)):
                continue
            for _ in range(_INPUTS - 1):
                builder.check()
                builder.draw(lambda draft: repeat_with_new_arguments(draft, launch))
            plan = finish(builder, COMPILE_SECONDS)
            plan.new_kernel, plan.fragments, fragments = bool(fragments), fragments, 0
            yield plan
        for _ in range(_ORDINARY_PROGRAMS):
            if not (builder := self._begin(kernel, drafts.some_families())):
                return
            drafts.go_on_quickly(builder)
            mutation.extend(builder)
            self._launch(builder)
            mutation.fresh(builder, 8)
            yield finish(builder, COMPILE_SECONDS * bool(kernel.kernel().variables_size))
