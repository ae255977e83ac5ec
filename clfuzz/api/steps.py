"""Steps: what a program lowers to. The worker runs them, and the C reproducer prints them.

The list is flat; a step that governs others says how many follow. A step with a `check` makes an
observation, which the judge compares with the expectation of that number.
"""

from typing import Any, NamedTuple

from msgspec import Struct

Pointer = tuple[str, int]  # a name and an offset in bytes

# Handles that exist before a program starts.
CONTEXT, QUEUE, DEVICES = "context", "q", ("device", "device1")
FIRST_CONTEXT = f"first.{CONTEXT}"  # no alias takes this name over


class _Step(Struct, array_like=True, tag=True, gc=False):
    pass


class Call(_Step):
    function: str
    args: tuple[Any, ...]
    result: str | None = None
    expect: int = 0  # the error code


class Dispatch(NamedTuple):
    """What an update changes of a recorded launch. It reaches the worker as a plain list."""

    command: str
    args: tuple[tuple[int, int, bytes | str | None], ...]  # as clSetKernelArg takes them
    svm_args: tuple[tuple[int, Pointer], ...]
    dimensions: int
    offset: tuple[int, ...]
    size: tuple[int, ...]
    local: tuple[int, ...]


class Build(_Step):
    """Name a built program. The worker keeps it for later programs, so nobody may release it."""

    name: str
    source: str
    options: str


class Allocate(_Step):
    """A block of host memory between guard bytes, `skew` bytes past a page's start.

    At the `edge`, it ends against a page that faults instead. It holds a seed's data, or poison.
    """

    name: str
    size: int | str
    seed: int | bytes | None = None
    skew: int = 0
    edge: bool = False
    lent: bool = False  # the driver keeps the pointer: CL_MEM_USE_HOST_PTR


class Free(_Step):
    """Observe a block's guard bytes, then poison it."""

    name: str
    check: int


class Rows(Struct, array_like=True, frozen=True, gc=False):
    """Rows of mapped memory whose pitches the driver chose."""

    height: int
    depth: int
    row_pitch: str
    slice_pitch: str


class Store(_Step):
    """Write a seed's data: `size` bytes, or that many to each of `rows`."""

    at: Pointer
    size: int
    seed: int | bytes
    rows: Rows | None = None


class Check(_Step):
    at: Pointer
    size: int
    check: int
    rows: Rows | None = None


class CheckPointer(_Step):
    """Observe how far a pointer, or the one `stored` where it points, lies from `expected`."""

    at: Pointer
    stored: bool
    expected: Pointer | None
    check: int


class Load(_Step):
    """Name the size_t at `at`."""

    name: str
    at: Pointer


class Put(_Step):
    """Store a pointer in the 8 bytes at `at`."""

    at: Pointer
    pointer: Pointer


class Count(_Step):
    """Observe how often a callback has run; with `wait`, give it every chance to have run once."""

    counter: str
    wait: bool
    check: int


class Listen(_Step):
    """Keep what is written to standard output from here on."""


class Hear(_Step):
    """Stop listening, and put the first `size` bytes of what was written at `at`, followed by zeros."""

    at: Pointer
    size: int


class Pause(_Step):
    microseconds: int


class Loop(_Step):
    """With a `check`, observe the bytes by which the process keeps growing each round."""

    count: int
    length: int
    check: int | None = None


class Attempt(_Step):
    """Steps that may run out of memory: a resource error skips the rest of them.

    They run only if the attempt called `needs` succeeded.
    """

    length: int
    name: str | None = None
    needs: str | None = None


class Together(_Step):
    """Host threads that start at once, with so many of the following steps each. All have ended afterwards.

    They hold only steps that `runs_natively`.
    """

    lengths: tuple[int, ...]

    @property
    def length(self) -> int:
        return sum(self.lengths)


class Alias(_Step):
    """From here on, each name stands for what another does now."""

    names: dict[str, str]


class Start(_Step):
    """Make the first context. The steps before it are the first calls of their process."""


class Cap(_Step):
    """Let the process grow by at most `size` bytes from here; None lifts the cap."""

    size: int | None


Step = (
    Call | Build | Allocate | Free | Store | Check | CheckPointer
    | Load | Put | Count | Listen | Hear | Pause | Loop | Attempt | Together | Alias | Start | Cap
)  # fmt: skip


def runs_natively(step: Step) -> bool:
    """All that it does can be laid out before any thread starts."""
    if isinstance(step, Allocate):
        return isinstance(step.size, int)
    if isinstance(step, Check | Store):
        return step.rows is None
    return isinstance(step, Call | Build | Free | CheckPointer | Load | Put | Pause | Alias)


def function_of(step: Step) -> str:
    """The API function in which it may fail; empty if it calls none."""
    return step.function if isinstance(step, Call) else "clBuildProgram" * isinstance(step, Build)
