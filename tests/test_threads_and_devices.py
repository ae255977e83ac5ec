"""Threads, contexts, settings and a program's life: the model's rules, and the same programs on drivers and in C."""

from itertools import pairwise

import pytest
from fakes import EXTENSIONS
from msgspec import structs
from test_c_reproducer import assert_clean, source_of
from test_c_reproducer import run as run_in_c
from test_extensions import words
from test_model import DEVICE, parsed, reads, run

from clfuzz.api.steps import Call
from clfuzz.findings.failure import Failure
from clfuzz.model.errors import HeldBack, Undefined, Unordered, Unsupported
from clfuzz.program import text
from clfuzz.program.simulate import salvage, simulate
from clfuzz.repro.verify import NativeResult, try_reproducer
from clfuzz.runner.runner import Runner
from clfuzz.runner.target import Options

A = "a = buffer size=8 data=uint:1;"
ADDS = (
    "b{0} = buffer size=8 data=uint:1; k{0} = kernel add; set_args k{0} b{0},{0}; launch k{0} size=2 local=1;"
)
PROGRAMS = {
    "threads with objects of their own": (
        f"thread; {ADDS.format(1)} read b1; thread; {ADDS.format(2)} release k2; join; read b2",
        [words(2, 2), words(3, 3)],
    ),
    "threads that read one buffer": (
        A + """thread; r = queue; m = map a queue=r event=e; unmap m queue=r; query e EVENT_COMMAND_QUEUE; finish r
        thread; read a blocking=no; finish; retain a; release a; join; fill a pattern=uint:5; read a""",
        [words(1, 1), words(1, 1), words(5, 5)],
    ),
    "a thread that stores through a map": (
        "thread; b = buffer size=4; m = map b flags=WRITE_INVALIDATE_REGION; store m; unmap m; thread; finish", []
    ),
    "a thread that lets work go": (
        A + "u = user_event; fill a pattern=uint:7 wait=u; thread delay=500; complete u; thread; read a",
        [words(7, 7)],
    ),
    "a build in each thread": ("thread; p = program add; thread; o = program add via=link", []),
    "objects that outlive their context": (
        A + f"x = context; on_destroy x; {ADDS.format(1)} release x; read b1; use; read a",
        [words(2, 2), words(1, 1)],
    ),
    "two sub-devices": (
        f"d = partition units=1,1; x = context partition=d devices=0,1; {ADDS.format(1)} finish"
        "; r = queue device=1; fill b1 pattern=uint:9 size=4 queue=r; read b1 queue=r",
        [words(9, 2)],
    ),
    "a context in each thread": (
        "thread; x = context; b = buffer data=uint:3; thread; y = context; c = buffer data=uint:4; join"
        "; use x; read b; use y; read c",
        [words(3), words(4)],
    ),
    "specialization constants": (
        A + "p = il_program byte=1 long=0x200000003; k = kernel_of p; set_args k a; launch k; read a",
        [[251, 1, 0, 0, 1, 0, 0, 0]],  # 1 + 1 + 500 + 2 + 3
    ),
    "questions at each stage": (
        """p = program add via=library asks=yes; o = program add options="-cl-kernel-arg-info"; k = kernel_of o
        query k KERNEL_ARG_NAME""",
        [],
    ),
}  # fmt: skip


@pytest.mark.parametrize("name", PROGRAMS)
def test_the_model_knows_what_is_read(name):
    program, expected = PROGRAMS[name]
    assert reads(program, has_linker=True, **EXTENSIONS) == expected


def assert_passes_in_c(case, target, folder):
    for faithful in (False, True):
        assert_clean(source := source_of(case, faithful=faithful))
        done = run_in_c(source, target, folder)
        assert done.returncode == 0, done.stdout


@pytest.mark.parametrize("driver_name", ["pocl-7.1", "intel"])
def test_drivers_agree_with_the_model_in_the_worker_and_in_c(driver, driver_name, tmp_path):
    with Runner(driver(driver_name), Options()) as runner:
        limits = runner.limits()
        outcomes = {name: runner.run(simulate(parsed(each), limits)) for name, (each, _) in PROGRAMS.items()}
    assert {name: outcome for name, outcome in outcomes.items() if not outcome.passed} == {}
    case = simulate(parsed(";".join(f"repeat 2;{each};end" for each, _ in PROGRAMS.values())), limits)
    assert_passes_in_c(case, driver(driver_name), tmp_path)


def test_wrong_bytes_and_a_refusal_in_a_thread_are_put_down_to_their_operation(driver):
    with Runner(driver(), Options()) as runner:
        limits = runner.limits()
        wrong, refused = (
            simulate(parsed(A + "thread; finish; thread; flush; read a"), limits) for _ in range(2)
        )
        next(each for each in wrong.script.expectations if each.subject == "data").data[0] ^= 1
        flush = next(step for step in refused.script.steps if getattr(step, "function", "") == "clFlush")
        flush.args = (None,)
        failures = [runner.run(case).failure for case in (wrong, refused)]
    assert [(each.kind, each.operation) for each in failures] == [("wrong-data", 5), ("wrong-error", 4)]


def test_a_setting_gets_a_worker_of_its_own_and_reaches_c(driver, tmp_path):
    two = 'setting "POCL_DEVICES=pthread pthread";' + A + "r = queue device=1; read a queue=r"
    one = "query context CONTEXT_NUM_DEVICES"
    with Runner(driver(), Options()) as runner:
        cases = [simulate(parsed(each), runner.limits()) for each in (one, two, one)]
        runner.submit(cases)
        assert len(runner.collect()) == 1
        assert all(runner.run(case).passed for case in cases)
    assert_passes_in_c(cases[1], driver(), tmp_path)


