"""A kernel that a program brings along. It has no twin: without an oracle, whatever it may write is unknown."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from clfuzz.api import constants as cl
from clfuzz.api.data import UNITS
from clfuzz.api.limits import Limits
from clfuzz.choices import Choices
from clfuzz.kernels.base import Geometry, Kernel, Param
from clfuzz.kernels.own.compiler import Source, parsed
from clfuzz.kernels.own.freedom import freedom_of
from clfuzz.kernels.own.layout import Layout, layout_of, members_of, scalar_name
from clfuzz.kernels.own.pointers import Accesses, parameters
from clfuzz.kernels.own.tree import Node
from clfuzz.model.errors import Undefined, Unsupported

_NOT_PASSED = re.compile(r"\b(pipe|queue_t|image\w+_(depth|msaa)\w*)\b")


def _type_name(kind: Any) -> str:
    name = scalar_name(kind.get_canonical())
    return name if name in UNITS else scalar_name(kind)


class OwnKernel(Kernel):
    takes_uneven_groups = True

    def __init__(self, name: str, source: Source, options: str) -> None:
        self.name, self.source, self.parsed, self.options = name, source.text, source, options
        self.functions = source.reached_from(name)
        self.freedom = freedom_of(source, self.functions, options)
        self.layouts: dict[int, Layout] = {}  # of what a parameter holds or points to
        self._accesses = Accesses(self.functions)
        declared = zip(parameters(self.functions[name]), source.functions[name].get_arguments(), strict=True)
        self.params = tuple(self._param(index, *each) for index, each in enumerate(declared))
        required = re.search(r"reqd_work_group_size\((.*?)\)", source.head_of(name))
        sides = re.findall(r"\w+", required[1]) if required else []
        self.group_size = tuple(map(int, sides)) if len(sides) == 3 and all(map(str.isdigit, sides)) else ()
        self.has_group_size = bool(required)
        self.has_variables = any(each.space == "global" for each in (*source.variables, *self.variables))
        lines = [
            range(each.line, source.text.encode().count(b"\n", 0, each.end) + 2)
            for each in self.functions.values()
        ]
        self.warnings = [each for each in source.warnings if any(each.line in span for span in lines)]
        self.prints = any(node.name == "printf" for node in self.nodes)

    @property
    def nodes(self) -> list[Node]:
        return [node for function in self.functions.values() for node in function.walk()]

    @property
    def variables(self) -> list[Node]:
        return [node for node in self.nodes if node.kind == "VAR_DECL"]

    def _param(self, index: int, node: Node, cursor: Any) -> Param:
        name, kind = node.name or f"number {index}", cursor.type.get_canonical()
        if _NOT_PASSED.search(node.type):
            raise Unsupported(f"clfuzz has nothing to pass for the parameter {name} ({cursor.type.spelling})")
        if image := re.search(r"\b(image\w+)_t\b", node.type):
            image_type = cl.GROUPS["type"][f"MEM_OBJECT_{image[1].upper()}"]
            reads, writes = "write_only" not in node.type, "read_only" not in node.type
            return Param(name, "image", reads=reads, writes=writes, image_type=image_type)
        if node.base == "sampler_t":
            return Param(name, "sampler")
        if not (node.is_pointer or node.is_array):
            self.layouts[index], members = layout_of(kind), members_of(kind)
            remark = f"; with its padding, it has {members}" * bool(members)
            return Param(name, "value", self.layouts[index].size, type=_type_name(cursor.type), layout=remark)
        element = kind.get_pointee() if node.is_pointer else kind.get_array_element_type()
        layout = self.layouts[index] = layout_of(element)
        space: Any = next((each for each in ("local", "constant") if f"__{each}" in node.type), "global")
        accesses, is_const = self._accesses, "const " in node.type.partition("*")[0]
        is_lost = accesses.is_wild or bool(self.parsed.errors)
        return Param(
            name, space, layout.size, max(element.get_align(), 1), nullable=True, type=_type_name(element),
            reads=is_lost or node.declaration in accesses.read,
            writes=space == "global" and (node.declaration in accesses.written or (is_lost and not is_const)),
        )  # fmt: skip

    def draw_geometry(self, choices: Choices, limits: Limits, room: int) -> Geometry:
        raise Unsupported("nothing is known of the launches that suit a program's own kernel")

    def needs(self, geometry: Geometry, args: Sequence[Any]) -> dict[int, int]:
        if self.group_size and geometry.local and (*geometry.local, 1, 1)[:3] != self.group_size:
            wanted = ",".join(map(str, self.group_size))
            raise Undefined(f"{self.name} requires work-groups of {wanted}", "Executing Kernels")
        if self.has_group_size and not geometry.local:
            raise Unsupported(
                f"{self.name} requires a group size; editions of the specification differ unless local= gives it"
            )
        return {}

    def twin(self, geometry: Geometry, args: Sequence[Any]) -> None:
        for param, arg in zip(self.params, args, strict=True):
            if param.writes and arg is not None:
                arg.known[...] = 0


@lru_cache(maxsize=128)
def own_kernel(name: str, text: str, options: str) -> OwnKernel:
    """The kernel of that name, in any letter case; with no name, the source's only kernel."""
    source = parsed(text, options)
    matching = [actual for actual in source.kernels if not name or actual.lower() == name]
    if len(matching) != 1:
        cause = f" (clang says: {source.errors[0].text})" if source.errors else ""
        raise Unsupported(
            f"name one kernel of the source, which has: {', '.join(source.kernels) or 'none'}{cause}"
        )
    return OwnKernel(matching[0], source, options)
