"""Native backtraces: of the thread that dies, and of every thread of a worker that hangs.

faulthandler first notes the signal, in C, so that a crash is known even where the heap is too
damaged for Python to run. It then passes the signal to our handler, which allocates no heap memory.
"""

import ctypes
import faulthandler
import functools
import os
import signal
import threading
from collections.abc import Callable
from pathlib import Path

from clfuzz.coverage import counters

BACKTRACE = b"\n@backtrace\n"  # then hexadecimal addresses, a line each; then MAPS
MAPS = b"@maps\n"  # then /proc/self/maps
END = b"@end\n"
THREAD = b"@thread "  # then its id and its hexadecimal addresses, on one line
# A thread answers either with THREAD. Mesa's threads block every signal but the second.
WHERE_ARE_YOU = (signal.SIGRTMAX - 3, signal.SIGSYS)

_SIGNALS = (signal.SIGSEGV, signal.SIGBUS, signal.SIGILL, signal.SIGABRT)
_DEPTH = 96
_libc = ctypes.CDLL(None)
_kept: list[object] = []
_actions: dict[int, ctypes.Array[ctypes.c_char]] = {}  # ours, for the signals that LLVM would swallow
_has_compiled = threading.Event()


class _Stack(ctypes.Structure):
    _fields_ = (("base", ctypes.c_void_p), ("flags", ctypes.c_int), ("size", ctypes.c_size_t))


def report_fatal_signals(fd: int) -> None:
    frames, chunk = (ctypes.c_size_t * _DEPTH)(), memoryview(bytearray(1 << 16))
    backtrace, set_handler, resend = getattr(_libc, "backtrace", None), _libc.signal, _libc["raise"]
    counted = os.environ.get(counters.VARIABLE, "")

    @ctypes.CFUNCTYPE(None, ctypes.c_int)  # type: ignore[untyped-decorator]
    def on_signal(number: int) -> None:
        set_handler(number, None)
        os.write(fd, BACKTRACE)
        for index in range(backtrace(frames, _DEPTH) if backtrace else 0):
            os.write(fd, b"%x\n" % frames[index])
        os.write(fd, MAPS)
        maps = os.open(b"/proc/self/maps", os.O_RDONLY)
        while length := os.readv(maps, [chunk]):
            os.write(fd, chunk[:length])
        os.write(fd, END)
        if counted:
            counters.write_counters(Path(counted))
        resend(number)

    @ctypes.CFUNCTYPE(None, ctypes.c_int)  # type: ignore[untyped-decorator]
    def on_last_request(number: int) -> None:
        counters.write_counters(Path(counted))
        resend(signal.SIGKILL)

    @ctypes.CFUNCTYPE(None, ctypes.c_int)  # type: ignore[untyped-decorator]
    def on_question(number: int) -> None:
        own = (ctypes.c_size_t * _DEPTH)()
        addresses = b" ".join(
            b"%x" % own[index] for index in range(backtrace(own, _DEPTH) if backtrace else 0)
        )
        os.write(fd, b"%b%d %b\n" % (THREAD, threading.get_native_id(), addresses))

    if backtrace:
        backtrace(frames, 1)  # the first call loads the unwinder
    for number in _SIGNALS:
        set_handler(number, on_signal)
    for question in WHERE_ARE_YOU:
        set_handler(question, on_question)
    if counted:
        set_handler(counters.WRITE_AND_END, on_last_request)
    faulthandler.enable(fd, all_threads=False)
    for swallowed in (signal.SIGABRT, signal.SIGSYS):
        _actions[swallowed] = ctypes.create_string_buffer(256)  # room for a struct sigaction
        _libc.sigaction(swallowed, None, _actions[swallowed])
    stack = ctypes.create_string_buffer(1 << 18)  # faulthandler's own is too small to run Python on
    _libc.sigaltstack(ctypes.byref(_Stack(ctypes.addressof(stack), 0, len(stack))), None)
    _kept.extend((on_signal, on_last_request, on_question, stack))


def reclaim_signals() -> None:
    """LLVM's handler gives way to ours and returns. A fault then strikes again, but `abort` ends the process."""
    for number, action in _actions.items():
        _libc.sigaction(number, action, None)


def reclaiming_signals(compile_: Callable[..., int]) -> Callable[..., int]:
    """LLVM takes the signals early in its first compile, which may well be the one that aborts."""

    def keep_reclaiming() -> None:
        while not _has_compiled.wait(0.005):
            reclaim_signals()

    @functools.wraps(compile_, assigned=(), updated=())
    def call(*args: object) -> int:
        if not _has_compiled.is_set():
            threading.Thread(target=keep_reclaiming).start()
        result = compile_(*args)
        _has_compiled.set()
        reclaim_signals()
        return result

    return call
