"""A driver that sleeps for ever. On a CPU device a moment's sleep is enough for a guess."""

import fakes
import pytest
from fakes import case_of

from clfuzz.api.steps import Pause
from clfuzz.findings.failure import Failure, Frame, Outcome
from clfuzz.runner.runner import Runner
from clfuzz.runner.target import Options
from clfuzz.search.impatience import Impatient
from clfuzz.triage.guesses import line_of
from clfuzz.triage.sighting import sight

HANGS = "a = buffer size=4096 data=1; b = buffer size=4096; copy a b"


@pytest.fixture
def runner(planted):
    with Runner(planted("hang").target, Options(timeout=3600)) as runner:
        yield runner


def test_a_search_leaves_a_sleeping_call_to_triage_even_in_a_program_that_may_compile(runner):
    short_cuts = Impatient(runner, fakes.Clock(), cautious=False, is_cpu=True)
    short_cuts.submit([case_of(HANGS)], may_compile=True)
    (outcome,) = short_cuts.collect()
    assert (outcome.failure.kind, outcome.failure.function) == ("hang", "clEnqueueCopyBuffer")
    assert outcome.hasty


def test_a_program_s_own_pause_is_no_hang(runner):
    case = case_of("a = buffer size=8 data=1; read a")
    case.script.steps.append(Pause(300_000))
    runner.submit([case], asleep=0.02)
    assert runner.collect()[0].passed


def test_hangs_stand_in_one_line_only_if_they_wait_in_one_place():
    def line(program, place):
        frames = (Frame(module="driver", offset=0, function=place, in_driver=True),)
        case = case_of(program)
        return line_of(sight(case, Outcome(Failure(kind="hang", operation=1, frames=frames))))

    small, large = "a = buffer size=8; write a", "a = buffer size=4194304; read a"
    assert line(small, "wait_for_event") == line(large, "wait_for_event") != line(small, "lock_context")
