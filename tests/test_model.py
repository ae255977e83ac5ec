"""The model's rules, one small program each."""

import pytest
from msgspec import structs

from clfuzz.api import constants as cl
from clfuzz.api.data import seeded
from clfuzz.api.limits import MIB, Limits, formats_key
from clfuzz.api.steps import Call, Loop
from clfuzz.model.errors import HeldBack, StillMapped, Undefined, Unordered, Unsupported
from clfuzz.model.pixels import DIMENSIONS
from clfuzz.model.state import State
from clfuzz.ops import OPERATIONS
from clfuzz.program import text
from clfuzz.program.simulate import salvage, simulate

RGBA, CHANNELS = cl.GROUPS["order"]["RGBA"], cl.GROUPS["channel"]
FORMATS = tuple((RGBA, CHANNELS[name]) for name in ("UNSIGNED_INT8", "UNORM_INT8"))
DEVICE = Limits(
    version=30, out_of_order=True, svm_coarse=True, svm_fine=True, image_pitch_align=1, image_base_align=64,
    image_formats={formats_key(kind, access): FORMATS for kind in DIMENSIONS for access in (1, 2, 4)},
    max_constant=8 * MIB, runs_native=True,
)  # fmt: skip
A = "a = buffer size=512 data=1;"
B = "b = buffer size=512 data=2;"
ADD = "k = kernel add; set_args k a,1;"
UNORDERED = "r = queue properties=OUT_OF_ORDER_EXEC_MODE_ENABLE;"
ON_A = "i = image size=8 type=IMAGE1D_BUFFER buffer=a;"


def parsed(program):
    return text.parse("clfuzz 1\n" + program.replace(";", "\n")).ops


def run(program, **limits):
    return simulate(parsed(program), structs.replace(DEVICE, **limits), strict=True)


def reads(program, **limits):
    """What each read or map should show, with None for an undefined byte."""
    return [
        [int(byte) if e.known is None or e.known[at] else None for at, byte in enumerate(e.data)]
        for e in run(program, **limits).script.expectations
        if e.subject == "data"
    ]


def calls(program):
    return [step.function for step in run(program).script.steps if isinstance(step, Call)]


def data(seed, size):
    return seeded(seed, size).tolist()


@pytest.mark.parametrize(
    ("program", "error", "words"),
    [
        (A + "read a offset=500 size=20", Undefined, "bytes 512 to 519 fall outside a"),
        ("a = buffer size=64 flags=USE_HOST_PTR data=1 skew=4;" + ON_A, Unsupported, "not aligned for this image"),
        (A + "release a; read a", Undefined, "used after it was given up"),
        (A + "s = sub_buffer a origin=64 size=8", Undefined, "a multiple of 128"),
        (A + "s = sub_buffer a origin=0 size=8; t = sub_buffer s origin=0 size=1", Undefined, "itself"),
        ("a = buffer size=8 flags=READ_ONLY; s = sub_buffer a origin=0 size=8 flags=READ_WRITE",
         Undefined, "allow more"),
        ("a = buffer size=8 flags=HOST_NO_ACCESS; read a", Undefined, "CL_MEM_HOST_NO_ACCESS"),
        (A + "copy a a target_offset=8 size=9", Undefined, "overlap"),
        (A + "s = sub_buffer a origin=128 size=8; copy s a", Undefined, "share bytes"),
        (A + "copy_rect a a region=4,2 target_origin=3,1", Undefined, "overlap"),
        (A + "b = buffer size=512 flags=READ_ONLY; native_copy a b", Unsupported, "may bind a native one"),
        (A + "s = sub_buffer a origin=128 size=8; native_copy s a", Unsupported, "no sub-buffers"),
        ("i = image size=8 type=IMAGE1D legacy=yes", Undefined, "only 2D and 3D"),
        (A + ADD + "v = svm size=8; svm_declare k v; svm_free v; launch k", Unsupported, "has been freed"),
        (A + ADD + "v = svm size=8; svm_declare k v; m = svm_map v; launch k", StillMapped, "mapped as m"),
        (A + ADD + "v = svm size=8; svm_declare k v; launch k; svm_free v", Unordered, "nothing orders"),
        (A + "fill a pattern=0x010203", Undefined, "not 3"),
        (A + "fill a pattern=0x0102 offset=1 size=2", Undefined, "multiples"),
        (A + "m = map a flags=WRITE size=8; read a offset=256", StillMapped, "mapped as m"),
        (A + "m = map a; release a", StillMapped, "released while mapped"),
        (A + "m = map a; store m", Undefined, "for reading only"),
        (A + "m = map a flags=WRITE blocking=no; store m", Unordered, "nothing has waited"),
        (A + "m = map a blocking=no; unmap m", Unordered, "nothing has waited"),
        (A + "r = queue; write a; read a queue=r", Unordered, "nothing orders"),
        (A + UNORDERED + "write a queue=r; marker queue=r; read a queue=r", Unordered, "nothing orders"),
        (A + "u = user_event; read a wait=u", HeldBack, "wait forever"),
        (A + B + "u = user_event; fill a pattern=0x01 wait=u; release b", HeldBack, "only events"),
        (A + ADD + "release a; launch k", Undefined, "has been released"),
        (A + ADD + "launch k size=10 local=4", Undefined, "does not divide"),
        (A + ADD + "launch k size=4,2", Undefined, "write the same element"),
        ("a = buffer size=8 flags=READ_ONLY;" + ADD + "launch k", Undefined, "forbid"),
        ("a = buffer size=8 flags=USE_HOST_PTR data=1 skew=2;" + ADD + "launch k", Undefined, "not aligned"),
        ("v = svm size=8; svm_touch v", Undefined, "coarse-grained"),
        ("v = svm size=8; svm_fill v pattern=0x01; svm_free v", Unordered, "nothing orders"),
        ("a = buffer size=4; expect a uint:0", Undefined, "never given a value"),
        (A + "fill a pattern=0x07; expect a 0x0708", Unsupported, "byte 1 of a is 7, not 8"),
        # What the specification leaves open.
        (A + ON_A + "release a", Unsupported, "keeps a alive"),
        (A + ON_A + "fill_image i colour=1,2,3,4; release i; release a", Unsupported, "keeps a alive"),
        (A + ON_A + "query i MEM_FLAGS", Unsupported, "does not know"),
        ("v = svm size=512; a = svm_buffer v; i = image size=8,2 buffer=a", Unsupported, "not aligned"),
        (A + ADD + "write a blocking=no; launch k size=0 event=e; wait e; r = queue; read a queue=r",
         Unordered, "nothing orders"),
        (A + ADD + "finish; invalid argument_size k; launch k", Undefined, "never set"),
        (A + ADD + "invalid argument_index k; invalid launch_unset k", Unsupported, "the only rule broken"),
        ("p = program add via=link; rebuild p", Unsupported, "cannot come via"),
        # What is too large to follow.
        (A + "read_rect a region=4,2 slice_pitch=0x8000000000000000", Unsupported, "2\\^40"),
        ("a = buffer size=80MiB; k = kernel geometry; set_args k a,0; launch k size=1MiB",
         Unsupported, "at most 65536"),
        (A + ADD + "repeat 1000; launch k; end", Unsupported, "at most 256"),
    ],
)  # fmt: skip
def test_a_program_that_breaks_a_rule_is_rejected(program, error, words):
    with pytest.raises(error, match=words):
        run(program)


