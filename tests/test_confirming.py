"""The stages of confirming a failure, on a driver that dies of a migration once anything has been retained."""

import random
from types import SimpleNamespace

import fakes
import pytest
from fakes import case_of
from msgspec import structs

from clfuzz.findings.failure import Difference, Failure, Frame, Outcome
from clfuzz.generate import frames
from clfuzz.program.repeat import body_of
from clfuzz.triage.confirm import confirm
from clfuzz.triage.failed_launch import failed_launch
from clfuzz.triage.history import Bisection
from clfuzz.triage.reduce import Reduction, measure
from clfuzz.triage.trial import Trial
from clfuzz.triage.work import see_through


def failure_in(kinds):
    return fakes.crash_in("clEnqueueMigrateMemObjects", operation=kinds.index("migrate"))


def kinds_of(case):
    return [op.keyword for op in case.ops]


class Scripted(Trial):
    def __init__(self, case):
        super().__init__(None, fakes.LIMITS, case.ops, failure_in(kinds_of(case)))

    def run_alone(self, case):
        kinds = kinds_of(case)
        return Outcome(failure_in(kinds) if {"retain", "migrate"} <= set(kinds) else None)

    def first_to_fail(self, cases):
        return len(cases) - 1 if any("retain" in kinds_of(case) for case in cases) else None


def test_a_call_that_needs_a_past_is_confirmed_without_the_bystanders():
    case = case_of("a = buffer size=8; b = buffer size=8; write b; retain a; write b; migrate a; read b")
    start = see_through(confirm(Scripted(case), case.ops, ()))
    assert [op.keyword for op in start] == ["buffer", "retain", "migrate"]


def test_a_call_that_needs_a_wait_list_gets_its_events_from_markers():
    class Waiting(Scripted):
        def run_alone(self, case):
            waits = any(op.keyword == "migrate" and op.wait for op in case.ops)
            return Outcome(failure_in(kinds_of(case)) if waits else None)

    case = case_of("a = buffer size=8; k = kernel add; set_args k a,1; launch k event=e; migrate a wait=e")
    start = see_through(confirm(Waiting(case), case.ops, ()))
    assert [op.keyword for op in start] == ["buffer", "marker", "migrate"]


def test_minimizing_does_not_slide_from_one_kernels_wrong_bytes_to_anothers():
    def launching(kernel, arguments):
        case = case_of(f"b = buffer size=512; k = kernel {kernel}; set_args k {arguments}; launch k; read b")
        difference = Difference("data", "the bytes of b", 0, 512, 0, 0, 1, 0, "00", "01", writer=3)
        return case, Outcome(Failure(kind="wrong-data", operation=4, difference=difference))

    grid, probe = launching("grid", "b,1,1"), launching("geometry", "b,3")
    trial = Trial(None, fakes.LIMITS, grid[0].ops, grid[1].failure)
    assert not trial.shown_by(*probe, loose=False)
    assert trial.shown_by(*grid, loose=False)
    assert trial.shown_by(*probe, loose=True)


def test_the_queue_hears_of_a_history_that_brings_the_failure_back_before_that_is_bisected():
    def news(earlier):
        case, heard = case_of("a = buffer size=8; migrate a"), []
        trial = Scripted(case)
        trial.on_history_found = lambda: heard.append(earlier)
        history = [frames.encode(fakes.ops_of(f"b = buffer size=8; {earlier} b"))]
        see_through(Bisection(trial, history, case).reach_back(8, lambda op: True))
        return heard

    assert news("retain") + news("write") == ["retain"]


class Counting(Scripted):
    """It takes 40 retains, and perhaps a fill as well."""

    needs = frozenset()

    def first_to_fail(self, cases):
        retains = sum(getattr(case.ops[0], "count", 1) * kinds_of(case).count("retain") for case in cases)
        has_rest = self.needs <= {op for case in cases for op in case.ops}
        return len(cases) - 1 if retains >= 40 and has_rest else None


@pytest.mark.parametrize("rare", ["", "c = buffer size=77777"])
def test_a_history_that_only_counts_calls_becomes_a_loop_of_that_call(rare):
    case, usual = case_of("a = buffer size=8; migrate a"), "b = buffer size=8; write b; retain b; read b"
    trial = Counting(case)
    trial.needs = frozenset(fakes.ops_of(rare))
    history = [
        frames.encode(fakes.ops_of(each)) for each in [usual] * 20 + [rare] * bool(rare) + [usual] * 20
    ]
    bisection = Bisection(trial, history, case)
    assert see_through(bisection.reach_back(64, lambda op: True))
    see_through(bisection.cut_down())
    kinds = [[op.keyword for op in ops] for ops in bisection.needed]
    assert kinds == [["buffer"]] * bool(rare) + [["buffer", "retain"]]


@pytest.mark.parametrize(("outcomes", "is_patient"), [([True, True], False), ([False, True], True)])
def test_a_crash_gets_the_whole_timeout_only_until_it_has_come(outcomes, is_patient):
    case, patience = case_of("a = buffer size=8; migrate a"), []
    trial, results = Scripted(case), iter(outcomes)
    trial.again = lambda case: next(results)
    trial.alone = lambda case, patient: (patience.append(patient), next(results))[1]
    see_through(measure(trial, case.ops, 2))
    assert patience == [is_patient]


