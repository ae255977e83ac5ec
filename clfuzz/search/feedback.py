"""Keeping the programs that reached what none before them had: blocks of the driver, or features of the model."""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Mapping, Sequence
from functools import partial

from msgspec import Struct

from clfuzz.api.limits import Limits
from clfuzz.coverage.breakpoints import Breakpoints
from clfuzz.coverage.features import Feature, feature_name, model_features
from clfuzz.coverage.frontier import Frontier
from clfuzz.findings.failure import Outcome
from clfuzz.kernels.compiled import Compile
from clfuzz.minimize.numbers import largest_size
from clfuzz.ops.base import Op
from clfuzz.program.simulate import Case, salvage
from clfuzz.search.corpus import MAX_BLOCKS, Corpus, Entry
from clfuzz.search.parents import Parent, Parents
from clfuzz.search.reporter import Reporter
from clfuzz.search.source import Plan
from clfuzz.search.trimming import trimmed_after
from clfuzz.worker.protocol import SharedMemory

_CHANCES = 3  # that a block gets to be hit by a program that can be kept
_MOST_ENTRIES = 4  # from one program; the first ones reach something new with every operation
_FIRST_PROGRAMS = 200  # what these reach is common, and needs no entry
# What took n programs to reach is about that rare, and blind search will not soon build on it.
_RAREST, _RARITY_OF_STORED = 50_000, 2_000
_WORTH_OF_A_FEATURE = 0.15  # beside a block's
_DOUBLES_THE_COST = 1 << 18  # bytes of an object
_MOST_CLAIMS = 512  # that wait for their kernels to be built again
_READ_AT_ONCE = 40  # entries of an earlier run; a large corpus must not hold up the search


class _Claim(Struct):
    """Blocks that a program was the first to hit, and the forms of it that may hit them again, the shortest first."""

    blocks: Sequence[int]
    forms: list[Sequence[Op]]
    compiles: Sequence[Compile]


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
        self._corpus, self._parents, self._limits = corpus, parents, limits
        self._breakpoints, self._run, self._reporter = breakpoints, run, reporter
        self._is_compiled, self._most_at_once = is_compiled, most_at_once
        self._frontier = breakpoints and Frontier(breakpoints)
        self._claims: list[_Claim] = []
        self._features: set[Feature] = set()
        self._names: set[str] = set()  # of those, and of the ones that stored entries have
        self._chances_used = Counter[int]()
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
        self._programs += len(plans)
        if plans[0].case.script.settings:
            return
        eligible = {i: plan for i, plan in enumerate(plans) if outcomes[i].passed and not plan.slow_for}
        if self._breakpoints:
            self._note_claims(self._breakpoints, eligible, hits)
            if outcomes[-1].passed:  # otherwise the worker is gone, and the claims wait for the next
                self._test_claims(self._breakpoints)
        if self._unread:  # until all are read, no feature is known to be new
            return
        for case in (plan.case for plan in eligible.values()):
            features = model_features(case)
            if not self._features.issuperset(features):
                self._credit_features(case, features)

    def _adopt(self, entry: Entry, rarity: int) -> None:
        self._names.update(name for name in entry.features if ":" not in name)
        worth = min(rarity, _RAREST) ** 0.75 * (1 if entry.has_blocks else _WORTH_OF_A_FEATURE)
        worth /= 1 + largest_size(entry.ops) / _DOUBLES_THE_COST
        frontier = entry.has_blocks and self._frontier
        leads_on = partial(frontier.has_any, entry.features) if frontier else None
        self._parents.add(Parent(entry.ops, entry.has_blocks, worth, leads_on))
        self.on_entry(entry)

    def _keep(self, ops: Sequence[Op], names: Sequence[str]) -> None:
        self._adopt(self._reporter.patiently(lambda: self._corpus.add(ops, names)), self._programs)

    def _credit_features(self, case: Case, features: set[Feature]) -> None:
        names = sorted({feature_name(feature) for feature in features - self._features} - self._names)
        self._features |= features
        if names:
            self._keep(case.ops, names)

    def _note_claims(self, breakpoints: Breakpoints, plans: dict[int, Plan], hits: Mapping[int, int]) -> None:
        by_place, uncredited = defaultdict[int, dict[int, list[int]]](dict), []
        for block, position in hits.items():
            self._chances_used[block] += 1
            program, step = SharedMemory.place(position)
            if program not in plans:
                uncredited += [block] * (self._chances_used[block] == 1)
            elif self._chances_used[block] <= _CHANCES:
                by_place[program].setdefault(plans[program].case.owner(step), []).append(block)
        for program, by_operation in by_place.items():
            plan = plans[program]
            for number, operation in enumerate(sorted(by_operation, reverse=True)):
                blocks = sorted(by_operation[operation], key=self._leads_on)
                claimed = blocks[-MAX_BLOCKS:] * (number < _MOST_ENTRIES)
                if claimed:
                    self._claims.append(
                        _Claim(claimed, trimmed_after(plan.case.ops, operation), plan.compiles)
                    )
                if self._programs > _FIRST_PROGRAMS:
                    uncredited += (each for each in blocks if each not in claimed and self._leads_on(each))
        breakpoints.report_again(uncredited)

    def _leads_on(self, block: int) -> bool:
        return bool(self._frontier and self._frontier.has(block))

    def _test_claims(self, breakpoints: Breakpoints) -> None:
        """A program is kept if its blocks recur, which a race's do not."""
        while tried := self._next_to_test():
            blocks = {block for claim, _ in tried for block in claim.blocks}
            breakpoints.rearm(blocks)
            outcomes = self._run([case for _, case in tried])
            hit_by = defaultdict[int, list[int]](list)
            for block, position in breakpoints.drain().items():
                hit_by[SharedMemory.place(position)[0]] += [block] * (block in blocks)
            for index, outcome in enumerate(outcomes):
                if outcome.passed and hit_by[index]:
                    self._keep(tried[index][1].ops, list(map(breakpoints.name, hit_by[index][-MAX_BLOCKS:])))
                    self.on_new_blocks(tried[index][1])
            if not outcomes[-1].passed:
                return
            recurred = {block for hits in hit_by.values() for block in hits}
            for claim, _ in tried:
                if not recurred.isdisjoint(claim.blocks):
                    claim.blocks = [
                        each for each in claim.blocks if each not in recurred and self._leads_on(each)
                    ]
                self._claims += [claim] * bool(claim.forms and claim.blocks)

    def _next_to_test(self) -> list[tuple[_Claim, Case]]:
        """Each with its next form."""
        tried: list[tuple[_Claim, Case]] = []
        claims, self._claims = self._claims[-_MOST_CLAIMS:], []
        for claim in claims:
            if len(tried) == self._most_at_once or not all(map(self._is_compiled, claim.compiles)):
                self._claims.append(claim)
            elif (case := salvage(claim.forms.pop(0), self._limits)) and case.ops:
                tried.append((claim, case))
        return tried
