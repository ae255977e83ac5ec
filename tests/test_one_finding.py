"""On a real driver: one bug gets one form and one finding, however it is first seen."""

import json
from contextlib import closing

import pytest
from fakes import EXTENSIONS, ops_of
from msgspec import structs
from test_properties import NEWEST

from clfuzz.campaign.settings import Folder
from clfuzz.commands.merge import merge_folders
from clfuzz.findings import faces
from clfuzz.findings.failure import Failure, Outcome
from clfuzz.findings.grouping import same_bug
from clfuzz.findings.pattern import Pattern, essence, for_any_event
from clfuzz.findings.specimen import Specimen
from clfuzz.findings.store import Store
from clfuzz.minimize import Minimized, minimize
from clfuzz.minimize.operations import with_data
from clfuzz.minimize.order import complexity
from clfuzz.program import text
from clfuzz.program.simulate import simulate
from clfuzz.triage import filing
from clfuzz.triage.precedents import Precedents
from clfuzz.triage.reduce import Reduced
from clfuzz.triage.sighting import sight
from clfuzz.triage.tracing import TracedRunner
from clfuzz.triage.trial import LOOP_SECONDS, Trial
from clfuzz.triage.work import see_through
from clfuzz.worker.protocol import SharedMemory

ON_SUB_BUFFER = (
    "a = buffer size=64; s = sub_buffer a origin=0 size=64; i = image size=4 type=IMAGE1D_BUFFER buffer=s"
)
BUFFER_IMAGE = "a = buffer size=64; i = image size=4 type=IMAGE1D_BUFFER buffer=a"
PITCHED = "i = image size=3,2 data=1 row_pitch=16; {}; migrate i flags=HOST; read_image i".format
OVERLAP = "a = buffer size=2; copy_rect a a region=1 target_origin=1"


def seen(triage, lines):
    case = simulate(ops_of(lines), triage.probed.limits)
    return case, triage.runner.run(case, 1)


def finding_for(triage, lines):
    return see_through(triage.process(sight(*seen(triage, lines)), (), 60)).finding


def test_a_call_s_newer_form_is_minimized_to_the_plain_one_and_is_known(triage, tmp_path, clfuzz):
    finding = finding_for(triage, f"{ON_SUB_BUFFER} modern=yes")
    assert finding.failure.function == "clCreateImage" and "modern" not in str(triage.store.program(finding))
    assert finding.state == "new" and finding.known_as.id == "wrong-error-image-be4f1c"
    assert "(known as wrong-error-image-be4f1c)" in clfuzz("list", "--out", tmp_path).stdout


def test_a_bug_seen_with_two_kinds_of_event_is_expected_with_any(triage):
    written = "a = buffer size=4; write a event=e; barrier legacy=yes wait=e"
    read = ops_of("i = image size=1 data=1; read_image i event=e; barrier legacy=yes wait=e")
    finding_for(triage, written)
    assert not triage.known.causes()[0].is_in(read)
    finding_for(triage, "u = user_event; complete u; barrier legacy=yes wait=u")
    (cause,) = triage.known.causes()
    assert cause.is_in(read) and not cause.is_in(ops_of("marker event=e; barrier wait=e"))


def test_an_event_s_source_that_shares_memory_with_the_rest_stays_in_the_pattern():
    waits = "a = buffer size=4; b = buffer size=4; {} event=e; copy a b wait=e".format
    known = [Pattern(ops_of(waits("write a")))]
    assert for_any_event(ops_of(waits("fill a pattern=0x01")), known) is None


def test_what_only_carries_the_bytes_makes_no_second_finding(triage):
    first = finding_for(triage, PITCHED("write_image i data=2"))
    second = finding_for(triage, PITCHED("fill_image i colour=0,0,0,0 region=1"))
    assert [finding.id for finding in triage.store.findings()] == [first.id] == [second.id]
    assert ["clEnqueueFillImage" in face.title for face in second.faces] == [True]


def test_a_leak_and_a_callback_that_never_runs_are_one_finding_and_each_is_steered_round_its_own_way(triage):
    finding_for(triage, f"{BUFFER_IMAGE}; on_destroy i")
    finding_for(triage, f"repeat 200 leaks=yes; {BUFFER_IMAGE}; end")
    assert len(triage.store.findings()) == 1
    assert [(cause.kind, cause.is_in(ops_of(BUFFER_IMAGE))) for cause in triage.known.causes()] == [
        ("wrong-state", False),
        ("leak", True),
    ]


