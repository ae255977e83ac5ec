"""Passes that drop operations, or swap them for simpler ones."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import count, product

from clfuzz.api import constants as cl
from clfuzz.api.steps import QUEUE
from clfuzz.kernels.library import LIBRARY
from clfuzz.minimize.order import in_standard_order
from clfuzz.minimize.search import Search
from clfuzz.ops import OPERATIONS
from clfuzz.ops.arguments import KEEP, SetArgs
from clfuzz.ops.base import Command, Op, fields_of
from clfuzz.ops.buffers import Buffer, SubBuffer
from clfuzz.ops.builds import Program
from clfuzz.ops.command_buffers import CommandBuffer
from clfuzz.ops.image_commands import ReadImage, WriteImage
from clfuzz.ops.images import Image
from clfuzz.ops.ordering import Finish, Marker, Queue
from clfuzz.ops.programs import Kernel, KernelOf
from clfuzz.ops.repeat import End, Repeat
from clfuzz.ops.svm import Svm, SvmRead
from clfuzz.ops.transfers import Read
from clfuzz.program.repeat import body_of, repeated
from clfuzz.program.simulate import matching_end
from clfuzz.program.slicing import related_to

_READERS: dict[object, Callable[..., Op]] = {
    k.plain_read_of: k for k in OPERATIONS.values() if k.plain_read_of
}
_WRITERS: dict[object, Callable[..., Op]] = {
    k.plain_write_of: k for k in OPERATIONS.values() if k.plain_write_of
}
_MANY_COMMANDS = 6
_LONG = 64  # operations, past which passes that try every pair would take too long


def _is_marker(op: Op) -> bool:
    return isinstance(op, Repeat | End)


def _without(ops: Sequence[Op], start: int, stop: int) -> list[Op]:
    """A block goes only whole."""
    kept, index = list(ops[:start]), start
    while index < min(stop, len(ops)):
        end = matching_end(ops, index) if isinstance(ops[index], Repeat) else None
        if end is not None and end < stop:
            index = end
        elif _is_marker(ops[index]):
            kept.append(ops[index])
        index += 1
    return kept + list(ops[stop:])


def keep_one_family(search: Search) -> None:
    """Most bugs are about one object, and most of a program is about others."""
    for name in [name for op in search.ops[:_LONG] if op.makes for name in op.defined()]:
        if search.attempt(related_to(search.ops, [name]), prune=True):
            return


def drop_operations(search: Search) -> None:
    size = max(len(search.ops) // 2, 1)
    while size:
        stop = len(search.ops)
        while stop > 0:
            start = max(stop - size, 0)
            search.attempt(_without(search.ops, start, stop), prune=True)
            stop = min(start, len(search.ops))
        size //= 2


def unwrap_blocks(search: Search) -> None:
    for start in reversed(range(min(len(search.ops), _LONG))):
        op = search.ops[start] if start < len(search.ops) else None
        if isinstance(op, Repeat) and op.count == 1 and (end := matching_end(search.ops, start)):
            search.attempt([*search.ops[:start], *search.ops[start + 1 : end], *search.ops[end + 1 :]])


def trade_for_rounds(search: Search) -> None:
    """Where it takes a number of calls, a line that stands twice in a loop gives way to more rounds."""
    body, repeat = body_of(search.ops)
    if repeat and not repeat.leaks and not any(map(_is_marker, body)):
        once = list(dict.fromkeys(body))
        if len(once) < len(body):
            search.attempt(repeated(once, repeat.count * max(Counter(body).values())))


def _lacks_data(op: Op) -> bool:
    return isinstance(op, Buffer | Image) and op.data is None and not getattr(op, "buffer", None)


def with_data(ops: Sequence[Op]) -> list[Op]:
    """Each object that can be made with contents is. They are new, or a write that is lost would not show."""
    taken = [getattr(op, "data", None) for op in ops]
    seeds = (seed for seed in count(1) if seed not in taken)
    return [op.but(data=next(seeds)) if _lacks_data(op) else op for op in ops]


def start_with_data(search: Search) -> None:
    """An operation that only gives an object some contents can go if the object is made with them."""
    for index in reversed(range(min(len(search.ops), _LONG))):
        filled = with_data(search.ops)
        if filled != search.ops and index < len(filled) and not _is_marker(filled[index]):
            search.attempt([*filled[:index], *filled[index + 1 :]], prune=True)


def look_sooner(search: Search) -> None:
    """Cut the program short and read directly, in place of whatever carried the wrong bytes into view."""
    ops = search.ops
    if search.stays_large and not any(op.plumbing and not op.plain_write_of for op in ops):
        return  # there is little to gain, and each try is slow
    closing = sum(1 for op in ops[-4:] if isinstance(op, End))
    blocking = (True, False) if any(op.holds_work_back for op in ops) else (True,)
    for cut in range(1, min(len(ops) - closing, _LONG)):
        queues = dict.fromkeys((QUEUE, getattr(ops[cut - 1], "queue", QUEUE)))
        for maker in ops[:cut]:
            if reader := _READERS.get(maker.makes):
                for queue, blocks in product(queues, blocking):
                    read = reader(maker.defined()[0], queue=queue, blocking=blocks)
                    candidate = [*ops[:cut], read, *ops[len(ops) - closing :]]
                    shorter = len(candidate) < len(ops) or not ops[cut].routine
                    if shorter and search.attempt(candidate, loose=True):
                        return


def simpler_fields(op: Op) -> Iterator[Op]:
    optional = {f.name: f.default for f in fields_of(type(op)) if not f.required and f.codec.telling}
    if len([name for name, default in optional.items() if getattr(op, name) != default]) > 1:
        yield op.but(**optional)
    for field in fields_of(type(op)):
        value = getattr(op, field.name)
        if not field.required and value != field.default and field.name not in ("size", "data", "leaks"):
            yield op.but(**{field.name: field.default})
        if value != field.default:
            yield from (op.but(**{field.name: simpler}) for simpler in field.codec.simpler(value))
    if op.routine or hasattr(op, "local"):  # these stay what they are; others become another kind
        yield from op.simpler()


def _with_room(search: Search, index: int, simpler: Op) -> list[Op]:
    """A plainer format may have wider pixels, and then the buffers that hold them must grow."""
    candidate, before = search.replacing(index, simpler), search.ops[index]
    reformatted = (
        isinstance(before, Image)
        and isinstance(simpler, Image)
        and ((before.order, before.channel) != (simpler.order, simpler.channel))
    )
    if not reformatted or search.valid(candidate):
        return candidate
    wider = [op.but(size=op.size * 4) if isinstance(op, Buffer | SubBuffer) else op for op in candidate]
    return [
        op.but(row_pitch=op.row_pitch * 4, slice_pitch=op.slice_pitch * 4)
        if op is simpler and isinstance(op, Image)
        else op
        for op in wider
    ]


def simplify_fields(search: Search) -> None:
    for index in reversed(range(len(search.ops))):
        while any(search.attempt(_with_room(search, index, op)) for op in simpler_fields(search.ops[index])):
            pass


def simplify_in_pairs(search: Search) -> None:
    """Two objects that must agree, as the images of a copy do, can only change together."""
    for kind in dict.fromkeys(type(op) for op in search.ops if op.makes):
        fields = [f for f in fields_of(kind) if not f.required and f.codec.telling and not f.codec.refers]
        for chosen in (fields, *([field] for field in fields)):
            plain = {field.name: field.default for field in chosen}
            candidate = [op.but(**plain) if type(op) is kind else op for op in search.ops]
            if sum(new != old for new, old in zip(candidate, search.ops, strict=True)) > 1:
                search.attempt(candidate)


def simplify_data(search: Search) -> None:
    """Objects whose contents do not matter get none. Seeds count up from 1, so that no two are the same."""
    for index, op in enumerate(search.ops[:_LONG]):
        if isinstance(op, Buffer | Image) and op.data is not None:
            search.attempt(search.replacing(index, op.but(data=None)))
    seeds = iter(range(1, len(search.ops) + 1))
    search.attempt(
        [op.but(data=next(seeds)) if getattr(op, "data", None) is not None else op for op in search.ops]
    )


def use_one_queue(search: Search) -> None:
    for name in [op.name for op in search.ops if isinstance(op, Queue)]:
        rest = (op for op in search.ops if op.defined() != [name])
        search.attempt([op.renamed({name: "q"}) for op in rest], prune=True)


def run_directly(search: Search) -> None:
    """Enqueue commands in place of recording them."""
    for name in [op.name for op in search.ops if isinstance(op, CommandBuffer)]:
        direct = [
            op.but(queue="q") if isinstance(op, Command) and op.queue == name else op for op in search.ops
        ]
        search.attempt([op for op in direct if name not in op.defined()], prune=True, loose=True)


def order_lines(search: Search) -> None:
    body, repeat = body_of(search.ops)
    if len(body) <= _LONG and not any(map(_is_marker, body)):
        search.attempt([repeat, *in_standard_order(body), End()] if repeat else in_standard_order(body))


def bypass_objects(search: Search) -> None:
    """Use a parent in place of its sub-buffer, or the library's kernel in place of a program's."""
    for op in reversed(search.ops[:_LONG]):
        if op not in search.ops:
            continue
        index = search.ops.index(op)
        if isinstance(op, SubBuffer) or (isinstance(op, KernelOf) and op.origin):
            stand_in = {op.name: op.used()[0]}
            direct = [other.renamed(stand_in, definitions=False) for other in search.replacing(index)]
            search.attempt(direct, loose=True)  # the parent may show a wrong byte of another writer first
        if isinstance(op, KernelOf) and op in search.ops:
            for origin in search.ops[:index]:
                if isinstance(origin, Program) and origin.name == op.origin and origin.function in LIBRARY:
                    search.attempt(search.replacing(index, Kernel(op.name, origin.function)), loose=True)


def unshare_images(search: Search) -> None:
    """An image on a buffer gets memory of its own, and is read in the buffer's place."""
    for image in [op for op in search.ops[:_LONG] if isinstance(op, Image) and op.buffer]:
        own = image.but(buffer=None, row_pitch=0)
        own = own.but(type=cl.IMAGE1D) if image.type == cl.IMAGE1D_BUFFER else own
        candidate = []
        for op in search.ops:
            if op == image:
                op = own
            elif isinstance(op, Read) and op.buffer == image.buffer:
                op = ReadImage(image.name, **op.placement())
            candidate.append(op)
        rest = (op for op in with_data(candidate) if image.buffer not in op.defined())
        search.attempt(list(rest), prune=True, loose=True)


