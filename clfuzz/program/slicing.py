"""The part of a program that has to do with some of its objects."""

from collections.abc import Iterable, Sequence

from clfuzz.api.steps import QUEUE
from clfuzz.ops.arguments import SetArgs
from clfuzz.ops.base import Op
from clfuzz.ops.repeat import End, Repeat

_PASSES = 3  # relatives that are further apart than this seldom matter


def names_in(op: Op) -> set[str]:
    return {*op.used(), *op.defined()} - {QUEUE}


def related_to(ops: Sequence[Op], names: Iterable[str]) -> list[Op]:
    """The operations on these objects, on those that they are used with, and on none at all."""
    related, kept, named = set(names), set[int](), [names_in(op) for op in ops]
    for _ in range(_PASSES):
        for index in reversed(range(len(ops))):
            if not related.isdisjoint(named[index]) or isinstance(ops[index], Repeat | End):
                related |= named[index]
                kept.add(index)
    return [op for index, op in enumerate(ops) if index in kept or not named[index]]


def operands_of(ops: Sequence[Op]) -> list[str]:
    """The memory objects of the last operation, with those behind a mapping or a kernel that it names."""
    *before, last = ops
    names, memories = last.used(), {op.defined()[0] for op in before if op.makes}
    names += (name for op in before if op.maps and op.defined()[0] in last.used() for name in op.used())
    if not isinstance(last, SetArgs):
        arguments = [op for op in before if isinstance(op, SetArgs) and op.kernel in last.used()]
        names += arguments[-1].used() if arguments else ()
    return [name for name in dict.fromkeys(names) if name in memories]
