"""A launch that fails in silence, on PoCL 7.1, which cannot run this kernel without optimizing it."""

import pytest

from clfuzz.findings.grouping import patterns_of
from clfuzz.findings.store import Store
from clfuzz.program import text
from clfuzz.program.simulate import simulate
from clfuzz.runner.runner import Runner
from clfuzz.runner.target import Options
from clfuzz.targets import probes
from clfuzz.triage.pipeline import Triage
from clfuzz.triage.precedents import Precedents
from clfuzz.triage.sighting import sight
from clfuzz.triage.work import see_through

KERNEL = '''clfuzz 1
k = kernel options="-cl-opt-disable" code="""
void helper(uint *p) { *p = get_global_id(0); }
kernel void test(global uint *out) { uint i = 0; helper(&i); out[i] = 7; }
"""
'''
OPS = text.parse(f"{KERNEL}b = buffer size=4 data=1\nset_args k b\nlaunch k\nread b").ops


@pytest.fixture
def triage(driver, tmp_path):
    with Runner(target := driver("pocl-7.1"), Options()) as runner:
        probed = probes.ProbedTarget(target, Options(), probes.profile(runner))
        triage = Triage(Store(tmp_path, print), runner, probed)
        triage.recognition.precedents = Precedents(probed)
        yield triage
        triage.blocks.close()


def meet_it(triage):
    case = simulate(OPS, triage.probed.limits)
    outcome = triage.runner.run(case)
    assert outcome.failure.kind == "wrong-data"
    see_through(triage.process(sight(case, outcome), (), 60))
    (finding,) = triage.store.findings()
    return finding


def test_it_is_avoided_though_nothing_waits_for_it_and_each_sighting_counts_once(triage):
    finding = meet_it(triage)
    assert finding.failure.function == "clWaitForEvents" and finding.home.count == 1
    assert any(pattern.matches(OPS) for pattern in patterns_of(finding))
    assert meet_it(triage).home.count == 2


def test_triage_ends_where_a_stored_pattern_takes_only_the_wait_out(triage):
    with triage.store.editing(meet_it(triage).id) as finding:
        finding.patterns = [f"{KERNEL}launch k event=e\nwait e\n"]
    assert meet_it(triage).home.count == 2
