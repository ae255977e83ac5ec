"""What a corpus entry is cut to, and which one gets the turns."""

from collections import Counter
from types import SimpleNamespace

import fakes
import numpy as np
import pytest
from fakes import crash_in, ops_of
from msgspec import structs
from test_properties import NEWEST, builder
from test_search_loop import able_drafts

from clfuzz.choices import SeededChoices
from clfuzz.findings.failure import Outcome
from clfuzz.generate.recasting import with_unsigned_images
from clfuzz.generate.variations import Variations, look_closely
from clfuzz.ops.base import Command
from clfuzz.program.simulate import salvage, simulate
from clfuzz.program.trimming import trimmed_after
from clfuzz.search.claims import Claims
from clfuzz.search.parents import Parent, Parents
from clfuzz.search.source import Plan
from clfuzz.search.sources.mutants import CloseLooks
from clfuzz.search.strays import Strays

BUSY = (
    "a = buffer size=64 data=1; b = buffer size=64 data=2; k = kernel add; set_args k b,1; set_args k a,1; "
    "retain a; launch k event=e; launch k wait=e event=f; write b wait=f; fill a pattern=0x01; fill a pattern=0x02; "
    "copy a b; copy b a; copy a b; copy b a; fill a pattern=0x03; write b; write b; write b; "
    "c = buffer size=8; write c; migrate a; read a"
)


def test_the_shortest_forms_keep_the_objects_then_the_command_before_and_then_the_last_of_each_kind():
    ops = ops_of(BUSY)
    forms = trimmed_after(ops, len(ops) - 2)
    bare, nearest, thinned = ([op.keyword for op in form] for form in forms[:3])
    assert bare == ["buffer", "migrate"]
    assert nearest == ["buffer", "buffer", "write", "migrate"]
    assert [thinned.count(each) for each in ("retain", "set_args", "launch", "copy", "fill")] == [1] * 5
    assert forms[-1] == list(ops[:-1])
    assert all(len(salvage(form, NEWEST).ops) == len(form) for form in forms)


@pytest.mark.parametrize("why", ["its branch was taken", "its mutant failed"])
def test_a_parent_makes_way(why):
    parents, is_open = Parents(), [True]
    first, second = Parent(ops_of("finish"), True, 1, lambda: is_open[0]), Parent(ops_of("flush"), True, 1)
    parents.add(first)
    parents.add(second)

    def share_of_first():
        return Counter(parents.take_aimed_turn() is first for _ in range(100))[True]

    assert share_of_first() == 50
    if why == "its mutant failed":
        first.note_failure()
    else:
        is_open[0] = False
    assert share_of_first() <= (10 if why == "its mutant failed" else 0)


def test_a_wait_list_does_not_tie_the_whole_program_to_its_shortest_forms():
    ops = ops_of("a = buffer size=8; b = buffer size=8; write b event=e; retain a; write a wait=e")
    assert trimmed_after(ops, 4)[0] == ops_of("a = buffer size=8; write a")


def test_a_close_look_checks_what_the_last_command_wrote_and_whether_it_heeds_its_wait_list():
    child = builder(NEWEST, SeededChoices(0), 1000, ("buffers", "ordering"))
    look_closely(child, ops_of("a = buffer size=64; fill a pattern=0x01"))
    ops = child.close().ops
    assert [op.keyword for op in ops[:8]] == [
        "buffer", "fill", "buffer", "user_event", "fill", "marker", "status", "complete",
    ]  # fmt: skip
    assert {op.buffer for op in ops if op.keyword == "read"} == {ops[0].name, ops[2].name}


def tries_at(lines, programs=40):
    """Each fill of the variations, with the program up to it."""
    for seed in range(programs):
        child = builder(NEWEST, SeededChoices(seed), 1000, ("buffers", "maps", "rect", "ordering"))
        Variations(child, ops_of(lines), {}).build()
        yield from ((op, child.ops[:at]) for at, op in enumerate(child.ops) if op.keyword == "fill")


def test_variations_give_the_object_circumstances_that_the_parent_lacked_and_several_at_once():
    def is_orphan(name, earlier):
        parents = [op.parent for op in earlier if op.keyword == "sub_buffer" and op.name == name]
        return any(op.keyword == "release" and op.item in parents for op in earlier)

    tries = list(tries_at("a = buffer size=64; fill a pattern=0x01"))
    orphans = [fill for fill, earlier in tries if is_orphan(fill.buffer, earlier)]
    assert any(len(fill.wait) > 2 and fill.queue != "q" for fill in orphans)
    assert any(fill.offset > 4096 for fill, _ in tries)


def test_variations_keep_the_command_before_both_as_the_last_on_the_object_and_as_the_last_of_all():
    pairs = set()
    for fill, earlier in tries_at("a = buffer size=64; m = map a; unmap m; fill a pattern=0x01"):
        mapped = {op.name: op.buffer for op in earlier if op.keyword == "map"}
        commands = [op for op in earlier if isinstance(op, Command)]
        own = [op for op in commands if fill.buffer in (mapped.get(name, name) for name in op.used())]
        pairs.update((op.keyword, commands[-1].keyword) for op in own[-1:])
    assert {("unmap", "unmap"), ("unmap", "write_rect"), ("write_rect", "unmap")} <= pairs


