"""Running steps on host threads. Each step becomes native calls, which are all laid out before any thread starts.

What a call in a thread gives is not known by then, so its name gets a stand-in. Wherever that turns up among the
arguments of a later call, the thread first puts the real value in its place.
"""

import ctypes
import secrets
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import numpy as np

from clfuzz.api import constants as cl
from clfuzz.api.data import POISON, seeded
from clfuzz.api.steps import Allocate, Build, Call, Check, CheckPointer, Free, Load, Pause, Put, Step, Store
from clfuzz.worker.calls import Caller
from clfuzz.worker.memory import SPACE
from clfuzz.worker.thread_library import thread_library

# A stand-in is a tag, the number of a slot, and an offset. The tag differs in each process, so that a program's
# own number which happens to look like one cannot do so again when its failure is confirmed.
_OFFSET_BITS, _SLOT_BITS = 30, 14
_TAG = secrets.randbits(19) | 1 << 19
_WORD = (1 << 64) - 1
_libc = ctypes.CDLL(None)


class _NativeCall(ctypes.Structure):
    _fields_ = (
        ("args", ctypes.c_uint64 * 16), ("entry", ctypes.c_uint64), ("step", ctypes.c_uint64),
        ("result", ctypes.c_uint64), ("code", ctypes.c_uint64), ("expected", ctypes.c_int64),
        ("next", ctypes.c_uint64),
    )  # fmt: skip


class _NativeThread(ctypes.Structure):
    _fields_ = tuple((name, ctypes.c_uint64) for name in ("at", "is_over"))


def _address(function: Any) -> int:
    return ctypes.cast(function, ctypes.c_void_p).value or 0


@cache
def _library() -> Any:
    return ctypes.CDLL(str(thread_library()))


@cache
def _helper(name: str) -> int:
    return _address((_library() if name == "add_word" else _libc)[name])


def _word_at(address: int) -> int:
    return int.from_bytes(SPACE[address : address + 8], "little")


