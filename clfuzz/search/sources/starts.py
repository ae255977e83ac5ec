"""Programs that need a worker which has started in a way of their own."""

from clfuzz.api.settings import SETTINGS, variable_of
from clfuzz.findings.failure import Outcome
from clfuzz.generate import mutation
from clfuzz.generate.builder import Builder
from clfuzz.ops.devices import Context
from clfuzz.ops.draw_launch import draw_plain_launch
from clfuzz.ops.ordering import Queue
from clfuzz.ops.threads import ColdStart
from clfuzz.search.drafts import Drafts, finish
from clfuzz.search.novelty import Aspects, Novelty
from clfuzz.search.source import Plan, Source
from clfuzz.search.sources.compiles import Compiling

_START_SECONDS = 0.2
_CANDIDATES = 8
_MOST_DRAWS = 40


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


class Seasons(Source):
    """From time to time it gives all sources of its lane some of the driver's settings.

    Its own programs are small ones. They measure the seasons, since they come in proportion to the lane's time.
    """

    name, share = "driver settings", 0.3
    begins = 40  # the driver as it comes is searched first
    _SEASON, _PAUSE = 300, 100  # programs
    _FAILURE = 60  # programs that one counts for, so that settings which the driver cannot bear soon pass

    def __init__(self, drafts: Drafts) -> None:
        self._drafts = drafts
        self._offered = [each for each in SETTINGS if variable_of(each) in drafts.limits.variables]
        self._choice, self._left = Novelty(), 0

    def has_work(self) -> bool:
        return bool(self._offered)

    def next(self) -> Plan:
        drafts, is_over = self._drafts, self._left <= 0
        if is_over:
            drafts.use_settings(() if drafts.settings else self._some_settings())
            drafts.pool.note_emptied_cache()
            self._left = self._SEASON if drafts.settings else self._PAUSE
        self._left -= 1
        builder = drafts.wary()
        mutation.fresh(builder, most=_MOST_DRAWS)
        return finish(builder, _START_SECONDS * is_over)

    def done(self, plan: Plan, outcome: Outcome) -> None:
        self._left -= self._FAILURE * (not outcome.passed)

    def _some_settings(self) -> list[str]:
        """Many at once, since ten minutes have few seasons; the minimizer drops those that a failure does not need."""
        choices, candidates = self._drafts.choices, list[tuple[list[str], Aspects]]()
        for _ in range(_CANDIDATES):
            picked = {
                variable_of(each): each for each in (choices.pick(self._offered) for _ in self._offered)
            }
            candidates.append((sorted(picked.values()), {(each,) for each in picked.values()}))
        return self._choice.choose(candidates) or []
