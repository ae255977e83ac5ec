"""An operation on its own objects, with some of its values taken from others of its kind."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache, partial
from typing import Any

from clfuzz.api import constants as cl
from clfuzz.choices import Choices
from clfuzz.generate.builder import Builder
from clfuzz.generate.edits import near
from clfuzz.ops.base import Field, Op, fields_of
from clfuzz.ops.buffers import HOST_ACCESSES, HOST_POINTERS, KERNEL_ACCESSES, Buffer
from clfuzz.ops.draw_launch import draw_relaunch
from clfuzz.ops.fields import FlagsCodec, NameCodec, NamesCodec, SwitchCodec
from clfuzz.ops.images import Image
from clfuzz.ops.launch import Launch

Donors = Mapping[type[Op], Sequence[Op]]
_ATTEMPTS = 4  # since many mixtures do not fit the objects at hand
FLAG_GROUPS = (
    (cl.KERNEL_ACCESS, KERNEL_ACCESSES),
    (cl.HOST_ACCESS, HOST_ACCESSES),
    (cl.HOST_POINTER, HOST_POINTERS),
)


@cache
def _value_fields(kind: type[Op]) -> tuple[Field, ...]:
    return tuple(
        field
        for field in fields_of(kind)
        if field.name not in ("wait", "flush") and not isinstance(field.codec, NameCodec)
    )


def _mixed(choices: Choices, field: Field, own: Any, theirs: Any) -> Any:
    codec = field.codec
    if isinstance(codec, SwitchCodec):
        return theirs if choices.below(2) else not own
    if isinstance(codec, FlagsCodec):
        return theirs if choices.one_in(3) else own ^ choices.pick(list(codec.values.values()))
    if isinstance(codec, NamesCodec):
        return tuple(dict.fromkeys((*own, *theirs)))
    if not (numbers := codec.numbers(own)):
        return theirs
    others, position = codec.numbers(theirs), choices.below(len(numbers))
    if codec.refers or len(others) != len(numbers) or others == numbers or choices.one_in(4):
        return codec.with_number(own, position, near(choices, numbers[position]))
    return theirs if choices.below(2) else codec.with_number(own, position, others[position])


def with_flags(maker: Buffer | Image, flags: int) -> Op:
    """They decide whether it has data."""
    takes_data = flags & (cl.USE_HOST_PTR | cl.COPY_HOST_PTR) or (maker.data and not flags & cl.HOST_POINTER)
    return maker.but(flags=flags, data=(maker.data or 1) if takes_data else None)


def _reflagged(choices: Choices, maker: Buffer | Image) -> Op:
    """Flags are mostly added, since those that it has may be needed."""
    flags = maker.flags
    for mask, group in FLAG_GROUPS:
        if choices.one_in(4 if flags & mask else 2):
            flags = flags & ~mask | choices.pick(group[1:])
    return with_flags(maker, flags)


def blends(builder: Builder, op: Op, donors: Donors) -> Iterator[Op]:
    """To be tried in turn, until one is valid."""
    choices, fields = builder.choices, _value_fields(type(op))
    if not fields:
        return
    if isinstance(op, Buffer | Image) and choices.below(3):
        yield _reflagged(choices, op)
    fresh = builder.sample(type(op), partial(draw_relaunch, earlier=op) if type(op) is Launch else None)
    if fresh and (type(op) is Launch or choices.one_in(4)):
        yield op.but(**{field.name: getattr(fresh, field.name) for field in fields})
    stock = donors.get(type(op)) or (op,)
    for _ in range(_ATTEMPTS):
        donor = fresh if fresh and choices.below(3) else choices.pick(stock)
        chosen = [choices.pick(fields) for _ in range(1 + choices.below(1 + len(fields) // 2))]
        yield op.but(
            **{f.name: _mixed(choices, f, getattr(op, f.name), getattr(donor, f.name)) for f in chosen}
        )
