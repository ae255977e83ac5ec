"""A parsed kernel as a `Kernel`."""

import hashlib
from collections.abc import Sequence
from functools import lru_cache
from math import prod
from typing import Any

import numpy as np

from clfuzz.api.limits import Limits
from clfuzz.choices import Choices
from clfuzz.kernels.base import HARMLESS_OPTIONS, Effect, Geometry, Kernel, Memory, Param
from clfuzz.kernels.ir import cells, grid, launches, memory, nodes
from clfuzz.kernels.ir.effects import NEWER
from clfuzz.kernels.ir.faults import Fault, Values
from clfuzz.kernels.ir.interpreter import Interpreter
from clfuzz.kernels.ir.parser import parse
from clfuzz.kernels.ir.placement import Claim, Placement, variables_in_memory
from clfuzz.kernels.ir.types import Pointer, Scalar, Type, align_of, padding, size_of
from clfuzz.model.errors import Undefined, Unsupported
from clfuzz.model.storage import Authors

KEY_PREFIX = "code_"
_LARGEST_VARIABLE = 1 << 16  # bytes; the least CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE
_NEWER_LANGUAGES = {"-cl-std=CL2.0": 20, "-cl-std=CL3.0": 30}
_MOST_ITEMS = 4096


def _param(declared: nodes.Declare) -> Param:
    kind = declared.type
    if not isinstance(kind, Pointer):
        return Param(declared.name, "value", size_of(kind), align_of(kind))
    space: Any = kind.space
    writes = space == "global" and not kind.const
    return Param(declared.name, space, size_of(kind.target), align_of(kind.target), writes=writes)


def _cells(contents: Memory) -> Values:
    return np.where(contents.known == 0xFF, contents.data, np.uint16(memory.UNKNOWN))


def _put(target: Memory, result: Values, kind: Type) -> None:
    """A store to a struct may change its padding."""
    target.data[:] = result
    target.known[:] = np.where((result < memory.UNKNOWN) & ~np.resize(padding(kind), len(result)), 0xFF, 0)


