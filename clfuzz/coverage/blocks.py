"""Where the basic blocks of an x86-64 ELF file start.

A breakpoint inside an instruction would break the driver, so whatever is in doubt is left out.
"""

import contextlib
import functools
import hashlib
import mmap
import re
import struct
import zlib
from array import array
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from clfuzz import files

INT3 = 0xCC
# Raise this when the same file would give other blocks: saved coverage refers to them by index.
BLOCKS_VERSION = 1


@dataclass(frozen=True, eq=False)
class Blocks:
    digest: str
    offsets: NDArray[np.uint32]  # in the file, sorted


def find_blocks(path: Path) -> Blocks:
    """The blocks of `path`; none unless it is x86-64 ELF. Raises OSError if it cannot be read."""
    digest = build_id(path)
    cached = files.cache_folder() / "blocks" / f"{digest}.v{BLOCKS_VERSION}"
    # zlib is here for its checksum.
    with contextlib.suppress(OSError, ValueError, zlib.error):
        return Blocks(digest, np.frombuffer(zlib.decompress(cached.read_bytes()), np.uint32))
    elf = Elf(path)
    offsets = np.empty(0, np.uint32)
    if elf.is_x86_64:
        offsets = _block_starts(elf.data, _without_compiler(elf, function_bounds(elf)))
    with contextlib.suppress(OSError):
        files.write_atomically(cached, zlib.compress(offsets.tobytes(), 0))
    return Blocks(digest, offsets)


def build_id(path: Path) -> str:
    """Twelve hex digits that stand for the file's content.

    Not the GNU build-id note, which survives strip, patchelf and binary patches.
    """
    stat = path.stat()
    if stat.st_size < 1 << 20:  # quick to hash, and to rewrite within one tick of the file's clock
        return _hash.__wrapped__(path, ())
    return _hash(path, (stat.st_ino, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns))


@functools.lru_cache(maxsize=256)
def _hash(path: Path, _stamp: tuple[int, ...]) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:12]


_SECTION = np.dtype(
    [
        *[("name", "<u4"), ("type", "<u4"), ("flags", "<u8"), ("address", "<i8"), ("offset", "<i8")],
        *[("size", "<i8"), ("link", "<u4"), ("rest", "V20")],
    ]
)
_SYMBOL = np.dtype(
    [("name", "<u4"), ("info", "u1"), ("other", "u1"), ("section", "<u2"), ("start", "<i8"), ("size", "<i8")]
)
_SHT_SYMTAB, _SHT_DYNSYM, _SHF_EXECINSTR, _STT_FUNC, _EM_X86_64 = 2, 11, 4, 2, 62


