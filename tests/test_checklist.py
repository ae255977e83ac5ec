"""The single changes that a program of the corpus gets, and the refining that comes before them."""

import pytest
from fakes import ops_of
from hypothesis import given, settings
from hypothesis import strategies as st
from test_properties import EXTENDED, NEWEST, assert_valid, builder, devices, fresh
from test_search_loop import able_drafts

from clfuzz.api import constants as cl
from clfuzz.choices import SeededChoices
from clfuzz.generate.checklist import checklist
from clfuzz.generate.extremes import extremes
from clfuzz.generate.variations import Variations
from clfuzz.ops.base import Command
from clfuzz.program.names import tidy
from clfuzz.program.simulate import salvage, simulate
from clfuzz.program.slicing import operands_of
from clfuzz.program.trimming import trimmed_after
from clfuzz.search.parents import Parent, Parents
from clfuzz.search.refining import Hit, Refining
from clfuzz.search.sources.mutants import LastOperations

FAMILIES = ("buffers", "maps", "rect", "images", "svm", "ordering", "kernels")


def changed(lines):
    """The program of each change."""
    ops = ops_of(lines)
    for seed, change in enumerate(checklist(builder(NEWEST, SeededChoices(0), 1000, FAMILIES), ops)):
        child = builder(NEWEST, SeededChoices(seed), 1000, FAMILIES)
        change.add_to(child)
        yield child.ops


@settings(max_examples=25)
@given(devices, st.integers(0, 1 << 32))
def test_the_changes_and_variations_of_any_operation_give_valid_programs(limits, seed):
    choices = SeededChoices(seed)
    ops = fresh(limits, choices).ops
    parent = tidy(trimmed_after(ops, choices.below(len(ops)))[0])
    child = builder(limits, choices, 1000)
    changes = checklist(child, parent)
    for _ in range(4):
        choices.pick(changes).add_to(child)
    Variations(child, parent, {}).build()
    assert_valid(child.close(), limits)


def test_every_kind_of_operation_has_a_checklist():
    listed = set()
    for seed in range(300):
        ops = fresh(EXTENDED, SeededChoices(seed)).ops
        for at, op in enumerate(ops):
            if op.keyword not in listed:
                assert checklist(builder(EXTENDED, SeededChoices(seed)), ops[: at + 1])
                listed.add(op.keyword)
    assert len(listed) > 60 and "update" in listed


def test_the_operands_of_a_launch_and_of_an_unmap_are_the_memory_behind_them():
    makers = "a = buffer size=64 data=1; b = buffer size=64; "
    assert operands_of(ops_of(makers + "k = kernel add; set_args k a,1; set_args k b,1; launch k")) == ["b"]
    assert operands_of(ops_of(makers + "m = map a; unmap m")) == ["a"]


def test_each_flag_is_tried_by_itself_and_with_the_data_that_it_needs():
    programs = changed("a = buffer size=64 flags=READ_ONLY; s = sub_buffer a origin=0 size=8; retain s")
    flags = {ops[0].flags for ops in programs if ops[-1].keyword == "retain"}
    added = (cl.USE_HOST_PTR, cl.COPY_HOST_PTR, cl.ALLOC_HOST_PTR, cl.HOST_NO_ACCESS, cl.HOST_WRITE_ONLY)
    assert flags >= {cl.WRITE_ONLY, *(cl.READ_ONLY | each for each in added)}


def test_each_kind_of_command_comes_right_before_the_last_operation_and_as_the_last_use_of_an_image():
    before, uses = set(), set()
    for ops in changed("i = image size=8,8 data=1; retain i"):
        commands = [op for op in ops if isinstance(op, Command)]
        before.update(op.keyword for op in commands[-1:])
        uses.update(op.keyword for op in commands[-1:] if ops[0].name in op.used())
    assert before >= {"fill", "copy_rect", "svm_fill", "copy_image", "marker"}
    assert uses >= {"migrate", "read_image", "write_image", "fill_image", "map_image"}


