"""Covering the start-up of a driver's plug-ins, such as PoCL's devices.

A plug-in gets its breakpoints only after the call that loaded it, which has also started it. Those lines
would never count as run, so one worker is started with the plug-ins loaded beforehand.
"""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from clfuzz.coverage.blocks import Elf
from clfuzz.runner.runner import Runner
from clfuzz.runner.target import TargetError
from clfuzz.targets.discovery import with_env
from clfuzz.targets.probes import ProbedTarget


def cover_start_up(probed: ProbedTarget, libraries: Iterable[Path], coverage: Path) -> None:
    driver = Path(probed.target.library).resolve()
    plug_ins = [
        str(path)
        for path in libraries
        if path != driver and path.is_relative_to(driver.parent) and b".debug_line" in Elf(path).sections
    ]
    if not plug_ins:
        return
    target = with_env(probed.target, [("CLFUZZ_PLUG_INS", "\n".join(plug_ins))])
    with suppress(TargetError), Runner(target, probed.options, traced=True) as runner:
        assert runner.breakpoints
        runner.limits()
        runner.breakpoints.drain()
        runner.breakpoints.save(coverage)
