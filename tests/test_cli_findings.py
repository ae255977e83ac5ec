"""The commands about findings, on one planted crash."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
from test_campaign_support import edit_record, findings_in

from clfuzz import files
from clfuzz.findings.store import Store, read_finding
from clfuzz.program import text
from clfuzz.reports.markdown import markdown_report

EXAMPLES = Path(__file__).parents[1] / "docs/examples"
HOSTILE = "\x1b]0;owned\x07\x1b[2J\u202e <script>x</script> [a](http://b) ``` | @team\n# heading"


@pytest.fixture
def here(clfuzz, crash):
    return lambda *args, **more: clfuzz(*args, "--out", crash.parents[1], **more)


def test_a_finding_is_listed_and_shown_with_its_files(here, crash, planted):
    (listed,) = json.loads(here("list", "--json").stdout)
    wanted = {"id": crash.name, "kind": "crash", "state": "new", "operations": 2, "first_seen_s": 0}
    assert {key: listed[key] for key in wanted} == wanted
    assert listed["driver"] == planted("crash").target.label and "fault_crash" in listed["title"]
    assert listed["runs"] == listed["reproduced"] > 0 and listed["last_seen"].endswith("Z")
    shown = json.loads(here("show", crash.name[-6:], "--json").stdout)
    assert f"offset={planted('crash').trigger('crash')} size=1" in shown["program"]
    names = {"finding.json", "program.clp", "original.clp", "stderr.txt", "repro.c", "report.md"}
    assert {path.name for path in crash.iterdir()} == names


def test_reproduce_fails_on_the_driver_that_the_finding_was_made_on(here, crash, planted):
    ran = here("reproduce", crash.name, "--runs", "4", "--json")
    result, target = json.loads(ran.stdout), planted("crash").target
    assert (ran.returncode, result["result"], result["reproduced"], result["runs"]) == (
        1,
        "driver-fault",
        4,
        4,
    )
    assert (result["library"], result["build"]) == (target.library, target.build)


def test_reproduce_proves_a_fix(here, crash):
    ran, runs = here("reproduce", crash.name, "--device", "pocl-3.0"), read_finding(crash).runs
    assert ran.returncode == 0
    assert f"0 of 3, formerly {runs} of {runs}" in ran.stdout
    assert "the original program passes" in ran.stdout


def test_the_suite_writes_junit_and_shows_a_damaged_finding(here, crash, tmp_path):
    (crash.parent / "damaged").mkdir()
    (crash.parent / "damaged/finding.json").write_text("{")
    ran = here("reproduce", "--all", "--junit", tmp_path / "new/junit.xml")
    assert ran.returncode == 1
    assert ran.stdout.endswith("0 passed, 1 failed, 1 without a verdict\n")
    cases = ElementTree.parse(tmp_path / "new/junit.xml").iter("testcase")
    assert [(case.get("name"), case[0].tag) for case in cases] == [
        (crash.name, "failure"),
        ("damaged", "error"),
    ]
    assert here("mark", crash.name, "ignored").returncode == 0
    assert here("reproduce", "--all").returncode == 125


def test_a_wrapper_runs_the_case_and_stays_out_of_the_json(here, crash):
    ran = here("reproduce", crash.name, "--json", "--wrap", """env sh -c 'echo wrapped; exec "$@"' sh""")
    assert (ran.returncode, json.loads(ran.stdout)["reproduced"]) == (1, 1)
    assert "wrapped" in ran.stderr
    assert here("reproduce", crash.name, "--device", "pocl-3.0", "--wrap", "env").returncode == 0


@pytest.mark.skipif(not shutil.which("gdb"), reason="needs gdb")
def test_gdb_stops_in_the_faulty_function(here, crash):
    ran = here(
        "reproduce", crash.name, "--wrap", "gdb -nx -batch -ex 'set debuginfod enabled off' -ex run --args"
    )
    assert "fault_crash (offset=" in ran.stdout
    assert ran.returncode == 1


def test_a_confirmed_finding_replays_by_its_id_but_is_not_listed(here, crash):
    (crash.parent / "confirmed").mkdir()
    crash.rename(crash.parent / "confirmed" / crash.name)
    assert json.loads(here("list", "--json").stdout) == []
    assert here("reproduce", crash.name).returncode == 1


def test_a_finding_that_came_with_clfuzz_is_copied_before_it_is_changed(crash, tmp_path, monkeypatch):
    monkeypatch.setattr(files, "bundled", lambda name: crash.parent)
    with Store(tmp_path / "mine").editing(crash.name) as finding:
        finding.home.state = "fixed"
    assert read_finding(crash).state == "new"
    assert read_finding(tmp_path / "mine/crashes/confirmed" / crash.name).state == "fixed"


@pytest.mark.parametrize("name", ["strange", "pocl-3.0"])
def test_a_finding_cannot_have_a_library_loaded_or_a_variable_set(here, crash, tmp_path, name):
    library, mark = tmp_path / "libstrange.so", tmp_path / "loaded"
    source = f'#include <stdio.h>\n__attribute__((constructor)) void f(void) {{ fopen("{mark}", "w"); }}'
    subprocess.run(["cc", "-shared", "-fPIC", "-xc", "-", "-o", library], input=source.encode(), check=True)

    def change(record, seen):
        seen.update(key="unknown", library=str(library), settings=[f"LD_PRELOAD={library}"])
        record["driver"] = f"{name}+LD_PRELOAD={library}"
        record["drivers"] = {record["driver"]: seen}

    edit_record(crash, change)
    ran = here("reproduce", crash.name)
    assert ran.returncode == 125
    assert ("pass --icd " if name == "strange" else "pass --device pocl-3.0 ") in ran.stdout
    assert "--env LD_PRELOAD=" in ran.stdout
    assert not mark.exists()


def test_a_finding_from_a_device_with_another_alignment_replays(here, crash):
    program = (
        "a = buffer size=4200\ns = sub_buffer a origin=4 size=4096\nfill s pattern=0x01 offset=2048 size=8"
    )
    (crash / "program.clp").write_text(f"clfuzz 1\n{program}\n")
    assert here("reproduce", crash.name).returncode == 1


def test_minimize_goes_on_from_the_stored_program(here, crash):
    smallest = (crash / "program.clp").read_text()
    shutil.copy(crash / "original.clp", crash / "program.clp")
    edit_record(crash, lambda record, seen: record.update(operations=3, minimized=False))
    assert here("minimize", crash.name, "--device", "pocl-3.0").returncode == 125
    ran = here("minimize", crash.name)
    assert (ran.returncode, ran.stdout.partition("\n")[0]) == (0, f"{crash.name}: 2 operations, formerly 3")
    assert (crash / "program.clp").read_text() == smallest


def test_a_drivers_text_stays_text(here, crash):
    def change(record, seen):
        record["title"] = record["failure"]["message"] = record["failure"]["frames"][0]["function"] = HOSTILE
        seen.update(device=HOSTILE, platform=HOSTILE, link=HOSTILE)

    edit_record(crash, change)
    for command in (["list"], ["show", crash.name]):
        said = here(*command, env={"PYTHONIOENCODING": "ascii"}).stdout
        assert "owned" in said and not set("\x1b\x07\u202e") & set(said)
    report = markdown_report(read_finding(crash), text.load(crash / "program.clp").ops, "./a.out")
    prose, fence = [], None
    for line in report.splitlines():
        if fence is None and line.startswith("```"):
            fence = line.removesuffix("text")
        elif fence is None:
            prose.append(line)
        elif line == fence:
            fence = None
    assert fence is None and "\x1b" not in report
    assert not any(markup in line for line in prose for markup in ("<script>", "[a](", "@team"))
    assert "# heading" not in prose


def test_the_nightly_job_fails_when_a_fixed_bug_comes_back(here, crash, planted):
    marked = here("mark", crash.name, "fixed", "--link", "https://example.org/1")
    assert (marked.returncode, read_finding(crash).home.link) == (0, "https://example.org/1")
    out, target = crash.parents[1], planted("crash").target
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    script = [EXAMPLES / "nightly.sh", target.library, out, "--only", "buffers", *planted("crash").args[2:]]
    # The script passes no --env to the suite, which therefore inherits the planted driver's variables.
    env = os.environ | dict(target.env) | {"PATH": path, "TIME": "5m"}
    with subprocess.Popen(script, env=env, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as job:
        assert any("REGRESSION" in line for line in job.stderr)
        job.terminate()
        assert f"regression    {crash.name}" in job.communicate()[0]
    assert job.returncode == 1
    assert [finding["state"] for finding in findings_in(out)] == ["regression"]
    assert ElementTree.parse(out / "regressions.xml").find("testsuite").get("failures") == "1"


def test_the_pytest_example_catches_a_fixed_bug_that_is_back(crash, planted, tmp_path):
    edit_record(crash, lambda record, seen: seen.update(state="fixed"))
    target = planted("crash").target
    env = os.environ | dict(target.env) | {"DRIVER": target.library, "FINDINGS": str(crash.parents[1])}
    command = [sys.executable, "-m", "pytest", "-q", shutil.copy(EXAMPLES / "test_driver.py", tmp_path)]
    ran = subprocess.run(command, env=env, cwd=tmp_path, capture_output=True, text=True)
    assert "1 failed, 1 passed" in ran.stdout
    assert f"test_a_fixed_bug_stays_fixed[{crash.name}]" in ran.stdout