def test_a_busy_queue_leaves_the_command_before_in_its_place():
    programs = changed("a = buffer size=64 data=1; b = buffer size=8; migrate b; read a")
    busy = next(ops for ops in programs if sum(op.keyword == "fill" for op in ops) >= 16)
    assert [op.keyword for op in busy if isinstance(op, Command)][-2:] == ["migrate", "read"]


@pytest.mark.parametrize(
    ("lines", "is_far"),
    [
        ("a = buffer size=64; write a offset=60 size=4", lambda op: op.offset > 1 << 20),
        ("a = buffer size=64; write a size=3", lambda op: op.size > 1 << 22 and op.size % 2),
        ("a = buffer size=64; fill a pattern=0x0102", lambda op: (op.offset, op.size) == (62, 2)),
        ("a = buffer size=64; write_rect a region=2,2 row_pitch=4 slice_pitch=8", lambda op: op.region[0] > 256),
        ("i = image size=4 type=IMAGE1D; j = image size=4 type=IMAGE1D; copy_image i j region=4",
         lambda op: op.region[2] > 8),
        ("a = buffer size=64 data=1; k = kernel add; set_args k a,1; launch k size=4", lambda op: op.size[0] > 1 << 16),
    ],
)  # fmt: skip
def test_a_number_goes_far_and_its_objects_grow_to_hold_it(lines, is_far):
    assert any(is_far(simulate(form, NEWEST).ops[-1]) for form in extremes(ops_of(lines)))


@pytest.mark.parametrize("is_open", [True, False])
def test_only_a_parent_with_an_open_branch_works_through_a_checklist(is_open):
    parents, lengths = Parents(), []
    parents.add(parent := Parent(ops_of("a = buffer size=8; migrate a"), True, 1, lambda: is_open))
    source = LastOperations(able_drafts(), parents)
    for _ in range(40):
        source.next()
        lengths.append(len(parent.untried))
    assert bool(max(lengths)) == is_open and not lengths[0] and not lengths[-1]


def refined(lines, hits, leads_on=lambda block: True):
    trials, answer = Refining(simulate(ops_of(lines), NEWEST), [7], leads_on).run(), None
    try:
        while True:
            case = salvage(trials.send(answer)[1], NEWEST)
            answer = Hit(case, [7]) if hits(case.ops) else None
    except StopIteration as stop:
        return tidy(stop.value.ops)


def test_refining_gives_the_command_before_an_object_of_its_own_and_makes_objects_plain_and_small():
    def follows_a_fill(ops):
        return [op.keyword for op in ops if isinstance(op, Command)][-2:] == ["fill", "migrate"]

    lines = "a = buffer size=1MiB flags=READ_ONLY; retain a; fill a pattern=0x01; on_destroy a; migrate a"
    *makers, fill, migrate = refined(lines, follows_a_fill)
    assert [(op.flags, op.size) for op in makers] == [(0, 8192)] * 2
    assert fill.buffer not in migrate.objects


def test_refining_parts_the_sides_of_a_copy_and_keeps_the_past_of_the_one_that_needs_it():
    def source_is_retained(ops):
        return any(op.keyword == "retain" and op.item == getattr(ops[-1], "source", "") for op in ops)

    ops = refined("a = buffer size=64 data=1; retain a; copy a a target_offset=32 size=8", source_is_retained)
    assert sorted(op.keyword for op in ops) == ["buffer", "buffer", "copy", "retain"]


def test_refining_ends_once_the_branch_has_been_taken():
    tried = []
    lines = "a = buffer size=1MiB; retain a; read a; on_destroy a; write a; migrate a"
    ops = refined(lines, lambda ops: tried.append(ops) or True, lambda block: not tried)
    assert len(tried) == 1 and len(ops) == 6  # one hit may have been luck


def test_a_cut_that_hit_only_by_luck_is_not_kept():
    answers = iter([True])
    lines = "a = buffer size=8; retain a; migrate a"
    assert len(refined(lines, lambda ops: len(ops) == 3 or next(answers, False))) == 3
