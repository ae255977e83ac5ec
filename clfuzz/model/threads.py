"""Beginning and joining host threads."""

from itertools import pairwise

from clfuzz.api.steps import Together
from clfuzz.model.crew import Crew, Knowledge
from clfuzz.model.objects import QueueObject
from clfuzz.model.state import State


def _queues(state: State) -> dict[tuple[str, str], QueueObject]:
    return {(context, item.name): item for context, item in state.everything() if type(item) is QueueObject}


def _knowledge(state: State) -> Knowledge:
    sets = {key: (q.fence, q.everything, q.own, q.unflushed) for key, q in _queues(state).items()}
    return Knowledge(state.order.done, state.order.settled, sets)


def _take_on(state: State, *knowledges: Knowledge) -> None:
    """Know all that any of these does, and no more."""
    state.order.done = state.order.settled = 0
    for each in knowledges:
        state.order.done |= each.done
        state.order.settled |= each.settled
    for key, queue in _queues(state).items():
        queue.fence = queue.everything = queue.own = queue.unflushed = 0
        for fence, everything, own, unflushed in (
            each.queues[key] for each in knowledges if key in each.queues
        ):
            queue.fence |= fence
            queue.everything |= everything
            queue.own |= own
            queue.unflushed |= unflushed if queue.references else 0


def _end_thread(state: State, crew: Crew) -> None:
    state.enter(crew.context)
    crew.ended.append(_knowledge(state))


def begin_thread(state: State) -> None:
    steps, crew = state.script.steps, state.crew
    if crew is None:
        steps.append(Together(()))
        names = frozenset(item.name for _, item in state.everything())
        state.order.opening = bool(state.order.unset)
        state.crew = Crew(
            context=state.context, at_start=_knowledge(state), first_steps=[len(steps)], old_names=names
        )
        return
    _end_thread(state, crew)
    for _, item in state.everything():
        if item.name not in crew.old_names and item.references:
            crew.hidden[item.name], item.references = item.references, 0
    _take_on(state, crew.at_start)
    crew.first_steps.append(len(steps))


def join(state: State) -> None:
    steps, crew = state.script.steps, state.crew
    if crew is None:
        return
    _end_thread(state, crew)
    for _, item in state.everything():
        item.references = crew.hidden.get(item.name, item.references)
    _take_on(state, *crew.ended)
    lengths = tuple(stop - first for first, stop in pairwise([*crew.first_steps, len(steps)]))
    steps[crew.first_steps[0] - 1] = Together(lengths)
    state.crew, state.order.opening = None, False
