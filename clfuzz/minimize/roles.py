"""Telling a bug of a copy from a bug of a copy within one object, which is a line shorter to write."""

from collections.abc import Iterator, Sequence

from clfuzz.minimize.search import Search
from clfuzz.ops.base import Op
from clfuzz.ops.buffers import Buffer, SubBuffer
from clfuzz.program.names import tidy

_OTHER = "other"


def _with_two_objects(ops: Sequence[Op], index: int) -> Iterator[list[Op]]:
    copy, name = ops[index], getattr(ops[index], "source", None)
    if not copy.used() or name is None or name != getattr(copy, "target", None):
        return
    maker = next(op for op in ops if name in op.defined())
    other = Buffer(_OTHER, size=maker.size) if isinstance(maker, SubBuffer) else maker.but(name=_OTHER)
    for role in ("target", "source"):
        yield tidy([*ops[:index], other, copy.but(**{role: _OTHER}), *ops[index + 1 :]])


def separate_roles(search: Search) -> bool:
    """Returns whether the program has changed."""
    before = search.improvements
    for index in reversed(range(len(search.ops))):
        any(search.attempt(candidate, longer=True) for candidate in _with_two_objects(search.ops, index))
    return search.improvements > before
