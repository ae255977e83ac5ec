"""What holds for every program, on devices from OpenCL 1.1 to 3.1."""

import zlib
from collections import Counter, defaultdict

import pytest
from fakes import EXTENSIONS, ops_of
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec import structs

from clfuzz.api import constants as cl
from clfuzz.api.calls import CALLS
from clfuzz.api.limits import MIB, Limits, formats_key
from clfuzz.api.steps import CONTEXT, Alias, Call, Together, runs_natively
from clfuzz.choices import Choices, SeededChoices
from clfuzz.generate import frames, mutation
from clfuzz.generate.builder import Builder, Policy
from clfuzz.generate.stretch import stretched
from clfuzz.generate.variations import Variations
from clfuzz.minimize import minimize, minimizing
from clfuzz.minimize.numbers import largest_size
from clfuzz.model.errors import Rejected
from clfuzz.model.objects import MemoryObject
from clfuzz.model.pixels import DIMENSIONS, pixel_format
from clfuzz.model.state import State
from clfuzz.ops import OPERATIONS, usable_families
from clfuzz.ops.base import fields_of
from clfuzz.ops.devices import Setting
from clfuzz.ops.perform import perform
from clfuzz.ops.pressure import Pressure
from clfuzz.ops.repeat import End, Repeat
from clfuzz.ops.threads import ColdStart
from clfuzz.program import text
from clfuzz.program.names import tidy
from clfuzz.program.simulate import salvage, simulate

FORMATS = tuple((o, c) for o in cl.NAMES["order"] for c in cl.NAMES["channel"] if pixel_format(o, c))
IMAGES = {
    formats_key(kind, access): FORMATS
    for kind in DIMENSIONS
    for access in (cl.READ_WRITE, cl.READ_ONLY, cl.WRITE_ONLY)
}
OLD = Limits(version=11, address_bits=32, has_int64=False, max_group=16, out_of_order=True)
PLAIN = Limits(image_formats=IMAGES, has_linker=True, flush_blocks=True, waits_block=True)
GPU = Limits(
    version=20, is_cpu=False, base_align=512, svm_coarse=True, non_uniform_groups=True, image_formats=IMAGES
)
NEWEST = Limits(
    version=31, devices=2, has_double=True, out_of_order=True, non_uniform_groups=True, svm_coarse=True,
    svm_fine=True, image_formats=IMAGES, image_pitch_align=16, image_base_align=64, writes_3d_images=True,
    has_linker=True, runs_native=True,
)  # fmt: skip
EXTENDED = structs.replace(NEWEST, devices=1, **EXTENSIONS)
EARLY = structs.replace(EXTENDED, version=30, extensions={"cl_khr_command_buffer": (0, 9, 4)}, usm_kinds=())
DEVICES = (OLD, PLAIN, GPU, NEWEST, EXTENDED, EARLY)

devices = st.sampled_from(DEVICES)


class DrawnChoices(Choices):
    def __init__(self, data):
        self.data = data

    def below(self, bound):
        return self.data.draw(st.integers(0, bound - 1))


# Hypothesis leans to the ends of each range, and a seed gives the long programs that a campaign makes.
sources = st.builds(DrawnChoices, st.data()) | st.builds(SeededChoices, st.integers(0, 1 << 32))


def builder(limits, choices, first_number=1, only=()):
    optional = sorted(usable_families(limits) - {"buffers", "pressure"})
    families = frozenset({"buffers", *(only or (family for family in optional if choices.one_in(3)))})
    return Builder(limits, choices, families, Policy(), first_number)


def fresh(limits, choices, only=()):
    draft = builder(limits, choices, only=only)
    mutation.fresh(draft)
    return draft.close()


def assert_sound(steps):
    """Threads hold only what the worker can lay out, and no call names a context that has been given up."""
    context, references = CONTEXT, Counter()
    for index, step in enumerate(steps):
        if isinstance(step, Together):
            assert step.lengths and all(map(runs_natively, steps[index + 1 : index + 1 + sum(step.lengths)]))
        elif isinstance(step, Alias):
            context = step.names.get(CONTEXT, context)
        elif isinstance(step, Call):
            assert CONTEXT not in step.args or references.get(context, 1) > 0
            if step.function.endswith("Context") and not step.expect:
                references[step.result or step.args[0]] += -1 if "Release" in step.function else 1
    assert not +references


