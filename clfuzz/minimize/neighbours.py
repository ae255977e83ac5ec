"""The programs that are one step simpler than a given one. Those of a minimized program all pass."""

from collections.abc import Iterator, Sequence

from clfuzz.minimize.numbers import each_number_lowered
from clfuzz.minimize.operations import simpler_fields
from clfuzz.ops.base import Op


def neighbours(ops: Sequence[Op]) -> Iterator[list[Op]]:
    """They need not be valid."""
    for index, op in enumerate(ops):
        for simpler in ((), *((each,) for each in (*simpler_fields(op), *op.simpler()))):
            yield [*ops[:index], *simpler, *ops[index + 1 :]]
    yield from each_number_lowered(ops)
