"""What `reproduce` takes for a finding's own failure, its time limit, and the confirmed bugs of a driver."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest
from msgspec import structs

from clfuzz.commands.confirmed import confirmed_bugs
from clfuzz.commands.own_failure import is_own_failure
from clfuzz.findings.failure import Difference, Failure, Frame
from clfuzz.findings.store import Store, read_finding
from clfuzz.program import text
from clfuzz.program.simulate import simulate
from clfuzz.runner.runner import Runner, list_devices
from clfuzz.runner.target import Options, TargetError, environment
from clfuzz.targets import discovery

PLAIN = text.parse(
    "clfuzz 1\na = buffer size=8\nfill a pattern=0x01 size=4\ncopy a a size=2 target_offset=6\nread a"
).ops
RACE = text.parse("clfuzz 1\nrepeat 900\na = buffer size=8\nrelease a\nend").ops


def crashed(call, *functions, **fields):
    frames = tuple(Frame("libdriver.so", 16, name, True) for name in functions)
    return Failure(
        **{"kind": "crash", "operation": 1, "signal": "SIGSEGV", **fields}, function=call, frames=frames
    )


def wrong(writer, subject="data"):
    return Failure(
        kind="wrong-data", operation=3, difference=Difference(subject, "", 0, 8, 0, 0, 1, 0, "", "", writer)
    )


FILL = crashed("clEnqueueFillBuffer", "fill")
HEAP = crashed("clFinish", "release", signal="SIGABRT", message="free(): invalid pointer")
HANG, LEAK = Failure(kind="hang", operation=1), Failure(kind="leak", operation=1)
REFUSED = Failure(kind="wrong-error", operation=1, function="clEnqueueFillBuffer", code=-30)
NO_MUTEX = crashed(
    "clFinish", "retain", signal="SIGABRT", message="PTHREAD ERROR in retain(): Invalid argument"
)
AT_MUTEX = structs.replace(
    HANG, function="clFinish", frames=(Frame("libc.so.6", 16, "pthread_mutex_lock", False),)
)


@pytest.mark.parametrize(
    ("ops", "known", "seen", "is_own"),
    [
        (PLAIN, FILL, crashed("clEnqueueFillBuffer", "renamed"), True),
        (
            PLAIN,
            FILL,
            crashed("clEnqueueFillBuffer", "fill", signal="SIGABRT", message="Assertion `p'"),
            True,
        ),
        (PLAIN, FILL, crashed("clEnqueueCopyBuffer", "copy", operation=2), False),
        (
            PLAIN,
            crashed("clFinish", "f", message="Assertion `p'"),
            crashed("clFinish", "g", message="Assertion `q'"),
            False,
        ),
        (PLAIN, FILL, HANG, False),
        (PLAIN, NO_MUTEX, AT_MUTEX, True),
        (PLAIN, AT_MUTEX, NO_MUTEX, True),
        (PLAIN, NO_MUTEX, structs.replace(AT_MUTEX, function="clFlush"), False),
        (PLAIN, FILL, REFUSED, False),
        (PLAIN, FILL, crashed("clFinish", "other", message="heap-buffer-overflow"), True),
        (PLAIN, HEAP, FILL, True),
        (PLAIN, HEAP, wrong(1), True),
        (PLAIN, HEAP, REFUSED, False),
        (PLAIN, wrong(1, "guard"), FILL, True),
        (RACE, FILL, HANG, True),
        (RACE, LEAK, HEAP, False),
        (PLAIN, wrong(1), wrong(1), True),
        (PLAIN, wrong(1), wrong(2), False),
        (PLAIN, wrong(1), FILL, False),
        (PLAIN, REFUSED, structs.replace(REFUSED, code=-38), False),
    ],
)
def test_a_corruptions_other_symptoms_are_its_own_and_other_faults_are_not(ops, known, seen, is_own):
    assert is_own_failure(ops, known, seen) == is_own


def test_another_fault_gives_no_verdict_so_that_a_bisection_skips_the_commit(clfuzz, crash, planted):
    program = (
        "a = buffer size=4096\ns = sub_buffer a origin=0 size=4000\nfill a pattern=0x01 offset=2048 size=8"
    )
    (crash / "program.clp").write_text(f"clfuzz 1\n{program}\n")
    ran = clfuzz(
        "reproduce", "--all", *planted("crash,wrong-error").args, "--json", "--out", crash.parents[1]
    )
    (result,) = json.loads(ran.stdout)
    assert (ran.returncode, result["reproduced"], result["failed_otherwise"]) == (125, 0, 3)
    assert "another fault" in result["message"] and "clCreateSubBuffer" in result["message"]


def test_the_time_limit_ends_a_run_that_hangs(clfuzz, crash, planted):
    (crash / "program.clp").write_text("clfuzz 1\na = buffer size=4096\nb = buffer size=4096\ncopy a b\n")
    limits = ["--time", "2s", "--timeout", "1h"]
    ran = clfuzz("reproduce", crash.name, *planted("hang").args, *limits, "--out", crash.parents[1])
    assert ran.returncode == 125 and "the time was up" in ran.stdout
    assert f"s: {crash.name}, starting" in ran.stderr


def test_the_confirmed_bugs_are_those_of_the_targets_platform_with_their_settings(driver, crash):
    confirmed = crash.parent / "confirmed"
    shutil.copytree(crash, confirmed / crash.name)
    bugs = {
        folder.name: (folder, target) for folder, target in confirmed_bugs(Store(crash.parents[1]), driver())
    }
    assert all("Portable" in str(read_finding(folder).drivers) for folder, _ in bugs.values())
    assert bugs["hang-write-bed93e"][1].env == (("POCL_DEVICES", "basic"),)
    assert bugs[crash.name][1] == bugs["crash-copy-rect-3b70b5"][1] == driver()
    assert "wrong-data-launch-36058a" not in bugs


def test_the_heap_check_overwrites_freed_memory(driver, tmp_path):
    source = "#include <stdlib.h>\nint main(void) { volatile unsigned char *p = calloc(99999, 1); "
    source += "void *after = malloc(9); free((void *)p); return after ? p[50000] : 0; }"
    subprocess.run(["cc", "-w", "-xc", "-", "-o", tmp_path / "a"], input=source.encode(), check=True)
    assert (
        subprocess.run([tmp_path / "a"], env=environment(driver(), tmp_path, heap_check=True)).returncode
        == 165
    )


def test_the_heap_check_hides_no_leak_and_invents_none(driver, planted):
    ops = text.parse(
        "clfuzz 1\na = buffer size=64 data=1\nrepeat 400 leaks=yes\nread_rect a region=4,2\nend"
    ).ops
    for target, kind in ((planted("leak").target, "leak"), (driver(), None)):
        with Runner(target, Options(heap_check=True)) as runner:
            failure = runner.run(simulate(ops, runner.limits())).failure
        assert (failure and failure.kind) == kind


def test_a_driver_without_a_device_is_quoted(driver):
    target = discovery.with_env(driver(), [("POCL_DEVICES", "none-such"), ("POCL_DEBUG", "1")])
    with pytest.raises(TargetError, match=r"(?s)offers no device.*POCL"):
        list_devices(target)


def test_a_build_tree_of_pocl_gets_the_variable_that_it_needs(tmp_path):
    library = Path(tmp_path, "lib/CL/libpocl.so.2.99.0")
    library.parent.mkdir(parents=True)
    library.touch()
    assert discovery.resolve(str(library), None).needs == ()
    (tmp_path / "CMakeCache.txt").touch()
    assert discovery.resolve(str(library), None).needs == (("POCL_BUILDING", "1"),)
