"""report.md: a finding, ready to paste into a driver's tracker."""

import re
from collections.abc import Sequence
from functools import cache

import jinja2

from clfuzz.findings.record import Finding
from clfuzz.ops.base import Op
from clfuzz.program import text
from clfuzz.reports import explain
from clfuzz.reports.backtrace import backtrace_text

_MAX_LINES, _MAX_FRAMES = 60, 32


def _inline(said: object) -> str:
    """Text that stays text in a sentence, a heading or a table: no markup, link or mention."""
    flat = " ".join(explain.printable(str(said)).split())
    flat = re.sub(r"[\\`*\[\]<>|#~&!]|(?<!\w)_|_(?!\w)", lambda match: f"\\{match[0]}", flat)
    return flat.replace("@", "@\u200b").replace("://", ":\u200b//")


def _fenced(said: str, most: int = _MAX_LINES) -> str:
    lines = explain.printable(said).rstrip().split("\n")
    if len(lines) > most:
        lines[most:] = [f"... and {len(lines) - most} more lines"]
    fence = "`" * max(3, *(len(run) + 1 for run in re.findall("`*", said)))
    return "\n".join((f"{fence}text", *lines, fence))


@cache
def _template() -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("clfuzz.reports"),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters.update(inline=_inline, fenced=_fenced)
    return environment.get_template("report.md.j2")


def markdown_report(finding: Finding, ops: Sequence[Op], command: str) -> str:
    expected, actual = explain.expected_and_actual(ops, finding.failure)
    return _template().render(
        finding=finding,
        seen=finding.home,
        explain=explain,
        command=command,
        program=text.show(ops),
        outcome=f"expected: {expected}\nactual:   {actual}",
        rule=explain.rule(ops, finding.failure),
        backtrace=backtrace_text(finding.failure, _MAX_FRAMES),
    )
