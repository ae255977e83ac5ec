"""Running a launch again with something changed that must not matter: unwritten memory, or the groups."""

from collections.abc import Iterator, Sequence
from math import prod

import numpy as np
from msgspec import Struct, structs

from clfuzz.api.data import UNITS, Bytes, seeded
from clfuzz.api.limits import Limits
from clfuzz.judge import rewriting
from clfuzz.judge.complaints import BOUNDS, faults_in, name_of, reports_in
from clfuzz.judge.doubts import Doubt, Doubts
from clfuzz.judge.references import Run
from clfuzz.judge.staging import has_margin
from clfuzz.judge.verdict import Fault, Faulty
from clfuzz.kernels.own.tree import Node
from clfuzz.model.expectation import Mask
from clfuzz.ops.expect import UNWRITTEN_RULE
from clfuzz.ops.own_launch import Operand, OwnLaunch

_JUNK_SEED, _JUNK_BYTES = 251, (0x55, 0xD5)  # as integers and as floats, the two are large and of both signs
_NAN = 0xFF
_USUAL_GROUP, _MOST_NAMED = 64, 12
_UNSET_RULE = (
    "C99 6.7.8, and OpenCL C's address spaces: private and local memory starts with no defined value"
)
_OVERFLOW_RULE = "C99 6.5, which OpenCL C keeps: signed overflow is undefined"
_ARITHMETIC = {
    rewriting.OVERFLOW: ("overflows an int", _OVERFLOW_RULE, "Use uint or long."),
    rewriting.ZERO_DIVISOR: ("divides by zero, for which any result is right", "", ""),
    rewriting.OUT_OF_RANGE: (
        "converts a float that is out of range, with any result",
        "",
        "Use convert_TYPE_sat.",
    ),
}

Masks = dict[int, Mask]  # by operand


class Dependence(Struct):
    doubt: Doubt
    masks: Masks


def group_sizes(launch: OwnLaunch, limits: Limits) -> list[tuple[int, ...]]:
    """The one to go by, and then others that the driver might choose."""
    geometry, found = launch.geometry, []
    if geometry.local:
        return [geometry.local]
    for most in (_USUAL_GROUP, 1, 8, limits.max_group)[: 4 if launch.kernel.freedom.uses_groups else 1]:
        sides: list[int] = []
        for size, widest in zip(geometry.size, limits.max_group_sizes, strict=False):
            room = min(most, limits.max_group) // prod(sides)
            sides.append(max(side for side in range(1, min(room, widest) + 1) if not size % side))
        found.append(tuple(sides))
    return list(dict.fromkeys(found))


def blanks_of(operand: Operand, doubts: Doubts) -> list[tuple[Doubt | None, Mask]]:
    """The bytes for which there is no value, by the reason; None for those that nothing has written."""
    if operand.known is None:
        return []
    unwritten = (operand.known if operand.doubts is None else operand.known | operand.doubts) == 0
    found: list[tuple[Doubt | None, Mask]] = [(None, unwritten)] * bool(unwritten.any())
    return found + [
        (doubt, mask)
        for doubt, mask in doubts.among(operand.doubts)
        if doubt.kind in ("fault", "free", "unknown")
    ]


def zeroed(operand: Operand, doubts: Doubts) -> Bytes:
    """Its bytes, with zeros where there is no value."""
    data = operand.data.copy()
    for _, mask in blanks_of(operand, doubts):
        data[mask] = 0
    return data


def _changes(base: Run, other: Run) -> Masks:
    return {number: output != base.outputs[number] for number, output in other.outputs.items()}


def _is_any(masks: Masks) -> bool:
    return any(mask.any() for mask in masks.values())


def _derailed(run: Run, base: Run, launch: OwnLaunch) -> str:
    """What has gone wrong in a variation of a launch that had no fault."""
    faults = [fault for fault in faults_in(reports_in(run.said), launch) if fault.rule]
    return f"with other contents there, {faults[0].problem}" if faults and not reports_in(base.said) else ""


