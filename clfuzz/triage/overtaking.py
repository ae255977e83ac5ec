"""Finding the call that ignores its wait list. Such a bug shows in whatever that call overtakes."""

from collections.abc import Sequence

from clfuzz.api.steps import Call
from clfuzz.findings.signature import plain_call
from clfuzz.ops.base import Blocking, Command, Op
from clfuzz.ops.ordering import Barrier, Marker, Status, UserEvent
from clfuzz.program.names import tidy
from clfuzz.program.repeat import body_of
from clfuzz.program.simulate import Case
from clfuzz.triage.causes import Failing
from clfuzz.triage.trial import Trial
from clfuzz.triage.work import Work

_MOST_TRIED, _MOST_HELD = 3, 12
_LOOKS = 3  # on a busy machine the command may not get to start at once


def _enqueuing_call(case: Case, index: int) -> str:
    steps = enumerate(case.script.steps)
    calls = (step.function for at, step in steps if isinstance(step, Call) and case.owner(at) == index)
    return next((plain_call(each) for each in calls if each.startswith("clEnqueue")), "")


def _waiters(ops: Sequence[Op]) -> list[tuple[int, Command]]:
    """The last first. A marker has nothing to do early."""
    commands = ((at, op) for at, op in enumerate(ops) if isinstance(op, Command) and op.wait)
    return [(at, op) for at, op in commands if not isinstance(op, Marker)][::-1]


def _passes_with(trial: Trial, ops: Sequence[Op], barrier: Barrier, at: int) -> bool | None:
    edited = trial.case([*ops[:at], barrier, *ops[at:]])
    return all(trial.run_alone(edited).passed for _ in range(2 * trial.tries)) if edited else None


def overtaker(trial: Trial, ops: Sequence[Op]) -> str:
    """The program passes with a barrier for the same events before that call.

    Any added call may hide a race, so it must still fail with that barrier after the call, or with a plain one before.
    """
    case = trial.case(ops) if trial.failure.kind in ("wrong-data", "wrong-state") else None
    if case is None:
        return ""
    for at, op in _waiters(ops)[:_MOST_TRIED]:
        barrier = Barrier(queue=op.queue, wait=op.wait)
        controls = (barrier, at + 1), (barrier.but(wait=()), at)
        is_cured = _passes_with(trial, ops, barrier, at)
        if is_cured and any(_passes_with(trial, ops, *each) is False for each in controls):
            return _enqueuing_call(case, at)
    return ""


def _held_back(earlier: Sequence[Op], op: Command) -> list[Op]:
    held = op.but(wait=(*op.wait, "gate"), **{"blocking": False} if isinstance(op, Blocking) else {})
    watching = [Status(op.event)] if op.event else [Marker(queue=op.queue, event="next"), Status("next")]
    return tidy([*earlier, UserEvent("gate"), held, *watching])


def without_the_race(trial: Trial, ops: Sequence[Op], *, is_confirmed: bool) -> Work[Failing | None]:
    """A command that wins a race by ignoring its wait list also starts while a user event holds it back.

    That fails every time, and is quick to minimize. A race that `is_confirmed` must go if the command does wait.
    """
    first = 1 if body_of(ops)[1] else 0
    for at, op in _waiters(ops)[:_MOST_HELD]:
        yield None
        if not (case := trial.case(_held_back(ops[first:at], op))):
            continue
        outcome = next(filter(lambda each: not each.passed, map(trial.run_quickly, [case] * _LOOKS)), None)
        if not (outcome and outcome.failure and outcome.failure.operation == len(case.ops) - 1):
            continue
        if not is_confirmed or _passes_with(trial, ops, Barrier(queue=op.queue, wait=op.wait), at):
            return case, outcome
    return None
