"""clfuzz record, on small applications in C and on real ones."""

import json
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path

import fakes
import pytest

from clfuzz.api.limits import Limits
from clfuzz.commands import record as command
from clfuzz.program import text
from clfuzz.record import seeds, sources, trace
from clfuzz.runner.target import Options
from clfuzz.search.drafts import Drafts
from clfuzz.search.kernel_pool import KernelPool
from clfuzz.search.sources.given import NearTraces
from clfuzz.search.steering import Steering
from clfuzz.stored import Unreadable
from clfuzz.targets import discovery

APPLICATIONS = Path(__file__).parent / "applications"
pytestmark = pytest.mark.skipif(
    not (shutil.which("cc") and Path("/usr/include/CL/cl.h").exists()),
    reason="needs cc and the OpenCL headers",
)


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("applications")

    @cache
    def build(name):
        libraries = ["-ldl"] if name == "own_loader" else ["-lOpenCL", "-pthread"]
        subprocess.run(
            ["cc", "-g", "-w", APPLICATIONS / f"{name}.c", "-o", folder / name, *libraries], check=True
        )
        return str(folder / name)

    return build


@pytest.fixture
def references(driver, monkeypatch):
    """Fewer than are installed, since a finding is tried on each."""
    targets = [driver(name) for name in ("pocl-3.1", "oclgrind", "intel")]
    monkeypatch.setattr(discovery, "installed", lambda: targets)


