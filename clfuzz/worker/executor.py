"""Running steps, and passing on what they observe. Nothing here knows what is expected."""

import ctypes
import resource
import time
from collections.abc import Callable, Iterator
from itertools import pairwise
from math import prod
from typing import Any

from clfuzz.api import constants as cl
from clfuzz.api.calls import CALLS
from clfuzz.api.data import seeded
from clfuzz.api.steps import (
    DEVICES,
    Alias,
    Allocate,
    Attempt,
    Build,
    Call,
    Cap,
    Check,
    CheckPointer,
    Count,
    Free,
    Hear,
    Listen,
    Load,
    Loop,
    Pause,
    Put,
    Rows,
    Start,
    Step,
    Store,
    Together,
)  # fmt: skip
from clfuzz.system import memory_of
from clfuzz.worker.calls import Caller
from clfuzz.worker.fatal import reclaim_signals
from clfuzz.worker.heap import Scales, memory_in_use
from clfuzz.worker.memory import SPACE, HostMemory, store_seeded
from clfuzz.worker.output import Output
from clfuzz.worker.protocol import Channel, Done, Observed, Run, SharedMemory
from clfuzz.worker.session import Session
from clfuzz.worker.threads import Threads

_MAX_RECORDS = 4 * 1024
_BUILD_ERRORS = {cl.ERROR[f"{stage}_PROGRAM_FAILURE"] for stage in ("BUILD", "COMPILE", "LINK")}
_EVENT_FAILED = cl.ERROR["EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST"]


class _Refused(Exception):
    def __init__(self, code: int) -> None:
        self.code = code


