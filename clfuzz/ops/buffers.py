"""Making buffers and sub-buffers."""

from collections.abc import Callable, Iterator

from clfuzz.api import constants as cl
from clfuzz.api.data import Contents
from clfuzz.api.extensions import DEVICE_ADDRESS
from clfuzz.api.limits import Limits
from clfuzz.api.steps import CONTEXT, Load, Pointer
from clfuzz.choices import Choices
from clfuzz.model.errors import Undefined, Unsupported
from clfuzz.model.objects import BufferObject, MemoryObject, address_of
from clfuzz.model.state import State
from clfuzz.model.storage import Region, Storage
from clfuzz.ops.base import Draft, Op, draw_skew
from clfuzz.ops.fields import MemoryFlags, Name, NewName, Size, Switch
from clfuzz.ops.values import DataOrNone, require_fit

RULE = "Creating Buffer Objects"
PAGE = 4096
NO_PROPERTIES = (0,)  # core OpenCL defines none for memory objects
_ADDRESSED = (cl.INFO["MEM_DEVICE_PRIVATE_ADDRESS_EXT"], 1, 0)
HOST_POINTERS = (
    0,
    cl.USE_HOST_PTR,
    cl.COPY_HOST_PTR,
    cl.ALLOC_HOST_PTR,
    cl.ALLOC_HOST_PTR | cl.COPY_HOST_PTR,
)
KERNEL_ACCESSES = (0, cl.READ_WRITE, cl.READ_ONLY, cl.WRITE_ONLY)
HOST_ACCESSES = (0, cl.HOST_READ_ONLY, cl.HOST_WRITE_ONLY, cl.HOST_NO_ACCESS)


def has_device_addresses(limits: Limits) -> bool:
    """Each device would have an address of its own."""
    return limits.offers(DEVICE_ADDRESS) and limits.devices == 1


def _require_access_flags(state: State, flags: int) -> None:
    if flags & ~(cl.KERNEL_ACCESS | cl.HOST_POINTER | cl.HOST_ACCESS):
        raise Undefined("one of these flags is not for buffers or images", RULE)
    if flags & cl.KERNEL_ACCESS not in KERNEL_ACCESSES or flags & cl.HOST_ACCESS not in HOST_ACCESSES:
        raise Undefined("these access flags contradict each other", RULE)
    if flags & cl.HOST_ACCESS:
        state.require_version(12, "a CL_MEM_HOST_ flag")


def creation_flags(state: State, flags: int, data: Contents | None) -> int:
    """The flags of a new buffer or image. Data with no word on how it gets there is copied."""
    _require_access_flags(state, flags)
    if flags & cl.HOST_POINTER not in HOST_POINTERS:
        raise Undefined("CL_MEM_USE_HOST_PTR excludes the other host-pointer flags", RULE)
    if flags & (cl.USE_HOST_PTR | cl.COPY_HOST_PTR):
        if data is None:
            raise Undefined("these flags take a host pointer; give its contents, as in data=1", RULE)
        return flags
    return flags if data is None else flags | cl.COPY_HOST_PTR


def inherited_flags(state: State, flags: int, parent: MemoryObject) -> int:
    """The effective flags of an object made on `parent`."""
    _require_access_flags(state, flags)
    if flags & cl.HOST_POINTER:
        raise Undefined("an object made on a buffer takes no host-pointer flag", RULE)
    kernel, parent_kernel = flags & cl.KERNEL_ACCESS, parent.flags & cl.KERNEL_ACCESS
    host, parent_host = flags & cl.HOST_ACCESS, parent.flags & cl.HOST_ACCESS
    if (kernel and parent_kernel > cl.READ_WRITE and kernel != parent_kernel) or (
        host and parent_host and host not in (parent_host, cl.HOST_NO_ACCESS)
    ):
        raise Undefined(f"these flags allow more than those of {parent.name}", RULE)
    return (kernel or parent_kernel) | (host or parent_host) | parent.flags & cl.HOST_POINTER


