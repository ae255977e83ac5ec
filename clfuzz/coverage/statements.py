"""Which line of source each of a library's statements is, and in which basic block it starts."""

import os
import re
import zlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np
from elftools.common.exceptions import DWARFError, ELFError
from elftools.elf.elffile import ELFFile
from numpy.typing import NDArray

from clfuzz import files
from clfuzz.coverage.blocks import BLOCKS_VERSION, Elf, find_blocks, function_bounds
from clfuzz.coverage.symbols import Symbols

_VERSION = 2
_ROW = np.dtype([("offset", "<i8"), ("block", "<i4"), ("file", "<i4"), ("line", "<i4"), ("is_entry", "?")])
_SYSTEM_HEADERS = re.compile(r"/usr/(local/)?(include|lib\w*)/")
_DEBUG_FILES = Path("/usr/lib/debug/.build-id")


@dataclass(frozen=True, eq=False)
class Statements:
    files: list[str]  # as the compiler saw them
    rows: NDArray[np.void]  # of _ROW; "block" is an index into `Blocks.offsets`

    def by_file(self) -> Iterator[tuple[str, NDArray[np.void]]]:
        rows = self.rows[np.argsort(self.rows["file"], kind="stable")]
        present, starts = np.unique(rows["file"], return_index=True)
        return zip((self.files[index] for index in present), np.split(rows, starts[1:]), strict=False)


def find_statements(path: Path) -> Statements:
    """None without debug information. The system's headers are left out. Raises OSError."""
    blocks = find_blocks(path)
    cached = files.cache_folder() / "lines" / f"{blocks.digest}.v{BLOCKS_VERSION}.{_VERSION}"
    with suppress(OSError, ValueError, KeyError, EOFError, BadZipFile, zlib.error), np.load(cached) as stored:
        return Statements(stored["files"].tolist(), stored["rows"])
    names: dict[str, int] = {}
    to_offset = Symbols.of(path).file_offset(0)
    rows = np.array(
        [
            (at + to_offset, 0, names.setdefault(file, len(names)), line, False)
            for at, file, line in _line_table(path)
        ],
        _ROW,
    )
    if len(rows) and len(blocks.offsets):
        rows["block"] = np.searchsorted(blocks.offsets, rows["offset"], side="right") - 1
        starts, ends = np.array(function_bounds(Elf(path)), np.int64).T
        function = np.searchsorted(starts, rows["offset"], side="right") - 1
        rows["is_entry"] = rows["offset"] == starts[function]
        # Other code has no blocks, and would take the coverage of whatever lies before it.
        is_decoded = (
            (function >= 0) & (rows["offset"] < ends[function]) & np.isin(starts, blocks.offsets)[function]
        )
        rows = np.unique(rows[is_decoded])
        np.savez_compressed(content := BytesIO(), files=np.array(list(names)), rows=rows)
        with suppress(OSError):
            files.write_atomically(cached, content.getvalue())
        return Statements(list(names), rows)
    return Statements([], rows[:0])


def _line_table(path: Path) -> Iterator[tuple[int, str, int]]:
    """An optimizer scatters a line's instructions, so only those that are marked as a statement's start count."""
    with (
        suppress(ELFError, DWARFError, FileNotFoundError),
        ELFFile.load_from_path(os.fsencode(_with_debug_information(path))) as elf,
    ):
        dwarf = elf.get_dwarf_info(relocate_dwarf_sections=False)
        for unit in dwarf.iter_CUs() if dwarf.has_debug_info else ():
            if (program := dwarf.line_program_for_CU(unit)) is None:
                continue
            folder = unit.get_top_DIE().attributes.get("DW_AT_comp_dir")
            names = _file_names(program.header, folder.value if folder else b"")
            for entry in program.get_entries():
                row = entry.state
                if row and row.is_stmt and row.line and not row.end_sequence and row.file in names:
                    yield row.address, names[row.file], row.line


def _with_debug_information(path: Path) -> Path:
    """A distribution's package of debug symbols keeps them under the build id."""
    elf = Elf(path)
    if (note := elf.sections.get(b".note.gnu.build-id")) is not None:
        name = elf.data[note["offset"] + 16 : note["offset"] + note["size"]].hex()
        if (apart := _DEBUG_FILES / name[:2] / f"{name[2:]}.debug").exists():
            return apart
    return path


def _file_names(header: Any, compiled_in: bytes) -> dict[int, str]:
    first = 0 if header.version >= 5 else 1
    folders = [b""] * first + list(header.include_directory)
    names = (
        os.path.normpath(os.fsdecode(os.path.join(compiled_in, folders[entry.dir_index], entry.name)))
        for entry in header.file_entry
    )
    return {index: name for index, name in enumerate(names, first) if not _SYSTEM_HEADERS.match(name)}