def assert_valid(case, limits):
    """From scratch, it gives the steps and expectations that it gave while it was built."""
    again = simulate(case.ops, limits)
    assert again.script.steps == case.script.steps
    assert again.footprint == case.footprint
    assert_sound(case.script.steps)
    for first, second in zip(case.script.expectations, again.script.expectations, strict=True):
        assert first.data.tobytes() == second.data.tobytes()
        assert (first.known is None and second.known is None) or (first.known == second.known).all()


def called(case):
    return {step.function for step in case.script.steps if isinstance(step, Call)}


def damaged(data, choices):
    data = bytearray(data)
    for _ in range(choices.between(1, 4) if data else 0):
        data[choices.below(len(data))] = choices.below(256)
    return bytes(data)


def extreme(ops, choices):
    """The program with a few of its numbers at the ends of what can be typed."""
    ops = list(ops)
    for _ in range(choices.between(1, 3) if ops else 0):
        at = choices.below(len(ops))
        numeric = [f for f in fields_of(type(ops[at])) if f.codec.numbers(getattr(ops[at], f.name))]
        if numeric:
            field = choices.pick(numeric)
            value = getattr(ops[at], field.name)
            number = min(max((1 << choices.below(65)) - choices.below(3), 0), (1 << 64) - 1)
            position = choices.below(len(field.codec.numbers(value)))
            ops[at] = ops[at].but(**{field.name: field.codec.with_number(value, position, number)})
    return ops


@given(devices, st.binary(max_size=600))
def test_any_bytes_decode_to_a_valid_program(limits, data):
    assert_valid(frames.decode(data, limits), limits)


@given(devices, sources)
def test_damaged_encodings_decode_to_valid_programs(limits, choices):
    data = damaged(frames.encode(fresh(limits, choices).ops), choices)
    assert_valid(frames.decode(data, limits), limits)


@settings(max_examples=60)
@given(devices, sources)
def test_fresh_mutated_and_crossed_programs_are_valid_from_scratch(limits, choices):
    first, second = fresh(limits, choices), fresh(limits, choices)
    mutant, child = builder(limits, choices, 1000), builder(limits, choices, 1000)
    mutation.mutate(mutant, first.ops)
    mutation.cross(child, first.ops, second.ops)
    for case in (first, mutant.close(), child.close()):
        assert_valid(case, limits)


@settings(max_examples=60)
@given(devices, sources)
def test_variations_are_valid_from_scratch(limits, choices):
    parent, donors = fresh(limits, choices).ops, defaultdict(list)
    for op in (*parent, *fresh(limits, choices).ops, *fresh(limits, choices).ops):
        donors[type(op)].append(op)
    child = builder(limits, choices, 1000)
    if parent:
        Variations(child, parent[: choices.between(1, len(parent))], donors).build()
    assert_valid(child.close(), limits)


def test_a_stretched_program_has_the_same_operations_on_larger_objects():
    lines = (
        "a = buffer size=512 data=1; s = sub_buffer a origin=128 size=256; fill s pattern=0x0102 offset=2 size=8;"
        "read_rect a region=3,2,2 origin=1 row_pitch=8"
    )
    ops, sizes = text.parse(f"clfuzz 1;{lines}".replace(";", "\n")).ops, set()
    for seed in range(200):
        whole, part, fill, rect = simulate(stretched(ops, SeededChoices(seed)), PLAIN).ops
        assert whole.size == part.size * 2 == fill.size * 64 == rect.row_pitch * 64
        assert rect.region[1:] == (2, 2)
        sizes.add(whole.size.bit_length())
    assert sizes == set(range(13, 25))


