"""Programs that are cut out of a trace: some of its calls, after a snapshot of what those use."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import count

from msgspec import Struct

from clfuzz.api.steps import QUEUE
from clfuzz.ops.base import Command, Op
from clfuzz.ops.buffers import Buffer
from clfuzz.ops.image_commands import ReadImage
from clfuzz.ops.images import Image
from clfuzz.ops.lifetime import Release
from clfuzz.ops.ordering import Finish, Wait
from clfuzz.ops.svm import Svm, SvmRead, SvmWrite
from clfuzz.ops.transfers import Read
from clfuzz.ops.usm import Usm, UsmRead, UsmWrite
from clfuzz.record.following import Follower
from clfuzz.record.history import Entry, Snapshot, size_of_data, with_seed

_READS: dict[object, Callable[[str], Op]] = {Buffer: Read, Image: ReadImage, Svm: SvmRead, Usm: UsmRead}
_TILE = 3 << 12  # bytes; whole vectors, of three too


class Cut(Struct):
    ops: list[Op]
    is_exact: bool  # its data is the application's own

    @property
    def weight(self) -> int:
        return sum(map(size_of_data, self.ops))

    def seeded(self) -> "Cut":
        return Cut([with_seed(op, seed % 250 + 1) for seed, op in enumerate(self.ops)], is_exact=False)

    def tiled(self) -> "Cut":
        """With the start of each datum, repeated. Unlike a seed's bytes, those are numbers that a kernel expects."""
        return Cut(list(map(_tiled, self.ops)), is_exact=False)


def _tiled(op: Op) -> Op:
    if not (size := size_of_data(op)):
        return op
    length = next(
        each for each in range(min(size, _TILE), 0, -1) if not size % each and not (each ^ size) & 1
    )
    return op.but(data=op.data[:length])  # type: ignore[attr-defined]


def _restored(made: Op, saved: Snapshot | None) -> list[Op]:
    data = saved.data if saved else 1
    if isinstance(made, Svm | Usm):
        write = SvmWrite if isinstance(made, Svm) else UsmWrite
        return [made, *([write(made.name, size=made.size, data=data)] if data else ())]
    if isinstance(made, Buffer):
        return [made.but(data=data or made.data)]
    if isinstance(made, Image) and not made.buffer:
        return [made.but(data=data or made.data, row_pitch=0, slice_pitch=0)]
    if isinstance(made, Command):  # a map that is still open
        return [made.but(wait=(), event=None, blocking=True)]
    return [made]


def _reads(ops: Sequence[Op], roots: Iterable[str], definitions: dict[str, Op]) -> list[Op]:
    queues = dict.fromkeys(op.queue for op in ops if isinstance(op, Command))
    reads = [
        _READS[type(made)](root) for root in sorted(roots) if type(made := definitions.get(root)) in _READS
    ]
    return [*(Finish(queue) for queue in queues if queue != QUEUE), *reads]


def cut(follower: Follower, entries: Sequence[Entry], *, reading: bool = False) -> Cut:
    """When `reading`, it ends by reading all that it has changed. Some of its operations may not be valid."""
    history, body = follower.history, [op for entry in entries for op in entry.ops]
    made_here = {name for op in body for name in op.defined()}
    needed: dict[str, Op] = {}

    def need(names: Iterable[str]) -> None:
        for name in names:
            if name not in made_here and name not in needed and (made := history.definitions.get(name)):
                need(made.used())
                needed[name] = made

    for op in body:
        need(op.used())
    roots = [name for name, made in needed.items() if made.makes and name not in history.parents]
    saved = history.contents(entries[0].index, roots, follower.live())
    ops = [op for name, made in needed.items() for op in _restored(made, saved.get(name))]
    for op in body:
        ops.append(Wait(tuple(filter(made_here.__contains__, op.events))) if isinstance(op, Wait) else op)
    if reading:
        gone = {op.item for op in body if isinstance(op, Release)}
        written = {root for entry in entries for root in entry.before} & (made_here | needed.keys())
        ops += _reads(body, written - gone, history.definitions)
    is_exact = all(entry.is_exact for entry in entries) and sum(
        each.is_exact for each in saved.values()
    ) == len(roots)
    return Cut(ops, is_exact)


def related(entries: Iterable[Entry], roots: Iterable[str]) -> Iterator[Entry]:
    """Of entries that go back in time, those that have to do with these roots, and those that only order work."""
    wanted = set(roots)
    for entry in entries:
        if not entry.roots or not wanted.isdisjoint(entry.roots):
            wanted |= entry.roots
            yield entry


def windows(entries: Iterable[Entry], least: int, most: int) -> Iterator[list[Entry]]:
    """Ever more of entries that go back in time. Only those that use memory are counted."""
    taken, used, given = list[Entry](), 0, 0
    depths = (depth for power in count() if (depth := 1 << max(power, 2 * power - 4)) >= least)
    depth = next(depths)
    for entry in entries:
        taken.append(entry)
        used += bool(entry.roots)
        if used >= depth:
            yield taken[::-1]
            given, depth = len(taken), next(depths)
            if depth > most:
                return
    if len(taken) > given and used >= least // 4:
        yield taken[::-1]


def parts(window: Sequence[Entry]) -> Iterator[Sequence[Entry]]:
    """Its first half, its second, and the half in the middle."""
    quarter, half = len(window) // 4, len(window) // 2
    yield from (window[:half], window[half:], window[quarter : quarter + half])
