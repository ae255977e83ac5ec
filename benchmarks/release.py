"""Default campaigns, beside those of the first release."""

import compileall
import subprocess
from pathlib import Path
from unittest import mock

from benchmarks import campaigns, speed

FIRST_RELEASE = "1b17063"


def _rate(who: str, out: Path, seconds: float, *args: object) -> float:
    status = campaigns.fuzz(out, seconds, *args)
    operations, programs = status["operations"], status["programs"]
    print(
        f"  {who}: {programs / status['elapsed_s']:.0f} programs/s of {operations / programs:.1f} operations, "
        f"{status['operation_counts'].get('launch', 0) / operations:.1%} launches; "
        f"{status['findings']} findings, {status['awaiting_triage']} sightings wait",
        flush=True,
    )
    return float(operations / status["elapsed_s"])


def rate_on(device: str) -> speed.Measure:
    """One after the other, since each is to have both cores."""

    def measure(out: Path, seed: int, seconds: float) -> tuple[float, float]:
        args, tree = ("--device", device, "--seed", seed), out / "release"
        subprocess.run(["git", "clone", "--quiet", Path(__file__).parents[1], tree], check=True)
        subprocess.run(["git", "-C", tree, "checkout", "--quiet", FIRST_RELEASE], check=True)
        compileall.compile_dir(tree / "clfuzz", quiet=1)
        ours = _rate("now", out / "now", seconds, *args)
        with mock.patch.dict("os.environ", PYTHONPATH=str(tree.resolve())):
            return ours, _rate(FIRST_RELEASE, out / "then", seconds, *args)

    return measure
