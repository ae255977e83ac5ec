"""Titles, steering patterns, and what counts as one bug."""

import pytest
from test_properties import NEWEST

from clfuzz.api import constants as cl
from clfuzz.coverage.tracer import code_mappings
from clfuzz.findings.failure import Difference, Failure, Frame
from clfuzz.findings.grouping import OwnCode, same_bug
from clfuzz.findings.pattern import Pattern, essence
from clfuzz.findings.promises import plainest_call
from clfuzz.findings.signature import make_id, signature
from clfuzz.findings.specimen import Specimen
from clfuzz.minimize import minimize
from clfuzz.program import text
from clfuzz.reports.explain import expected_and_actual
from clfuzz.runner.autopsy import complaint
from clfuzz.runner.judgement import _is_the_caps_doing
from clfuzz.triage.filing import scrub

SUB_COPY = "a = buffer size=1; s = sub_buffer a origin=0 size=1; b = buffer size=1; copy_rect s b region=1"


def ops(program):
    return text.parse("clfuzz 1\n" + program.replace("; ", "\n")).ops


def crash(*functions, offset=0x10, call="clEnqueueCopyBufferRect", **fields):
    frames = tuple(Frame("libdriver.so", offset + i, name, True) for i, name in enumerate(functions))
    return Failure(kind="crash", operation=3, function=call, signal="SIGSEGV", frames=frames, **fields)


def wrong(writer):
    difference = Difference("data", "the bytes of i", 0, 4, 0, 0, 1, 0, "01", "02", writer)
    return Failure(kind="wrong-data", operation=writer + 1, difference=difference)


def is_same(first, first_failure, second, second_failure):
    return same_bug(Specimen(ops(first), first_failure), Specimen(ops(second), second_failure))


def test_an_id_survives_a_rebuild_and_is_another_on_another_driver():
    before, after = (crash(None, "make_command", "rect_copy", offset=offset) for offset in (0x10, 0x9000))
    assert make_id("one", ops(SUB_COPY), before) == make_id("one", ops(SUB_COPY), after)
    assert make_id("one", ops(SUB_COPY), before) != make_id("other", ops(SUB_COPY), before)
    assert is_same(SUB_COPY, before, SUB_COPY, after)


def test_crashes_in_two_named_functions_are_two_bugs_unless_it_is_a_race():
    assert not is_same(SUB_COPY, crash("one"), SUB_COPY, crash("two", offset=0x80))
    assert is_same(SUB_COPY, crash("one", round=40), SUB_COPY, crash("two", offset=0x80, round=7))


def test_two_kernels_that_crash_a_compiler_by_the_same_calls_are_one_bug():
    first, second = (
        f'k = kernel recipe="value struct{{uint}}: {statement} 0"' for statement in ("call", "share")
    )
    path = [f"pass{depth}" for depth in range(12)]
    assert is_same(first, crash(*path, call="clBuildProgram"), second, crash(*path, call="clBuildProgram"))
    other = crash(*path[:3], "elsewhere", *path[4:], call="clBuildProgram")
    assert not is_same(first, crash(*path, call="clBuildProgram"), second, other)


def test_a_crash_that_any_kernel_would_show_is_one_bug_whichever_it_was_seen_with():
    program = "w = usm size=1; a = buffer size=1; k = kernel {}; usm_declare k w".format
    failure = crash("set_info", call="clSetKernelExecInfo")
    assert is_same(program('code="kernel void test(void) { }"'), failure, program("add"), failure)


def test_one_question_answered_wrongly_about_unrelated_things_is_two_bugs():
    difference = Difference("state", "CL_EVENT_COMMAND_TYPE of e", 0, 4, 0, 0, 1, 0, "01", "02", None)
    failure, asked = (
        Failure(kind="wrong-state", operation=3, difference=difference),
        "query e EVENT_COMMAND_TYPE",
    )
    image = "a = buffer size=4; i = image size=1 type=IMAGE1D_BUFFER buffer=a; {} i event=e; " + asked
    assert is_same(image.format("read_image"), failure, image.format("write_image"), failure)
    recorded = "c = command_buffer; finalize c; enqueue c event=e; " + asked
    assert not is_same(image.format("read_image"), failure, recorded, failure)


def test_one_rounding_bug_in_two_formats_is_one_bug_and_a_swapped_channel_is_another():
    program = "i = image size=1 {}; fill_image i colour=1,0,0,0; read_image i".format
    assert is_same(program("channel=UNORM_INT8"), wrong(1), program("channel=SNORM_INT16"), wrong(1))
    assert not is_same(program("channel=UNORM_INT8"), wrong(1), program("order=BGRA"), wrong(1))


