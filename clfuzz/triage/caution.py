"""Stopping at the first sign that the device itself is in trouble, as `--cautious` asks."""

from collections.abc import Sequence

from clfuzz.api import constants as cl
from clfuzz.findings.failure import Failure, Outcome
from clfuzz.program.simulate import Case
from clfuzz.triage.pipeline import Triage
from clfuzz.triage.sighting import sight

# How drivers say that a kernel has faulted or that the device is lost; so do codes of their own.
_FAULT_CODES = cl.RESOURCE_ERRORS | {
    cl.ERROR[name]
    for name in ("DEVICE_NOT_AVAILABLE", "EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST", "INVALID_COMMAND_QUEUE")
}


class DeviceFault(BaseException):
    """Nothing more may be run, so no handler of ordinary errors is to catch this."""


def reason_to_stop(outcome: Outcome) -> str:
    if outcome.hung:
        return "the device hung, and --cautious is set"
    if outcome.code in _FAULT_CODES or outcome.code not in cl.NAMES["error"]:
        return f"the device reported a fault ({cl.error_name(outcome.code)}), and --cautious is set"
    return ""


def save_what_led_here(
    triage: Triage,
    case: Case,
    outcome: Outcome,
    why: str,
    earlier: Sequence[bytes] = (),
    seen_at_s: float = 0,
) -> str:
    """Without running it again. Returns what to tell the user."""
    failure = outcome.failure or Failure(
        kind="wrong-error" if outcome.code else "hang",
        operation=len(case.ops),
        code=outcome.code,
        message=outcome.inconclusive,
    )
    sighting = sight(case, Outcome(failure, stderr=f"{outcome.stderr}\n{why}\n"), seen_at_s)
    return f"{why}; what led to it is saved as {triage.keep_as_seen(sighting, earlier, 0).finding.id}"


def stop_at_first_fault(triage: Triage) -> None:
    """Raise DeviceFault from any run that gives a reason to stop, a minimizer's candidates too."""

    def on_anomaly(case: Case, outcome: Outcome) -> None:
        if why := reason_to_stop(outcome):
            raise DeviceFault(save_what_led_here(triage, case, outcome, why))

    triage.runner.on_anomaly = on_anomaly
