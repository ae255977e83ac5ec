"""A bug's own code: the driver's blocks that its minimized program runs, and no simpler program that passes."""

from collections.abc import Container, Iterable, Iterator, Sequence
from contextlib import suppress
from copy import copy

from msgspec import structs

from clfuzz.api.limits import MIB, Limits
from clfuzz.api.steps import Pause
from clfuzz.findings.grouping import OwnCode
from clfuzz.findings.specimen import Specimen
from clfuzz.minimize.neighbours import neighbours
from clfuzz.minimize.operations import with_data
from clfuzz.model.expectation import Expectation
from clfuzz.ops.base import Command, Op
from clfuzz.ops.buffers import Buffer
from clfuzz.ops.images import Image
from clfuzz.ops.ordering import Finish
from clfuzz.ops.programs import Kernel
from clfuzz.ops.svm import Svm, SvmRead, SvmWrite
from clfuzz.ops.threads import Thread
from clfuzz.ops.transfers import Read, Write
from clfuzz.program.repeat import body_of, repeated
from clfuzz.program.simulate import Case, salvage
from clfuzz.runner.growth import grows_each_time
from clfuzz.runner.runner import Runner
from clfuzz.runner.target import TargetError
from clfuzz.triage.tracing import Traced, TracedRunner
from clfuzz.triage.trial import LARGE_FOOTPRINT

_LONGEST, _MOST_ROUNDS = 32, 1000
_PASSES, _RERUNS = 2, 6  # a breakpoint changes the timing, so the later runs differ from the first
_SHORTEST_IN_A_READ = 3  # blocks; less is a step aside, which it takes after many a writer
_PAUSE = 5000  # microseconds
_SLOW_WRITE = (Buffer("b", MIB), Write("b", data=1, blocking=False))
# Whether a read must wait is chance. SVM cannot be made with contents, so few neighbours show a read of it that passes.
_CONTROLS = (
    [*_SLOW_WRITE, Read("b")],
    [*_SLOW_WRITE, Finish(), Read("b")],
    [Svm("v", 1), SvmWrite("v", data=1), SvmRead("v")],
)


def _writer_in(traced: Traced) -> int | None:
    failure = traced.outcome.failure
    return failure.difference.writer if failure and failure.difference else None


def _without_data(op: Op) -> Op:
    return op.but(data=None) if isinstance(op, Buffer | Image) else op


def _clears_the_writer(passing: Case, beginning: Sequence[Op]) -> bool:
    """Not if it may have the same wrong bytes, and just not look at them. The writer ends the `beginning`."""
    if list(map(_without_data, passing.ops[: len(beginning)])) == list(map(_without_data, beginning)):
        return False
    alike = {at for at, op in enumerate(passing.ops) if type(op) is type(beginning[-1])}
    seen = (at for look in _looks(passing) if look.source for at, _ in look.source.writers)
    return not alike or not alike.isdisjoint(seen)


def _looks(case: Case) -> list[Expectation]:
    return [each for each in case.script.expectations if each.subject == "data"]


def _could_show(case: Case, whole: Traced) -> bool:
    """Not if its last look says nothing of the byte that was wrong."""
    failure, looks = whole.outcome.failure, _looks(case)
    if not (failure and failure.difference and failure.difference.subject == "data" and looks):
        return True
    known = looks[-1].known
    return known is None or bool(known[min(failure.difference.first, len(known) - 1)])


def _suspects(whole: Traced) -> Container[int | None]:
    """Even the clean-up may leak. A read that finds work done which should be held back is only a witness."""
    ops, failure = whole.case.ops, whole.outcome.failure
    if failure is None:
        return set(range(len(ops) + 1))
    failed = ops[failure.operation : failure.operation + 1]
    waits = any(isinstance(op, Command) and op.wait for op in failed)
    is_witness = failure.kind == "wrong-data" and not waits and any(op.holds_work_back for op in ops)
    return [failure.operation] if failed and not is_witness else []


def _paused(case: Case, operation: int) -> Case:
    script = copy(case.script)
    at = next(step for step, owner in script.owners if owner >= operation)
    script.steps = [*script.steps[:at], Pause(_PAUSE), *script.steps[at:]]
    script.owners = [(step + (step > at), owner) for step, owner in script.owners]
    return structs.replace(case, script=script)


class _Candidates:
    """Blocks of a failing run, from which those of passing runs are struck off."""

    def __init__(self, whole: Traced, blocks: Iterable[int]) -> None:
        self._whole, self.blocks = whole, set(blocks)
        self._passing_calls = set[str]()

    def strike_off(self, passing: Traced) -> None:
        self.blocks.difference_update(passing.hits)
        self._passing_calls.update(passing.calls().values())

    def way(self, reruns: Sequence[Traced], operations: Container[int | None]) -> list[int]:
        """Those of the first call in these operations that has any, if they begin alike in every run.

        If no passing program made that call, they are simply all of it.
        """
        whole = self._whole
        within = [
            each
            for each, at in whole.hits.items()
            if each in self.blocks and whole.case.owner(at) in operations
        ]
        if not within or any(
            next(filter(within.__contains__, run.hits), None) != within[0] for run in reruns
        ):
            return []
        step = whole.hits[within[0]]
        is_a_branch = whole.calls().get(step) in self._passing_calls
        return [block for block in within if whole.hits[block] == step] if is_a_branch else []


