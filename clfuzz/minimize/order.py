"""The one order of simplicity. The minimizer never moves up it, but for the one step in `roles.py`."""

from collections.abc import Sequence

from clfuzz.ops.base import Command, Op
from clfuzz.ops.programs import Kernel


def _rank(op: Op) -> int:
    """Waiting is the simplest thing to do; then what every program does; then moving data."""
    if op.plumbing:
        return 2 if isinstance(op, Command) or op.defined() else 0
    return 1 if op.routine else 3


def _rank_of_kernel(op: Op) -> int:
    return 0 if not isinstance(op, Kernel) else 2 if op.code or op.recipe else int(op.function != "add")


def _peculiarities(op: Op) -> int:
    """A kernel's code has an order of its own, which its shrinker keeps to."""
    return len(op.options.split()) if isinstance(op, Kernel) else len(op.traits())


def complexity(ops: Sequence[Op]) -> tuple[int, ...]:
    """Between programs that are equal in this, the passes go only to lower numbers and plainer formats."""
    return len(ops), *(sum(map(measure, ops)) for measure in (_rank, _rank_of_kernel, _peculiarities))


def in_standard_order(ops: Sequence[Op]) -> list[Op]:
    """Objects that stand on nothing are made just before their first use, in the order in which that names them."""
    unused = {
        name: op for op in ops if not op.used() and not isinstance(op, Command) for name in op.defined()
    }
    movable = {name: op for name, op in unused.items() if any(name in other.used() for other in ops)}
    waiting, result = dict(movable), list[Op]()
    for op in ops:
        if op not in movable.values():
            result += [*(waiting.pop(name) for name in op.used() if name in waiting), op]
    return result
