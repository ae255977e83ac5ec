"""python -m benchmarks.focus BUILD LIBRARY SECONDS FUNCTION...: how much more often --focus runs each function.

The driver in the folder BUILD needs -g and gcc's --coverage, whose counters are the judge and are reset.
"""

import sys
import tempfile
from collections import Counter
from pathlib import Path

from benchmarks import campaigns, gcov


def _calls(build: Path, library: str, seconds: float, *args: str) -> tuple[Counter[str], int]:
    gcov.reset(build)
    with tempfile.TemporaryDirectory() as out:
        status = campaigns.fuzz(Path(out), seconds, "--icd", library, "--jobs", 1, "--seed", 1, *args)
    return gcov.calls(build), status["programs"]


def main(build: str, library: str, seconds: str, *functions: str) -> None:
    default, programs = _calls(Path(build), library, float(seconds))
    print(f"the default campaign ran {programs:,} programs", flush=True)
    for function in functions:
        aimed, programs = _calls(Path(build), library, float(seconds), "--focus", function)
        ratio = (
            f"{aimed[function] / default[function]:.1f} times as many"
            if default[function]
            else "and had none"
        )
        print(
            f"{function}: {aimed[function]:,} calls in {programs:,} programs, {ratio} ({default[function]:,})",
            flush=True,
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
