"""Aiming the search at parts of the driver.

A goal is rings of blocks: its own, the rest of the functions that hold them, and their callers. A program that
hits a ring, and does so again when it runs alone, is a witness. Most of the time goes to mutants of the
witnesses in each goal's innermost ring that has any.
"""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress

from msgspec import Struct

from clfuzz.api.limits import Limits
from clfuzz.coverage.breakpoints import Breakpoints
from clfuzz.coverage.goals import Aim, approaches, find_goals
from clfuzz.findings.failure import Outcome
from clfuzz.ops.base import Op
from clfuzz.program.names import tidy
from clfuzz.program.repeat import body_of
from clfuzz.program.simulate import Case, salvage
from clfuzz.program.trimming import cut_after
from clfuzz.search.reporter import Reporter
from clfuzz.search.source import Plan, Source
from clfuzz.search.witnesses import FOCUS, Witnesses
from clfuzz.worker.protocol import SharedMemory

_CHANCES = 8  # that a block gets to find a witness; a race's may never
_TESTS_AT_ONCE = 4
_MOST_WATCHED = 8  # blocks of a goal, which tell whether the next programs get there too
_TRIAL, _LEAST_HITS = 60, 7  # mutants for each goal, and how many of them should get there
_BOOST, _MEMORY = 10, 0.2  # of a source whose programs all get there; the weight of its latest one


class Reach(Struct, frozen=True):
    """How far a campaign got with one goal."""

    blocks_hit: int  # in any campaign on this build
    blocks_total: int
    reached_s: float | None = None  # the campaign's `elapsed_s` when this run first got there

    def joined(self, other: "Reach") -> "Reach":
        times = [each for each in (self.reached_s, other.reached_s) if each is not None]
        hit, total = max(self.blocks_hit, other.blocks_hit), max(self.blocks_total, other.blocks_total)
        return Reach(hit, total, min(times, default=None))