class Driver:
    """Its one block is hit by a fill of a buffer that has been retained and migrated."""

    def __init__(self):
        self.armed, self.hits, self.dies = False, {}, False

    def run(self, cases):
        if self.dies:
            self.dies = False
            return [Outcome(crash_in("clFinish"))]
        for number, case in enumerate(cases):
            for step, call in enumerate(case.script.steps):
                if self.armed and getattr(call, "function", "") == "clEnqueueFillBuffer":
                    past = {op.keyword for op in case.ops[: case.owner(step)] if call.args[1] in op.used()}
                    if past >= {"retain", "migrate"}:
                        self.armed, self.hits = False, {7: number << 32 | step}
        return [Outcome()] * len(cases)

    def drain(self):
        hits, self.hits = self.hits, {}
        return hits

    def rearm(self, blocks):
        self.armed |= 7 in blocks

    report_again, name = rearm, str


def kept_of(lines, *, dies_in_round=None):
    driver, kept = Driver(), []
    case = simulate(ops_of(lines), structs.replace(NEWEST, variables=("POCL_DEBUG",)))
    claims = Claims(driver, NEWEST, driver.run, lambda _: True, lambda case, *_: kept.append(case.ops), 32)
    claims.frontier.has = lambda block: True
    driver.armed = True
    driver.run([case])
    plans = {0: Plan(case)}
    claims.note(plans, driver.drain(), 5000)
    claims.note(plans, {8: 0}, 5000)  # another's claim, which never recurs
    for round_ in range(50):
        driver.dies = round_ == dies_in_round
        claims.test()
    claims.note(plans, {7: 0}, 5000)
    claims.test()
    return [[op.keyword for op in ops] for ops in kept]


NOISY = "a = buffer size=64 data=1; write a; retain a; read a; migrate a; write_rect a region=2; fill a pattern=0x01"


@pytest.mark.parametrize("dies_in_round", [None, 0, 2])
def test_a_block_is_kept_once_with_just_what_it_needs_even_after_a_failure(dies_in_round):
    assert kept_of(NOISY, dies_in_round=dies_in_round) == [["buffer", "retain", "migrate", "fill"]]


def test_a_crowd_of_claims_holds_up_neither_the_search_nor_the_latest_claim():
    driver, kept, runs, case = Driver(), [], [], simulate(ops_of(NOISY), NEWEST)

    def run(cases):
        runs.extend(cases)
        return driver.run(cases)

    claims = Claims(driver, NEWEST, run, lambda _: True, lambda *entry: kept.append(entry[1]), 32)
    claims.frontier.has = lambda block: False
    for block in range(100, 600):
        claims.note({0: Plan(case)}, {block: 0}, 5000)
    driver.armed = True
    driver.run([case])
    claims.note({0: Plan(case)}, driver.drain(), 5000)
    claims.test()
    assert len(runs) <= 100
    claims.test()
    assert kept == [["7"]]


@pytest.mark.parametrize(("programs_until_hit", "rarities"), [(2, []), (40, [40])])
def test_a_block_that_got_no_entry_is_armed_again_and_kept_unless_it_is_hot(programs_until_hit, rarities):
    driver, kept, case = Driver(), [], simulate(ops_of(NOISY), NEWEST)
    driver.modules = lambda: {0: SimpleNamespace(seen=np.arange(8) == 7)}
    claims = Claims(driver, NEWEST, driver.run, lambda _: True, lambda *entry: kept.append(entry[2]), 32)
    claims.frontier.has = lambda block: True
    claims.strays.sweep_if_due(100)
    assert not driver.armed
    claims.strays.sweep_if_due(600)
    claims.note({}, {}, 600 + programs_until_hit)
    driver.run([case])
    claims.note({0: Plan(case)}, driver.drain(), 601 + programs_until_hit)
    for _ in range(50):
        claims.test()
    assert kept == rarities
    claims.strays.note_kept(["7"] * len(kept))
    claims.strays.sweep_if_due(1200)
    assert driver.armed == (not kept)


def test_many_programs_that_end_in_one_kind_of_operation_do_not_crowd_out_another():
    parents = Parents()
    for last in (*["query a MEM_SIZE"] * 200, "migrate a"):
        parents.add(Parent(ops_of(f"a = buffer size=8; {last}"), True, 1, lambda: True))
    turns = Counter(parents.take_aimed_turn().ops[-1].keyword for _ in range(2010))
    assert turns["migrate"] > 1.8 * turns["query"] / 200


def test_a_block_that_is_first_hit_under_a_setting_is_kept_without_it():
    assert kept_of(f'setting "POCL_DEBUG=all"; {NOISY}') == [["buffer", "retain", "migrate", "fill"]]


def test_images_are_recast_for_the_ready_kernels_and_their_transfers_stay_valid():
    lines = "i = image size=4,2 order=RGBA channel=HALF_FLOAT; write_image i row_pitch=32"
    image, write = with_unsigned_images(fakes.ops_of(lines))
    assert [image, write] == fakes.ops_of(
        lines.replace("order=RGBA channel=HALF_FLOAT", "channel=UNSIGNED_INT16")
    )


def test_each_new_program_gets_a_close_look_and_a_second_one_when_none_waits():
    parents = Parents()
    source = CloseLooks(able_drafts(), parents)
    first, second = (
        Parent(fakes.ops_of(f"a = buffer size=8; {last} a"), True, 1) for last in ("write", "migrate")
    )
    parents.add(first)
    looked_at = [source.next().parent]
    parents.add(second)
    while source.has_work():
        looked_at.append(source.next().parent)
    assert looked_at == [first, second, first, second]


def test_a_block_with_no_open_branch_is_armed_again_once_for_a_close_look():
    armed = []
    driver = SimpleNamespace(
        modules=lambda: {0: SimpleNamespace(seen=np.arange(8) == 7)}, name=str, report_again=armed.extend
    )
    strays = Strays(driver, SimpleNamespace(has=lambda block: False))
    for programs in (600, 1200, 2400):
        strays.sweep_if_due(programs)
    assert armed == [7]
