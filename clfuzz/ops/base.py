"""What every operation is, and what it is drawn into."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache
from typing import Any, ClassVar, Self, TypeVar, get_type_hints

import msgspec
from msgspec import Struct, structs

from clfuzz.api.steps import QUEUE
from clfuzz.choices import Choices
from clfuzz.kernels.base import Kernel
from clfuzz.kernels.compiled import Compile, Shapes
from clfuzz.model.objects import KernelObject, MemoryObject, Object, QueueObject
from clfuzz.model.state import State
from clfuzz.ops.fields import Codec, Name, Names, NewNameOrNone, Size, Switch

K = TypeVar("K", bound=Kernel)
Named = TypeVar("Named", bound=Object)
AnyOp = TypeVar("AnyOp", bound="Op")


class Field(Struct, frozen=True):
    name: str
    codec: Codec
    default: Any  # msgspec.NODEFAULT where the field is required

    @property
    def required(self) -> bool:
        return self.default is msgspec.NODEFAULT


class Draft(ABC):
    """A program under construction, as `Op.draw` sees it."""

    choices: Choices
    state: State
    families: frozenset[str]
    ops: list["Op"]
    middling = False  # its objects lie between the small ones and those of the family `large`
    subject = ""  # the memory object that most operations are to use, if any

    @abstractmethod
    def add(self, op: "Op") -> None:
        """Append an operation, first placing and ordering it if it is a command. Raises Rejected."""

    @abstractmethod
    def new_name(self, prefix: str) -> str: ...

    @abstractmethod
    def on_offer(self, kernels: Sequence[K], options: str = "") -> Sequence[K]:
        """Those of these kernels that can be launched without a wait for the compiler."""

    @abstractmethod
    def shapes_on_offer(self, kernel: KernelObject) -> Shapes | None:
        """The launches that the driver has compiled this kernel for; None if any will do."""

    @abstractmethod
    def recipe(self) -> str:
        """A generated kernel."""

    @abstractmethod
    def record(self, buffer: str) -> None:
        """Draw a command that can be recorded, and put it into that command buffer."""

    @abstractmethod
    def draw(self, draw: "Callable[[Draft], None] | None" = None) -> None:
        """Add an operation of the program's families, if the dice give a valid one."""

    @abstractmethod
    def keep(self, ops: Sequence["Op"]) -> None:
        """Add those of these operations that can be made valid here."""

    def subject_among(self, found: Iterable[Named]) -> Named | None:
        """Most of the time, if it is one of these."""
        if self.subject and self.choices.below(8):
            return next((each for each in found if each.name == self.subject), None)
        return None

    def seed(self) -> int:
        return self.choices.below(250) + 1


