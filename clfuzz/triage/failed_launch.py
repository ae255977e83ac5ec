"""Finding a launch that fails in silence. What follows it is then the driver's choice, and often wrong bytes."""

from collections.abc import Sequence

from clfuzz.api import constants as cl
from clfuzz.findings.failure import Failure
from clfuzz.ops.base import Op
from clfuzz.ops.launch import Launch
from clfuzz.ops.ordering import Wait
from clfuzz.program.names import tidy
from clfuzz.program.repeat import body_of
from clfuzz.triage.causes import Failing
from clfuzz.triage.trial import Trial

_EVENT_FAILED = cl.ERROR["EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST"]
_MOST_AWAITED = 12


def _is_failed_event(failure: Failure) -> bool:
    return (failure.function, failure.code) == ("clWaitForEvents", _EVENT_FAILED)


def _awaited(ops: Sequence[Op], at: int, launch: Launch) -> list[Op]:
    event = launch.event or f"launched{at}"
    return [*ops[:at], launch.but(event=event), Wait((event,)), *ops[at + 1 :]]


def failed_launch(trial: Trial, ops: Sequence[Op]) -> Failing | None:
    """The program with a wait after each launch, if one of those says that its launch has failed."""
    body = awaiting = body_of(ops)[0]
    launches = [(at, op) for at, op in enumerate(body) if isinstance(op, Launch)]
    for at, launch in reversed(launches[:_MOST_AWAITED]):
        if trial.case(edited := _awaited(awaiting, at, launch)):  # not if it is recorded, or held back
            awaiting = edited
    case = trial.case(tidy(awaiting)) if awaiting is not body else None
    if not (case and (failure := (outcome := trial.run_quickly(case)).failure)):
        return None
    return (case, outcome) if _is_failed_event(failure) else None


def without_asking(ops: Sequence[Op], failure: Failure) -> Sequence[Op]:
    """The launch fails whether or not anything waits for it, so the wait is no part of its cause."""
    asking = ops[failure.operation] if _is_failed_event(failure) and failure.operation < len(ops) else None
    if not isinstance(asking, Wait):
        return ops
    rest = [op for op in ops if op is not asking]
    unused = set(asking.used()).difference(*(op.used() for op in rest))
    plain = [op.but(event=None) if isinstance(op, Launch) and op.event in unused else op for op in rest]
    return ops if plain == rest else plain
