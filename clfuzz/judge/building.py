"""Whose fault it is that a program's own kernel does not build."""

import re
import unicodedata
from collections.abc import Iterator

from clfuzz.api.limits import Limits
from clfuzz.api.steps import Build
from clfuzz.findings.failure import Outcome
from clfuzz.judge.references import Panel
from clfuzz.judge.verdict import Fault
from clfuzz.kernels.own.compiler import Source, parsed
from clfuzz.model.script import Script
from clfuzz.ops.programs import Kernel
from clfuzz.program.attached import without_comments
from clfuzz.program.simulate import Case
from clfuzz.runner.runner import Runner
from clfuzz.runner.target import TargetError
from clfuzz.triage.filing import scrub

_RULE = "OpenCL C: a program must keep the language's syntax and constraints"
_CHARACTERS = "C99 5.2.1 and 6.4: outside comments and strings, a source needs only the basic characters"
_PLAIN_OPTION = re.compile(r"-D.*|-w|-cl-(opt-disable|mad-enable|fast-relaxed-math|std=CL1.[12])|[^-].*")


def build(runner: Runner, op: Kernel) -> Outcome:
    script = Script()
    script.begin(0)
    script.steps.append(Build("program", op.source, op.options))
    return runner.run(Case([op], script), keep_worker=True)


def log_of(outcome: Outcome) -> str:
    log = scrub(outcome.stderr.partition("build log:")[2]).strip()
    return f"The build log:\n{log}" if log else "The driver gives no build log."


def _odd_characters(source: str) -> Iterator[Fault]:
    for number, line in enumerate(without_comments(source).split("\n"), 1):
        for char in re.findall(r"[^\x00-\x7f]", re.sub(r'"(\\.|[^"\\])*"', "", line)):
            name = f"U+{ord(char):04X} {unicodedata.name(char, '')}".strip()
            yield Fault(
                f"the kernel does not compile, and has the character {name}", _CHARACTERS, source, number
            )


def _builds_elsewhere(panel: Panel, op: Kernel) -> str:
    """The name of a reference that builds it."""
    natives = {each.family: each for each in reversed(list(panel.natives()))}
    for reference in filter(None, (panel.simulator(), *natives.values())):
        try:
            if reference.limits and build(reference.runner, op).passed:
                return reference.name
        except TargetError:
            continue
    return ""


def _may_need_more(op: Kernel, limits: Limits) -> str:
    """What a device is free to lack."""
    if option := next((each for each in op.options.split() if not _PLAIN_OPTION.fullmatch(each)), None):
        return f"the device may not take {option}"
    code = without_comments(op.source)
    if re.search(r"#\s*(include|if.*\b(cl_|__[A-Za-z]))", code):
        return "its source depends on files, or on the device's macros"
    if (re.search(r"\bdouble", code) and not limits.has_double) or (
        "image" in code and not limits.image_formats
    ):
        return "the device lacks doubles or images"
    if "intel_reqd_sub_group_size" in code:
        return "a device need not build every kernel for the sub-group size that it requires"
    if Source(op.source, op.options, "-Xclang", "-cl-ext=-all,+cl_khr_fp64").errors or "half" in code:
        return "it needs an extension, which the device may lack"
    sizes = re.findall(r"(?:local|constant)\b[^;(){}]*\[", code)
    return "its local or constant arrays may be too large for the device" * bool(sizes)


def fault_in_source(panel: Panel, op: Kernel, limits: Limits, outcome: Outcome) -> Fault | None:
    """For a build that the driver has refused. None where nothing but the driver is left to blame."""
    log, errors = log_of(outcome), parsed(op.source, op.options).errors
    if odd := next(_odd_characters(op.source), None):
        return Fault(
            odd.problem, odd.rule, op.source, odd.line, f"Retype it; web pages bring such characters.\n{log}"
        )
    if not errors:
        why = _may_need_more(op, limits) or "no other driver builds it either" * (
            not _builds_elsewhere(panel, op)
        )
        return (
            Fault(f"this driver does not build the kernel, but {why}", "", op.source, advice=log)
            if why
            else None
        )
    problem, line = f"the kernel does not compile: {errors[0].text}", errors[0].line
    if other := _builds_elsewhere(panel, op):
        return Fault(f"{problem} ({other} builds it, perhaps as an extension)", "", op.source, line, log)
    return Fault(problem, _RULE * ("file not found" not in problem), op.source, line, log)
