"""Each kind of planted fault is found by a campaign with no seed programs, and shrinks to its exact minimum."""

import json
import re

import pytest
from test_campaign_support import Campaign, findings_in

from clfuzz.program import text

SEED = 5
NOT_RETAINING = "write,copy,fill,migrate,sub_buffer,release,flush,finish"


def with_program(out, finding):
    program = (out / "crashes" / finding["id"] / "program.clp").read_text()
    lines = [line.strip() for line in program.splitlines()[1:]]
    return finding | {"lines": lines, "ops": {op.keyword: op for op in text.parse(program).ops}}


@pytest.fixture
def hunt_among_others(planted, tmp_path):
    """Where the driver underneath has faults of its own: runs until there is a finding for each of `titles`."""

    def run(faults, titles, *args):
        driver, out = planted(faults, seed=SEED), tmp_path / "out"
        with Campaign(out, *driver.args, "--no-seeds", "--jobs", "1", "--seed", "1", *args) as campaign:
            campaign.wait_for(lambda: all(title in campaign.stderr for title in titles), "the findings")
            assert campaign.stop() == 0
        found = (next(f for f in findings_in(out) if title in f["title"]) for title in titles)
        return (*(with_program(out, finding) for finding in found), driver)

    return run


@pytest.fixture
def hunt(clfuzz, planted, tmp_path, tmp_path_factory):
    """Runs a campaign until `count` findings are saved. Gives them, each with its program's lines, and the driver."""

    def run(faults, *args, count=1, over="pocl-3.0", symptoms=1):
        driver = planted(faults, seed=SEED, over=over)
        flags = ("--no-seeds", "--jobs", "1", "--seed", "1", "--time", "600s", "--stop-after", str(count))
        # With no other driver in sight, none is started to compare with.
        alone = dict.fromkeys(("XDG_DATA_HOME", "OCL_ICD_VENDORS"), tmp_path_factory.mktemp("empty"))
        done = clfuzz("fuzz", *driver.args, *flags, *args, "--out", tmp_path, timeout=900, env=alone)
        assert done.returncode == 0, done.stderr
        # One that is still being minimized has not been compared with the others.
        findings = [each for each in findings_in(tmp_path) if each["reproduced"] and each["minimized"]]
        assert count <= len(findings) <= count * symptoms, done.stderr
        findings = [with_program(tmp_path, finding) for finding in findings[:count]]
        return (*sorted(findings, key=lambda finding: finding["kind"]), driver)

    return run


def test_two_faults_at_once_give_two_findings_each_at_its_minimum(hunt):
    crash, wrong, driver = hunt("crash,wrong-data", "--only", "buffers", count=2)
    at = driver.trigger("crash")
    assert crash["lines"] == [f"b1 = buffer size={at + 1}", f"fill b1 pattern=0x01 offset={at} size=1"]
    assert crash["title"] == "clEnqueueFillBuffer with an offset segfaults in fault_crash"
    at = driver.trigger("wrong-data")
    assert wrong["lines"] == [f"b1 = buffer size={at + 1}", f"write b1 offset={at} size=1", "read b1"]
    assert wrong["title"] == "clEnqueueWriteBuffer with an offset gives wrong data"
    for finding in (crash, wrong):
        assert finding["reproduced"] == finding["runs"]
        assert finding["native"]["failed"] == finding["native"]["runs"] > 0


def test_a_hang_shrinks_to_the_least_size(hunt):
    finding, driver = hunt("hang", "--only", "buffers", "--timeout", "1s")
    assert finding["kind"] == "hang"
    assert set(finding["ops"]) == {"buffer", "copy"}
    assert (finding["ops"]["copy"].size or finding["ops"]["buffer"].size) == driver.trigger("hang")
    assert finding["failure"]["function"] == "clEnqueueCopyBuffer"


def test_a_wrong_error_shrinks_to_two_operations(hunt):
    finding, driver = hunt("wrong-error", "--only", "buffers")
    size = driver.trigger("wrong-error")
    assert finding["lines"] == [f"b1 = buffer size={size}", f"s1 = sub_buffer b1 origin=0 size={size}"]
    assert finding["title"] == "clCreateSubBuffer fails with CL_INVALID_VALUE"


