"""The things that a program names."""

from typing import TYPE_CHECKING, Any, ClassVar

from msgspec import Struct, field, structs

from clfuzz.api import constants as cl
from clfuzz.api.limits import Limits
from clfuzz.api.steps import Pointer, Rows
from clfuzz.model.errors import Undefined, Unsupported
from clfuzz.model.storage import Region, Storage

if TYPE_CHECKING:
    from clfuzz.model.pixels import Format


class Object(Struct, kw_only=True, eq=False):
    noun: ClassVar[str] = "object"
    api_name: ClassVar[str] = ""  # as in clRelease<api_name>; empty where references are not counted

    name: str
    references: int = 1  # those that the program holds; 0 once it may not use the name
    callbacks: tuple[str, ...] = ()  # counters that must reach 1 by the end

    @property
    def handles(self) -> tuple[str, ...]:
        """What is retained and released for it."""
        return (self.name,)


class MemoryObject(Object, kw_only=True, eq=False):
    noun = "memory object"
    api_name = "MemObject"

    storage: Storage
    size: int
    origin: int = 0  # in the storage
    flags: int = 0  # inherited ones included
    parent: "MemoryObject | None" = None
    host: Pointer | None = None  # where CL_MEM_USE_HOST_PTR put its first byte
    misalignment: int = 0  # of that pointer, from a page's start
    has_properties: bool = False  # it was made with a list of them
    images: tuple[str, ...] = ()  # the names of those that were made on it

    def range(self, offset: int, size: int | None, rule: str) -> Region:
        """Bytes of this object, as a region of its storage. A size of None reaches to the end."""
        if size is None:
            size = max(self.size - offset, 1)
        if size == 0:
            # Later editions list no error for an empty transfer or fill.
            raise Undefined("the size is 0", rule * rule.startswith(("Creating", "Mapping")))
        if offset + size > self.size:
            outside = f"bytes {max(offset, self.size)} to {offset + size - 1}"
            raise Undefined(f"{outside} fall outside {self.name}, which has {self.size} bytes", rule)
        return Region(self.origin + offset, size)

    def shares_bytes_with(self, other: "MemoryObject") -> bool:
        """True but for objects of different families, and for sub-buffers side by side."""
        (start, stop), (other_start, other_stop) = self.claim, other.claim
        return self.storage is other.storage and start < other_stop and other_start < stop

    @property
    def claim(self) -> tuple[int, int]:
        """The bytes of its storage that using it takes up: all, unless it is a sub-buffer."""
        return (self.origin, self.origin + self.size) if self.is_part else (0, 1 << 64)

    @property
    def is_part(self) -> bool:
        return False

    @property
    def host_reads(self) -> bool:
        return not self.flags & (cl.HOST_WRITE_ONLY | cl.HOST_NO_ACCESS)

    @property
    def host_writes(self) -> bool:
        return not self.flags & (cl.HOST_READ_ONLY | cl.HOST_NO_ACCESS)

    def require_host_access(self, *, reads: bool = False, writes: bool = False) -> None:
        if (reads and not self.host_reads) or (writes and not self.host_writes):
            (flag,) = cl.flag_names("mem", self.flags & cl.HOST_ACCESS)
            raise Undefined(f"{self.name} was made with CL_{flag}", "Creating Buffer Objects")


class BufferObject(MemoryObject, kw_only=True, eq=False):
    noun = "buffer"

    addressed: bool = False  # it has a fixed address on the device

    @property
    def is_part(self) -> bool:
        return isinstance(self.parent, BufferObject)


class ImageObject(MemoryObject, kw_only=True, eq=False):
    """The layers of an array count as its last dimension."""

    noun = "image"

    type: int
    format: "Format"
    extent: tuple[int, int, int]
    row_pitch: int
    slice_pitch: int

    def box(self, origin: tuple[int, ...], size: tuple[int, ...], rule: str) -> Region:
        """Pixels of this image, as a region of its storage."""
        for axis, start, length, limit in zip("xyz", origin, size, self.extent, strict=True):
            if length == 0 or start + length > limit:
                wanted = f"{length} pixels from {axis} = {start}"
                raise Undefined(f"{wanted} do not fit {self.name}, which has {limit} that way", rule)
        pixel = self.format.size
        offset = self.origin + origin[0] * pixel + origin[1] * self.row_pitch + origin[2] * self.slice_pitch
        return Region(offset, size[0] * pixel, size[1], size[2], self.row_pitch, self.slice_pitch)

    def distrust_unstable(self, region: Region, storage: Storage | None = None) -> None:
        """Forget those bits of a region that a device need not keep in an image of this format."""
        storage = storage or self.storage
        data, known = storage.load(region)
        stable = self.format.stable(data)
        if stable is not None and stable.min() != 0xFF:
            storage.restrict(region, stable if known is None else stable & known.ravel())


class AllocationObject(MemoryObject, kw_only=True, eq=False):
    """Memory that is known by its address."""

    noun = "allocation"
    api_name = ""

    alignment: int


class UsmObject(AllocationObject, kw_only=True, eq=False):
    noun = "USM allocation"

    kind: str
    hints: int


