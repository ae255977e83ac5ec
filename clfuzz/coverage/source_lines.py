"""Where in its source a place in a binary is, by its debug information."""

import os
import re
import subprocess
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from clfuzz.coverage.symbols import Symbols, readable_name

Line = tuple[str, str, int]  # a function, a file and a line

_TIMEOUT = 60
_ANSWER = re.compile(rb"^(.*)\n(.*):(\d+|\?).*$", re.MULTILINE)


def lines_at(path: Path, offsets: Sequence[int]) -> list[list[Line]]:
    """For each file offset, the functions inlined there and then its own; none without debug information."""
    symbols = Symbols.of(path)
    known = _known(symbols)
    if symbols.may_have_lines and (new := sorted(set(offsets) - known.keys())):
        known.update({offset: [] for offset in new})
        known.update(zip(new, _ask_addr2line(path, list(map(symbols.address, new))), strict=False))
    return [known.get(offset, []) for offset in offsets]


@lru_cache(maxsize=32)
def _known(build: Symbols) -> dict[int, list[Line]]:
    """A search meets the same crash again and again."""
    return {}


def _ask_addr2line(path: Path, addresses: list[int]) -> list[list[Line]]:
    """It also finds debug information in separate files. pyelftools takes seconds for one file of C++."""
    command = [
        "addr2line",
        "--addresses",
        "--functions",
        "--inlines",
        "--exe",
        str(path),
    ]
    with suppress(OSError, subprocess.TimeoutExpired):
        said = subprocess.run(
            command, input="\n".join(map(hex, addresses)).encode(), capture_output=True, timeout=_TIMEOUT
        ).stdout
        return [
            [
                (readable_name(function), short_path(os.fsdecode(file)), int(line))
                for function, file, line in _ANSWER.findall(answer)
                if line not in (b"?", b"0")
            ]
            for answer in re.split(rb"(?m)^0x[0-9a-f]+\n", said)[1:]
        ]
    return []


@lru_cache(maxsize=4096)
def short_path(file: str) -> str:
    """As the driver's developers know the file, and with nothing in it about this machine."""
    path = Path(os.path.normpath(file))
    root = next((up for up in path.parents if path.is_absolute() and os.path.exists(up / ".git")), None)
    short = path.relative_to(root) if root else Path(*path.parts[-2:])
    return os.fsencode(short).decode(errors="replace")