def test_a_one_in_ten_fault_is_repeated_until_it_is_dependable(hunt):
    finding, _ = hunt("flaky", "--only", "buffers")
    assert finding["lines"][1:] == ["b1 = buffer size=1", "migrate b1", "end"]
    assert finding["ops"]["repeat"].count >= 100
    assert finding["reproduced"] == finding["runs"]


def test_a_fault_after_thousands_of_calls_gets_the_exact_count(hunt):
    finding, driver = hunt("late", "--only", "buffers", "--skip", NOT_RETAINING, "--coverage", "off")
    assert finding["lines"] == [f"repeat {driver.trigger('late')}", "b1 = buffer size=1", "retain b1", "end"]


def test_a_fault_that_needs_an_earlier_program_is_joined_with_it(hunt):
    finding, driver = hunt("history", "--only", "rect", over="intel")
    assert set(finding["ops"]) == {"buffer", "write_rect", "copy_rect"}
    assert finding["ops"]["write_rect"].region == (1, 1, driver.trigger("history"))


def test_a_failing_window_of_sizes_is_reported_with_both_edges(hunt):
    finding, driver = hunt("size-window", "--only", "large")
    low = driver.trigger("size-window")
    assert finding["size_range"] == pytest.approx([low, low + low // 4], rel=0.001)


def test_a_released_sub_buffer_that_scrambles_its_parent_needs_the_kernel(hunt):
    finding, _ = hunt("sub-release", "--only", "buffers,kernels", "--skip", "native_copy")  # PoCL's own bugs
    assert {"launch", "sub_buffer", "release"} <= set(finding["ops"])
    assert finding["ops"]["sub_buffer"].size == 1
    assert finding["operations"] <= 8


def test_a_sub_buffer_that_only_looks_goes_although_its_parent_blames_the_kernel(clfuzz, planted, tmp_path):
    lines = (
        "clfuzz 1; b = buffer size=256 data=1; view = sub_buffer b origin=128 size=64; "
        "s = sub_buffer b origin=0 size=200; k = kernel add; set_args k b,0; launch k; release s; read view"
    )
    (tmp_path / "seen.clp").write_text(lines.replace("; ", "\n"))
    clfuzz("run", tmp_path / "seen.clp", *planted("sub-release").args, "--out", tmp_path)
    (finding,) = (with_program(tmp_path, each) for each in findings_in(tmp_path))
    assert [line for line in finding["lines"] if "sub_buffer" in line] == [
        "s1 = sub_buffer b1 origin=0 size=1"
    ]


def test_an_offset_fault_shrinks_to_the_least_offset(hunt):
    finding, driver = hunt("offset", "--only", "geometry", over="intel")
    dimension = driver.trigger("offset-dimension")
    assert finding["ops"]["launch"].offset == (*[0] * dimension, driver.trigger("offset"))
    assert finding["ops"]["launch"].size == (1,) * (dimension + 1)


def test_an_ignored_wait_list_is_found(hunt):
    finding, _ = hunt(
        "ordering", "--only", "buffers,ordering", "--skip", "barrier", symptoms=3
    )  # PoCL's own bug
    # It shows behind a user event or as a race, and each has a minimum of its own.
    assert any(line.startswith("fill") and "wait=" in line for line in finding["lines"])
    assert {"queue", "user_event"} & set(finding["ops"])
    assert finding["reproduced"] > 0


def test_an_image_fault_shrinks_to_the_least_origin(hunt):
    finding, driver = hunt("image", "--only", "images", "--skip", "kernels,copy_image", over="intel")
    row = driver.trigger("image")
    # The image needs first contents only if the wrong byte is the one that should have stayed.
    lines = [re.sub(r" data=\d", "", line) for line in finding["lines"]]
    assert lines == [f"i1 = image size=1,{row + 1}", f"write_image i1 origin=0,{row}", "read_image i1"]


@pytest.mark.parametrize("look", ["read b", "read b offset=768 size=512 blocking=no", "read_image i"])
def test_an_image_leaves_the_buffer_that_only_shows_its_bytes(look, clfuzz, planted, tmp_path):
    driver = planted("image", seed=SEED, over="intel")
    row = driver.trigger("image")
    lines = (
        f"clfuzz 1; b = buffer size=2048 data=1; i = image size=1,8 row_pitch=256 buffer=b; "
        f"write_image i origin=0,{row} data=2; {look}"
    )
    (tmp_path / "seen.clp").write_text(lines.replace("; ", "\n"))
    clfuzz("run", tmp_path / "seen.clp", *driver.args, "--out", tmp_path)
    (finding,) = (with_program(tmp_path, each) for each in findings_in(tmp_path))
    assert list(finding["ops"]) == ["image", "write_image", "read_image"]


def test_an_svm_fault_shrinks_to_the_least_size(hunt):
    finding, driver = hunt("svm", "--only", "svm", "--skip", "svm_queued_free")
    assert finding["ops"]["svm_fill"].size == driver.trigger("svm")
    assert finding["operations"] == 3


def test_a_wrong_answer_and_a_double_callback_are_found(hunt_among_others):
    titles = ("CL_MEM_OFFSET", "callback runs more than once")
    answer, callback, driver = hunt_among_others("info,callback", titles, "--only", "buffers,state")
    assert answer["ops"]["sub_buffer"].origin == -(-driver.trigger("info") // 128) * 128
    assert answer["lines"][-1] == "query s1 MEM_OFFSET"
    assert callback["lines"] == ["b1 = buffer size=1", "s1 = sub_buffer b1 origin=0 size=1", "on_destroy s1"]
    assert callback["failure"]["difference"]["actual"] == "02"


def test_a_leak_is_traced_to_its_operation(hunt):
    finding, _ = hunt("leak", "--only", "rect,leaks", "--skip", "copy_rect")
    assert finding["title"] == "clEnqueueReadBufferRect leaks memory"
    assert finding["lines"][1:] == ["b1 = buffer size=1", "read_rect b1 region=1", "end"]


def test_a_silent_overrun_of_the_heap_shows_under_the_checker(hunt, tmp_path):
    finding, _ = hunt("heap", "--only", "buffers", "--heap-check")
    assert len(finding["ops"]["fill"].pattern) == 16
    assert finding["operations"] == 2
    assert "fault_heap" in finding["title"]
    assert "-fsanitize=address" in (tmp_path / "crashes" / finding["id"] / "repro.c").read_text()


def test_an_invalid_call_that_is_let_through_is_found(hunt_among_others):
    flags = ("--only", "buffers,invalid", "--invalid-calls", "--skip", "short_query")
    finding, _ = hunt_among_others("invalid", ["clEnqueueReadBuffer gives CL_SUCCESS"], *flags)
    assert finding["lines"] == ["b1 = buffer size=1", "invalid read_wraps b1"]


def test_legally_deferred_allocation_failures_are_no_finding(clfuzz, planted, tmp_path):
    driver = planted("deferred-allocation", seed=SEED, over="intel")
    with Campaign(tmp_path, *driver.args, "--only", "large", "--skip", "kernels", "--no-seeds") as campaign:
        published = tmp_path / "corpus/campaign/status.json"
        campaign.wait_for(
            lambda: published.exists() and json.loads(published.read_text())["inconclusive"], "a refusal"
        )
        assert campaign.stop() == 0
    status = json.loads(clfuzz("status", "--json", "--out", tmp_path).stdout)
    assert status["inconclusive"] > 0
    assert status["findings"] == status["awaiting_triage"] == 0


def test_a_race_between_threads_shrinks_to_two_calls(hunt):
    skipped = "write,copy,fill,migrate,retain,release,flush,finish"
    finding, _ = hunt("slow-overlap", "--only", "buffers,threads", "--skip", f"{skipped},cold_start")
    assert (
        {"thread", "sub_buffer"}
        <= set(finding["ops"])
        <= {"repeat", "end", "join", "thread", "buffer", "sub_buffer"}
    )
