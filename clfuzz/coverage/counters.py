"""The counters of a driver that was built with --coverage, or with clang's -fprofile-instr-generate.

It would write them as its process exits, which no worker does. So a worker calls the writers as it dies.
"""

import ctypes
import signal
import threading
from pathlib import Path

from clfuzz.coverage.breakpoints import belongs_to_driver
from clfuzz.coverage.symbols import Symbols
from clfuzz.coverage.tracer import code_mappings

WRITE_AND_END = signal.SIGRTMAX - 4
VARIABLE = "CLFUZZ_COUNTERS_OF"  # gives a worker the library, if that has counters

_WRITERS = (b"__gcov_dump", b"__gcov_exit", b"__llvm_profile_write_file")
_writing, _has_written = threading.Lock(), threading.Event()


def writer_in(library: Path) -> int | None:
    """Its file offset. Each library has its own, and none is exported."""
    symbols = Symbols.of(library)
    return next(filter(None, map(symbols.offset_of, _WRITERS)), None)


def write_counters(driver: Path) -> None:
    """Of this process. A second caller waits for the first, as either will then end the process."""
    with _writing:
        for mapping in () if _has_written.is_set() else code_mappings(Path("/proc/self/maps").read_bytes()):
            path = Path(mapping.path)
            if belongs_to_driver(path, driver) and (offset := writer_in(path)):
                address = mapping.start + offset - mapping.offset
                if mapping.start <= address < mapping.end:
                    ctypes.CFUNCTYPE(None)(address)()
        _has_written.set()
