"""Drivers that stay loaded for a property test, which checks hundreds of programs one by one."""

import atexit
from contextlib import ExitStack

from clfuzz.runner.runner import Runner
from clfuzz.runner.target import Options, Target
from clfuzz.targets import probes
from clfuzz.targets.probes import ProbedTarget

_wanted: set[Target] = set()
_kept: dict[tuple[Target, str, Options], tuple[Runner, ProbedTarget]] = {}  # only the latest
_open = ExitStack()
atexit.register(_open.close)


def keep_warm(target: Target, options: Options) -> ProbedTarget:
    _wanted.add(target)
    return _kept_for(target, options)[1]


def warm_runner(target: Target, options: Options) -> tuple[Runner, ProbedTarget] | None:
    """Its next program gets a new process all the same. None for a target that nobody asked to keep."""
    return _kept_for(target, options) if target in _wanted else None


def _kept_for(target: Target, options: Options) -> tuple[Runner, ProbedTarget]:
    if (key := (target, target.build, options)) not in _kept:
        _kept.clear()
        _open.close()
        runner = _open.enter_context(Runner(target, options))
        _kept[key] = runner, ProbedTarget(target, options, probes.profile(runner))
    _kept[key][0].restart()
    return _kept[key]
