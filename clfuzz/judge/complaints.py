"""Oclgrind's reports, in the terms of the user's program."""

import re
from collections.abc import Iterator, Sequence

from msgspec import Struct

from clfuzz.judge.references import MOST_REPORTS
from clfuzz.judge.verdict import Fault
from clfuzz.ops.own_launch import OwnLaunch

BOUNDS = (
    "C99 6.5.6, which OpenCL C keeps: an access outside the object that a pointer points into is undefined"
)
RACES = "Memory Ordering Rules: a data race is undefined"
_BARRIERS = "OpenCL C, Synchronization Functions: all work-items of a work-group must reach each barrier, equally often"
_COPIES = "OpenCL C, Async Copies: all work-items of a work-group must make the same copy, and wait for it"
_ALIGNMENT = "OpenCL C, Alignment of Types: a pointer must be aligned to the size of what it points to"
_FLAGS = "Creating Buffer Objects: a kernel may not write READ_ONLY memory, or read WRITE_ONLY memory"
_OFFSET_BITS, _PRIVATE_OFFSET_BITS = 48, 32  # above them, an address holds the number of its allocation
_ACCESS = re.compile(r"Invalid (read|write) of size (\d+) at (\w+) memory address 0x(\w+)")


class Report(Struct, frozen=True):
    head: str
    items: tuple[tuple[int, ...], ...]
    lines: tuple[int, ...]
    text: str

    @property
    def line(self) -> int:
        return self.lines[0] if self.lines else 0

    @property
    def address(self) -> int:
        found = re.search(r"address 0x(\w+)", self.head)
        return int(found[1], 16) if found else 0


def reports_in(said: str) -> list[Report]:
    return [
        Report(
            block.partition("\n")[0],
            tuple(tuple(map(int, item)) for item in re.findall(r"Global\((\d+),(\d+),(\d+)\)", block)),
            tuple(map(int, re.findall(r"At line (\d+)", block))),
            block,
        )
        for block in re.split(r"\n(?=\S)", said)
        if "\n\tKernel:" in block
    ]


def name_of(item: Sequence[int], launch: OwnLaunch) -> str:
    ids = ",".join(map(str, item[: len(launch.geometry.size)]))
    return f"({ids})" if "," in ids else ids


def _who(reports: Sequence[Report], launch: OwnLaunch, *, is_all: bool) -> str:
    items = sorted({report.items[0] for report in reports if report.items}, key=lambda item: item[::-1])
    names = [name_of(item, launch) for item in items] or ["?"]
    who = f"work-items {names[0]} to {names[-1]}" if len(names) > 1 else f"work-item {names[0]}"
    return who + " (and perhaps more)" * (not is_all)


def _place(report: Report) -> tuple[int, int]:
    """The allocation and the offset, which may be negative."""
    bits = _PRIVATE_OFFSET_BITS if " private " in report.head else _OFFSET_BITS
    number = (report.address + (1 << bits - 1)) >> bits
    return number, report.address - (number << bits)


def _named_in_line(launch: OwnLaunch, line: int, space: str) -> Iterator[str]:
    kernel = launch.kernel
    used = {node.name for node in kernel.nodes if node.kind == "DECL_REF_EXPR" and node.line == line}
    for param, arg in zip(kernel.params, launch.args, strict=True):
        if param.name in used and param.space == space == "local":
            yield f"{param.name} (local:{arg.number})"
    for node in (*kernel.parsed.variables, *kernel.variables):
        if node.name in used and node.is_array and node.space == space:
            yield f"the {space} array {node.name}{node.type[node.type.index('[') :]}"


def _object(report: Report, launch: OwnLaunch, space: str) -> str:
    number, _ = _place(report)
    if space in ("global", "constant") and 0 < number <= len(launch.operands):
        operand = launch.operands[number - 1]
        name, param = operand.memory.name, launch.kernel.params[operand.params[0]].name
        return f"the {'sub-' * operand.memory.is_part}{operand.memory.noun} {name}{f' (as {param})' * (param != name)}"
    named = _named_in_line(launch, report.line, "constant" if space == "global" else space)
    return " or ".join(dict.fromkeys(named)) or f"an object in {space} memory"


def _bounds_advice(launch: OwnLaunch, first: Report, space: str) -> str:
    (offset, *_), (size, *_) = launch.geometry.offset, launch.geometry.size
    if space == "local":
        return "A local array needs room for every work-item of the group, and local: counts bytes, not elements."
    if offset and first.items and first.items[0][0] >= size:
        return (
            f"The global size counts work-items from the offset on, so ids run from {offset} to {offset + size - 1}; "
            f"to end before {size}, launch {size - offset} of them."
        )
    return "Check the index, the launch's size, and that the buffer's size counts bytes." * (
        space == "global"
    )