def test_a_finding_that_was_saved_early_joins_the_one_that_explains_it(triage):
    kept = finding_for(triage, OVERLAP)
    case, outcome = seen(triage, "b = buffer size=9; migrate b; copy_rect b b region=2 target_origin=2")
    early = structs.replace(kept, id="early", minimized=False, failure=outcome.failure, patterns=[])
    triage.store.create(early, {"program.clp": text.show(case.ops)})
    runs = []
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(triage.runner, "on_run", runs.append)
        assert see_through(triage.minimize_again(early, case.ops, 60, may_join=True)).id == kept.id
    assert [finding.id for finding in triage.store.findings()] == [kept.id] and len(runs) == 2


def test_a_finding_that_is_not_minimized_takes_in_no_failure_of_another_kind(triage):
    template = finding_for(triage, OVERLAP)
    ops = ops_of("v = svm size=2; b = svm_buffer v; s = sub_buffer b origin=0 size=1; migrate b; migrate s")
    refused = structs.replace(template.failure, operation=4)
    hang = Failure(kind="hang", operation=3, function="clEnqueueMigrateMemObjects")
    assert same_bug(Specimen(ops, refused), Specimen(ops[:-1], hang))
    early = structs.replace(template, id="early", minimized=False, failure=refused, known_as=None)
    triage.store.create(early, {"program.clp": text.show(ops)})
    case = simulate(ops[:-1], triage.probed.limits)
    reduced = Reduced(Minimized(list(case.ops), finished=True), 5, 5)
    assert (
        filing.file(triage.store, triage.probed, sight(case, Outcome(hang)), reduced, hang, {}).news == "new"
    )


def test_a_finding_is_known_once_one_of_its_faces_is(triage):
    kept = finding_for(triage, OVERLAP)
    with triage.store.editing(kept.id) as finding:
        finding.known_as = None
    case, outcome = seen(triage, OVERLAP)
    reduced = Reduced(Minimized(list(case.ops), finished=True), 5, 5)
    filed = filing.file(triage.store, triage.probed, sight(case, outcome), reduced, outcome.failure, {})
    assert kept.known_as and (filed.finding.id, filed.finding.known_as) == (kept.id, kept.known_as)


def test_a_finding_that_a_later_sighting_makes_smaller_is_compared_with_the_others_again(triage):
    kept = finding_for(triage, OVERLAP)
    earlier = {kept.driver: structs.replace(kept.home, first_seen_s=-1)}
    twin = structs.replace(kept, id="twin", operations=3, drivers=earlier)
    triage.store.create(twin, {"program.clp": text.show(ops_of(f"{OVERLAP}; migrate a"))})
    case, outcome = seen(triage, OVERLAP)
    reduced = Reduced(Minimized(list(case.ops), finished=True), 5, 5)
    filed = filing.file(triage.store, triage.probed, sight(case, outcome), reduced, outcome.failure, {})
    assert (filed.finding.id, filed.former_id, filed.finding.home.count) == (kept.id, "twin", 3)
    assert [finding.id for finding in triage.store.findings()] == [kept.id]


def test_a_sighting_that_a_confirmed_bug_explains_gets_its_program_without_minimizing(triage, monkeypatch):
    triage.recognition.precedents, runs = Precedents(triage.probed), []
    case, outcome = seen(
        triage,
        "a = buffer size=999 data=1; b = buffer size=999; s = sub_buffer a origin=128 size=99; migrate a;"
        "copy_rect s b region=4,4 source_origin=3",
    )
    monkeypatch.setattr(triage.runner, "on_run", runs.append)
    finding = see_through(triage.process(sight(case, outcome), (), 60)).finding
    assert (finding.known_as.id, finding.operations, finding.minimized) == ("crash-copy-rect-3b70b5", 4, True)
    assert finding.reproduced == finding.runs == 3 and len(runs) < 8
    assert len(triage.store.findings()) == 1


def test_a_confirmed_bug_hides_no_other_in_the_same_program(triage):
    triage.recognition.precedents = Precedents(triage.probed)
    case, outcome = seen(triage, f"{ON_SUB_BUFFER}; {OVERLAP.replace('a ', 'c ')}")
    see_through(triage.process(sight(case, outcome), (), 60))
    known = {each.known_as.id for each in triage.store.findings()}
    assert known == {"wrong-error-image-be4f1c", "wrong-error-copy-rect-a91e9e"}


def test_a_loop_ends_with_the_first_callback_that_it_has_waited_for_in_vain(triage):
    _, outcome = seen(triage, f"repeat 200; {BUFFER_IMAGE}; on_destroy i; end")
    assert outcome.failure.round == 0 and not outcome.reached_end


