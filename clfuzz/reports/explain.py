"""A failure in plain words, for reports and for the terminal."""

import re
import unicodedata
from collections.abc import Sequence

from clfuzz.api import constants as cl
from clfuzz.api.limits import MIB
from clfuzz.findings.failure import Difference, Failure
from clfuzz.findings.record import Finding
from clfuzz.findings.signature import culprit
from clfuzz.model.script import PRINTED
from clfuzz.ops.base import Op
from clfuzz.ops.launch import Launch
from clfuzz.ops.programs import Kernel
from clfuzz.ops.queries import Query, ShortQuery
from clfuzz.program.text import show_operation

_PROMISES = {
    "crash": "Every call is valid, so each must succeed or give a resource error.",
    "hang": "Every command's prerequisites are met, so each must complete.",
    "wrong-data": "A command changes exactly the bytes that it names, and later commands see the change.",
    "wrong-error": "A call gives an error code only under the conditions listed for it, and then it must.",
    "wrong-state": "Queries, event states and callbacks must reflect what was done to the object.",
    "leak": "An object is deleted once it is released and its commands have finished.",
}
_OF_RANDOM_KERNELS = (
    "In this launch the kernel ends, and has no race, overflow, divergent barrier, uninitialized value or access "
    "out of bounds, so it has one result. See the OpenCL C specification."
)
_OF_THEIR_BUILDS = (
    "The kernel is valid, and needs only what the device offers. See the OpenCL C specification."
)


def printable(said: str) -> str:
    """A driver's text without what a terminal or a browser would act on."""
    return "".join(c if c in "\n\t" or unicodedata.category(c)[0] != "C" else ascii(c)[1:-1] for c in said)


def _line(ops: Sequence[Op], index: int | None) -> str:
    return f"`{show_operation(ops[index])[:200]}`" if index is not None and 0 <= index < len(ops) else ""


def _difference(ops: Sequence[Op], failure: Failure, wrong: Difference) -> tuple[str, str]:
    number = int.from_bytes(
        bytes.fromhex("".join(re.findall("[0-9a-f]{2}", wrong.actual))), "little", signed=True
    )
    if wrong.subject == "leak":
        return "memory use levels off", f"the process gains about {number} bytes every round"
    if wrong.subject == "pointer":
        return (
            f"the right pointer or handle ({wrong.what})",
            f"one that is off by {number:+#x}; repro.c prints both",
        )
    if wrong.what == PRINTED:
        expected, actual = (
            repr(bytes.fromhex(text).rstrip(b"\0"))[1:] for text in (wrong.expected, wrong.actual)
        )
        return f"{expected} ({PRINTED}, from byte {wrong.shown_from})", actual
    place = f"{wrong.what}, from byte {wrong.shown_from}" if wrong.size > 8 else wrong.what
    actual = wrong.actual
    if wrong.size > 8:
        actual += f" ({wrong.count} of {wrong.size} bytes differ, from {wrong.first} to {wrong.last})"
    if writer := _line(ops, wrong.writer):
        place += f", last written by {writer}"
    if seen_by := _line(ops, failure.operation):
        actual += f", seen by {seen_by}"
    return f"{wrong.expected} ({place})", actual


def expected_and_actual(ops: Sequence[Op], failure: Failure) -> tuple[str, str]:
    if failure.difference:
        return _difference(ops, failure, failure.difference)
    line = _line(ops, failure.operation)
    where = " ".join(filter(None, (failure.function, f"at {line}" if line else "while cleaning up")))
    place = f" in {where}" if failure.function else f" {where}"
    if failure.kind == "wrong-error":
        source = " from" * bool(failure.function)
        return cl.error_name(failure.expected_code), f"{cl.error_name(failure.code)}{source} {where}"
    if failure.kind == "hang":
        return "the program ends", f"no progress{place}"
    cause = f"{failure.signal} ({failure.message})" if failure.message else failure.signal
    return (
        "the program ends normally",
        f"{cause} in {f'{failure.dead_thread}, during ' * failure.own_thread}{where}",
    )


def by_work_item(failure: Failure) -> str:
    """A table of the first wrong numbers, with who should have written them where the model knows that."""
    elements = failure.difference.elements if failure.difference else ()
    rows = [
        ("", "work-item", "expected", "actual"),
        *((e.place, e.work_item or "none", e.expected, e.actual) for e in elements),
    ]
    if not any(element.work_item for element in elements):
        return table([(place, *numbers) for place, _, *numbers in rows]) if elements else ""
    return table(rows)


def table(rows: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.rjust, row, widths)) for row in rows)


def rule(ops: Sequence[Op], failure: Failure) -> str:
    blamed = culprit(ops, failure)
    is_another_calls = failure.kind in ("wrong-error", "wrong-state") and not isinstance(
        blamed, Kernel | Launch
    )
    if any(isinstance(op, Kernel) and op.code for op in ops) and not is_another_calls:
        return _OF_RANDOM_KERNELS if any(isinstance(op, Launch) for op in ops) else _OF_THEIR_BUILDS
    telling = [op for op in (blamed, *reversed(ops)) if op and (op is blamed or not op.routine)]
    sections = list(dict.fromkeys(op.section for op in telling if op.section))[:3]
    places = [f'"{section}"' for section in sections]
    if isinstance(blamed, Query | ShortQuery):
        places.insert(0, f"the entry for {blamed.parameter}")
    elif failure.function and not places:
        places.append(f"the entry for {failure.function}")
    where = f": {'; '.join(places)}" if places else ""
    return f"{_PROMISES[failure.kind]} See the OpenCL API specification{where}."


def size_range(finding: Finding) -> str:
    if finding.size_range is None:
        return ""
    low, high = finding.size_range
    top = f"to {high} bytes ({high / MIB:.1f} MiB)" if high else "up to the largest that could be tried"
    return f"To a thousandth, it fails for sizes from {low} bytes ({low / MIB:.1f} MiB) {top}."


def rate(finding: Finding) -> str:
    if not finding.reproduced:
        return f"It was seen in a campaign, and came back in none of {finding.runs} runs."
    return f"It failed in {finding.reproduced} of {finding.runs} runs, each in a fresh process."


def native(finding: Finding) -> str:
    result = finding.native
    if result is None:
        return "repro.c has not been run yet."
    if result.problem:
        return f"repro.c could not be tried: {result.problem}"
    condition = " while other processes kept all cores busy, and passed otherwise" * result.busy
    return f"repro.c failed in {result.failed} of {result.runs} runs{condition}."


def is_memory_safety(finding: Finding) -> bool:
    difference = finding.failure.difference
    return finding.kind in ("crash", "wrong-data") or finding.failure.expected_code != 0 or (
        difference is not None and difference.subject == "guard"
    )  # fmt: skip
