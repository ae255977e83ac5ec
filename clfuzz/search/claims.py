"""From a program's first hit of some blocks to the least of it that hits them again. A race's blocks do not recur."""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Generator, Mapping, Sequence
from contextlib import suppress

from msgspec import Struct

from clfuzz.api.limits import Limits
from clfuzz.coverage.breakpoints import Breakpoints
from clfuzz.coverage.frontier import Frontier
from clfuzz.findings.failure import Outcome
from clfuzz.kernels.compiled import Compile
from clfuzz.ops.base import Op
from clfuzz.ops.devices import Setting
from clfuzz.program.simulate import Case, salvage
from clfuzz.program.trimming import trimmed_after
from clfuzz.search.corpus import MAX_BLOCKS
from clfuzz.search.refining import Hit, Refining, Trial
from clfuzz.search.source import Plan
from clfuzz.search.strays import Strays
from clfuzz.worker.protocol import SharedMemory

_CHANCES = 3  # that a block gets to be hit by a program that can be kept
_MOST_ENTRIES = 4  # from one program; the first ones reach something new with every operation
_FIRST_PROGRAMS = 200  # what these reach is common, and needs no entry
_RARE_AFTER = 1000  # programs; what is reached later gets a second chance
_HOT = 8  # programs; a stray block that so few reach is tried often enough without an entry
_MOST_WAITING = 1024
_ROUNDS, _MOST_TRIED = 4, 48  # rounds, and trials in all, before the search goes on; one program takes dozens


_Trials = Generator[Trial, Hit | None, None]


class _Claim(Struct):
    trials: _Trials
    compiles: Sequence[Compile]
    blocks: Sequence[int]  # of the next trial
    ops: Sequence[Op]
    has_failed: bool = False  # a second trial that costs a worker ends it


class Claims:
    def __init__(
        self,
        breakpoints: Breakpoints,
        limits: Limits,
        run: Callable[[Sequence[Case]], Sequence[Outcome]],
        is_compiled: Callable[[Compile], bool],
        keep: Callable[[Case, Sequence[str], int], None],
        most_at_once: int,
    ) -> None:
        self._breakpoints, self._limits, self._run = breakpoints, limits, run
        self._is_compiled, self._keep, self._most_at_once = is_compiled, keep, most_at_once
        self.frontier = Frontier(breakpoints)
        self.strays, self._programs = Strays(breakpoints, self.frontier), 0
        self._waiting: deque[_Claim] = deque(maxlen=_MOST_WAITING)
        self._chances_used = Counter[int]()
        self._kept: set[int] = set()

    def note(self, plans: Mapping[int, Plan], hits: Mapping[int, int], programs: int) -> None:
        """`plans` are those of a batch that may be kept, by their place in it. `programs` have run so far."""
        by_place, uncredited = defaultdict[int, dict[int, list[int]]](dict), []
        before, self._programs, rarities = self._programs, programs, dict[int, int]()
        on_trial = {block for claim in self._waiting for block in claim.blocks} if hits else set()
        for block, position in hits.items():
            if block in self._kept or block in on_trial:
                continue
            program, step = SharedMemory.place(position)
            if (rarity := self.strays.rarity(block, before + program)) is not None:
                if rarity < _HOT:
                    continue
                rarities[block], self._chances_used[block] = rarity, _CHANCES - 1
            self._chances_used[block] += 1
            if program not in plans:
                uncredited += [block] * (self._chances_used[block] == 1)
            elif self._chances_used[block] <= _CHANCES:
                by_place[program].setdefault(plans[program].case.owner(step), []).append(block)
        for program, by_operation in by_place.items():
            plan = plans[program]
            for number, operation in enumerate(sorted(by_operation, reverse=True)):
                blocks = sorted(by_operation[operation], key=self.frontier.has)
                if claimed := blocks[-MAX_BLOCKS:] * (number < _MOST_ENTRIES):
                    forms = trimmed_after(plan.case.ops, operation)
                    trials = self._trials(claimed, forms, max(rarities.get(b, programs) for b in claimed))
                    self._waiting.append(_Claim(trials, plan.compiles, *next(trials)))
                if programs > _FIRST_PROGRAMS:
                    uncredited += (each for each in blocks if each not in claimed and self.frontier.has(each))
        self._breakpoints.report_again(uncredited)

    def _trials(self, blocks: Sequence[int], forms: Sequence[Sequence[Op]], rarity: int) -> _Trials:
        is_rare = rarity > _RARE_AFTER
        for form in forms:
            if hit := (yield blocks, [op for op in form if not isinstance(op, Setting)]):
                leading = list(filter(self.frontier.has, hit.blocks))
                case = yield from Refining(hit.case, leading, self.frontier.has).run()
                self._kept.update(hit.blocks)
                self._keep(case, list(map(self._breakpoints.name, hit.blocks)), rarity)
                if not (
                    blocks := [each for each in blocks if each not in hit.blocks and self.frontier.has(each)]
                ):
                    return
        if is_rare:  # it may have needed the history of a worker that is gone
            self._breakpoints.report_again([each for each in blocks if self._chances_used[each] == 1])

    def test(self) -> None:
        """The latest claims first. While the others wait, the search takes most of the branches behind their blocks."""
        tried = 0
        for _ in range(_ROUNDS):
            if tried >= _MOST_TRIED or not (batch := self._next_batch()):
                return
            tried += len(batch)
            self._breakpoints.rearm(claimed := {block for claim, _ in batch for block in claim.blocks})
            outcomes, hits = self._run([case for _, case in batch]), self._breakpoints.drain()
            hitters = {block: SharedMemory.place(at)[0] for block, at in hits.items()}
            # A program that has been cut down may reach something new itself.
            passed = (at for at, outcome in enumerate(outcomes) if outcome.passed)
            self.note(
                {at: Plan(batch[at][1], batch[at][0].compiles) for at in passed},
                {
                    block: at
                    for block, at in hits.items()
                    if block not in claimed and self.frontier.has(block)
                },
                self._programs,
            )
            for index, (claim, case) in enumerate(batch):
                own = [block for block in claim.blocks if hitters.get(block) == index]
                was_forestalled = any(hitters.get(block, index) < index for block in claim.blocks)
                if index >= len(outcomes) or (was_forestalled and not own):
                    self._waiting.append(claim)
                elif outcomes[index].passed:
                    self._go_on(claim, Hit(case, own) if own else None)
                elif not claim.has_failed:
                    claim.has_failed = True
                    self._go_on(claim, None)
            if not outcomes[-1].passed:
                return

    def _go_on(self, claim: _Claim, hit: Hit | None) -> None:
        with suppress(StopIteration):
            claim.blocks, claim.ops = claim.trials.send(hit)
            self._waiting.append(claim)

    def _next_batch(self) -> list[tuple[_Claim, Case]]:
        """Each round reverses the order, so that a trial does not always follow the same program."""
        batch: list[tuple[_Claim, Case]] = []
        unready: list[_Claim] = []
        while self._waiting and len(batch) < self._most_at_once:
            if not all(map(self._is_compiled, (claim := self._waiting.pop()).compiles)):
                unready.append(claim)
            elif (case := salvage(claim.ops, self._limits)) and case.ops:
                batch.append((claim, case))
            else:
                self._go_on(claim, None)
        self._waiting.extend(reversed(unready))
        return batch
