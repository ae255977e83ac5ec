"""Pipes, which only kernels can fill and drain."""

from clfuzz.api.steps import CONTEXT
from clfuzz.kernels import pipes
from clfuzz.model.errors import Undefined, Unsupported
from clfuzz.model.objects import KernelObject, PipeObject
from clfuzz.model.state import State
from clfuzz.model.storage import Region
from clfuzz.ops import draw_launch
from clfuzz.ops.arguments import Argument, SetArgs
from clfuzz.ops.base import Draft, Op
from clfuzz.ops.fields import NewName, Size
from clfuzz.ops.programs import Kernel, uneven_option

RULE = "Creating Pipe Objects"
_MOST_BYTES = 1 << 15  # in a drawn pipe


class Pipe(Op, frozen=True):
    """clCreatePipe for so many packets of so many bytes, in a context of one device. The `put` and `get` kernels
    fill and drain it.
    """

    keyword = "pipe"
    section = RULE
    letter = "f"
    family = "pipes"
    weight = 0  # it is drawn with its launches

    name: NewName
    packet: Size
    capacity: Size

    def apply(self, state: State) -> None:
        state.require_new(self.name)
        size, limits = self.packet * self.capacity, state.limits
        if not size:
            raise Undefined("the size of a packet and the capacity are above 0", RULE)
        if (
            self.packet > limits.max_pipe_packet
            or size > min(limits.max_alloc // 2, 1 << 31)
            or limits.devices > 1
        ):
            raise Unsupported("this context has no such pipe")
        state.afford(size, 3)
        contents = state.add_hidden(f"{self.name}.packets", pipes.HEADER + size)
        contents.storage.store_pattern(state.script.operation, Region(0, pipes.HEADER), b"\0")
        reaches = ((contents.name, 0),)
        state.add(PipeObject(name=self.name, reaches=reaches, packet=self.packet, capacity=self.capacity))
        state.script.call("clCreatePipe", CONTEXT, 0, self.packet, self.capacity, result=self.name)


def _new_kernel(draft: Draft, packet: int, *, puts: bool) -> KernelObject:
    name = draft.new_name("k")
    twin = draft.choices.pick([each for each in pipes.KERNELS if (each.packet, each.puts) == (packet, puts)])
    draft.add(Kernel(name, twin.name, options=uneven_option(draft.state)))
    return draft.state.get(name, KernelObject)


def draw_traffic(draft: Draft) -> None:
    """Several times what a pipe holds goes through it, since only then does its memory wrap round."""
    choices, state, name = draft.choices, draft.state, draft.new_name("f")
    packet = choices.pick(pipes.PACKET_SIZES)
    capacity = choices.edgy(1, choices.pick((4, 32, _MOST_BYTES // packet)))
    draft.add(Pipe(name, packet, capacity))
    put, get = _new_kernel(draft, packet, puts=True), _new_kernel(draft, packet, puts=False)
    contents, rounds = state.hidden(f"{name}.packets").storage, choices.between(2, 12)
    while (held := pipes.held(contents.data)) or rounds > 0:
        rounds -= 1
        kernel = put if rounds >= 0 and held < capacity and (not held or choices.one_in(3)) else get
        most = capacity - held if kernel is put else held
        count = most if rounds < 0 or choices.below(2) else choices.edgy(1, most)
        count += kernel.kernel.name == f"get_{packet}" and count == held and choices.one_in(4)
        memory = draw_launch.some_memory(draft, kernel.kernel.params[1], count * packet, [])
        objects = Argument("object", name=name), Argument("object", name=memory.name)
        draft.add(SetArgs(kernel.name, (*objects, Argument("number", count))))
        draw_launch.launch(draft, kernel, kernel.kernel.draw_geometry(choices, state.limits, 0))