def test_a_loop_that_passes_is_cut_short_once_its_failure_is_known_to_come_sooner(triage):
    failing, outcome = seen(triage, OVERLAP)
    trial = Trial(triage.runner, triage.probed.limits, failing.ops, outcome.failure)
    assert trial.loop_seconds is None and trial.once(failing) and trial.loop_seconds >= LOOP_SECONDS
    trial.loop_seconds = 0.01
    endless = trial.case(ops_of("a = buffer size=1; repeat 1000000; write a; end; read a"))
    assert trial.run_alone(endless).passed
    assert triage.runner.workers.shared.progress[SharedMemory.ROUND] < 999_000


def test_what_a_driver_does_after_a_program_has_ended_is_nobody_s_turn(triage):
    tracing, (case, _) = (
        TracedRunner(triage.runner, triage.probed.limits),
        seen(triage, PITCHED("write_image i")),
    )
    with closing(tracing), tracing.worker_for(case.ops):
        steps = {step for _ in range(5) for step in tracing.run(case).hits.values()}
    assert steps and 0 not in steps


def test_two_forms_of_a_bug_have_the_same_blocks_and_another_bug_has_others(triage):
    def blocks(lines):
        case, outcome = seen(triage, lines)
        return triage.blocks.own_code(Specimen(case.ops, outcome.failure)).blocks

    first, second = blocks(OVERLAP), blocks(OVERLAP.replace("target_origin", "source_origin"))
    assert len(first & second) >= 0.75 * len(first | second) > 0
    assert not first & blocks(ON_SUB_BUFFER.replace("64", "4").replace("size=4 type", "size=1 type"))


def test_a_finding_that_joins_another_keeps_its_id_and_its_count_also_through_merges(
    triage, tmp_path, clfuzz
):
    kept, duplicate = finding_for(triage, OVERLAP), finding_for(triage, ON_SUB_BUFFER)
    merge_folders([tmp_path], home := Folder(tmp_path / "home"), print)
    faces.join(triage.store, duplicate, kept.id)
    merge_folders([tmp_path], home, print)
    for out in (tmp_path, home.out):
        (finding,) = Store(out).findings()
        assert (finding.id, finding.home.count, [face.id for face in finding.faces]) == (
            kept.id,
            2,
            [duplicate.id],
        )
    assert (
        json.loads(clfuzz("show", duplicate.id, "--json", "--out", tmp_path).stdout)["title"]
        == duplicate.title
    )


@pytest.mark.parametrize(
    "lines",
    [
        "b = buffer size=9; a = buffer size=700; s = sub_buffer a origin=128 size=9; copy s b size=5",
        "a = buffer size=64 modern=yes; s = sub_buffer a origin=0 size=8; b = buffer size=64; c = command_buffer;"
        "copy s b size=8 queue=c; finalize c; enqueue c",
        "q1 = queue; a = buffer size=64; b = buffer size=64; s = sub_buffer a origin=0 size=8;"
        "copy_rect s b region=2,2 queue=q1 event=e; wait e",
    ],
)
def test_every_step_is_simpler_and_every_start_ends_in_one_form(lines):
    steps = []

    def copies_from_a_sub_buffer(case, loose):
        subs = [op.name for op in case.ops if op.keyword == "sub_buffer"]
        fails = any(op.keyword.startswith("copy") and op.source in subs for op in case.ops)
        steps.extend([complexity(case.ops)] * fails)
        return fails

    result = minimize(ops_of(lines), structs.replace(NEWEST, **EXTENSIONS), copies_from_a_sub_buffer, 60)
    assert steps == sorted(steps, reverse=True)
    assert text.show(result.ops).splitlines()[1:] == [
        "b1 = buffer size=1",
        "s1 = sub_buffer b1 origin=0 size=1",
        "b2 = buffer size=1",
        "copy s1 b2 size=1",
    ]


@pytest.mark.parametrize(
    ("needs_one", "expected"),
    [
        (
            False,
            "b1 = buffer size=1; s1 = sub_buffer b1 origin=0 size=1; b2 = buffer size=1; copy s1 b2 size=1",
        ),
        (True, "b1 = buffer size=2; s1 = sub_buffer b1 origin=0 size=2; copy s1 s1 target_offset=1 size=1"),
    ],
)
def test_a_copy_stays_within_one_object_only_if_its_bug_needs_that(needs_one, expected):
    def fails(case, loose):
        parts = {op.name for op in case.ops if op.keyword == "sub_buffer"}
        copies = (op for op in case.ops if op.keyword == "copy" and op.source in parts)
        return any(op.source == op.target or not needs_one for op in copies)

    start = ops_of("a = buffer size=64; s = sub_buffer a origin=0 size=32; copy s s target_offset=16 size=8")
    assert minimize(start, NEWEST, fails, 60).ops == ops_of(expected)


