"""Running a program on the model, which gives its validity, its steps and what they should show."""

from bisect import bisect_right
from collections.abc import Container, Sequence

import numpy as np
from msgspec import Struct

from clfuzz.api.limits import Limits
from clfuzz.api.steps import QUEUE, Loop, Together
from clfuzz.model import cleanup
from clfuzz.model.errors import Rejected, Undefined, Unsupported
from clfuzz.model.objects import KernelObject, Mapping, MemoryObject, ProgramObject
from clfuzz.model.renumber import INTERVAL, renumber
from clfuzz.model.script import Script
from clfuzz.model.state import State
from clfuzz.ops.base import Command, Op
from clfuzz.ops.own_launch import Oracle
from clfuzz.ops.perform import perform
from clfuzz.ops.repeat import End, Repeat

MAX_STEPS = 1_000_000
_MAX_UNROLLED_WORK = 1 << 32  # bytes, which take the model a few seconds
MIN_LEAK_ROUNDS = 200
_MAX_UNROLLED, _MAX_COUNTED = 256, 4096
# A nest that has not settled after so many rounds, and would make so many times too many steps, is refused at once.
_PATIENCE, _HOPELESS = 4, 16
_NO_GROWTH = np.zeros(8, np.uint8)
_UNDER_16_BYTES = np.array([0xF0] + [0xFF] * 7, np.uint8)  # less than malloc's smallest block


class Case(Struct):
    """A valid program, ready to run."""

    ops: Sequence[Op]
    script: Script
    footprint: int = 0
    peak: int = 0  # the least --max-memory that it takes
    lenient: bool = False  # it is valid, but not by the generator's strict reading

    def owner(self, step: int) -> int:
        """The operation that a step came from; `len(ops)` for the clean-up at the end."""
        owners = self.script.owners
        return owners[max(bisect_right(owners, step, key=lambda owner: owner[0]) - 1, 0)][1]


def conclude(state: State, ops: Sequence[Op]) -> Case:
    state.script.begin(len(ops))
    cleanup.clean_up(state)
    return Case(ops, state.script, state.footprint, state.peak, state.lenient)


def simulate(
    ops: Sequence[Op], limits: Limits, oracle: Oracle | None = None, *, strict: bool = False
) -> Case:
    """Raises Rejected, with the index of the operation at fault.

    The lenient reading is tried only where the strict one fails, so a generated program keeps its steps.
    """
    try:
        return _simulate(State(limits, oracle=oracle), ops)
    except Undefined:
        if strict:
            raise
    return _simulate(State(limits, lenient=True, oracle=oracle), ops)


def _simulate(state: State, ops: Sequence[Op]) -> Case:
    if state.oracle:
        state.oracle.begin()
    try:
        _run(state, ops, 0, len(ops))
    except Rejected as rejection:
        rejection.operation = state.script.operation
        raise
    return conclude(state, ops)


def matching_end(ops: Sequence[Op], start: int) -> int | None:
    depth = 0
    for index in range(start, len(ops)):
        depth += isinstance(ops[index], Repeat) - isinstance(ops[index], End)
        if not depth:
            return index
    return None


def _too_long() -> Unsupported:
    return Unsupported(f"a program makes at most {MAX_STEPS} steps")


def _run(state: State, ops: Sequence[Op], index: int, stop: int, outer_rounds: int = 1) -> None:
    """`outer_rounds` is how often the repeats round these operations would have them unrolled."""
    first = index
    while index < stop:
        op = ops[index]
        state.script.begin(index)
        if len(state.script.steps) > MAX_STEPS:
            raise _too_long()
        if not len(state.script.owners) % INTERVAL:
            renumber(state)
        if isinstance(op, Repeat | End):
            end = matching_end(ops, index)
            if end is None or not isinstance(op, Repeat) or not op.count:
                raise Unsupported("repeat and end come in pairs, with at least one round")
            # Beside anything that writes, it may start from the same bytes in each outer round.
            is_alone = outer_rounds > 1 and all(
                other.plain_read_of for other in (*ops[first:index], *ops[end + 1 : stop])
            )
            _repeat(state, ops, index, end, op, outer_rounds if is_alone else 1)
            index = end
        else:
            perform(op, state)
        index += 1


