"""The bank of faults in benchmarks/bank."""

import itertools
import json
import re
import shutil
import subprocess
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest
from fakes import ops_of

from benchmarks.bank import faults, wrapper
from benchmarks.bank.conditions import Condition
from benchmarks.bank.functions import FUNCTIONS
from clfuzz.findings.failure import Failure
from clfuzz.findings.specimen import Specimen
from clfuzz.findings.store import Store
from clfuzz.generate import frames
from clfuzz.program.simulate import simulate
from clfuzz.runner.runner import Runner
from clfuzz.runner.target import Options
from clfuzz.targets import discovery, probes
from clfuzz.triage.blocks import BlockFinder
from clfuzz.triage.confirm import confirm
from clfuzz.triage.overtaking import without_the_race
from clfuzz.triage.pipeline import Triage
from clfuzz.triage.sighting import sight
from clfuzz.triage.trial import Trial
from clfuzz.triage.work import see_through

OVER = "pocl-3.1"
START = "clfuzz 1\na = buffer size=64 data=1\n"
# For each effect: a function, a condition, and lines that meet it.
CASES = {
    faults.CRASH: ("clEnqueueFillBuffer", "call->offset >= 8", "fill a pattern=0x01 offset=8"),
    faults.HANG: ("clRetainMemObject", "call->memory->size == 64", "retain a"),
    faults.WRONG_BYTE: ("clEnqueueWriteBuffer", "call->blocking", "write a data=2\nread a"),
    faults.WRONG_ERROR: ("clCreateSubBuffer", "call->size < 16", "s = sub_buffer a origin=0 size=8"),
    faults.DROPPED_DEPENDENCY: (
        "clEnqueueCopyBuffer",
        "call->waits_for_user",
        "b = buffer size=64 data=3\nr = queue\nu = user_event\ncopy a b wait=u queue=r event=e flush=yes\n"
        + "read a\n" * 100  # time for the copy to start
        + "status e\ncomplete u\nfinish r",
    ),
    faults.LEAK: (
        "clEnqueueReadBufferRect",
        "call->region[0] == 4",
        "repeat 400 leaks=yes\nread_rect a region=4\nend",
    ),
}
SYMPTOMS = {
    faults.CRASH: "SIGSEGV in bank_fault_0",
    faults.HANG: "hang in clRetainMemObject",
    faults.WRONG_BYTE: "wrong data",
    faults.WRONG_ERROR: "CL_INVALID_PROPERTY",
    faults.DROPPED_DEPENDENCY: "state|status",
    faults.LEAK: "leak",
}
BY_NAME = {function.name: function for function in FUNCTIONS}
FAULTS = [
    faults.Fault(number, BY_NAME[name], (Condition(code, code),), effect)
    for number, (effect, (name, code, _)) in enumerate(CASES.items())
]


@pytest.fixture(scope="module")
def build(tmp_path_factory, driver):
    if not (shutil.which("cc") and Path("/usr/include/CL/cl.h").exists()):
        pytest.skip("needs cc and the OpenCL headers")
    driver(OVER)
    return lambda bank: wrapper.build(bank, tmp_path_factory.mktemp("bank"))


@pytest.fixture(scope="module")
def one_of_each(build):
    return build(FAULTS)


def test_a_seed_gives_the_same_faults():
    assert faults.draw(1, 50) == faults.draw(1, 100)[:50]
    assert faults.draw(1, 50) != faults.draw(2, 50)


def test_faults_are_spread_and_consistent():
    bank = faults.draw(1, 1000)
    assert Counter(len(fault.conditions) for fault in bank) == dict.fromkeys(range(1, 6), 200)
    assert {fault.function for fault in bank} == set(FUNCTIONS)
    assert {fault.effect for fault in bank} == set(faults.EFFECTS)
    for fault in bank:
        assert all(a.goes_with(b) for a, b in itertools.permutations(fault.conditions, 2))
        assert fault.effect is not faults.WRONG_BYTE or fault.function.moves_data
        if fault.effect is faults.DROPPED_DEPENDENCY:
            assert any("waits" in condition.groups for condition in fault.conditions)


@pytest.mark.skipif(not shutil.which("objdump"), reason="needs objdump")
def test_each_condition_is_one_branch(build):
    bank = [replace(fault, effect=faults.CRASH) for fault in faults.draw(1, 300)]
    listing = subprocess.check_output(["objdump", "-d", build(bank).library], text=True)
    bodies = dict(re.findall(r"<(bank_fault_\d+)>:\n(.*?)\n\n", listing, re.DOTALL))
    for fault in bank:
        branches = re.findall(r"\tj(?!mp)\w+ ", bodies[fault.symbol])
        assert len(branches) == len(fault.conditions) + 1, fault  # one more asks whether effects are on


