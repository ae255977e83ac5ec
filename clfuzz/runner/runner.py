"""Running cases on a target, in a worker that is replaced after any anomaly."""

import errno
import shutil
import signal
import socket
import struct
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from itertools import takewhile
from pathlib import Path
from typing import Any, Self

import msgspec
from msgspec import structs

from clfuzz import files
from clfuzz.api.limits import GIB, MIB, Limits
from clfuzz.api.steps import Build, Call, Step
from clfuzz.coverage.breakpoints import Breakpoints
from clfuzz.coverage.tracer import HitLog
from clfuzz.findings.failure import Outcome
from clfuzz.program.simulate import Case
from clfuzz.runner import autopsy
from clfuzz.runner.compare import compare
from clfuzz.runner.judgement import StopContext, judge_code, judge_death, judge_hang
from clfuzz.runner.process import KilledFromOutside, Workers
from clfuzz.runner.stacks import ask_threads
from clfuzz.runner.target import Options, Target, TargetError
from clfuzz.runner.watch import TICK, Stall
from clfuzz.system import available_memory, memory_of
from clfuzz.worker import protocol
from clfuzz.worker.protocol import Device, SharedMemory
from clfuzz.worker.thread_library import thread_library

_COMPILE_ALLOWANCE = 60  # seconds of processor time
_COLD_COMPILE, _SLOWEST_CHARACTERS = 2, 1000  # seconds, and characters a second: for a random kernel's launch
_SLOWEST_BYTES = 2e6  # a second, so that a simulator's large launch is no hang
_FLOOD = 4 * MIB
_LOW_DISK = 2 * MIB

# Does a little other work while the worker has nothing to show, and says whether it found any.
Meanwhile = Callable[[], bool] | None


def _builds(step: Step) -> bool:
    return isinstance(step, Build) or (isinstance(step, Call) and "Program" in step.function)


def _is_call(case: Case, step: int) -> bool:
    return any(isinstance(each, Call) for each in case.script.steps[step : step + 1])


def _runs_brief_kernels(case: Case, step: int) -> bool:
    """They are small, and end soon. So a long wait, other than for their build, is a kernel that never ends."""
    return bool(case.script.brief_code) and not any(map(_builds, case.script.steps[step : step + 1]))


def _runs_library_kernels(case: Case, step: int) -> bool:
    """Once they are built, what is left to compile takes a fraction of a second."""
    builds = [op.builds_quickly() for op in case.ops if op.builds]
    return bool(builds) and all(builds) and not any(map(_builds, case.script.steps[step : step + 1]))


class _Lost(Exception):
    """The worker has died, or must be killed; `hung` if for standing still `since` then."""

    def __init__(self, *, hung: bool = False, idle: bool = False, since: float = 0, excuse: str = "") -> None:
        self.hung, self.idle, self.since, self.excuse = hung, idle, since, excuse


