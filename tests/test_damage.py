"""Damage, a typo or a newer clfuzz's files never look like a clean night, and cost nothing else."""

import json
import os
import resource
import shutil
import signal
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import msgspec
import pytest
from msgspec import structs
from test_campaign_support import (
    QUICK,
    Campaign,
    edit_record,
    findings_in,
    status_in,
    wait_for,
    with_startup_code,
)

from clfuzz import files
from clfuzz.findings.store import Store
from clfuzz.generate import frames
from clfuzz.ops import OPERATIONS
from clfuzz.program import text
from clfuzz.triage import history

FIRST_RELEASE = Path(__file__).parent / "first_release"
NESTED = '{"format": 1, "notes": ' + "[" * 200_000 + "]" * 200_000 + "}"


@pytest.fixture
def old(tmp_path, driver):
    """A campaign's folder on the embedded PoCL, with nothing that awaits triage."""
    driver()
    return shutil.copytree(FIRST_RELEASE, tmp_path / "out", ignore=shutil.ignore_patterns(".pending"))


def contents(out):
    return {path: path.read_bytes() for path in out.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    "command", ["status", "list --json", "report", "triage", "corpus prune", "mark 3b70b5 fixed"]
)
def test_a_misspelt_folder_is_a_bad_argument_and_is_not_created(tmp_path, clfuzz, command):
    ran = clfuzz(*command.split(), "--out", tmp_path / "nihgt")
    assert (ran.returncode, ran.stdout, list(tmp_path.iterdir())) == (2, "", [])
    assert "nihgt is no folder" in ran.stderr


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("finding.json", "{"),
        ("finding.json", NESTED),
        ("finding.json", None),
        ("program.clp", ""),
        ("original.clp", None),
    ],
    ids=["cut", "nested", "no record", "no program", "no original"],
)
def test_a_suite_with_a_damaged_finding_does_not_pass(crash, clfuzz, tmp_path, name, content):
    twin = shutil.copytree(crash, crash.with_name("crash-twin"))
    edit_record(twin, lambda record, seen: record.update(id=twin.name))
    (twin / name).unlink() if content is None else (twin / name).write_text(content)
    ran = clfuzz(
        "reproduce", "--all", "--device", "pocl-3.0", "--junit", tmp_path / "j.xml", "--out", crash.parents[1]
    )
    assert ran.returncode == 125
    assert "1 passed, 0 failed" in ran.stdout and "the suite is not whole" in ran.stderr
    assert ElementTree.parse(tmp_path / "j.xml").find("testsuite").get("errors") == "1"
    assert "Traceback" not in clfuzz("list", "--out", crash.parents[1]).stderr


def test_an_empty_suite_passes_but_says_so_and_a_least_number_can_be_demanded(tmp_path, clfuzz, crash):
    ran = clfuzz("reproduce", "--all", "--out", tmp_path)
    assert (ran.returncode, "nothing was checked" in ran.stderr) == (0, True)
    suite = ("reproduce", "--all", "--device", "pocl-3.0", "--out", crash.parents[1], "--at-least")
    assert [clfuzz(*suite, count).returncode for count in (1, 2)] == [0, 125]


def test_a_newer_campaigns_folder_is_refused_and_left_as_it_is(old, clfuzz):
    (old / "corpus/campaign/status.json").write_text('{"format": 2, "programs": {"run": 7}}')
    before = contents(old)
    for command, code in ((("fuzz", "--time", "1s"), 4), (("status",), 125), (("corpus", "prune"), 125)):
        ran = clfuzz(*command, "--out", old)
        assert (ran.returncode, "format 2, from a newer clfuzz" in ran.stderr) == (code, True)
    assert contents(old) == before