def test_counting_counts_and_changes_nothing(clfuzz, one_of_each, tmp_path):
    met = [fault for fault in FAULTS if fault.effect is not faults.WRONG_ERROR]
    lines = [CASES[fault.effect][2] for fault in met]
    program = tmp_path / "program.clp"
    program.write_text(START + "\n".join([*lines, "s = sub_buffer a origin=0 size=16"]))
    hits = one_of_each.new_hits(tmp_path / "hits")
    ran = clfuzz("run", program, *one_of_each.target(OVER, hits, effects=False), "--out", tmp_path)
    assert ran.returncode == 0, ran.stdout + ran.stderr
    assert set(hits.times()) == {fault.number for fault in met}


@pytest.mark.parametrize("waiting", ["finish", "read a", "m = map a"])
def test_a_thread_that_waits_in_the_driver_holds_no_other_up(one_of_each, tmp_path, waiting):
    held = "a = buffer size=64 data=1; u = user_event; v = user_event; marker wait=v"
    ops = ops_of(f"{held}; thread; complete u; complete v; thread; {waiting}")
    variables = one_of_each.variables(OVER, one_of_each.new_hits(tmp_path / "hits"), effects=False)
    with Runner(
        discovery.resolve(str(one_of_each.library), None, list(variables.items())), Options()
    ) as runner:
        case = simulate(ops, runner.limits())
        assert all(runner.run(case).passed for _ in range(20))


def test_each_effect_is_seen(clfuzz, one_of_each, tmp_path):
    target = one_of_each.target(OVER, one_of_each.new_hits(tmp_path / "hits"), effects=True)
    (tmp_path / "crashes").touch()  # with nowhere to save a finding, no reports are made

    def run(fault):
        program = tmp_path / f"{fault.number}.clp"
        program.write_text(START + CASES[fault.effect][2])
        return clfuzz("run", program, *target, "--timeout", "1s", "--json", "--out", tmp_path)

    with ThreadPoolExecutor(3) as pool:  # the hang takes as long as the rest, but sleeps
        for fault, ran in zip(FAULTS, pool.map(run, FAULTS), strict=True):
            assert ran.returncode == 1, ran.stdout + ran.stderr
            assert re.search(SYMPTOMS[fault.effect], json.loads(ran.stdout)["message"])


def planted_target(build, folder, *planted):
    """Each is a function, a condition and an effect."""
    built = build(
        [
            faults.Fault(n, BY_NAME[name], (Condition(code, code),), effect)
            for n, (name, code, effect) in enumerate(planted)
        ]
    )
    variables = built.variables(OVER, built.new_hits(folder / "hits"), effects=True)
    return discovery.resolve(str(built.library), None, list(variables.items()))


def test_a_call_that_ignores_its_wait_list_is_one_finding_whatever_shows_it(build, tmp_path):
    dropping = (
        (name, "call->count", faults.DROPPED_DEPENDENCY)
        for name in ("clEnqueueSVMMemcpy", "clEnqueueSVMMemFill")
    )
    target = planted_target(build, tmp_path, *dropping)
    start = "v = svm size=8; svm_write v; r = queue; u = user_event; {} queue=r wait=u event=e; "
    shown = [
        start.format("svm_write v data=2 blocking=no") + "status e",
        start.format("svm_read v blocking=no") + "marker queue=r event=f; status f",
        start.format("svm_fill v pattern=0x01 size=8") + "status e",
    ]
    with Runner(target, Options()) as runner:
        probed = probes.ProbedTarget(target, Options(), probes.profile(runner))
        triage, found = Triage(Store(tmp_path, print), runner, probed), []
        for lines in shown:
            head, _, last = lines.rpartition("; ")
            # Each status after another call waits a little, which gives the command time to start.
            case = simulate(ops_of(f"{head}; " + f"finish; {last}; " * 50 + "complete u"), probed.limits)
            found.append(see_through(triage.process(sight(case, runner.run(case)), (), 60)).finding)
        triage.blocks.close()
    assert [each.overtaker for each in found] == [*["clEnqueueSVMMemcpy"] * 2, "clEnqueueSVMMemFill"]
    assert found[0].id == found[1].id != found[2].id