class SvmObject(AllocationObject, kw_only=True, eq=False):
    noun = "SVM allocation"

    backs_buffer: bool = False
    left_to_callback: bool = False  # handed to a queued free whose callback frees nothing

    @property
    def fine(self) -> bool:
        return bool(self.flags & cl.SVM_FINE_GRAIN_BUFFER)


def address_of(memory: MemoryObject, offset: int = 0) -> Pointer:
    """Of an allocation, or of a buffer that is `addressed`."""
    return memory.name if isinstance(memory, AllocationObject) else f"{memory.name}.address", offset


class GatewayObject(Object, kw_only=True, eq=False):
    """A kernel's argument through which it reaches other memory. The host cannot look into it."""

    api_name = "MemObject"

    reaches: tuple[tuple[str, int], ...]  # the name of each memory object, and an offset into it


class TableObject(GatewayObject, kw_only=True, eq=False):
    noun = "table of pointers"


class PipeObject(GatewayObject, kw_only=True, eq=False):
    noun = "pipe"

    packet: int
    capacity: int


class Mapping(Object, kw_only=True, eq=False):
    noun = "mapping"

    memory: MemoryObject
    region: Region
    flags: int
    command: int  # the bit of the command that maps it
    pointer: Pointer
    rows: Rows | None = None

    @property
    def writes(self) -> bool:
        return self.flags != cl.MAP_READ


class QueueObject(Object, kw_only=True, eq=False):
    """The integers are sets of commands; see ordering.py."""

    noun = "queue"
    api_name = "CommandQueue"

    device: int = 0
    properties: int = 0
    fence: int = 0  # ordered before whatever is enqueued next
    everything: int = 0  # its commands, and all that is ordered before them
    own: int = 0
    unflushed: int = 0
    gates: int = 0  # user events that may be holding it up


class EventObject(Object, kw_only=True, eq=False):
    noun = "event"
    api_name = "Event"

    bit: int
    closure: int  # its command, and all that is ordered before it
    gates: int
    queue: QueueObject | None  # None for a user event
    function: str = ""


class ProgramObject(Object, kw_only=True, eq=False):
    noun = "program"
    api_name = "Program"

    kernel: Any  # a kernels.base.Kernel
    options: str
    via: str
    has_kernels: bool = False  # or has had


class OwnProgramObject(Object, kw_only=True, eq=False):
    noun = "program"
    api_name = "Program"


class KernelObject(Object, kw_only=True, eq=False):
    noun = "kernel"
    api_name = "Kernel"

    kernel: Any  # a kernels.base.Kernel
    options: str
    program: str
    has_argument_info: bool = False
    may_have_arguments: bool = False  # that the model has forgotten
    args: dict[int, Any] = field(default_factory=dict)
    declared: tuple[MemoryObject, ...] = ()  # what it may reach besides its arguments
    indirect: frozenset[str] = frozenset()  # and the kinds of USM of which it may reach any allocation

    def require_declared_alive(self) -> None:
        if any(
            not each.references or (isinstance(each, SvmObject) and each.backs_buffer)
            for each in self.declared
        ):
            raise Unsupported(f"an allocation declared for {self.name} has been freed, or has a buffer on it")

    def twin_named(self, name: str) -> "KernelObject":
        """Another with the same arguments."""
        return structs.replace(self, name=name, references=1, args=self.args.copy())


class Recorded(Struct, frozen=True):
    """A command in a command buffer. Its `closure` has a bit for itself and each that is ordered before it."""

    command: Any  # an ops.base.Command; a launch names the copy of its kernel that was taken
    closure: int
    accesses: tuple[tuple[str, bool], ...]
    point: str | None


class CommandBufferObject(Object, kw_only=True, eq=False):
    noun = "command buffer"
    api_name = "CommandBufferKHR"

    queue: str
    flags: int
    commands: tuple[Recorded, ...] = ()
    fence: int = 0  # ordered before whatever is recorded next
    is_final: bool = False
    holds: frozenset[str] = frozenset()  # the objects that it uses

    @property
    def runs(self) -> str:
        """The name of a stand-in memory object that each enqueue writes, so that they are ordered."""
        return f"{self.name}.runs"


class SyncPointObject(Object, kw_only=True, eq=False):
    noun = "sync point"

    buffer: str
    index: int


class SamplerObject(Object, kw_only=True, eq=False):
    noun = "sampler"
    api_name = "Sampler"

    addressing: int


class PartitionObject(Object, kw_only=True, eq=False):
    """The sub-devices that one call has made."""

    noun = "partition"
    api_name = "Device"

    units: tuple[int, ...]

    @property
    def handles(self) -> tuple[str, ...]:
        return tuple(f"{self.name}.device{index}" for index in range(len(self.units)))


class ContextObject(Object, kw_only=True, eq=False):
    """Objects never cross contexts, so each has names of its own, with a queue `q` among them."""

    noun = "context"
    api_name = "Context"

    aliases: dict[str, str]  # what `context`, `q` and the devices stand for while it is in use
    limits: Limits
    objects: dict[str, Object]
    partition: str | None = None