class Elf:
    """The sections and function symbols of a 64-bit little-endian ELF file. Any other file has none.

    pyelftools makes an object of every symbol and unwind entry, which is too slow for drivers.
    """

    def __init__(self, path: Path) -> None:
        self.data: mmap.mmap | bytes = b""
        self.is_x86_64 = False
        self.sections: dict[bytes, np.void] = {}
        # Sorted by "start", which is a file offset here; of aliases, an exported one is kept.
        self.functions: NDArray[np.void] = np.empty(0, _SYMBOL)
        self._names_at = self._names_size = 0
        with (
            path.open("rb") as file,
            contextlib.suppress(ValueError, IndexError, OverflowError, struct.error),
        ):
            if file.read(6) == b"\x7fELF\x02\x01":
                self.data = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
                self._parse()

    def name(self, function: int) -> bytes:
        return self._string(self._names_at + int(self.functions["name"][function]))

    def find(self, name: bytes) -> int | None:
        """The file offset of a function, also of one that is not exported."""
        names = self.data[self._names_at : self._names_at + self._names_size]
        places = [match.start() for match in re.finditer(re.escape(name) + b"\0", names)]
        found = self.functions["start"][np.isin(self.functions["name"], places)]
        return int(found[0]) if len(found) else None

    def functions_at(self, offsets: NDArray[np.int64]) -> NDArray[np.intp]:
        """For each file offset, the index of the function that holds it, or -1."""
        if not len(self.functions):
            return np.full(len(offsets), -1, np.intp)
        index = np.searchsorted(self.functions["start"], offsets, side="right") - 1
        nearest = self.functions[index]
        return np.where(offsets < nearest["start"] + nearest["size"], index, -1)

    def _string(self, at: int) -> bytes:
        return self.data[at : self.data.find(b"\0", at)]

    def _parse(self) -> None:
        machine, table_at, count, names = struct.unpack_from("<18xH20xQ12xHH", self.data)
        table = np.frombuffer(self.data, _SECTION, count, table_at)
        names_at = int(table[names]["offset"])
        self.sections = {self._string(names_at + int(section["name"])): section for section in table}
        self.is_x86_64 = machine == _EM_X86_64

        found = [*table[table["type"] == _SHT_SYMTAB], *table[table["type"] == _SHT_DYNSYM]][0]
        symbols = np.frombuffer(self.data, _SYMBOL, found["size"] // _SYMBOL.itemsize, found["offset"])
        is_defined = (symbols["section"] > 0) & (symbols["section"] < count) & (symbols["size"] > 0)
        symbols = symbols[is_defined & (symbols["info"] & 0xF == _STT_FUNC)][::-1]  # locals come last now
        symbols["start"] += (table["offset"] - table["address"])[symbols["section"]]
        self._names_at, self._names_size = (int(table[found["link"]][key]) for key in ("offset", "size"))
        self.functions = symbols[np.unique(symbols["start"], return_index=True)[1]]


# DWARF pointer encodings: the low four bits give the format, the next three what it is relative to.
_FORMATS = {0x0: "Q", 0x2: "H", 0x3: "I", 0x4: "Q", 0xA: "h", 0xB: "i", 0xC: "q"}
_PC_RELATIVE = 0x10
_LEB128 = rb"[\x80-\xff]*[\x00-\x7f]"
_CIE = re.compile(rb"[\x01\x03]z([A-Z]*)\0(?:%b){4}(.*)" % _LEB128, re.DOTALL)


def function_bounds(elf: Elf) -> list[tuple[int, int]]:
    """The (start, end) file offsets of what has unwind information, which stripping leaves in."""
    frames = elf.sections.get(b".eh_frame")
    if frames is None:
        return []
    code = [
        (int(section["address"]), int(section["size"]), int(section["offset"]))
        for name, section in elf.sections.items()
        if section["flags"] & _SHF_EXECINSTR and b"plt" not in name
    ]
    table = elf.data[frames["offset"] : frames["offset"] + frames["size"]]
    bounds = set()
    with contextlib.suppress(struct.error):  # a damaged table: keep what came before
        for start, size in _frame_ranges(table, int(frames["address"])):
            for address, room, offset in code:
                if 0 <= start - address < start - address + size <= room:
                    bounds.add((start - address + offset, start - address + offset + size))
    return sorted(bounds)


def _frame_ranges(table: bytes, address: int) -> Iterator[tuple[int, int]]:
    encodings: dict[int, int | None] = {}
    at = 0
    while at + 8 <= len(table):
        length, to_cie = struct.unpack_from("<II", table, at)
        if length and not to_cie:
            encodings[at] = _pointer_encoding(table[at + 8 : at + 4 + length])
        elif length and (encoding := encodings.get(at + 4 - to_cie)) is not None:
            start, size = struct.unpack_from("<2" + _FORMATS[encoding & 0xF], table, at + 8)
            yield start + (address + at + 8 if encoding & _PC_RELATIVE else 0), size
        at += 4 + length


def _pointer_encoding(cie: bytes) -> int | None:
    """How the entries under this CIE write addresses, or None if they are of no use."""
    match = _CIE.match(cie)
    if not match or b"S" in match[1]:  # a signal frame starts a byte before its code
        return None
    letters, fields = match.groups()
    for letter in letters.decode():
        if not fields or (letter != "L" and fields[0] & 0xF not in _FORMATS):
            return None
        if letter == "R":
            return fields[0] if fields[0] & 0xF0 in (0, _PC_RELATIVE) else None
        fields = fields[1 + (struct.calcsize(_FORMATS[fields[0] & 0xF]) if letter == "P" else 0) :]
    return None


_MANGLED = rb"_Z(?:T[hv][n\d_]+_|GTt)?Z*N?K?[RO]?"
_COMPILER = rb"(?:4llvm|5clang|3lld|5SPIRV)"
_STD = rb"(?:S[tabsiod]|9__gnu_cxx)"
_OF_COMPILER = re.compile(rb"LLVM|%b(?:%b|%b.*%b)" % (_MANGLED, _COMPILER, _STD, _COMPILER))
_OF_ANYBODY = re.compile(rb"$|_GLOBAL__|%b(?:12_GLOBAL__N_|L|%b)" % (_MANGLED, _STD))
# A driver that only calls LLVM has some hundred of its templates; one that contains it, tens of thousands.
_MANY_FUNCTIONS = 2000


def _without_compiler(elf: Elf, bounds: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """Leave out a statically linked LLVM, which is most of such a file and not what we test.

    Static and nameless functions go too where they lie between two of LLVM's: the linker keeps
    an object file's code together.
    """
    kept: list[tuple[int, int]] = []
    unsure: list[tuple[int, int]] = []
    in_compiler, compiler_functions = False, 0
    symbols = elf.functions_at(np.array([start for start, _ in bounds], np.int64))
    for function, symbol in zip(bounds, symbols.tolist(), strict=True):
        name = elf.name(symbol) if symbol >= 0 else b""
        if _OF_COMPILER.match(name):
            if not in_compiler or len(unsure) > _MANY_FUNCTIONS:
                kept += unsure
            unsure, in_compiler = [], True
            compiler_functions += 1
        elif _OF_ANYBODY.match(name):
            unsure.append(function)
        else:
            kept += [*unsure, function]
            unsure, in_compiler = [], False
    return kept + unsure if compiler_functions > _MANY_FUNCTIONS else bounds


def _block_starts(data: mmap.mmap | bytes, bounds: list[tuple[int, int]]) -> NDArray[np.uint32]:
    is_instruction = np.zeros(len(data), np.bool_)  # only the pages that we touch cost memory
    starts = array("q")
    for start, end in bounds:
        if end <= min(len(data), 1 << 32) and (decoded := _decode(data[start:end], start)):
            is_instruction[decoded[0]] = True
            starts.extend(decoded[1])
    # Branches also lead into other functions, such as the cold half of their own.
    offsets = np.unique(np.frombuffer(starts, np.int64))
    offsets = offsets[offsets < len(data)]
    offsets = offsets[is_instruction[offsets]]
    return np.array(offsets[np.frombuffer(data, np.uint8)[offsets] != INT3], np.uint32)


def _decode(code: bytes, start: int) -> tuple[list[int], set[int]] | None:
    """One function's instructions and block starts, or None if it may hold anything but code."""
    from iced_x86 import Decoder, FlowControl, Mnemonic

    straight, branch, jump = (
        FlowControl.NEXT,
        FlowControl.CONDITIONAL_BRANCH,
        FlowControl.UNCONDITIONAL_BRANCH,
    )
    dead_ends = (jump, FlowControl.INDIRECT_BRANCH, FlowControl.RETURN, FlowControl.EXCEPTION)
    padding = (Mnemonic.NOP, Mnemonic.INT3)
    instructions, starts = [], {start}
    after_dead_end = False
    for instruction in Decoder(64, code, ip=start):
        instructions.append(instruction.ip)
        if after_dead_end and instruction.mnemonic not in padding:
            starts.add(instruction.ip)  # a case of a switch, or a landing pad
            after_dead_end = False
        flow = instruction.flow_control
        if flow == straight:
            continue
        if instruction.is_invalid:
            return None
        if flow in (branch, jump) and instruction.near_branch_target < 1 << 32:
            starts.add(instruction.near_branch_target)
        if flow == branch:
            starts.add(instruction.next_ip)
        after_dead_end = after_dead_end or flow in dead_ends
    if any(start <= target < start + len(code) for target in starts.difference(instructions)):
        return None
    return instructions, starts
