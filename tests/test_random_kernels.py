"""The family `compiler`: its kernels are defined, its interpreter is right, and its findings are small."""

import re
from pathlib import Path

import pytest
from fakes import crash_in
from msgspec import structs

from benchmarks import audit
from clfuzz import files
from clfuzz.api.limits import Limits
from clfuzz.choices import SeededChoices
from clfuzz.findings.deaths import same_compiler_crash, same_miscompilation
from clfuzz.findings.failure import Failure, Frame
from clfuzz.findings.grouping import patterns_of
from clfuzz.findings.pattern import Pattern, pattern_text
from clfuzz.findings.specimen import Specimen
from clfuzz.findings.store import read_finding
from clfuzz.kernels.ir.draw import draw_kernel
from clfuzz.kernels.ir.needs import RANDOM_KERNEL
from clfuzz.kernels.ir.parser import parse
from clfuzz.kernels.ir.printer import show
from clfuzz.kernels.ir.pure_functions import LANEWISE
from clfuzz.minimize import minimize
from clfuzz.model.errors import Rejected, Undefined
from clfuzz.ops.programs import Kernel
from clfuzz.program import text
from clfuzz.program.simulate import simulate
from clfuzz.reports import explain
from clfuzz.repro.program import c_source
from clfuzz.repro.verify import try_reproducer
from clfuzz.runner.runner import Runner
from clfuzz.runner.target import Options
from clfuzz.targets import probes
from clfuzz.triage.trial import Trial

FEATURES = (
    "generic_address_space",
    "program_scope_global_variables",
    "subgroups",
    "work_group_collective_functions",
)
NEWEST = Limits(
    version=30,
    has_double=True,
    non_uniform_groups=True,
    c_versions=(20, 30),
    c_features=FEATURES,
    sub_group_sizes=(4, 16),
)
WAIT = "barrier(CLK_LOCAL_MEM_FENCE);"


def launched(body, launch="size=4 local=4", before="", options=""):
    code = f"{before} kernel void test(global uint *out) {{ uint i = get_global_id(0); {body} }}"
    rest = f"a = buffer size=16 data=uint:7\nset_args k a\nlaunch k {launch}\nread a"
    return list(text.parse(f'clfuzz 1\nk = kernel options="{options}" code="""{code}"""\n{rest}').ops)


def result_of(*args, **more):
    case = simulate(launched(*args, **more), NEWEST)
    return [each for each in case.script.expectations if each.source][-1].data.view("<u4").tolist()


def test_every_drawn_kernel_is_defined_and_survives_its_text():
    for seed in range(150):
        ops = audit.random_program(seed, NEWEST).ops
        assert show(parse(ops[0].code).unit) == ops[0].code
        assert "launch" in [op.keyword for op in ops]
        assert list(text.parse(text.show(ops)).ops) == list(ops)


@pytest.mark.parametrize(
    ("body", "result"),
    [
        ("if (i % 2) return; out[i] += i;", [7, 7, 9, 7]),
        (f"local uint t[4]; t[i] = i * 10; {WAIT} out[i] = t[3 - i];", [30, 20, 10, 0]),
        (
            "uint x = 0; switch (i) { case 1: x += 1; case 2: x += 2; break; default: x = 9; } out[i] = x;",
            [9, 3, 2, 9],
        ),
        (
            "uint x = 0; for (uint j = 0; j < 9; j++) { if (j == i) break; if (j == 1) continue; x += 5; } out[i] = x;",
            [0, 5, 5, 10],
        ),
        ("atomic_add(out, i);", [13, 7, 7, 7]),
        (
            "uchar4 v = (uchar4)(1, 2, 3, 250); v.xy = add_sat(v.wz, (uchar2)(9)); out[i] = v.x + v.y;",
            [267] * 4,
        ),
    ],
)
def test_the_interpreter_follows_each_work_item(body, result):
    assert result_of(body) == result


@pytest.mark.parametrize(
    "body",
    [
        "out[0] = i;",
        "out[i + 1] = 0u;",
        "local uint t[4]; t[i] = 1u; out[i] = t[3 - i];",
        f"if (i) {WAIT}",
        "uint t[2] = {1u, 2u}; out[i] = t[i];",
        "int x = 2147483647; x += (int)i; out[i] = x;",
    ],
)
def test_an_undefined_launch_is_refused(body):
    with pytest.raises(Undefined):
        result_of(body)


