import os
import random
import re
import shutil
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import numpy as np
import planted as planted_icd
import pytest
from fakes import ops_of
from msgspec import structs

from clfuzz.api import constants as cl
from clfuzz.api.data import PERIOD, seeded
from clfuzz.api.limits import Limits
from clfuzz.choices import SeededChoices
from clfuzz.findings.failure import Difference, Failure
from clfuzz.generate import mutation
from clfuzz.generate.builder import Builder, Policy
from clfuzz.model.errors import Rejected
from clfuzz.model.expectation import Expectation
from clfuzz.model.state import NAME, RESERVED
from clfuzz.ops import usable_families
from clfuzz.ops.repeat import End, Repeat
from clfuzz.program.simulate import simulate
from clfuzz.program.text import parse
from clfuzz.repro import c_syntax
from clfuzz.repro import runs as c_runs
from clfuzz.repro.program import c_source
from clfuzz.repro.verify import NativeResult, try_reproducer
from clfuzz.runner.runner import Runner, list_devices
from clfuzz.runner.target import Options, environment
from clfuzz.targets import discovery

pytestmark = pytest.mark.skipif(
    not (shutil.which("cc") and Path("/usr/include/CL/cl.h").exists()),
    reason="needs cc and the OpenCL headers",
)
both_forms = pytest.mark.parametrize("faithful", [False, True], ids=["plain", "faithful"])

FOUR_OPERATIONS = """
    a = buffer size=1024 data=7; write a offset=64 size=64 data=2; copy a a target_offset=512 size=64; read a
"""
EVERY_HELPER = """
    repeat 200 leaks=yes; a = buffer size=70000 flags=USE_HOST_PTR data=1; k = kernel add; on_destroy a
    query a MEM_CONTEXT; query a MEM_FLAGS; read a; end
    pressure size=8MiB count=2 cap=64MiB
"""
# Sizes and offsets lie past every trigger value.
PLANTED = {
    "crash": "a = buffer size=4096; fill a pattern=0x01 offset=2048 size=8",
    "wrong-data": "a = buffer size=8MiB data=1; write a offset=5000000 size=100 data=2; read a",
    "wrong-error": "a = buffer size=4096; s = sub_buffer a origin=0 size=4000",
    "info": "a = buffer size=8192; s = sub_buffer a origin=4096 size=1; query s MEM_OFFSET",
    "callback": "a = buffer size=256; s = sub_buffer a origin=0 size=1; on_destroy s",
    "leak": "a = buffer size=64 data=1; repeat 400 leaks=yes; read_rect a region=4,2; end",
    "invalid": "a = buffer size=64 data=1; invalid read_wraps a",
    "late": "repeat 6000; a = buffer size=64; retain a; end",
}


def case_of(text, limits=None):
    return simulate(parse("clfuzz 1\n" + text.replace(";", "\n")).ops, limits or Limits())


def source_of(case, failure=None, faithful=False):
    return c_source(case, failure, comment=["a test"], faithful=faithful)


def wrong_at(case, first, subject="data"):
    check = max(i for i, expected in enumerate(case.script.expectations) if expected.subject == subject)
    difference = Difference(subject, "", check, 0, first, first, 1, first, "", "")
    return Failure(kind="wrong-data", operation=0, difference=difference)


