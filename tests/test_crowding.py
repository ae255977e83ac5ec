"""Races that show only while all cores are busy, as they are in a campaign."""

import math
import os
import subprocess
import sys
from contextlib import contextmanager

import fakes
import psutil
import pytest
from fakes import case_of

from clfuzz.commands import reproduce
from clfuzz.commands.progress import Progress
from clfuzz.findings.failure import Failure, Outcome
from clfuzz.findings.store import Store, read_finding
from clfuzz.reports import explain
from clfuzz.repro.verify import NativeResult
from clfuzz.runner.crowding import busy_cores
from clfuzz.runner.runner import Runner
from clfuzz.runner.target import Options
from clfuzz.triage import polish
from clfuzz.triage.confirm import confirm
from clfuzz.triage.trial import Trial
from clfuzz.triage.work import see_through


def test_each_core_has_its_own_spinner_for_as_long_as_it_is_wanted():
    before = set(psutil.Process().children())
    with busy_cores():
        spinners = set(psutil.Process().children()) - before
        assert sorted(each.cpu_affinity() for each in spinners) == [
            [n] for n in sorted(os.sched_getaffinity(0))
        ]
    assert not any(each.is_running() for each in spinners)


def test_the_spinners_end_when_their_parent_is_killed():
    code = f"from {busy_cores.__module__} import busy_cores\nwith busy_cores(): input('busy\\n')"
    with subprocess.Popen(
        [sys.executable, "-c", code], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as parent:
        assert parent.stdout.readline() == b"busy\n"
        parent.kill()
        parent.wait()
        assert parent.communicate(timeout=60)[0] == b""  # they hold the pipe open while they live


@pytest.mark.parametrize(
    ("shows", "result", "when_busy"),
    [("own", "driver-fault", "fails"), ("other", "pass", "shows another fault"), ("none", "pass", "passes")],
)
def test_a_finding_passes_only_if_it_does_so_on_a_busy_machine_too(
    crash, driver, monkeypatch, shows, result, when_busy
):
    finding = read_finding(crash)
    failure = {"own": finding.failure, "other": Failure(kind="hang", operation=0), "none": None}[shows]

    @contextmanager
    def losing_the_race():
        with monkeypatch.context() as patch:
            patch.setattr(Runner, "run", lambda runner, case: Outcome(failure))
            yield

    monkeypatch.setattr(reproduce, "busy_cores", losing_the_race)
    programs = reproduce.stored_programs(crash)
    replay = reproduce.replay(programs, finding, driver(), Options(), Progress(math.inf, print))
    assert (replay.result, replay.runs, replay.reproduced) == (result, 3, 0)
    assert replay.when_busy.startswith(when_busy)


class Crowded(Trial):
    """Its driver fails only on a busy machine, and perhaps only in a loop."""

    def __init__(self, case, kind, *, needs_loop=False):
        super().__init__(None, fakes.LIMITS, case.ops, Failure(kind=kind, operation=1))
        self.needs_loop = needs_loop

    def run_alone(self, case):
        is_looped = any(op.keyword == "repeat" for op in case.ops)
        return Outcome(self.failure if self.needs_crowd and is_looped >= self.needs_loop else None)

    run_quickly = run_alone


@pytest.mark.parametrize(
    ("kind", "program", "needs_loop"),
    [
        ("hang", "a = buffer size=8; migrate a", False),
        ("hang", "a = buffer size=8; migrate a", True),
        ("leak", "repeat 200 leaks=yes; a = buffer size=8; migrate a; end", False),
    ],
)
def test_triage_with_no_search_beside_it_keeps_the_cores_busy_for_what_needs_that(kind, program, needs_loop):
    case = case_of(program)
    trial = Crowded(case, kind, needs_loop=needs_loop)
    assert see_through(confirm(trial, case.ops, ())) is None
    trial.may_crowd = True
    start = see_through(confirm(trial, case.ops, ()))
    assert trial.needs_crowd
    assert (start != list(case.ops)) == needs_loop


def test_a_failure_that_a_busy_machine_does_not_bring_back_goes_on_without_one():
    case = case_of("repeat 200 leaks=yes; a = buffer size=8; migrate a; end")
    trial = Crowded(case, "leak")
    trial.may_crowd, trial.run_alone = True, lambda case: Outcome()
    assert see_through(confirm(trial, case.ops, ())) is None
    assert not trial.needs_crowd


@pytest.mark.parametrize(
    ("fails_when_busy", "said"),
    [(True, "3 of 3 runs while other processes kept all cores busy"), (False, "0 of 3 runs.")],
)
def test_the_report_says_if_its_reproducer_needs_a_busy_machine(
    crash, embedded, monkeypatch, fails_when_busy, said
):
    @contextmanager
    def losing_the_race():
        monkeypatch.setattr(polish, "try_reproducer", lambda *_, **__: NativeResult(3, 3 * fails_when_busy))
        yield

    monkeypatch.setattr(polish, "try_reproducer", lambda *_, **__: NativeResult(3, 0))
    monkeypatch.setattr(polish, "busy_cores", losing_the_race)
    see_through(polish.verify_reproducer(Store(crash.parents[1]), embedded[1], read_finding(crash)))
    assert said in explain.native(read_finding(crash))
    assert said in (crash / "report.md").read_text()
