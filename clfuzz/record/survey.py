"""A first pass over a fresh trace, while the application's files are at hand: its places, and its driver."""

import os
from collections import Counter
from collections.abc import Mapping

import psutil
from msgspec import Struct, structs

from clfuzz.record import places
from clfuzz.record.log import Log, Tag
from clfuzz.record.trace import Trace
from clfuzz.runner.runner import Runner
from clfuzz.runner.target import Options, Target
from clfuzz.targets import discovery, probes
from clfuzz.targets.probes import ProbedTarget

_FOR_FILES = ("POCL_CACHE_DIR",)


class Use(Struct, frozen=True):
    """A device, as the recorder has seen it."""

    device: str
    library: str
    variables: tuple[str, ...]


def complete(trace: Trace) -> Use | None:
    """Returns the device that got the most calls."""
    about, uses = trace.about, Counter[Use]()
    for path in trace.logs:
        stacks, owners, is_idle = set[tuple[int, ...]](), dict[int, Use](), True
        with Log(path) as log:
            for call in log.calls():
                about.calls += call.site.function.startswith("cl")
                about.has_user_events |= call.site.function == "clCreateUserEvent"
                is_idle &= call.site.function.startswith("clGet") and bool(call.ended)
                stacks.add(call.site.frames)
                for piece in call.tagged(Tag.DEVICE):
                    device, library, *variables = map(os.fsdecode, log.data(piece).split(b"\0"))
                    owners[call.result] = Use(device, library, tuple(variables))
                if use := owners.get(call.args[0]) or owners.get(call.result):
                    uses[use] += 1
            about.places[path.name] = places.name_all(
                {frame for stack in stacks for frame in stack}, log.modules
            )
        about.idle += [path.name] * is_idle
        if not psutil.pid_exists(log.header.process):
            os.truncate(path, log.header.end)
    trace.save()
    return max(uses, key=uses.__getitem__, default=None)


def target_of(use: Use, named: Target | None, given: Mapping[str, str]) -> Target:
    """With the variables that the application has set itself. Only for a trace that was made just now."""
    pairs = (variable.partition("=") for variable in use.variables)
    own = [(name, value) for name, _, value in pairs if given.get(name) != value and name not in _FOR_FILES]
    return discovery.with_env(named or discovery.resolve(use.library, None), own)


def probed(target: Target, device: str, options: Options, *, user_events: bool) -> ProbedTarget:
    """An application chooses among a driver's devices for itself. Raises TargetError."""
    with Runner(target, options) as runner:
        names = [each.name for each in runner.devices()]
        if device not in names or names[target.device : target.device + 1] == [device]:
            return ProbedTarget(target, options, probes.profile(runner, user_events=user_events))
    return probed(
        structs.replace(target, device=names.index(device)), device, options, user_events=user_events
    )