@pytest.mark.parametrize("last", ["fill s pattern=0x01 offset=8 size=8", "m = map s size=16; unmap m"])
def test_variations_make_the_last_operation_many_times_and_ways_on_the_same_object_or_its_like(last):
    parent = ops_of(f"a = buffer size=4096 data=1; s = sub_buffer a origin=1024 size=512; retain s; {last}")
    again = []
    for seed in range(20):
        child = builder(NEWEST, SeededChoices(seed), 1000, ("buffers", "maps", "ordering"))
        Variations(child, parent, {}).build()
        parts = {op.name for op in child.ops if op.keyword == "sub_buffer" and op.origin == 1024}
        mapped = {op.name for op in child.ops if op.keyword == "map" and parts & {*op.used()}}
        again += [op for op in child.ops if type(op) is type(parent[-1]) and (parts | mapped) & {*op.used()}]
    assert len(again) > 60 and len({frozenset(op.traits()) for op in again}) > 3


@given(devices, sources)
def test_text_and_bytes_round_trip(limits, choices):
    ops = list(fresh(limits, choices).ops)
    assert list(text.parse(text.show(ops)).ops) == ops
    assert frames.unpack(frames.encode(ops)) == ops
    assert list(frames.decode(frames.encode(ops), limits).ops) == ops
    assert text.show(tidy(tidy(ops))) == text.show(tidy(ops))


def test_an_operation_too_long_for_a_short_frame_still_round_trips():
    ops = list(text.parse(f'clfuzz 1\nk = kernel source="{"x" * 70_000}"\nfinish').ops)
    assert frames.unpack(frames.encode(ops)) == ops


PIECES = st.sampled_from(
    [
        *OPERATIONS,
        "=",
        ",",
        "|",
        '"',
        '"""',
        "\n",
        "\r",
        " ",
        "#",
        "0x",
        "-1",
        "KiB",
        "a",
        "size=",
        "recipe=",
        ":",
    ]
)


@settings(max_examples=300)
@given(st.integers(0, 1 << 32), st.lists(PIECES | st.text(max_size=4), min_size=1, max_size=4))
def test_the_parser_only_ever_raises_its_own_error(seed, pieces):
    choices = SeededChoices(seed)
    typed = text.show(fresh(NEWEST, choices).ops)
    for piece in pieces:
        at = choices.below(len(typed) + 1)
        typed = typed[:at] + piece + typed[at + choices.below(6) :]
    try:
        program = text.parse(typed)
    except text.ProgramError as error:
        assert str(error).startswith("<program>:")
    else:
        assert text.parse(str(program)).ops == program.ops


@settings(max_examples=400)
@given(devices, st.integers(0, 1 << 32))
def test_whatever_its_numbers_a_program_is_a_case_or_is_rejected(limits, seed):
    choices, small = SeededChoices(seed), structs.replace(limits, max_memory=32 * MIB)
    ops = extreme(fresh(limits, choices).ops, choices)
    if choices.one_in(8):
        at = choices.below(len(ops) + 1)
        ops = [*ops[:at], Repeat(choices.pick((2, 5, 1 << 30))), *ops[at:], End()]
    ops = text.parse(text.show(ops)).ops
    try:
        assert simulate(ops, small).footprint <= small.max_memory
    except Rejected as rejection:
        assert 0 <= rejection.operation < len(ops)


def snapshot(state):
    order, script = state.order, state.script
    storages = [item.storage for item in state.objects.values() if isinstance(item, MemoryObject)]
    return (
        repr([structs.astuple(item)[:3] for item in state.objects.values()]),
        [(s.fingerprint(), len(s.accesses), len(s.maps), s.unchecked, s.before_hold) for s in storages],
        [getattr(order, name) for name in ("next_bit", "done", "settled", "unset", "waited_on")],
        (len(script.steps), len(script.expectations), script.work, state.footprint, len(state.pending)),
    )


@settings(max_examples=150)
@given(devices, st.integers(0, 1 << 32))
def test_a_rejected_operation_changes_nothing(limits, seed):
    choices, state = SeededChoices(seed), State(structs.replace(limits, max_memory=32 * MIB))
    ops = extreme(fresh(limits, choices).ops, choices)
    for _ in range(3 if ops else 0):
        ops.insert(choices.below(len(ops)), ops.pop(choices.below(len(ops))))
    for op in ops:
        before = snapshot(state)
        try:
            perform(op, state)
        except Rejected:
            assert snapshot(state) == before


@given(devices, sources)
def test_what_is_salvaged_from_a_cut_program_is_valid(limits, choices):
    ops = [op for op in fresh(limits, choices).ops if not choices.one_in(4)]
    assert_valid(salvage(ops, limits), limits)


