"""Sightings that wait in a folder: their order, `list`, and `clfuzz triage`."""

import json
import os
import shutil
import signal
import time
from itertools import count
from pathlib import Path
from types import SimpleNamespace

import fakes
import pytest
from fakes import ops_of
from test_campaign_support import Campaign, findings_in, status_in

from clfuzz.findings.failure import Difference, Failure, Outcome
from clfuzz.findings.store import Store
from clfuzz.ops import FAMILIES
from clfuzz.program.simulate import simulate
from clfuzz.runner.runner import Runner
from clfuzz.runner.target import Options
from clfuzz.targets import discovery, probes
from clfuzz.triage.guesses import kin_of
from clfuzz.triage.pipeline import Triage
from clfuzz.triage.queue import WAITING, Stage, TriageQueue, _Task
from clfuzz.triage.sighting import sight

FIRST_RELEASE = Path(__file__).parent / "first_release"
FILL = "a = buffer size=4096 data=1; read a; fill a pattern=0x01 offset=2048 size=8"
SUB_BUFFER = "a = buffer size=65536 data=1; s = sub_buffer a origin=0 size=65536; read s"


@pytest.fixture
def triage(planted, tmp_path):
    target = planted("crash,wrong-error").target
    discovery.remember(target)
    with Runner(target, Options()) as runner:
        probed = probes.ProbedTarget(target, Options(), probes.profile(runner))
        yield Triage(Store(tmp_path, print), runner, probed)


def leave_waiting(triage, lines, seen_at_s=0, failure=None):
    case = simulate(ops_of(lines), triage.probed.limits)
    triage.pending.put(sight(case, Outcome(failure) if failure else triage.runner.run(case), seen_at_s))


def test_a_failure_that_does_not_come_back_does_not_hold_up_one_that_does(triage):
    leave_waiting(triage, "a = buffer size=8; migrate a", failure=fakes.crash_in("clFinish", operation=1))
    leave_waiting(triage, FILL, seen_at_s=1)
    reporter = fakes.Reporter()
    queue = TriageQueue(triage, frozenset(FAMILIES), reporter)
    while queue.take_turn(WAITING) is not None:
        pass
    queue.close()
    assert [fields["reproduced"] for name, fields in reporter.events if name == "finding"] == [True, False]
    assert len(triage.pending) == 0


def test_one_trivial_build_answers_for_the_sightings_that_waited_before_it(triage, monkeypatch):
    builds = []
    monkeypatch.setattr(probes, "trouble", lambda runner, limits, build: builds.append(build))

    def leave(function, seen_at_s):
        leave_waiting(triage, "k = kernel add", seen_at_s, fakes.crash_in(function, message=function))
        return next(each for each in triage.pending.all() if each.failure.function == function)

    first, second = leave("clCreateKernel", 1), leave("clBuildProgram", 2)
    triage.require_control(ops_of("k = kernel add"), first)
    for sighting in (second, leave("clBuildProgram", 3)):
        triage.require_control(ops_of("k = kernel add"), sighting)
    assert builds == [True, False, True]


def test_a_sighting_that_is_nearly_filed_is_not_put_aside_for_a_new_one(triage, monkeypatch):
    monkeypatch.setattr("clfuzz.triage.queue._TURN", 0.001)
    monkeypatch.setattr("clfuzz.triage.queue._CHEAP", 0.5)
    leave_waiting(triage, FILL)
    queue, nearly = TriageQueue(triage, frozenset(FAMILIES), fakes.Reporter()), []
    hold_on = triage.on_nearly_filed
    triage.on_nearly_filed = lambda: (time.sleep(0.5), hold_on(), nearly.append(True))
    while not nearly:
        queue.take_turn(WAITING)
    leave_waiting(triage, SUB_BUFFER)
    while not triage.store.findings():
        queue.take_turn(WAITING)
    queue.close()
    assert ([finding.kind for finding in triage.store.findings()], len(nearly)) == (["crash"], 1)


def test_a_new_bug_that_fails_every_time_is_saved_before_a_later_sighting_is_looked_at(triage, monkeypatch):
    monkeypatch.setattr("clfuzz.triage.queue._TURN", 0.001)
    monkeypatch.setattr("clfuzz.triage.queue._CHEAP", 0.5)
    monkeypatch.setattr("clfuzz.triage.queue._TO_SAVE", 60)
    leave_waiting(triage, FILL)
    queue, confirmed = TriageQueue(triage, frozenset(FAMILIES), fakes.Reporter()), []
    hold_on = triage.on_dependable
    triage.on_dependable = lambda: (time.sleep(0.5), hold_on(), confirmed.append(True))
    while not confirmed:
        queue.take_turn(WAITING)
    leave_waiting(triage, SUB_BUFFER)
    while not triage.store.findings():
        queue.take_turn(WAITING)
    queue.close()
    assert ([finding.kind for finding in triage.store.findings()], len(confirmed)) == (["crash"], 1)


def test_a_sighting_is_recognized_as_soon_as_its_bug_is_known(triage):
    leave_waiting(triage, FILL)
    case = simulate(ops_of(f"b = buffer size=64; read b; {FILL}"), triage.probed.limits)
    again = sight(case, triage.runner.run(case), on_the_way=True)
    again.signature += " by another path"
    triage.pending.put(again)
    queue, stages = TriageQueue(triage, frozenset(FAMILIES), fakes.Reporter()), []
    while len(triage.pending):
        stages.append(queue.take_turn([Stage.RECOGNIZING, Stage.SIGHTING, Stage.IMPROVING]))
    queue.close()
    (finding,) = triage.store.findings()
    assert (stages[-1], sum(finding.home.sightings.values())) == (Stage.RECOGNIZING, 2)