@pytest.mark.parametrize(
    "program",
    [
        A + "s = sub_buffer a origin=128 size=8; fill s pattern=0x01; release a; read s",
        A + "copy_rect a a region=4,8 source_row_pitch=8 target_origin=4 target_row_pitch=8",
        A + "m = map a; n = map a offset=8; read a",
        A + "r = queue; read a blocking=no; read a queue=r",
        A + "r = queue; s = sub_buffer a origin=0 size=128; t = sub_buffer a origin=128 size=8;"
        "write s; write t queue=r",
        A + UNORDERED + "write a queue=r; barrier queue=r; read a queue=r",
        "a = buffer size=8 flags=READ_ONLY|HOST_NO_ACCESS; fill a pattern=0x01",
        A + ON_A + "fill_image i colour=1,2,3,4; finish; release i; release a",
        A + B + 'k = kernel source="kernel void f(global int *a) { if (atomic_inc(a)) {} }"; set_args k a; launch k;'
        "copy a b; expect b int:5",
    ],
)  # fmt: skip
def test_a_program_at_the_edge_of_a_rule_is_valid(program):
    assert run(program).ops == parsed(program)


def test_a_rejection_names_the_operation():
    with pytest.raises(Undefined) as caught:
        run(A + "read a; read b; read a")
    assert caught.value.operation == 2


def test_bytes_are_undefined_until_written_and_copies_carry_that():
    program = (
        "a = buffer size=4; b = buffer size=6 data=1; fill a pattern=0x09 offset=1 size=2; copy a b; read b"
    )
    assert reads(program) == [[None, 9, 9, None, *data(1, 6)[4:]]]


def test_a_parent_sees_what_is_written_to_its_sub_buffer():
    (seen,) = reads(A + "s = sub_buffer a origin=128 size=4; fill s pattern=0x0102; read a")
    assert seen == [*data(1, 128), 1, 2, 1, 2, *data(1, 512)[132:]]


def test_an_invalidating_map_keeps_only_what_is_stored():
    program = (
        "a = buffer size=4 data=1; m = map a flags=WRITE_INVALIDATE_REGION size=3; store m size=1 data=2;"
    )
    assert reads(program + "unmap m; read a") == [[data(2, 1)[0], None, None, data(1, 4)[3]]]


def test_a_map_for_writing_shows_the_contents_only_from_opencl_1_2():
    program = "a = buffer size=2 data=1; m = map a flags=WRITE; unmap m; read a"
    assert reads(program) == [data(1, 2), data(1, 2)]
    assert reads(program, version=11) == [[None, None]]


def test_the_host_does_not_read_a_map_of_memory_that_it_promised_only_to_write():
    assert reads("a = buffer size=2 flags=HOST_WRITE_ONLY data=1; m = map a flags=WRITE") == []