@settings(max_examples=20)
@given(devices, st.integers(0, 1 << 32))
def test_minimizing_only_ever_offers_valid_candidates(limits, seed):
    ops = fresh(limits, SeededChoices(seed)).ops
    needed = {op.keyword for op in ops[seed % 5 :: 6]}

    def still_fails(case, loose):
        assert_valid(case, limits)
        typed = text.show(case.ops)
        assert list(text.parse(typed).ops) == list(case.ops)
        return needed <= {op.keyword for op in case.ops} and zlib.crc32(typed.encode()) % 8 > 0

    result = minimize(ops, limits, still_fails, 60)
    assert needed <= {op.keyword for op in simulate(result.ops, limits).ops}
    assert len(result.ops) <= len(ops)


def test_pausing_the_minimizer_between_candidates_costs_no_candidate():
    ops = text.parse("clfuzz 1\na = buffer size=4096\nb = buffer size=4096\ncopy a b\nread b").ops
    asked = []

    def still_fails(case, loose):
        asked.append(case)
        return any(op.keyword == "copy" for op in case.ops) and case.ops[0].size >= 1423

    *_, result = minimizing(ops, PLAIN, still_fails)
    assert result.finished and [op.size for op in result.ops] == [1423, 1423, None]
    assert len(asked) < 150


def test_a_far_launch_offset_does_not_pass_for_a_large_size():
    lines = "a = buffer size=4096;k = kernel geometry_all;set_args k a;launch k offset=114505824"
    ops = text.parse(f"clfuzz 1;{lines}".replace(";", "\n")).ops

    def still_fails(case, loose):
        return any(op.keyword == "launch" and op.offset >= (30_000_000,) for op in case.ops)

    assert largest_size(ops) == 4096
    result = minimize(ops, PLAIN, still_fails, 60)
    assert (result.ops[-1].offset, result.size_range) == ((30_000_000,), None)


@pytest.mark.parametrize("side", [64, 128])
def test_a_box_that_does_not_scale_does_not_pass_for_a_large_size(side):
    lines = f"clfuzz 1;a = buffer size={side**3};write_rect a region={side},{side},{side}"

    def still_fails(case, loose):
        return any(op.keyword == "write_rect" and op.region[2] >= 8 for op in case.ops)

    result = minimize(text.parse(lines.replace(";", "\n")).ops, PLAIN, still_fails, 60)
    assert (result.ops[0].size, result.ops[1].region, result.size_range) == (8, (1, 1, 8), None)


def test_every_operation_gets_drawn_and_every_function_called():
    # Only people write `expect`; a campaign puts `repeat` round whole programs.
    missing = set(OPERATIONS) - {"expect", "repeat", "end"} | set(CALLS)
    choices = SeededChoices(1)
    pressed = builder(EXTENDED, choices)
    pressed.begin_with([Setting("POCL_DEVICES=basic"), ColdStart.some(choices)])  # as their sources do
    Pressure.draw(pressed)
    case = pressed.close()
    for _ in range(30_000):
        missing -= called(case) | {op.keyword for op in case.ops}
        if not missing:
            break
        # Some calls need several operations of a few families to meet.
        only = choices.pick(
            ("", "", "programs state", "images", "images state", "ordering state", "devices", "programs")
        )
        limits = choices.pick((GPU, NEWEST, PLAIN, EXTENDED, EARLY))
        recorded = ["command_buffers"] * (bool(only) and limits in (EXTENDED, EARLY))
        case = fresh(limits, choices, only.split() + recorded)
    assert missing == set()


@pytest.mark.parametrize("limits", DEVICES, ids=lambda limits: limits.version)
def test_nothing_newer_than_the_device_is_called(limits):
    choices = SeededChoices(2)
    names = set().union(*(called(fresh(limits, choices)) for _ in range(200)))
    assert {name for name in names if CALLS[name].since > limits.version} == set()


@given(devices, st.integers(0, 1 << 32))
def test_a_program_carried_to_an_older_device_calls_nothing_newer(limits, seed):
    case = salvage(fresh(NEWEST, SeededChoices(seed)).ops, limits)
    assert {name for name in called(case) if CALLS[name].since > limits.version} == set()