def test_two_programs_that_are_known_as_one_confirmed_bug_are_one_finding(triage):
    two = "a = buffer size=1; b = buffer size=1 data=1; native_copy b a size=1; read a"
    one = "a = buffer size=2 data=1; native_copy a a target_offset=1 size=1; read a"
    first, second = finding_for(triage, two), finding_for(triage, one)
    assert first.id == second.id and second.known_as.id == "wrong-data-native-copy-a9cc52"


def test_objects_that_must_agree_are_simplified_together():
    image = "image size=1 order=A channel=UNORM_INT8"
    ops = ops_of(f"i = {image}; j = {image}; copy_image i j")

    def copies_between_two(case, loose):
        return any(op.keyword == "copy_image" and op.source != op.target for op in case.ops)

    assert not any(op.traits() for op in minimize(ops, NEWEST, copies_between_two, 60).ops)


def test_a_line_that_stands_twice_in_a_loop_gives_way_to_more_rounds():
    ops = ops_of("repeat 50; a = buffer size=1; retain a; retain a; end")

    def retains_a_hundred_times(case, loose):
        return getattr(case.ops[0], "count", 1) * sum(op.keyword == "retain" for op in case.ops) >= 100

    least = minimize(ops, NEWEST, retains_a_hundred_times, 60).ops
    assert least == list(ops_of("repeat 100; b1 = buffer size=1; retain b1; end"))


def test_a_command_that_only_gives_its_event_becomes_a_marker():
    ops = ops_of("a = buffer size=8 flags=HOST_NO_ACCESS; migrate a event=e; migrate a wait=e")

    def migrates_after_a_command(case, loose):
        return case.ops[0] == ops[0].but(name="b1") and any(
            op.keyword == "migrate" and op.wait for op in case.ops
        )

    keywords = [op.keyword for op in minimize(ops, NEWEST, migrates_after_a_command, 60).ops]
    assert sorted(keywords) == ["buffer", "marker", "migrate"]


def test_wrong_bytes_from_another_queue_are_read_there_and_the_read_is_no_part_of_the_pattern():
    ops = ops_of(
        "a = buffer size=8 data=1; b = buffer size=8; r = queue properties=PROFILING_ENABLE; "
        "fill a pattern=0x01 queue=r; copy a b queue=r; read b queue=r"
    )

    def fills_there_and_looks(case, loose):
        is_profiling = any(op.keyword == "queue" and op.properties for op in case.ops)
        fills = [op for op in case.ops if op.keyword == "fill" and op.queue != "q"]
        reads = [op for op in case.ops[-1:] if op.keyword == "read"]
        carried = {(op.source, op.target) for op in case.ops if op.keyword == "copy"}
        pairs = ((fill.buffer, read.buffer) for fill in fills for read in reads)
        return is_profiling and any(first == second or (first, second) in carried for first, second in pairs)

    least = minimize(ops, NEWEST, fills_there_and_looks, 60).ops
    assert sorted(op.keyword for op in least) == ["buffer", "fill", "queue", "read"]
    assert Pattern(essence(least, any_kernel=True)).matches(ops[:-1])


def test_wrong_bytes_are_read_directly_also_while_their_writer_is_held_back():
    ops = ops_of(
        "a = buffer size=8 data=1; b = buffer size=8; u = user_event; "
        "fill a pattern=0x01 wait=u; copy a b; read b blocking=no"
    )

    def looks_at_a_held_fill(case, loose):
        fills, last = [op for op in case.ops if op.keyword == "fill" and op.wait], case.ops[-1]
        carried = {(op.source, op.target) for op in case.ops if op.keyword == "copy"}
        is_held = any(op.keyword == "user_event" for op in case.ops) and last.keyword == "read"
        return is_held and any(
            op.buffer == last.buffer or (op.buffer, last.buffer) in carried for op in fills
        )

    least = minimize(ops, NEWEST, looks_at_a_held_fill, 60).ops
    assert sorted(op.keyword for op in least) == ["buffer", "fill", "read", "user_event"]


def test_contents_that_objects_are_given_differ_from_all_that_is_written():
    filled = with_data(ops_of("a = buffer size=1; b = buffer size=1; write a data=1; write b data=2"))
    assert len({op.data for op in filled}) == 4


def test_a_refused_link_has_one_form_whichever_option_and_way_it_was_seen_with():
    def is_refused(case, loose):
        return any(op.keyword == "program" and "math" in op.link_options for op in case.ops)

    starts = (
        'via=library link_options="-cl-fast-relaxed-math"',
        'via=link link_options="-cl-finite-math-only"',
    )
    (least,) = {
        tuple(minimize(ops_of(f"p = program add {each}"), NEWEST, is_refused, 60).ops) for each in starts
    }
    assert (least[0].via, least[0].link_options) == ("link", "-cl-unsafe-math-optimizations")