def _unwritten(launch: OwnLaunch, operand: Operand, blank: Mask) -> Fault:
    first, last = np.flatnonzero(blank)[[0, -1]]
    problem = f"the result of {launch.kernel.name} depends on bytes of {operand.memory.name} that were never written"
    advice = (
        f"The unwritten ones lie from {first} to {last}, and new memory need not hold zeros: fill it first."
    )
    return Fault(problem, UNWRITTEN_RULE, launch.kernel.source, advice=advice)


def on_blanks(launch: OwnLaunch, base: Run, doubts: Doubts) -> tuple[list[Dependence], Masks]:
    """What follows from bytes that have no value, which `base` took for zeros; and which of them it leaves alone."""
    found, untouched = (
        [],
        {number: np.zeros(len(output), np.bool_) for number, output in base.outputs.items()},
    )
    for number, operand in enumerate(launch.operands):
        for doubt, blank in (
            blanks_of(operand, doubts) if launch.reads(operand) or launch.writes(operand) else ()
        ):
            doubt = doubt or Doubt("fault", fault=_unwritten(launch, operand, blank))
            kept, junk = blank.copy(), seeded(_JUNK_SEED, len(blank))
            for fill in (junk, ~junk, np.full_like(junk, _NAN))[: 3 if launch.reads(operand) else 1]:
                contents = list(base.variant.contents)
                contents[number] = np.where(blank, fill, contents[number])
                run = base.by.run(launch, structs.replace(base.variant, contents=tuple(contents)))
                if (trouble := _derailed(run, base, launch)) and doubt.fault:
                    raise Faulty(structs.replace(doubt.fault, problem=f"{doubt.fault.problem}: {trouble}"))
                if (
                    doubt.fault
                    and run.printed != base.printed
                    and not (run.problem or launch.kernel.freedom.order)
                ):
                    raise Faulty(doubt.fault)
                if trouble or run.problem:
                    why = (
                        f"with junk in the unwritten bytes of {operand.memory.name}, {trouble or run.problem}"
                    )
                    found.append(
                        Dependence(
                            Doubt("unknown", why), {at: ~mask | mask for at, mask in untouched.items()}
                        )
                    )
                    continue
                changes = _changes(base, run)
                if number in changes:
                    kept &= (run.outputs[number] == fill) & (base.outputs[number] == 0)
                    changes[number] &= ~kept
                found.append(Dependence(doubt, changes))
            if number in untouched:
                untouched[number] |= kept
    return found, untouched


def _hides_padding(launch: OwnLaunch) -> bool:
    """Through such a cast, bytes that look like numbers may be a struct's padding."""
    casts = [node for node in launch.kernel.nodes if node.kind == "CSTYLE_CAST_EXPR" and node.is_pointer]
    return any(node.base not in UNITS or "ext_vector_type(3)" in node.type for node in casts)


def _unset_fault(launch: OwnLaunch, variable: Node | None) -> Fault:
    kernel = launch.kernel
    if variable is None:
        return Fault(
            f"the result of {kernel.name} depends on a variable that is never set", _UNSET_RULE, kernel.source
        )
    if ("__local" in variable.type and variable.space != "private") or variable.kind == "PARM_DECL":
        problem = f"the result depends on local memory of {variable.name} that was never written"
        advice = "Local memory does not start as zeros: write all that is read, and then wait at a barrier."
    else:
        problem = f"the result depends on {'parts of ' * variable.is_array}{variable.name} before it is given a value"
        advice = "Give it a start value."
    return Fault(problem, _UNSET_RULE, kernel.source, variable.line, advice)


