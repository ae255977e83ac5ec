"""Each single change to a parent, once.

A variation adds several things at once, so it often loses what the parent's branch needed, and chance leaves gaps.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial

from msgspec import Struct

from clfuzz.generate import scenes
from clfuzz.generate.blending import FLAG_GROUPS, with_flags
from clfuzz.generate.builder import Builder
from clfuzz.generate.extremes import extremes
from clfuzz.generate.placing import add_busy_queue, held_back, placed_in_a_crowd
from clfuzz.generate.restaging import FURTHEST_ORIGIN, Stage, neighbours
from clfuzz.generate.stretch import enlarged
from clfuzz.model.errors import Rejected
from clfuzz.ops import Draw
from clfuzz.ops.base import Command, Op
from clfuzz.ops.buffers import Buffer, SubBuffer
from clfuzz.ops.images import Image
from clfuzz.program.slicing import operands_of

_MANY = 16  # buffers, or commands


class Change(Struct, frozen=True):
    """A form of the parent, with something done before its operation `at`, or with another way to add its last."""

    ops: Sequence[Op]
    at: int = -1
    insert: Callable[[Stage], None] = lambda stage: None
    finish: Callable[[Stage, Op], None] = lambda stage, last: stage.builder.mend(last)

    def add_to(self, builder: Builder) -> None:
        stage = Stage(builder, self.ops)
        builder.attempts += 1
        with suppress(Rejected):
            builder.keep([stage.afresh(op) for op in self.ops[: self.at]])
            self.insert(stage)
            builder.keep([stage.afresh(op) for op in self.ops[self.at : -1]])
            self.finish(stage, stage.afresh(stage.last))
        builder.draw(lambda _: builder.open_gates())


def checklist(builder: Builder, ops: Sequence[Op]) -> list[Change]:
    """Those that add the most come first. `builder` says only what the search may draw."""
    operands, last = operands_of(ops), ops[-1]
    return [
        *_of_place(builder, ops),
        *(change for name in operands for change in _of_past(ops, name)),
        *map(Change, extremes(ops)),
        *(change for name in (*operands, *last.defined()[:1]) for change in _of_flags(ops, name)),
        *(change for name in operands for change in _of_last_use(builder, ops, name)),
        *(Change(ops, insert=partial(_use_bystander, draw)) for draw in _commands(builder)),
    ]


def _index_of_maker(ops: Sequence[Op], name: str) -> int:
    return next(index for index, op in enumerate(ops) if name in op.defined())


# Its place among the queues and events


def _of_place(builder: Builder, ops: Sequence[Op]) -> Iterator[Change]:
    yield Change(ops, insert=lambda stage: scenes.add_crowd(stage.builder, _MANY))
    if isinstance(ops[-1], Command) and "ordering" in builder.families:
        yield from (Change(ops, finish=finish) for finish in (_among_events, _on_a_busy_queue, _held_back))


def _after_lead(stage: Stage, last: Op) -> None:
    """For when other commands have come between. They are no use of its objects, so those are left alone."""
    stage.builder.keep([stage.again(stage.lead, aside=True)] if stage.lead else [])
    stage.builder.mend(last)


def _among_events(stage: Stage, last: Op) -> None:
    assert isinstance(last, Command)
    _after_lead(stage, placed_in_a_crowd(stage.builder, last))


def _on_a_busy_queue(stage: Stage, last: Op) -> None:
    assert isinstance(last, Command)
    add_busy_queue(stage.builder, last.queue, _MANY)
    _after_lead(stage, last)


def _held_back(stage: Stage, last: Op) -> None:
    assert isinstance(last, Command)
    with held_back(stage.builder, last) as held:
        stage.builder.mend(held)


# Its objects


def _give_past(name: str, past: scenes.Past, stage: Stage) -> None:
    scenes.add_circumstances(stage.builder, stage.present(name), past)


def _of_past(ops: Sequence[Op], name: str) -> Iterator[Change]:
    at = _index_of_maker(ops, name)
    for past in scenes.PASTS:
        yield Change(ops, at + 1, partial(_give_past, name, past))
    if isinstance(maker := ops[at], Buffer | SubBuffer):
        *head, part = _far_inside(ops[:at], maker)
        moved = [*head, part, *ops[at + 1 :]]
        yield Change(moved, len(head) + 1, partial(_give_past, name, scenes.UNUSED))
        yield Change(moved, len(head), partial(_give_past, part.used()[0], scenes.USED))


def _far_inside(before: Sequence[Op], maker: Buffer | SubBuffer) -> list[Op]:
    if isinstance(maker, SubBuffer):
        return enlarged([*before, maker.but(origin=maker.origin + FURTHEST_ORIGIN)], FURTHEST_ORIGIN)
    whole = maker.but(name=f"{maker.name}_", size=FURTHEST_ORIGIN + maker.size)
    return [*before, whole, SubBuffer(maker.name, whole.name, FURTHEST_ORIGIN, maker.size)]


def _of_flags(ops: Sequence[Op], name: str) -> Iterator[Change]:
    """An object on a buffer inherits them."""
    maker = ops[at := _index_of_maker(ops, name)]
    if maker.makes and (whole := operands_of(ops[: at + 1])):
        yield from _of_flags(ops, whole[0])
    elif isinstance(maker, Buffer | Image):
        for flags in (maker.flags & ~mask | flag for mask, group in FLAG_GROUPS for flag in group[1:]):
            if flags != maker.flags:
                yield Change([*ops[:at], with_flags(maker, flags), *ops[at + 1 :]])


# The command before it


def _commands(builder: Builder, kind: type | None = None) -> list[Draw]:
    return [scenes.add_launch, *dict.fromkeys(neighbours(builder, kind))]


def _use(name: str, draw: Draw, stage: Stage) -> None:
    stage.builder.subject = stage.present(name)
    stage.builder.draw(draw)


def _of_last_use(builder: Builder, ops: Sequence[Op], name: str) -> Iterator[Change]:
    """A lead that has nothing to do with the object stays the last of all."""
    is_before_lead = Stage(builder, ops).lead and name not in operands_of(ops[:-1])
    kind = ops[_index_of_maker(ops, name)].makes
    for draw in _commands(builder, kind):
        yield Change(ops, -2 if is_before_lead else -1, partial(_use, name, draw))


def _use_bystander(draw: Draw, stage: Stage) -> None:
    stage.builder.subject = stage.bystander()
    stage.builder.draw(draw)
