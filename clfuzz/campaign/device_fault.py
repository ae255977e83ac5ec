"""Ending a campaign because the device itself is in trouble."""

import time
from collections.abc import Callable, Sequence
from typing import NoReturn

from clfuzz.campaign.pipe import Stop, SupervisorPipe
from clfuzz.findings.failure import Outcome
from clfuzz.program.simulate import Case
from clfuzz.targets import probes
from clfuzz.triage.caution import DeviceFault, reason_to_stop, save_what_led_here
from clfuzz.triage.pipeline import Triage

_GRACE = 3  # seconds that a device gets to come back


class _GivenUp(Stop, DeviceFault):
    pass


def give_up(
    pipe: SupervisorPipe, triage: Triage, case: Case, outcome: Outcome, earlier: Sequence[bytes], why: str
) -> NoReturn:
    """Save what led here, without running it again, and end the campaign."""
    pipe.send("halt")
    message = pipe.patiently(lambda: save_what_led_here(triage, case, outcome, why, earlier, pipe.elapsed_s))
    pipe.send("fatal", message=message)
    raise _GivenUp


def be_cautious(pipe: SupervisorPipe, triage: Triage, earlier: Callable[[], Sequence[bytes]] = list) -> None:
    """Give up at the first sign of a fault in any program that this runner runs, a minimizer's candidates too."""

    def on_anomaly(case: Case, outcome: Outcome) -> None:
        if why := reason_to_stop(outcome):
            give_up(pipe, triage, case, outcome, earlier(), why)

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