class Threads:
    """One `Together` step. `perform` runs a step as the main thread does."""

    def __init__(
        self, caller: Caller, perform: Callable[[Step], object], observe: Callable[[int, bytes], None]
    ) -> None:
        self._caller, self._perform, self._observe = caller, perform, observe
        self._slots: list[int] = []  # the address of each value that has a stand-in
        self._kept: list[Any] = []
        self._threads: list[_NativeCall] = []  # each stands before the first call of a thread
        self._afterwards: list[Callable[[], object]] = []
        self._blocks: dict[str, Allocate] = {}
        self._allocations: dict[int, int] = {}  # step -> the address of a result that must not be NULL
        self._last, self._step = _NativeCall(), 0

    def lay_out(self, steps: Sequence[Step], first: int) -> None:
        """Add a thread, whose steps have numbers from `first` on."""
        self._last = _NativeCall()
        self._threads.append(self._last)
        for self._step, step in enumerate(steps, first):
            self._lay_out(step)

    def run(self, progress: int) -> tuple[int, int] | None:
        """Returns a step that was refused, and its code. `progress` is the address of the present step's number."""
        try:
            return self._run(progress)
        finally:
            self._afterwards.clear()  # they refer to this object, and a worker never collects cycles

    def _run(self, progress: int) -> tuple[int, int] | None:
        threads = (_NativeThread * len(self._threads))(*(_NativeThread(each.next) for each in self._threads))
        has_run = _library().run_threads(len(threads), threads, ctypes.c_void_p(progress))
        self._caller.forget_arguments()
        values = self._caller.values
        values.update({name: self._real(value) for name, value in values.items() if self._slot_of(value)})
        if not has_run:
            raise MemoryError("a thread could not be started")
        for thread in threads:
            if thread.at:
                call = _NativeCall.from_address(thread.at)
                return call.step, ctypes.c_int32.from_address(call.code).value
        for step, result in self._allocations.items():
            if not _word_at(result):
                return step, cl.ERROR["MEM_OBJECT_ALLOCATION_FAILURE"]
        for finish in self._afterwards:
            finish()
        return None

    def _keep(self, memory: Any) -> Any:
        self._kept.append(memory)
        return memory

    def _new_memory(self, size: int) -> int:
        return int(self._keep(np.empty(size, np.uint8)).ctypes.data)

    def _name(self, name: str, address: int) -> None:
        """Its value will be at that address."""
        if len(self._slots) >> _SLOT_BITS:
            raise MemoryError("threads make too many objects")
        self._caller.values[name] = (_TAG << _SLOT_BITS | len(self._slots)) << _OFFSET_BITS
        self._slots.append(address)

    def _slot_of(self, word: int) -> int:
        slot = (word >> _OFFSET_BITS) - (_TAG << _SLOT_BITS)
        return self._slots[slot] if 0 <= slot < len(self._slots) else 0

    def _real(self, word: int) -> int:
        slot = self._slot_of(word)
        return _word_at(slot) + word % (1 << _OFFSET_BITS) if slot else word

    def _fill_in(self, address: int) -> None:
        """If there is a stand-in at this address, have the thread replace it."""
        if slot := self._slot_of(word := _word_at(address)):
            SPACE[address : address + 8] = (word % (1 << _OFFSET_BITS)).to_bytes(8, "little")
            self._add(_helper("add_word"), address, slot)

    def _add(self, entry: int, *args: int) -> _NativeCall:
        call: _NativeCall = self._keep(_NativeCall(args, entry, self._step))
        for index, arg in enumerate(args):
            if arg >> 63:
                self._fill_in(ctypes.addressof(call) + 8 * index)
        self._last.next, self._last = ctypes.addressof(call), call
        return call

    def _copy(self, source: int, size: int) -> int:
        """The address at which these bytes will be, as they are at this point of the thread."""
        self._add(_helper("memcpy"), copy := self._new_memory(size), source, size)
        return copy

    def _lay_out(self, step: Step) -> None:
        address, later = self._caller.address, self._afterwards.append
        match step:
            case Call():
                self._lay_out_call(step)
            case Check():
                copy = self._copy(address(step.at), step.size)
                later(lambda: self._observe(step.check, bytes(SPACE[copy : copy + step.size])))
            case CheckPointer():
                at, expected = address(step.at), address(step.expected)
                copy = self._copy(at, 8) if step.stored else 0
                later(lambda: self._observe_distance(step.check, _word_at(copy) if copy else at, expected))
            case Store():
                data = self._keep(seeded(step.seed, step.size).copy())
                self._add(_helper("memcpy"), address(step.at), data.ctypes.data, step.size)
            case Load():
                self._name(step.name, self._copy(address(step.at), 8))
            case Put():
                word = self._new_memory(8)
                SPACE[word : word + 8] = address(step.pointer).to_bytes(8, "little")
                self._fill_in(word)
                self._add(_helper("memcpy"), address(step.at), word, 8)
            case Pause():
                self._add(_helper("usleep"), step.microseconds)
            case Free():
                if (block := self._blocks.get(step.name)) and not block.lent:
                    self._add(_helper("memset"), address((step.name, 0)), POISON, int(block.size))
                later(lambda: self._perform(step))
            case Build():
                pass  # the executor has seen to it
            case _:
                if isinstance(step, Allocate):
                    self._blocks[step.name] = step
                self._perform(step)

    def _observe_distance(self, check: int, actual: int, expected: int) -> None:
        self._observe(check, ((self._real(actual) - self._real(expected)) & _WORD).to_bytes(8, "little"))

    def _lay_out_call(self, step: Call) -> None:
        prepared = self._caller.prepare(step.function, step.args)
        for word in prepared.words:
            self._fill_in(word)
        call = self._add(_address(prepared.entry), *prepared.args)
        result = ctypes.addressof(call) + _NativeCall.result.offset
        call.code, call.expected = result if prepared.returns == "code" else prepared.error, step.expect
        for name, address in prepared.outputs:
            self._name(name, self._copy(address, 8))
        if step.result:
            self._name(step.result, result)
        if step.function == "clSVMAlloc":
            self._allocations[self._step] = result
        if prepared.size:
            self._add(_helper("memset"), prepared.first, POISON, prepared.size)
