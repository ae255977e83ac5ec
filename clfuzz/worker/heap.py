"""How much memory the worker's process has in use."""

import ctypes
import sys
import time

from clfuzz.system import memory_of

_SHARE = 0.03  # of the time; malloc walks its free lists to say how much is in use, and those grow
_LARGEST_IN_ARENA = 512  # bytes; Python goes to malloc only for more
_libc = ctypes.CDLL(None)


class _HeapInfo(ctypes.Structure):
    _fields_ = (("unused", ctypes.c_size_t * 4), ("mapped", ctypes.c_size_t), ("unused2", ctypes.c_size_t * 2),
                ("used", ctypes.c_size_t), ("unused3", ctypes.c_size_t * 2))  # fmt: skip


_heap_info = getattr(_libc, "mallinfo2", _HeapInfo)  # glibc has it from 2.33 on
_heap_info.restype = _HeapInfo  # type: ignore[union-attr]
# Under AddressSanitizer the process grows by the freed memory that it holds back. This count leaves that out.
_checked_heap = getattr(_libc, "__sanitizer_get_current_allocated_bytes", None)
if _checked_heap:
    _checked_heap.restype = ctypes.c_size_t


def _heap_in_use() -> int:
    if _checked_heap:
        return int(_checked_heap())
    info = _heap_info()
    return int(info.used + info.mapped)


def memory_in_use() -> tuple[int, int]:
    """Bytes that malloc has handed out, and bytes mapped for data, which also sees other allocators."""
    return _heap_in_use(), 0 if _checked_heap else memory_of("self")[2]


class Scales:
    """Weighs the heap between programs."""

    def __init__(self) -> None:
        self._credit = 0.1  # seconds

    @property
    def has_time(self) -> bool:
        return self._credit > 0

    def note_work(self, seconds: float) -> None:
        self._credit += seconds * _SHARE

    def weigh(self, tare: list[int]) -> int:
        """Without a list of ours, which would hide a small leak each time that it is shorter."""
        began, own = time.monotonic(), sys.getsizeof(tare) - sys.getsizeof([])
        heap = _heap_in_use() - own * (own > _LARGEST_IN_ARENA)
        self._credit -= time.monotonic() - began
        return heap