@pytest.mark.parametrize(
    ("program", "avoided"),
    [
        ("copy_rect t y region=9,2", True),
        ("copy_rect y t region=9,2", False),
        ("copy_rect x y region=9,2", False),
        ("copy t y", False),
    ],
)  # fmt: skip
def test_steering_avoids_only_the_same_objects_in_the_same_roles(program, avoided):
    *earlier, last = ops(
        f"x = buffer size=900; t = sub_buffer x origin=128 size=99; y = buffer size=99; {program}"
    )
    assert Pattern(essence(ops(SUB_COPY), any_kernel=True)).completed_by(last, earlier) == avoided


def test_a_clone_does_for_a_kernel_of_which_nothing_is_asked():
    pattern = Pattern(essence(ops("k = kernel add; s = svm size=1; svm_declare k s"), any_kernel=True))
    assert pattern.matches(ops("k = kernel xor; c = kernel_of k; s = svm size=8; svm_declare c s"))
    assert not pattern.matches(ops("k = kernel xor; s = svm size=8"))


def test_a_call_that_does_not_wait_is_avoided_however_it_was_seen():
    seen = ops("a = buffer size=1; complete_write a size=1 event=e; status e")
    pattern = Pattern([plainest_call("complete_write", seen)])
    assert pattern.matches(ops("b = buffer size=9; q = queue; complete_write b; read b queue=q"))
    assert not pattern.matches(ops("b = buffer size=9; write b event=e; status e"))


@pytest.mark.parametrize(("offset", "avoided"), [(499, False), (500, True), (900, True), (901, False)])
def test_steering_keeps_to_the_range_that_fails(offset, avoided):
    pattern = Pattern(
        essence(ops("a = buffer size=501; write a offset=500 size=1; read a"), any_kernel=True), 900
    )
    assert pattern.matches(ops(f"b = buffer size=2000; write b offset={offset} size=8")) == avoided


@pytest.mark.parametrize(
    ("stderr", "said"),
    [
        ("python: ./lib/CL/pocl_util.c:712: f: Assertion `maps == 0' failed.\n", "Assertion `maps == 0'"),
        ("free(): double free detected in tcache 2\n", "free(): double free detected in tcache 2"),
        ("==41==ERROR: AddressSanitizer: heap-buffer-overflow on address 0x60200000001f\n", "heap-buffer-overflow"),
        ("thread '<unnamed>' panicked at 'index 4096 out of range', src/memory.rs:1:2\n", "index N out of range"),
        ("  *** INFO ***  |    MEMORY |  The entire call is unimplemented\n", "The entire call is unimplemented"),
        ("nothing of note\n", ""),
    ],
)  # fmt: skip
def test_last_words_are_cut_to_what_does_not_vary(stderr, said):
    assert complaint(stderr) == said


def test_a_mapping_that_another_dying_thread_has_written_into_is_passed_over():
    line = b"7f00-7fff r-xp 00001000 fe:00 42     /lib/libdriver.so\n"
    assert code_mappings(b"numpy.linalg" + line + line) == [(0x7F00, 0x7FFF, 0x1000, 42, "/lib/libdriver.so")]


def test_a_wrong_pointer_is_described_by_its_distance():
    distance = Difference("pointer", "CL_MEM_HOST_PTR of s", 0, 8, 0, 7, 8, 0, "00 " * 8, "80" + " ff" * 7)
    _, actual = expected_and_actual([], Failure(kind="wrong-state", operation=0, difference=distance))
    assert "off by -0x80" in actual


@pytest.mark.parametrize("function", ["__cxa_throw", "_Unwind_Resume"])
def test_dying_while_an_exception_is_thrown_under_our_memory_cap_is_not_the_driver_s_fault(function):
    assert _is_the_caps_doing(crash("unwind_phase2", function, "allocate").frames)
    assert not _is_the_caps_doing(crash("copy_pages", "allocate").frames)


def test_saved_text_holds_no_local_folder():
    assert scrub("at /home/somebody/src/pocl/util.c:12, see https://example.org/a/b") == (
        "at util.c:12, see https://example.org/a/b"
    )


@pytest.mark.parametrize(
    "seen",
    [
        "i = image size=1 type=IMAGE1D order=R channel=SIGNED_INT8; t = sampler; "
        "k = kernel sample_1d_i; set_args k o,i,t",
        "b = buffer size=1; i = image size=1 type=IMAGE1D_BUFFER order=R buffer=b; "
        "k = kernel read_1d_buffer_ui; set_args k o,i",
    ],
)
def test_a_bug_in_reading_one_channel_order_has_one_form_whatever_the_image(seen):
    def launches_on_red(case, loose):
        red = [op.name for op in case.ops if op.keyword == "image" and op.order == cl.GROUPS["order"]["R"]]
        used = [case.ops[index] for index, memory in case.script.touches if memory.name in red]
        return any(op.keyword == "launch" and all(op.size) for op in used)

    result = minimize(ops(f"o = buffer size=16; {seen}; launch k"), NEWEST, launches_on_red, 60)
    assert sorted(text.show(result.ops).splitlines()[1:]) == [
        "b1 = buffer size=16",
        "i1 = image size=1 order=R",
        "k1 = kernel read_2d_ui",
        "launch k1",
        "set_args k1 b1,i1",
    ]


