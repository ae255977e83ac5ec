"""Keeping every core busy, as a campaign does. Some races need a thread of the driver to wait for one."""

import os
import subprocess
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager


@contextmanager
def busy_cores() -> Iterator[None]:
    spin = f"while kill -0 {os.getpid()}; do :; done"  # so it ends with us, however we do
    with ExitStack() as stack:
        for core in os.sched_getaffinity(0):
            spinner = stack.enter_context(subprocess.Popen(spin, shell=True, stderr=subprocess.DEVNULL))
            stack.callback(spinner.kill)
            os.sched_setaffinity(spinner.pid, {core})  # or two might share one, and leave another free
        yield
