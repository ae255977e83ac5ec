"""A case as one C99 file, printed from the steps that the worker runs."""

import re
from collections.abc import Sequence
from functools import cache

import jinja2

from clfuzz.api import constants as cl
from clfuzz.api import data, extensions
from clfuzz.api.calls import symbol
from clfuzz.api.limits import Limits
from clfuzz.api.settings import limits_with
from clfuzz.api.steps import DEVICES, Call
from clfuzz.findings.failure import Failure
from clfuzz.program.simulate import Case
from clfuzz.repro import c_syntax, needs
from clfuzz.repro.calls import pointer_declaration
from clfuzz.repro.listing import TEMPLATES
from clfuzz.repro.steps import Printer
from clfuzz.runner.heap_check import POISON_FREED
from clfuzz.worker.thread_library import TOGETHER

_DEFINITION = re.compile(r"^(static [\w *]*?(\w+)\([^{;]*\)) \{", re.MULTILINE)


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(TEMPLATES),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters["string"] = c_syntax.string
    environment.filters["fold"] = lambda statement: "\n".join(c_syntax.fold(statement, "    "))
    environment.filters |= {"symbol": symbol, "declaration": pointer_declaration, "packed": extensions.packed}
    return environment


def c_source(
    case: Case, failure: Failure | None, *, comment: Sequence[str], faithful: bool, two_devices: bool = False
) -> str:
    """The program exits 0 if the driver is right, 1 if it is wrong, and 2 if it cannot run.

    The plain form makes only the check that `failure` failed; with no failure, all but those of guard
    bytes. The `faithful` form makes every check, and guards and poisons memory as the worker does.
    `comment` may hold any text. With `two_devices`, the context takes a second device if there is one.
    """
    printer = Printer(case, failure, faithful=faithful)
    printer.print()
    body = "\n".join(printer.out.lines)
    # No name of the program is a helper's, so the body's words say which helpers it needs.
    threads = "\n".join([*printer.out.outside, "", *printer.out.functions]) if printer.out.has_threads else ""
    uses = c_syntax.identifiers(body + threads)
    calls = [step for step in case.script.steps if isinstance(step, Call)]
    limit_errors = needs.limit_errors(calls, failure, builds=bool(printer.programs))
    facts = dict(  # noqa: C408 - they are the templates' variables
        comment=[line for text in comment for line in c_syntax.comment_lines(text)],
        body=body,
        uses=uses,
        main_has_code="err" in c_syntax.identifiers(body),
        threads=threads,
        together=TOGETHER.read_text(),
        # Freed memory is overwritten, as in the worker. And malloc's per-thread caches would pass for a leak.
        restarts=faithful or "measure_memory" in uses or (failure is not None and failure.kind == "crash"),
        sources={name: text.splitlines(keepends=True) or [""] for text, name in printer.out.sources.items()},
        programs=list(printer.programs.values()),
        packed_size=printer.checks.packed,
        two_devices=two_devices
        or DEVICES[1] in uses
        or limits_with(case.script.settings, Limits()).devices > 1,
        driver_exits=failure is not None and failure.signal.startswith("exit status"),
        api_version=needs.api_version(calls),
        header_version=needs.header_version(calls, uses),
        origin_alignment=needs.origin_alignment(calls),
        limit_errors=limit_errors,
        extension_functions=needs.extension_functions(calls),
        constants={
            name: value for name, value in cl.OF_EXTENSIONS.items() if name in uses or name in limit_errors
        },
        data=data,
        poison_freed=POISON_FREED,
    )
    scaffolding = _environment().get_template("set_up.c.j2").render(facts)
    # The calls come first in the file, so the helpers that they use are declared ahead.
    called = uses | {"check", "set_up"} | ({"argument"} if uses & {"ARG", "TEXT"} else set())
    prototypes = [head for head, name in _DEFINITION.findall(scaffolding) if name in called]
    return (
        _environment()
        .get_template("repro.c.j2")
        .render(facts, scaffolding=scaffolding, prototypes=prototypes)
    )
