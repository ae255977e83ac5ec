"""The lines of a driver's source that have run, from its blocks and its debug information."""

from collections import defaultdict
from collections.abc import Iterable

from msgspec import Struct

from clfuzz.coverage.blocks import build_id, find_blocks
from clfuzz.coverage.saved import ModuleCoverage
from clfuzz.coverage.statements import find_statements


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
            every[path].update(rows["line"].tolist())
            reached[path].update(rows["line"][module.seen[rows["block"]]].tolist())
    return [
        FileCoverage(path, sorted(reached[path]), sorted(every[path] - reached[path]))
        for path in sorted(every)
    ]


def as_ranges(lines: Iterable[int], between: Iterable[int] = ()) -> str:
    """Such as 3-9, 14. A range goes on over lines without code, and ends at any of `between`."""
    wanted, runs = set(lines), list[list[int]]([[]])
    for line in sorted(wanted.union(between)):
        if line in wanted:
            runs[-1].append(line)
        else:
            runs.append([])
    return ", ".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs if run)
