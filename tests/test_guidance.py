"""What a corpus entry is cut to, and which one gets the turns."""

from collections import Counter

import pytest
from fakes import ops_of
from test_properties import NEWEST, builder

from clfuzz.choices import SeededChoices
from clfuzz.generate.variations import Variations
from clfuzz.program.simulate import salvage
from clfuzz.search.parents import Parent, Parents
from clfuzz.search.trimming import trimmed_after

BUSY = (
    "a = buffer size=64 data=1; b = buffer size=64 data=2; k = kernel add; set_args k b,1; set_args k a,1; "
    "retain a; launch k event=e; launch k wait=e event=f; write b wait=f; fill a pattern=0x01; fill a pattern=0x02; "
    "copy a b; copy b a; copy a b; copy b a; fill a pattern=0x03; write b; write b; write b; "
    "c = buffer size=8; write c; migrate a; read a"
)


def test_the_shortest_forms_keep_the_command_before_and_then_the_last_of_each_kind_on_the_object():
    ops = ops_of(BUSY)
    forms = trimmed_after(ops, len(ops) - 2)
    nearest, thinned = ([op.keyword for op in form] for form in forms[:2])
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
    assert share_of_first() == 0


def test_variations_hold_the_last_command_back_by_its_wait_list_and_ask_whether_it_has_started():
    parent, watched = ops_of("a = buffer size=64; fill a pattern=0x01"), 0
    for seed in range(10):
        child = builder(NEWEST, SeededChoices(seed), 1000, ("buffers", "ordering"))
        Variations(child, parent, {}).build()
        watched += [op.keyword for op in child.ops[1:6]] == [
            "user_event",
            "fill",
            "marker",
            "status",
            "complete",
        ]
    assert watched >= 2