def require_skew(skew: int, edge: bool) -> None:
    if skew >= PAGE or (skew and edge):
        raise Unsupported(f"skew is below {PAGE}, and does not go with edge")


def hand_over(state: State, block: Pointer, flags: int) -> None:
    """After creation, copied host memory is given up at once, and lent memory at the very end."""
    free = state.script.free(block)
    (state.last_steps if flags & cl.USE_HOST_PTR else state.script.steps).append(free)


def draw_access(choices: Choices) -> int:
    if choices.below(3) < 2:
        return 0
    return choices.pick(KERNEL_ACCESSES) | (choices.pick(HOST_ACCESSES) if choices.one_in(2) else 0)


def draw_creation(draft: Draft) -> tuple[int, int | None]:
    """Flags, and the seed of the data that they call for."""
    choices = draft.choices
    flags = draw_access(choices) | (choices.pick(HOST_POINTERS) if choices.below(2) else cl.COPY_HOST_PTR)
    return flags, draft.seed() if flags & (cl.USE_HOST_PTR | cl.COPY_HOST_PTR) else None


def draw_size(draft: Draft) -> int:
    """Mostly small, since small programs run fastest, but with room for sub-buffers."""
    choices = draft.choices
    if draft.middling:
        low = 1 << choices.between(13, 19)
        return choices.edgy(low, 2 * low)
    style = choices.below(32)
    if style < 6:
        return choices.edgy(1, 256)
    return choices.edgy(256, 4200 if style < 26 else 17000 if style < 31 else 140000)


class Buffer(Op, frozen=True):
    """clCreateBuffer, or with `modern=yes` clCreateBufferWithProperties. `data` without a host-pointer flag means
    `COPY_HOST_PTR`. Without `data`, the contents are undefined. `addressed=yes` gives it a [fixed
    address](#stored-pointers).
    """

    keyword = "buffer"
    section = RULE
    letter = "b"
    makes = BufferObject
    family = "buffers"
    routine = True

    name: NewName
    size: Size
    flags: MemoryFlags = 0
    data: DataOrNone = None
    skew: Size = 0
    edge: Switch = False
    modern: Switch = False
    addressed: Switch = False

    def apply(self, state: State) -> None:
        state.require_new(self.name)
        flags = creation_flags(state, self.flags, self.data)
        if not self.size:
            raise Undefined("the size is 0", RULE)
        if self.size > state.limits.max_alloc:
            raise Unsupported(f"this device's buffers hold at most {state.limits.max_alloc} bytes")
        require_skew(self.skew, self.edge)
        require_fit(self.data, self.size)
        if self.modern or self.addressed:
            state.require_version(30, "clCreateBufferWithProperties")
        if self.addressed and not has_device_addresses(state.limits):
            raise Unsupported(f"this needs {DEVICE_ADDRESS}, in a context of one device")
        lent = bool(flags & cl.USE_HOST_PTR)
        state.afford(self.size, 3, briefly=self.data is not None)

        script = state.script
        buffer = state.add(
            BufferObject(name=self.name, storage=Storage(self.size), size=self.size, flags=flags)
        )
        block = (
            None if self.data is None else script.allocate(self.size, self.data, self.skew, self.edge, lent)
        )
        buffer.has_properties, buffer.addressed = self.modern and not self.addressed, self.addressed
        args = flags, self.size, block
        if self.addressed:
            script.call("clCreateBufferWithProperties", CONTEXT, _ADDRESSED, *args, result=self.name)
            word = script.allocate(8)
            script.call("clGetMemObjectInfo", self.name, cl.INFO["MEM_DEVICE_ADDRESS_EXT"], 8, word, None)
            script.steps += (Load(address_of(buffer)[0], word), script.free(word))
        elif self.modern:
            script.call("clCreateBufferWithProperties", CONTEXT, NO_PROPERTIES, *args, result=self.name)
        else:
            script.call("clCreateBuffer", CONTEXT, *args, result=self.name)
        if block and self.data is not None:
            buffer.storage.store_seeded(script.operation, Region(0, self.size), self.data)
            hand_over(state, block, flags)
        if lent:
            buffer.host, buffer.misalignment = block, -self.size % PAGE if self.edge else self.skew

    @classmethod
    def draw(cls, draft: Draft) -> None:
        choices = draft.choices
        flags, data = draw_creation(draft)
        op = cls(draft.new_name("b"), draw_size(draft), flags, data)
        if data and choices.one_in(4):
            op = op.but(edge=True) if choices.below(2) else op.but(skew=draw_skew(choices))
        draft.add(op.but(modern=True) if draft.state.limits.version >= 30 and choices.one_in(8) else op)

    def simpler(self) -> Iterator[Op]:
        if self.flags:
            yield Buffer(self.name, self.size, data=self.data or 1)


