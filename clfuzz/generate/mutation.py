"""New programs: fresh ones, mutants and crosses. Every edit works on whole operations."""

from collections.abc import Sequence

from clfuzz.generate import edits, scenes
from clfuzz.generate.builder import Builder
from clfuzz.ops.base import Op
from clfuzz.ops.ordering import Queue, UserEvent
from clfuzz.program.names import numbered

MAX_OPERATIONS = 48


def fresh(builder: Builder, most: int = 16) -> None:
    choices = builder.choices
    if "ordering" in builder.families:
        for draw in (Queue.draw, UserEvent.draw):
            if choices.below(2):
                builder.draw(draw)
    for _ in range(choices.between(2, most)):
        builder.draw()


def _without_closing_checks(parent: Sequence[Op]) -> list[Op]:
    """They would hide races if they ended up in the middle; closing the program adds them again."""
    ops = list(parent)
    while ops and ops[-1].plain_read_of and not any(ops[-1].simpler()):
        ops.pop()
    return ops


def subject_of(ops: Sequence[Op]) -> str:
    """The memory object that the last operation uses, if any."""
    made = {op.defined()[0] for op in ops if op.makes}
    return next((name for name in reversed(ops[-1].used()) if name in made), "")


def begin_mutants(builder: Builder, parent: Sequence[Op], *, aimed: bool = False) -> list[Op]:
    """Keep a beginning of the parent, which all mutants that go on from `builder` share. Returns the rest.

    In an `aimed` parent, the last operation is the one that did something new.
    """
    choices = builder.choices
    ops = list(parent) if aimed or choices.one_in(3) else _without_closing_checks(parent)
    while len(ops) > MAX_OPERATIONS:
        del ops[choices.below(len(ops))]
    last, style = max(len(ops) - 1, 0), choices.below(4)
    if aimed and ops:
        builder.subject = subject_of(ops)
    # To go deeper, go on from the state that the parent reached.
    at = len(ops) if style == 0 else last if aimed and style == 1 else choices.between(0, last)
    builder.keep(ops[:at])
    return ops[at:]


def finish_mutant(builder: Builder, rest: Sequence[Op], *, aimed: bool = False) -> None:
    """Add the rest of the parent with a few edits, and new operations before and after it."""
    choices = builder.choices
    edited = {choices.below(len(rest)) for _ in range(choices.pick((0, 1, 1, 2)) if rest else 0)}
    if aimed and rest and choices.below(2):
        edited.add(len(rest) - 1)
    for _ in range(choices.between(0 if edited else 1, 2)):
        builder.draw()
    for index, op in enumerate(rest):
        if aimed and index == len(rest) - 1 and choices.below(2):
            scenes.add_circumstance(builder)
        if index in edited:
            edits.add_edited(builder, op)
        else:
            builder.keep((op,))
    extend(builder, least=0)


def extend(builder: Builder, least: int = 1) -> None:
    for _ in range(builder.choices.between(least, 3)):
        builder.draw()


def mutate(builder: Builder, parent: Sequence[Op]) -> None:
    finish_mutant(builder, begin_mutants(builder, parent))


def cross(builder: Builder, first: Sequence[Op], second: Sequence[Op]) -> None:
    """Follow part of one program with another, which may take over the first one's objects."""
    choices, head = builder.choices, _without_closing_checks(first)
    head = head[: choices.between(1, MAX_OPERATIONS // 2)]
    builder.keep(head)
    tail = numbered(_without_closing_checks(second)[: MAX_OPERATIONS // 2], builder.new_name)
    adopted: dict[str, str] = {}
    for op in tail:
        alike = [
            other for other in builder.ops[: len(head)] if other.defined()[:1] and _makes_alike(other, op)
        ]
        if alike and op.defined() and choices.below(2):
            adopted[op.defined()[0]] = choices.pick(alike).defined()[0]
        else:
            builder.keep([op.renamed(adopted) if adopted else op])


def _makes_alike(first: Op, second: Op) -> bool:
    return hasattr(first, "name") and (first.makes or type(first)) is (second.makes or type(second))
