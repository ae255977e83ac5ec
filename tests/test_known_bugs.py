"""A known bug is steered round and recognized, and hides no other."""

import fakes
from fakes import LIMITS, case_of, cause_of, crash_in, ops_of
from msgspec import structs

from clfuzz.findings.failure import Difference, Failure, Frame, Outcome, Thread
from clfuzz.findings.grouping import patterns_of
from clfuzz.findings.pattern import pattern_text
from clfuzz.findings.signature import signature
from clfuzz.generate import frames
from clfuzz.program.simulate import simulate
from clfuzz.search.steering import Steering
from clfuzz.triage.causes import Cause, explain

NEWER = structs.replace(LIMITS, version=30)
SUB_COPY = "a = buffer size=1; s = sub_buffer a origin=0 size=1; b = buffer size=1; copy s b"
SETTING = "a = buffer size=256 data=1; s = sub_buffer a origin=0 size=8; b = buffer size=256 data=2; "
CRASH = crash_in("clEnqueueCopyBuffer")
WRONG_DATA = Failure(
    kind="wrong-data", operation=0, difference=Difference("data", "a", 0, 1, 0, 0, 1, 0, "01", "02")
)


def copies(case):
    return [op for op in case.ops if op.keyword == "copy"]


def from_sub_buffer(case):
    return any("s" in op.used() for op in copies(case))


def explained(lines, cause, fault):
    case = simulate(ops_of(SETTING + lines), NEWER)
    blamed, rest = explain(case, Outcome(fault(case)), [cause], NEWER, lambda case: Outcome(fault(case)))
    return [each.id for each in blamed], rest and rest[0]


def test_a_failure_that_goes_with_a_known_cause_is_put_down_to_it():
    known = cause_of("known", SUB_COPY, CRASH)
    lines = "copy s b size=8; copy a b size=64; read b"
    assert explained(lines, known, lambda case: CRASH if from_sub_buffer(case) else None) == (["known"], None)


def test_a_failure_that_stays_without_the_known_cause_is_another_bug():
    def fault(case):
        return CRASH if from_sub_buffer(case) or any(op.size == 64 for op in copies(case)) else None

    blamed, rest = explained("copy s b size=8; copy a b size=64", cause_of("known", SUB_COPY, CRASH), fault)
    assert blamed == []
    assert [op.size for op in copies(rest)] == [64]


def test_a_like_symptom_without_the_known_cause_is_another_bug():
    blamed, rest = explained("copy a b size=64", cause_of("known", SUB_COPY, CRASH), lambda case: CRASH)
    assert (blamed, len(copies(rest))) == ([], 1)


def test_a_damaged_heap_is_put_down_to_known_wrong_data_and_a_steady_crash_is_not():
    known, damage = (
        cause_of("known", SUB_COPY, WRONG_DATA),
        crash_in("clFinish", message="free(): invalid size"),
    )
    for failure, blamed in ((damage, ["known"]), (CRASH, [])):
        fault = lambda case, failure=failure: failure if from_sub_buffer(case) else None  # noqa: E731
        assert explained("copy s b size=8", known, fault)[0] == blamed


def test_steering_leaves_out_no_more_than_the_bug_needs_and_not_for_ever():
    clock = fakes.Clock()
    steering = Steering(clock)
    steering.know([cause_of("known", SUB_COPY, CRASH)])
    assert not steering.allows(ops_of(SETTING + "copy s b size=8"))
    assert steering.allows(ops_of(SETTING + "copy b s size=8; copy a b size=8; read s"))
    clock.now += 3600
    steering.refresh()
    assert steering.allows(ops_of(SETTING + "copy s b size=8"))


def test_one_failing_launch_does_not_ban_the_others():
    def launch(kernel, options=""):
        return ops_of(f"a = buffer size=64; k = kernel {kernel}; set_args k a,1; launch k size=4 {options}")

    steering, failing = Steering(fakes.Clock()), launch("add", "offset=1")
    steering.suspects.note("wrong data", failing, failing[-1], 1)
    steering.refresh()
    assert not steering.allows(failing)
    assert steering.allows(launch("add")) and steering.allows(launch("digest", "offset=1"))


def test_a_failure_that_points_nowhere_leaves_out_what_all_its_sightings_have():
    first, second = (
        ops_of(f"a = buffer size=8; on_destroy a; {rest}")
        for rest in ("fill a pattern=0x01; retain a", "migrate a")
    )
    steering = Steering(fakes.Clock())

    def left_out(ops):
        steering.suspects.note("no callback", ops, None, 1)
        steering.refresh()
        return [op.keyword for op in (*first, *second) if not steering.allows([op])]

    assert left_out(first) == []
    assert left_out(second) == ["on_destroy"] * 2


