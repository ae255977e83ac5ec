"""Telling a hang from a slow compile, a loaded machine or a suspend."""

import time

import psutil

TICK = 0.05  # seconds


def _activity(pid: int) -> tuple[set[str], float]:
    """The states of a process's threads, and its processor seconds. To wait for a child counts as running."""
    try:
        process = psutil.Process(pid)
        times = process.cpu_times()
        states: set[str] = {psutil.Process(thread.id).status() for thread in process.threads()}
        if states == {psutil.STATUS_SLEEPING} and process.children():  # last, as it reads every process
            states.add(psutil.STATUS_RUNNING)
    except psutil.Error:
        return {psutil.STATUS_RUNNING}, 0
    return states, times.user + times.system + times.children_user + times.children_system


def processor_seconds(pid: int) -> float:
    return _activity(pid)[1]


class Stall:
    """Counts the time for which a worker has stood at one step, one tick at a time.

    A worker that sleeps is charged the ticks, which do not pass in a suspend. One that runs is charged
    only the processor time that it gets, against an allowance that is larger for compiles and large data.
    """

    def __init__(self, pid: int, timeout: float, tick: float = TICK) -> None:
        self._pid, self._timeout, self._tick = pid, timeout, tick
        self._position: object = None
        self.began = time.time()  # as files are stamped
        self._asleep = self._ticks = 0.0
        self._first_cpu: float | None = None

    @property
    def slept(self) -> bool:
        return self._asleep > self._timeout

    def expired(self, position: object, busy_allowance: float, hurry: float = 1) -> bool:
        if position != self._position:
            self._position, self._asleep, self._ticks, self._first_cpu = position, 0, 0, None
            self.began = time.time()
            return False
        states, cpu = _activity(self._pid)
        if self._first_cpu is None:
            self._first_cpu = cpu
        if psutil.STATUS_STOPPED not in states:  # somebody has stopped it
            self._ticks += self._tick
        if states <= {psutil.STATUS_SLEEPING}:
            self._asleep += self._tick * hurry
        busy = min(cpu - self._first_cpu, self._ticks)
        stuck_in_kernel = psutil.STATUS_DISK_SLEEP in states and self._ticks > 6 * busy_allowance
        return self.slept or busy > busy_allowance or stuck_in_kernel