def join_arguments(search: Search) -> None:
    for index in reversed(range(len(search.ops))):
        later = search.ops[index]
        if not isinstance(later, SetArgs):
            continue
        for before, earlier in enumerate(search.ops[:index]):
            if (
                isinstance(earlier, SetArgs)
                and earlier.kernel == later.kernel
                and len(earlier.args) == len(later.args)
            ):
                joined = tuple(
                    old if new == KEEP else new for old, new in zip(earlier.args, later.args, strict=True)
                )
                candidate = search.replacing(index, later.but(args=joined))
                if search.attempt([*candidate[:before], *candidate[before + 1 :]], prune=True):
                    return


def swap_operations(search: Search) -> None:
    for index in reversed(range(min(len(search.ops), _LONG))):
        if index >= len(search.ops):
            continue
        op = search.ops[index]
        # An operation that is there only to wait for others is better said as that.
        waits = [Finish(getattr(op, "queue", "q"))] if getattr(op, "blocking", False) else []
        for simpler in (*op.simpler(), *waits):
            if search.attempt(_with_room(search, index, simpler), prune=True, loose=True):
                break


def mark_plainly(search: Search) -> None:
    """Where a command is there only for its event, a marker gives that, so that one bug has one form."""
    for index in reversed(range(min(len(search.ops), _LONG))):
        op = search.ops[index]
        is_awaited = isinstance(op, Command) and any(
            op.event in later.used() for later in search.ops[index + 1 :]
        )
        if is_awaited and isinstance(op, Command) and not op.plumbing:
            marker = Marker(queue=op.queue, wait=op.wait, event=op.event)
            search.attempt(search.replacing(index, marker))