def test_of_many_kinds_that_its_sightings_share_the_rarest_are_left_out():
    common = "a = buffer size=8; retain a; migrate a; s = sub_buffer a origin=0 size=8"
    steering, failing = Steering(fakes.Clock()), ops_of(f"{common}; on_destroy a")
    for lines in (common, common, "a = buffer size=8; retain a; migrate a"):
        steering.note_run(ops_of(lines))
    for _ in range(2):
        steering.suspects.note("no callback", failing, None, 1)
    steering.refresh()
    assert [op.keyword for op in failing if not steering.allows([op])] == ["sub_buffer", "on_destroy"]


def does_not_wait():
    return cause_of("known", "a = buffer size=1; complete_write a", WRONG_DATA, promise="complete_write")


def test_any_symptom_is_put_down_to_a_call_that_does_not_wait_but_another_bug_in_that_call_is_not():
    def unless_finished(case):
        return None if any(op.keyword == "finish" for op in case.ops) else CRASH

    def whenever_called(case):
        return CRASH if any(op.keyword == "complete_write" for op in case.ops) else None

    assert explained("complete_write a", does_not_wait(), unless_finished) == (["known"], None)
    blamed, rest = explained("complete_write a", does_not_wait(), whenever_called)
    assert (blamed, rest.ops) == ([], ops_of(SETTING + "complete_write a"))


def test_a_crash_that_does_not_come_again_is_put_down_to_such_a_call_only_if_its_worker_made_one():
    def blamed(earlier, again):
        history = [frames.encode(ops_of(SETTING + earlier))]
        case, run = case_of(SETTING + "copy a b"), lambda case: Outcome(again)
        return [each.id for each in explain(case, Outcome(CRASH), [does_not_wait()], LIMITS, run, history)[0]]

    assert blamed("complete_write a", None) == ["known"]
    assert blamed("complete_write a", CRASH) == blamed("write a", None) == []


def test_a_thread_that_dies_at_a_known_place_may_still_be_at_the_program_before():
    def dying_in(function, own_thread=True):
        return crash_in("", own_thread=own_thread, frames=(Frame("driver", 1, function, in_driver=True),))

    def is_blamed(failure, since=0, again=None):
        history = [frames.encode(ops_of(each)) for each in (SUB_COPY, *["a = buffer size=1"] * since)]
        known, case = cause_of("known", SUB_COPY, dying_in("release")), case_of(SETTING + "write a")
        return bool(explain(case, Outcome(failure), [known], LIMITS, lambda _: Outcome(again), history)[0])

    assert is_blamed(dying_in("release")) and is_blamed(dying_in("release"), since=7)
    assert not is_blamed(dying_in("release"), since=8)
    assert not is_blamed(dying_in("release"), again=dying_in("release"))
    assert not is_blamed(dying_in("elsewhere")) and not is_blamed(dying_in("release", own_thread=False))


def test_only_programs_that_ran_make_a_pattern_count_as_mostly_harmless():
    def pause_after(runs):
        clock, cause = fakes.Clock(), cause_of("known", SUB_COPY, CRASH)
        steering = Steering(clock)
        steering.know([cause])
        clock.now = start = 3600
        steering.refresh()
        for size in range(1, 9):
            ops = ops_of(SETTING + f"copy s b size={size}")
            assert steering.allows(ops)
            if size <= runs:
                steering.note_run(ops)
        steering.avoid(cause, 3)
        while not steering.allows(ops):
            clock.now += 10
            steering.refresh()
        return clock.now - start

    assert (pause_after(1), pause_after(8)) == (400, 50)


RECORDING = "a = buffer size=8; i = image size=2 type=IMAGE1D_BUFFER buffer=a; c = command_buffer; "


def dying_of(*programs):
    finding = fakes.finding_of("known", programs[0], CRASH)
    finding.patterns = [pattern_text(ops_of(each)) for each in programs]
    return Cause(finding, "fake", patterns_of(finding))


def test_a_death_of_two_commands_in_a_rare_setting_is_expected_of_any_and_may_be_a_hang():
    fill, copy = (
        RECORDING + each for each in ("fill_image i colour=0,0,0,0 queue=c", "image_to_buffer i a queue=c")
    )
    third, hang = ops_of(RECORDING + "image_from_buffer i a queue=c"), Failure(kind="hang", operation=3)
    assert not dying_of(fill).is_in(third) and not dying_of(fill).looks_like(hang)
    known = dying_of(fill, copy)
    assert known.is_in(third) and known.looks_like(hang)
    assert not known.is_in(ops_of(RECORDING + "image_from_buffer i a; fill a pattern=0x01 queue=c"))


def test_two_commands_that_die_on_a_sub_buffer_do_not_ban_sub_buffers():
    known = dying_of(SUB_COPY, SUB_COPY.replace("copy s b", "migrate s"))
    assert not known.is_in(ops_of(SETTING + "fill s pattern=0x01"))


