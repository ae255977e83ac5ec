"""Keeping a batch of kernels for the next worker, where the driver has no cache that does."""

import ctypes
import hashlib
from contextlib import suppress
from pathlib import Path

from clfuzz import files
from clfuzz.api import constants as cl
from clfuzz.api.steps import DEVICES, FIRST_CONTEXT
from clfuzz.worker.calls import Caller

_SLOW = 0.15  # processor seconds
_NOT_CACHED = 0.4  # of the first build's time


class KeptBinary:
    """Only for builds without options, since a program from a binary need not know what those have asked for."""

    def __init__(self, caller: Caller, folder: Path, source: str) -> None:
        self._caller, self._binary = caller, folder / hashlib.sha256(source.encode()).hexdigest()[:32]
        self._first_time = self._binary.with_suffix(".seconds")

    def load(self, name: str) -> bool:
        """Returns whether `name` is now the built program."""
        try:
            binary = ctypes.create_string_buffer(self._binary.read_bytes())
        except OSError:
            return False
        call, self._caller.values["kept.binary"] = self._caller.call, ctypes.addressof(binary)
        made = (FIRST_CONTEXT, 1, DEVICES[:1], (len(binary) - 1,), ("kept.binary",))
        return not (
            call("clCreateProgramWithBinary", made, name) or call("clBuildProgram", (name, 0, (), ""))
        )

    def note_build(self, name: str, seconds: float) -> None:
        """Asking for a binary makes some drivers compile much more, so one that has a cache is never asked."""
        with suppress(OSError, ValueError):
            if not self._first_time.exists():
                files.write_atomically(self._first_time, str(seconds))
            elif seconds > max(_SLOW, float(self._first_time.read_text()) * _NOT_CACHED):
                self._save(name)

    def _save(self, name: str) -> None:
        call, values, size = self._caller.call, self._caller.values, ctypes.c_size_t()
        values["kept.size"] = ctypes.addressof(size)
        if call("clGetProgramInfo", (name, cl.INFO["PROGRAM_BINARY_SIZES"], 8, ("kept.size", 0), None)):
            return
        binary = ctypes.create_string_buffer(size.value)
        values["kept.binary"] = ctypes.addressof(binary)
        if size.value and not call(
            "clGetProgramInfo", (name, cl.INFO["PROGRAM_BINARIES"], 8, ("kept.binary", None), None)
        ):
            files.write_atomically(self._binary, binary.raw)
