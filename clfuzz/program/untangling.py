"""Forms of a program in which one object no longer plays two parts, so that each part can be changed by itself."""

from collections.abc import Iterator, Sequence

from clfuzz.ops.base import Command, Op
from clfuzz.program.trimming import with_makers


def _twins(ops: Sequence[Op]) -> dict[str, str]:
    return {name: f"{name}_{len(ops)}" for op in ops for name in op.defined()}


def with_sides_apart(ops: Sequence[Op]) -> Iterator[Sequence[Op]]:
    """A copy within one object becomes one between two with the same past."""
    *before, last = ops
    source, twins = getattr(last, "source", None), _twins(before)
    if source in twins and source == getattr(last, "target", None):
        for side in ("source", "target"):
            yield [*(op.renamed(twins) for op in before), *before, last.but(**{side: twins[source]})]


def with_lead_last(ops: Sequence[Op]) -> Iterator[Sequence[Op]]:
    """The command before the last operation stands right before it."""
    *before, last = ops
    at = max((index for index, op in enumerate(before) if isinstance(op, Command)), default=len(before))
    if before[at + 1 :]:
        yield [*before[:at], *before[at + 1 :], before[at], last]


def _family(ops: Sequence[Op]) -> set[str]:
    return {op.defined()[0] for op in with_makers(ops, [len(ops) - 1]) if op.makes}


def with_lead_apart(ops: Sequence[Op]) -> Iterator[Sequence[Op]]:
    """The command before the last operation gets objects of its own."""
    *before, last = ops
    if before and isinstance(lead := before[-1], Command) and not _family(before).isdisjoint(_family(ops)):
        needs = with_makers(before, [len(before) - 1])[:-1]
        twins = _twins(needs)
        yield [*before[:-1], *(op.renamed(twins) for op in (*needs, lead)), last]