def test_list_shows_what_waits_and_triage_drains_it(triage, tmp_path, clfuzz, planted):
    leave_waiting(triage, FILL)
    leave_waiting(triage, SUB_BUFFER)
    listed = clfuzz("list", "--out", tmp_path).stdout
    assert "SIGSEGV in fault_crash" in listed and "clCreateSubBuffer gives CL_INVALID_VALUE" in listed
    assert json.loads(clfuzz("list", "--json", "--out", tmp_path).stdout) == []

    done = clfuzz("triage", *planted("crash,wrong-error").args, "--out", tmp_path)
    assert done.returncode == 0
    assert done.stdout.endswith("2 findings, 0 of them unfinished; 0 sightings wait\n")
    assert "sightings wait" in done.stderr and done.stderr.count("new finding") == 2
    for finding in findings_in(tmp_path):
        assert finding["operations"] == 2 and finding["native"]["failed"] == finding["native"]["runs"] > 0
    assert "await" not in clfuzz("list", "--out", tmp_path).stdout


def test_triage_that_runs_out_of_time_loses_nothing(triage, tmp_path, clfuzz, planted):
    leave_waiting(triage, FILL)
    done = clfuzz("triage", *planted("crash,wrong-error").args, "--time", "0.01s", "--out", tmp_path)
    assert (done.returncode, "the time is up" in done.stderr) == (0, True)
    assert [sighting.attempts for sighting in triage.pending.all()] == [0]


def test_a_full_disk_or_a_kill_is_no_attempt(triage, monkeypatch):
    leave_waiting(triage, FILL)
    queue, runner = TriageQueue(triage, frozenset(FAMILIES), fakes.Reporter()), triage.runner
    with monkeypatch.context() as full:
        full.setattr(shutil, "disk_usage", lambda path: SimpleNamespace(free=0))
        for _ in range(5):
            with pytest.raises(OSError, match="is full"):
                queue.take_turn(WAITING)

    runs, submit = count(), runner.submit

    def kill_two_of_three(cases, *patience, **limits):
        runner.ready()
        if any(op.keyword == "fill" for op in cases[0].ops) and next(runs) % 3 < 2:
            os.kill(runner.workers.pid, signal.SIGKILL)
        submit(cases, *patience, **limits)

    monkeypatch.setattr(runner, "submit", kill_two_of_three)
    while queue.take_turn([*WAITING, Stage.IMPROVING]) is not None:
        pass
    queue.close()
    (finding,) = triage.store.findings()
    assert (finding.reproduced, finding.runs, finding.operations) == (5, 5, 2)


def test_a_folder_of_the_first_release_resumes_whole(tmp_path, driver):
    driver()
    out = shutil.copytree(FIRST_RELEASE, tmp_path / "out")
    before, known = status_in(out), {finding["id"]: finding for finding in findings_in(out)}
    programs = set(out.glob("corpus/targets/*/programs/*.clp"))
    waiting = [json.loads(path.read_text())["signature"] for path in out.glob("crashes/.pending/*/*.json")]
    assert known and programs and waiting

    def signatures():
        return {
            each for f in findings_in(out) for seen in f["drivers"].values() for each in seen["signatures"]
        }

    with Campaign(out, "--only", "buffers", "--no-seeds", "--jobs", "1") as campaign:
        campaign.wait_for(lambda: signatures() >= set(waiting), "its sightings to be triaged")
        campaign.runs_more_programs()
        assert campaign.stop() == 0
    after = status_in(out)
    assert after["corpus"] >= len(programs) and programs <= set(out.glob("corpus/targets/*/programs/*.clp"))
    assert all(
        after[count] >= before[count] for count in ("elapsed_s", "programs", "operations", "blocks_hit")
    )
    assert after["operation_counts"]["copy_rect"] >= before["operation_counts"]["copy_rect"]
    now = {finding["id"]: finding for finding in findings_in(out)}
    assert all(now[name]["sightings"] >= finding["sightings"] for name, finding in known.items())
    assert not list(out.rglob("*.damaged")) and "cannot" not in campaign.stderr


def test_wrong_bytes_that_were_only_given_to_an_object_go_with_the_call_that_looked_at_them():
    def kin(writer, reader):
        return kin_of(f"wrong-data | data | {writer} | {reader}", Failure(kind="wrong-data", operation=0))

    assert kin("fill", "read") == kin("fill", "read_rect")
    assert kin("buffer", "read") != kin("buffer", "read_rect")


def test_commands_that_start_early_wait_for_triage_side_by_side():
    def key(command):
        case = fakes.case_of(
            f"a = buffer size=8; u = user_event; {command} wait=u event=e; status e; complete u"
        )
        seen = Difference("state", "the status of e, which is held back", 0, 1, 0, 0, 1, 0, "01", "00")
        return sight(case, Outcome(Failure(kind="wrong-state", operation=3, difference=seen))).key

    assert key("migrate a") != key("marker")


def test_a_sighting_moves_up_while_it_waits_but_never_past_the_limit():
    def seniority_after(seconds, stage=Stage.SIGHTING):
        return _Task(stage, "", iter(()), waits_since=time.monotonic() - seconds).seniority()

    assert seniority_after(0) < seniority_after(20) < seniority_after(600) == seniority_after(6000)
    assert seniority_after(600, Stage.STUBBORN) == 0
