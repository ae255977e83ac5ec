"""The findings that ship with the project: stored by an earlier clfuzz, and still whole in this one."""

import re
from pathlib import Path

import pytest

from clfuzz.commands.reproduce import home_target, runs_needed
from clfuzz.findings.grouping import patterns_of
from clfuzz.findings.store import read_finding
from clfuzz.program import text
from clfuzz.runner.target import TargetError

ROOT = Path(__file__).parent.parent
FOLDERS = sorted((ROOT / "crashes/confirmed").iterdir())


PAGE = (ROOT / "docs/bugs.md").read_text()


def test_the_page_of_bugs_lists_each_once():
    listed = re.findall(r"\]\(\.\./crashes/confirmed/([\w-]+)/report\.md\)", PAGE)
    assert sorted(listed) == [folder.name for folder in FOLDERS]


def test_the_number_of_bugs_is_that_of_the_rows():
    rows = len(re.findall(r"^\| \[", PAGE, re.MULTILINE))
    assert f"these {rows} bugs" in PAGE
    assert f"[{rows} bugs]" in (ROOT / "README.md").read_text()


@pytest.mark.parametrize(
    ("name", "runs"), [("crash-copy-rect-3b70b5", 3), ("wrong-error-cold-start-a17c69", 20)]
)
def test_a_race_gets_more_runs_though_it_always_failed(name, runs):
    finding = read_finding(ROOT / "crashes/confirmed" / name)
    assert finding.reproduced == finding.runs
    assert runs_needed(finding) == runs


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)
def test_a_finding_opens_whole_has_a_failing_reproducer_and_names_no_folder(folder):
    finding = read_finding(folder)
    assert text.count_operations(text.load(folder / "program.clp").ops) == finding.operations
    assert text.load(folder / "original.clp").ops
    assert len(patterns_of(finding)) == len(finding.patterns) > 0
    assert finding.native.failed and not finding.suspect
    for path in folder.iterdir():
        assert not re.search(r"/(root|home|tmp|usr|opt)/|\$HOME", path.read_text()), path.name


@pytest.mark.parametrize(
    "name", ["crash-copy-rect-3b70b5", "wrong-data-image-de6b9e", "wrong-error-copy-image-5409ab"]
)
def test_a_finding_replays_by_its_id_from_any_folder(clfuzz, driver, name):
    driver(read_finding(ROOT / "crashes/confirmed" / name).driver)
    assert clfuzz("reproduce", name).returncode == 1


def test_a_confirmed_finding_gets_the_variables_that_came_with_it_and_a_stranger_s_does_not(driver):
    driver("pocl-3.1")
    finding = read_finding(ROOT / "crashes/confirmed/hang-write-bed93e")
    finding.home.settings = ["LD_PRELOAD=theirs.so"]
    assert home_target(finding).env == (("POCL_DEVICES", "basic"),)
    finding.id = "hang-write-000000"
    with pytest.raises(TargetError, match="which is not known here"):
        home_target(finding)
