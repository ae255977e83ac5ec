"""The tables of constants, queries and kernels, each held against something that is not ours."""

import os
import re
import subprocess
from pathlib import Path

import pytest

from clfuzz.api import constants as cl
from clfuzz.api.calls import CALLS
from clfuzz.api.device_info import QUESTIONS
from clfuzz.choices import SeededChoices
from clfuzz.generate.builder import Builder, Policy
from clfuzz.kernels.library import PLAIN
from clfuzz.model.objects import KernelObject
from clfuzz.ops.draw_launch import launch_with_new_arguments
from clfuzz.ops.programs import Kernel
from clfuzz.program import text
from clfuzz.program.simulate import simulate
from clfuzz.repro.program import c_source
from clfuzz.runner.runner import Runner
from clfuzz.runner.target import Options

needs_headers = pytest.mark.skipif(
    not Path("/usr/include/CL/cl.h").exists(), reason="needs the OpenCL headers"
)


def case_of(program, limits):
    return simulate(text.parse("clfuzz 1\n" + program.replace(";", "\n")).ops, limits)


def compile_c(source):
    command = ["cc", "-Wall", "-Wextra", "-Werror", "-c", "-o", os.devnull, "-xc", "-"]
    done = subprocess.run(command, input=source, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


@pytest.fixture(scope="module")
def intel(driver):
    with Runner(driver("intel"), Options()) as runner:
        yield runner, runner.limits()


@needs_headers
def test_every_constant_has_the_value_that_the_header_gives_it():
    """The header may be older than an extension's constant."""
    lines = ["#define CL_TARGET_OPENCL_VERSION 300", "#include <CL/cl_ext.h>"]
    for name, value in (each for group in cl.GROUPS.values() for each in group.items()):
        claim = f'_Static_assert(CL_{name} == {value}, "");'
        lines.append(f"#ifdef CL_{name}\n{claim}\n#endif" if f"CL_{name}" in cl.OF_EXTENSIONS else claim)
    compile_c("\n".join(lines))


def prototypes(version):
    """The result's type and the parameters' of each function that the header has for that version."""
    command = ["cc", "-E", "-P", f"-DCL_TARGET_OPENCL_VERSION={version}0", "/usr/include/CL/cl.h"]
    header = " ".join(subprocess.run(command, capture_output=True, text=True, check=True).stdout.split())
    header = re.sub(r" ?__attribute__ ?\(\(\w+\)\)", "", header)
    header = re.sub(r"void ?\( ?\* ?(\w+)\) ?\([^)]*\)", r"void * \1", header)  # a callback is a pointer
    header = re.sub(r"(\w+)\[\]", r"* \1", header)
    return {
        name: (result.strip(), [re.sub(r"\w+$", "", param.strip()) for param in params.split(",")])
        for result, name, params in re.findall(r"extern ([\w *]+?)\b(cl[A-Z]\w+) ?\(([^)]*)\)", header)
    }


@needs_headers
def test_every_call_has_the_version_and_the_types_that_the_header_gives_it():
    headers = {version: prototypes(version) for version in (11, 12, 20, 21, 22, 30)}
    numbers = {"size": "size_t", "room": "size_t", "uint": "cl_uint", "enum": "cl_uint", "flags": "cl_ulong"}
    claims = []
    for name, call in CALLS.items():
        if (
            call.extension
        ):  # the headers have an earlier form of some; test_extensions.py calls them on drivers
            continue
        assert call.since == min(version for version in headers if name in headers[version]), name
        result, params = headers[30][name]
        assert (call.result, len(call.params)) == (result, len(params)), name
        for (kind, _), param in zip(call.params, params, strict=True):
            ours = numbers.get(kind, "void *")
            claims.append((name, f"sizeof({ours}) == sizeof({param})"))
            claims.append(
                (name, f"__builtin_classify_type(({ours})0) == __builtin_classify_type(({param})0)")
            )
        if call.command:
            words = re.findall(r"SVM|NDRange|[A-Z][a-z]+", name.replace("MemFill", "Memfill"))[1:]
            command = "_".join(words).upper().removesuffix("_WITH_WAIT_LIST")
            claims.append((name, f"CL_COMMAND_{command} == {call.command}"))
    asserts = (f'_Static_assert({claim}, "{name}");' for name, claim in claims)
    compile_c("\n".join(("#define CL_TARGET_OPENCL_VERSION 300", "#include <CL/cl.h>", *asserts)))


def test_intel_s_runtime_answers_every_question_about_a_device_at_the_size_in_the_table(intel):
    runner, limits = intel
    for name, question in QUESTIONS.items():
        refused = f"; short_query device {name}" if question.size else ""
        assert runner.run(case_of(f"query device {name} sized=yes{refused}", limits)).passed, name


@needs_headers
@pytest.mark.parametrize("faithful", [False, True])
def test_every_question_compiles_in_a_reproducer(intel, faithful):
    _, limits = intel
    case = case_of(";".join(f"query device {name} sized=yes" for name in QUESTIONS), limits)
    compile_c(c_source(case, None, comment=[], faithful=faithful))


@pytest.mark.parametrize("kernel", PLAIN, ids=lambda kernel: kernel.name)
def test_each_twin_gives_the_bytes_that_its_kernel_gives(intel, kernel):
    runner, limits = intel
    choices = SeededChoices(3)
    launches = 0
    for _ in range(30):
        builder = Builder(limits, choices, frozenset({"buffers"}), Policy())
        builder.add(Kernel("k", kernel.name))
        builder.draw(lambda draft: launch_with_new_arguments(draft, draft.state.get("k", KernelObject)))
        launches += not builder.refusals
        case = builder.close()
        assert runner.run(case).passed, text.show(case.ops)
    assert launches > 20
