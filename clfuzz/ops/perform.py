"""The one way in which an operation meets the model: it may be in a thread, be recorded, or have lost its context."""

from clfuzz.api.steps import CONTEXT
from clfuzz.model.errors import Undefined
from clfuzz.model.objects import CommandBufferObject
from clfuzz.model.state import State
from clfuzz.ops import recording, threads
from clfuzz.ops.base import Command, Op


def perform(op: Op, state: State) -> None:
    """Raises Rejected, changing nothing."""
    if state.context != CONTEXT and op.needs_context and not state.shared[state.context].references:
        raise Undefined(
            f"{op.keyword} needs the context {state.context}, which has been released", "Contexts"
        )
    if state.records and isinstance(op, Command) and type(state.objects.get(op.queue)) is CommandBufferObject:
        state.require_one_thread("recording a command")
        recording.record(state, op)
    elif state.crew:
        threads.perform_in_thread(op, state, state.crew)
    else:
        op.apply(state)
