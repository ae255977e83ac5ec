"""Oclgrind, which shares nothing with the model, checks that generated programs are valid.

Its checks of API use, bounds and races write to standard error, which must stay empty. No message is
excepted. Left out:

- `invalid` and `pressure`, whose calls are meant to fail, and SVM, USM, pipes and command buffers,
  which Oclgrind does not have.
- `large` and `leaks`, which are the same operations with larger numbers.
- Its check for uninitialised values, since a valid program may copy undefined bytes.
- Kernels with a 3-vector and a packed type. Oclgrind splits the store of such a vector into stores that
  it assumes to be aligned, and then complains of its own work.
- Wrong data and wrong answers to queries, which are Oclgrind's own bugs and no check of the program.
"""

import re

import pytest
from msgspec import structs

from clfuzz.api.steps import Call
from clfuzz.choices import SeededChoices
from clfuzz.generate import mutation
from clfuzz.generate.builder import Builder, Policy
from clfuzz.ops import DRAWS, usable_families
from clfuzz.program import text
from clfuzz.program.simulate import simulate
from clfuzz.runner.runner import Runner
from clfuzz.runner.target import Options
from clfuzz.targets import probes

CHECKS = (("OCLGRIND_CHECK_API", "1"), ("OCLGRIND_DATA_RACES", "1"))
BEYOND_OCLGRIND = {"invalid", "svm", "usm", "pipes", "command_buffers", "threads"}
FAMILIES = sorted({family for family, *_ in DRAWS} - BEYOND_OCLGRIND)
FAILED_BUILD = re.compile(r"\d+ errors? generated.\n|\n.*\n.*clBuildProgram\n.*BUILD_PROGRAM_FAILURE\n\n")
COMPILING = {"structs", "programs"}


@pytest.fixture(scope="module")
def oclgrind(driver):
    with Runner(structs.replace(driver("oclgrind"), env=CHECKS), Options(timeout=2)) as runner:
        yield runner, probes.profile(runner).limits


@pytest.mark.parametrize("family", FAMILIES)
def test_oclgrind_finds_nothing_invalid_in_generated_programs(oclgrind, family):
    runner, limits = oclgrind
    assert family in usable_families(limits)
    choices, parent = SeededChoices(FAMILIES.index(family)), None
    for turn in range(8 if family in COMPILING else 30):
        others = {other for other in FAMILIES if other not in COMPILING and choices.one_in(4)}
        builder = Builder(limits, choices, frozenset({"buffers", family, *others}), Policy(), 1000 * turn + 1)
        if turn % 2:
            mutation.mutate(builder, parent.ops)
        else:
            mutation.fresh(builder)
        parent = builder.close()
        if any({"3-vector", "packed"} <= op.traits() for op in parent.ops):
            continue
        outcome = runner.run(parent)
        said = (
            FAILED_BUILD.sub("", outcome.stderr) if "via=retry" in text.show(parent.ops) else outcome.stderr
        )
        assert said == "", text.show(parent.ops)
        assert outcome.failure is None or outcome.failure.kind != "wrong-error", text.show(parent.ops)


@pytest.mark.parametrize(
    ("function", "position", "value", "complaint"),
    [
        ("clEnqueueReadBuffer", 3, 4, "CL_INVALID_VALUE"),
        ("clEnqueueNDRangeKernel", 4, (20,), "Invalid read"),
        ("clEnqueueNDRangeKernel", slice(2, 6), (2, None, (16, 2), None), "data race"),
    ],
)
def test_the_audit_would_notice_an_invalid_program(oclgrind, function, position, value, complaint):
    runner, limits = oclgrind
    program = "clfuzz 1\na = buffer size=64 data=1\nk = kernel add\nset_args k a,1\nlaunch k size=16\nread a"
    case = simulate(text.parse(program).ops, limits)
    step = next(step for step in case.script.steps if isinstance(step, Call) and step.function == function)
    args = list(step.args)
    args[position] = value
    step.args = tuple(args)
    assert complaint in runner.run(case).stderr
