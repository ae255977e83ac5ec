"""A hang is no verdict while a user event holds work back, but one that stays without the hold is."""

from unittest.mock import Mock

import fakes
import pytest
from fakes import LIMITS, case_of, ops_of

from clfuzz.findings.failure import Failure, Outcome
from clfuzz.findings.store import Store
from clfuzz.program import text
from clfuzz.search.failures import FailureHandler
from clfuzz.search.steering import Steering

HELD = "a = buffer size=8; u = user_event; fill a pattern=0x01 wait=u; migrate a; complete u"
FREE = "a = buffer size=8; u = user_event; complete u; fill a pattern=0x01 wait=u; migrate a"
BLOCKED = Outcome(inconclusive="a call waited for work that a user event holds back", hung=True)
HUNG = Outcome(Failure(kind="hang", operation=4, function="clEnqueueMigrateMemObjects"), hung=True)


@pytest.mark.parametrize(("second", "waiting"), [(HUNG, [FREE]), (Outcome(), []), (BLOCKED, [])])
def test_a_blocked_program_is_run_once_more_with_nothing_held_back(tmp_path, second, waiting):
    probed, store, run = Mock(limits=LIMITS), Store(tmp_path), Mock(return_value=second)
    probed.target.label, probed.options.heap_check = "fake", False
    reporter = fakes.Reporter()
    reporter.elapsed_s = 0
    FailureHandler(probed, store, Steering(fakes.Clock()), run, reporter).handle(
        case_of(HELD), BLOCKED, (), 1
    )
    assert list(run.call_args_list[0].args[0].ops) == ops_of(FREE)
    assert [list(text.parse(each.program).ops) for each in store.pending("fake").all()] == list(
        map(ops_of, waiting)
    )
    assert second is HUNG or run.call_count == 1
