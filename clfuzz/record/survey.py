"""A first pass over a fresh trace, while the application's files are at hand: its places, and its driver."""

import os
from collections import Counter
from collections.abc import Mapping

import psutil
from msgspec import Struct

from clfuzz.record import places
from clfuzz.record.log import Log, Tag
from clfuzz.record.trace import Trace
from clfuzz.runner.target import Target
from clfuzz.targets import discovery

_FOR_FILES = ("POCL_CACHE_DIR",)


class Use(Struct, frozen=True):
    """A device, as the recorder has seen it."""

    device: str
    platform: str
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
                    device, platform, library, *variables = map(os.fsdecode, log.data(piece).split(b"\0"))
                    owners[call.result] = Use(device, platform, library, tuple(variables))
                if use := owners.get(call.args[0]) or owners.get(call.result):
                    uses[use] += 1
            about.places[path.name] = places.name_all(
                {frame for stack in stacks for frame in stack}, log.modules
            )
        about.idle += [path.name] * is_idle
        if not psutil.pid_exists(log.header.process):
            os.truncate(path, log.header.end)
    return max(uses, key=uses.__getitem__, default=None)


def target_of(use: Use, named: Target | None, given: Mapping[str, str]) -> Target:
    """With the variables that the application has set itself. Only for a trace that was made just now."""
    pairs = (variable.partition("=") for variable in use.variables)
    own = [(name, value) for name, _, value in pairs if given.get(name) != value and name not in _FOR_FILES]
    return discovery.with_env(named or discovery.resolve(use.library, None), own)