class Executor:
    def __init__(self, session: Session, caller: Caller, shared: SharedMemory, channel: Channel) -> None:
        self._session, self._caller, self._values, self._channel = session, caller, caller.values, channel
        self._window, self._progress = memoryview(shared.window), shared.progress
        self._host, self._output = HostMemory(), Output()
        self._steps: list[Step] = []
        self._records: list[int] = []
        self._first = self._used = 0  # of the window: where the records start, and where they end
        self._round = self._depth = 0
        self._scales = Scales()
        self._grace = self._loops_end = 0.0
        self._has_missed_callback = False
        self._handlers: dict[type, Callable[[Any], int | None]] = {
            Build: self._build, Allocate: self._allocate, Free: self._free,
            Store: self._store, Check: self._check, CheckPointer: self._check_pointer, Load: self._load,
            Count: self._count, Pause: self._pause, Loop: self._loop, Attempt: self._attempt, Cap: self._cap,
            Listen: lambda step: self._output.listen(), Hear: self._hear, Put: self._put, Alias: self._alias,
            Start: self._start, Together: self._together,
        }  # fmt: skip

    def run(self, request: Run) -> None:
        self._grace, self._used, self._steps = request.grace, 0, []
        weighs = len(request.programs) == 1 or self._scales.has_time
        heap = self._scales.weigh(self._records) if weighs else 0
        for number, steps in enumerate(request.programs):
            self._progress[SharedMemory.PROGRAM] = number
            self._loops_end = time.monotonic() + request.loop_seconds if request.loop_seconds else 0
            done = self._run_program(steps)
            self._scales.note_work(done.seconds)
            if weighs:
                done.heap = self._scales.weigh(done.records)
                done.gained, heap = done.heap - heap, done.heap
            self._channel.send(done)
            if done.code is not None:
                return

    def _run_program(self, steps: list[Step]) -> Done:
        self._steps, self._session.building, began = steps, 0, time.monotonic()
        self._records, self._first, self._depth, self._has_missed_callback = [], self._used, 0, False
        self._round = self._progress[SharedMemory.ROUND] = 0
        try:
            self._run(0, len(steps))
        except _Refused as refusal:
            self._cap(Cap(None))
            done = self._explain(refusal.code)
            self._session.forget_names()
            self._host.abandon()
            return done
        self._session.trim()
        if len(self._values) > 4096:
            self._session.forget_names()
        self._progress[SharedMemory.STEP] = 0
        return Done(self._records, self._first, time.monotonic() - began, self._session.building)

    def _run(self, index: int, stop: int) -> None:
        steps, handlers, progress, call = self._steps, self._handlers, self._progress, self._caller.call
        while index < stop:
            step = steps[index]
            progress[0] = index  # SharedMemory.STEP
            index += 1
            if type(step) is not Call:
                index += handlers[type(step)](step) or 0  # a handler returns how many steps it has run itself
            elif (code := call(step.function, step.args, step.result)) != step.expect:
                raise _Refused(code)
            elif step.function == "clSVMAlloc" and step.result and not self._values[step.result]:
                raise _Refused(cl.ERROR["MEM_OBJECT_ALLOCATION_FAILURE"])

    def _observe(self, check: int, data: bytes | memoryview, start: int = 0) -> None:
        size, window = len(data), self._window
        while self._used + size > SharedMemory.WINDOW or len(self._records) > _MAX_RECORDS:
            part = min(SharedMemory.WINDOW - self._used, size)
            window[self._used : self._used + part] = data[:part]
            self._records += (check, self._round, start, part)
            self._hand_over()
            data, start, size = data[part:], start + part, size - part
        window[self._used : self._used + size] = data
        self._used += size
        self._records += (check, self._round, start, size)

    def _hand_over(self) -> None:
        self._channel.send(Observed(self._records, self._first))
        self._channel.receive()
        self._records, self._first, self._used = [], 0, 0

    def _build(self, step: Build) -> None:
        if code := self._session.build(step):
            raise _Refused(code)

    def _allocate(self, step: Allocate) -> None:
        size = self._values[step.size] if isinstance(step.size, str) else step.size
        self._values[step.name] = self._host.allocate(step, size)

    def _free(self, step: Free) -> None:
        self._observe(step.check, self._host.free(step.name))

    def _row_addresses(self, first: int, rows: Rows) -> Iterator[int]:
        row_pitch, slice_pitch = self._values[rows.row_pitch], self._values[rows.slice_pitch]
        return (
            first + z * slice_pitch + y * row_pitch for z in range(rows.depth) for y in range(rows.height)
        )

    def _store(self, step: Store) -> None:
        address, size = self._caller.address(step.at), step.size
        if step.rows is None:
            store_seeded(address, size, step.seed)
            return
        data = seeded(step.seed, size * step.rows.height * step.rows.depth).data
        for index, row in enumerate(self._row_addresses(address, step.rows)):
            SPACE[row : row + size] = data[index * size : (index + 1) * size]

    def _check(self, step: Check) -> None:
        address, size = self._caller.address(step.at), step.size
        if step.rows is None:
            self._observe(step.check, SPACE[address : address + size])
        else:
            rows = self._row_addresses(address, step.rows)
            self._observe(step.check, b"".join([SPACE[row : row + size] for row in rows]))

    def _check_pointer(self, step: CheckPointer) -> None:
        actual = self._caller.address(step.at)
        if step.stored:
            actual = int.from_bytes(SPACE[actual : actual + 8], "little")
        distance = (actual - self._caller.address(step.expected)) % (1 << 64)
        self._observe(step.check, distance.to_bytes(8, "little"))

    def _load(self, step: Load) -> None:
        address = self._caller.address(step.at)
        self._values[step.name] = int.from_bytes(SPACE[address : address + 8], "little")

    def _put(self, step: Put) -> None:
        address = self._caller.address(step.at)
        SPACE[address : address + 8] = self._caller.address(step.pointer).to_bytes(8, "little")

    def _count(self, step: Count) -> None:
        counts, token = self._caller.calls_back, self._values[step.counter]
        if step.wait and not self._has_missed_callback:  # one is enough to fail the program
            # A callback has no deadline, so it is missing only once nothing is left that could hold it up.
            session = self._session
            for share, give_up in ((0.2, session.replace_queue), (0.1, session.replace_context), (1, None)):
                deadline, nap = time.monotonic() + self._grace * share, 5e-6
                while not counts[token] and time.monotonic() < deadline:
                    time.sleep(nap := min(nap * 2, 0.01))
                if not counts[token] and give_up:
                    give_up()
        calls = counts.pop(token) if step.wait else counts[token]
        self._observe(step.check, bytes([min(calls, 255)]))
        self._has_missed_callback |= step.wait and not calls
        if step.wait and not calls and self._depth:  # so that the judge can end the loop
            self._hand_over()

    def _hear(self, step: Hear) -> None:
        address = self._caller.address(step.at)
        SPACE[address : address + step.size] = self._output.hear(step.size)

    def _pause(self, step: Pause) -> None:
        time.sleep(step.microseconds / 1e6)

    def _loop(self, step: Loop) -> int:
        first, quarter, samples = self._progress[SharedMemory.STEP] + 1, max(step.count // 4, 1), []
        self._depth += 1
        for number in range(step.count):
            if self._depth == 1:
                self._round = self._progress[SharedMemory.ROUND] = number
            self._run(first, first + step.length)
            if step.check is not None and (number + 1) % quarter == 0:
                self._hand_over()  # or our own records would count as growth
                samples.append(memory_in_use())
            if step.check is None and self._loops_end and time.monotonic() > self._loops_end:
                break  # its rounds are all alike, so what follows expects the same
        self._depth -= 1
        if step.check is not None:
            # The first quarter warms caches up. A pool that fills later stops growing; a leak never does.
            heap, mapped = (
                min(after - before for before, after in pairwise(series)) // quarter
                for series in zip(*samples, strict=True)
            )
            self._observe(step.check, max(heap, mapped if mapped >= 1024 else 0, 0).to_bytes(8, "little"))
        return step.length

    def _attempt(self, step: Attempt) -> int:
        first, succeeded = self._progress[SharedMemory.STEP] + 1, False
        if step.needs is None or self._values[step.needs]:
            try:
                self._run(first, first + step.length)
                succeeded = True
            except _Refused as refusal:
                if refusal.code not in cl.RESOURCE_ERRORS:
                    raise
        if step.name:
            self._values[step.name] = succeeded
        return step.length

    def _start(self, step: Start) -> None:
        self._session.start()
        reclaim_signals()

    def _alias(self, step: Alias) -> None:
        self._values |= {name: self._values[other] for name, other in step.names.items()}

    def _together(self, step: Together) -> int:
        threads = Threads(self._caller, lambda step: self._handlers[type(step)](step), self._observe)
        first = self._progress[SharedMemory.STEP] + 1
        for index in range(first, first + step.length):
            # They make calls of their own, which would overwrite the arguments of prepared ones.
            if type(each := self._steps[index]) is Build:
                self._progress[SharedMemory.STEP] = index
                self._build(each)
        for length in step.lengths:
            threads.lay_out(self._steps[first : first + length], first)
            first += length
        refusal = threads.run(ctypes.addressof(ctypes.c_char.from_buffer(self._progress)))
        reclaim_signals()  # one of them may have compiled
        if refusal:
            self._progress[SharedMemory.STEP], code = refusal
            raise _Refused(code)
        return step.length

    def _cap(self, step: Cap) -> None:
        hard = resource.getrlimit(resource.RLIMIT_AS)[1]
        soft = hard if step.size is None else memory_of("self")[0] + step.size
        resource.setrlimit(resource.RLIMIT_AS, (soft if hard < 0 else min(soft, hard), hard))

    def _explain(self, code: int) -> Done:
        """Ask the driver what it takes to tell a fault from a limit."""
        step, session = self._steps[self._progress[SharedMemory.STEP]], self._session
        done = Done(self._records, self._first, building=session.building, code=code)
        if code in _BUILD_ERRORS:
            program = (
                step.name if isinstance(step, Build) else step.args[0] if isinstance(step, Call) else None
            )
            if isinstance(step, Call) and step.function == "clLinkProgram":
                return done
            log = session.query(
                "clGetProgramBuildInfo", program, DEVICES[0], cl.INFO["PROGRAM_BUILD_LOG"], size=1 << 18
            )
            done.detail = (log or b"").split(b"\0")[0].decode(errors="replace")[-4000:]
        elif code == _EVENT_FAILED:
            statuses = set(self._event_statuses())
            if statuses & cl.RESOURCE_ERRORS or min(statuses, default=0) >= 0:
                done.excuse = "a command failed, perhaps for want of resources"
        elif isinstance(step, Call) and step.function == "clEnqueueNDRangeKernel" and step.args[5]:
            info = cl.INFO["KERNEL_WORK_GROUP_SIZE"]
            most = session.query("clGetKernelWorkGroupInfo", step.args[1], DEVICES[0], info, size=8)
            if most and prod(step.args[5]) > int.from_bytes(most, "little"):
                done.excuse = "the work-group is larger than this kernel allows"
        return done

    def _event_statuses(self) -> Iterator[int]:
        step = self._steps[self._progress[SharedMemory.STEP]]
        assert isinstance(step, Call)
        for (_, detail), names in zip(CALLS[step.function].params, step.args, strict=False):
            for name in names if detail == "cl_event" and isinstance(names, list) else ():
                info = cl.INFO["EVENT_COMMAND_EXECUTION_STATUS"]
                yield int.from_bytes(
                    self._session.query("clGetEventInfo", name, info, size=4) or b"", "little", signed=True
                )