def test_a_known_bug_that_is_seen_again_after_a_history_is_minimized_into_its_finding(build, tmp_path):
    target = planted_target(
        build, tmp_path, ("clEnqueueFillBuffer", "history.made_out_of_order_queue", faults.WRONG_BYTE)
    )
    arming = "r = queue properties=OUT_OF_ORDER_EXEC_MODE_ENABLE; c = buffer size=8; write c queue=r"
    filling = "a = buffer size=8 data=1; fill a pattern=0x01; read a"
    with Runner(target, Options()) as runner:
        probed = probes.ProbedTarget(target, Options(), probes.profile(runner, user_events=False))
        triage, found = Triage(Store(tmp_path, print), runner, probed), []
        for earlier, lines in (("flush", f"{arming}; {filling}"), (arming, filling)):
            runner.restart()
            assert runner.run(simulate(ops_of(earlier), probed.limits)).passed
            case = simulate(ops_of(lines), probed.limits)
            work = triage.process(sight(case, runner.run(case)), [frames.encode(ops_of(earlier))], 60)
            found.append(see_through(work).finding.id)
        triage.blocks.close()
    assert found[0] == found[1]


def test_a_count_of_calls_becomes_a_loop_that_is_not_much_longer_than_it_needs(build, tmp_path):
    target = planted_target(
        build,
        tmp_path,
        ("clEnqueueFillBuffer", "history.calls[CALL_clEnqueueWriteBuffer] >= 70", faults.CRASH),
    )
    earlier = [frames.encode(ops_of("a = buffer size=8; write a"))] * 100
    with Runner(target, Options()) as runner:
        limits = runner.limits()
        case = simulate(ops_of("a = buffer size=8; fill a pattern=0x01"), limits)
        assert runner.run(simulate(ops_of("repeat 70; b = buffer size=8; write b; end"), limits)).passed
        failure = runner.run(case).failure
        found = see_through(confirm(Trial(runner, limits, case.ops, failure), case.ops, earlier))
    assert 70 <= found[0].count <= 100


@pytest.mark.parametrize("other_calls", [0, 20])
def test_a_leak_that_needs_an_earlier_program_takes_that_into_its_loop(build, tmp_path, other_calls):
    target = planted_target(
        build, tmp_path, ("clEnqueueFillBuffer", "history.released_sub_buffer", faults.LEAK)
    )
    arming = "a = buffer size=64; s = sub_buffer a origin=0 size=8; release s"
    earlier = [ops_of(lines) for lines in ("finish", arming, "a = buffer size=8; write a", "flush")]
    with Runner(target, Options()) as runner:
        probed = probes.ProbedTarget(target, Options(), probes.profile(runner))
        body = "a = buffer size=8; " + "write a; " * other_calls + "fill a pattern=0x01"
        check = simulate(ops_of(f"repeat 200 leaks=yes; {body}; end"), probed.limits)
        assert all(
            runner.run(case).passed for case in (check, *(simulate(ops, probed.limits) for ops in earlier))
        )
        sighting = sight(check, runner.run(check))
        store = Store(tmp_path, print)
        filed = see_through(
            Triage(store, runner, probed).process(sighting, list(map(frames.encode, earlier)), 60)
        )
    assert filed.finding.kind == "leak" and filed.finding.reproduced == filed.finding.runs
    assert {"sub_buffer", "fill"} <= set(filed.finding.identity.keywords) <= {"sub_buffer", "fill", "release"}


def test_a_read_that_goes_wrong_is_one_finding_whatever_leads_up_to_it_and_another_such_read_is_another(
    build, tmp_path
):
    conditions = ("call->queue->uses >= 6", "call->memory->flags & CL_MEM_HOST_READ_ONLY")
    target = planted_target(
        build, tmp_path, *(("clEnqueueReadBuffer", each, faults.WRONG_BYTE) for each in conditions)
    )
    shown = [
        "b = buffer size=8; i = image size=2 data=1; " + "image_to_buffer i b; " * 6 + "read b",
        "b = buffer size=8; " + "fill b pattern=0x01; " * 6 + "read b",
        "b = buffer size=8 data=1; " + "migrate b; barrier; " * 3 + "read b",
        "b = buffer size=8 flags=HOST_READ_ONLY; fill b pattern=0x01; read b",
    ]
    with Runner(target, Options()) as runner:
        probed = probes.ProbedTarget(target, Options(), probes.profile(runner, user_events=False))
        triage, found = Triage(Store(tmp_path, print), runner, probed), []
        for lines in shown:
            case = simulate(ops_of(lines), probed.limits)
            found.append(see_through(triage.process(sight(case, runner.run(case)), (), 60)).finding)
        triage.blocks.close()
    assert found[0].id == found[1].id == found[2].id != found[3].id
    assert found[0].identity.keywords == ("marker",)