@pytest.mark.parametrize(
    ("body", "launch"),
    [
        ("for (;;) out[i] = 1u;", "size=4"),
        ("out[i] = get_local_id(0);", "size=4"),
        ("uint x; if (x) out[i] = 1u;", "size=4"),
    ],
)
def test_a_launch_with_no_one_result_is_refused(body, launch):
    with pytest.raises(Rejected):
        result_of(body, launch)


def test_what_is_not_in_the_subset_is_a_syntax_error():
    with pytest.raises(text.ProgramError, match="line 1 of the kernel"):
        launched("goto end;")


def test_oclgrind_finds_no_fault_and_computes_the_same(driver):
    audited = list(audit.audit([driver("oclgrind")], range(120)))
    answers = [each.answers["oclgrind"] for each in audited]
    assert [each.seed for each in audited if each.complaints] == []
    assert answers.count(audit.AGREES) > 110
    # Oclgrind has bugs of its own, in saturating arithmetic and in rounding.
    differing = [each for each in audited if each.answers["oclgrind"] not in (audit.AGREES, audit.CANNOT)]
    with Runner(driver("pocl-7.1"), Options()) as runner:
        for each in differing:
            assert runner.run(simulate(each.case.ops, runner.limits())).passed


def test_a_second_driver_computes_the_same_with_the_newer_features(driver):
    audited = list(audit.audit([driver("pocl-7.1"), driver("intel")], range(24), only_newer=True))
    assert len(audited) > 6
    assert [each.seed for each in audited if audit.AGREES not in each.answers.values()] == []


def test_a_kernel_shrinks_to_what_its_fault_needs():
    def has_fault(case, loose=False):
        return any("atomic_" in getattr(op, "code", "") for op in case.ops) and "launch" in [
            op.keyword for op in case.ops
        ]

    case = next(filter(has_fault, (audit.random_program(seed, Limits(), (6,)) for seed in range(99))))
    small = minimize(case.ops, Limits(), has_fault, 600).ops[0].code
    assert case.ops[0].code.count("\n") > 40
    assert small.count("\n") <= 6


def test_steering_avoids_the_kernels_that_have_a_known_faults_outline():
    pattern = Pattern(text.parse(pattern_text(launched(f"if (get_group_id(0)) {WAIT} out[i] = 1u;"))).ops)
    assert pattern.matches(launched(f"for (uint j = 0; j < 2; j++) {{ if (j) {{ out[i] = 2u; {WAIT} }} }}"))
    assert not pattern.matches(launched(f"{WAIT} if (i) out[i] = 1u;"))


def test_a_fault_in_a_kernel_without_features_does_not_hide_those_of_other_such_kernels():
    def looped(statement):
        return launched(f"uint x = 1; for (uint j = 0; j < 3; j++) {{ {statement} }} out[i] = x;")

    known, other = looped("x += get_local_id(0) ? x : 1u;"), looped("x *= x ^ j;")
    pattern = Pattern(text.parse(pattern_text(known)).ops)
    assert pattern.matches(looped("x = (x ^ j) + (j ? get_local_id(0) : 2u);"))
    assert not pattern.matches(other)
    wrong = Failure(kind="wrong-data", function="clEnqueueReadBuffer", operation=4)
    assert same_miscompilation(
        Specimen(known, wrong), Specimen(looped("x -= get_local_id(0) ? j : x;"), wrong)
    )
    assert not same_miscompilation(Specimen(known, wrong), Specimen(other, wrong))


def test_no_confirmed_bug_of_a_compiler_covers_a_fifth_of_all_fragments():
    drawn = [audit.random_program(seed, NEWEST, (1,)).ops for seed in range(100)]
    for folder in files.bundled("crashes/confirmed").iterdir():
        if RANDOM_KERNEL in (finding := read_finding(folder)).identity.traits:
            patterns, own = patterns_of(finding), text.load(folder / "program.clp").ops
            assert any(pattern.matches(own) for pattern in patterns), finding.id
            assert sum(any(pattern.matches(ops) for pattern in patterns) for ops in drawn) < 20, finding.id


