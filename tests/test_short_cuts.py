"""What a search does to lose less time to failures that it meets again and again."""

import fakes
import pytest
from fakes import case_of, crash_in
from test_search_loop import Bench, Numbered

from clfuzz import files
from clfuzz.findings.failure import Failure, Outcome
from clfuzz.kernels.library import LIBRARY
from clfuzz.runner.runner import Runner
from clfuzz.runner.target import Options
from clfuzz.search import impatience
from clfuzz.targets import discovery

PASSING = "a = buffer size=4096 data=1; write a data=2; read a"


@pytest.fixture
def refusing(planted):
    """Runs a program as a search does. `REFUSED` is cut short while a buffer uses its host memory."""
    driver = planted("wrong-error")
    size = driver.trigger("wrong-error")
    refused = f"a = buffer size={size} flags=USE_HOST_PTR data=1; s = sub_buffer a origin=0 size={size}"
    with Runner(driver.target, Options()) as runner:
        short_cuts = impatience.Impatient(runner, fakes.Clock(), cautious=False)

        def run(program, may_compile=False):
            short_cuts.submit(
                [case_of(refused if program == "REFUSED" else program)], may_compile=may_compile
            )
            return short_cuts.collect()[-1], runner.workers.pid

        yield run


def test_a_worker_outlives_a_refusal_but_what_it_shows_afterwards_must_come_again(refusing, monkeypatch):
    monkeypatch.setattr(impatience, "_AFTER_A_REFUSAL", 3)
    _, worker = refusing(PASSING)
    refusal, same = refusing("REFUSED")
    assert (refusal.failure.kind, refusal.hasty, same) == ("wrong-error", False, worker)
    later = [refusing(PASSING) for _ in range(6)]
    assert all(outcome.passed for outcome, _ in later)
    assert [(outcome.hasty, pid == worker) for outcome, pid in later] == [(True, True)] * 4 + [
        (False, False)
    ] * 2


def test_a_slow_program_that_is_refused_takes_its_worker_with_it(refusing):
    assert refusing("REFUSED", may_compile=True)[1] == 0


def test_a_failure_is_charged_for_the_start_of_the_next_worker():
    bench, costs = Bench(fault=lambda case: crash_in("clFinish")).use(Numbered("a")), []
    submit = bench.runner.submit

    def start_slowly(cases, may_compile):
        bench.clock.now += 2
        submit(cases, may_compile)

    bench.runner.submit = start_slowly
    bench.search.on_failure = lambda case, outcome, earlier, cost: costs.append(cost)
    bench.run(3)
    assert costs == pytest.approx([2.001, 4.001, 4.001])


class Waits:
    """A runner that notes each timeout, and whose programs take so many seconds or hang."""

    served, options = 0, Options()

    def __init__(self, seconds):
        self.seconds, self.hangs = seconds, False

    def submit(self, cases, timeout, grace, may_compile, asleep):
        self.timeout = timeout or self.options.timeout

    def collect(self, meanwhile, keep_if_refused):
        return [Outcome(Failure(kind="hang", operation=0)) if self.hangs else Outcome(seconds=self.seconds)]


def waits_for_hangs(seconds, times):
    runner, clock = Waits(seconds), fakes.Clock()
    short_cuts = impatience.Impatient(runner, clock, cautious=False)
    for _ in range(200):
        short_cuts.submit([], may_compile=False)
        short_cuts.collect()
    runner.hangs, began = True, clock.now
    for time in times:
        clock.now = began + time
        short_cuts.submit([], may_compile=False)
        yield runner.timeout, short_cuts.collect()[0].hasty


def test_a_quick_driver_s_hang_gets_the_whole_timeout_only_now_and_then():
    short, whole = (1, True), (10, False)
    assert list(waits_for_hangs(0.002, [0, 100, 600, 700, 1200])) == [short, short, whole, short, whole]


def test_a_slow_driver_s_first_hang_gets_the_whole_timeout():
    assert list(waits_for_hangs(2, [0, 100])) == [(10, False), (1, True)]


@pytest.mark.parametrize(("first_took", "is_kept"), [(1e-3, True), (1e3, False)])
def test_a_batch_is_kept_as_a_binary_only_if_the_driver_takes_as_long_again(tmp_path, first_took, is_kept):
    case = case_of("b = buffer size=64 data=1; k = kernel add; set_args k b,1; launch k size=16; read b")
    with Runner(discovery.resolve(None, None), Options(), scratch=tmp_path / "cache") as runner:
        runner.add_batch([LIBRARY["add"].source, LIBRARY["copy_bytes"].source])
        assert runner.run(case).passed
        (note,) = runner.scratch.glob("binaries/*/*")
        runner.restart(empty_cache=True)
        files.write_atomically(note, str(first_took))
        assert runner.run(case).passed
        assert note.with_suffix("").exists() == is_kept
        runner.restart()
        assert runner.run(case).passed


def test_other_work_is_done_only_until_the_worker_has_something_to_show(embedded):
    """This work never runs out, and the worker cannot go on with a large read until its start has been compared."""
    runner, _ = embedded
    large = case_of("a = buffer size=20000000 data=1; read a")
    runner.submit([large, large])
    assert [outcome.passed for outcome in runner.collect(lambda: True)] == [True, True]
