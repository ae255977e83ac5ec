"""Users' programs, and the right verdict on each (model-labelled).

A case's first line names the driver and the exit code, and each `# says:` line something that the answer holds.
"""

import json
import re
from pathlib import Path

import fakes
import pytest

from clfuzz.commands import run
from clfuzz.findings.failure import Outcome
from clfuzz.judge.hearing import own_kernels
from clfuzz.program import text
from clfuzz.runner.runner import Runner
from clfuzz.runner.target import Options
from clfuzz.targets import discovery

CASES = sorted((Path(__file__).parent / "verdicts").glob("*/*.clp"))
CODES = {"pass": "0", "driver-fault": "1", "undefined": "3", "no-verdict": "125"}
SHARED_COPY = """k = kernel source=\"""
typedef struct {{ {type} n[2]; }} S;
int unused(int x) {{ return x * 3; }}
kernel void {name}(global {type} *o, S s, int spare) {{
  int i = get_global_id(0); // a comment
  if (spare > 100) o[i] = 7;
  s.n[i % 2] += 5;
  o[i] = s.n[0] + s.n[1];
}}\"""
o = buffer size=16; set_args k o,{type}:1:2,3; launch k size=4 local=4; read o"""


def program(lines):
    """A semicolon ends a line, except in a kernel."""
    return text.parse(
        "clfuzz 1\n" + re.sub(r'(""".*?"""|".*?")|;', lambda found: found[1] or "\n", lines, flags=re.S)
    )


@pytest.fixture
def judge(driver):
    for name in ("oclgrind", "intel"):
        driver(name)
    return lambda lines, target="intel", **options: run.check(
        program(lines), driver(target) if isinstance(target, str) else target, Options(), **options
    )


@pytest.fixture
def only(driver, monkeypatch):
    def install(*names):
        targets = [driver(name) for name in names]
        monkeypatch.setattr(discovery, "installed", lambda: targets)

    return install


@pytest.mark.parametrize("path", CASES, ids=lambda path: path.stem)
def test_a_case_gets_its_verdict(judge, driver, path):
    name, codes = re.match(r"# on (\S+), exit ([^:]+):", written := path.read_text()).groups()
    verdict = run.check(text.load(path), driver(name), Options(timeout=3))
    said = "\n".join((verdict.message, verdict.rule or "", *verdict.remarks, verdict.printed))
    assert CODES[verdict.result] in codes.split(" or "), said
    assert [words for words in re.findall("# says: (.*)", written) if words not in said] == [], said


def test_each_fault_gets_its_own_small_finding_which_needs_no_reference(judge, only, clfuzz, tmp_path):
    only("pocl-3.1", "oclgrind", "intel")  # it would try every other, too
    kernels = {"whole": "int", "real": "float"}
    ids = [
        judge(SHARED_COPY.format(name=name, type=kind), "pocl-3.1", out=tmp_path).finding
        for name, kind in kernels.items()
    ]
    assert len(set(ids)) == 2
    for name, finding in zip(kernels, ids, strict=True):
        folder = tmp_path / "crashes" / finding
        ops = text.load(folder / "program.clp").ops
        source = own_kernels(ops)[0][1].source
        assert name in source and not re.search("unused|spare|comment", source)
        assert [op.keyword for op in ops if op.keyword in ("read", "expect")] == ["expect"]
        record = json.loads((folder / "finding.json").read_text())
        assert (record["native"]["failed"], record["elsewhere"]["intel"]) == (3, "passes")
        assert clfuzz("reproduce", finding, "--out", tmp_path).returncode == 1


def test_versions_of_one_driver_are_one_opinion(judge, only):
    only("pocl-3.1", "pocl-7.1", "oclgrind")
    verdict = judge(SHARED_COPY.format(name="f", type="int"), "pocl-3.1")
    assert verdict.result == "no-verdict"
    assert "two independent implementations" in verdict.message and "o[1]" in verdict.message


def test_with_no_reference_a_read_is_no_pass_and_only_a_trusted_expect_blames(judge, only):
    only("intel")
    lines = 'k = kernel source="kernel void f(global int *o) { *o = 2; }"; o = buffer size=4; set_args k o; launch k; '
    assert judge(lines + "read o").result == judge(lines + "expect o int:3").result == "no-verdict"
    assert "install Oclgrind" in " ".join(judge(lines + "expect o int:2").remarks)
    assert judge(lines + "expect o int:3", trust_kernel=True).result == "driver-fault"


def test_a_long_loop_is_followed_as_far_as_it_can_be_and_blames_nobody(judge):
    lines = 'k = kernel source="kernel void f(global float *o) { *o += 1; }"; o = buffer data=float:0; set_args k o; '
    assert judge(lines + "repeat 20; launch k; end; read o").compared_bytes == 4
    assert judge(lines + "repeat 1000; launch k; end; expect o float:1000").result == "pass"
    assert judge(lines + "repeat 1000; launch k; end; expect o float:999").result == "no-verdict"


def test_report_1_with_its_authors_kind_of_kernel(judge, planted):
    faulty = planted("size-window", over="intel")
    size = faulty.trigger("size-window") // 4096 * 4096 + 4096
    lines = f"""k = kernel source="kernel void last(global const float *v, global float *o, int n) {{ *o = v[n - 1]; }}"
        v = buffer size={size}; write v size={size} data=float:26
        o = buffer size=4; set_args k v,o,{size // 4}; launch k; read o"""
    verdict = judge(lines, faulty.target)
    assert verdict.result == "driver-fault"
    assert re.search(r"o\[0\] +26.0 +0.0", verdict.message)


