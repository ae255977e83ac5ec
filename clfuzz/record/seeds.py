"""Seed programs from a trace, so that a campaign searches near what an application does.

They keep its objects, sizes, queues, events and order. Its data gives way to seeds, and its kernels to the
library's, since nothing says what a mutant of their launches may do.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from math import prod

from clfuzz.api.limits import MIB, Limits
from clfuzz.kernels.own.kernel import OwnKernel
from clfuzz.ops.arguments import Argument, SetArgs
from clfuzz.ops.base import Op
from clfuzz.ops.buffers import Buffer, SubBuffer
from clfuzz.ops.launch import Launch
from clfuzz.ops.ordering import Marker
from clfuzz.ops.programs import Kernel
from clfuzz.ops.svm import Svm
from clfuzz.ops.usm import Usm
from clfuzz.program import text
from clfuzz.program.names import tidy
from clfuzz.program.simulate import salvage
from clfuzz.record import cutting
from clfuzz.record.court import ANY_DEVICE, Guilt
from clfuzz.record.following import Follower
from clfuzz.record.log import Log
from clfuzz.record.lowering import lower
from clfuzz.record.lowering.scene import Scene
from clfuzz.record.trace import Trace

_LENGTH, _MOST = 24, 64  # calls in a seed, and seeds
_LARGEST = 256 * MIB  # footprint
_ADD, _COPY = Kernel("adding", "add"), Kernel("copying", "copy_bytes")


def _stand_in(launch: Launch, written: list[str], read: list[str], sizes: dict[str, int]) -> list[Op]:
    """It writes a buffer that the launch writes, from one that it reads, with as many work-items as fit."""
    if not written:
        return [Marker(**launch.placement())]
    target, source = written[0], next((name for name in read if name != written[0]), None)
    kernel, room = (_COPY, min(sizes[target], sizes[source])) if source else (_ADD, sizes[target] // 4)
    args = (
        Argument("object", name=target),
        Argument("object", name=source) if source else Argument("number", 1),
    )
    items = min(prod(launch.size), room)
    return [SetArgs(kernel.name, args), Launch(kernel.name, (items,), **launch.placement())]


def _with_library_kernels(ops: Sequence[Op]) -> list[Op]:
    twins = {op.name: op.kernel() for op in ops if isinstance(op, Kernel)}
    sizes = {op.name: op.size for op in ops if isinstance(op, Buffer | SubBuffer | Svm | Usm)}
    result, written, read = list[Op](), list[str](), list[str]()
    for op in ops:
        if isinstance(op, SetArgs) and isinstance(twin := twins.get(op.kernel), OwnKernel):
            buffers = [
                (arg.name, param)
                for arg, param in zip(op.args, twin.params, strict=False)
                if arg.name in sizes
            ]
            written, read = (
                [n for n, param in buffers if param.writes],
                [n for n, param in buffers if param.reads],
            )
        elif isinstance(op, Launch):
            result += _stand_in(op, written, read, sizes)
            written = []
        elif not isinstance(op, Kernel):
            result.append(op)
    used = {name for op in result for name in op.used()}
    return [*(kernel for kernel in (_ADD, _COPY) if kernel.name in used), *result]


def _stretches(log: Log, limits: Limits) -> Iterator[list[Op]]:
    """One for each sequence of functions, as far as the application keeps the rules."""
    scene = Scene(log, limits.max_memory // 2)
    follower, start, seen = Follower(limits, None, scene.origins), 0, set[tuple[str, ...]]()

    def stretch() -> Iterator[list[Op]]:
        entries = list(follower.history.since(start))
        if entries and (functions := tuple(entry.site.function for entry in entries)) not in seen:
            seen.add(functions)
            yield cutting.cut(follower, entries, reading=True).seeded().ops

    with suppress(Guilt):
        for call in log.calls():
            if (act := lower(scene, call)).ops and not call.code and "Build" not in call.site.function:
                follower.take(call, act)
                follower.ended()
            if follower.history.count >= start + _LENGTH:
                yield from stretch()
                start = follower.history.count
    yield from stretch()


def seed_programs(trace: Trace) -> list[str]:
    """As text. Raises Unreadable."""
    limits, found = ANY_DEVICE, dict[str, None]()
    for path in trace.logs:
        with Log(path) as log:
            for ops in _stretches(log, limits):
                case = salvage(_with_library_kernels(ops), limits)
                if case and any(op.makes for op in case.ops) and case.footprint <= _LARGEST:
                    found[text.show(tidy(case.ops))] = None
                if len(found) >= _MOST:
                    break
    return list(found)