class SubBuffer(Op, frozen=True):
    """clCreateSubBuffer. `origin` is a multiple of the device's alignment."""

    keyword = "sub_buffer"
    section = RULE
    letter = "s"
    makes = BufferObject
    family = "buffers"
    weight = 6
    bare = 1
    thread_safe = True
    needs_context = False

    name: NewName
    parent: Name
    origin: Size
    size: Size
    flags: MemoryFlags = 0

    def apply(self, state: State) -> None:
        state.require_new(self.name)
        parent = state.get(self.parent, BufferObject)
        if parent.is_part:
            raise Undefined(f"{self.parent} is a sub-buffer itself", RULE)
        region = parent.range(self.origin, self.size, RULE)
        flags = inherited_flags(state, self.flags, parent)
        if self.origin % state.limits.base_align:
            problem = f"on this device, a sub-buffer's origin is a multiple of {state.limits.base_align}"
            raise Undefined(problem, RULE)

        state.add(
            BufferObject(
                name=self.name,
                storage=parent.storage,
                size=self.size,
                origin=region.offset,
                flags=flags,
                parent=parent,
                host=parent.host and (parent.host[0], parent.host[1] + self.origin),
                misalignment=parent.misalignment + self.origin,
            )
        )
        kind, span = cl.GROUPS["create"]["BUFFER_CREATE_TYPE_REGION"], (self.origin, self.size)
        state.script.call("clCreateSubBuffer", self.parent, self.flags, kind, span, result=self.name)

    @classmethod
    def draw(cls, draft: Draft) -> None:
        choices, align = draft.choices, draft.state.limits.base_align
        parent = some_buffer(draft, align + 1 if choices.below(8) else 1, lambda buffer: not buffer.is_part)
        last = (parent.size - 1) // align
        origin = align * (choices.edgy(min(1, last), last) if choices.below(5) else 0)
        size = choices.edgy(1, parent.size - origin)
        draft.add(cls(draft.new_name("s"), parent.name, origin, size, draw_access(choices)))

    def simpler(self) -> Iterator[Op]:
        yield Buffer(self.name, self.size, data=2)


def some_buffer(
    draft: Draft, size: int = 1, suits: Callable[[BufferObject], bool] | None = None
) -> BufferObject:
    """A live buffer of at least `size` bytes, more likely a recent one; or a new, plain one."""
    choices = draft.choices
    found = [
        item
        for item in draft.state.objects.values()
        if type(item) is BufferObject and item.references and item.size >= size and (not suits or suits(item))
    ]
    if found:
        return draft.subject_among(found) or (found[-1] if choices.one_in(3) else choices.pick(found))
    name = draft.new_name("b")
    draft.add(Buffer(name, max(size, draw_size(draft)), data=draft.seed()))
    return draft.state.get(name, BufferObject)


def draw_range(choices: Choices, limit: int, unit: int = 1) -> tuple[int, int]:
    """An offset and a size within `limit` bytes, both multiples of `unit`."""
    units = limit // unit
    offset = choices.edgy(0, units - 1) if choices.below(3) else 0
    return offset * unit, choices.edgy(1, units - offset) * unit
