"""`--cautious` outside a search: nothing is run after a device's fault, then or on the next start."""

import pytest
from fakes import crash_in, ops_of
from test_campaign_support import findings_in

from clfuzz.findings.failure import Outcome
from clfuzz.findings.store import Store
from clfuzz.program.simulate import simulate
from clfuzz.runner.runner import Runner
from clfuzz.runner.target import Options
from clfuzz.targets import discovery, probes
from clfuzz.triage.pipeline import Triage
from clfuzz.triage.sighting import sight

HANGS = "a = buffer size=4096 data=1; b = buffer size=4096; copy a b"
STOPPED = "the device hung, and --cautious is set; what led to it is saved as hang-"


@pytest.fixture
def hanging(planted):
    return planted("hang")


@pytest.fixture
def triage(hanging, tmp_path):
    discovery.remember(hanging.target)
    with Runner(hanging.target, Options()) as runner:
        probed = probes.ProbedTarget(hanging.target, Options(), probes.profile(runner))
        yield Triage(Store(tmp_path, print), runner, probed)


@pytest.fixture
def sighting(triage):
    """Seen as a crash, so that nothing warns of the hang."""
    return sight(simulate(ops_of(HANGS), triage.probed.limits), Outcome(crash_in("clFinish", operation=2)))


def kinds_and_runs(folder):
    return sorted((finding["kind"], finding["runs"]) for finding in findings_in(folder))


def test_triage_stops_at_a_hang_and_does_not_come_back_to_it(triage, sighting, hanging, clfuzz, tmp_path):
    triage.pending.put(sighting)
    command = ("triage", *hanging.args, "--cautious", "--timeout", "1s", "--out", tmp_path)
    stopped = clfuzz(*command)
    assert (stopped.returncode, stopped.stderr.count(STOPPED)) == (125, 1), stopped.stderr
    assert kinds_and_runs(tmp_path) == [("crash", 0), ("hang", 0)]

    again = clfuzz(*command)
    assert (again.returncode, again.stdout.endswith("0 sightings wait\n")) == (0, True), again.stderr
    assert kinds_and_runs(tmp_path) == [("crash", 0), ("hang", 0)]


def test_a_resumed_campaign_does_not_come_back_to_it_either(triage, sighting, hanging, clfuzz, tmp_path):
    triage.pending.put(sighting)
    search = ("--only", "svm", "--skip", "buffers", "--no-seeds", "--time", "60s")
    stopped = clfuzz("fuzz", *hanging.args, *search, "--cautious", "--timeout", "1s", "--out", tmp_path)
    assert (stopped.returncode, stopped.stderr.count(STOPPED)) == (4, 1), stopped.stderr
    assert ("crash", 0) in kinds_and_runs(tmp_path)
    assert sighting.key not in triage.pending


def test_minimize_stops_at_a_hang_and_leaves_its_finding(triage, sighting, hanging, clfuzz, tmp_path):
    finding = triage.keep_as_seen(sighting, (), 0).finding
    stopped = clfuzz(
        "minimize", finding.id, *hanging.args, "--cautious", "--timeout", "1s", "--out", tmp_path
    )
    assert (stopped.returncode, stopped.stderr.count(STOPPED)) == (125, 1), stopped.stderr
    assert kinds_and_runs(tmp_path) == [("crash", 0), ("hang", 0)]
    assert str(triage.store.program(finding)) == sighting.program