def test_a_compilers_crash_is_not_that_of_a_kernel_which_needs_the_same():
    lines = 'k = kernel code="kernel void test(global uint *out, uint a) { if (a) out[0] = 0u;}"'
    in_kernel, in_build = crash(call="clFinish", own_thread=True), crash("vectorize", call="clBuildProgram")
    assert is_same(lines, in_kernel, lines, crash(call="clEnqueueReadBuffer"))
    assert not is_same(lines, in_kernel, lines, in_build)
    assert not is_same(lines, in_build, lines, crash("unroll", call="clBuildProgram"))


def test_a_setting_that_needs_two_calls_is_not_rare_for_that():
    program = "d = partition; x = context partition=d; i = image size=1; {}".format
    written, filled = program("write_image i"), program("fill_image i colour=0,0,0,0")
    asserts = [
        crash(name, offset=len(name), call=name, message=f"Assertion `i < {name}->context->devices'")
        for name in ("image", "dst")
    ]
    assert is_same(written, asserts[0], filled, asserts[1])
    assert not is_same(written, asserts[0], filled, crash("fill", call="clEnqueueFillImage"))
    in_write, elsewhere = crash("write", call="clEnqueueWriteImage"), crash("fill", offset=0x80)
    without_image = "d = partition; x = context partition=d; b = buffer size=1; migrate b"
    assert is_same(written, in_write, filled, elsewhere)
    assert not is_same(written, in_write, without_image, elsewhere)


def test_a_native_kernel_that_needs_one_buffer_twice_is_not_one_that_fails_with_two():
    twice = "a = buffer size=2 data=1; native_copy a a target_offset=1 size=1; read a"
    two = "a = buffer size=1; b = buffer size=1 data=1; native_copy b a size=1; read a"
    assert not is_same(twice, wrong(1), two, wrong(2)) and not is_same(two, wrong(2), twice, wrong(1))


def test_a_spin_has_one_signature_whichever_call_walks_into_it_and_a_sleep_has_not():
    program = ops("a = buffer size=1; migrate a; fill a pattern=0x01")

    def signatures(in_driver):
        frames = (Frame("lib.so", 0x10, "append", in_driver),)
        return {signature(program, Failure(kind="hang", operation=at, frames=frames)) for at in (1, 2)}

    assert (len(signatures(True)), len(signatures(False))) == (1, 2)


@pytest.mark.parametrize(
    ("waiting", "is_one"), [("__pthread_mutex_lock", True), ("pthread_cond_wait", False)]
)
def test_one_deadlock_is_one_bug_whichever_command_walks_into_it_and_a_wait_is_not(waiting, is_one):
    frames = (
        Frame("libc.so", 8, waiting),
        Frame("lib.so", 16, "run", True),
        Frame("lib.so", 64, "submit", True),
    )
    hang = Failure(kind="hang", operation=3, frames=frames)
    held = 'setting "POCL_DEVICES=basic"; a = buffer size=1; u = user_event; '
    assert is_same(held + "migrate a wait=u", hang, held + "fill a pattern=0x01 wait=u", hang) == is_one


def test_an_object_that_stays_is_one_bug_whichever_callback_shows_it():
    def never_called(noun):
        what = f"the calls of the callback on the {noun} x"
        return Failure(
            kind="wrong-state",
            operation=9,
            difference=Difference("state", what, 0, 1, 0, 0, 1, 0, "01", "00"),
        )

    image = (
        "x = context; a = buffer size=4; i = image size=1 type=IMAGE1D_BUFFER buffer=a; on_destroy {}".format
    )
    on_image = image("i").partition("; ")[2]
    assert is_same(on_image, never_called("image"), image("x"), never_called("context"))
    mapped = "x = context; a = buffer size=4; m = map a; on_destroy x"
    assert not is_same(on_image, never_called("image"), mapped, never_called("context"))