def test_a_cold_start_makes_the_first_calls_of_its_process(driver, tmp_path):
    with Runner(driver(), Options()) as runner:
        case = simulate(parsed(f"cold_start threads=1 contexts=yes; {A} read a"), runner.limits())
        assert runner.run(case).passed and runner.run(case).passed and runner.served == 1
    assert_passes_in_c(case, driver(), tmp_path)
    source = source_of(case, faithful=False).partition("int main")[2]
    assert source.index("together(") < source.index("pick_device(")


def test_a_reproducer_that_fails_in_its_cold_start_shows_the_fault(driver):
    case = simulate(parsed("cold_start"), structs.replace(DEVICE, has_threads=True))
    source = source_of(case, Failure(kind="wrong-error", operation=0, function="clGetDeviceIDs", code=-1))
    finds_no_device = source.replace("CL_DEVICE_TYPE_CPU", "CL_DEVICE_TYPE_ACCELERATOR")
    assert try_reproducer(finds_no_device, driver(), "never named") == NativeResult(1, 1)


@pytest.mark.parametrize(
    ("program", "error", "said"),
    [
        (A + "thread; write a; thread; read a", Unordered, "nothing orders"),
        (A + "thread; write a; finish; thread; finish; read a", Unordered, "nothing orders"),
        ("thread;" + A + "thread; read a", Undefined, "made by another thread"),
        (A + "thread; read a; thread; release a", Undefined, "gives up a"),
        (A + "thread; retain a; thread; release a", Undefined, "gives up a"),
        (A + "retain a; thread; release a; read a; thread; release a", Undefined, "gives up a"),
        (A + "k = kernel add; set_args k a,1; thread; launch k; thread; set_args k _,2", Undefined, "gives up k"),
        (A + "k = kernel add; set_args k a,1; thread; launch k; thread; release a", Undefined, "gives up a"),
        ("v = svm size=4 fine=yes; thread; svm_touch v data=1; thread; svm_read v", Undefined, "bytes of v"),
        ("u = user_event; thread; finish", HeldBack, "nothing but complete"),
        (A + "u = user_event; thread; complete u; thread; release a", HeldBack, "only events"),
        (A + "x = context; read a", Undefined, "belongs to another context"),
        (A + "x = context;" + A, Undefined, "is taken"),
        ("x = context; release x;" + A, Undefined, "has been released"),
        ("x = context; v = svm size=4; release x", Unsupported, "to free its allocations"),
        ("d = partition; x = context partition=d; release d", Unsupported, "may still need"),
        ("d = partition units=3,2", Unsupported, "cannot be partitioned"),
        ('setting "LD_PRELOAD=x.so"', Unsupported, "only these settings"),
        ('setting "CL_CONFIG_CPU_TARGET_ARCH=corei7"', Unsupported, "this device has no"),
        (A + 'setting "POCL_DEVICES=basic"', Undefined, "before all calls"),
        (A + "cold_start", Unsupported, "before all calls"),
        (A + "p = program add; k = kernel_of p; set_args k a,1; launch k; release k; rebuild p", Unordered, "pending"),
    ],
)  # fmt: skip
def test_what_breaks_a_rule_is_refused(program, error, said):
    with pytest.raises(error, match=said):
        run(program, **EXTENSIONS)


def test_threads_that_each_hold_a_reference_may_each_give_it_up():
    steps = run(
        A + "retain a; thread; read a; release a; thread; read a; release a", **EXTENSIONS
    ).script.steps
    assert [step.function for step in steps if isinstance(step, Call)].count("clReleaseMemObject") == 2


def test_without_its_threads_and_contexts_a_program_keeps_its_other_lines():
    ops = parsed("thread; x = context;" + A + "thread; finish; join; use x; read a")
    assert text.show(ops).count("\n  ") == 3
    case = salvage([op for op in ops if op.keyword not in ("thread", "context")], DEVICE)
    assert [op.keyword for op in case.ops] == ["buffer", "finish", "read"]


def test_the_worker_s_own_threads_leak_nothing(driver):
    body = "thread; b = buffer size=513 data=1; m = map b flags=WRITE; store m; unmap m; read b; query b MEM_CONTEXT"
    with Runner(driver(), Options()) as runner:
        case = simulate(parsed(f"repeat 1000; {body}; end"), runner.limits())
        outcomes = [runner.run(case) for _ in range(4)]
    assert all(outcome.passed and outcome.heap for outcome in outcomes)
    assert min(after.heap - before.heap for before, after in pairwise(outcomes)) < 16 * 1000


def test_memory_that_a_driver_keeps_for_each_thread_is_not_judged_as_a_leak():
    with pytest.raises(Unsupported, match="each new thread"):
        run("repeat 200 leaks=yes; thread; finish; end", **EXTENSIONS)
    run("thread; finish; join; repeat 200 leaks=yes; finish; end", **EXTENSIONS)


def test_calls_from_threads_really_overlap(planted):
    parts = "".join(f"thread; s{n} = sub_buffer a origin=0 size=4;" for n in range(2))
    with Runner(planted("overlap").target, Options()) as runner:
        failure = runner.run(
            simulate(parsed(f"{A} repeat 200000; {parts} join; end"), runner.limits())
        ).failure
    assert failure.signal == "SIGABRT"