def test_newer_files_are_left_alone_and_explained(old):
    target = old / "corpus/targets/pocl-3.0"
    newer = {
        target / "programs/newer.clp": b"clfuzz 2\nteleport a\n",
        target / "target.json": b'{"format": 2}',
        old / "crashes/.pending/pocl-3.0/newer.json": b'{"format": 2}',
        next(target.glob("coverage/*.seen")): msgspec.msgpack.encode({"version": 2}),
    }
    for path, content in newer.items():
        files.write_atomically(path, content)
    with Campaign(old, *QUICK) as campaign:
        campaign.wait_for(lambda: campaign.stderr.count("from a newer clfuzz") >= len(newer), "the notices")
        assert campaign.stop() == 0
    assert {path: path.read_bytes() for path in newer} == newer
    assert campaign.stderr.count("from a newer clfuzz") == len(newer) and not list(old.rglob("*.damaged"))


def test_truncated_coverage_is_not_reset_in_silence(old):
    (seen,) = old.glob("corpus/targets/*/coverage/*.seen")
    os.truncate(seen, 100)
    with Campaign(old, *QUICK) as campaign:
        campaign.runs_more_programs()
        assert campaign.stop() == 0
    assert f"{seen.name} cannot be read" in campaign.stderr


def test_a_campaign_whose_folder_is_deleted_says_so_and_stops(tmp_path):
    with Campaign(tmp_path / "out", *QUICK) as campaign:
        campaign.runs_more_programs()
        shutil.rmtree(campaign.out, ignore_errors=True)
        assert campaign.process.wait(200) == 4
    assert "was deleted or moved" in campaign.stderr and "Traceback" not in campaign.stderr


def test_a_stopped_campaign_gives_its_mean_rates(old, clfuzz):
    status = json.loads(clfuzz("status", "--json", "--out", old).stdout)
    assert status["programs_per_s"] == pytest.approx(status["programs"] / status["elapsed_s"], abs=0.1)
    summary, after = clfuzz("fuzz", *QUICK, "--time", "1s", "--out", old).stdout, status_in(old)
    mean = round(after["operations"] / after["elapsed_s"], 1)  # as it is stored
    assert f"{after['operations']:,} ({mean:,.0f} a second)" in summary


def test_a_name_that_is_not_utf_8_is_refused_in_words(tmp_path, clfuzz):
    ran = clfuzz("fuzz", "--time", "1s", "--out", tmp_path / os.fsdecode(b"n\xe4chte"))
    assert (ran.returncode, "is not UTF-8" in ran.stderr, list(tmp_path.iterdir())) == (2, True, [])


def test_a_write_that_fails_names_its_file(crash, clfuzz):
    ran = clfuzz(
        "reproduce", crash.name, "--device", "pocl-3.0", "--junit", "/dev/full", "--out", crash.parents[1]
    )
    said = ran.stderr.splitlines()[-1]
    assert (ran.returncode, said) == (125, "clfuzz: /dev/full: No space left on device")


def run_of(tmp_path, lines):
    (tmp_path / "case.clp").write_text("clfuzz 1\n" + lines.replace(";", "\n"))
    return "run", tmp_path / "case.clp", "--device", "pocl-3.0", "--json", "--out", tmp_path


def test_running_out_of_address_space_is_no_verdict_and_no_traceback(tmp_path):
    ran = subprocess.run(
        [sys.executable, "-P", "-m", "clfuzz", *run_of(tmp_path, "a = buffer size=256MiB data=1;read a")],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (500_000 << 10,) * 2),
        capture_output=True,
        text=True,
    )
    assert (ran.returncode, ran.stderr, json.loads(ran.stdout)["result"]) == (125, "", "no-verdict")


def test_the_memory_that_a_refusal_asks_for_is_enough(tmp_path, clfuzz):
    run = run_of(
        tmp_path, "a = buffer size=16MiB data=1;b = buffer size=8MiB;copy a b size=8MiB;read a;read b"
    )
    asked = json.loads(clfuzz(*run, "--max-memory", "32MiB").stdout)["message"].split()[3]
    assert clfuzz(*run, "--max-memory", asked).returncode == 0
    assert clfuzz(*run, "--max-memory", f"{int(asked.removesuffix('MiB')) * 9 // 10}MiB").returncode == 125


