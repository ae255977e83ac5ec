"""Borrowing a confirmed bug whose failure depends on chance. The driver's runs are scripted."""

from unittest.mock import Mock

import pytest
from fakes import ops_of
from msgspec import structs

from clfuzz import files
from clfuzz.findings.failure import Failure, Frame, Outcome
from clfuzz.findings.grouping import patterns_of
from clfuzz.findings.signature import site
from clfuzz.findings.store import read_finding
from clfuzz.program import text
from clfuzz.program.repeat import body_of
from clfuzz.program.simulate import simulate
from clfuzz.runner.runner import Runner
from clfuzz.runner.target import Options
from clfuzz.targets import probes
from clfuzz.triage.precedents import Precedents
from clfuzz.triage.sighting import sight
from clfuzz.triage.trial import Trial
from clfuzz.triage.work import see_through

RACE = read_finding(files.bundled("crashes/confirmed") / "crash-fill-20b417")
WITHOUT_ITS_PATTERN = (
    "a = buffer size=256; fill a pattern=0x01; s = sub_buffer a origin=0 size=8; write s; release s; read a"
)


def crash_at(function):
    frames = (Frame("libpocl.so", 1, function, in_driver=True),)
    return structs.replace(RACE.failure, signal="SIGSEGV", message="", frames=frames, round=0)


def finding_for(triage, monkeypatch, first, in_a_loop, *, alone=None):
    def run(case):
        if not {"sub_buffer", "release"} <= {op.keyword for op in case.ops}:
            return Outcome()
        body, repeat = body_of(case.ops)
        ending = in_a_loop if any(op.keyword == "write" for op in body) else RACE.failure
        return Outcome(structs.replace(ending, round=3) if repeat and repeat.count > 3 else alone)

    monkeypatch.setattr(Trial, "_run_once", lambda self, cases, patient: [run(cases[0])])
    triage.recognition.precedents = Precedents(triage.probed)
    case = simulate(ops_of(WITHOUT_ITS_PATTERN), triage.probed.limits)
    return see_through(triage.process(sight(case, Outcome(first)), (), 60)).finding


def is_borrowed(triage, finding):
    return getattr(body_of(triage.store.program(finding).ops)[1], "count", 0) == 60000


@pytest.mark.parametrize("first", ["pocl_create_command_full", "somewhere_new"])
def test_it_is_borrowed_if_some_run_ends_where_it_is_known_to(triage, monkeypatch, first):
    finding = finding_for(triage, monkeypatch, crash_at(first), crash_at("pocl_create_command_full"))
    assert finding.known_as.id == RACE.id and is_borrowed(triage, finding)
    assert {*RACE.home.sites, site(crash_at(first))} <= set(triage.store.findings()[0].home.sites)


def test_it_does_not_hide_a_race_that_ends_elsewhere(triage, monkeypatch):
    finding = finding_for(triage, monkeypatch, crash_at("somewhere_new"), crash_at("somewhere_new"))
    assert not is_borrowed(triage, finding)


def test_it_does_not_hide_a_crash_at_its_place_that_comes_every_time(triage, monkeypatch):
    crash = crash_at("pocl_create_command_full")
    assert not is_borrowed(triage, finding_for(triage, monkeypatch, crash, crash, alone=crash))


def test_a_confirmed_crash_that_hangs_with_borrowed_kernels_is_tried_without_them(triage, monkeypatch):
    folder = files.bundled("crashes/confirmed") / "crash-launch-e4305f"
    confirmed, ops = read_finding(folder), text.load(folder / "program.clp").ops
    hang, loaned = Failure(kind="hang", operation=0), []

    def run(trial, cases, patient):
        if not patterns_of(confirmed)[0].matches(cases[0].ops):
            return [Outcome()]
        loaned.append(bool(trial.loan))
        return [Outcome(hang if trial.loan else confirmed.failure)]

    monkeypatch.setattr(Trial, "_run_once", run)
    triage.loan, triage.recognition.precedents = Mock(), Precedents(triage.probed)
    case, outcome = simulate(ops, triage.probed.limits), Outcome(confirmed.failure)
    filed, _ = see_through(triage.recognition.by_precedent(case, outcome, sight(case, outcome), ()))
    assert filed.finding.known_as.id == confirmed.id and loaned[:2] == [True, False]


def test_it_is_offered_once_any_sighting_has_had_its_kinds_of_operation(driver):
    folder = files.bundled("crashes/confirmed") / "hang-on-status-7bac95"
    confirmed, target = read_finding(folder), driver("intel")
    with Runner(target, Options()) as runner:
        precedents = Precedents(probes.ProbedTarget(target, Options(), probes.profile(runner)))

    def offered(lines, failure):
        found = precedents.for_sighting(ops_of(lines), failure, (), lambda case, due: Outcome(due))
        return [each.cause.id for each in found]

    stuck = "d = partition equally=yes; x = context partition=d devices=0,1; q = queue device=1; marker"
    assert offered(stuck, confirmed.failure) == []
    assert offered("a = buffer size=1; fill a pattern=0x01 event=e; on_status e", crash_at("elsewhere")) == []
    assert offered(stuck, confirmed.failure) == [confirmed.id]
