"""A failure as it is handed to triage."""

from typing import Literal

from clfuzz.api.limits import MIB
from clfuzz.findings.failure import Outcome
from clfuzz.findings.record import Sighting
from clfuzz.findings.signature import signature
from clfuzz.kernels.ir.kernel import KEY_PREFIX
from clfuzz.ops.programs import Kernel
from clfuzz.program import text
from clfuzz.program.simulate import Case
from clfuzz.triage.filing import scrub

LARGE = "large"
_CUT_DOWN = 12  # operations
SlowSort = Literal["large", "leak", "generated", "random"]


def slow_sort(sighting: Sighting) -> SlowSort | None:
    """Which kind of slow program it comes from, if any."""
    if sighting.failure.kind == "leak":
        return "leak"
    if sighting.variant.startswith(KEY_PREFIX):
        return "random"
    return "large" if sighting.variant == LARGE else "generated" if sighting.variant else None


def _variant(case: Case, known_as: str) -> str:
    if known_as.startswith("leak") and len(case.ops) <= _CUT_DOWN:  # all leaks have one signature
        return " ".join(sorted({op.keyword for op in case.ops}))
    if any(memory.size >= MIB - 1 for _, memory in case.script.touches):
        return LARGE
    if random := next((op for op in case.ops if isinstance(op, Kernel) and op.code), None):
        return random.kernel().key
    generated = [op for op in case.ops if isinstance(op, Kernel) and op.recipe]
    return generated[0].kernel().name if generated and "generated" in known_as else ""


def sight(case: Case, outcome: Outcome, seen_at_s: float = 0, *, on_the_way: bool = False) -> Sighting:
    assert outcome.failure
    known_as = signature(case.ops, outcome.failure)
    return Sighting(
        program=text.show(case.ops),
        failure=outcome.failure,
        signature=known_as,
        stderr=scrub(outcome.stderr),
        seen_at_s=seen_at_s,
        on_the_way=on_the_way,
        variant="" if on_the_way else _variant(case, known_as),
    )
