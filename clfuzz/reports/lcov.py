"""Line coverage as a tracefile for genhtml, and for the services that read LCOV."""

import os
from collections.abc import Sequence

from clfuzz.coverage.lines import FileCoverage


def tracefile(coverage: Sequence[FileCoverage]) -> bytes:
    """A breakpoint is hit once, so every count is 0 or 1."""
    lines = ["TN:clfuzz"]
    for file in coverage:
        counts = dict.fromkeys(file.reached, 1) | dict.fromkeys(file.unreached, 0)
        lines += (f"SF:{file.path}", *(f"DA:{line},{count}" for line, count in sorted(counts.items())))
        lines += (f"LH:{len(file.reached)}", f"LF:{file.total}", "end_of_record")
    return os.fsencode("\n".join(lines) + "\n")
