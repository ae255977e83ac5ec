"""Calls that promise to wait. One that does not shows in any way at all, and it is still one bug."""

from collections.abc import Sequence

from clfuzz.api.steps import QUEUE
from clfuzz.ops.base import Op, fields_of
from clfuzz.ops.lifetime import Release
from clfuzz.ops.ordering import Finish, Queue

SYMPTOMS = ("crash", "wrong-data", "wrong-state")


def promises_in(ops: Sequence[Op]) -> list[str]:
    return list(dict.fromkeys(op.keyword for op in ops if op.promises_to_wait()))


def not_relying_on(promise: str, ops: Sequence[Op]) -> list[Op]:
    """The same calls, with every queue finished before and after each one that makes the promise."""
    queues, result = [QUEUE], list[Op]()
    for op in ops:
        if isinstance(op, Queue):
            queues.append(op.name)
        elif isinstance(op, Release) and op.item in queues:
            queues.remove(op.item)
        waits = list(map(Finish, queues)) if op.keyword == promise and op.promises_to_wait() else []
        result += [*waits, op, *waits]
    return result


def plainest_call(promise: str, ops: Sequence[Op]) -> Op:
    """The call that makes the promise, with nothing else about it: the pattern to steer round."""
    op = next(op for op in ops if op.keyword == promise and op.promises_to_wait())
    for field in fields_of(type(op)):
        if not field.required and (plainer := op.but(**{field.name: field.default})).promises_to_wait():
            op = plainer
    return op