class Op(Struct, frozen=True, array_like=True, tag=True, tag_field="op", gc=False):
    """One line of a program. A subclass is all there is to an operation; see docs/extending.md."""

    keyword: ClassVar[str]
    family: ClassVar[str]
    weight: ClassVar[int] = 4  # how often it is drawn, within the families of a program
    bare: ClassVar[int] = 0  # so many leading fields are written without their key
    routine: ClassVar[bool] = False  # nearly every program has one, so it says nothing about a bug
    plumbing: ClassVar[bool] = False  # it moves data or waits, so it may only be there to show another's bug
    section: ClassVar[str] = ""  # of the specification, for reports to cite
    letter: ClassVar[str] = "o"  # that the name of what it makes begins with
    makes: ClassVar[type[MemoryObject] | None] = None
    plain_read_of: ClassVar[type[MemoryObject] | None] = None  # given only a name, it checks all of one
    plain_write_of: ClassVar[type[MemoryObject] | None] = None
    builds: ClassVar[bool] = False  # it may run the driver's compiler
    recordable: ClassVar[bool] = False  # a command buffer can stand for its queue
    maps: ClassVar[bool] = False  # it makes a mapping, of whatever kind of memory
    holds_work_back: ClassVar[bool] = False
    serves_every_family: ClassVar[bool] = False  # --only does not leave it out
    generated: ClassVar[bool] = True
    thread_safe: ClassVar[bool] = False  # other threads may use what it names meanwhile
    needs_context: ClassVar[bool] = True  # the program must still hold its context

    def apply(self, state: State) -> None:
        """Check the operation, then change the model and emit steps. Raises Rejected, changing nothing."""
        raise NotImplementedError

    @classmethod
    def draw(cls, draft: Draft) -> None:
        """Add one such operation, after any that it needs."""
        raise NotImplementedError

    def simpler(self) -> Iterator["Op"]:
        """Operations of a simpler kind that might fail in its place."""
        return iter(())

    def promises_to_wait(self) -> bool:
        """Does a program rely on it to wait for more than its plainer form does?"""
        return False

    def compiles(self, state: State) -> Compile | None:
        """Names the compilation that this operation may cause."""
        return None

    def builds_quickly(self) -> bool:
        """Is all that it builds a small kernel of the library?"""
        return False

    def takes(self, state: State) -> Sequence[str]:
        """Those of the objects that it names which no other thread may use meanwhile."""
        return () if self.thread_safe else self.used()

    def traits(self) -> set[str]:
        """What sets this operation apart from the plainest of its kind."""
        found: set[str] = set()
        for field in fields_of(type(self)):
            value = getattr(self, field.name)
            names_an_operand = field.required and (field.codec.refers or field.codec.defines)
            if value != field.default and not names_an_operand:
                found.update(field.codec.traits(field.name, value))
        return found

    def but(self, **changes: Any) -> Self:
        return structs.replace(self, **changes)

    def defined(self) -> list[str]:
        return self._names(defines=True)

    def used(self) -> list[str]:
        return self._names(defines=False)

    def _names(self, *, defines: bool) -> list[str]:
        fields = _name_fields(type(self), defines)
        return [name for field in fields for name in field.codec.names(getattr(self, field.name))]

    def renamed(self, names: Mapping[str, str], *, definitions: bool = True) -> Self:
        fields = _name_fields(type(self), False) + (_name_fields(type(self), True) if definitions else ())
        return self.but(**{f.name: f.codec.renamed(getattr(self, f.name), names) for f in fields})


class Command(Op, frozen=True, kw_only=True):
    """An operation that goes through a queue."""

    thread_safe = True  # the rules of ordering see to its memory
    needs_context = False

    queue: Name = QUEUE
    wait: Names = ()
    event: NewNameOrNone = None
    flush: Switch = False

    def placement(self) -> dict[str, Any]:
        return {"queue": self.queue, "wait": self.wait, "event": self.event, "flush": self.flush}

    def queues_that_suit(self, state: State) -> list[QueueObject]:
        return state.live(QueueObject)


class Blocking(Command, frozen=True, kw_only=True):
    """A command that can wait for itself."""

    blocking: Switch = True


class Transfer(Blocking, frozen=True, kw_only=True):
    """A command with a block of host memory, which starts `skew` bytes into a page or ends at its `edge`."""

    skew: Size = 0
    edge: Switch = False

    def placement(self) -> dict[str, Any]:
        return super().placement() | {"blocking": self.blocking, "skew": self.skew, "edge": self.edge}


@cache
def fields_of(kind: type[Op]) -> tuple[Field, ...]:
    hints = get_type_hints(kind, include_extras=True)
    return tuple(
        Field(info.name, hints[info.name].__metadata__[-1], info.default) for info in structs.fields(kind)
    )


@cache
def _name_fields(kind: type[Op], defines: bool) -> tuple[Field, ...]:
    return tuple(f for f in fields_of(kind) if (f.codec.defines if defines else f.codec.refers))


def draw_host(choices: Choices) -> dict[str, Any]:
    """The fields of a `Transfer`."""
    blocking, style = choices.below(3) < 2, choices.below(6)
    if style < 4:
        return {"blocking": blocking}
    return (
        {"blocking": blocking, "edge": True}
        if style == 4
        else {"blocking": blocking, "skew": draw_skew(choices)}
    )


def draw_skew(choices: Choices) -> int:
    return choices.edgy(1, 4095)