class Focus:
    """Each lane takes its own sort of program for witnesses, as `is_slow` says."""

    def __init__(
        self,
        aim: Aim,
        witnesses: Witnesses,
        breakpoints: Breakpoints,
        limits: Limits,
        run: Callable[[Sequence[Case]], Sequence[Outcome]],
        sources: Sequence[Source],
        reporter: Reporter,
        *,
        is_slow: bool,
    ) -> None:
        self._aim, self._witnesses, self._breakpoints, self._limits = aim, witnesses, breakpoints, limits
        self._run, self._reporter, self._is_slow = run, reporter, is_slow
        self._modules: set[int] = set()
        self._goals = defaultdict[str, set[int]](set)  # their own blocks
        self._rings = defaultdict[int, dict[str, int]](
            dict
        )  # of a block, for each goal that it has to do with
        self._reached: dict[str, float] = {}
        self._chances_used = Counter[int]()
        self._claims: deque[tuple[list[int], list[Sequence[Op]]]] = deque()
        self._sources = {source.name: (source, source.share) for source in sources}
        self._success = defaultdict[str, float](float)
        self._tries, self._hits = Counter[str](), Counter[str]()  # of each goal's present trial

    @property
    def gets_there(self) -> bool:
        return self._witnesses.has_arrived or max(self._success.values(), default=0) > _MEMORY / 2

    def reach(self) -> dict[str, Reach]:
        return {
            goal: Reach(sum(map(self._breakpoints.is_seen, blocks)), len(blocks), self._reached.get(goal))
            for goal, blocks in self._goals.items()
        }

    def keep_watch(self) -> None:
        """Find the goals in libraries that are new, and arm again the blocks that still lack a witness."""
        for first, module in self._breakpoints.modules().items():
            with suppress(OSError):  # it is being rebuilt
                for goal, own in (
                    {} if first in self._modules else find_goals(self._aim, module.path)
                ).items():
                    self._goals[goal].update((first + own).tolist())
                    for ring, blocks in enumerate((own, *approaches(module.path, own))):
                        for block in (first + blocks).tolist():
                            self._rings[block].setdefault(goal, ring)
            self._modules.add(first)
        self._breakpoints.report_again(
            [b for b in self._rings if self._breakpoints.is_seen(b) and self._is_wanted(b)]
        )

    def _is_wanted(self, block: int) -> bool:
        rings = self._rings[block].items()
        return self._chances_used[block] < _CHANCES and any(self._witnesses.wants(*each) for each in rings)

    def observe(self, plans: Sequence[Plan], outcomes: Sequence[Outcome], hits: Mapping[int, int]) -> None:
        by_place, own = defaultdict[tuple[int, int], list[int]](list), defaultdict[str, list[int]](list)
        for block in filter(self._rings.__contains__, hits):  # in the order of their hits
            for goal in (goal for goal, ring in self._rings[block].items() if not ring):
                self._reached.setdefault(goal, round(self._reporter.elapsed_s, 1))
                own[goal].append(block)
            index, step = SharedMemory.place(hits[block])
            suits = (
                index < len(plans) and outcomes[index].passed and (self._is_slow or not plans[index].slow_for)
            )
            if suits and self._is_wanted(block):
                self._chances_used[block] += 1
                by_place[index, plans[index].case.owner(step)].append(block)
        for (index, operation), blocks in by_place.items():
            ops, repeat = body_of(plans[index].case.ops)
            self._claims.append((blocks, [ops] if repeat else cut_after(ops, operation)))
        for _ in range(min(len(self._claims), _TESTS_AT_ONCE) if outcomes[-1].passed else 0):
            self._test(*self._claims.pop())
        for goal in self._witnesses.at_their_goal:
            last = SharedMemory.place(hits[own[goal][0]])[0] if goal in own else len(plans)
            self._try(
                goal, [plan.source.startswith(FOCUS) for plan in plans[: last + 1]], has_hit=goal in own
            )
        if self._is_slow:
            self._reward(plans[0], got_there=bool(own))
        self._breakpoints.report_again([block for blocks in own.values() for block in blocks[:_MOST_WATCHED]])

    def _try(self, goal: str, is_mutant: list[bool], *, has_hit: bool) -> None:
        """A breakpoint tells only of the first program of a batch that gets there, so the rest does not count."""
        self._tries[goal] += sum(is_mutant)
        self._hits[goal] += has_hit and is_mutant[-1]
        if self._tries[goal] >= _TRIAL * len(self._witnesses):  # the goals take turns
            work = self._hits[goal] >= _LEAST_HITS
            self._witnesses.judge(goal, work=work)
            self._tries[goal] = self._hits[goal] = 0
            for block in () if work else self._goals[goal]:
                del self._chances_used[block]
            self._breakpoints.report_again(
                sorted(filter(self._breakpoints.is_seen, self._goals[goal]))[:_MOST_WATCHED]
            )

    def _test(self, blocks: list[int], forms: list[Sequence[Op]]) -> None:
        for form in forms:
            if not (blocks and (case := salvage(form, self._limits)) and case.ops):
                continue
            self._breakpoints.report_again(blocks)
            passed = self._run([case])[0].passed
            recurred = self._breakpoints.drain().keys() & blocks
            if not passed:
                return
            for goal, ring in {each for block in recurred for each in self._rings[block].items()}:
                self._witnesses.note(goal, ring, tidy(case.ops))
            for block in recurred:
                self._chances_used[block] = _CHANCES
            blocks = [block for block in blocks if block not in recurred]

    def _reward(self, plan: Plan, *, got_there: bool) -> None:
        """What only a new compile runs has no witness, so the sources whose programs get there gain time too."""
        if plan.source in self._sources:
            source, share = self._sources[plan.source]
            self._success[plan.source] += _MEMORY * (got_there - self._success[plan.source])
            source.share = share * (1 + _BOOST * self._success[plan.source])
