"""A worker's life: answer the judge until it hangs up."""

import ctypes
import gc
import os
import socket
import tempfile
import traceback
from pathlib import Path

import pyopencl

from clfuzz import files
from clfuzz.api.settings import KEEP_KERNELS, UNSORTED_PLATFORMS
from clfuzz.worker import devices, protocol
from clfuzz.worker.calls import Caller
from clfuzz.worker.executor import Executor
from clfuzz.worker.fatal import reclaim_signals, report_fatal_signals
from clfuzz.worker.protocol import Channel, SharedMemory
from clfuzz.worker.session import Session


def serve(connection_fd: int, shared_fd: int, fatal_fd: int) -> None:
    for descriptor in (connection_fd, shared_fd, fatal_fd):
        os.set_inheritable(descriptor, False)
    channel = Channel(socket.socket(fileno=connection_fd), protocol.Request)
    gc.disable()  # nothing here makes cycles, and a collection would disturb the timing of races
    try:
        request = channel.receive()
        report_fatal_signals(fatal_fd)
        if isinstance(request, protocol.List):
            channel.send(protocol.Listed(_list_devices()))
        else:
            _run_programs(channel, request, SharedMemory(shared_fd))
    except (EOFError, ConnectionError):
        pass
    except (pyopencl.Error, _Unusable) as error:
        channel.send(protocol.Broken(str(error)))
    except MemoryError:
        channel.send(protocol.Broken("the worker ran out of memory"))
    except Exception:
        channel.send(protocol.Broken(f"an error in clfuzz's worker:\n{traceback.format_exc()}"))
    os._exit(0)  # without the driver's exit handlers, which are not under test


def _list_devices() -> list[protocol.Device]:
    try:
        return [devices.describe(device) for device in devices.all_devices()]
    finally:
        ctypes.CDLL(None).fflush(None)  # a driver that has none may have printed why


class _Unusable(Exception):
    pass


def _apply_settings(settings: tuple[str, ...]) -> Path:
    """Not every setting is part of a cache's key, so each choice of them has its own. Returns that for binaries."""
    os.environ.update(setting.partition("=")[::2] for setting in settings)
    compiling = "+".join(each for each in settings if each not in KEEP_KERNELS)
    if compiling and (cache := os.environ.get("POCL_CACHE_DIR")):
        os.environ["POCL_CACHE_DIR"] = os.path.join(cache, files.slug(compiling))
    return Path(os.environ[protocol.BINARIES], files.slug(compiling or "plain"))


def _run_programs(channel: Channel, opening: protocol.Open, shared: SharedMemory) -> None:
    notes = [""]

    def find_devices() -> list[pyopencl.Device]:
        chosen = devices.context_devices(opening.device, alone=opening.alone)
        if problem := next(filter(None, map(devices.unusable, chosen)), ""):
            raise _Unusable(problem)
        notes[:] = [devices.name_unknown_processor(device) for device in chosen]
        os.chdir(tempfile.gettempdir())  # a compiler in trouble may leave dumps of its state
        return chosen

    binaries = _apply_settings(opening.settings)
    if opening.cold:
        os.putenv(*UNSORTED_PLATFORMS.split("="))
    caller = Caller()
    session = Session(find_devices, caller, binaries)
    executor = Executor(session, caller, shared, channel)
    if not opening.cold:
        session.start()
    reclaim_signals()
    limits = (
        devices.limits_of(session.context, is_chosen=opening.alone or bool(opening.device))
        if opening.describe
        else None
    )
    channel.send(protocol.Opened(limits, notes[0]))
    while True:
        request = channel.receive()
        if isinstance(request, protocol.Batch):
            session.add_batch(request.sources, request.options)
        else:
            executor.run(request)
