"""Info queries. Each answer goes to host memory of just its size, so one that is too long shows."""

from typing import Annotated

from clfuzz.api import constants as cl
from clfuzz.api.steps import CONTEXT, DEVICES, Load, Pointer
from clfuzz.model.errors import Unsupported
from clfuzz.model.objects import EventObject, MemoryObject, Object
from clfuzz.model.state import State
from clfuzz.ops.answers import Answer, answers_about
from clfuzz.ops.base import Draft, Op
from clfuzz.ops.fields import ConstantCodec, Name, Natural, Switch
from clfuzz.ops.lifetime import pick_by_kind
from clfuzz.ops.ordering import Wait

_ALL_OF_UP_TO = 14  # questions about one object; an image has more


class _Question(Op, frozen=True):
    bare = 2
    thread_safe = True
    needs_context = False

    item: Name
    info: Annotated[Natural, ConstantCodec("info")]

    @property
    def parameter(self) -> str:
        return f"CL_{cl.NAMES['info'].get(self.info, self.info)}"

    @property
    def what(self) -> str:
        return f"{self.parameter} of {self.item}"

    @classmethod
    def all_about(cls, state: State, name: str) -> list[Op]:
        return [cls(name, cl.INFO[question]) for question in answers_about(state, name)]

    def answer(self, state: State) -> Answer:
        answer = answers_about(state, self.item).get(cl.NAMES["info"].get(self.info, ""))
        if answer is None:
            raise Unsupported(f"the model does not know {self.what}")
        if not answer.size:
            state.require_one_thread("an answer of unknown size")
        return answer

    def ask(
        self,
        state: State,
        answer: Answer,
        size: int | str,
        value: Pointer | None,
        size_out: Pointer | None = None,
        expect: int = 0,
    ) -> None:
        subject: tuple[str | int | Pointer, ...] = (self.item,)
        if answer.family in ("ProgramBuild", "KernelWorkGroup"):
            subject = self.item, DEVICES[0]
        elif answer.family == "KernelArg":
            subject = self.item, 0
        elif answer.family == "MemAlloc":  # any pointer into it will do, and the last is the hardest
            subject = CONTEXT, (self.item, state.get(self.item, MemoryObject).size - 1)
        state.script.call(answer.function, *subject, self.info, size, value, size_out, expect=expect)


def _draw_questions(draft: Draft) -> list[tuple[str, int]]:
    """A few about one thing, since each costs next to nothing."""
    choices = draft.choices
    if choices.one_in(6):
        name = CONTEXT if choices.one_in(8) else DEVICES[0]
    else:
        items = [item for item in draft.state.live(Object) if item.name.isidentifier()]
        memory = [item for item in items if isinstance(item, MemoryObject)]
        item = choices.pick(memory) if memory and choices.below(2) else pick_by_kind(choices, items)
        name = item.name
        if isinstance(item, EventObject) and item.queue and item.queue.properties & cl.PROFILING:
            draft.add(Wait((name,)))  # only then does it have its times
    answers = answers_about(draft.state, name)
    if not answers:
        raise Unsupported(f"nothing can be asked about {name}")
    if len(answers) <= _ALL_OF_UP_TO and choices.one_in(5):
        return [(name, cl.INFO[question]) for question in answers]
    return [(name, cl.INFO[choices.pick(list(answers))]) for _ in range(choices.between(1, 4))]


class Query(_Question, frozen=True):
    """One clGet…Info call, such as `query a MEM_SIZE`, and a check of its answer. `device` and `context` can be
    asked too. With `sized=yes`, or where only the driver knows the size, another call asks for that first.
    """

    keyword = "query"
    family = "state"
    weight = 8

    sized: Switch = False

    def apply(self, state: State) -> None:
        script, answer = state.script, self.answer(state)
        size = self._ask_size(state, answer, 0, None) if self.sized or not answer.size else answer.size
        block = script.allocate(size)
        if self.sized and answer.size:
            self._ask_size(state, answer, size, block)
        else:
            self.ask(state, answer, size, block)
        if not answer.size:  # an empty list has no size, and a driver may still want room for one entry
            script.excuse_last(answer.function, cl.ERROR["INVALID_VALUE"])
        if not isinstance(answer.value, bytes):
            script.check_pointer(self.what, block, answer.value, stored=True)
        elif answer.known is None or any(answer.known):
            script.check_value(self.what, block, answer.value, answer.known)
        script.steps.append(script.free(block))

    def _ask_size(self, state: State, answer: Answer, room: int | str, value: Pointer | None) -> int | str:
        script = state.script
        word = script.allocate(8)
        self.ask(state, answer, room, value, word)
        size = answer.size or f"{word[0]}.size"
        if isinstance(size, str):
            script.steps.append(Load(size, word))
        else:
            script.check_value(f"the size given for {self.what}", word, size.to_bytes(8, "little"))
        script.steps.append(script.free(word))
        return size

    @classmethod
    def draw(cls, draft: Draft) -> None:
        for question in _draw_questions(draft):
            draft.add(cls(*question, draft.choices.one_in(4)))


class ShortQuery(_Question, frozen=True):
    """A query with one byte too little room. It must give `CL_INVALID_VALUE`, and write nothing beyond."""

    keyword = "short_query"
    family = "invalid"

    def apply(self, state: State) -> None:
        script, answer = state.script, self.answer(state)
        if answer.size < 2:
            raise Unsupported(f"only the driver knows the size of {self.what}")
        block = script.allocate(answer.size - 1)
        self.ask(state, answer, answer.size - 1, block, expect=cl.ERROR["INVALID_VALUE"])
        script.steps.append(script.free(block))

    @classmethod
    def draw(cls, draft: Draft) -> None:
        draft.keep([cls(*question) for question in _draw_questions(draft)])
