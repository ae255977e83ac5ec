"""What the counters of a driver that was built with gcc's --coverage say."""

import json
import os
import subprocess
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any


def reset(build: Path) -> None:
    for counts in build.rglob("*.gcda"):
        counts.unlink()


def _files(build: Path) -> Iterator[tuple[str, dict[str, Any]]]:
    """Of the objects that a process has loaded."""
    command = ["gcov", "--json-format", "--stdout", *map(str, build.absolute().rglob("*.gcda"))]
    for unit in map(json.loads, subprocess.run(command, capture_output=True, check=True).stdout.splitlines()):
        for file in unit["files"]:
            path = os.path.normpath(os.path.join(unit["current_working_directory"], file["file"]))
            if not path.startswith("/usr/"):
                yield path, file


def lines(build: Path) -> dict[tuple[str, int], bool]:
    """Whether each line with code ran."""
    counts = Counter[tuple[str, int]]()
    for path, file in _files(build):
        for line in file["lines"]:
            counts[path, line["line_number"]] += line["count"]
    return {line: count > 0 for line, count in counts.items()}


def calls(build: Path) -> Counter[str]:
    counts = Counter[str]()
    for _, file in _files(build):
        for function in file["functions"]:
            counts[function["name"]] += function["execution_count"]
    return counts
