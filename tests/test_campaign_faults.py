"""What goes wrong in the night gets one clear message, and the sensible outcome."""

import errno
import json
import os
import platform
import shutil
import signal
import subprocess
from contextlib import suppress

import pytest
from test_campaign_support import QUICK, Campaign, findings_in, log_in, status_in, with_startup_code

from clfuzz.campaign import log

# A container's usual rule: ptrace fails with EPERM. The filter is classic BPF over the call's number.
NO_PTRACE = """
import ctypes, struct
rules = ctypes.create_string_buffer(struct.pack(
    "HBBI" * 4, 0x20, 0, 0, 0, 0x15, 0, 1, 101, 0x06, 0, 0, 0x50001, 0x06, 0, 0, 0x7FFF0000))
libc, long = ctypes.CDLL(None), ctypes.c_long
libc.prctl(38, long(1), long(0), long(0), long(0))
libc.prctl(22, long(2), struct.pack("HP", 4, ctypes.addressof(rules)))
"""


def assert_refused(ran, message):
    assert ran.returncode == 4, ran.stderr
    assert ran.stderr.count(message) == 1, ran.stderr
    assert "Traceback" not in ran.stderr


@pytest.mark.parametrize(
    ("fault", "message"),
    [("no-load", "offers no platform"), ("always-crash", "fails even a program that makes one buffer")],
)
def test_a_driver_that_cannot_run_anything_is_refused_without_findings(
    tmp_path, clfuzz, planted, fault, message
):
    assert_refused(clfuzz("fuzz", *QUICK, *planted(fault).args, "--out", tmp_path), message)
    assert findings_in(tmp_path) == []


def test_a_file_that_is_no_library_is_refused(tmp_path, clfuzz):
    (tmp_path / "libtext.so").write_text("no ELF file")
    assert_refused(clfuzz("fuzz", "--icd", tmp_path / "libtext.so", "--out", tmp_path), "does not load")


def test_a_read_only_folder_is_refused(tmp_path):
    out = tmp_path / "out"
    out.mkdir(mode=0o555)
    as_root = os.geteuid() == 0
    if as_root and not shutil.which("setpriv"):
        pytest.skip("root needs setpriv to heed permissions")
    prefix = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"] if as_root else []
    with Campaign(out, *QUICK, "--time", "1s", prefix=prefix) as campaign:
        assert campaign.process.wait() == 4
    assert campaign.stderr == f"clfuzz: cannot write in {out}: Permission denied; choose another --out\n"


@pytest.fixture
def small_disk(tmp_path):
    if not shutil.which("mount"):
        pytest.skip("needs mount")
    disk = tmp_path / "disk"
    disk.mkdir()
    if subprocess.run(
        ["mount", "-t", "tmpfs", "-o", "size=16m", "test", disk], capture_output=True
    ).returncode:
        pytest.skip("mounting is not allowed")
    yield disk
    subprocess.run(["umount", "--lazy", disk], check=True)


def fill(path):
    with suppress(OSError), path.open("ab", buffering=0) as file:
        while True:
            file.write(bytes(4096))


def test_a_campaign_waits_out_a_full_disk_and_blames_nobody(small_disk, clfuzz):
    filler = small_disk / "filler"
    fill(filler)
    assert_refused(clfuzz("fuzz", *QUICK, "--out", small_disk), "is full")
    filler.unlink()
    with Campaign(small_disk, *QUICK) as campaign:
        campaign.runs_more_programs()
        campaign.wait_for(lambda: fill(filler) or "is full" in campaign.stderr, "the message")
        filler.unlink()
        campaign.runs_more_programs()
        assert campaign.stop() == 0
    assert campaign.stderr.count("is full") == 1
    assert findings_in(small_disk) == []


def test_a_write_that_meets_a_full_disk_is_tried_again(tmp_path):
    source = f"""
import os, pathlib
replace, failed = os.replace, []
def replace_or_fail(source, target):
    if str(target).endswith(".clp") and not failed:
        failed.append(pathlib.Path({str(tmp_path / "refused")!r}).write_text(str(target)))
        raise OSError({errno.ENOSPC}, "No space left on device")
    replace(source, target)
os.replace = replace_or_fail
"""
    with Campaign(tmp_path / "out", *QUICK, env=with_startup_code(tmp_path, source)) as campaign:
        campaign.wait_for(lambda: log_in(campaign.out, "disk has room"), "the second try")
        assert campaign.stop() == 0
    assert os.path.exists((tmp_path / "refused").read_text())
    assert campaign.stderr.count("is full") == 1


