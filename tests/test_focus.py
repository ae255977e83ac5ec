"""Aiming the search, on a driver with one block that matters."""

from types import SimpleNamespace

import fakes
import numpy as np
import pytest
from fakes import LIMITS

from clfuzz.coverage.goals import Aim
from clfuzz.model.errors import LeftOut
from clfuzz.search import focus as focusing
from clfuzz.search.drafts import Drafts
from clfuzz.search.focus import Focus
from clfuzz.search.kernel_pool import KernelPool
from clfuzz.search.loop import Search
from clfuzz.search.scheduler import Scheduler
from clfuzz.search.sources.fresh import Fresh
from clfuzz.search.steering import Steering
from clfuzz.search.witnesses import Witnesses, focused_source

FAMILIES = frozenset({"buffers", "rect", "maps", "svm", "state", "ordering"})


class Driver(fakes.Runner):
    """It is its own breakpoints. Block 0 runs for the operations in `ways`."""

    def __init__(self, clock, ways):
        super().__init__(clock)
        self.ways, self.armed, self.seen, self.hits = ways, True, False, {}

    def collect(self, meanwhile):
        for program, case in enumerate(self.batches[-1]):
            for step, operation in case.script.owners[:-1]:
                if self.armed and any(op.keyword in self.ways for op in case.ops[operation:][:1]):
                    self.armed, self.seen, self.hits = False, True, {0: program << 32 | step}
        return super().collect(meanwhile)

    def drain(self):
        hits, self.hits = self.hits, {}
        return hits

    def modules(self):
        return {0: SimpleNamespace(path=None)}

    def is_seen(self, block):
        return self.seen

    def report_again(self, blocks):
        self.armed |= bool(blocks)


class Campaign:
    def __init__(self, *ways):
        clock = fakes.Clock()
        self.driver, self.steering, witnesses = Driver(clock, ways), Steering(clock), Witnesses()
        pool, reporter = KernelPool(self.driver, LIMITS), fakes.Reporter()
        drafts = Drafts(LIMITS, FAMILIES, frozenset(), 1, pool, self.steering)
        others = [Fresh(drafts)]
        scheduler = Scheduler(
            [*others, focused_source(drafts, witnesses, others, is_slow=False)], clock, reporter
        )
        self.search = Search(self.driver, scheduler, pool, self.steering, clock)
        self.focus = Focus(
            Aim(("f",)),
            witnesses,
            self.driver,
            LIMITS,
            self.search.run_again,
            others,
            reporter,
            is_slow=False,
        )
        self.search.observers.append(lambda *batch: self.focus.observe(*batch, self.driver.drain()))

    def calls_in(self, programs):
        """By keyword."""
        del self.driver.ran[:]
        while len(self.driver.ran) < programs:
            self.focus.keep_watch()
            self.search.step()
        keywords = [op.keyword for case in self.driver.ran for op in case.ops]
        return {keyword: keywords.count(keyword) for keyword in ("svm_fill", "copy_rect")}


@pytest.fixture(autouse=True)
def _one_goal(monkeypatch):
    monkeypatch.setattr(focusing, "find_goals", lambda aim, path: {"f": np.array([0])})
    monkeypatch.setattr(focusing, "approaches", lambda path, blocks: ())


def test_a_goal_that_was_reached_runs_many_times_as_often():
    aimed, unaimed = Campaign("svm_fill"), Campaign()
    assert aimed.calls_in(500)["svm_fill"] > 10 * unaimed.calls_in(500)["svm_fill"] > 0
    assert [each.focus.reach()["f"].blocks_hit for each in (aimed, unaimed)] == [1, 0]


def test_another_way_is_found_when_the_first_takes_a_known_bug():
    campaign = Campaign("svm_fill", "copy_rect")
    other, first = sorted((before := campaign.calls_in(200)), key=before.get)

    def admit(op, earlier, rechecks=True):
        if op.keyword == first:
            raise LeftOut("a known bug")

    campaign.steering.admit = admit
    campaign.steering.kinds = {type(op) for case in campaign.driver.ran for op in case.ops}
    campaign.calls_in(700)
    assert campaign.calls_in(200)[other] > 4 * max(before[other], 20)
