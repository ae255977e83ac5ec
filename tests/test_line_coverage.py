"""Coverage by line, of a whole driver and of a patch, and a search that is aimed at one."""

import json
import shutil
import subprocess
from pathlib import Path

import planted as planted_icd
import pytest
from msgspec import structs
from test_campaign_support import Campaign, status_in

from benchmarks import gcov
from clfuzz.coverage.blocks import Elf, find_blocks
from clfuzz.coverage.goals import Aim, approaches, find_goals
from clfuzz.coverage.lines import as_ranges, line_coverage
from clfuzz.coverage.patches import BadPatch, Change, files_changed, read_patch
from clfuzz.program import text
from clfuzz.program.simulate import simulate
from clfuzz.runner.runner import Runner
from clfuzz.runner.target import Options

FAULTS = Path(__file__).parent / "planted/faults.c"
QUICK = ("--only", "buffers,rect", "--no-seeds", "--jobs", "1", "--seed", "1")


def line_of(statement):
    return [line.strip() for line in FAULTS.read_text().splitlines()].index(statement) + 1


RUNS, NEVER_RUNS = line_of("wrote_deep_rect |= reaches(HISTORY, region[2]);"), line_of("sleep(1);")
PATCH = f"""Subject: a mail, as git format-patch makes them
---
diff --git a/planted/faults.c b/planted/faults.c
--- a/planted/faults.c
+++ b/planted/faults.c
@@ -0,0 +1 @@
+a comment
@@ -{NEVER_RUNS} +{NEVER_RUNS} @@
-old
+new
@@ -{RUNS} +{RUNS} @@
-old
+new
diff --git a/README b/README
--- a/README
+++ b/README
@@ -1,3 +1,2 @@
 kept
-gone
 kept
-- 
2.39.0
"""  # noqa: W291


@pytest.fixture(scope="module")
def aimed(planted, tmp_path_factory):
    """A campaign's folder, with the patch that it was aimed at, and what it printed."""
    out = tmp_path_factory.mktemp("aimed")
    (out / "patch").write_text(PATCH)
    focus = ["--focus", "fault_offset", "--focus-diff", out / "patch"]
    with Campaign(out, *planted("").args, *QUICK, *focus) as campaign:
        campaign.wait_for(
            lambda: status_in(out).get("sources", {}).get("focus", {}).get("run"), "a program of the focus"
        )
        assert campaign.stop() == 0, campaign.stderr
    return out, campaign


def test_the_summary_says_which_goals_were_reached(clfuzz, aimed):
    out, ran = aimed
    assert "fault_offset: not reached, 0 of its" in ran.stdout
    assert "the patch to planted/faults.c: reached at" in ran.stdout
    assert "the patch to README changes no code" in ran.stderr
    status = json.loads(clfuzz("status", "--json", "--out", out).stdout)
    assert status["focus"]["fault_offset"]["reached_s"] is None and status["sources"]["focus"]["run"] > 0


def test_coverage_says_which_lines_of_a_patch_ran(clfuzz, aimed):
    out, _ = aimed
    found = json.loads(clfuzz("coverage", "--diff", out / "patch", "--json", "--out", out).stdout)
    assert found["files"] == [{"path": str(FAULTS), "reached": [RUNS], "unreached": [NEVER_RUNS]}]
    assert found["files_without_code"] == ["README"]
    said = clfuzz("coverage", "--diff", out / "patch", "--out", out).stdout
    assert f"50%  {NEVER_RUNS}\n" in said and said.endswith("1 of 2 lines of the patch ran (50.0%)\n")


def test_coverage_goes_into_lcov_and_onto_the_page(clfuzz, aimed, tmp_path):
    out, _ = aimed
    assert clfuzz("coverage", "--lcov", tmp_path / "a.info", "--out", out).returncode == 0
    record = (tmp_path / "a.info").read_text().partition(f"SF:{FAULTS}\n")[2].partition("end_of_record")[0]
    assert {f"DA:{RUNS},1", f"DA:{NEVER_RUNS},0"} < set(record.split())
    if shutil.which("genhtml"):
        subprocess.run(["genhtml", "-q", "a.info"], cwd=tmp_path, check=True)
    clfuzz("report", "--out", out)
    assert "planted/faults.c<td" in (out / "report.html").read_text()