def assert_clean(source, standard="c99"):
    flags = [f"-std={standard}", "-Wall", "-Wextra", "-Werror", "-c", "-o", os.devnull]
    done = subprocess.run(["cc", *flags, "-xc", "-"], input=source, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def run(source, target, folder, *arguments):
    subprocess.run(["cc", "-xc", "-", "-o", folder / "repro", "-lOpenCL"], input=source.encode(), check=True)
    env = environment(target, folder, heap_check=False)
    return subprocess.run([folder / "repro", *arguments], env=env, capture_output=True, text=True, timeout=60)


def stand_in(statements):
    includes = "".join(f"#include <{name}.h>\n" for name in ("signal", "stdio", "stdlib", "unistd"))
    return f'{includes}int main(void) {{ puts("device: stand-in"); fflush(stdout); {statements} }}'


@pytest.fixture(scope="module")
def target():
    return discovery.resolve(None, None)


@pytest.fixture(scope="module")
def device(target):
    return list_devices(target)[0].name


@pytest.fixture(scope="module")
def limits(target):
    with Runner(target, Options()) as runner:
        return runner.limits()


@pytest.fixture(scope="module")
def plant(target, tmp_path_factory):
    library = str(planted_icd.build(tmp_path_factory.mktemp("planted")))

    def with_fault(fault):
        return structs.replace(
            target, library=library, env=tuple(planted_icd.environment(target.library, fault, 1).items())
        )

    return with_fault


@pytest.mark.parametrize("line", ["barrier legacy=yes", "marker event=e; barrier wait=e legacy=yes"])
def test_a_legacy_barrier_compiles_without_a_warning(limits, line):
    case = simulate(ops_of(line), limits)
    assert_clean(c_source(case, None, comment=[], faithful=False))


@both_forms
def test_generated_programs_compile_without_a_warning(limits, faithful):
    choices = SeededChoices(1)
    for number in range(16):
        builder = Builder(limits, choices, usable_families(limits), Policy())
        mutation.fresh(builder)
        case = builder.close()
        if number % 3 == 0:
            with suppress(Rejected):
                case = simulate([Repeat(200, bool(number % 2)), *case.ops, End()], limits)
        failure = Failure(kind="hang", operation=0, function="clFinish") if number % 2 else None
        assert_clean(c_source(case, failure, comment=[], faithful=faithful, two_devices=number % 4 == 0))


@both_forms
def test_any_name_that_a_program_may_use_compiles(faithful):
    source = source_of(case_of(EVERY_HELPER), Failure(kind="hang", operation=1), faithful=True)
    macros = subprocess.run(
        ["cc", "-dM", "-E", "-xc", "-"], input=source, capture_output=True, text=True
    ).stdout
    words = c_syntax.identifiers(source) | set(re.findall(r"#define (\w+) ", macros)) | {"asm", "goto", "a_2"}
    names = sorted(word for word in words - RESERVED - {"q"} if NAME.fullmatch(word))
    buffers = "".join(f"; {name} = buffer size=1 data=1" for name in names)
    assert_clean(source_of(case_of(EVERY_HELPER + buffers + "; read a"), faithful=faithful), "gnu17")


def test_the_confirmed_reproducers_have_nothing_that_gcc_14_takes_for_an_error():
    errors = ("incompatible-pointer-types", "int-conversion", "implicit-function-declaration", "implicit-int")
    sources = Path(__file__).parent.parent.glob("crashes/confirmed/*/repro.c")
    subprocess.run(["cc", "-fsyntax-only", *(f"-Werror={error}" for error in errors), *sources], check=True)


def test_a_name_may_come_back_with_another_type():
    assert_clean(
        source_of(case_of("repeat 1; a = buffer size=4; end; repeat 2; a = queue; end; a = user_event"))
    )


@both_forms
@pytest.mark.parametrize(("units", "code"), [(2, 2), (3, 0), (4, 0), (16, 0)])
def test_equal_sub_devices_are_as_many_as_the_machine_has(driver, tmp_path, faithful, units, code):
    limits = Limits(compute_units=4, max_parts=4, partitions=(cl.EQUALLY,))
    program = "d = partition equally=yes; retain d; x = context partition=d devices=2; b = buffer size=4 data=1; read b"
    source = source_of(case_of(program, limits), faithful=faithful)
    assert_clean(source)
    machine = structs.replace(driver("pocl-7.1"), env=(("POCL_CPU_MAX_CU_COUNT", str(units)),))
    assert run(source, machine, tmp_path).returncode == code


def test_text_from_a_driver_stays_text(target, tmp_path):
    hostile = [
        "*/ #error out",
        "/* /*/ **//",
        "a ??/",
        "*\\\n/ #error out",
        "*\\ \r/",
        "\0\x1b\u202e\udc80 ???/",
    ]
    source = c_source(case_of(FOUR_OPERATIONS), None, comment=hostile, faithful=False)
    assert_clean(source)
    assert source.index("*/") > source.index("cc repro.c")
    text = 'a "??/" ???) \\n \x017 é %s */\n'
    program = f"#include <stdio.h>\nint main(void) {{ return fputs({c_syntax.string(text)}, stdout) < 0; }}"
    assert_clean(program)
    assert run(program, target, tmp_path).stdout == text


def test_a_small_case_is_short_has_its_calls_first_and_has_no_idle_helper():
    case = case_of(FOUR_OPERATIONS)
    source = source_of(case, wrong_at(case, 70))
    assert source.count("\n") < 100
    calls, _, scaffolding = source.partition("/* The rest is scaffolding. */")
    assert calls.count("\n") < 45 and "clEnqueueCopyBuffer" in calls
    assert "clGetPlatformIDs" in scaffolding and "clCreateContext" in scaffolding
    crash = source_of(case, Failure(kind="crash", operation=2, function="clEnqueueCopyBuffer"))
    assert not c_syntax.identifiers(crash) & {"expect", "expect_guard", "mmap", "alarm"}


def test_the_reports_command_runs_the_driver_that_failed(clfuzz, planted, tmp_path):
    (tmp_path / "fill.clp").write_text("clfuzz 1\n" + PLANTED["crash"].replace(";", "\n"))
    two = ["--env", "POCL_DEVICES=pthread pthread", "--env", "ODD=it's $1"]
    clfuzz("run", "fill.clp", *planted("crash").args, *two, cwd=tmp_path, env={"POCL_FROM_THE_SHELL": "1"})
    (folder,) = tmp_path.glob("crashes/crash-*")
    (command,) = re.findall(r"^cc .*", (folder / "report.md").read_text(), re.MULTILINE)
    assert subprocess.run(command, shell=True, cwd=folder, capture_output=True).returncode in (139, -11)
    shown = subprocess.check_output(
        command.partition("&&")[2].replace("./a.out", "env"), shell=True, text=True
    )
    wanted = {"POCL_DEVICES=pthread pthread", "ODD=it's $1", "POCL_FROM_THE_SHELL=1"}
    assert wanted < set(shown.splitlines()) and "GLIBC_TUNABLES=glibc.malloc.perturb" in shown


def test_runs_say_exactly_what_is_expected_and_nothing_of_undefined_bytes():
    dice = random.Random(1)
    for _ in range(60):
        parts, masks = [], []
        for _ in range(dice.randint(1, 6)):
            size, period = dice.choice((1, 15, 16, 100, 300, 70000)), dice.choice((1, 3, 16, 128))
            pattern = np.resize(np.frombuffer(dice.randbytes(period), np.uint8), size)
            noise = np.frombuffer(dice.randbytes(min(size, 100)), np.uint8)
            parts.append(dice.choice((seeded(dice.randrange(99), size), pattern, noise)))
            partly = [(0xFF, 0, 0x0F)] * (size <= 100)
            masks.append(np.resize(np.uint8(dice.choice([0xFF, 0xFF, 0, *partly])), len(parts[-1])))
        data, known = np.concatenate(parts), np.concatenate(masks)
        runs, whole = c_runs.describe(Expectation("data", "", 0, data, known), 200)
        said, compared = np.zeros_like(data), np.zeros_like(data)
        for one in runs:
            unit = one.pattern or seeded(0, 2 * PERIOD)[one.position :][:PERIOD].tobytes()
            said[one.start :][: one.size] = np.resize(np.frombuffer(unit, np.uint8), one.size)
            compared[one.start :][: one.size] = np.frombuffer(one.mask or b"\xff", np.uint8)
        assert whole
        assert (compared == known).all()
        assert (said == data & known).all()


def test_large_irregular_data_is_compared_around_the_wrong_byte():
    data = np.random.default_rng(1).integers(0, 256, 1 << 20, np.uint8)
    (only,), whole = c_runs.describe(Expectation("data", "", 0, data), 4, wrong=700_000)
    assert not whole
    assert only.start <= 700_000 < only.start + only.size < only.start + 100


@both_forms
@pytest.mark.parametrize("fault", PLANTED)
def test_a_planted_fault_fails_in_c_and_passes_without_it(fault, faithful, target, plant, device, limits):
    case = case_of(PLANTED[fault], limits)
    with Runner(plant(fault), Options()) as runner:
        failure = runner.run(case).failure
    assert failure
    source = source_of(case, failure, faithful)
    assert_clean(source)
    assert len(source) < 10_000
    assert try_reproducer(source, plant(fault), device) == NativeResult(1, 1)
    assert try_reproducer(source, target, device) == NativeResult(1, 0)


def test_a_failure_prints_the_device_the_round_and_both_bytes(plant, device, tmp_path):
    case = case_of("repeat 9; a = buffer size=4096 data=1; write a offset=3000 size=1 data=2; read a; end")
    done = run(source_of(case, wrong_at(case, 3000)), plant("wrong-data"), tmp_path)
    wrong_byte = f"byte 3000: expected {seeded(2, 1)[0]:02x}, actual {seeded(1, 4096)[3000]:02x}"
    assert done.returncode == 1
    assert done.stdout.splitlines()[:2] == [f"device: {device}", wrong_byte]
    assert "round 0" in done.stdout


def test_a_hang_ends_by_itself(plant, tmp_path):
    case = case_of("a = buffer size=8192 data=1; copy a a target_offset=4096 size=4000")
    source = source_of(case, Failure(kind="hang", operation=1, function="clEnqueueCopyBuffer"))
    done = run(source.replace("alarm(20)", "alarm(1)"), plant("hang"), tmp_path)
    assert (done.returncode, done.stdout.splitlines()[-1]) == (1, "the driver hangs")


@both_forms
def test_native_kernels_and_the_rarer_ways_to_make_objects_pass_in_c_too(driver, faithful, tmp_path):
    program = """
        a = buffer size=512 data=1 modern=yes; b = buffer size=512 data=2
        native_copy a b source_offset=3 target_offset=5 size=50; read b; query a MEM_PROPERTIES sized=yes
        i = image size=4,4 data=1 row_pitch=20 legacy=yes; j = image size=4,4,4 type=IMAGE3D data=2 legacy=yes
        m = image size=4,4 data=3 modern=yes; read_image i; read_image j; read_image m
        v = svm size=64; svm_write v; k = kernel add; set_args k a,1; svm_declare k v; launch k; svm_read v
    """
    with Runner(driver("intel"), Options()) as runner:
        case = case_of(program, runner.limits())
        assert runner.run(case).passed
    assert_clean(source_of(case, faithful=faithful))
    assert run(source_of(case, faithful=faithful), driver("intel"), tmp_path).returncode == 0


def test_the_guard_bytes_alone_can_be_checked(target, device):
    case = case_of("a = buffer size=100 data=1; read a skew=3")
    source = source_of(case, wrong_at(case, 64, "guard"))
    assert try_reproducer(source, target, device) == NativeResult(1, 0)
    overrun = source.replace("    expect_guard(", "    host2[100] = 0;\n    expect_guard(", 1)
    assert try_reproducer(overrun, target, device) == NativeResult(1, 1)


def test_an_argument_chooses_the_device(target, device, tmp_path):
    source = source_of(case_of(FOUR_OPERATIONS))
    for wanted, status in (("0", 0), (device[1:-1], 0), ("Portable", 0), ("99", 2), ("no such name", 2)):
        assert run(source, target, tmp_path, wanted).returncode == status


def test_a_device_that_needs_more_alignment_gives_no_verdict(target, device):
    case = case_of(
        "a = buffer size=64 data=1; s = sub_buffer a origin=4 size=4; read s", Limits(base_align=4)
    )
    assert "not aligned" in try_reproducer(source_of(case), target, device).problem


def test_signals_and_timeouts_are_failures_but_another_device_is_no_verdict(target):
    assert try_reproducer(stand_in("abort();"), target, "stand-in", runs=2) == NativeResult(2, 2)
    flood = stand_in('for (;;) puts("more");')
    assert try_reproducer(flood, target, "stand-in", timeout=0.5) == NativeResult(1, 1)
    assert "from outside" in try_reproducer(stand_in("raise(SIGKILL);"), target, "stand-in").problem
    other = try_reproducer(stand_in("return 1;"), target, "stand")
    assert (other.failed, "instead of stand" in other.problem) == (0, True)
    assert try_reproducer(stand_in("return 1;"), target, None) == NativeResult(1, 1)


def test_a_missing_tool_is_named(target, monkeypatch, tmp_path):
    assert "opencl-headers" in try_reproducer("#include <CL/absent.h>", target, "").problem
    monkeypatch.setenv("PATH", str(tmp_path))
    assert "install gcc" in try_reproducer(stand_in(""), target, "").problem


def test_nothing_outlives_a_killed_caller(tmp_path):
    noted = tmp_path / "child"
    source = stand_in(
        f'if (!fork()) {{ FILE *f = fopen("{noted}", "w"); fprintf(f, "%d", getpid()); fclose(f); }}'
        "sleep(60);"
    )
    script = (
        "import sys; from clfuzz.repro.verify import try_reproducer\n"
        "from clfuzz.targets.discovery import resolve\n"
        "try_reproducer(sys.argv[1], resolve(None, None), 'stand-in')"
    )

    def eventually(condition):
        deadline = time.monotonic() + 30
        while not condition():
            assert time.monotonic() < deadline
            time.sleep(0.02)

    env = {**os.environ, "TMPDIR": str(tmp_path)}
    with subprocess.Popen([sys.executable, "-c", script, source], env=env) as caller:
        eventually(lambda: noted.exists() and noted.read_text())
        caller.send_signal(signal.SIGKILL)
    eventually(lambda: not Path("/proc", noted.read_text(), "exe").exists())
    assert list(tmp_path.iterdir()) == [noted]