class InterpretedKernel(Kernel):
    def __init__(self, code: str) -> None:
        parsed = parse(code)
        self.unit, self.features, self.source = parsed.unit, parsed.features, code
        self.name, self.params = self.unit.kernel.name, tuple(map(_param, self.unit.kernel.params))
        self._key = f"{KEY_PREFIX}{hashlib.sha256(code.encode()).hexdigest()[:8]}"
        self._in_memory = variables_in_memory(self.unit)
        self._lasting = [each for each in self.unit.variables if each.space == "global"]
        self.variables_size = sum(size_of(each.type) for each in self._lasting)
        self._habits = launches.habits_of(self.unit)
        self.takes_uneven_groups = self._habits.takes_uneven_groups

    @property
    def key(self) -> str:
        return self._key

    def lacks(self, limits: Limits) -> str | None:
        unit, habits = self.unit, self._habits
        constants = [*(each.space for each in unit.variables), *(each.space for each in self.params)].count(
            "constant"
        )
        wanted = {
            "OpenCL 1.2 with 64-bit integers and addresses": takes_random_kernels(limits),
            "doubles": limits.has_double or "double" not in habits.scalars,
            **{
                f"the feature {name}": name == NEWER or name in limits.c_features
                for name in sorted(self.features)
            },
            f"sub-groups of {unit.sub_group_size}": unit.sub_group_size in (0, *limits.sub_group_sizes),
            "larger work-groups": prod(unit.group_size) <= limits.max_group,
            "more local memory": self._bytes_in("local") <= limits.local_memory,
            "more constant memory": self._bytes_in("constant") <= limits.max_constant,
            "a larger program-scope variable than every device allows": all(
                size_of(each.type) <= _LARGEST_VARIABLE for each in self._lasting
            ),
            "more constant arguments": constants <= limits.max_constant_args,
            "longer arguments": sum(max(p.size, 8) * 2 for p in self.params if p.space == "value")
            <= limits.max_parameter,
        }
        return next((what for what, has in wanted.items() if not has), None)

    def _bytes_in(self, space: str) -> int:
        declared = zip(self.unit.kernel.params, self.params, strict=True)
        given = sum(each.length * param.size for each, param in declared if param.space == space)
        return given + sum(size_of(each.type) for each in self._in_memory if each.space == space)

    def require_options(self, options: Sequence[str], limits: Limits) -> None:
        languages = [_NEWER_LANGUAGES[option] for option in options if option in _NEWER_LANGUAGES]
        if (self.features and not languages) or not set(languages) <= set(limits.c_versions):
            raise Unsupported("the kernel needs a -cl-std of 2.0 or 3.0 that this device has")
        for option in options:
            is_harmless = option in (
                *HARMLESS_OPTIONS,
                *_NEWER_LANGUAGES,
                *[launches.EVEN_GROUPS] * bool(languages),
            )
            if not is_harmless and not (option in launches.FLOAT_OPTIONS and not self._habits.has_floats):
                raise Unsupported(f"the kernel cannot be judged with {option}")

    def draw_geometry(self, choices: Choices, limits: Limits, room: int) -> Geometry:
        return launches.draw_geometry(choices, limits, self._habits)

    def draw_number(self, choices: Choices, index: int, geometry: Geometry, room: int) -> int | None:
        kind = self.unit.kernel.params[index].type
        return launches.draw_number(choices, kind, geometry) if isinstance(kind, Scalar) else None

    def needs(self, geometry: Geometry, args: Sequence[Any]) -> dict[int, int]:
        launches.require_suitable(geometry, self._habits)
        if geometry.items > _MOST_ITEMS:
            raise Unsupported(f"the model follows such a kernel with at most {_MOST_ITEMS} work-items")
        declared = enumerate(self.unit.kernel.params)
        return {index: each.length * self.params[index].size for index, each in declared if each.length}

    def twin(self, geometry: Geometry, args: Sequence[Any]) -> None:
        self.rehearse(geometry, args).commit()

    def rehearse(self, geometry: Geometry, args: Sequence[Any]) -> Effect:
        items = grid.grid_of(geometry, self.unit.sub_group_size)
        try:
            return self._interpret(items, args)
        except Fault as fault:
            who = "" if fault.item is None else f"in work-item {items.name_of(fault.item)}, "
            problem = f"{who}{fault}" + (f", at: {fault.statement}" if fault.statement else "")
            raise (Undefined(problem, fault.rule) if fault.rule else Unsupported(problem)) from None

    def _place(self, items: grid.Grid, args: Sequence[Any]) -> Placement:
        """An argument's key is its index."""
        claims = [Claim(id(each), each.space, size_of(each.type)) for each in self._in_memory]
        for index, (param, arg) in enumerate(zip(self.params, args, strict=False)):
            if param.space == "local":
                claims.append(Claim(index, "local", arg))
            elif param.space != "value":
                claims.append(Claim(index, "global" if param.writes else "constant", len(arg.data)))
        return Placement(items, claims)

    def _lasting_parts(self, variables: Memory) -> list[tuple[int, Memory, Type]]:
        parts, start = [], 0
        for each in self._lasting:
            end = start + size_of(each.type)
            parts.append((id(each), Memory(variables.data[start:end], variables.known[start:end]), each.type))
            start = end
        return parts

    def first_variables(self) -> Memory:
        placement = Placement(
            grid.grid_of(Geometry((1,), (0,), None), 0),
            [Claim(id(each), each.space, size_of(each.type)) for each in self.unit.variables],
        )
        Interpreter(self.unit, placement).initialize(self._lasting)
        variables = Memory(*np.zeros((2, self.variables_size), np.uint8))
        for key, part, kind in self._lasting_parts(variables):
            _put(part, placement.arena.cells[placement.span(key, len(part.data))], kind)
        return variables

    def _interpret(self, items: grid.Grid, args: Sequence[Any]) -> Effect:
        placement, params = self._place(items, args), self.unit.kernel.params
        arena, interpreter = placement.arena, Interpreter(self.unit, placement)
        interpreter.initialize(each for each in self.unit.variables if each.space == "constant")
        given = self._lasting_parts(args[-1]) if self._lasting else []
        values = []
        for index, (declared, arg) in enumerate(zip(params, args, strict=False)):
            if isinstance(arg, bytes):
                row = np.frombuffer(arg, np.uint8).astype(np.uint16)
                values.append(cells.decode(np.tile(row, (items.count, 1)), declared.type))
                continue
            values.append(placement.pointers[index])
            if isinstance(arg, Memory) and isinstance(declared.type, Pointer):
                given.append((index, arg, declared.type.target))
        spans = [placement.span(key, len(part.data)) for key, part, _ in given]
        for span, (_, part, _) in zip(spans, given, strict=True):
            arena.cells[span] = _cells(part)
        interpreter.launch(values)

        written = [
            (key, part, kind, span)
            for (key, part, kind), span in zip(given, spans, strict=True)
            if key >= len(params) or self.params[key].writes
        ]

        def commit() -> None:
            for _, part, kind, span in written:
                _put(part, arena.cells[span], kind)

        authors = {
            key: Authors(params[key].name, launches.unit_of(kind), arena.authors[span], items.name_of)
            for key, _, kind, span in written
            if key < len(params)
        }
        return Effect(commit, interpreter.world.printed, authors)


def takes_random_kernels(limits: Limits) -> bool:
    return limits.version >= 12 and limits.has_int64 and limits.address_bits == 64


interpreted_kernel = lru_cache(maxsize=64)(InterpretedKernel)