def test_a_history_that_falls_short_of_the_count_is_run_twice():
    case = case_of("a = buffer size=8; migrate a")
    bisection = Bisection(
        Counting(case), [frames.encode(fakes.ops_of("b = buffer size=8; retain b"))] * 38, case
    )
    assert not see_through(bisection.reach_back(64, lambda op: True))
    assert see_through(bisection.go_twice())


@pytest.mark.parametrize("seed", range(20))
def test_a_race_that_is_minimized_in_a_short_loop_keeps_nothing_by_luck(seed):
    luck = random.Random(seed)

    class OneInTen(Scripted):
        def run_alone(self, case, patient=False):
            _, repeat = body_of(case.ops)
            rounds = range(repeat.count if repeat else 1) if "migrate" in kinds_of(case) else ()
            unlucky = next((number for number in rounds if luck.random() < 0.1), None)
            if unlucky is None:
                return Outcome()
            return Outcome(structs.replace(failure_in(kinds_of(case)), round=unlucky))

        def still_fails(self, case, loose):
            return self.alone(case, loose=loose)

    case = case_of("repeat 8; b = buffer size=64 data=1; write b; migrate b; read b; end")
    trial = OneInTen(case)
    trial.fresh = True
    reduced = see_through(Reduction(trial, 600).of(list(case.ops)))
    assert body_of(reduced.result.ops)[0] == list(case_of("b1 = buffer size=1; migrate b1").ops)


def test_a_call_that_now_hangs_and_now_aborts_at_its_lock_shows_one_failure_and_keeps_the_abort():
    def at_the_lock(**fields):
        frames = Frame("libc.so.6", 1, "pthread_mutex_lock"), Frame("driver.so", 2, in_driver=True)
        return fakes.crash_in("clEnqueueMigrateMemObjects", frames=frames, **fields)

    case, hang, abort = (
        case_of("a = buffer size=8; migrate a"),
        at_the_lock(kind="hang"),
        at_the_lock(message="a"),
    )
    trial = Trial(None, fakes.LIMITS, case.ops, hang)
    for failure in (abort, at_the_lock(message="b"), abort, hang):
        assert trial.shown_by(case, Outcome(failure))
    assert trial.failure == abort
    assert not trial.shown_by(case, Outcome(failure_in(kinds_of(case))))


@pytest.mark.parametrize(("code", "is_found"), [(-14, True), (-5, False), (0, False)])
def test_a_launch_that_fails_in_silence_is_found_by_waiting_for_it(code, is_found):
    program = "b = buffer size=4; k = kernel add; set_args k b,1; launch k; u = user_event; launch k wait=u; "
    case, ran = case_of(f"repeat 9; {program} complete u; migrate b; end"), []
    refusal = Failure(kind="wrong-error", operation=4, function="clWaitForEvents", code=code)
    trial = Scripted(case)
    trial.run_quickly = lambda case: (ran.append(kinds_of(case)), Outcome(refusal if code else None))[1]
    assert bool(failed_launch(trial, case.ops)) == is_found
    assert [kinds[3:] for kinds in ran] == [["launch", "wait", "user_event", "launch", "complete", "migrate"]]


def test_a_read_of_unset_memory_is_not_minimized_to_where_zeros_are_right_by_chance():
    class Unset(Scripted):
        """A worker that has run something has left a 5 there, and a fresh one has zeros."""

        runner = SimpleNamespace(served=1)

        def outcome(self, case, found):
            due = [each for each in case.script.expectations if each.source]
            if not due or due[-1].data[0] == found:
                return Outcome()
            bytes_ = f"{due[-1].data[0]:02x}", f"{found:02x}"
            difference = Difference("data", "the bytes of b", 0, 1, 0, 0, 1, 0, *bytes_)
            return Outcome(Failure(kind="wrong-data", operation=len(case.ops) - 1, difference=difference))

        def run_quickly(self, case):
            return self.outcome(case, 5)

        def run_alone(self, case, patient=False):
            return self.outcome(case, 0)

    case = case_of("b = buffer size=8; fill b pattern=0x77; migrate b; read b")
    trial = Unset(case)
    Trial.__init__(trial, Unset.runner, fakes.LIMITS, case.ops, trial.run_alone(case).failure)
    trial.is_dependable = True
    reduced = see_through(Reduction(trial, 600).of(list(case.ops)))
    assert trial.shuns_zeros and reduced.reproduced == reduced.runs
    assert reduced.result.finished and len(reduced.result.ops) == 2


@pytest.mark.parametrize(("pool", "is_a_leak"), [(12_000, False), (1 << 30, True)])
def test_a_leak_of_slow_rounds_must_gain_more_than_a_pool_holds(monkeypatch, pool, is_a_leak):
    class Pooling(Trial):
        def _run_once(self, cases, *, patient):
            return [fakes.leak_in(cases[0], 17, pool)]

    monkeypatch.setattr("clfuzz.triage.confirm.rounds_in", lambda *_: 600)
    case = case_of("repeat 200 leaks=yes; marker; end")
    trial = Pooling(SimpleNamespace(served=0), fakes.LIMITS, case.ops, fakes.leak_in(case, 17, pool).failure)
    assert bool(see_through(Reduction(trial, 600).of(list(case.ops)))) == is_a_leak
