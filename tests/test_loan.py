"""Triage tries candidates with the kernels that the search has compiled, and confirms without them."""

import pytest
from fakes import ops_of

from clfuzz.program.simulate import simulate
from clfuzz.runner.runner import Runner
from clfuzz.runner.target import Options
from clfuzz.search.kernel_pool import KernelPool
from clfuzz.triage.loan import Loan
from clfuzz.triage.reduce import measure
from clfuzz.triage.trial import Trial
from clfuzz.triage.work import see_through

LAUNCH = "a = buffer size=4096 data=1; k = kernel add; set_args k a,1; launch k; read a"
CRASH = f"{LAUNCH}; fill a pattern=0x01 offset=2048 size=8"


def compiled_by(runner):
    return {path.relative_to(runner.scratch) for path in runner.scratch.rglob("*.so")}


@pytest.fixture
def runners(planted):
    target = planted("crash").target
    with Runner(target, Options()) as search, Runner(target, Options()) as triage:
        yield search, triage


def test_a_search_that_has_compiled_nothing_lends_nothing(runners):
    search, triage = runners
    assert not Loan(triage, triage.limits(), search.scratch).renew()


def test_a_candidate_compiles_nothing_and_a_result_compiles_its_own_kernel(runners):
    search, triage = runners
    limits = search.limits()
    KernelPool(search, limits)
    case = simulate(ops_of(CRASH), limits)
    trial = Trial(triage, limits, case.ops, search.run(case).failure)
    trial.loan = Loan(triage, limits, search.scratch)
    assert trial.loan.renew() and trial.again(case)
    assert compiled_by(triage) == compiled_by(search) != set()

    assert see_through(measure(trial, case.ops)) == (5, 5)
    assert compiled_by(triage) > compiled_by(search)
