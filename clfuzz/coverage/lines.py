"""The lines of a driver's source that have run, from its blocks and its debug information."""

import os
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from clfuzz.coverage.blocks import build_id, find_blocks
from clfuzz.coverage.saved import ModuleCoverage
from clfuzz.coverage.statements import find_statements

_LONGEST_HEAD = 40  # lines


class FileCoverage(Struct, frozen=True):
    """Only lines with code count."""

    path: str
    reached: list[int]
    unreached: list[int]

    @property
    def total(self) -> int:
        return len(self.reached) + len(self.unreached)


def is_present(module: ModuleCoverage) -> bool:
    """Is the build on which this was measured still there?"""
    return module.path.is_file() and build_id(module.path) == module.digest


def line_coverage(modules: Iterable[ModuleCoverage]) -> list[FileCoverage]:
    """By path. A line has run if any of its statements has, in any module."""
    reached, every = defaultdict[str, set[int]](set), defaultdict[str, set[int]](set)
    for module in filter(is_present, modules):
        if len(find_blocks(module.path).offsets) != module.total:
            continue
        for path, rows in find_statements(module.path).by_file():
            lines, source = rows["line"].copy(), _source_of(path)
            lines[rows["is_entry"]] = [_head_of(source, line) for line in lines[rows["is_entry"]].tolist()]
            every[path].update(lines.tolist())
            reached[path].update(lines[module.seen[rows["block"]]].tolist())
    return [
        FileCoverage(path, sorted(reached[path]), sorted(every[path] - reached[path]))
        for path in sorted(every)
    ]


def _source_of(path: str) -> list[bytes]:
    with suppress(OSError):
        return Path(path).read_bytes().split(b"\n") if os.path.isfile(path) else []
    return []


def _head_of(source: list[bytes], entry: int) -> int:
    """A function is entered at its opening brace. People and gcov look for that where its parameters begin."""
    if entry > len(source) or b"{" not in source[entry - 1]:
        return entry
    head = b""
    for line in range(entry, max(entry - _LONGEST_HEAD, 0), -1):
        head = source[line - 1] + head if head else source[line - 1].partition(b"{")[0] + b"{"
        if head.count(b"(") == head.count(b")") > 0:
            return line
    return entry


def as_ranges(lines: Iterable[int], between: Iterable[int] = ()) -> str:
    """Such as 3-9, 14. A range goes on over lines without code, and ends at any of `between`."""
    wanted, runs = set(lines), list[list[int]]([[]])
    for line in sorted(wanted.union(between)):
        if line in wanted:
            runs[-1].append(line)
        else:
            runs.append([])
    return ", ".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs if run)
