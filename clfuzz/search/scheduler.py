"""Sharing time among sources: the one that is furthest behind its share goes next."""

import traceback
from collections import defaultdict
from collections.abc import Sequence

from clfuzz.search.reporter import Clock, Reporter
from clfuzz.search.source import Counts, Plan, Source

MAX_ERRORS = 5  # in a row
_SAVINGS = 0.3  # seconds that a source can save up while it has no work: enough for one cached build
_FRUITLESS = 0.005  # seconds charged at least for an attempt that gives nothing, or it would be due again


class NothingToRun(Exception):
    """Every source has been switched off."""


class Scheduler:
    """If `repeatable`, it goes by estimates and not by the clock, so that a seed gives the same programs again."""

    def __init__(
        self, sources: Sequence[Source], clock: Clock, reporter: Reporter, *, repeatable: bool = False
    ) -> None:
        self.sources, self._clock, self._reporter = list(sources), clock, reporter
        self.repeatable = repeatable
        self._ahead = dict.fromkeys(sources, 0.0)  # seconds used, divided by the share
        self._front = self._total = 0.0
        self._errors = dict.fromkeys(sources, 0)
        self._errors_ever = 0
        self._counts = {source: Counts() for source in sources}
        self._other_seconds = defaultdict[str, float](float)

    def next(self) -> tuple[Source, Plan] | None:
        """None if this attempt gave no program."""
        if not self.sources:
            raise NothingToRun("every source of programs has been switched off")
        willing = [source for source in self.sources if source.has_work()]
        due = [source for source in willing if source.begins <= self._total] or willing
        if not due:
            return None
        insistent = next((source for source in due if source.insists), None)
        source = insistent or min(due, key=self._ahead.__getitem__)
        self._ahead[source] = max(self._ahead[source], self._front - _SAVINGS / source.share)
        if not insistent:
            self._front = max(self._front, self._ahead[source])
        plan = self._draw(source)
        return (source, plan) if plan else None

    @property
    def willing_share(self) -> float:
        """The part of all shares that belongs to sources with work."""
        return sum(s.share for s in self.sources if s.has_work()) / (sum(s.share for s in self.sources) or 1)

    def _draw(self, source: Source) -> Plan | None:
        counts, began = self._counts[source], self._clock()
        counts.drawn += 1
        try:
            plan, why = source.next(), "nothing suitable was drawn"
            self._errors[source] = 0
        except Exception:  # a fault of the generator must cost one program, and not the night
            plan, why = None, "an error in clfuzz"
            self._note_error(source)
        seconds = self._clock() - began
        counts.seconds += seconds
        if plan:
            plan.source = source.name
            counts.operations_drawn += plan.attempts
            for reason in plan.refusals:
                counts.operations_refused[reason] = counts.operations_refused.get(reason, 0) + 1
        if plan and plan.case.ops:
            self._charge(source, seconds, 2e-5 * len(plan.case.ops))
            return plan
        counts.refuse(why)
        self._charge(source, max(seconds, _FRUITLESS), _FRUITLESS)
        return None

    def _note_error(self, source: Source) -> None:
        self._errors[source] += 1
        self._errors_ever += 1
        if self._errors_ever.bit_count() == 1:  # or they would push all else out of the log
            self._reporter.log("error", source=source.name, traceback=traceback.format_exc())
        if self._errors[source] == MAX_ERRORS:
            self.sources.remove(source)
            last = traceback.format_exc().strip().rpartition("\n")[2]
            self._reporter.notice(f"the source '{source.name}' keeps failing ({last}), and is switched off")

    def _charge(self, source: Source, seconds: float, estimate: float) -> None:
        cost = estimate if self.repeatable else seconds
        self._ahead[source] += cost / source.share
        self._total += cost

    def ran(self, source: Source, plan: Plan, seconds: float) -> None:
        counts = self._counts[source]
        counts.run += 1
        counts.seconds += seconds
        self._charge(source, seconds, plan.slow_for + 4e-5 * len(plan.case.ops))

    def dropped(self, source: Source, why: str) -> None:
        self._counts[source].refuse(why)

    def note_time(self, activity: str, seconds: float) -> None:
        """Time that no source is charged for, or a bad hour would starve the one that finds the bugs."""
        self._other_seconds[activity] += seconds

    def report(self) -> tuple[dict[str, Counts], dict[str, float]]:
        """Since the last report: the counts of each source, and the seconds of each activity."""
        counts, self._counts = self._counts, {source: Counts() for source in self._counts}
        seconds, self._other_seconds = self._other_seconds, defaultdict(float)
        for source, each in counts.items():
            seconds[source.activity or source.name] += each.seconds
        return {source.name: each for source, each in counts.items()}, dict(seconds)
