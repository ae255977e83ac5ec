"""python -m benchmarks.focus BUILD LIBRARY SECONDS FUNCTION...: how much more often --focus runs each function.

Each campaign starts in an empty folder and gets SECONDS of processor time. The driver in the folder BUILD
needs -g and gcc's --coverage, whose counters are the judge and are reset.
"""

import sys
import tempfile
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil

from benchmarks import campaigns, gcov


def _processor_seconds(pid: int) -> float:
    seconds = 0.0
    for process in (root := psutil.Process(pid), *root.children(recursive=True)):
        with suppress(psutil.Error):
            seconds += sum(process.cpu_times()[:4])
    return seconds


def _campaign(build: Path, library: str, seconds: float, *args: str) -> tuple[Counter[str], dict[str, Any]]:
    gcov.reset(build)
    with tempfile.TemporaryDirectory() as out:
        campaign = campaigns.start(Path(out), "--icd", library, "--jobs", 1, "--seed", 1, *args)
        while campaign.poll() is None and _processor_seconds(campaign.pid) < seconds:
            time.sleep(1)
        campaign.terminate()
        if campaign.wait():
            raise RuntimeError(f"clfuzz fuzz {' '.join(args)} exited with {campaign.returncode}")
        return gcov.calls(build), campaigns.ask("status", Path(out))


def main(build: str, library: str, seconds: str, *functions: str) -> None:
    default, status = _campaign(Path(build), library, float(seconds))
    print(
        f"the default campaign ran {status['programs']:,} programs in {status['elapsed_s']:.0f} s", flush=True
    )
    for function in functions:
        aimed, status = _campaign(Path(build), library, float(seconds), "--focus", function)
        print(
            f"{function}: {default[function]:,} calls by default, {aimed[function]:,} with --focus "
            f"({status['programs']:,} programs in {status['elapsed_s']:.0f} s, "
            f"reached at {status['focus'][function]['reached_s']} s)",
            flush=True,
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
