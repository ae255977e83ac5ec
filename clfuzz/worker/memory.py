"""Host memory for transfers: guard bytes on both sides of a block, and a page that faults behind it."""

import ctypes
import mmap
from collections import deque

import numpy as np

from clfuzz.api.data import GUARD, GUARD_SIZE, PERIOD, POISON, SEED_STRIDE, Contents, fill_seeded, seeded
from clfuzz.api.steps import Allocate

# Every address of the process as one buffer, so that touching memory is a slice and not a foreign call.
SPACE = memoryview((ctypes.c_ubyte * (1 << 56)).from_address(0)).cast("B")

_PAGE = mmap.PAGESIZE
_SLOT = 1 << 18
_SLOT_ROOM = _SLOT - 3 * _PAGE
_SHELVED_SLOT, _MOST_SHELVED = 1 << 22, 8  # new pages would cost more than the transfer
_QUARANTINE = 64  # a driver may use lent memory until it gets round to destroying the object
_GUARD = bytes([GUARD]) * GUARD_SIZE
_POISON = memoryview(bytes([POISON]) * _SLOT)
_DATA = seeded(0, 2 * PERIOD).data  # a slice of this costs a fraction of numpy's
_libc = ctypes.CDLL(None)


def store_seeded(address: int, size: int, seed: Contents) -> None:
    if size <= PERIOD and isinstance(seed, int):
        start = seed * SEED_STRIDE % PERIOD
        SPACE[address : address + size] = _DATA[start : start + size]
    else:
        fill_seeded(np.frombuffer(SPACE[address : address + size], np.uint8), seed)


def poison(address: int, size: int) -> None:
    if size <= _SLOT:
        SPACE[address : address + size] = _POISON[:size]
    else:
        ctypes.memset(address, POISON, size)


class _Slot:
    """Pages that last as long as this object, and then a page that faults."""

    __slots__ = ("end", "pages", "start")

    def __init__(self, size: int) -> None:
        self.pages = mmap.mmap(-1, size + _PAGE, mmap.MAP_PRIVATE | mmap.MAP_ANONYMOUS)
        self.start = ctypes.addressof(ctypes.c_char.from_buffer(self.pages))
        self.end = self.start + size + _PAGE
        self.resize(size)
        if size > _SHELVED_SLOT:
            _libc.madvise(ctypes.c_void_p(self.start), ctypes.c_size_t(size), mmap.MADV_HUGEPAGE)

    def resize(self, size: int) -> None:
        """The pages beyond it fault, but keep their memory."""
        before, self.end = self.end, self.start + size
        access = mmap.PROT_READ | mmap.PROT_WRITE if self.end > before else 0
        _libc.mprotect(
            ctypes.c_void_p(min(before, self.end)), ctypes.c_size_t(abs(self.end - before)), access
        )


class HostMemory:
    def __init__(self) -> None:
        self._spare: list[_Slot] = [_Slot(_SLOT) for _ in range(4)]
        self._given_back: deque[_Slot] = deque()
        self._large_given_back: list[_Slot] = []
        self._shelved: list[_Slot] = []
        self._abandoned: list[_Slot] = []
        self._blocks: dict[str, tuple[_Slot, int, int, Allocate]] = {}

    def allocate(self, step: Allocate, size: int) -> int:
        if size > _SLOT_ROOM:
            self._large_given_back.clear()
            slot = self._large_slot((size // _PAGE + 4) * _PAGE)
        else:
            slot = self._spare.pop() if self._spare else _Slot(_SLOT)
        address = slot.end - size if step.edge else slot.start + _PAGE + step.skew
        SPACE[address - GUARD_SIZE : address] = _GUARD
        if not step.edge:
            SPACE[address + size : address + size + GUARD_SIZE] = _GUARD
        if step.seed is None:
            poison(address, size)
        else:
            store_seeded(address, size, step.seed)
        self._blocks[step.name] = slot, address, size, step
        return address

    def _large_slot(self, size: int) -> _Slot:
        if size > _SHELVED_SLOT:
            return _Slot(size)
        slot = self._shelved.pop() if self._shelved else _Slot(_SHELVED_SLOT)
        slot.resize(size)
        return slot

    def abandon(self) -> None:
        """After a program that was cut short, whose commands and buffers may go on using their small blocks."""
        for name in [name for name, (_, _, size, _) in self._blocks.items() if size <= _SLOT_ROOM]:
            self._abandoned.append(self._blocks.pop(name)[0])

    def free(self, name: str) -> bytes:
        """Returns the guard bytes: those before the block, then those after it."""
        slot, address, size, step = self._blocks.pop(name)
        after = _GUARD if step.edge else SPACE[address + size : address + size + GUARD_SIZE]
        guards = bytes(SPACE[address - GUARD_SIZE : address]) + after
        if size > _SLOT_ROOM:  # any use of it faults from here on, which is poison enough
            if step.lent:
                self._large_given_back.append(slot)
            elif slot.end - slot.start <= _SHELVED_SLOT and len(self._shelved) < _MOST_SHELVED:
                slot.resize(0)
                self._shelved.append(slot)
        elif step.lent:
            self._given_back.append(slot)
            if len(self._given_back) > _QUARANTINE:
                self._spare.append(self._given_back.popleft())
        else:
            poison(address, size)
            self._spare.append(slot)
        return guards
