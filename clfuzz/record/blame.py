"""Which of the model's objections prove a fault of the application, and how one is put into words."""

import re
from collections.abc import Mapping

from clfuzz.judge.complaints import BOUNDS
from clfuzz.judge.verdict import Fault, Faulty, locate
from clfuzz.kernels.own.compiler import parsed
from clfuzz.model.errors import HeldBack, StillMapped, Unawaited, Undefined, Unordered
from clfuzz.model.objects import KernelObject
from clfuzz.ops.arguments import SetArgs
from clfuzz.ops.base import Command
from clfuzz.ops.launch import Launch
from clfuzz.ops.lifetime import Release
from clfuzz.ops.programs import Kernel
from clfuzz.program.text import Program
from clfuzz.record import places
from clfuzz.record.court import Guilt
from clfuzz.record.following import Follower, Refusal
from clfuzz.record.history import Entry
from clfuzz.record.log import Call, Site
from clfuzz.record.sources import Built
from clfuzz.record.trace import Place

_MOST_SEARCHED = 1000  # entries


def in_kernel(fault: Fault, origins: Mapping[str, Built]) -> str:
    program = Program((Kernel("k", source=fault.source),), origins=(origins[fault.source].origins,))
    return locate(program, fault)[1]


def _command(entry: Entry) -> Command | None:
    return next((op for op in entry.ops if isinstance(op, Command)), None)


def _race(follower: Follower, call: Call, race: Unordered, written: frozenset[str]) -> Guilt | None:
    """A kernel that only reads a buffer need not read the part that another command writes."""
    history, name = follower.history, str(race).rpartition(" ")[2]
    root, memory = history.root_of(name), follower.memory(name)
    this, *earlier = (
        history.entries[-back] for back in range(1, min(len(history.entries), _MOST_SEARCHED) + 1)
    )
    users = [entry for entry in earlier if root in entry.roots and _command(entry)]
    users = [entry for entry in users if root in entry.before or root in written]
    queue = getattr(_command(this), "queue", "")
    other = next(
        (entry for entry in users if getattr(_command(entry), "queue", "") != queue),
        users[0] if users else None,
    )
    whole = memory.size if memory else 0
    for reader, writer in ((this, other), (other, this)) if other else ():
        size = getattr(_command(writer), "size", None)
        is_part = isinstance(size, int) and size < whole
        if (
            is_part
            and isinstance(_command(reader), Launch)
            and root not in (written if reader is this else reader.before)
        ):
            return None
    return Guilt(call.site, str(race), race.rule, {"That one is": other.site} if other else {})


def guilt_in(follower: Follower, call: Call, refusal: Refusal, *, is_alone: bool) -> Guilt | None:
    """The model is stricter than the specification, and the lowering loses detail, so most objections prove nothing.

    The application `is_alone` if it has one thread, and no callback.
    """
    op, rejection = refusal.op, refusal.rejection
    if isinstance(rejection, Faulty) and isinstance(op, Launch) and rejection.fault.rule:
        kernel = follower.state.get(op.kernel, KernelObject).kernel
        faults = sorted(
            (rejection.fault, *follower.state.oracle.other_faults), key=lambda each: each.rule != BOUNDS
        )
        problem = "\nAlso, ".join(in_kernel(fault, follower.origins) for fault in faults)
        lead = "the kernel" if problem.startswith(f"{kernel.name} ") else f"in the kernel {kernel.name},"
        return Guilt(call.site, f"{lead} {problem}", faults[0].rule)
    if not isinstance(rejection, Undefined) or not rejection.rule or isinstance(rejection, Unawaited):
        return None
    if isinstance(rejection, Unordered):
        return _race(follower, call, rejection, refusal.written)
    if isinstance(rejection, HeldBack):
        is_proven = is_alone and not call.ended and not isinstance(op, Release)
    elif isinstance(op, SetArgs) and "bytes are given" in str(rejection):
        kernel = follower.state.get(op.kernel, KernelObject).kernel
        is_proven = not (parsed(kernel.source, kernel.options).errors or re.search(r"#\s*if", kernel.source))
    else:
        is_proven = isinstance(rejection, StillMapped) or not call.ended
    if isinstance(rejection, StillMapped) and (made := follower.made.get(rejection.mapping)):
        return Guilt(call.site, str(rejection), rejection.rule, {"It was mapped by": made})
    return Guilt(call.site, str(rejection), rejection.rule) if is_proven else None


class Teller:
    """Names calls as the application's author knows them."""

    def __init__(self, known: Mapping[str, Place]) -> None:
        self._known = known

    def line(self, site: Site) -> str | None:
        return next((place.line for place in places.callers(site, self._known) if place.line), None)

    def call(self, site: Site, *, depth: int = 1) -> str:
        callers = ", from ".join(map(str, places.callers(site, self._known)[:depth]))
        return f"{site.function} (call {site.number}{f', at {callers}' * bool(callers)})"

    def legend(self, words: str, made: Mapping[str, Site]) -> str:
        names = dict.fromkeys(re.findall(r"\b(?:buffer|image|svm|usm)\d+\b", words))
        return "".join(f"\n{name} was made by {self.call(made[name])}." for name in names if name in made)
