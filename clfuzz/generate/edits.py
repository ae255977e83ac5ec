"""Edits of one operation of a parent, made in the state that it will run in."""

from collections.abc import Callable
from contextlib import suppress

from clfuzz.choices import Choices
from clfuzz.generate.builder import Builder
from clfuzz.model.errors import Rejected
from clfuzz.model.objects import BufferObject, EventObject
from clfuzz.ops.base import Command, Op, fields_of
from clfuzz.ops.buffers import SubBuffer
from clfuzz.ops.fields import FlagsCodec, SwitchCodec
from clfuzz.ops.ordering import Marker, Queue

_ATTEMPTS = 4  # most edits make an operation invalid, and the mutant would then simply lack it
_CEILING = 1 << 17  # that a number can climb to; beyond it, the program would be slow


def add_edited(builder: Builder, op: Op) -> None:
    for _ in range(_ATTEMPTS):
        with suppress(Rejected):
            return builder.choices.pick(_EDITS)(builder, op)
    return builder.keep((op,))


def add_on_another_object(builder: Builder, op: Op) -> None:
    """One of its kind, drawn with no regard for the subject."""
    subject, builder.subject = builder.subject, ""
    _draw_alike(builder, op)
    builder.subject = subject


def _draw_alike(builder: Builder, op: Op) -> None:
    draws = [each.draw for each in builder.policy.draws if each.kind is type(op)]
    builder.draw(draws[0] if draws else None)


def _drop(builder: Builder, op: Op) -> None:
    pass


def _twice(builder: Builder, op: Op) -> None:
    builder.mend(op)
    builder.keep((op.renamed({name: builder.new_name(name[0]) for name in op.defined()}),))


def _redraw(builder: Builder, op: Op) -> None:
    """Add another of its kind, which is likely to use the same objects."""
    if op.defined():
        builder.mend(op)
    _draw_alike(builder, op)


def _retarget(builder: Builder, op: Op) -> None:
    """Use another object of the same kind, or a sub-buffer that stands in for a buffer."""
    choices, state = builder.choices, builder.state
    old = state.objects.get(choices.pick(op.used() or [""]))
    if old is None:
        raise Rejected
    others = [item.name for item in state.live(type(old)) if item is not old and item.name.isidentifier()]
    if isinstance(old, BufferObject) and (not others or choices.below(2)):
        align, name = state.limits.base_align, builder.new_name("s")
        origin = align * choices.edgy(0, (old.size - 1) // align) if choices.below(2) else 0
        builder.append(SubBuffer(name, old.name, origin, old.size - origin))
        others = [name]
    if not others:
        raise Rejected
    builder.mend(op.renamed({old.name: choices.pick(others)}, definitions=False))


def _replace(builder: Builder, op: Op) -> None:
    """Give a command another queue, an event to wait for, or one of its own."""
    if not isinstance(op, Command):
        raise Rejected
    choices, style = builder.choices, builder.choices.below(3)
    if style == 0:
        builder.mend(op.but(event=op.event or builder.new_name("e")))
    elif style == 1:
        (Marker if choices.below(2) or not builder.state.events() else Queue).draw(builder)
        events: list[EventObject] = builder.state.events()
        builder.mend(op.but(wait=tuple({**dict.fromkeys(op.wait), choices.pick(events).name: None})))
    else:
        Queue.draw(builder)
        builder.mend(op.but(queue=builder.ops[-1].name) if isinstance(builder.ops[-1], Queue) else op)


def _nudge(builder: Builder, op: Op) -> None:
    choices = builder.choices
    field = choices.pick([f for f in fields_of(type(op)) if not f.codec.defines] or fields_of(Command))
    value, codec = getattr(op, field.name, None), field.codec
    if value is None or codec.names(value) == (value,):
        raise Rejected
    if numbers := codec.numbers(value):
        position = choices.below(len(numbers))
        value = codec.with_number(value, position, near(choices, numbers[position]))
    elif isinstance(codec, SwitchCodec):
        value = not value
    elif isinstance(codec, FlagsCodec):
        value ^= choices.pick(list(codec.values.values()))
    else:
        raise Rejected
    builder.mend(op.but(**{field.name: value}))


def near(choices: Choices, number: int) -> int:
    ceiling, style = max(number, _CEILING), choices.below(5)
    if style == 0:
        return choices.edgy(0, min(2 * number + 8, ceiling))
    if style == 1:
        return choices.edgy(0, min(16 * number + 64, ceiling))
    step = 1 if style == 2 else 1 << choices.below(number.bit_length() + 1)
    return min(max(number + (step if choices.below(2) else -step), 0), ceiling)


_EDITS: tuple[Callable[[Builder, Op], None], ...] = (
    *[_nudge] * 8, _redraw, _redraw, _retarget, _retarget, _replace, _replace, _twice, _drop,
)  # fmt: skip
