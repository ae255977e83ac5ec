"""The manual of the language says what the code does."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from clfuzz.api.calls import CALLS, symbol
from clfuzz.api.limits import Limits
from clfuzz.kernels import indirect
from clfuzz.kernels.library import PLAIN, PROBES
from clfuzz.kernels.stored import ADD_STORED
from clfuzz.ops import OPERATIONS
from clfuzz.program import text
from clfuzz.program.simulate import simulate
from scripts import operation_tables

DOCS = Path(__file__).parent.parent / "docs"
HEADER = Path("/usr/include/CL/cl.h")


def section(page, title):
    return (DOCS / page).read_text().partition(f"\n## {title}\n")[2].partition("\n## ")[0]


def functions(prose):
    return re.findall(r"`(cl[A-Z]\w+)`", prose)


def test_the_tables_of_operations_are_those_that_the_script_writes():
    page = operation_tables.PAGE.read_text()
    assert page == operation_tables.with_tables(page), "run: python scripts/operation_tables.py"
    assert [kind for kind in OPERATIONS.values() if page.count(operation_tables.row(kind)) != 1] == []


def test_every_kernel_of_the_library_is_listed():
    listed = re.findall(r"^\| `([a-z_]+)` ", section("programs.md", "The library's kernels"), re.M)
    assert listed == [kernel.name for kernel in (*PLAIN, *PROBES, ADD_STORED, *indirect.KERNELS)]


def test_the_manuals_programs_are_valid():
    programs = re.findall(r"```\n(clfuzz 1\n.*?)```", (DOCS / "programs.md").read_text(), re.S)
    assert [len(simulate(text.parse(program).ops, Limits()).ops) for program in programs] == [5, 5]


def test_the_covered_functions_are_those_of_the_table_of_calls():
    assert sorted(functions(section("coverage-of-the-api.md", "Covered"))) == sorted(set(map(symbol, CALLS)))


@pytest.mark.skipif(not HEADER.exists(), reason="needs the OpenCL headers")
def test_every_function_of_the_header_is_listed_once():
    listed = functions((DOCS / "coverage-of-the-api.md").read_text())
    assert len(listed) == len(set(listed))
    assert set(re.findall(r"^(cl[A-Z]\w+)\(", HEADER.read_text(), re.M)) - set(listed) == set()


def test_the_worked_example_of_a_new_operation_works():
    """In a process of its own, so that the registry of this one stays as it is."""
    blocks = re.findall(r"```python\n(.*?)```", (DOCS / "extending.md").read_text(), re.S)
    script = f"""
from clfuzz.api.calls import CALLS, _row
from clfuzz.api.limits import Limits
from clfuzz.ops import OPERATIONS
from clfuzz.ops.ordering import *
from clfuzz.program import simulate, text
{"".join(blocks)}
OPERATIONS["old_marker"] = OldMarker
lines = "clfuzz 1; a = buffer size=4; write a; e = old_marker; r = queue; read a queue=r wait=e"
case = simulate.simulate(text.parse(lines.replace(";", chr(10))).ops, Limits(version=11))
print(*[step.args for step in case.script.steps if getattr(step, "function", "") == "clEnqueueMarker"])
"""
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (result.stdout, result.stderr) == ("('q', 'e')\n", "")
