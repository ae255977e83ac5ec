"""A call may block while a user event holds work back. Whether it would hang anyway shows without the event's hold."""

from collections.abc import Sequence

from clfuzz.api.limits import Limits
from clfuzz.ops.base import Op
from clfuzz.ops.ordering import Complete, UserEvent
from clfuzz.program.simulate import Case, salvage


def with_nothing_held_back(ops: Sequence[Op], limits: Limits) -> Case | None:
    """Each user event is completed as soon as it is made. None if there is none."""
    unblocked: list[Op] = []
    for op in ops:
        if not isinstance(op, Complete):
            unblocked += [op, Complete(op.name)] if isinstance(op, UserEvent) else [op]
    return salvage(unblocked, limits) if unblocked != list(ops) else None
