"""python -m benchmarks.endurance kills|steady|resume DIR [MINUTES]: does a long campaign on PoCL 3.1 hold up?

`kills` fills DIR's file system twice, so give it a small one of its own, such as a tmpfs of 1 GiB.
"""

import itertools
import json
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil

from benchmarks import campaigns
from clfuzz.campaign.child_process import descendants
from clfuzz.coverage.saved import read_coverage

_KILLS, _FULL_SPELLS, _FULL_SECONDS, _MOST_TO_FILL = 30, 2, 40, 4 << 30
_TARGET = ("--device", "pocl-3.1", "--jobs", 1)


def _holdings(out: Path) -> tuple[set[str], dict[str, float]]:
    """What must never go, and what must never shrink."""
    status, findings = campaigns.ask("status", out), campaigns.ask("list", out)
    things = {
        str(path)
        for pattern in ("corpus/targets/*/programs/*.clp", "crashes/[!.]*/[!.]*")
        for path in out.glob(pattern)
    }
    counts = {key: status[key] for key in ("elapsed_s", "programs", "operations")}
    counts |= {finding["id"]: finding["sightings"] for finding in findings}
    counts["saved blocks"] = sum(
        module.hit for folder in out.glob("corpus/targets/*/coverage") for module in read_coverage(folder)
    )
    return things, counts


def _was_joined(thing: str, out: Path) -> bool:
    """Triage has made its finding part of another, under which its id still opens."""
    finding_id = Path(thing).parent.name or thing
    shown = subprocess.run([*campaigns.COMMAND, "show", finding_id, "--out", out], capture_output=True)
    return shown.returncode == 0 and not (out / "crashes" / finding_id).exists()


def _is_alive(pid: int) -> bool:
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


def _wait_until(moment: float) -> None:
    time.sleep(max(moment - time.monotonic(), 0))


def _fill_the_disk(out: Path) -> None:
    """And keep it full, since the campaign gives room back."""
    ballast, end = out / "ballast", time.monotonic() + _FULL_SECONDS
    with ballast.open("wb", buffering=0) as file:
        while time.monotonic() < end:
            try:
                file.write(bytes(1 << 16))
            except OSError:
                time.sleep(0.01)
    ballast.unlink()


def _kill_a_child(campaign: "subprocess.Popen[bytes]") -> str:
    with suppress(psutil.Error, IndexError):
        child = random.choice(psutil.Process(campaign.pid).children(recursive=True))
        role = (
            child.cmdline()[-1] if "clfuzz.campaign.child_main" in child.cmdline() else "a worker or helper"
        )
        child.kill()
        return role
    return "nothing"


def _is_misfiled(finding: dict[str, Any], out: Path) -> bool:
    """It was filed as one that does not come again, and yet it fails every time."""
    if finding["reproduced"]:
        return False
    replay = [*campaigns.COMMAND, "reproduce", finding["id"], "--runs", "3", "--json", "--out", str(out)]
    result = json.loads(subprocess.run(replay, capture_output=True).stdout)
    return bool(not finding["runs"] or result["reproduced"] == result["runs"] > 0)


def kills(out: Path, minutes: float) -> None:
    """Half of the kills take the whole campaign, which is started again, and half one of its processes."""
    out.mkdir(parents=True, exist_ok=True)
    if shutil.disk_usage(out).total > _MOST_TO_FILL:
        sys.exit(f"{out} is on a file system that is too large to fill")
    troubles = ["campaign", "child"] * (_KILLS // 2) + ["disk"] * _FULL_SPELLS
    random.shuffle(troubles)
    began, things, counts = time.monotonic(), set[str](), dict[str, float]()
    campaign = campaigns.start(out, *_TARGET)
    for turn, trouble in enumerate([*troubles, "end"]):
        _wait_until(
            began + (turn + (1 if trouble == "end" else random.random())) * minutes * 60 / (len(troubles) + 1)
        )
        said = trouble if campaign.poll() is None else f"IT HAD ENDED WITH {campaign.returncode}"
        if trouble == "disk":
            _fill_the_disk(out)
        elif trouble == "child":
            said += f": {_kill_a_child(campaign)}"
        else:
            family = list(descendants(campaign.pid))
            campaign.terminate() if trouble == "end" else campaign.kill()
            campaign.wait()
            time.sleep(3)
            now_things, now_counts = _holdings(out)
            lost = sorted(things - now_things) + [
                key for key in counts if now_counts.get(key, -1) < counts[key]
            ]
            lost = [each for each in lost if not _was_joined(each, out)]
            things, counts = now_things, now_counts
            said += f"; {len(things)} files, {counts['programs']} programs; lost: {lost or 'nothing'}"
            said += f"; orphans: {sum(map(_is_alive, family))}"
        if trouble != "end" and campaign.poll() is not None:
            campaign = campaigns.start(out, *_TARGET)
        print(f"{time.monotonic() - began:6.0f} s  {said}", flush=True)
    findings = campaigns.ask("list", out)
    peak = max(point["memory_bytes"] for point in campaigns.json_lines(out, "timeline.jsonl")) >> 20
    misfiled = [finding["id"] for finding in findings if _is_misfiled(finding, out)]
    print(f"{len(findings)} findings; misfiled: {misfiled or 'none'}; peak memory {peak} MiB")


def steady(out: Path, minutes: float) -> None:
    campaigns.fuzz(out, minutes * 60, *_TARGET)
    points = campaigns.json_lines(out, "timeline.jsonl")
    for start in (5, *range(10, int(minutes) - 9, 10)):
        window = [point for point in points if start * 60 <= point["elapsed_s"] <= (start + 10) * 60]
        rate = (window[-1]["programs"] - window[0]["programs"]) / (
            window[-1]["elapsed_s"] - window[0]["elapsed_s"]
        )
        memory = [point["memory_bytes"] >> 20 for point in window]
        sizes = f"median {statistics.median(memory):.0f} MiB, peak {max(memory)} MiB"
        print(f"minutes {start}-{start + 10}: {rate:.0f} programs/s, memory {sizes}")


def resume(out: Path, minutes: float) -> None:
    """`out` holds a campaign already. Prints how soon new programs run."""
    for times in (1, 10):
        with tempfile.TemporaryDirectory() as name:
            copy = Path(name)
            shutil.copytree(out / "corpus/targets", copy / "corpus/targets")
            entries = list(copy.glob("corpus/targets/*/programs/*.clp"))
            for path, number in itertools.product(entries, range(1, times)):
                # Each copy has a feature of its own, as each entry of a real corpus has.
                path.with_stem(f"{path.stem}-{number}").write_text(
                    f"{path.read_text().rstrip()} {path.stem}/{number}\n"
                )
            began, campaign = time.monotonic(), campaigns.start(copy, *_TARGET)
            while campaign.poll() is None and campaigns.published(copy, "programs") < 10:
                time.sleep(0.1)
            print(f"{len(entries) * times} programs: {time.monotonic() - began:.1f} s", flush=True)
            campaign.terminate()
            campaign.wait()


if __name__ == "__main__":
    {"kills": kills, "steady": steady, "resume": resume}[sys.argv[1]](
        Path(sys.argv[2]), float(sys.argv[3]) if sys.argv[3:] else 60
    )