def test_a_failure_of_two_commands_on_one_kind_of_object_suspects_every_command_on_it():
    steering = Steering(fakes.Clock())
    for last in ("fill s pattern=0x01", "migrate s"):
        failing = ops_of(SETTING + last)
        steering.suspects.note("hang", failing, failing[-1], 1)
    steering.refresh()
    assert not steering.allows(ops_of(SETTING + "copy s b size=8"))
    assert steering.allows(ops_of(SETTING + "copy a b size=8; migrate b"))


def test_only_known_damage_to_the_heap_accounts_for_a_crash_that_never_comes_again():
    needs = "a = buffer size=1; s = sub_buffer a origin=0 size=1; release s"
    overrun = cause_of("known", needs, crash_in("clFinish", message="free(): invalid pointer"))
    assert overrun.may_have_overrun(ops_of(SETTING + "migrate a; release s"), CRASH)
    assert not overrun.may_have_overrun(ops_of(SETTING + "migrate a"), CRASH)
    assert not cause_of("known", needs, CRASH).may_have_overrun(ops_of(SETTING + "release s"), CRASH)


def test_a_lock_that_is_stray_bytes_is_known_whichever_way_the_call_ends():
    def ending(above, function="clEnqueueCopyBuffer", **fields):
        frames = Frame("libc.so.6", 1, above), Frame("driver.so", len(above), in_driver=True)
        return crash_in(function, frames=frames, **fields)

    refused = ending("abort", message="PTHREAD ERROR in retain():31: Invalid argument (22)")
    known = cause_of("stray", SUB_COPY, refused)
    assert known.looks_like(ending("__pthread_mutex_lock_full", message="Assertion `e != ESRCH'"))
    assert known.looks_like(ending("pthread_mutex_lock", kind="hang"))
    assert not known.looks_like(ending("pthread_mutex_lock", "clFinish", kind="hang"))
    assert not known.looks_like(ending("pthread_cond_wait", kind="hang"))
    assert not known.looks_like(ending("__assert_fail", message="Assertion `size > 0'"))


def hang_with_thread(function, *names, running=False):
    stack = tuple(Frame("driver.so", offset, name, in_driver=True) for offset, name in enumerate(names))
    return Failure(kind="hang", operation=0, function=function, threads=(Thread(stack, running=running),))


def test_a_thread_that_an_earlier_program_left_stuck_explains_a_hang_that_does_not_come_again():
    stuck = ("wait", "destroy_group", "destroy_queue", "destroy_command", "execute", "work")
    known = cause_of("stuck", SUB_COPY, hang_with_thread("clFinish", *stuck))
    case, other = case_of("a = buffer size=8; write a"), case_of("marker")

    def blamed(hang, again=None):
        return [
            each.id for each in explain(case, Outcome(hang), [known], LIMITS, lambda _: Outcome(again))[0]
        ]

    hang = hang_with_thread("clEnqueueWriteBuffer", *stuck)
    assert signature(case.ops, hang) == signature(other.ops, hang)
    assert blamed(hang) == ["stuck"]
    assert blamed(hang, again=hang) == []
    assert blamed(hang_with_thread("clFinish", "lock", *stuck)) == []
    assert blamed(hang_with_thread("clFinish", *stuck, running=True)) == []


def test_a_thread_that_waits_for_work_joins_no_two_hangs():
    idle = hang_with_thread("clFinish", "wait", "next_command", "work")
    assert signature(ops_of("marker"), idle) != signature(ops_of("barrier"), idle)


def test_wrong_bytes_in_a_known_elaborate_scene_are_put_down_to_it_unless_they_come_again():
    scene = "m = map a; q1 = queue properties=PROFILING_ENABLE; unmap m queue=q1; retain s; release s; "
    known = cause_of("scene", f"{SETTING}{scene}fill a pattern=0x01 queue=q1", WRONG_DATA)

    def blamed(lines, again=None):
        case = case_of(SETTING + lines)
        found, _ = explain(case, Outcome(WRONG_DATA), [known], LIMITS, lambda _: Outcome(again))
        return [each.id for each in found]

    assert blamed(f"{scene}copy a b queue=q1") == ["scene"]
    assert blamed(f"{scene}copy a b queue=q1", again=WRONG_DATA) == []
    assert blamed("m = map a; unmap m; copy a b") == []


def test_a_crash_anywhere_may_be_damage_to_the_heap_if_the_program_has_its_pattern():
    known = cause_of(
        "overrun", "a = buffer size=8; migrate a", crash_in("clFinish", message="free(): invalid size")
    )
    assert known.may_have_overrun(ops_of("b = buffer size=64; write b; migrate b"), CRASH)
    assert not known.may_have_overrun(ops_of("b = buffer size=64; write b"), CRASH)
