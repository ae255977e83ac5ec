"""Shorter forms of a program that may still do what one of its operations did.

A corpus entry is the first of them that does: its mutants are cheap to make, and their edits hit what matters.
So is the program that triage goes on with, when a call has failed.
"""

from collections.abc import Iterable, Sequence

from clfuzz.api.steps import QUEUE
from clfuzz.ops.arguments import SetArgs
from clfuzz.ops.base import Command, Op
from clfuzz.program.slicing import names_in, related_to

_WORTH_A_TRY = 0.7  # of the next form's length


def with_makers(ops: Sequence[Op], chosen: Iterable[int]) -> list[Op]:
    """And with the latest arguments of their kernels."""
    wanted, names, unset, kept = set(chosen), set[str](), set[str](), []
    for index in reversed(range(len(ops))):
        op = ops[index]
        if isinstance(op, SetArgs) and op.kernel in unset:
            unset.remove(op.kernel)
        elif index not in wanted and names.isdisjoint(op.defined()):
            continue
        elif isinstance(op, Command):
            unset.update(op.used())
        names.update(op.used())
        kept.append(op)
    return kept[::-1]


def _unordered(ops: Sequence[Op]) -> list[Op]:
    """Wait lists tie nearly every command to every other."""
    return [op.but(wait=()) if isinstance(op, Command) and op.wait else op for op in ops]


def without(ops: Sequence[Op], start: int, stop: int) -> list[Op]:
    """Of this stretch, only what the last operation cannot do without is left. It can without a queue or an event."""
    last = ops[-1].but(queue=QUEUE, wait=()) if isinstance(ops[-1], Command) else ops[-1]
    needed = set(map(id, with_makers([*ops[:-1], last], [len(ops) - 1])))
    return [*ops[:start], *(op for op in ops[start:stop] if id(op) in needed), *ops[stop:]]


def _last_of_each_kind(ops: Sequence[Op]) -> set[int]:
    """Of the operations on the last one's memory objects and their relatives."""
    memories = {name for op in ops if op.makes for name in op.defined()[:1]}
    family = memories.intersection(name for op in with_makers(ops, [len(ops) - 1]) for name in op.used())
    family.update(op.defined()[0] for op in ops if op.makes and not family.isdisjoint(op.used()))
    latest: dict[object, int] = {}
    for index, op in enumerate(ops):
        if used := family.intersection(op.used()):
            family.update(op.defined()[:1] if hasattr(op, "name") else ())  # a mapping
            family.update([op.kernel] if isinstance(op, SetArgs) else ())
            latest[type(op), min(used & memories, default="")] = index
    return set(latest.values())


def cut_after(ops: Sequence[Op], operation: int) -> list[Sequence[Op]]:
    """The shortest first."""
    whole = list(ops[: operation + 1])
    if operation >= len(ops):
        return [whole]
    related = related_to(whole, names_in(whole[-1]))
    return [related] if related == whole else [related, whole]


def trimmed_after(ops: Sequence[Op], operation: int) -> list[Sequence[Op]]:
    """Those of `cut_after`, and before them some that are much shorter."""
    forms = cut_after(ops, operation)
    if operation < len(ops):
        loose = _unordered(ops[: operation + 1])
        commands = [index for index, op in enumerate(loose[:-1]) if isinstance(op, Command)]
        nearest = {operation, *commands[-1:]}
        shorter = [
            (with_makers([*loose[:-1], last], chosen), chosen)
            for last in dict.fromkeys((ops[operation], loose[-1]))
            for chosen in (nearest | _last_of_each_kind(loose), nearest, {operation})
        ]
        for form, chosen in sorted(shorter, key=lambda each: -len(each[0])):
            if len(form) <= (_WORTH_A_TRY * len(forms[0]) if len(chosen) > 1 else len(forms[0]) - 1):
                forms.insert(0, form)
    return forms
