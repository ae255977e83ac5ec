"""What outlives a program in a worker: the context, the queue `q`, and built programs."""

import ctypes
import time
from collections.abc import Callable
from pathlib import Path

import pyopencl

from clfuzz.api import constants as cl
from clfuzz.api.steps import CONTEXT, DEVICES, FIRST_CONTEXT, QUEUE, Build
from clfuzz.worker.binaries import KeptBinary
from clfuzz.worker.calls import Caller

_MAX_PROGRAMS = 160


class Session:
    def __init__(
        self, find_devices: Callable[[], list[pyopencl.Device]], caller: Caller, binaries: Path
    ) -> None:
        self._find_devices, self._caller, self._binaries = find_devices, caller, binaries
        self.building = 0.0  # seconds
        self._handles: dict[str | None, int] = {None: 0}
        self._programs: dict[tuple[str, str], int] = {}  # the least recently used first
        self._batches: dict[tuple[str, str], str] = {}

    def start(self) -> None:
        """Start the driver, unless that has been done."""
        if QUEUE not in self._handles:
            self._devices = self._find_devices()
            self._caller.device = self._devices[0].int_ptr
            self._open()

    def _open(self) -> None:
        self.context = pyopencl.Context(self._devices)
        self._handles[CONTEXT] = self._handles[FIRST_CONTEXT] = self.context.int_ptr
        self._handles |= {name: device.int_ptr for name, device in zip(DEVICES, self._devices, strict=False)}
        self._caller.values |= self._handles
        self._open_queue()

    def _open_queue(self) -> None:
        if code := self._caller.call("clCreateCommandQueue", (CONTEXT, DEVICES[0], 0), QUEUE):
            raise RuntimeError(f"clCreateCommandQueue gave {cl.error_name(code)}")
        self._handles[QUEUE] = self._caller.values[QUEUE]

    def forget_names(self) -> None:
        """All but its own, which stand for the first context again."""
        self._caller.values.clear()
        self._caller.values |= self._handles

    def replace_queue(self) -> None:
        self._caller.call("clReleaseCommandQueue", (QUEUE,))
        self._open_queue()

    def replace_context(self) -> None:
        self._caller.call("clReleaseCommandQueue", (QUEUE,))
        self.trim(0)
        del self.context
        self._open()

    def add_batch(self, sources: list[str], options: str) -> None:
        self._batches.update(dict.fromkeys(((source, options) for source in sources), "\n".join(sources)))

    def build(self, step: Build) -> int:
        """Name a built program, and return the error code."""
        batch = self._batches.get((step.source, step.options))
        if batch:
            if self._build(step.name, batch, step.options, is_batch=True) == 0:
                return 0
            # One bad kernel must not take the blame for the others, or keep them from running.
            self._batches = {key: other for key, other in self._batches.items() if other is not batch}
        return self._build(step.name, step.source, step.options)

    def _build(self, name: str, source: str, options: str, *, is_batch: bool = False) -> int:
        key, caller = (source, options), self._caller
        if key in self._programs:
            caller.values[name] = self._programs[key] = self._programs.pop(key)
            return 0
        started, used, code = time.monotonic(), time.process_time(), 0
        is_kept = is_batch and not options and len(self._devices) == 1
        kept = KeptBinary(caller, self._binaries, source) if is_kept else None
        if not (kept and kept.load(name)):
            code = caller.call("clCreateProgramWithSource", (FIRST_CONTEXT, 1, source), name)
            code = code or caller.call("clBuildProgram", (name, 0, (), options))
            if kept and not code:
                kept.note_build(name, time.process_time() - used)
        self.building += time.monotonic() - started
        if code == 0:
            self._programs[key] = caller.values[name]
        return code

    def trim(self, most: int = _MAX_PROGRAMS) -> None:
        """Only between programs, when nothing is held back."""
        while len(self._programs) > most:
            self._caller.values["evicted"] = self._programs.pop(next(iter(self._programs)))
            self._caller.call("clReleaseProgram", ("evicted",))

    def query(self, function: str, *args: object, size: int) -> bytes | None:
        """An answer that explains a failure; None if the driver does not give it."""
        answer = ctypes.create_string_buffer(size)
        self._caller.values["answer"] = ctypes.addressof(answer)
        return None if self._caller.call(function, (*args, size, ("answer", 0), None)) else answer.raw
