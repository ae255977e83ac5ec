"""The blocks that functions, source files or a patch stand for, and the blocks that lead to them."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from clfuzz.coverage.blocks import Elf, find_blocks, function_bounds
from clfuzz.coverage.patches import Change, files_changed, files_named
from clfuzz.coverage.source_lines import lines_at
from clfuzz.coverage.statements import find_statements
from clfuzz.coverage.symbols import readable_name

Indices = NDArray[np.intp]  # into a library's `Blocks.offsets`

_SOURCE_FILE = re.compile(r"/|\.\w+$")
_CALL, _JUMP = 0xE8, 0xE9  # each with a distance of 32 bits
_CALLERS = 2  # levels of them; further up, every program passes
_REACH_OF_A_REMOVAL = 5  # lines, within which the next statement stands in for those that are gone


class Aim(Struct, frozen=True):
    """What the user asked for. Each name, and each changed file, is one goal."""

    names: tuple[str, ...] = ()
    changes: tuple[Change, ...] = ()

    @property
    def goals(self) -> list[str]:
        return [*self.names, *map(goal_of, self.changes)]

    def __bool__(self) -> bool:
        return bool(self.names or self.changes)


def is_source_file(name: str) -> bool:
    return bool(_SOURCE_FILE.search(name))


def goal_of(change: Change) -> str:
    return f"the patch to {change.path}"


def find_goals(aim: Aim, library: Path) -> dict[str, Indices]:
    """Those that have code in this library. Raises OSError."""
    goals = {name: (_of_file if is_source_file(name) else _of_function)(name, library) for name in aim.names}
    goals |= {goal_of(change): _of_change(change, library) for change in aim.changes}
    return {name: np.unique(np.array(blocks, np.intp)) for name, blocks in goals.items() if blocks}


def _is_called(function: str, name: str) -> bool:
    """A namespace may be left out, and so may the PO that PoCL puts before the names of the API."""
    return function in (name, f"PO{name}") or function.endswith(f"::{name}")


def _of_function(name: str, library: Path) -> list[int]:
    elf, word = Elf(library), name.rpartition("::")[2].lstrip("~").encode()
    symbols = (elf.name(index) for index in range(len(elf.functions)))
    own = [
        i for i, symbol in enumerate(symbols) if word in symbol and _is_called(readable_name(symbol), name)
    ]
    holders = elf.functions_at(find_blocks(library).offsets.astype(np.int64))
    blocks = np.flatnonzero(np.isin(holders, own))
    may_be_inlined = b".debug_line" in elf.sections and (own or elf.data.find(word + b"\0") >= 0)
    return [*blocks.tolist(), *(_inlined_copies(name, library, blocks) if may_be_inlined else ())]


def _inlined_copies(name: str, library: Path, own: Indices) -> list[int]:
    rows = find_statements(library).rows
    if len(own):  # a copy has the same lines, which spares asking about all others
        lines, is_own = rows["file"].astype(np.int64) << 32 | rows["line"], np.isin(rows["block"], own)
        rows = rows[np.isin(lines, lines[is_own]) & ~is_own]
    places = zip(rows["block"].tolist(), lines_at(library, rows["offset"].tolist()), strict=True)
    return [
        block for block, inlined in places if any(_is_called(function, name) for function, _, _ in inlined)
    ]


def _of_file(name: str, library: Path) -> list[int]:
    statements = find_statements(library)
    paths = files_named(name, statements.files) or files_named(os.path.realpath(name), statements.files)
    return [block for path, rows in statements.by_file() if path in paths for block in rows["block"].tolist()]


def _of_change(change: Change, library: Path) -> list[int]:
    statements, blocks = find_statements(library), list[int]()
    paths = files_changed(change, statements.files)
    for rows in (rows for path, rows in statements.by_file() if path in paths):
        code = set(rows["line"].tolist())
        following = (code.intersection(range(at, at + _REACH_OF_A_REMOVAL)) for at in change.after_removals)
        lines = [*change.added, *(min(near) for near in following if near)]
        blocks += rows["block"][np.isin(rows["line"], lines)].tolist()
    return blocks


def approaches(library: Path, blocks: Indices) -> Iterator[Indices]:
    """The blocks of the functions that hold `blocks`; then those of their direct callers, and so on outwards."""
    elf = Elf(library)
    starts = np.array([start for start, _ in function_bounds(elf)], np.int64)
    holders = np.searchsorted(starts, find_blocks(library).offsets, side="right") - 1
    sites, targets = _calls(elf)
    functions = np.unique(holders[blocks])
    for _ in range(1 + _CALLERS):
        yield np.flatnonzero(np.isin(holders, functions))
        functions = np.searchsorted(starts, sites[np.isin(targets, starts[functions])], side="right") - 1


def _calls(elf: Elf) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Where each is and where it goes. Bytes that only look like a call hardly ever point at a function's start."""
    if (text := elf.sections.get(b".text")) is None:
        return np.empty(0, np.int64), np.empty(0, np.int64)
    code = np.frombuffer(elf.data, np.uint8, text["size"], text["offset"])
    sites = np.flatnonzero((code[:-4] == _CALL) | (code[:-4] == _JUMP))
    distances = np.stack([code[sites + byte] for byte in range(1, 5)], axis=1).view("<i4")[:, 0]
    return sites + text["offset"], sites + text["offset"] + 5 + distances