def on_unset_variables(launch: OwnLaunch, base: Run, counted: Masks) -> list[Dependence]:
    """`base` is a run of Oclgrind, whose variables start as zeros. Only the `counted` bytes tell."""

    def tried(variables: Sequence[Node], byte: int) -> tuple[Run, Masks, bool]:
        source = rewriting.with_junk(launch, base.variant.source, variables, byte)
        options = base.variant.options + " -ftrivial-auto-var-init=pattern" * (variables is suspects)
        run = base.by.run(launch, structs.replace(base.variant, source=source, options=options))
        changes = {} if run.problem else {at: mask & counted[at] for at, mask in _changes(base, run).items()}
        return (
            run,
            changes,
            _is_any(changes)
            or (run.printed != base.printed and not run.problem)
            or bool(_derailed(run, base, launch)),
        )

    warned = " ".join(warning.text for warning in launch.kernel.warnings)
    suspects = sorted(rewriting.unset_variables(launch), key=lambda node: f"'{node.name}'" not in warned)
    for byte in _JUNK_BYTES if suspects else ():
        run, changes, matters = tried(suspects, byte)
        if not matters and run.problem:
            return [Dependence(Doubt("unknown", f"with junk in its unset variables, {run.problem}"), counted)]
        if matters:
            alone = (node for node in suspects[:_MOST_NAMED] if len(suspects) == 1 or tried([node], byte)[2])
            fault = _unset_fault(
                launch, next(alone, suspects[0] if f"'{suspects[0].name}'" in warned else None)
            )
            if not _is_any(changes) or _derailed(run, base, launch):
                raise Faulty(fault)
            return [
                Dependence(
                    Doubt("free", "they may be padding")
                    if _hides_padding(launch)
                    else Doubt("fault", fault=fault),
                    changes,
                )
            ]
    return []


def in_arithmetic(launch: OwnLaunch, base: Run) -> Fault | None:
    simulator, variant = base.by, base.variant
    source = rewriting.with_checks(launch, variant.source)
    for report in (
        reports_in(simulator.run(launch, structs.replace(variant, source=source)).said) if source else ()
    ):
        what, line = divmod(report.address, 1 << 32)
        if what in _ARITHMETIC:
            problem, rule, advice = _ARITHMETIC[what]
            return Fault(
                f"work-item {name_of(report.items[0], launch)} {problem}",
                rule,
                launch.kernel.source,
                line,
                advice,
            )
    return None


def inside_margins(launch: OwnLaunch, run: Run) -> dict[int, Bytes]:
    width = run.variant.margin
    return {
        number: output[width:-width] if has_margin(launch, launch.operands[number], run.variant) else output
        for number, output in run.outputs.items()
    }


def overwritten(launch: OwnLaunch, run: Run) -> Iterator[str]:
    width = run.variant.margin
    for number, output in run.outputs.items():
        operand, margin = launch.operands[number], seeded(run.variant.guards[number], width)
        for start, part in ((-width, output[:width]), (operand.region.size, output[-width:])):
            if has_margin(launch, operand, run.variant) and len(hit := np.flatnonzero(part != margin)):
                where = f"bytes {start + hit[0]} to {start + hit[-1]} of {operand.memory.name}"
                yield f"{launch.kernel.name} writes {where}, which has {operand.region.size} bytes"


def beyond_bounds(launch: OwnLaunch, base: Run) -> Fault | None:
    """For what Oclgrind has not covered: does it write to the bytes round a buffer, or go by what they hold?"""
    if not base.outputs:
        return None
    source, name, every = launch.kernel.source, launch.kernel.name, range(len(launch.operands))

    def guarded(changed: Sequence[int]) -> Run:
        guards = tuple(1 + (number in changed) for number in every)
        return base.by.run(launch, structs.replace(base.variant, guards=guards))

    def differs(run: Run) -> bool:
        insides = (inside_margins(launch, each).values() for each in (first, run))
        pairs = () if run.problem else zip(*insides, strict=True)
        return not all(np.array_equal(*pair) for pair in pairs)

    first, second = guarded(()), guarded(every)
    for run in (first, second):
        if not run.problem and (problem := next(overwritten(launch, run), "")):
            return Fault(problem, BOUNDS, source)
    if first.problem or launch.kernel.freedom.order or not differs(second):
        return None
    if differs(guarded(())):
        return Fault(
            f"{name} gives other results from one run to the next, so it may have a race", "", source
        )
    culprits = (launch.operands[number].memory.name for number in every if differs(guarded([number])))
    return Fault(
        f"{name} reads outside {next(culprits, 'a buffer')}: its result follows the bytes round it",
        BOUNDS,
        source,
    )