class BlockFinder:
    def __init__(self, like: Runner, limits: Limits) -> None:
        self._limits, self._tracing = limits, TracedRunner(like, limits)
        self._found: dict[tuple[Op, ...], OwnCode] = {}

    def _case(self, ops: Sequence[Op]) -> Case | None:
        """None where each try would compile or take long, or threads leave open whose a block is."""
        compiles = any(isinstance(op, Kernel) and not op.builds_quickly() for op in ops)
        if compiles or any(isinstance(op, Thread) for op in ops) or not self._tracing.works:
            return None
        case = salvage(ops, self._limits)
        return case if case and len(case.ops) == len(ops) and case.footprint <= LARGE_FOOTPRINT else None

    def own_code(self, specimen: Specimen) -> OwnCode:
        if (ops := tuple(specimen.ops)) not in self._found:
            self._found[ops] = OwnCode()
            with suppress(TargetError):
                self._found[ops] = self._measure(specimen)
        return self._found[ops]

    def takes_a_turn_of(self, ops: Sequence[Op], known: Iterable[Specimen]) -> bool:
        """Does a program that is not minimized yet go the way of one of these?"""
        if not (case := self._case(ops)):
            return False
        turns = {turn for each in known for turn in self.own_code(each).way[:1]}
        with suppress(TargetError), self._tracing.worker_for(ops):
            return bool(turns) and not turns.isdisjoint(self._tracing.run(case, turns).hits)
        return False

    def _measure(self, specimen: Specimen) -> OwnCode:
        """None for a race, whose body passes by itself."""
        body, repeat = body_of(specimen.ops)
        is_long = len(body) > _LONGEST or (repeat and specimen.is_race and repeat.count > _MOST_ROUNDS)
        if is_long or not (case := self._case(body)):
            return OwnCode()
        with self._tracing.worker_for(body):
            if repeat and (loop := salvage(repeated(body, min(repeat.count, _MOST_ROUNDS)), self._limits)):
                self._tracing.run(loop, ())  # for a bug that needs many calls to have been made
            whole = self._like_its_neighbours(self._tracing.run(case))
            is_measurable = whole.outcome.failure or specimen.failure.kind == "leak"
            return self._own_code_of(whole) if is_measurable else OwnCode()

    def _like_its_neighbours(self, whole: Traced) -> Traced:
        """They get contents, so it does too if it can. Otherwise having none would pass for its own way."""
        filled = self._case(with_data(whole.case.ops)) if _writer_in(whole) is not None else None
        if filled is None or filled.ops == whole.case.ops:
            return whole
        traced = self._tracing.run(filled)
        return traced if _writer_in(traced) == _writer_in(whole) else whole

    def _own_code_of(self, whole: Traced) -> OwnCode:
        failure, writer = whole.outcome.failure, _writer_in(whole)
        # A refusal is made in its call, and many others could set its scene.
        refused = failure.operation if failure and failure.kind == "wrong-error" else None
        own = _Candidates(whole, whole.hits if refused is None else whole.blocks_of(refused))
        writers = _Candidates(whole, () if writer is None else whole.blocks_of(writer))
        self._strike_off_neighbours(whole, own, writers)
        reruns = []
        is_slow = failure is not None and failure.kind == "hang"
        cases = [whole.case] * (1 if is_slow else _RERUNS)
        for case in (*cases, *([_paused(whole.case, failure.operation)] if failure and not is_slow else ())):
            if armed := own.blocks | writers.blocks:  # what was chance does not come again
                reruns.append(rerun := self._tracing.run(case, armed))
                own.blocks.intersection_update(rerun.hits)
                writers.blocks.intersection_update(rerun.hits)
        # A race may pass, above all after a pause, and its turn says only who was first.
        is_dependable = not failure or all(rerun.outcome.failure for rerun in reruns)
        way = own.way(reruns, _suspects(whole))
        if writer is not None and len(way) < _SHORTEST_IN_A_READ:
            way = writers.way(reruns, [writer])
        return OwnCode(frozenset(own.blocks), way if is_dependable else ())

    def _strike_off_neighbours(self, whole: Traced, own: _Candidates, writers: _Candidates) -> None:
        ops, writer = whole.case.ops, _writer_in(whole)
        # Wrong bytes pass where nothing says what they should be.
        simpler = neighbours(ops) if writer is None else map(with_data, neighbours(ops))
        families = {"buffers", *(op.family for op in ops)}
        programs: list[Sequence[Op]] = [*simpler, *(each for each in _CONTROLS if each[0].family in families)]
        for _ in range(_PASSES):
            tried, programs = programs, []
            for passing in self._passing(whole, tried, own, writers):
                programs.append(passing.case.ops)
                own.strike_off(passing)
                if writer is not None and _clears_the_writer(passing.case, ops[: writer + 1]):
                    writers.strike_off(passing)

    def _passing(
        self, whole: Traced, programs: Iterable[Sequence[Op]], *left: _Candidates
    ) -> Iterator[Traced]:
        for ops in dict.fromkeys(map(tuple, programs)):
            armed = {block for each in left for block in each.blocks}
            case = salvage(ops, self._limits) if armed else None
            if case and case.ops and _could_show(case, whole):
                traced = self._tracing.run(case, armed)
                if traced.outcome.passed and (whole.outcome.failure or not self._grows(case)):
                    yield traced

    def _grows(self, case: Case) -> bool:
        """One run of a leak passes, and a neighbour may have the leak too."""
        return grows_each_time(lambda: self._tracing.run(case, ()).outcome)

    def close(self) -> None:
        self._tracing.close()
        self._found = {}