def test_a_race_that_an_ignored_wait_list_loses_becomes_a_program_that_fails_every_time(build, tmp_path):
    dropping = ("clEnqueueReadBuffer", "call->waits_for_other_queue", faults.DROPPED_DEPENDENCY)
    target = planted_target(build, tmp_path, dropping)
    race = "repeat 9; a = buffer size=9; r = queue; write a queue=r event=e; {} wait=e; end".format
    with Runner(target, Options()) as runner:
        limits, failure = runner.limits(), Failure(kind="wrong-data", operation=4)
        dropped, heeded = (
            see_through(
                without_the_race(
                    Trial(runner, limits, ops, failure),
                    ops,
                    is_confirmed=False,
                )
            )
            for ops in (ops_of(race(last)) for last in ("read a", "fill a pattern=0x01"))
        )
    assert Specimen(dropped[0].ops, dropped[1].failure).starts_early and heeded is None


def test_a_failure_that_the_beginning_of_a_known_bug_brings_about_is_counted_as_that_bug(build, tmp_path):
    target = planted_target(
        build, tmp_path, ("clEnqueueFillBuffer", "history.released_sub_buffer", faults.WRONG_ERROR)
    )
    arming = "a = buffer size=64; s = sub_buffer a origin=0 size=8; release s"
    filling = "b = buffer size=8; fill b pattern=0x01"
    with Runner(target, Options()) as runner:
        probed = probes.ProbedTarget(target, Options(), probes.profile(runner, user_events=False))
        triage, runs = Triage(Store(tmp_path, print), runner, probed), []
        whole, first, second = (
            simulate(ops_of(lines), probed.limits) for lines in (f"{arming}; {filling}", arming, filling)
        )
        known = see_through(triage.process(sight(whole, runner.run(whole)), (), 60)).finding
        assert runner.run(first).passed
        sighting, runner.on_run = sight(second, runner.run(second)), runs.append
        again = see_through(triage.process(sighting, [frames.encode(first.ops)], 60)).finding
        triage.blocks.close()
    assert (again.id, again.home.count) == (known.id, 2) and len(runs) <= 5


def test_two_leaks_of_one_call_are_two_findings(build, tmp_path):
    conditions = ("call->queue->is_further", "call->memory->uses")
    target = planted_target(
        build, tmp_path, *(("clEnqueueMigrateMemObjects", each, faults.LEAK) for each in conditions)
    )
    with Runner(target, Options()) as runner:
        probed = probes.ProbedTarget(target, Options(), probes.profile(runner, user_events=False))
        triage = Triage(Store(tmp_path, print), runner, probed)
        for lines in ("r = queue; migrate b queue=r", "write b; migrate b"):
            case = simulate(ops_of(f"repeat 200 leaks=yes; b = buffer size=8; {lines}; end"), probed.limits)
            see_through(triage.process(sight(case, runner.run(case)), (), 60))
        triage.blocks.close()
    assert len(triage.store.findings()) == 2


def test_a_write_that_goes_wrong_takes_one_turn_whatever_shows_it_and_another_write_s_differs(
    build, tmp_path
):
    target = planted_target(
        build,
        tmp_path,
        ("clEnqueueWriteBuffer", "call->queue->uses >= 2", faults.WRONG_BYTE),
        ("clEnqueueFillBuffer", "call->queue->uses >= 2", faults.WRONG_BYTE),
    )
    start = "marker; marker; b = buffer size=4; "
    shown = [
        "write b size=1; read b",
        "i = image size=1 type=IMAGE1D_BUFFER buffer=b; write b size=1; read_image i",
        "fill b pattern=0x01 size=1; read b",
    ]
    with Runner(target, Options()) as runner, closing(BlockFinder(runner, runner.limits())) as finder:
        cases = [simulate(ops_of(start + lines), runner.limits()) for lines in shown]
        plain, through_image, filled = (
            finder.own_code(Specimen(case.ops, runner.run(case).failure)) for case in cases
        )
    assert plain.meets(through_image) and not plain.meets(filled)