def test_a_read_that_overtakes_held_back_work_sees_the_old_bytes():
    held = "a = buffer size=2 data=1; r = queue; u = user_event; fill a pattern=0x07 queue=r wait=u;"
    assert reads(held + "read a; complete u; read a queue=r") == [data(1, 2), [7, 7]]


def test_a_kernel_with_an_offset_changes_only_its_own_elements():
    program = "a = buffer size=12; fill a pattern=uint:255;" + ADD + "launch k offset=1; read a"
    assert reads(program) == [[255, 0, 0, 0, 0, 1, 0, 0, 255, 0, 0, 0]]


def test_a_large_constant_table_is_followed():
    program = "a = buffer size=8; t = buffer size=2MiB data=1; k = kernel look_up; set_args k a,t,524288;"
    assert reads(program + "launch k size=2; read a") == [data(1, 8)]


def test_a_fill_that_could_round_either_way_is_not_judged():
    program = "i = image size=1 channel=UNORM_INT8; fill_image i colour=0,0.5,0.999,1; read_image i"
    assert reads(program) == [[0, None, 255, 255]]


@pytest.mark.parametrize(
    ("program", "since"),
    [
        (A + "query a MEM_HOST_PTR", 12),
        (A + "s = sub_buffer a origin=0 size=8; query s MEM_FLAGS", 12),
        ("v = svm size=8; svm_migrate v event=e; query e EVENT_COMMAND_TYPE", 30),
    ],
)
def test_an_answer_is_judged_only_from_the_version_that_promises_it(program, since):
    assert run(program, version=since).script.expectations
    with pytest.raises(Unsupported, match="does not know"):
        run(program, version={12: 11, 30: 22}[since])


def test_a_driver_may_refuse_to_put_an_empty_list_in_no_room():
    script = run("query device DEVICE_BUILT_IN_KERNELS_WITH_VERSION").script
    _, second = (
        index for index, step in enumerate(script.steps) if isinstance(step, Call) and "Info" in step.function
    )
    assert script.excused == {second: cl.ERROR["INVALID_VALUE"]}


def test_an_own_kernel_is_not_taken_for_the_librarys_of_the_same_name():
    own = 'k = kernel source="kernel void add(global long *a, long b) {}";'
    for use in ("query k KERNEL_COMPILE_WORK_GROUP_SIZE", "invalid argument_size k by=4"):
        with pytest.raises(Unsupported):
            run(own + use)


def test_the_queue_of_an_event_is_flushed_before_another_waits_for_it():
    made = calls(A + "r = queue; fill a pattern=0x01 event=e; read a queue=r wait=e")
    assert made[2:5] == ["clEnqueueFillBuffer", "clFlush", "clEnqueueReadBuffer"]


def test_a_program_ends_by_completing_finishing_unmapping_and_releasing():
    assert calls(A + "u = user_event; m = map a blocking=no wait=u")[3:] == [
        "clSetUserEventStatus", "clFinish", "clEnqueueUnmapMemObject", "clFinish",
        "clReleaseEvent", "clReleaseMemObject",
    ]  # fmt: skip


def test_rounds_that_are_all_alike_are_not_unrolled():
    steps = run(A + "repeat 1000000; fill a pattern=0x01; end").script.steps
    assert [step.count for step in steps if isinstance(step, Loop)] == [1, 999_999]


def test_what_unrolled_rounds_should_show_counts_against_the_memory_limit():
    program = "a = buffer size=1MiB data=1;" + ADD + "repeat 100; launch k; read a; end"
    with pytest.raises(Unsupported, match="--max-memory"):
        run(program, max_memory=16 * MIB)


def test_a_command_that_is_refused_costs_no_memory():
    state, (*earlier, racing) = State(DEVICE), parsed(A + "r = queue; write a; read a queue=r")
    for op in earlier:
        op.apply(state)
    with pytest.raises(Unordered):
        racing.apply(state)
    assert state.footprint == 3 * 512


def test_a_plain_buffer_can_stand_in_for_one_on_svm():
    allocation, buffer, read = parsed("v = svm size=5000; a = svm_buffer v; read a offset=4999")
    assert allocation.size == 5000
    assert [len(salvage([plain, read], DEVICE).ops) for plain in buffer.simpler()] == [1, 2, 2]


def test_routine_operations_are_those_that_only_set_the_scene_or_look():
    assert {keyword for keyword, kind in OPERATIONS.items() if kind.routine} == {
        "buffer", "kernel", "set_args", "repeat", "end", "read", "read_image", "svm_read", "usm_read", "expect",
        "finalize", "join", "use",
    }  # fmt: skip


def test_a_kernel_may_work_in_place_only_where_each_item_keeps_to_its_own_element():
    launch = "a = buffer size=4 data=uint:0x04030201; k = kernel {}; set_args k {}; launch k; read a"
    assert reads(launch.format("turn_triples", "a,a")) == [[2, 3, 1, 4]]
    with pytest.raises(Unsupported, match="two parameters"):
        run(launch.format("tally", "a,a,1"))
