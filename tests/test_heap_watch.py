"""Finding the small programs that leak, on a heap that is only counted."""

import fakes
import pytest
from fakes import case_of
from test_search_loop import LIMITS

from clfuzz.findings.failure import Failure, Outcome
from clfuzz.program.repeat import body_of, repeated
from clfuzz.program.simulate import simulate
from clfuzz.search.heap_watch import HeapWatch
from clfuzz.search.source import Plan
from clfuzz.search.steering import Steering
from clfuzz.triage.sighting import sight

BUSY = "a = buffer size=64 data=1; b = buffer size=64; copy a b; {}; fill b pattern=0x01; read a; read b"


class Heap:
    def __init__(self):
        self.checked, self.size, self.clock, self.dies = [], 1000, fakes.Clock(), False
        self.seconds_a_run = self.kept_by_a_build = self.waiting = self.runs = 0
        self.watch = HeapWatch(Steering(self.clock), LIMITS, self.run, self.clock, lambda: self.waiting)

    def run(self, case):
        self.runs += 1
        self.clock.now += self.seconds_a_run
        body, repeat = body_of(case.ops)
        self.checked += [[op.keyword for op in body]] * bool(repeat and repeat.leaks)
        gained = 32 * sum(op.keyword in ("migrate", "retain") for op in case.ops)
        gained += self.kept_by_a_build * any(
            getattr(step, "function", "") == "clBuildProgram" for step in case.script.steps
        )
        self.size += gained
        return Outcome(fakes.crash_in("clFinish")) if self.dies else Outcome(heap=self.size, gained=gained)

    def checks_after(self, *operations):
        plans = [Plan(case_of(BUSY.format(each))) for each in operations]
        self.watch.observe(plans, [self.run(plan.case) for plan in plans])
        return self.checked


@pytest.fixture
def heap():
    return Heap()


def test_a_program_is_cut_down_and_checked_once_and_hides_no_other_leak(heap):
    quiet = ["finish"] * 4
    assert heap.checks_after(*quiet, *quiet) == []
    assert heap.checks_after("finish", "migrate a", *quiet) == [["buffer", "migrate"]]
    checks = heap.checks_after("finish", "migrate b", "retain a", *quiet)
    assert checks == [["buffer", "migrate"], ["buffer", "retain"]]


def test_a_program_that_gains_while_the_watch_rests_is_tried_afterwards(heap):
    heap.seconds_a_run = 0.01
    assert len(heap.checks_after("migrate a")) == 1
    assert len(heap.checks_after("retain a")) == 1
    heap.clock.now += 30
    assert heap.checks_after("finish")[1:] == [["buffer", "retain"]]


def test_the_watch_gives_way_while_leaks_await_triage(heap):
    heap.waiting = 2
    assert heap.checks_after("migrate a") == []
    heap.waiting = 1
    assert heap.checks_after("finish") == [["buffer", "migrate"]]


@pytest.mark.parametrize(("kept", "checks"), [(100, []), (5000, [["program"]])])
def test_a_build_is_checked_only_if_it_keeps_more_than_llvm_does(heap, kept, checks):
    heap.kept_by_a_build = kept
    assert heap.checks_after("p = program add") == checks


def test_a_program_that_has_only_filled_a_cache_costs_one_run(heap):
    heap.watch.observe([Plan(case_of(BUSY.format("finish")))], [Outcome(heap=3000, gained=2000)])
    assert (heap.runs, heap.checked) == (1, [])


def test_a_leak_is_not_checked_again_with_other_arguments(heap):
    heap.checks_after("migrate a flags=HOST")
    assert heap.checks_after("migrate b event=e") == [["buffer", "migrate"]]


def test_the_first_program_on_a_new_path_is_tried_whatever_the_heap_did(heap):
    heap.watch.note_new_blocks(case_of(BUSY.format("retain b")))
    heap.watch.note_new_blocks(case_of(BUSY.format("finish")))
    assert heap.checks_after("finish") == [["buffer", "retain"]]


def test_nothing_more_is_run_once_the_worker_is_lost(heap):
    for _ in range(3):
        heap.watch.note_new_blocks(case_of(BUSY.format("retain b")))
    heap.dies = True
    heap.watch.observe([Plan(case_of("finish"))], [Outcome(heap=1000)])
    assert (heap.runs, heap.checked) == (1, [])


def test_leaks_of_different_operations_wait_for_triage_side_by_side():
    def key(lines):
        case = simulate(repeated(fakes.ops_of(lines), 200, leaks=True), LIMITS)
        return sight(case, Outcome(Failure(kind="leak", operation=3))).key

    assert key("a = buffer size=8; retain a") == key("b = buffer size=9; retain b")
    assert key("a = buffer size=8; retain a") != key("a = buffer size=8; migrate a")


def test_a_second_leak_in_the_same_program_is_checked_next(heap):
    heap.watch.note_new_blocks(case_of(BUSY.format("retain b; migrate a")))
    heap.checks_after("finish")
    assert sorted(heap.checks_after("finish")) == [["buffer", "migrate"], ["buffer", "retain"]]
