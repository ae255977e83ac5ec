"""Giving all sources of a lane some of the driver's settings for a while, since a worker must start with them."""

from collections.abc import Collection

from clfuzz.api.settings import KEEP_KERNELS, SETTINGS, variable_of
from clfuzz.findings.failure import Outcome
from clfuzz.generate import mutation
from clfuzz.search.drafts import Drafts, finish
from clfuzz.search.novelty import Aspects, Novelty
from clfuzz.search.source import SMALL, Plan, Source
from clfuzz.search.sources.starts import START_SECONDS

_CANDIDATES = 8
_MOST_FAILURES = 4  # so that settings which the driver cannot bear soon pass


class Seasons(Source):
    """Its own programs are small ones. They measure the seasons, since they come in proportion to the lane's time."""

    name, share = "driver settings", 0.1
    begins = 40  # the driver as it comes is searched first
    season, pause = 80, 40  # programs
    settings: Collection[str] = SETTINGS

    def __init__(self, drafts: Drafts) -> None:
        self._drafts = drafts
        self._offered = [
            each for each in sorted(self.settings) if variable_of(each) in drafts.limits.variables
        ]
        self._choice, self._left = Novelty(), 0.0

    def has_work(self) -> bool:
        return bool(self._offered)

    def next(self) -> Plan:
        drafts, is_over = self._drafts, self._left <= 0
        if is_over:
            drafts.use_settings(() if drafts.settings else self._some_settings())
            self._left = self.season if drafts.settings else self.pause
        self._left -= 1
        builder = drafts.wary()
        mutation.fresh(builder)
        return finish(builder, START_SECONDS * is_over)

    def done(self, plan: Plan, outcome: Outcome) -> None:
        if plan.case.script.settings and not outcome.passed:
            self._left -= self.season / _MOST_FAILURES

    def _some_settings(self) -> list[str]:
        """Many at once, since ten minutes have few seasons; the minimizer drops those that a failure does not need."""
        choices, candidates = self._drafts.choices, list[tuple[list[str], Aspects]]()
        for _ in range(_CANDIDATES):
            picked = {
                variable_of(each): each for each in (choices.pick(self._offered) for _ in self._offered)
            }
            candidates.append((sorted(picked.values()), {(each,) for each in picked.values()}))
        return self._choice.choose(candidates) or []


class ShortSeasons(Seasons):
    """For the quick lane, which can take only the settings that leave its pool of kernels warm."""

    name, activity, share = "short settings", SMALL, 0.04
    season, pause = 40, 160
    settings = KEEP_KERNELS
    begins = 110  # a second device builds the library anew