def test_report_2_with_its_authors_kind_of_kernel(judge):
    verdict = judge("""
        k = kernel source="kernel void f(global int *a, global int *b) { b[get_global_id(0)] = a[get_global_id(0)]; }"
        a = buffer size=4000 data=int:1; b = buffer size=4000; set_args k a,b; launch k size=1000 offset=5; read b""")
    assert verdict.result == "undefined"
    assert "work-items 1000 to 1004 read outside the buffer a" in verdict.message
    assert "launch 995 of them" in verdict.message


def test_report_3_with_its_authors_kind_of_kernel(judge, planted):
    lines = '''k = kernel number source="""
        kernel void number(global int *a) { a[get_global_id(0)] = get_global_id(0); }
        kernel void copy(global const int *a, global int *b) { b[get_global_id(0)] = a[get_global_id(0)]; }"""
        c = kernel_of k function=copy; a = buffer size=4KiB; b = buffer size=4KiB
        set_args k a; launch k size=1024; finish
        s = sub_buffer a origin=1KiB size=1KiB; release s; set_args c a,b; launch c size=1024; read b'''
    assert judge(lines, planted("sub-release", over="intel").target).result == "driver-fault"
    assert judge(lines).compared_bytes == 4096


def test_report_4_with_its_authors_kind_of_kernel(judge, planted):
    lines = '''k = kernel source="""
        typedef struct { double x, y; } Point;
        kernel void walk(Point p, global double *o) {
          double steps[12];
          for (int i = 0; i < 12; i++) steps[i] = p.y;
          o[0] = p.x;
          o[1] = steps[get_global_id(0)];
        }"""
        o = buffer size=16; set_args k double:1.5:2.5,o; launch k; read o'''
    faulty = next(
        each
        for seed in range(99)
        if (each := planted("struct-arg", seed, "intel")).trigger("struct-arg") <= 16
    )
    assert judge(lines, faulty.target).result == "driver-fault"


LEAKING = "repeat 200 leaks=yes; a = buffer size=8 data=1; read_rect a region=8; end"


def test_a_leak_that_goes_on_is_the_driver_s_fault(judge, planted):
    assert judge(LEAKING, planted("leak").target).result == "driver-fault"


def test_growth_that_levels_off_in_a_longer_run_is_no_leak(judge, planted, monkeypatch):
    really_run = Runner.run

    def as_if_a_pool_had_filled(runner, case, **options):
        is_longer = any(getattr(op, "count", 0) > 200 for op in case.ops)
        return Outcome() if is_longer else really_run(runner, case, **options)

    monkeypatch.setattr(Runner, "run", as_if_a_pool_had_filled)
    verdict = judge(LEAKING, planted("leak").target)
    assert verdict.result == "pass"
    assert "memory grows at first, and levels off in a longer run" in verdict.remarks


def test_slow_rounds_that_gain_little_go_on_until_a_pool_would_be_full(judge, planted, monkeypatch):
    really_run = Runner.run

    def with_a_pool(runner, case, **options):
        is_a_loop = any(getattr(op, "leaks", False) for op in case.ops)
        return fakes.leak_in(case, 17, 12_000) if is_a_loop else really_run(runner, case, **options)

    monkeypatch.setattr(Runner, "run", with_a_pool)
    assert judge(LEAKING, planted("leak").target).result == "pass"


def test_report_5_with_its_authors_kind_of_kernel(judge, planted):
    faulty = planted("deferred-allocation", over="intel")
    size = faulty.trigger("deferred-allocation") // 8 * 4 + 4096
    lines = f"""k = kernel source="kernel void touch(global int *a) {{ *a = 1; }}"
        a = buffer size={size}; b = buffer size={size}; fill b pattern=int:0
        o = buffer size=4; set_args k o; launch k; read o"""
    verdict = judge(lines, faulty.target)
    assert verdict.result == "no-verdict"
    assert "CL_MEM_OBJECT_ALLOCATION_FAILURE" in verdict.message


@pytest.mark.parametrize(
    ("param", "store", "made", "look"),
    [
        ("global int *o", "o[i] = x", "svm size=16", "svm_read"),
        (
            "write_only image2d_t o",
            "write_imageui(o, (int2)(i, 0), (uint4)(x))",
            "image size=4,1",
            "read_image",
        ),
    ],
)
def test_wrong_bytes_of_svm_and_images_are_saved_too(
    judge, only, monkeypatch, tmp_path, param, store, made, look
):
    only("pocl-3.1", "oclgrind", "intel")
    monkeypatch.setattr(run, "MINIMIZE_SECONDS", 0)
    body = f"int i = get_global_id(0); s.n[i % 2] += 5; uint x = s.n[0] + s.n[1]; {store};"
    source = f"typedef struct {{ int n[2]; }} S; kernel void f({param}, S s) {{ {body} }}"
    lines = (
        f'k = kernel source="{source}"; o = {made}; set_args k o,int:1:2; launch k size=4 local=4; {look} o'
    )
    finding = judge(lines, "pocl-3.1", out=tmp_path).finding
    assert text.load(tmp_path / "crashes" / finding / "program.clp").ops[-1].keyword == "expect"