@pytest.mark.parametrize(
    ("once", "is_one"),
    [
        ("m = map a; unmap m; n = map a blocking=no", True),
        ("m = map a; unmap m; fill a pattern=0x01", False),
        ("n = map a blocking=no", False),
    ],
)
def test_a_leak_and_a_missing_callback_are_one_bug_if_they_make_the_same_calls(once, is_one):
    missing = Difference("state", "the calls of the callback on the buffer a", 0, 1, 0, 0, 1, 0, "01", "00")
    watched = (
        f"a = buffer size=2; on_destroy a; {once}",
        Failure(kind="wrong-state", operation=5, difference=missing),
    )
    loop = "repeat 200 leaks=yes; a = buffer size=2; m = map a; unmap m; n = map a; end"
    leaking = loop, Failure(kind="leak", operation=0)
    assert is_same(*watched, *leaking) == is_same(*leaking, *watched) == is_one


def test_an_origin_that_a_read_needs_is_not_one_that_a_write_needs():
    reading = "i = image size=1,2 data=1; read_image i origin=0,1"
    writing = "i = image size=1,9; write_image i; write_image i origin=0,8 data=2; read_image i"
    assert not is_same(reading, wrong(0), writing, wrong(2))


@pytest.mark.parametrize(("call", "is_one"), [("clEnqueueFillImage", True), ("clEnqueueWriteImage", False)])
def test_in_a_rare_setting_a_refusal_is_a_crash_s_bug_only_in_the_same_call(call, is_one):
    setting = (
        "r = queue properties=OUT_OF_ORDER_EXEC_MODE_ENABLE; a = buffer size=8; "
        "i = image size=2 type=IMAGE1D_BUFFER buffer=a; "
    )
    dying = setting + "fill_image i colour=0,0,0,0 origin=1 queue=r", crash("fill", call="clEnqueueFillImage")
    last = "fill_image i colour=0,0,0,0" if is_one else "write_image i"
    assert (
        is_same(*dying, setting + last, Failure(kind="wrong-error", operation=3, function=call, code=-30))
        == is_one
    )


def test_a_command_that_goes_wrong_when_it_waits_is_one_bug_whatever_gives_the_event():
    start = "i = image size=1 data=1; j = image size=1; v = svm size=1; r = queue; {} queue=r event=e; {}; read_image j"
    marked, written = (start.format(each, "copy_image i j wait=e") for each in ("marker", "svm_write v"))
    filled = start.format("marker", "fill_image j colour=0,0,0,0 wait=e")
    pair = [Specimen(ops(each), wrong(5)) for each in (marked, written)]
    assert same_bug(*pair, lambda each: OwnCode({id(each)}))
    assert not same_bug(*pair, lambda each: OwnCode({id(each)}, [id(each)]))
    assert not is_same(marked, wrong(5), filled, wrong(5))


def test_a_call_that_waits_for_no_command_hangs_of_one_bug_at_one_place_and_of_no_other_call_s():
    def hang(operation, call="clCreateBuffer", offset=0x10):
        return Failure(
            kind="hang",
            operation=operation,
            function=call,
            frames=(Frame("libdriver.so", offset, None, True),),
        )

    plain, on_svm = "b = buffer size=1", "v = svm size=1; b = svm_buffer v"
    assert is_same(plain, hang(0), on_svm, hang(1))
    assert not is_same(plain, hang(0), on_svm, hang(1, offset=0x20))
    assert not is_same(plain, hang(0), f"{plain}; write b", hang(1, "clEnqueueWriteBuffer"))
    pair = f"{plain}; retain b; m = map b", "i = image size=1; on_destroy i; m = map_image i"
    for call, is_one in (("clEnqueueUnmapMemObject", True), ("clFinish", False)):
        assert is_same(pair[0], hang(3, call), pair[1], hang(3, call)) == is_one


def test_a_few_blocks_that_set_the_scene_join_nothing_and_many_do_unless_the_turns_differ():
    filled = Specimen(ops("b = buffer size=1; write b; fill b pattern=0x01; read b"), wrong(2))
    written = Specimen(ops("b = buffer size=1; m = map b; unmap m; write b; read b"), wrong(3))
    assert not same_bug(filled, written, lambda each: OwnCode({1, 2}))
    assert same_bug(filled, written, lambda each: OwnCode(set(range(20))))
    assert not same_bug(filled, written, lambda each: OwnCode(set(range(20)), [id(each)]))


def test_wrong_bytes_that_no_barrier_cures_are_not_the_bug_of_a_call_that_starts_early():
    held = "i = image size=1 data=1; u = user_event; read_image i wait=u event=e blocking=no"
    status = Difference("state", "the status of e, which is held back", 0, 1, 0, 0, 1, 0, "01", "00")
    failure, call = Failure(kind="wrong-state", operation=3, difference=status), "clEnqueueReadImage"
    early = Specimen(ops(f"{held}; status e"), failure, overtaker=call)
    assert early.starts_early
    assert same_bug(early, Specimen(ops(held), wrong(1), overtaker=call))
    assert not same_bug(early, Specimen(ops(held), wrong(1)))