def test_a_misspelt_focus_and_a_folder_without_coverage_are_named(clfuzz, planted, tmp_path):
    ran = clfuzz("fuzz", *planted("").args, "--focus", "fault_ofset", "--time", "1s", "--out", tmp_path)
    assert ran.returncode == 2 and "did you mean fault_offset" in ran.stderr
    ran = clfuzz("coverage", "--out", tmp_path)
    assert ran.returncode == 125 and "no campaign" in ran.stderr


@pytest.mark.parametrize(
    "ending", ["read a", "fill a pattern=0x01 offset=2048 size=8"], ids=["killed", "crashed"]
)
def test_a_build_with_counters_writes_them_and_they_agree_with_the_blocks(planted, tmp_path, ending):
    library = planted_icd.build(tmp_path, "-O0", "--coverage")
    target = structs.replace(planted("crash").target, library=str(library))
    with Runner(target, Options(), traced=True) as runner:
        runner.run(
            simulate(text.parse(f"clfuzz 1\na = buffer size=4096 data=1\n{ending}").ops, runner.limits())
        )
        runner.breakpoints.drain()
        files = line_coverage(each for each in runner.breakpoints.modules().values() if each.path == library)
    theirs = gcov.lines(tmp_path)
    ours = {
        (file.path, line): line in file.reached for file in files for line in file.reached + file.unreached
    }
    assert sum(ours.get(line) == ran for line, ran in theirs.items()) > 0.9 * len(theirs)
    assert sum(ours.get(line, ran) != ran for line, ran in theirs.items()) < 0.02 * len(theirs)
    assert gcov.calls(tmp_path)["fault_crash"] == ending.startswith("fill")


def test_a_goal_is_found_where_it_is_inlined_and_is_approached_through_its_callers(tmp_path):
    library = planted_icd.build(tmp_path, "-finline-small-functions")
    elf, offsets = Elf(library), find_blocks(library).offsets.astype("int64")

    def functions_of(blocks):
        return {elf.name(index).decode() for index in elf.functions_at(offsets[blocks])}

    removal = Change("faults.c", (), (NEVER_RUNS,))
    goals = find_goals(Aim(("reaches", "fault_crash", "planted/faults.c", "nonesuch"), (removal,)), library)
    assert (
        {"fault_crash", "fault_hang"}
        < functions_of(goals["reaches"])
        < functions_of(goals["planted/faults.c"])
    )
    assert functions_of(goals["the patch to faults.c"]) == {"fault_hang"} and "nonesuch" not in goals
    own, callers, _ = map(functions_of, approaches(library, goals["fault_crash"]))
    assert own == {"fault_crash"} and len(callers) == 1 and "fill" in callers.pop().lower()


def test_a_patch_gives_the_lines_that_it_adds_and_those_after_what_it_removes(tmp_path):
    (tmp_path / "patch").write_bytes(PATCH.replace("kept", "k\xe9pt\f").encode("latin-1"))
    assert read_patch(tmp_path / "patch") == [
        Change("planted/faults.c", (1, NEVER_RUNS, RUNS), ()),
        Change("README", (), (2,)),
    ]
    for content, cause in (
        ("int x;\n", "no unified diff"),
        (PATCH * 2, "several times"),
        (PATCH[:-20], "damaged"),
    ):
        (tmp_path / "patch").write_text(content)
        with pytest.raises(BadPatch, match=cause):
            read_patch(tmp_path / "patch")


def test_a_patchs_path_means_the_file_that_ends_so(tmp_path):
    (tmp_path / ".git").mkdir()
    paths = [str(tmp_path / name) for name in ("src/main.c", "src/cpu/common.c", "src/gpu/common.c")]
    for name, meant in (
        ("src/cpu/common.c", paths[1:2]),
        ("copy/src/main.c", paths[:1]),
        ("tests/main.c", []),
    ):
        assert files_changed(Change(name, (), ()), paths) == meant


def test_a_range_of_lines_spans_those_without_code():
    assert as_ranges([3, 4, 9, 14, 20, 21], between=[12, 15]) == "3-9, 14, 20-21"