@pytest.fixture
def recorded(driver, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def record(application, target="intel", timeout=10, limit=1 << 30):
        target, folder = (
            driver(target) if isinstance(target, str) else target,
            command.new_folder(None, tmp_path, "a"),
        )
        return command.record(application, target, (), Options(timeout=timeout), folder, limit, None)

    return record


@pytest.fixture
def judged(recorded, references):
    def judge(application, target="intel", timeout=10, out=None):
        return command.judge(*recorded(application, target, timeout), Options(timeout=timeout), out=out)

    return judge


def line_of(name, mark):
    lines = (APPLICATIONS / f"{name}.c").read_text().splitlines()
    return (
        f"{APPLICATIONS / name}.c:{next(at for at, line in enumerate(lines, 1) if f'/* {mark} */' in line)}"
    )


def finding_of(verdict, out):
    assert verdict.result == "driver-fault", verdict
    folder = out / "crashes" / verdict.finding
    assert json.loads((folder / "finding.json").read_text())["native"]["failed"] == 3
    assert (folder / "report.md").exists()
    return text.load(folder / "program.clp").ops


@pytest.mark.parametrize(
    ("mistake", "call", "words"),
    [
        ("released", "clEnqueueReadBuffer", "used after its last release"),
        ("released-argument", "clEnqueueNDRangeKernel", "is the argument a, and has been released"),
        ("changed", "clEnqueueWriteBuffer", "is changed before anything has waited"),
        ("freed", "clEnqueueReadBuffer", "It is freed by free"),
        ("unordered", "clEnqueueReadBuffer", "That one is clEnqueueWriteBuffer"),
        ("mapped", "clEnqueueNDRangeKernel", "It was mapped by clEnqueueMapBuffer"),
        ("deadlock", "clEnqueueReadBuffer", "would wait forever"),
        ("invalid", "clEnqueueReadBuffer", "CL_INVALID_VALUE, and rightly: bytes 256 to 259"),
        ("misspelt", "clBuildProgram", "undeclared identifier 'nuber'"),
        ("short-host-memory", "clEnqueueWriteBuffer", "is not all there"),
        ("race", "clEnqueueNDRangeKernel", "data race"),
        ("unwritten", "clEnqueueNDRangeKernel", "never written"),
        ("included", "clEnqueueNDRangeKernel", "step.h:2: a[i + 1] = 0;"),
    ],
)
def test_a_mistake_is_blamed_on_its_line(judged, built, mistake, call, words):
    verdict = judged([built("mistakes"), mistake], timeout=1 if mistake == "deadlock" else 10)
    assert (verdict.result, verdict.call, verdict.where) == (
        "undefined",
        call,
        line_of("mistakes", mistake),
    ), verdict
    assert words in verdict.message and verdict.rule


def test_an_ignored_error_is_a_remark(judged, built):
    verdict = judged([built("mistakes"), "ignored"])
    assert verdict.result == "pass"
    assert f"{line_of('mistakes', 'ignored')}) gave CL_INVALID_VALUE: bytes 256" in " ".join(verdict.remarks)


def test_the_trace_survives_a_death_that_is_nobodys_proven_fault(judged, built):
    verdict = judged([built("mistakes"), "killed"])
    assert verdict.result == "no-verdict" and "died of SIGKILL, outside any OpenCL call" in verdict.message
    assert verdict.calls >= 4


def test_valid_habits_are_not_blamed(judged, built):
    verdict = judged([built("habits")], "pocl-3.1")
    assert verdict.result == "pass", verdict
    assert verdict.compared_bytes >= 604 * 1024
    assert "of 2 launches, 2 ran on another" in " ".join(verdict.remarks)


def test_images_svm_and_usm_are_followed_and_stored_pointers_are_not_blamed(judged, built):
    verdict = judged([built("other_memory")])
    assert (verdict.result, verdict.compared_bytes) == ("pass", 3 * 256 + 2 * 48), verdict
    assert "1 launch not followed: chase goes by addresses" in " ".join(verdict.remarks)


def test_wrong_bytes_become_a_finding_without_the_applications_data(judged, built, planted, tmp_path):
    verdict = judged([built("transfers")], planted("wrong-data", over="pocl-3.1").target, out=tmp_path)
    assert len(finding_of(verdict, tmp_path)) <= 3
    assert verdict.where == line_of("transfers", "wrong-data")
    assert "report.md: none of your data or kernels" in " ".join(verdict.remarks)


@pytest.mark.parametrize("fault", ["crash", "hang"])
def test_a_crash_or_a_hang_is_blamed_on_the_driver(judged, built, planted, fault):
    verdict = judged([built("transfers")], planted(fault, over="pocl-3.1").target, timeout=0.5)
    assert (verdict.result, verdict.where) == ("driver-fault", line_of("transfers", fault))


def seed_with(planted, fault, most):
    return next(each for seed in range(999) if (each := planted(fault, seed, "intel")).trigger(fault) <= most)


def test_report_1(judged, built, planted):
    faulty = seed_with(planted, "size-window", 21 << 20)
    assert judged([built("report_1"), "1", "23", "22"], faulty.target).result == "driver-fault"


def test_report_2(judged, built):
    verdict = judged([built("report_2")])
    assert (verdict.result, verdict.where) == ("undefined", line_of("report_2", "here"))
    assert "work-items 1000 to 1004" in verdict.message and "launch 995 of them" in verdict.message


def test_report_3_needs_history_and_loses_its_other_kernel(judged, built, planted, tmp_path):
    ops = finding_of(
        judged([built("report_3")], planted("sub-release", over="intel").target, out=tmp_path), tmp_path
    )
    assert len(ops) <= 10 and "release" in [op.keyword for op in ops] and "secret" not in text.show(ops)


def test_report_4(judged, built, planted):
    verdict = judged([built("report_4")], seed_with(planted, "struct-arg", 16).target)
    assert (verdict.result, verdict.where) == ("driver-fault", line_of("report_4", "here"))


def test_one_wrong_launch_is_found_among_many_that_round(judged, built, planted):
    verdict = judged([built("damping")], planted("struct-arg", over="intel").target)
    assert (verdict.result, verdict.where) == ("driver-fault", line_of("damping", "here")), verdict


def test_report_5(judged, built, planted):
    verdict = judged([built("report_5")], seed_with(planted, "deferred-allocation", 70 << 20).target)
    assert verdict.result == "pass" and "nobody's bug" in " ".join(verdict.remarks)


@pytest.mark.parametrize(("loader", "is_named"), [((), True), ((), False), (("libOpenCL.so.1",), False)])
def test_any_loader_is_recorded(judged, built, driver, monkeypatch, loader, is_named):
    monkeypatch.setenv("OCL_ICD_VENDORS", driver("intel" if is_named else "pocl-3.1").library)
    verdict = judged([built("own_loader"), *loader], "pocl-3.1" if is_named else None)
    assert (verdict.result, verdict.compared_bytes, verdict.driver) == ("pass", 100, "pocl-3.1")


def test_equal_data_is_stored_once_and_the_limit_is_kept(recorded, built, references):
    whole, _ = recorded([built("transfers")], "pocl-3.1")
    assert whole.logs[0].stat().st_size < 1.2 * 2**20
    short, target = recorded([built("transfers"), "4"], "pocl-3.1", limit=2 << 20)
    verdict = command.judge(short, target, Options())
    assert short.about.ending.status == 0 and short.logs[0].stat().st_size <= 2 << 20
    assert verdict.result == "no-verdict" and "--max-trace" in verdict.message


def test_the_command_line_records_now_and_judges_later(clfuzz, built, planted, driver, tmp_path):
    folder, faulty = tmp_path / "trace", planted("wrong-data", over="pocl-3.1")
    options = "--device", driver("pocl-3.1").driver, "--trace", folder
    done = clfuzz("record", *options, "--no-verdict", "--json", "--", built("transfers"))
    assert (done.returncode, json.loads(done.stdout)["trace"]) == (0, str(folder))
    assert "done" in done.stderr and done.stderr.count("data and kernels") == 1
    assert clfuzz("record", *options, "--", built("transfers")).returncode == 2
    assert clfuzz("run", folder).returncode == 0
    elsewhere = command.judge(trace.load(folder), faulty.target, Options())
    assert (elsewhere.result, elsewhere.where) == ("driver-fault", line_of("transfers", "wrong-data"))


def test_an_empty_trace_is_no_pass(clfuzz, tmp_path):
    done = clfuzz("record", "--json", "--out", tmp_path, "--", "true")
    assert done.returncode == 125 and "empty" in json.loads(done.stdout)["message"]
    assert clfuzz("record", "--out", tmp_path, "--", "no-such-application").returncode == 2
    assert len(list(tmp_path.glob("traces/*"))) == 1


def test_a_trace_needs_no_driver_to_blame_the_application_and_loads_none_that_it_names(
    recorded, built, planted
):
    faulty = planted("wrong-data", over="pocl-3.1")
    wrong, changed = (
        recorded(each, faulty.target)[0] for each in ([built("transfers")], [built("mistakes"), "changed"])
    )
    discovery._registry_file().unlink()
    assert command.recorded_target(wrong) is None
    verdict = command.judge(wrong, None, Options())
    assert verdict.result == "no-verdict" and "not here to replay" in verdict.message
    assert command.judge(changed, None, Options()).result == "undefined"


def test_a_damaged_log_is_refused_or_judged_and_blames_no_driver(recorded, built, references):
    original, _ = recorded([built("own_loader")], "pocl-3.1")
    whole, refused = original.logs[0].read_bytes(), 0
    for at in range(0, len(whole), 8):
        original.logs[0].write_bytes(whole[:at] + b"\x41\x02\0\0\3\0\0\0" + whole[at + 8 :])
        try:
            assert command.judge(original, None, Options()).result != "driver-fault"
        except Unreadable as problem:
            refused += str(original.logs[0]) in str(problem)
    assert refused > 10


def test_a_strangers_source_names_no_file_and_no_plug_in():
    source = '#include "/etc/hostname"\n#line 7 "a.cl"\nkernel void k() {}'
    program = sources.built(source, '-Xclang -load -Xclang x.so -I /etc -D A=1 -DB="x y" -cl-mad-enable', {})
    assert program.options == "-DA=1 -cl-mad-enable"
    assert "hostname" not in program.text and "#define B x y" in program.text
    assert program.origins[-1] == ("a.cl", 7)
    assert "hostname" not in sources.built('#inc\\\nlude "/etc/hostname"', "", {}).text


def test_a_campaign_runs_a_traces_calls_with_the_librarys_kernels_and_then_their_mutants(recorded, built):
    (seed,) = seeds.seed_programs(recorded([built("report_3")], "pocl-3.1")[0])
    assert "sub_buffer b1 origin=4096 size=4096" in seed and "copy_bytes" in seed and "source" not in seed
    limits, ops = Limits(), text.parse(seed).ops
    families, pool = frozenset({"buffers", "kernels"}), KernelPool(fakes.Runner(fakes.Clock()), limits)
    source = NearTraces(Drafts(limits, families, frozenset(), 1, pool, Steering(fakes.Clock())), [ops])
    first, *mutants = (tuple(source.next().case.ops) for _ in range(20))
    assert first[: len(ops)] == ops and len(set(mutants)) > 10
    assert sum(any(op.keyword == "sub_buffer" for op in each) for each in mutants) > 10


def test_pyopencls_wheel_is_recorded_and_its_reduction_passes(judged):
    script = """
import numpy, pyopencl, pyopencl.array
queue = pyopencl.CommandQueue(context := pyopencl.create_some_context(interactive=False))
assert pyopencl.array.sum(pyopencl.array.to_device(queue, numpy.arange(999, dtype="i4"))).get() == 498501
"""
    verdict = judged([sys.executable, "-c", script])
    assert (verdict.result, verdict.compared_bytes) == ("pass", 4), verdict