class Runner:
    def __init__(
        self,
        target: Target,
        options: Options,
        *,
        scratch: Path | None = None,
        traced: bool = False,
        wrap: Sequence[str] = (),
    ) -> None:
        """The driver's kernel cache goes in `scratch`, which starts empty; by default, in a temporary folder."""
        self.target, self.options = target, options
        self.served = 0  # programs that the present worker has run
        self.note = ""  # what the worker had to do to make the driver work
        self.flooded = False
        self.on_tick: Callable[[], None] = lambda: None
        self.on_run: Callable[[Case], None] = lambda case: None
        self.on_anomaly: Callable[[Case, Outcome], None] = lambda case, outcome: None
        self.on_emptied_cache: Callable[[], None] = lambda: None
        self._temporary = ExitStack()
        # PoCL cannot build with a cache whose path is relative.
        self.scratch = (
            scratch.absolute() if scratch else self._temporary.enter_context(files.scratch_folder())
        )
        self._log = HitLog.create() if traced else None
        self.breakpoints = Breakpoints(Path(target.library), self._log) if self._log else None
        log_fd = self._log.fd if self._log else None
        self.workers = Workers(target, self.scratch, heap_check=options.heap_check, log_fd=log_fd, wrap=wrap)
        self.workers.on_tick = lambda: self.on_tick()
        self.workers.empty_cache()
        self._wrapped = bool(wrap)
        self._batches: list[protocol.Batch] = []
        self._unsent: list[protocol.Batch] = []  # to the present worker
        self._settings: tuple[str, ...] = ()  # of the present worker
        self._stderr = b""
        self._submitted: Sequence[Case] = ()
        self._submitted_at = 0.0  # as files are stamped
        self._timeout, self._may_compile = options.timeout, True
        self._asleep: float | None = None
        self._tick = TICK

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        if self.breakpoints:
            self.breakpoints.close()
        self.workers.close()
        self.workers.empty_cache()
        self._temporary.close()
        if self._log:
            self._log.close()

    # Starting

    def devices(self) -> list[Device]:
        listed: protocol.Listed = self._greet(protocol.List())
        self.restart()
        if not listed.devices:
            raise TargetError(
                f"{self.target.library} offers no device{self._last_words() or ', and prints nothing'}"
            )
        return listed.devices

    def limits(self) -> Limits:
        limits = self._open(describe=True)
        assert limits is not None
        most = min(self.options.max_memory, available_memory() * 7 // 8)
        return structs.replace(limits, max_memory=most, has_threads=thread_library() is not None)

    def _open(
        self, *, describe: bool = False, settings: tuple[str, ...] = (), cold: bool = False
    ) -> Limits | None:
        request = protocol.Open(self.target.device, self.target.alone, describe, settings, cold)
        opened: protocol.Opened = self._greet(request)
        self.note, self._settings = opened.note or self.note, settings
        self.arm()
        self._unsent = list(self._batches)
        return opened.limits

    def _greet(self, request: protocol.List | protocol.Open) -> Any:
        try:
            return self._start_worker(request)
        except KilledFromOutside:  # somebody's SIGKILL must not pass for a driver that does not start
            return self._start_worker(request)

    def _start_worker(self, request: protocol.List | protocol.Open) -> Any:
        self.restart()
        self.workers.start()
        self._set_tick(TICK)
        if self.breakpoints and not self.workers.untraced:
            self.breakpoints.attach(self.workers.pid)
            self.arm()
        error = TargetError
        try:
            self._send(request)
            reply = self._receive(max(self.options.timeout, 30), _COMPILE_ALLOWANCE)
        except _Lost as lost:
            noted = autopsy.noted_signal(self.workers.fatal.peek(MIB))
            problem = "it hangs" if lost.hung else f"it dies of {noted}" if noted else "its process ends"
            if not (lost.hung or noted) and self.workers.stop() in (None, -signal.SIGKILL):
                error = KilledFromOutside
        else:
            if not isinstance(reply, protocol.Broken):
                return reply
            problem = "it offers no platform" if "PLATFORM_NOT_FOUND" in reply.reason else reply.reason
        self.restart()
        raise error(f"{self.target.library} does not start: {problem}{self._last_words()}")

    def _set_tick(self, seconds: float) -> None:
        """How often a silent worker is looked at."""
        assert self.workers.channel
        self._tick, span = seconds, struct.pack("ll", 0, int(seconds * 1e6))
        self.workers.channel.connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVTIMEO, span)

    def _last_words(self) -> str:
        said = self._take_stderr().strip()[-2000:]
        return f"\n{said}" if said else ""

    def restart(self, *, empty_cache: bool = False) -> None:
        """The next case gets a fresh worker."""
        self.workers.stop()
        self.served = 0
        if empty_cache:
            self._empty_cache()

    def _empty_cache(self) -> None:
        self.workers.empty_cache()
        self.on_emptied_cache()

    def ready(self) -> None:
        if self.workers.channel is None:
            self._open()

    def arm(self) -> None:
        """Look for libraries that the driver has loaded since."""
        if self.breakpoints and not self.workers.untraced:
            self.breakpoints.arm_new_modules()

    def add_batch(self, sources: list[str], options: str = "") -> None:
        """Have these kernels built together, which costs little more than building one."""
        self._batches.append(batch := protocol.Batch(sources, options))
        self._unsent.append(batch)

    def drop_batch(self, source: str) -> bool:
        """From the next worker on. Returns whether the source was in one."""
        before = len(self._batches)
        self._batches = [batch for batch in self._batches if source not in batch.sources]
        return len(self._batches) < before

    @contextmanager
    def building_together(self, sources: list[str], options: str) -> Iterator[None]:
        self.add_batch(sources, options)
        try:
            yield
        finally:
            self.drop_batch(sources[0])

    # Running

    def run(self, case: Case, timeout: float | None = None, *, keep_worker: bool = False) -> Outcome:
        """Raises TargetError if no worker starts."""
        self.submit([case], timeout)
        (outcome,) = self.collect(keep_worker=keep_worker)
        return outcome

    def submit(
        self,
        cases: Sequence[Case],
        timeout: float | None = None,
        grace: float | None = None,
        *,
        may_compile: bool = True,
        loop_seconds: float | None = None,
        asleep: float | None = None,
    ) -> None:
        """Have the worker start on these. Raises TargetError.

        A callback may be `grace` seconds late, and a program's repeats are cut short after `loop_seconds`.
        A call during which all threads sleep for `asleep` seconds is guessed to hang, since no load explains that.
        Settings hold for a whole worker, so cases after a change of them are left for another time.
        """
        first = cases[0].script
        cases = list(takewhile(lambda case: case.script.settings == first.settings, cases))
        if self.workers.channel is None or first.starts_cold or first.settings != self._settings:
            self._open(settings=first.settings, cold=first.starts_cold)
        self._submitted, self._timeout = cases, timeout or self.options.timeout
        self._may_compile, self._asleep, self._submitted_at = may_compile, asleep, time.time()
        self._set_tick(min(asleep / 2, TICK) if asleep else TICK)
        for case in cases:
            self.on_run(case)
        progress = self.workers.shared.progress
        progress[SharedMemory.STEP] = progress[SharedMemory.PROGRAM] = 0
        with suppress(_Lost):  # `collect` meets it again
            while self._unsent:
                self._send(self._unsent.pop(0))
            grace = grace or min(self._timeout / 10, 3)
            self._send(protocol.Run([case.script.steps for case in cases], grace, loop_seconds))

    def collect(
        self, meanwhile: Meanwhile = None, *, keep_worker: bool = False, keep_if_refused: bool = False
    ) -> list[Outcome]:
        """The outcomes of what was submitted, up to the first that did not pass. The rest does not count.

        `keep_if_refused` keeps a worker whose driver has only given a wrong error code. `keep_worker` is for a single
        case, and also keeps one that gave a wrong answer. What either shows later must be confirmed in a fresh one.
        """
        outcomes = []
        for case in self._submitted:
            self.served += 1
            try:
                outcome = self._converse(case, meanwhile)
            except _Lost as lost:
                outcome = self._diagnose(case, lost)
            outcomes.append(outcome)
            if not outcome.passed:
                break
        if self._stderr or self.workers.stderr.size:
            outcome.stderr += self._take_stderr()
        if not outcome.passed:
            # A refused call leaves the rest of its program undone, which is harmless unless work is held back.
            refused = outcome.failure and outcome.code and not any(op.holds_work_back for op in case.ops)
            if not ((keep_worker and outcome.reached_end) or ((keep_worker or keep_if_refused) and refused)):
                self.restart()
            self.on_anomaly(case, outcome)
        return outcomes

    def _converse(self, case: Case, meanwhile: Meanwhile) -> Outcome:
        channel = self.workers.channel
        assert channel
        while True:
            while meanwhile and not channel.has_news and meanwhile():
                pass
            reply = self._receive(self._timeout, None, case)
            if isinstance(reply, protocol.Broken):
                return Outcome(inconclusive=reply.reason)
            try:
                failure = compare(case, reply.records, self.workers.shared.window, reply.at)
            except (IndexError, ValueError):
                return Outcome(inconclusive="the worker's reply was damaged")
            if isinstance(reply, protocol.Done):
                if failure or reply.code is None:
                    costs = reply.seconds, reply.building, reply.heap, reply.gained
                    return Outcome(failure, "", "", *costs, reached_end=reply.code is None)
                return judge_code(self._stop(case), reply, reply.code)
            if failure:
                return Outcome(failure)
            self._send(protocol.More())

    def _send(self, message: Any) -> None:
        assert self.workers.channel
        try:
            self.workers.channel.send(message)
        except OSError:
            raise _Lost from None

    def _receive(self, timeout: float, busy_allowance: float | None, case: Case | None = None) -> Any:
        channel, stall, dying = self.workers.channel, None, 0.0
        assert channel
        while True:
            try:
                return channel.receive()
            except BlockingIOError:
                pass
            except (EOFError, OSError, msgspec.DecodeError):
                raise _Lost from None
            self.on_tick()
            if self._wrapped:
                continue
            patience = 1 if self._is_quick(case) else 3
            stall = stall or Stall(self.workers.pid, timeout * patience, self._tick)
            dying += self._tick * bool(self.workers.fatal.size)
            if dying > 1:  # its signal handler is stuck
                raise _Lost
            if self.workers.stderr.size > _FLOOD:
                self._stderr = self._take_raw_stderr()
            if memory_of(self.workers.pid)[1] > self.options.max_memory + GIB // 2:
                raise _Lost(excuse="the worker outgrew --max-memory")
            step, round_ = self.workers.shared.progress[:2]
            # Where blocking would be no fault, there is nothing to gain by waiting long.
            hurry: float = 5 if case and step in case.script.may_block else 1
            if case and self._asleep and _is_call(case, step):  # other steps sleep on purpose
                hurry = max(hurry, timeout / self._asleep)
            allowance = busy_allowance or self._busy_allowance(case, step, timeout)
            if stall.expired((step, round_, self._log and self._log.count), allowance, hurry):
                raise _Lost(hung=True, idle=stall.slept, since=stall.began)

    @staticmethod
    def _is_quick(case: Case | None) -> bool:
        return case is None or case.script.work < 16 * MIB

    def _busy_allowance(self, case: Case | None, step: int, timeout: float) -> float:
        assert case is not None
        script = case.script
        compiling = any(map(_builds, script.steps[: step + 1])) * _COMPILE_ALLOWANCE * min(timeout / 10, 1)
        if _runs_brief_kernels(case, step):
            compiling = (_COLD_COMPILE + script.brief_code / _SLOWEST_CHARACTERS) * min(
                max(timeout / 10, 0.2), 1
            )
        elif _runs_library_kernels(case, step):
            compiling = min(compiling, max(timeout / 2, _COLD_COMPILE))
        if not self._may_compile and not any(map(_builds, script.steps[step : step + 1])):
            return min(timeout + compiling, _COLD_COMPILE) + script.work / _SLOWEST_BYTES
        return timeout + compiling + script.work / _SLOWEST_BYTES

    def _take_raw_stderr(self) -> bytes:
        # A setting of ours may have turned its log on.
        self.flooded |= self.workers.stderr.size > self.workers.stderr.TAIL and not self._settings
        return self.workers.stderr.take()

    def _take_stderr(self) -> str:
        text, self._stderr = self._stderr + self._take_raw_stderr(), b""
        return text[-self.workers.stderr.TAIL :].decode(errors="replace")

    # When something has gone wrong

    def require_room(self) -> None:
        """Raises OSError if the driver has no room for its kernel cache."""
        existing = next(path for path in (self.scratch, *self.scratch.parents) if path.exists())
        if shutil.disk_usage(existing).free < _LOW_DISK:
            raise OSError(errno.ENOSPC, "the disk of the kernel cache is full")

    def cache_size(self) -> int:
        return sum(file.st_blocks * 512 for file in self.workers.cached_files())

    def _stop(self, case: Case) -> StopContext:
        progress, trouble = self.workers.shared.progress, ""
        try:
            self.require_room()
        except OSError as error:
            trouble = str(error.strerror)
        step = min(max(progress[SharedMemory.STEP], 0), len(case.script.steps) - 1)
        return StopContext(case, step, progress[SharedMemory.ROUND], self._take_stderr(), trouble)

    def _diagnose(self, case: Case, lost: _Lost) -> Outcome:
        workers, driver = self.workers, Path(self.target.library)
        stacks = ask_threads(workers.pid, workers.fatal, driver) if lost.hung else ((), ())
        # A worker whose channel has closed is already on its way out, and keeps its own exit code.
        code, record, stop = workers.stop(), workers.fatal.take(4 * MIB), self._stop(case)
        is_cut_short = (lost.hung and not _runs_brief_kernels(case, stop.step)) or lost.excuse
        was_killed = not lost.idle and (is_cut_short or not (record or lost.hung or code == -signal.SIGABRT))
        since = lost.since or self._submitted_at
        if was_killed and any(file.st_mtime >= since for file in workers.cached_files()):
            self._empty_cache()  # a compile that was cut short may have left half a file
        if lost.excuse:
            return stop.no_verdict(lost.excuse)
        if lost.hung:
            outcome = judge_hang(stop, stacks)
            outcome.hasty = bool(self._asleep) if lost.idle else not self._may_compile
            return outcome
        return judge_death(stop, None if self._wrapped else code, record, driver)


def list_devices(target: Target) -> list[Device]:
    with Runner(target, Options()) as runner:
        return runner.devices()
