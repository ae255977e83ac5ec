"""Allocators that make a driver's misuse of the heap visible."""

import ctypes.util
from contextlib import suppress
from pathlib import Path

from elftools.common.exceptions import ELFError
from elftools.elf.elffile import ELFFile

from clfuzz.runner.libraries import find_library

# Freed memory is overwritten, and no longer kept in the per-thread caches that would skip that.
POISON_FREED = "glibc.malloc.perturb=165:glibc.malloc.tcache_count=0"
ASAN_OPTIONS = (
    "abort_on_error=1:detect_leaks=0:allocator_may_return_null=1:protect_shadow_gap=0:quarantine_size_mb=64"
    ":alloc_dealloc_mismatch=0:new_delete_type_mismatch=0:detect_odr_violation=0:symbolize=0"
    # It checks only the calls of the C library in a driver that was not built for it, so the poison is needed too.
    ":max_free_fill_size=2147483647:free_fill_byte=165:max_malloc_fill_size=2147483647:malloc_fill_byte=90"
)


def _sanitizer_of(library: str) -> Path | None:
    """The AddressSanitizer runtime that a driver was linked to. It has to be loaded before all else."""
    with suppress(OSError, ELFError), open(library, "rb") as file:
        for section in ELFFile(file).iter_sections("SHT_DYNAMIC"):
            for tag in section.iter_tags("DT_NEEDED"):  # type: ignore[attr-defined]
                if "asan" in tag.needed:
                    return find_library(tag.needed)
    return None


def heap_checker(library: str, *, wanted: bool) -> dict[str, str] | None:
    """The variables that put a driver under a checking allocator, if wanted or needed; None if there is none."""
    sanitizer = _sanitizer_of(library)
    if sanitizer is None and not wanted:
        return {}
    sanitizer = sanitizer or find_library(ctypes.util.find_library("asan") or "libasan.so")
    if sanitizer:
        # It must see libstdc++ at start-up to wrap exceptions, and the driver may bring a newer one.
        beside = (folder / "libstdc++.so.6" for folder in Path(library).parents[:2])
        runtime = next((path for path in beside if path.exists()), find_library("libstdc++.so.6"))
        return {"LD_PRELOAD": f"{sanitizer} {runtime or ''}".strip(), "ASAN_OPTIONS": ASAN_OPTIONS}
    if checker := find_library("libc_malloc_debug.so.0"):
        return {"LD_PRELOAD": str(checker), "GLIBC_TUNABLES": f"{POISON_FREED}:glibc.malloc.check=3"}
    return None