def test_a_flood_on_stderr_is_mentioned_once_and_not_kept(tmp_path, planted):
    with Campaign(tmp_path / "out", *QUICK, *planted("stderr-flood").args) as campaign:
        campaign.runs_more_programs(200)
        campaign.wait_for(lambda: "floods" in campaign.stderr, "the message")
        assert campaign.stop() == 0
    assert campaign.stderr.count("floods its standard error") == 1
    assert len(campaign.stderr) < 10_000
    assert sum(path.stat().st_size for path in campaign.out.rglob("*")) < 2 << 20


def test_a_device_that_stops_answering_ends_the_campaign_with_what_led_to_it(tmp_path, clfuzz, planted):
    arguments, state = (
        [*QUICK, *planted("dying").args, "--out", tmp_path],
        {"PLANTED_STATE": tmp_path / "dead"},
    )
    ran = clfuzz("fuzz", *arguments, env=state)
    assert_refused(ran, "no longer passes a trivial program")
    (finding,) = findings_in(tmp_path)
    assert f"saved as {finding['id']}" in ran.stderr
    assert (finding["state"], finding["runs"]) == ("unreproduced", 0)
    assert (tmp_path / "crashes" / finding["id"] / "history.clp").read_text().count("= buffer") > 100
    assert json.loads(clfuzz("reproduce", "--all", "--json", "--out", tmp_path).stdout) == []


def test_a_cautious_campaign_stops_at_the_first_hang(tmp_path, clfuzz, planted):
    ran = clfuzz("fuzz", *QUICK, *planted("hang").args, "--cautious", "--timeout", "1s", "--out", tmp_path)
    assert_refused(ran, "the device hung, and --cautious is set")
    assert [(each["kind"], each["runs"]) for each in findings_in(tmp_path)] == [("hang", 0)]


def test_a_cautious_campaign_files_the_error_that_stopped_it_as_no_hang(tmp_path, clfuzz, planted):
    out, fault = tmp_path / "out", planted("deferred-allocation", over="intel")
    flags = ("--only", "large", "--skip", "kernels", "--no-seeds", "--cautious")
    ran = clfuzz("fuzz", *flags, *fault.args, "--out", out)
    assert_refused(ran, "(CL_MEM_OBJECT_ALLOCATION_FAILURE), and --cautious is set")
    assert [(each["kind"], each["runs"]) for each in findings_in(out)] == [("wrong-error", 0)]


def test_the_program_in_flight_when_the_machine_went_down_becomes_a_finding(tmp_path):
    out = tmp_path / "out"
    with Campaign(out, *QUICK, "--journal") as campaign:
        campaign.runs_more_programs(5)
        campaign.stop(signal.SIGKILL)
        campaign.assert_nothing_is_left()
    (in_flight,) = out.glob("corpus/campaign/in-flight/*/*.clp")
    # The file of this boot stays too: a mere kill must not become a finding.
    program = "clfuzz 1\na = buffer size=77\n"
    in_flight.with_name("job-0.another-boot.clp").write_text(program)
    with Campaign(out, *QUICK, "--journal") as campaign:
        campaign.wait_for(lambda: "the machine went down" in campaign.stderr, "the message")
        campaign.runs_more_programs(5)
        assert campaign.stop() == 0
    (finding,) = findings_in(out)
    assert (out / "crashes" / finding["id"] / "program.clp").read_text() == program
    assert (finding["kind"], finding["runs"]) == ("hang", 0)


@pytest.mark.skipif(platform.machine() != "x86_64", reason="the filter names ptrace by its number")
def test_without_leave_to_trace_the_model_guides_the_search(tmp_path):
    with Campaign(tmp_path / "out", *QUICK, env=with_startup_code(tmp_path, NO_PTRACE)) as campaign:
        campaign.wait_for(lambda: status_in(campaign.out).get("corpus"), "a corpus")
        assert campaign.stop() == 0
    assert campaign.stderr.count("going on with the model's features alone") == 1
    assert "SYS_PTRACE" in campaign.stderr
    assert status_in(campaign.out)["blocks_hit"] == 0


def test_the_log_rotates(tmp_path, monkeypatch):
    monkeypatch.setattr(log, "MAX_BYTES", 1000)
    sink = log.open_log(tmp_path / "log.jsonl")
    for number in range(200):
        sink.info("line", number=number)
    logs = sorted(tmp_path.iterdir())
    assert [path.name for path in logs] == ["log.jsonl", "log.jsonl.1", "log.jsonl.2", "log.jsonl.3"]
    assert all(path.stat().st_size <= 1000 for path in logs)
    assert json.loads(logs[0].read_text().splitlines()[-1])["number"] == 199
