"""Keeping the programs that reached what none before them had: blocks of the driver, or features of the model."""

from collections import deque
from collections.abc import Callable, Mapping, Sequence
from functools import partial

from clfuzz.api.limits import Limits
from clfuzz.coverage.breakpoints import Breakpoints
from clfuzz.coverage.features import Feature, feature_name, model_features
from clfuzz.findings.failure import Outcome
from clfuzz.kernels.compiled import Compile
from clfuzz.minimize.numbers import largest_size
from clfuzz.ops.base import Command, Op
from clfuzz.program.simulate import Case
from clfuzz.program.slicing import operands_of
from clfuzz.search.claims import Claims
from clfuzz.search.corpus import Corpus, Entry
from clfuzz.search.parents import Parent, Parents
from clfuzz.search.reporter import Reporter
from clfuzz.search.source import Plan

# What took n programs to reach is about that rare, and blind search will not soon build on it.
_RAREST, _RARITY_OF_STORED = 50_000, 2_000
_FAVOUR = 0.2  # as a power of that; a common block too may have a rare one right behind it
_WORTH_OF_A_FEATURE = 0.3  # beside a block's
_WITH_LITTLE_TO_VARY = 0.25  # its last operation has no memory and no queue
_DOUBLES_THE_COST = 1 << 21  # bytes of an object
_READ_AT_ONCE = 40  # entries of an earlier run; a large corpus must not hold up the search


class Feedback:
    def __init__(
        self,
        corpus: Corpus,
        parents: Parents,
        limits: Limits,
        breakpoints: Breakpoints | None,
        run: Callable[[Sequence[Case]], Sequence[Outcome]],
        is_compiled: Callable[[Compile], bool],
        reporter: Reporter,
        most_at_once: int,
    ) -> None:
        self._corpus, self._parents = corpus, parents
        self._breakpoints, self._reporter = breakpoints, reporter
        self._claims = breakpoints and Claims(
            breakpoints, limits, run, is_compiled, self._keep_for_blocks, most_at_once
        )
        self._features: set[Feature] = set()
        self._names: set[str] = set()  # of those, and of the ones that stored entries have
        self._programs = 0
        self._unread: deque[str] = deque()
        self.on_entry: Callable[[Entry], None] = lambda entry: None
        self.on_new_blocks: Callable[[Case], None] = lambda case: None

    def look_for_entries(self) -> None:
        """Those of an earlier run, or of another job."""
        self._unread.extend(self._corpus.unread())

    def observe(self, plans: Sequence[Plan], outcomes: Sequence[Outcome], hits: Mapping[int, int]) -> None:
        """Failing and slow programs earn no place in the corpus, nor do those that need a worker with settings."""
        for _ in range(min(len(self._unread), _READ_AT_ONCE)):
            if entry := self._corpus.read(self._unread.pop()):
                self._adopt(entry, _RARITY_OF_STORED)
                if self._breakpoints:
                    self._breakpoints.settle(entry.features)
        self._programs += len(plans)
        eligible = {i: plan for i, plan in enumerate(plans) if outcomes[i].passed and not plan.slow_for}
        if self._claims:
            self._claims.note(eligible, hits, self._programs)
        if plans[0].case.script.settings:
            return
        if self._claims and outcomes[-1].passed:  # otherwise the worker is gone, and they wait for the next
            self._claims.test()
        if self._unread:  # until all are read, no feature is known to be new
            return
        if self._claims and not plans[0].slow_for:
            self._claims.strays.sweep_if_due(self._programs)
        for case in (plan.case for plan in eligible.values()):
            features = model_features(case)
            if not self._features.issuperset(features):
                self._credit_features(case, features)

    def _adopt(self, entry: Entry, rarity: int) -> None:
        self._names.update(name for name in entry.features if ":" not in name)
        worth = min(rarity, _RAREST) ** _FAVOUR * (1 if entry.has_blocks else _WORTH_OF_A_FEATURE)
        worth /= 1 + largest_size(entry.ops) / _DOUBLES_THE_COST
        if entry.ops and not (
            isinstance(entry.ops[-1], Command) or entry.ops[-1].makes or operands_of(entry.ops)
        ):
            worth *= _WITH_LITTLE_TO_VARY
        if self._claims:
            self._claims.strays.note_kept(entry.features)
        frontier = entry.has_blocks and self._claims and self._claims.frontier
        leads_on = partial(frontier.has_any, entry.features) if frontier else None
        self._parents.add(Parent(entry.ops, entry.has_blocks, worth, leads_on))
        self.on_entry(entry)

    def _keep(self, ops: Sequence[Op], names: Sequence[str], rarity: int) -> None:
        self._adopt(self._reporter.patiently(lambda: self._corpus.add(ops, names)), rarity)

    def _keep_for_blocks(self, case: Case, names: Sequence[str], rarity: int) -> None:
        self._keep(case.ops, names, rarity)
        self.on_new_blocks(case)

    def _credit_features(self, case: Case, features: set[Feature]) -> None:
        names = sorted({feature_name(feature) for feature in features - self._features} - self._names)
        self._features |= features
        if names:
            self._keep(case.ops, names, self._programs)
