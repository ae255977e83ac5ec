"""Whose fault it is when a call gives an unexpected code, or a worker dies."""

import signal
from pathlib import Path
from typing import Any

from msgspec import Struct

from clfuzz.api import constants as cl
from clfuzz.api.steps import Call, Cap, function_of
from clfuzz.findings.failure import Failure, Frame, Outcome
from clfuzz.program.simulate import Case
from clfuzz.runner import autopsy
from clfuzz.runner.stacks import Stacks
from clfuzz.worker.protocol import Done

_ENDED_FROM_OUTSIDE = "the worker was ended from outside"
_KILLED_FROM_OUTSIDE = {
    signal.SIGKILL,
    signal.SIGTERM,
    signal.SIGINT,
    signal.SIGHUP,
    signal.SIGXCPU,
    signal.SIGXFSZ,
}


class StopContext(Struct):
    """Where a worker stood, and what it had said."""

    case: Case
    step: int
    round: int
    stderr: str
    machine_trouble: str  # such as a full disk

    def place(self) -> dict[str, Any]:
        """The fields of a failure that say where."""
        function = function_of(self.case.script.steps[self.step])
        return {"operation": self.case.owner(self.step), "round": self.round, "function": function}

    def excuse(self) -> str:
        return self.machine_trouble or autopsy.out_of_room(self.stderr)

    def no_verdict(self, why: str) -> Outcome:
        return Outcome(
            inconclusive=why, stderr=self.stderr, disturbed=why in (self.excuse(), _ENDED_FROM_OUTSIDE)
        )


def judge_code(stop: StopContext, done: Done, code: int) -> Outcome:
    script, place = stop.case.script, stop.place()
    if done.detail:
        stop.stderr += f"\nbuild log:\n{done.detail}"
    if excuse := done.excuse or stop.excuse():
        outcome = stop.no_verdict(excuse)
    elif code in cl.RESOURCE_ERRORS or script.excused.get(stop.step) == code:
        outcome = stop.no_verdict(f"{place['function']} gave {cl.error_name(code)}")
    else:
        step = script.steps[stop.step]
        expected = step.expect if isinstance(step, Call) else 0
        failure = Failure(kind="wrong-error", code=code, expected_code=expected, **place)
        outcome = Outcome(failure, stderr=stop.stderr, building=done.building)
    outcome.code = code
    return outcome


def judge_hang(stop: StopContext, stacks: Stacks) -> Outcome:
    if stop.step in stop.case.script.may_block:
        outcome = stop.no_verdict("a call waited for work that a user event holds back")
    elif excuse := stop.excuse():
        outcome = stop.no_verdict(excuse)
    else:
        failure = Failure(kind="hang", frames=stacks[0], threads=stacks[1], **stop.place())
        outcome = Outcome(failure, stderr=stop.stderr)
    outcome.hung = True
    return outcome


def _is_the_caps_doing(frames: tuple[Frame, ...]) -> bool:
    """Under our cap, the C++ runtime may lack the room even to report that there is none."""
    throwing = any((frame.function or "").startswith(("__cxa_", "_Unwind_")) for frame in frames)
    return throwing or not any(frame.in_driver for frame in frames[:8])


def judge_death(stop: StopContext, exit_code: int | None, record: bytes, driver: Path) -> Outcome:
    """`exit_code` is negative for a signal, and None where it cannot be known."""
    if excuse := stop.excuse():
        return stop.no_verdict(excuse)
    cause = autopsy.noted_signal(record)
    if not cause:
        if exit_code is None or -exit_code in _KILLED_FROM_OUTSIDE:
            return stop.no_verdict(_ENDED_FROM_OUTSIDE)
        cause = signal.Signals(-exit_code).name if exit_code < 0 else f"exit status {exit_code}"
    frames, own_thread = autopsy.backtrace(record, driver)
    if not frames:
        frames, own_thread = autopsy.sanitizer_backtrace(stop.stderr, driver)
    if any(isinstance(step, Cap) for step in stop.case.script.steps) and _is_the_caps_doing(frames):
        return stop.no_verdict("something other than the driver's own code failed under the memory cap")
    message = autopsy.complaint(stop.stderr, aborted=cause == "SIGABRT")
    failure = Failure(
        kind="crash", signal=cause, message=message, frames=frames, own_thread=own_thread, **stop.place()
    )
    return Outcome(failure, stderr=stop.stderr)