def fill_with_markers(search: Search) -> None:
    """Where it takes many commands, any may do. Markers say so, and let the others' objects go."""
    if sum(isinstance(op, Command) for op in search.ops) < _MANY_COMMANDS:
        return
    for index in reversed(range(min(len(search.ops), _LONG))):
        op = search.ops[index] if index < len(search.ops) else None
        if isinstance(op, Command) and not (op.routine or isinstance(op, Marker)):
            filled = with_data(search.ops)
            filled[index] = Marker(queue=op.queue, wait=op.wait, event=op.event)
            search.attempt(filled, prune=True, loose=True)


def write_plainly(search: Search) -> None:
    """Where any command that writes an object will do, use the plain write, so that one bug has one form."""
    for index in reversed(range(min(len(search.ops), _LONG))):
        op = search.ops[index] if index < len(search.ops) else None
        if not isinstance(op, Command) or op.routine or op.plain_write_of:
            continue
        any(
            search.attempt(search.replacing(index, plain), prune=True)
            for plain in _plain_writes(search.ops[:index], op)
        )


def _plain_writes(earlier: Sequence[Op], op: Command) -> Iterator[Op]:
    for maker in earlier:
        if writer := _WRITERS.get(maker.makes):
            whole = writer(
                maker.defined()[0], data=len(earlier) + 9, queue=op.queue, wait=op.wait, event=op.event
            )
            yield whole
            yield whole.but(region=(1, 1, 1)) if isinstance(whole, WriteImage) else whole.but(size=1)


def use_buffers_for_svm(search: Search) -> None:
    for svm in [op for op in search.ops[:_LONG] if isinstance(op, Svm)]:
        candidate = []
        for op in search.ops:
            if op == svm:
                op = Buffer(svm.name, svm.size, data=len(search.ops))
            elif isinstance(op, SvmRead) and op.svm == svm.name:
                op = Read(svm.name, op.offset, op.size, **op.placement())
            candidate.append(op)
        search.attempt(candidate, prune=True, loose=True)
