"""python -m clfuzz.campaign.child_main PARENT ROLE: a job's lane, or triage. A config comes in, and events go out."""

import gc
import os
import sys
import traceback
from collections.abc import Callable
from contextlib import suppress
from typing import NoReturn

import msgspec

from clfuzz.campaign.job import Job
from clfuzz.campaign.pace import NICENESS
from clfuzz.campaign.pipe import DISK_FULL, ChildConfig, Stop, SupervisorPipe
from clfuzz.campaign.triager import Triager
from clfuzz.runner.target import TargetError
from clfuzz.search.scheduler import NothingToRun
from clfuzz.system import die_with_parent


def main() -> None:
    die_with_parent()
    if sys.argv[1:2] not in ([], [str(os.getppid())]):  # the supervisor died while this was being imported
        return
    config = msgspec.json.decode(sys.stdin.buffer.read(), type=ChildConfig)
    pipe = SupervisorPipe(config, os.dup(1))
    os.dup2(2, 1)
    closers: list[Callable[[], None]] = []

    def leave(cause: BaseException) -> NoReturn:
        with suppress(OSError, Stop):
            if isinstance(cause, OSError) and cause.errno in DISK_FULL:
                pipe.wait_for_room(config.settings.folder.campaign)
                cause = Stop()  # no failure of this process, and its successor starts afresh
            elif isinstance(cause, OSError):
                pipe.send("failed", message=f"{cause.filename or 'a file'}: {cause.strerror}")
            elif isinstance(cause, NothingToRun):
                pipe.send("fatal", message=str(cause))
            elif isinstance(cause, TargetError):
                pipe.send("failed", message=str(cause))
            elif not isinstance(cause, Stop):
                pipe.send("error", traceback="".join(traceback.format_exception(cause)))
        for close in closers:
            with suppress(Stop, OSError):
                close()
        os._exit(0 if isinstance(cause, Stop) else 1)

    try:
        if config.role == "triage":
            triager = Triager(config, pipe)
            closers.append(triager.close)
            triager.run()
            raise Stop
        os.nice(NICENESS)
        job = Job(config, pipe)
        closers.append(job.close)
        job.start()
        gc.freeze()
        gc.set_threshold(20_000, 20, 50)  # programs leave no cycles worth looking for often
        job.run()
    except BaseException as cause:
        leave(cause)


if __name__ == "__main__":
    main()