def _repeat(state: State, ops: Sequence[Op], start: int, end: int, repeat: Repeat, outer_rounds: int) -> None:
    """Unroll rounds until one leaves the model as it found it: all later ones are the same as that."""
    if state.order.unset or state.live(Mapping):
        raise Unsupported("complete every user event, and unmap everything, before a repeat")
    if state.crew or state.shared:
        raise Unsupported("a repeat begins outside threads, and before any further context or partition")
    if repeat.leaks and repeat.count < MIN_LEAK_ROUNDS:
        raise Unsupported(f"it takes {MIN_LEAK_ROUNDS} rounds to judge a leak")
    if repeat.counter:
        state.require_new(repeat.counter)
    script, keep = state.script, len(state.objects)
    if keep > 1 or state.pending:
        cleanup.settle(state)
    outside, footprint = (state.outer, state.last_steps), state.footprint
    state.outer, state.last_steps = frozenset(list(state.objects)[1:]), []
    before = _fingerprint(state)
    most = _MAX_COUNTED if repeat.counter else _MAX_UNROLLED
    rounds = min(repeat.count, most)
    for done in range(rounds):
        if repeat.counter:
            state.counters[repeat.counter] = done
        marker, expected = len(script.steps), len(script.expectations)
        script.steps.append(Loop(1, 0))
        _run(state, ops, start + 1, end, outer_rounds * rounds)
        script.begin(end)
        cleanup.clean_up(state, keep)
        after = _fingerprint(state)
        length, steady, before = len(script.steps) - marker - 1, after == before and not repeat.counter, after
        # The round's objects are gone, but the judge keeps what it should have shown.
        footprint += sum(len(expectation.data) for expectation in script.expectations[expected:])
        state.footprint = footprint
        check = None
        if steady and repeat.leaks:
            if any(isinstance(step, Together) for step in script.steps[marker:]):
                raise Unsupported("a driver may keep memory for each new thread, so no leak can be judged")
            if repeat.count - done < MIN_LEAK_ROUNDS // 2:
                raise Unsupported("too few rounds are alike to judge a leak")
            check = script.expect("leak", "the bytes gained each round", _NO_GROWTH, _UNDER_16_BYTES)
        script.steps[marker] = Loop(repeat.count - done if steady else 1, length, check)
        if steady:
            break
        has_nest = any(isinstance(op, Repeat) for op in ops[start + 1 : end]) if done == _PATIENCE else False
        if has_nest and outer_rounds > 1 and length * rounds * outer_rounds > _HOPELESS * MAX_STEPS:
            script.begin(start)
            raise _too_long()
        script.work += sum(len(mark) for mark in after if isinstance(mark, bytes))
        if script.work > _MAX_UNROLLED_WORK:
            raise Unsupported("this repeat changes too much outer memory for the model to follow")
    else:
        if repeat.count > most or repeat.leaks:
            script.begin(start)
            what = "has a counter" if repeat.counter else "changes outer memory in every round"
            raise Unsupported(f"a repeat that {what} has at most {most} rounds")
    state.counters.pop(repeat.counter or "", None)
    state.outer, state.last_steps = outside


def _fingerprint(state: State) -> list[object]:
    """All that a round can change of the objects that outlive it."""
    marks: list[object] = []
    for item in state.objects.values():
        if isinstance(item, MemoryObject):
            marks.append(item.storage.fingerprint())
        elif isinstance(item, KernelObject):
            marks.append({i: (a.value, a.number, a.is_alive() and id(a.item)) for i, a in item.args.items()})
            marks.append([item.indirect, *(each.references and id(each) for each in item.declared)])
        elif isinstance(item, ProgramObject):
            marks.append(item.has_kernels)
    return marks


def _placed_among(command: Command, names: Container[str]) -> Command:
    """A command need not go with its queue, or with what it waited for."""
    queue = command.queue if command.queue in names else QUEUE
    return command.but(queue=queue, wait=tuple(name for name in command.wait if name in names))


def salvage(ops: Sequence[Op], limits: Limits, *, lenient: bool = False) -> Case | None:
    """The program without the operations that an edit has made invalid; None if that breaks a repeat."""
    ops = list(ops)
    if not any(isinstance(op, Repeat | End) for op in ops):
        state, kept = State(limits, lenient=lenient), list[Op]()
        for op in ops:
            state.script.begin(len(kept))
            if not len(state.script.owners) % INTERVAL:
                renumber(state)
            if isinstance(op, Command) and not all(name in state.objects for name in (op.queue, *op.wait)):
                op = _placed_among(op, state.objects)
            try:
                perform(op, state)
            except Rejected:
                continue
            kept.append(op)
        return conclude(state, kept)
    while True:
        try:
            return simulate(ops, limits, strict=not lenient)
        except Rejected as rejection:
            assert rejection.operation is not None
            if isinstance(ops.pop(rejection.operation), Repeat | End):
                return None
