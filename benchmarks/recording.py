"""What recording costs real applications, and how long a long trace takes to judge and cut.

It needs Debian's clblast-tests and libviennacl-dev. APPLICATIONS_PYTHON names a Python that has
opencv-python-headless, openmm, pyopencl and mako; by default it is this one.
"""

import json
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from clfuzz.campaign.child_process import memory_in_use
from clfuzz.record.recorder import NO_KERNEL_CACHES, recording_environment
from clfuzz.targets import discovery
from tests import planted

DEVICE, CALLS = "intel", 100_000
_HERE, _RUNS = Path(__file__).parent, 3
_CLFUZZ = (sys.executable, "-m", "clfuzz", "record")


def _compiled(compiler: str, source: Path, out: Path) -> str:
    out.mkdir(parents=True, exist_ok=True)
    subprocess.run([compiler, "-g1", "-w", source, "-o", out / source.stem, "-lOpenCL"], check=True)
    return str(out / source.stem)


def _applications(out: Path) -> dict[str, list[str]]:
    python, folder = os.environ.get("APPLICATIONS_PYTHON", sys.executable), _HERE / "applications"
    return {
        "CLBlast": ["clblast_test_xaxpy", "-q"],
        "OpenCV": [python, str(folder / "with_opencv.py")],
        "pyopencl": [python, str(folder / "with_pyopencl.py")],
        "ViennaCL": [_compiled("c++", folder / "with_viennacl.cpp", out)],
        "OpenMM": [python, str(folder / "with_openmm.py"), "1500"],
    }


def _seconds(command: Sequence[str], variables: Mapping[str, str]) -> tuple[float, float]:
    """On the clock, and of the processors."""
    began, before = time.monotonic(), os.times()
    subprocess.run(command, env=variables, check=True, capture_output=True)
    return time.monotonic() - began, sum(os.times()[2:4]) - sum(before[2:4])


def cost(out: Path, seed: int, seconds: float) -> tuple[float, float]:
    """Of the application on which it is highest. The kernel caches that recording turns off are off on both sides."""
    os.environ.update(NO_KERNEL_CACHES, OPENCV_OPENCL_DEVICE=":CPU:0")
    target, pairs = discovery.resolve(None, DEVICE), []
    for name, command in _applications(out).items():
        (out / name).mkdir()
        recording = recording_environment(target, out / name, 4 << 30)
        plain = {key: value for key, value in recording.items() if key != "OPENCL_LAYERS"}
        plain |= dict.fromkeys(("OCL_ICD_VENDORS", "OCL_ICD_FILENAMES"), target.library)
        plain["LD_PRELOAD"] = plain["LD_PRELOAD"].rpartition(" ")[0]
        whole = [*_CLFUZZ, "--no-verdict", "--device", DEVICE, "--out", str(out), "--", *command]
        ways = (command, plain), (command, recording), (whole, os.environ)
        rounds = [[_seconds(*way) for way in ways] for _ in range(_RUNS)]
        clock, busy = (
            [statistics.median(each[way][kind] for each in rounds) for way in range(3)] for kind in (0, 1)
        )
        said = "plain {:.2f} s, recorded {:.2f} s, the whole command {:.2f} s"
        print(f"  {name}: {said.format(*clock)}; of the processors: {said.format(*busy)}", flush=True)
        pairs.append((clock[1], clock[0]))
    return max(pairs, key=lambda pair: pair[0] / pair[1])


def _judged(out: Path, seed: int, calls: int) -> tuple[float, float]:
    """Seconds, and the peak of all processes in MiB."""
    application = _compiled("cc", _HERE.parent / "tests/applications/long.c", out)
    variables = planted.environment(discovery.resolve(None, DEVICE).library, "offset", seed)
    target = ["--icd", str(planted.build(out)), *(f"--env={key}={value}" for key, value in variables.items())]
    command = [*_CLFUZZ, "--json", *target, "--out", str(out / str(calls)), "--", application, str(calls)]
    began, before, peak = time.monotonic(), os.times(), 0
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as judge:
        while judge.poll() is None:
            peak = max(peak, memory_in_use(judge.pid))
            time.sleep(0.5)
        verdict = json.loads(judge.communicate()[0])
    assert verdict["result"] == "driver-fault" and verdict["finding"], verdict
    seconds, busy = time.monotonic() - began, sum(os.times()[2:4]) - sum(before[2:4])
    print(
        f"  {verdict['calls']} calls: {seconds:.0f} s, {busy:.0f} s of the processors, {peak >> 20} MiB",
        flush=True,
    )
    return seconds, peak / 2**20


def long_trace(figure: int, allowed: float) -> Callable[[Path, int, float], tuple[float, float]]:
    return lambda out, seed, seconds: (_judged(out, seed, CALLS)[figure], allowed)


def growth(out: Path, seed: int, seconds: float) -> tuple[float, float]:
    return _judged(out, seed, 10 * CALLS)[0], _judged(out, seed, CALLS)[0]