@pytest.mark.parametrize("lines", ["{} = buffer size=1", "read {}", "k = kernel {}", "{}", "flush {}=1"])
@pytest.mark.parametrize("length", [200_000, 15 << 20])
def test_a_huge_name_is_not_echoed_whole(tmp_path, clfuzz, lines, length):
    ran = clfuzz(*run_of(tmp_path, lines.format("x" * length)))
    assert ran.returncode in (2, 3, 125) and len(ran.stdout + ran.stderr) < 2000


def test_a_killed_run_leaves_no_temporary_folder(tmp_path, planted):
    temp, (command, case, *_) = (
        tmp_path / "tmp",
        run_of(tmp_path, "a = buffer size=64KiB;b = buffer size=64KiB;copy a b"),
    )
    temp.mkdir()
    arguments = [
        sys.executable,
        "-P",
        "-m",
        "clfuzz",
        command,
        case,
        *planted("hang").args,
        "--out",
        tmp_path,
    ]
    with subprocess.Popen(arguments, env=os.environ | {"TMPDIR": str(temp)}) as run:
        wait_for(lambda: list(temp.glob("clfuzz-*/*")) or len(list(temp.iterdir())), "its folder")
        run.send_signal(signal.SIGKILL)
    wait_for(lambda: not list(temp.iterdir()), "the folder to go")


def test_a_python_without_memfd_create_runs_a_driver(tmp_path):
    env = with_startup_code(tmp_path, "import os\ndel os.memfd_create\n")
    with Campaign(tmp_path / "out", *QUICK, env=env) as campaign:
        campaign.wait_for(lambda: status_in(campaign.out)["blocks_hit"], "blocks")
        assert campaign.stop() == 0


def test_a_damaged_program_at_home_costs_a_merge_nothing_and_is_mended(old, tmp_path, clfuzz):
    names = [finding["id"] for finding in findings_in(old)]
    into = tmp_path / "all"
    shutil.copytree(old / "crashes" / names[0], into / "crashes" / names[0])
    (into / "crashes" / names[0] / "program.clp").write_text("")
    assert clfuzz("merge", old, "--out", into).returncode == 0
    store = Store(into)
    assert (
        sorted(each.id for finding in store.findings() for each in (finding, *finding.faces) if each.id)
        == names
    )
    assert all(store.program(finding).ops for finding in store.findings())


def test_a_merge_that_leaves_a_finding_out_does_not_pass(old, tmp_path, clfuzz):
    next(old.glob("crashes/*/program.clp")).write_text("")
    ran = clfuzz("merge", old, "--out", tmp_path / "all")
    assert (ran.returncode, "1 findings cannot be read" in ran.stderr) == (125, True)
    assert len(findings_in(tmp_path / "all")) == 1


def test_a_merge_takes_the_build_of_the_corpus_that_was_run_last(old, tmp_path, clfuzz):
    def lab(build, when):
        origin = shutil.copytree(old, tmp_path / build) / "corpus/targets/pocl-3.0/target.json"
        origin.write_text(json.dumps(json.loads(origin.read_text()) | {"build": build}))
        os.utime(origin, (when, when))
        return tmp_path / build

    assert (
        clfuzz("merge", lab("a", 10), lab("c", 30), lab("b", 20), "--out", tmp_path / "all").returncode == 0
    )
    assert json.loads((tmp_path / "all/corpus/targets/pocl-3.0/target.json").read_text())["build"] == "c"


@pytest.mark.parametrize(
    "line", (FIRST_RELEASE / "fields.txt").read_text().splitlines(), ids=lambda line: line.split()[0]
)
def test_an_operation_of_the_first_release_gains_only_fields_that_its_histories_can_leave_out(line):
    tag, *names = line.split()
    (fields,) = (structs.fields(kind) for kind in OPERATIONS.values() if kind.__struct_config__.tag == tag)
    assert [field.name for field in fields[: len(names)]] == names
    assert not any(field.required for field in fields[len(names) :])


def test_the_first_releases_histories_still_give_valid_programs():
    paths = (Path(__file__).parent / "first_release").glob("crashes/.pending/*/*.history")
    programs = [frames.unpack(packed) for path in paths for packed in history.unpack(path.read_bytes())]
    assert programs and all(list(text.parse(text.show(ops)).ops) == ops for ops in programs)
