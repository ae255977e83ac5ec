"""Ending a campaign because the device itself is in trouble."""

import time
from collections.abc import Callable, Sequence
from typing import NoReturn

from clfuzz.api import constants as cl
from clfuzz.campaign.pipe import Stop, SupervisorPipe
from clfuzz.findings.failure import Failure, Outcome
from clfuzz.program.simulate import Case
from clfuzz.targets import probes
from clfuzz.triage.pipeline import Triage
from clfuzz.triage.sighting import sight

_GRACE = 3  # seconds that a device gets to come back
# How drivers say that a kernel has faulted or that the device is lost; so do codes of their own.
_FAULT_CODES = cl.RESOURCE_ERRORS | {
    cl.ERROR[name]
    for name in ("DEVICE_NOT_AVAILABLE", "EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST", "INVALID_COMMAND_QUEUE")
}


def sign_of_device_fault(outcome: Outcome) -> str:
    if outcome.hung:
        return "hung"
    if outcome.code in _FAULT_CODES or outcome.code not in cl.NAMES["error"]:
        return f"reported a fault ({cl.error_name(outcome.code)})"
    return ""


def give_up(
    pipe: SupervisorPipe, triage: Triage, case: Case, outcome: Outcome, earlier: Sequence[bytes], why: str
) -> NoReturn:
    """Save what led here, without running it again, and end the campaign."""
    pipe.send("halt")
    failure = outcome.failure or Failure(
        kind="wrong-error" if outcome.code else "hang",
        operation=len(case.ops),
        code=outcome.code,
        message=outcome.inconclusive,
    )
    sighting = sight(case, Outcome(failure, stderr=f"{outcome.stderr}\n{why}\n"), pipe.elapsed_s)
    finding = pipe.patiently(lambda: triage.keep_as_seen(sighting, earlier, 0)).finding
    pipe.send("fatal", message=f"{why}; what led to it is saved as {finding.id}")
    raise Stop


def be_cautious(pipe: SupervisorPipe, triage: Triage, earlier: Callable[[], Sequence[bytes]] = list) -> None:
    """Give up at the first sign of a fault in any program that this runner runs, a minimizer's candidates too."""

    def on_anomaly(case: Case, outcome: Outcome) -> None:
        if sign := sign_of_device_fault(outcome):
            give_up(pipe, triage, case, outcome, earlier(), f"the device {sign}, and --cautious is set")

    triage.runner.on_anomaly = on_anomaly


def require_health(
    pipe: SupervisorPipe, triage: Triage, case: Case, outcome: Outcome, earlier: Sequence[bytes]
) -> None:
    """After a program has not passed, give up unless a trivial one does."""
    runner, limits = triage.runner, triage.probed.limits
    if probes.trouble(runner, limits):
        pipe.patiently(runner.require_room)
        for _ in range(_GRACE * 10):
            pipe.check()
            time.sleep(0.1)
        if problem := probes.trouble(runner, limits):
            give_up(
                pipe,
                triage,
                case,
                outcome,
                earlier,
                f"the device no longer passes a trivial program ({problem})",
            )
