"""What the model needs to know of a kernel."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from math import prod
from typing import Any, Literal

from msgspec import Struct

from clfuzz.api.data import Bytes as Bytes
from clfuzz.api.limits import Limits
from clfuzz.choices import Choices
from clfuzz.model.storage import Authors

# Options that cannot change what one of our kernels computes.
HARMLESS_OPTIONS = ("-cl-kernel-arg-info", "-cl-opt-disable", "-w")


class Geometry(Struct, frozen=True):
    """All three have one entry per dimension. A `local` of None leaves the groups to the driver."""

    size: tuple[int, ...]
    offset: tuple[int, ...]
    local: tuple[int, ...] | None

    @property
    def items(self) -> int:
        return prod(self.size)


class Param(Struct, frozen=True):
    name: str
    space: Literal["value", "global", "constant", "local", "image", "sampler", "table", "pipe"]
    size: int = 1  # bytes of the value, or of one element behind the pointer
    align: int = 1
    reads: bool = True
    writes: bool = False
    nullable: bool = False
    image_type: int = 0  # of an image parameter
    by_global_id: bool = False  # work-item i touches element i and no other
    type: str = ""  # as OpenCL C spells it, of the value or of an element
    layout: str = ""  # a remark on a struct's members, for a message


class Memory(Struct):
    """The first bytes behind a pointer argument, as writable views into the model.

    `known` is 0xFF for each byte of `data` that is defined, and 0 for each that is not.
    """

    data: Bytes
    known: Bytes


class Effect(Struct, frozen=True):
    """What a launch will do."""

    commit: Callable[[], None]
    printed: str = ""
    authors: dict[int, Authors] = {}  # by the index of a parameter


class Kernel(ABC):
    """OpenCL C source, and a numpy twin that gives exactly the same bytes."""

    name: str
    source: str  # self-contained; sources of different kernels can be joined into one program
    params: tuple[Param, ...]
    # The memory behind a table or a pipe. For `needs` and `twin`, these follow the parameters.
    reached: tuple[Param, ...] = ()
    needs_newer_c = False  # than OpenCL C 1.2
    takes_uneven_groups = False  # its twin also holds where the last work-group is smaller
    works_in_place = False  # all of its pointers may be the same
    variables_size = 0  # bytes of program-scope variables, which `rehearse` gets as a last argument

    @property
    def key(self) -> str:
        """Tells it from all other kernels that a worker keeps."""
        return self.name

    def lacks(self, limits: Limits) -> str | None:
        """What the device would need in order to run this kernel, if it cannot."""
        return None

    @abstractmethod
    def draw_geometry(self, choices: Choices, limits: Limits, room: int) -> Geometry:
        """A geometry that `needs` accepts, if possible one that suits a buffer of `room` bytes."""

    def draw_number(self, choices: Choices, index: int, geometry: Geometry, room: int) -> int | None:
        """A value for a parameter that steers the kernel; None where any bytes will do."""
        return None

    @abstractmethod
    def needs(self, geometry: Geometry, args: Sequence[Any]) -> dict[int, int]:
        """The bytes that a launch needs behind each global, constant and local parameter, by index.

        `args` holds `bytes` for each value parameter. Raises Undefined or Unsupported for a
        launch that no amount of memory would make valid.
        """

    @abstractmethod
    def twin(self, geometry: Geometry, args: Sequence[Any]) -> None:
        """Do what the launch does. A global or constant argument is a `Memory` of the size that
        `needs` gave, or None for NULL; a value is `bytes`; a local argument is its size."""

    def rehearse(self, geometry: Geometry, args: Sequence[Any]) -> Effect:
        """Changes nothing. Raises Rejected where it takes the data to tell that a launch is not defined."""
        return Effect(lambda: self.twin(geometry, args))