def test_a_fault_about_values_needs_its_features_in_one_fragment():
    def fragments(*values):
        return launched("".join(f"{{ out[i] = (uint){value}; }}" for value in values))

    both, only_long, only_call = "hadd((long)i, 1L)", "((long)i + 1L)", "hadd(i, 1u)"
    pattern = Pattern(text.parse(pattern_text(launched(f"out[i] = (uint){both};"))).ops)
    assert not pattern.matches(fragments(only_long, only_call))
    assert pattern.matches(mixed := fragments(only_long, both, only_call))
    assert pattern.pared(mixed[0]).code == show(parse(fragments(only_long, only_call)[0].code).unit)


@pytest.mark.parametrize(("needed", "vectors"), [(r"rhadd", set()), (r"rhadd\(\(uint\d", {"uint2"})])
def test_a_vector_is_narrowed_as_far_as_its_fault_allows(needed, vectors):
    def has_fault(case, loose=False):
        return any(re.search(needed, getattr(op, "code", "")) for op in case.ops)

    wide = launched("uint8 r = rhadd((uint8)(1, 2, 3, 4, 5, i, 7, 8), (uint8)(i)); out[i] = r.s5;")
    assert set(re.findall(r"uint\d+", minimize(wide, Limits(), has_fault, 600).ops[0].code)) == vectors


def test_sweeps_call_every_integer_function_with_extreme_values():
    codes = [draw_kernel(SeededChoices(seed), NEWEST, "") for seed in range(150)]
    sweeps = "".join(code for code in codes if code.count("  {\n") == 24)
    total = {name for name, each in LANEWISE.items() if each.is_total and "u" in each.kinds}
    assert {name for name in total if f" = {name}(" not in sweeps} == set()


def test_a_compilers_assertion_is_one_bug_and_crashes_of_kernels_need_not_be():
    asserting = crash_in("clFinish", signal="SIGABRT", message="no such variable", own_thread=True)
    wild = crash_in("clFinish", own_thread=True, frames=(Frame("libdriver.so", 16, "run_group", True),))
    assert same_compiler_crash(asserting, structs.replace(asserting, function="clEnqueueReadBuffer"))
    assert not same_compiler_crash(wild, wild)


def test_output_and_variables_are_checked_by_the_worker_and_by_repro_c(driver):
    ops = launched(
        'kept[i] += i; out[i] = kept[i]; if (i == 0) printf("%u\\n", out[0] + 3u);',
        before="global uint kept[4];",
        options="-cl-std=CL3.0",
    )
    with Runner(target := driver("intel"), Options()) as runner:
        case = simulate([*ops, *ops[-2:]], runner.limits())
        assert runner.run(case).passed and runner.run(case).passed
        native = try_reproducer(
            c_source(case, None, comment=["test"], faithful=False), target, runner.devices()[0].name, runs=1
        )
        assert (native.problem, native.failed) == ("", 0)
        printed = next(each for each in case.script.expectations if "printed" in each.what)
        printed.data = printed.data + 1
        assert runner.run(case).failure.kind == "wrong-data"


def test_a_trials_kernels_are_not_built_with_those_of_another(driver):
    code, neighbour = "kernel void test_1(void) {\n}\n", "#define test_1 renamed"
    with Runner(driver("intel"), Options()) as runner:
        limits, passed = runner.limits(), []
        case, failure = simulate([Kernel("k", code=code)], limits), Failure(kind="hang", operation=0)
        first, second = (Trial(runner, limits, case.ops, failure) for _ in range(2))
        with first.building_together([neighbour, case.script.steps[0].source], ""):
            for trial in (first, second):
                passed.append(trial.run_alone(case, patient=True).passed)
    assert passed == [False, True]


def test_kernels_are_built_with_a_cache_that_is_named_from_the_current_folder(driver, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    with Runner(driver("pocl-7.1"), Options(), scratch=Path("cache")) as runner:
        assert probes.trouble(runner, runner.limits(), build=True) == ""


def test_a_program_scope_variable_may_have_what_every_device_allows_and_no_more():
    def with_words(count):
        return result_of("out[i] = kept[i];", before=f"global uint kept[{count}];", options="-cl-std=CL3.0")

    assert with_words(16384) == [0] * 4
    with pytest.raises(Rejected, match="a larger program-scope variable"):
        with_words(16385)


def test_the_report_of_a_failed_build_speaks_of_no_launch():
    ops, failure = launched("out[i] = 1;"), crash_in("clBuildProgram")
    assert "launch" in explain.rule(ops, failure) and "launch" not in explain.rule(ops[:1], failure)
