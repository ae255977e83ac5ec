"""Planting mode: one fault with its effect, and a campaign that runs until it has the finding."""

import re
import statistics
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from benchmarks.bank import waiting
from benchmarks.bank.faults import CRASH, DROPPED_DEPENDENCY, EFFECTS, HANG, WRONG_CODE, WRONG_ERROR, Fault
from benchmarks.bank.grouping import searchable
from benchmarks.bank.waiting import Finding
from benchmarks.bank.wrapper import Wrapper, build


@dataclass(frozen=True)
class Result:
    fault: Fault
    set_off: float | None  # seconds from the command's start, like `found`
    found: float | None
    title: str

    def __str__(self) -> str:
        set_off, found = ("never" if when is None else f"{when:.1f} s" for when in (self.set_off, self.found))
        return f"{self.fault} | set off {set_off} | found {found} | {self.title or '-'}"


def _could_call(program: str, fault: Fault) -> bool:
    keywords = "|".join(fault.function.keywords.split())
    if keywords and not re.search(rf"^\s*(\w+\s*=\s*)?({keywords})\b", program, re.MULTILINE):
        return False
    return fault.effect is not DROPPED_DEPENDENCY or "wait=" in program


def is_of(finding: Finding, fault: Fault, wrapper: Wrapper, over: str) -> bool:
    """Whether the finding is the fault's, and not one of the driver's own. A replay is the last resort."""
    failure = finding.record["failure"]
    if failure["kind"] not in fault.effect.kinds:
        return False
    if fault.effect is CRASH:
        return any(frame.get("function") == fault.symbol for frame in failure.get("frames", ()))
    if fault.effect is WRONG_ERROR:
        return bool(failure.get("code") == WRONG_CODE)
    if fault.effect is HANG and not failure.get("function", "").startswith(fault.function.name):
        return False
    if not _could_call(finding.program, fault):
        return False
    hits = wrapper.new_hits(wrapper.library.with_name("replay-hits"))
    return finding.passes_on(*wrapper.target(over, hits, effects=False)) and fault.number in hits.times()


def plant(fault: Fault, out: Path, over: str, limit: float, *args: object) -> Result:
    out.mkdir(parents=True)
    wrapper = build([fault], out / "wrapper")
    if not searchable(wrapper, [fault], over, out):
        return Result(fault, 0.0, None, "the self-test refuses this driver")
    hits = wrapper.new_hits(out / "hits")

    def wanted(finding: Finding) -> bool:
        return fault.number in hits.times() and is_of(finding, fault, wrapper, over)

    began, finding = waiting.wait_for(wanted, out, limit, *wrapper.target(over, hits, effects=True), *args)
    hit = hits.times().get(fault.number)
    set_off = hit - began if hit and hit - began <= limit else None
    return Result(fault, set_off, finding.saved - began if finding else None, str(finding or ""))


def summary(results: Sequence[Result], limit: float) -> Iterator[str]:
    """In the median time until a finding, a fault that was not found counts as slower than any."""
    yield f"{'':20}{'faults':>8}{'set off':>9}{'found':>7}{'median s':>10}{'after set off':>15}"
    rows = {
        effect.name: [result for result in results if result.fault.effect is effect] for effect in EFFECTS
    }
    for name, row in (rows | {"all": list(results)}).items():
        if not row:
            continue
        median = statistics.median(float("inf") if result.found is None else result.found for result in row)
        lags = [result.found - result.set_off for result in row if result.found and result.set_off]
        set_off = sum(result.set_off is not None for result in row)
        found = sum(result.found is not None for result in row)
        until = f"{median:.1f}" if median <= limit else f"> {limit:.0f}"
        lag = f"{statistics.median(lags):.1f}" if lags else "-"
        yield f"{name:20}{len(row):8}{set_off:9}{found:7}{until:>10}{lag:>15}"
