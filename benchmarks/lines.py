"""python -m benchmarks.lines BUILD LIBRARY [TIME]: `clfuzz coverage` beside gcov, after one campaign.

The driver in the folder BUILD needs -g and gcc's --coverage. Its counters are reset.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks import gcov
from clfuzz.campaign.settings import Folder
from clfuzz.commands.coverage import measure


def compare(build: Path, out: Path) -> None:
    theirs = gcov.lines(build)
    ours = {
        (file.path, line): ran
        for file in measure(Folder(out), None, print).files
        for ran, lines in ((True, file.reached), (False, file.unreached))
        for line in lines
    }
    both = ours.keys() & theirs.keys()
    alike = sum(ours[line] == theirs[line] for line in both)
    for which, lines in (("both know", both), ("gcov knows", theirs), ("either knows", ours | theirs)):
        print(f"of the {len(lines):,} lines that {which}, they agree on {alike / len(lines):.1%}")
    print(f"only clfuzz says that {sum(ours[line] > theirs[line] for line in both)} ran")
    print(f"only gcov says that {sum(ours[line] < theirs[line] for line in both)} ran")


def main(build: str, library: str, time: str = "60s") -> None:
    gcov.reset(Path(build))
    with tempfile.TemporaryDirectory() as out:
        options = ["--icd", library, "--time", time, "--jobs", "1", "--seed", "1", "--out", out]
        subprocess.run([sys.executable, "-m", "clfuzz", "fuzz", *options], check=True, capture_output=True)
        compare(Path(build), Path(out))


if __name__ == "__main__":
    main(*sys.argv[1:])
