"""The files of a finding that are made from its record and its program."""

import shlex
from collections.abc import Sequence

from msgspec import structs

from clfuzz.api.limits import Limits
from clfuzz.findings.record import Finding
from clfuzz.ops.base import Op
from clfuzz.program import text
from clfuzz.program.simulate import simulate
from clfuzz.reports.markdown import markdown_report
from clfuzz.repro.command import shell_command
from clfuzz.repro.program import c_source
from clfuzz.runner.target import Target
from clfuzz.targets import discovery
from clfuzz.targets.probes import ProbedTarget

_HEAP_CHECK_COMMAND = "cc -fsanitize=address repro.c -lOpenCL && ASAN_OPTIONS=detect_leaks=0 ./a.out"


def reproducer(
    finding: Finding, ops: Sequence[Op], limits: Limits, *, faithful: bool, shift: bool = False
) -> str:
    """With `shift`, `ops` is the finding's program with a repeat put round it."""
    seen, failure = finding.home, finding.failure
    comment = [finding.title, f"Found by clfuzz on {seen.device} ({seen.platform})."]
    if seen.settings:
        pairs = (setting.partition("=") for setting in seen.settings)
        comment.append("Run it with: " + " ".join(f"{key}={shlex.quote(value)}" for key, _, value in pairs))
    if finding.heap_check:
        comment.append(f"It needs a checking allocator: {_HEAP_CHECK_COMMAND}")
    failure = structs.replace(failure, operation=failure.operation + shift)
    return c_source(
        simulate(ops, limits), failure, comment=comment, faithful=faithful, two_devices=limits.devices > 1
    )


def report_file(finding: Finding, ops: Sequence[Op], target: Target) -> dict[str, str]:
    """The report is about the driver on which the finding was made, even if another is at work now."""
    if target.label != finding.driver:
        target = discovery.recall(finding.home.key, finding.driver) or _from_record(finding)
    return {"report.md": markdown_report(finding, ops, shell_command(target, heap_check=finding.heap_check))}


def _from_record(finding: Finding) -> Target:
    """Only to be printed, for a driver that this machine does not know."""
    pairs = (setting.partition("=") for setting in finding.home.settings)
    settings = tuple((key, value) for key, _, value in pairs if key.isidentifier())
    return Target(finding.driver, f"PATH/TO/{finding.home.library}", settings)


def first_files(finding: Finding, ops: Sequence[Op], probed: ProbedTarget) -> dict[str, str]:
    """Until the plain reproducer is known to fail, the faithful one stands in for it."""
    source = reproducer(finding, ops, probed.limits, faithful=True)
    return {"program.clp": text.show(ops), "repro.c": source, **report_file(finding, ops, probed.target)}