def _out_of_bounds(launch: OwnLaunch, first: Report, who: str) -> tuple[str, str]:
    found = _ACCESS.match(first.head)
    assert found
    verb, size, space = found[1] + "s" * ("items" not in who), int(found[2]), found[3]
    number, offset = _place(first)
    if not number:
        return f"{who} {verb} through a pointer that is NULL, or points to nothing", ""
    room = ""
    if space in ("global", "constant") and number <= len(launch.operands):
        room = f", which has {launch.operands[number - 1].region.size} bytes"
    problem = f"{who} {verb} outside {_object(first, launch, space)}{room}: first bytes {offset} to {offset + size - 1}"
    return problem, _bounds_advice(launch, first, space)


def _race(launch: OwnLaunch, report: Report) -> tuple[str, str]:
    space = "local" if " local " in report.head else "global"
    who = " and ".join(name_of(item, launch) for item in report.items) or "of an async copy"
    other = f" (the other access is in line {report.lines[-1]} of the kernel)" * (len(set(report.lines)) > 1)
    place = f"byte {_place(report)[1]} of {_object(report, launch, space)}"
    problem = f"work-items {who} have a {report.head.split()[0].lower()} data race on {place}{other}"
    if len(set(re.findall(r"Group\([\d,]+\)", report.text))) > 1:
        return problem, "Nothing orders two work-groups: use an atomic, a second buffer, or a second launch."
    return problem, f"Put barrier(CLK_{space.upper()}_MEM_FENCE) between the two accesses, or use an atomic."


def _explain(launch: OwnLaunch, first: Report, who: str) -> tuple[str, str, str]:
    """The problem, advice, and the rule if it surely breaks one."""
    head, line = first.head, [*launch.kernel.source.split("\n"), ""][first.line - 1 :][:1]
    if _ACCESS.match(head):
        return *_out_of_bounds(launch, first, who), BOUNDS
    if "data race" in head:
        # The usual way to add floats atomically starts with a plain load, and OpenCL 1.2 has no word against it.
        is_peek = "atom" in first.text and re.search(
            r"= load volatile|= load .*cmpxchg|cmpxchg.*= load ", first.text, re.S
        )
        return *_race(launch, first), RACES * (not is_peek)
    if head.startswith("Work-group divergence") and "barrier" in head:
        count = re.search(r"Only (\d+) out of (\d+)", first.text)
        if not count:
            return f"{who} waits at another barrier than the first of its group", "", _BARRIERS
        problem = f"only {count[1]} of a group's {count[2]} work-items reach a barrier"
        return (
            problem,
            "Move the barrier out of the condition, loop or early return that some of them skip.",
            _BARRIERS,
        )
    if head.startswith(("Work-group divergence", "Work-item finished without waiting")):
        return (
            f"the work-items of a group differ in an async copy, or do not wait for it ({who})",
            "",
            _COPIES,
        )
    if index := re.match(r"Index \((-?\d+)\) exceeds static array size \((\d+)\)", head):
        spaces = ("private", "local", "constant")
        names = " or ".join(name for space in spaces for name in _named_in_line(launch, first.line, space))
        may_be_its_end = index[1] == index[2] and "&" in "".join(line)
        return (
            f"the index {index[1]} of {who} is outside {names or f'an array of {index[2]}'}",
            "",
            BOUNDS * (not may_be_its_end),
        )
    if "aligned" in head:
        return (
            f"{who} uses a pointer that is not aligned for its type",
            "vload and vstore need only an element's alignment.",
            _ALIGNMENT
            * ("packed" not in launch.kernel.source),  # Oclgrind splits some stores to those wrongly
        )
    if flag := re.search(r"(read|write)-only", head):
        return (
            f"{who} {'writes' if flag[1] == 'read' else 'reads'} memory that was made {flag[1].upper()}_ONLY",
            "",
            _FLAGS,
        )
    return f"Oclgrind says of {who}: {head}", "", ""


def faults_in(reports: Sequence[Report], launch: OwnLaunch) -> Iterator[Fault]:
    """One for each kind of report in each line."""
    alike: dict[object, list[Report]] = {}
    for report in reports:
        alike.setdefault((re.sub(r"0x\w+|\d+", "", report.head), report.line, _place(report)[0]), []).append(
            report
        )
    for group in alike.values():
        problem, advice, rule = _explain(
            launch, group[0], _who(group, launch, is_all=len(reports) < MOST_REPORTS)
        )
        yield Fault(problem, rule, launch.kernel.source, group[0].line, advice)
