"""Programs that need a worker which has started in a way of their own."""

from clfuzz.api.settings import POCL_LOG, SETTINGS, variable_of
from clfuzz.generate import mutation
from clfuzz.generate.builder import Builder
from clfuzz.ops.devices import Context, Setting
from clfuzz.ops.draw_launch import draw_plain_launch
from clfuzz.ops.invalid import Invalid
from clfuzz.ops.ordering import Queue
from clfuzz.ops.threads import ColdStart
from clfuzz.search.drafts import Drafts, finish
from clfuzz.search.novelty import Aspects, Novelty
from clfuzz.search.source import Plan, Source
from clfuzz.search.sources.compiles import Compiling

_START_SECONDS = 0.2
_CANDIDATES = 8
_INVALID_CALLS = 30


class ColdStarts(Source):
    name, share = "cold starts", 0.03

    def __init__(self, drafts: Drafts) -> None:
        self._drafts = drafts

    def has_work(self) -> bool:
        return self._drafts.limits.is_cpu

    def next(self) -> Plan | None:
        builder = self._drafts.slow(self._drafts.some_families())
        builder.keep([ColdStart.some(builder.choices)])
        if len(builder.ops) == len(self._drafts.settings):
            return None
        self._drafts.go_on_quickly(builder)
        mutation.extend(builder)
        return finish(builder, _START_SECONDS)


class OtherContexts(Compiling):
    """A worker keeps builds only for its first context, so a kernel in another always waits for one."""

    name, share = "other contexts", 0.06

    def begin(self) -> Builder | None:
        builder = self._drafts.slow(self._drafts.some_families() | {"ordering"})
        for draw in (Context.draw, Queue.draw, draw_plain_launch, None, draw_plain_launch):
            builder.draw(draw)
        return builder if builder.compiles else None


class Seasons(Compiling):
    """From time to time it gives all sources of its lane some of the driver's settings, and adds small programs.

    Its own turns measure the seasons, since they come in proportion to the lane's time.
    """

    name, share, reuses = "driver settings", 0.15, 40
    begins = 40  # the driver as it comes is searched first
    _SEASON, _PAUSE = 4, 2  # turns

    def __init__(self, drafts: Drafts) -> None:
        super().__init__(drafts)
        self._offered = [each for each in SETTINGS if variable_of(each) in drafts.limits.variables]
        self._choice, self._turn = Novelty(), 0

    def has_work(self) -> bool:
        return bool(self._offered)

    def next(self) -> Plan | None:
        """A driver words its refusals only while its log is on, so those get more than their usual share."""
        drafts = self._drafts
        if not (
            Setting(POCL_LOG) in drafts.settings and "invalid" in drafts.families and drafts.choices.below(4)
        ):
            return super().next()
        builder = drafts.quick()
        mutation.fresh(builder)
        for _ in range(_INVALID_CALLS):
            builder.draw(Invalid.draw)
        return finish(builder)

    def begin(self) -> Builder | None:
        drafts, phase = self._drafts, self._turn % (self._SEASON + self._PAUSE)
        if phase in (0, self._SEASON):
            drafts.use_settings(() if phase else self._some_settings())
            drafts.pool.note_emptied_cache()
        self._turn += 1
        builder = drafts.slow(drafts.some_families() | (drafts.families & {"ordering"}))
        for draw in (Queue.draw, *[draw_plain_launch] * ("kernels" in drafts.families), None, None):
            builder.draw(draw)
        return builder

    def _some_settings(self) -> list[str]:
        """Many at once, since ten minutes have few seasons; the minimizer drops those that a failure does not need."""
        choices, candidates = self._drafts.choices, list[tuple[list[str], Aspects]]()
        for _ in range(_CANDIDATES):
            picked = {
                variable_of(each): each for each in (choices.pick(self._offered) for _ in self._offered)
            }
            candidates.append((sorted(picked.values()), {(each,) for each in picked.values()}))
        return self._choice.choose(candidates) or []
