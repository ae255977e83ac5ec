"""Asking every thread of a hung worker where it stands."""

import ctypes
import platform
import re
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path

from clfuzz.coverage.tracer import code_mappings
from clfuzz.findings.failure import Frame, Thread
from clfuzz.runner.autopsy import interrupted_frames
from clfuzz.runner.process import Capture
from clfuzz.worker.fatal import THREAD, WHERE_ARE_YOU

Stacks = tuple[tuple[Frame, ...], tuple[Thread, ...]]  # of the thread that makes the calls, and of the others

_TGKILL = {"x86_64": 234}.get(platform.machine(), 131)
_PATIENCE, _NAP = 1.0, 0.002  # seconds; a thread that is stuck in the kernel never answers
_ANSWER = re.compile(rb"%b(\d+) ([0-9a-f ]*)\n" % THREAD)


def ask_threads(pid: int, answers: Capture, driver: Path) -> Stacks:
    try:
        mappings = code_mappings(Path(f"/proc/{pid}/maps").read_bytes())
        threads = _states(pid)
    except OSError:
        return (), ()
    for thread, (_, question) in threads.items():
        ctypes.CDLL(None).syscall(_TGKILL, pid, thread, question)
    for _ in range(int(_PATIENCE / _NAP)):
        time.sleep(_NAP)
        stacks = {int(thread): stack for thread, stack in _ANSWER.findall(answers.peek(answers.size))}
        if stacks.keys() >= threads.keys():
            break
    frames = {
        stack: interrupted_frames([int(word, 16) for word in stack.split()], mappings, driver)
        for stack in set(stacks.values())
    }
    alike = Counter(
        (frames[stacks[thread]], running)
        for thread, (running, _) in threads.items()
        if thread != pid and thread in stacks
    )
    others = [Thread(place, count, running) for (place, running), count in alike.items() if place]
    others.sort(key=lambda thread: (not thread.running, thread.count))
    return frames[stacks[pid]] if pid in stacks else (), tuple(others)


def _states(pid: int) -> dict[int, tuple[bool, int]]:
    """For each thread that can be asked: whether it is running, and a signal that it does not block."""
    states = {}
    for task in sorted(Path(f"/proc/{pid}/task").iterdir()):
        with suppress(OSError, StopIteration):
            status = dict(re.findall(rb"(?m)^(\w+):\s*(\w+)", (task / "status").read_bytes()))
            question = next(n for n in WHERE_ARE_YOU if not int(status[b"SigBlk"], 16) >> (n - 1) & 1)
            states[int(task.name)] = status[b"State"] == b"R", question
    return states
