"""What one run of a program showed."""

import re
from itertools import takewhile
from typing import Literal

from msgspec import Struct

Kind = Literal["crash", "hang", "wrong-data", "wrong-error", "wrong-state", "leak"]
DEATHS = ("crash", "hang")
_LOCKING = re.compile(r"mutex_(un)?lock")
_NO_LOCK = re.compile(r"(pthread|mutex).*Invalid argument", re.IGNORECASE)


class Source(Struct, frozen=True):
    function: str
    file: str  # from the root of its repository, or else its last two parts
    line: int


class Frame(Struct, frozen=True, eq=False):
    """Two frames at one place are equal, whether or not their source is known."""

    module: str
    offset: int  # in the module's file
    function: str | None = None
    in_driver: bool = False
    source: tuple[
        Source, ...
    ] = ()  # what was inlined here, the innermost first, and last the function itself

    def _place(self) -> tuple[str, int, str | None]:
        return self.module, self.offset, self.function

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Frame) and self._place() == other._place()

    def __hash__(self) -> int:
        return hash(self._place())

    def __str__(self) -> str:
        own = self.source[-1] if self.source else None
        name, line = (
            self.function or (own and own.function) or "??",
            f" at {own.file}:{own.line}" if own else "",
        )
        return f"{name}{line} ({self.module}+{self.offset:#x})"


class Thread(Struct, frozen=True):
    """Threads of a hung worker that stand at one place."""

    frames: tuple[Frame, ...]
    count: int = 1
    running: bool = False


class Element(Struct, frozen=True):
    """A wrong number behind a kernel's parameter."""

    place: str
    work_item: str  # that should have written it, if any
    expected: str
    actual: str


class Difference(Struct, frozen=True):
    """Where an observation went wrong. `expected` and `actual` are hexadecimal, from byte `shown_from` on."""

    subject: str  # data, guard, state, leak, or pointer, where the bytes are a distance from the right one
    what: str
    check: int
    size: int
    first: int
    last: int
    count: int
    shown_from: int
    expected: str  # an undefined byte is ??
    actual: str
    writer: int | None = None  # the operation that should have given the first wrong byte its value
    elements: tuple[Element, ...] = ()  # the first few, where the model knows the kernel's work-items


class Failure(Struct, frozen=True, kw_only=True, omit_defaults=True):
    kind: Kind
    operation: int  # its index; past the last one, the clean-up at the end
    round: int = 0  # of the outermost repeat
    function: str = ""  # the call in progress
    signal: str = ""
    message: str = ""  # an assertion, an allocator's complaint, or a build log's error
    frames: tuple[Frame, ...] = ()  # of the thread that died; in a hang, of the one that makes the calls
    threads: tuple[Thread, ...] = ()  # the others, in a hang; running ones first
    own_thread: bool = False  # another thread than the main one died, so the call in progress says little
    code: int = 0
    expected_code: int = 0
    difference: Difference | None = None

    @property
    def dead_thread(self) -> str:
        """Where `own_thread` holds. The program's threads all begin in one function of ours."""
        is_the_programs = any(frame.function == "at_the_line" for frame in self.frames)
        return "a thread of the program" if is_the_programs else "a driver thread"

    @property
    def is_at_a_lock(self) -> bool:
        """It died or sleeps in the C library's code for a mutex, or the driver says that its mutex is none."""
        above = takewhile(lambda frame: not frame.in_driver, self.frames)
        return any(_LOCKING.search(str(frame)) for frame in above) or bool(_NO_LOCK.search(self.message))

    @property
    def expects_zeros(self) -> bool:
        """In each wrong byte that is shown."""
        if not self.difference or self.difference.subject != "data":
            return False
        pairs = zip(self.difference.expected.split(), self.difference.actual.split(), strict=False)
        return all(due in ("00", "??", found) for due, found in pairs)

    def crashed_like(self, other: "Failure") -> bool:
        """Did both die inside the same call, with the same last words? Where exactly may be chance."""
        alike = self.message == other.message or self.lost_a_lock_like(other)
        return alike and self.kind == other.kind == "crash" and self._is_in_call_of(other)

    def lost_a_lock_like(self, crash: "Failure") -> bool:
        """Stray bytes that are taken for a mutex give one abort or another, or a hang, as they happen to be."""
        return (
            crash.kind == "crash" and self._is_in_call_of(crash) and self.is_at_a_lock and crash.is_at_a_lock
        )

    def _is_in_call_of(self, other: "Failure") -> bool:
        return self.function == other.function and not (self.own_thread or other.own_thread)


class Outcome(Struct):
    """A failure; or why there is no verdict; or neither, when the driver was right."""

    failure: Failure | None = None
    inconclusive: str = ""
    stderr: str = ""
    seconds: float = 0  # that the worker took, if it reached the end
    building: float = 0  # of those seconds
    heap: int = 0  # bytes that the worker had from malloc afterwards, if it looked
    gained: int = 0  # of those, since the program began
    code: int = 0  # an unexpected one, whether it is a fault or not
    hung: bool = False  # likewise
    hasty: bool = False  # it proves nothing unless it comes again: a wait was short, or the worker not clean
    disturbed: bool = False  # by the machine: a full disk, or a signal from outside
    reached_end: bool = False  # every step was run, the clean-up too

    @property
    def passed(self) -> bool:
        return self.failure is None and not self.inconclusive
