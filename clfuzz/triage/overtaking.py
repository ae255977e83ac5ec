"""Finding the call that ignores its wait list. Such a bug shows in whatever that call overtakes."""

from collections.abc import Sequence

from clfuzz.api.steps import Call
from clfuzz.findings.signature import plain_call
from clfuzz.ops.base import Command, Op
from clfuzz.ops.ordering import Barrier, Marker
from clfuzz.program.simulate import Case
from clfuzz.triage.trial import Trial

_MOST_TRIED = 3


def _enqueuing_call(case: Case, index: int) -> str:
    steps = enumerate(case.script.steps)
    calls = (step.function for at, step in steps if isinstance(step, Call) and case.owner(at) == index)
    return next((plain_call(each) for each in calls if each.startswith("clEnqueue")), "")


def overtaker(trial: Trial, ops: Sequence[Op]) -> str:
    """The program passes with a barrier for the same events before that call.

    Any added call may hide a race, so it must still fail with that barrier after the call, or with a plain one before.
    """
    case = trial.case(ops) if trial.failure.kind in ("wrong-data", "wrong-state") else None
    if case is None:
        return ""

    def passes_with(barrier: Barrier, at: int) -> bool | None:
        edited = trial.case([*ops[:at], barrier, *ops[at:]])
        return all(trial.run_alone(edited).passed for _ in range(2 * trial.tries)) if edited else None

    commands = (
        (at, op) for at, op in enumerate(ops) if isinstance(op, Command) and not isinstance(op, Marker)
    )
    for at, op in [(at, op) for at, op in commands if op.wait][::-1][:_MOST_TRIED]:
        barrier = Barrier(queue=op.queue, wait=op.wait)
        controls = (barrier, at + 1), (barrier.but(wait=()), at)
        if passes_with(barrier, at) and any(passes_with(*each) is False for each in controls):
            return _enqueuing_call(case, at)
    return ""
