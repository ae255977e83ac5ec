"""Names for places in a binary, short and steady enough for titles and reports."""

import functools
import re
from collections import Counter
from pathlib import Path

import numpy as np

from clfuzz.coverage.blocks import Elf, build_id, find_blocks
from clfuzz.coverage.saved import ModuleCoverage

_TEXT = re.compile(rb"[\t\n -~]{6,400}\0")
_DEBUG_SECTIONS = (b".debug_line", b".gnu_debuglink")


class Symbols:
    """A file's functions, from .symtab or else .dynsym."""

    def __init__(self, elf: Elf | None) -> None:
        self._elf = elf

    @staticmethod
    def of(path: Path) -> "Symbols":
        """A missing or non-ELF file has no functions."""
        try:
            stat = path.stat()
            return _load(path, (stat.st_ino, stat.st_size, stat.st_ctime_ns))
        except (OSError, ValueError):
            return Symbols(None)

    def file_offset(self, address: int) -> int:
        """Of an address in the code, as the file's symbols give it."""
        code = self._elf.sections.get(b".text") if self._elf else None
        return address if code is None else address + int(code["offset"]) - int(code["address"])

    def address(self, file_offset: int) -> int:
        return file_offset - self.file_offset(0)

    def is_text(self, place: int) -> bool:
        """Does a string of the file's begin there? `place` counts as the code's file offsets do."""
        constants = self._elf.sections.get(b".rodata") if self._elf else None
        if self._elf is None or constants is None:
            return False
        within = self.address(place) - int(constants["address"])
        return 0 <= within < constants["size"] and bool(
            _TEXT.match(self._elf.data, int(constants["offset"]) + within)
        )

    @property
    def may_have_lines(self) -> bool:
        return self._elf is not None and not self._elf.sections.keys().isdisjoint(_DEBUG_SECTIONS)

    def offset_of(self, symbol: bytes) -> int | None:
        return self._elf.find(symbol) if self._elf else None

    def function_at(self, file_offset: int) -> str | None:
        """Never the nearest function: in a stripped file that is nearly always the wrong one."""
        if self._elf is None or not 0 <= file_offset < len(self._elf.data):
            return None
        function = int(self._elf.functions_at(np.array([file_offset], np.int64))[0])
        return readable_name(self._elf.name(function)) if function >= 0 else None


@functools.lru_cache(maxsize=32)
def _load(path: Path, _stamp: tuple[int, ...]) -> Symbols:
    return Symbols(Elf(path))


def function_coverage(module: ModuleCoverage) -> list[tuple[str, int, int]]:
    """(function, blocks hit, blocks in all) by name; overloads and clones count as one function."""
    try:
        if build_id(module.path) != module.digest:
            return []
        offsets, elf = find_blocks(module.path).offsets, Elf(module.path)
    except (OSError, ImportError):  # finding blocks anew needs the disassembler
        return []
    if len(offsets) != module.total:
        return []
    functions = elf.functions_at(offsets.astype(np.int64))
    hits = Counter(functions[module.seen].tolist())
    hit: Counter[str] = Counter()
    total: Counter[str] = Counter()
    for function, blocks in Counter(functions[functions >= 0].tolist()).items():
        name = readable_name(elf.name(function))
        hit[name] += hits[function]
        total[name] += blocks
    return [(name, hit[name], total[name]) for name in sorted(total)]


_CLONE = re.compile(rb"(\.(part|cold|isra|constprop|localalias|lto_priv|llvm|__uniq|specialized|\d+))+$|@.*")
_RUST_HASH = re.compile(r"::h[0-9a-f]{16}$")
_RUST_ESCAPES = {"LT": "<", "GT": ">", "LP": "(", "RP": ")", "RF": "&", "BP": "*", "C": ",", "SP": "@"}
# Brackets in an operator's name do not nest, so those come first.
_TOKEN = re.compile(
    r"\(anonymous namespace\)|\boperator(?:\(\)|\[\]|<=>|<<=?|>>=?|->\*?|[<>]=?| \w+(?:\[\])?)|->|\w+|."
)


def readable_name(symbol: bytes) -> str:
    """The qualified name, without parameters, template arguments or what varies between builds."""
    symbol = _CLONE.sub(b"", symbol)
    name = _demangle(symbol) if symbol.startswith(b"_Z") else None
    if name is None:
        return symbol.decode(errors="replace")
    if _RUST_HASH.search(name):
        name = re.sub(r"(^|::)_\$", r"\1$", _RUST_HASH.sub("", name)).replace("..", "::")
        name = re.sub(r"\$u([0-7][0-9a-f])\$", lambda match: chr(int(match[1], 16)), name)
        return re.sub(r"\$([A-Z]+)\$", lambda match: _RUST_ESCAPES.get(match[1], match[0]), name)
    return _qualified_name(name) or name


def _qualified_name(signature: str) -> str:
    signature = re.sub(r"(?<=\))( const| volatile| &&?)+", "", signature)
    words, depth = [""], 0
    for token in _TOKEN.findall(signature):
        if token in ("<", "(", "["):
            depth += 1
        elif token in (">", ")", "]"):
            depth -= 1
        elif depth == 0 and token == " ":
            words.append("")
        elif depth == 0:
            words[-1] += token
    # What comes before the name is a return type, or "virtual thunk to".
    return next((word for word in reversed(words) if word), "")


def _demangle(symbol: bytes) -> str | None:
    import cxxfilt  # not at the top: it loads the system's libstdc++, and a driver may need a newer one

    try:
        name: bytes = cxxfilt.demangleb(symbol)
    except cxxfilt.Error:
        return None
    return name.decode(errors="replace")
