"""An expression on vectors, rewritten for fewer lanes. Its result may change, and the interpreter says to what."""

import re

from msgspec import structs

from clfuzz.kernels.ir import nodes
from clfuzz.kernels.ir.nodes import Expression
from clfuzz.kernels.ir.pure_functions import is_pure
from clfuzz.kernels.ir.types import Vector, with_lanes

_SHORTER = (1, 2, 4)


def _copies(node: Expression, lane: int, count: int) -> Expression:
    """`count` lanes, each of which has what `lane` had."""
    if not isinstance(node.type, Vector):
        return node
    kind = with_lanes(node.type.element, count)
    match node:
        case nodes.Compound(parts=parts) if len(parts) in (1, node.type.lanes):
            part = parts[lane % len(parts)]
            if count > 1:
                return nodes.Compound(kind, (part,))
            return part if part.type == kind else nodes.Cast(kind, part)
        case nodes.Call() if is_pure(node.name):
            name = re.sub(rf"(?<=[a-z]){node.type.lanes}(?=_|$)", str(count) * (count > 1), node.name)
            return nodes.Call(kind, name, tuple(_copies(arg, lane, count) for arg in node.args), False)
        case nodes.Binary():
            left, right = (_copies(side, lane, count) for side in (node.left, node.right))
            return structs.replace(node, type=kind, left=left, right=right)
    return nodes.Swizzle(kind, node, "s" + f"{lane:x}" * count, (lane,) * count)


def narrower(chosen: nodes.Swizzle) -> list[Expression]:
    """Stand-ins for one lane of a vector, the simplest first."""
    base, (lane,) = chosen.base, chosen.lanes
    if not isinstance(base.type, Vector) or not isinstance(base, nodes.Call | nodes.Binary):
        return []
    return [
        nodes.Swizzle(chosen.type, _copies(base, lane, count), "x", (0,))
        if count > 1
        else _copies(base, lane, 1)
        for count in _SHORTER
        if count < base.type.lanes
    ]
