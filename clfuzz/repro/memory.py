"""Host memory in C: making blocks, storing to them and giving them up."""

from clfuzz.api.data import GUARD, GUARD_SIZE, PERIOD, POISON
from clfuzz.api.limits import KIB
from clfuzz.api.steps import Allocate, Rows, Store
from clfuzz.repro import c_syntax
from clfuzz.repro.listing import Listing

_PAGE = 4096
_SMALL = 256 * KIB
_QUARANTINE = 64  # rounds; a driver may use lent memory until it gets round to destroying the object


def seeded(seed: int) -> str:
    return f"seeded({seed % PERIOD})"


def each_row(out: Listing, first: str, rows: Rows) -> tuple[str, str]:
    """The head of a loop over mapped rows, and the address of its `row`."""
    row_pitch, slice_pitch = out.names[rows.row_pitch], out.names[rows.slice_pitch]
    if rows.depth == 1:
        address = f"{first} + row * {row_pitch}"
    else:
        address = f"{first} + row / {rows.height} * {slice_pitch} + row % {rows.height} * {row_pitch}"
    return f"for (size_t row = 0; row < {rows.height * rows.depth}; row++)", address


def _copier(size: int | str) -> str:
    return "memcpy" if isinstance(size, int) and size <= PERIOD else "fill"


def _is_small(step: Allocate) -> bool:
    return isinstance(step.size, int) and step.size <= _SMALL


class HostMemory:
    """The plain form takes blocks from valloc; the faithful one maps pages as the worker does."""

    def __init__(self, out: Listing) -> None:
        self.capped = False  # the process may hardly grow
        self._out = out
        # Each with its distance from the address to give back; None where nothing goes back.
        self._blocks: dict[str, tuple[Allocate, int | None]] = {}

    def allocate(self, step: Allocate, *, guarded: bool) -> None:
        out, size = self._out, self._out.value(step.size)
        if self.capped and _is_small(step):
            self._blocks[step.name] = step, None
            self._reserve(step)
            return
        if out.faithful:
            self._blocks[step.name] = step, 0
            memory = f"map_block({size}, {'AT_EDGE' if step.edge else step.skew})"
            out.declare("cl_uchar *", step.name, self._filled(memory, step))
            return
        skew = -step.size % _PAGE if step.edge and isinstance(step.size, int) else step.skew
        lead = skew + _PAGE * guarded
        self._blocks[step.name] = step, lead
        memory = f"valloc({c_syntax.plus(size, lead + GUARD_SIZE * guarded)})"
        if _is_small(step) and not guarded:
            start = f"(cl_uchar *){memory} + {lead}" if lead else memory
            out.declare("cl_uchar *", step.name, self._filled(start, step))
            return
        block = out.declare("cl_uchar *", step.name, memory)
        out.give_up_if(f"!{block}", "out of host memory")
        if lead:
            out.add(f"{block} += {lead};")
        if guarded:
            out.add(f"memset({block} - {GUARD_SIZE}, {GUARD:#x}, {size} + 2 * {GUARD_SIZE});")
        out.add(f"{self._filled(block, step)};")

    def _reserve(self, step: Allocate) -> None:
        """A block that is there from the start, since the driver may use up all that a cap allows."""
        out = self._out
        room = out.fresh(f"{step.name}.room")
        out.add(f"static cl_uchar {room}[{step.size} + 2 * {GUARD_SIZE}];")
        out.add(f"memset({room}, {GUARD:#x}, sizeof {room});")
        out.declare("cl_uchar *", step.name, self._filled(f"{room} + {GUARD_SIZE}", step))

    def _filled(self, memory: str, step: Allocate) -> str:
        size = self._out.value(step.size)
        if step.seed is None:
            return f"memset({memory}, {POISON:#x}, {size})"
        if isinstance(step.seed, bytes):
            return f"tile({memory}, {size}, {c_syntax.byte_string(step.seed)}, {len(step.seed)})"
        return f"{_copier(step.size)}({memory}, {seeded(step.seed)}, {size})"

    def check_guards(self, name: str) -> None:
        out, (step, _) = self._out, self._blocks[name]
        block = out.names[name]
        out.add(f'expect_guard("the bytes before {block}", {block} - {GUARD_SIZE});')
        if not (step.edge and out.faithful):
            out.add(f'expect_guard("the bytes after {block}", {block} + {out.value(step.size)});')

    def free(self, name: str) -> None:
        """Memory goes back only where it would add up: in a loop, or if it is large."""
        out, (step, lead) = self._out, self._blocks.pop(name)
        if lead is None:
            return
        block, small = c_syntax.plus(out.names[name], -lead), _is_small(step)
        release = "unmap_block" if out.faithful else "free"
        poisoned = out.faithful and small and not step.lent
        if poisoned:
            out.add(f"memset({block}, {POISON:#x}, {step.size});")
        if not (step.lent or poisoned):
            if out.loops or not small:
                out.add(f"{release}({block});")
        elif out.loops:
            kept, rounds = out.fresh(f"{name}.kept"), _QUARANTINE if step.lent and small else 1
            out.add(f"static void *{kept}[{rounds}];", f"{release}(set_aside({block}, {kept}, {rounds}));")

    def _store_bytes(self, step: Store, data: bytes) -> None:
        out, text = self._out, c_syntax.byte_string(data)
        if step.rows is None:
            out.add(f"tile({out.pointer(step.at)}, {step.size}, {text}, {len(data)});")
            return
        loop, row = each_row(out, out.pointer(step.at), step.rows)
        byte = f"((cl_uchar *){row})[at] = {text}[(row * {step.size} + at) % {len(data)}];"
        out.add(loop, f"    for (size_t at = 0; at < {step.size}; at++) {byte}")

    def store(self, step: Store) -> None:
        if isinstance(step.seed, bytes):
            self._store_bytes(step, step.seed)
            return
        out, copy, data = self._out, _copier(step.size), seeded(step.seed)
        if step.rows is None:
            out.add(f"{copy}({out.pointer(step.at)}, {data}, {step.size});")
            return
        loop, row = each_row(out, out.pointer(step.at), step.rows)
        out.add(loop, f"    {copy}({row}, {data} + row * {step.size} % PERIOD, {step.size});")
