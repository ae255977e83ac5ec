"""A driver that spins, which only its processor time tells from one that compiles."""

from clfuzz.program import text
from clfuzz.program.simulate import simulate
from clfuzz.runner.runner import Runner
from clfuzz.runner.target import Options
from clfuzz.runner.watch import processor_seconds

LAUNCH = "clfuzz 1\na = buffer size=4096 data=1\nk = kernel add\nset_args k a,1\nlaunch k\nfinish\n"
COPY = "b = buffer size=4096\nread a\ncopy a b\n"


def test_a_spin_in_a_quick_program_is_left_to_triage_and_costs_no_compiled_kernel(planted):
    with Runner(planted("spin").target, Options()) as runner:
        limits = runner.limits()
        assert runner.run(simulate(text.parse(LAUNCH).ops, limits)).passed
        cached = runner.cache_size()
        runner.submit([simulate(text.parse(LAUNCH + COPY).ops, limits)], may_compile=False)
        (outcome,) = runner.collect()
        assert (outcome.failure.kind, outcome.failure.function) == ("hang", "clEnqueueCopyBuffer")
        assert outcome.hasty
        assert runner.cache_size() >= cached > 0


def test_a_spin_after_a_kernel_of_the_library_is_not_given_the_minute_of_a_compile(planted):
    with Runner(planted("spin").target, Options(timeout=2)) as runner:
        limits, used = runner.limits(), []
        assert runner.run(simulate(text.parse(LAUNCH).ops, limits)).passed
        before = processor_seconds(runner.workers.pid)
        runner.on_tick = lambda: used.append(processor_seconds(runner.workers.pid) - before)
        outcome = runner.run(simulate(text.parse(LAUNCH + COPY).ops, limits))
        assert (outcome.failure.kind, outcome.hasty) == ("hang", False)
        assert 2 < max(used) < 10  # a compile would get 14


def test_a_driver_that_exits_costs_no_kernel_that_was_compiled_earlier(driver):
    exits = "clfuzz 1\nmarker event=e\nbarrier legacy=yes wait=e\n"
    with Runner(driver("pocl-3.1"), Options()) as runner:
        limits = runner.limits()
        assert runner.run(simulate(text.parse(LAUNCH).ops, limits)).passed
        cached = runner.cache_size()
        assert runner.run(simulate(text.parse(exits).ops, limits)).failure.kind == "crash"
        assert runner.cache_size() >= cached > 0
