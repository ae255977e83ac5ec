"""What a kernel has that a compiler's bug may need: words for its features, and the outline of its control flow.

Whatever a minimized kernel still has, its bug needs. So the kernels to steer round are those that cover it.
"""

import re
from collections.abc import Iterator, Mapping, Sequence

from msgspec import Struct, structs

from clfuzz.kernels.ir import grid, nodes
from clfuzz.kernels.ir.effects import GENERIC
from clfuzz.kernels.ir.types import Array, Pointer, Record, Scalar, Type, Vector, parts_of
from clfuzz.kernels.ir.typing_rules import COMPARISONS

Outline = tuple[tuple[str, "Outline"], ...]
RANDOM_KERNEL = "random kernel"
_OPERATORS = {"/": "division", "%": "division", "<<": "shift", ">>": "shift"}
# They shape a kernel that shows a bug, and two kernels of one bug often differ in them.
INCIDENTAL = frozenset({"division", "shift", "char", "short", "long", "pointer", "if"})
_COMMONPLACE = INCIDENTAL | {RANDOM_KERNEL, "loop", "break", "continue", "return", "vector"}
_IN_ANY_LOOP = COMPARISONS | {"", "+", "-"}


class Needs(Struct, frozen=True):
    words: frozenset[str]
    outline: Outline
    details: frozenset[str]  # its operators, and the ids that it asks for
    is_of_one_fragment: bool = False  # it is about values alone, and fragments share none

    @property
    def traits(self) -> frozenset[str]:
        """A bug that needed only what most kernels have would hide every other, so then the details count."""
        return self.words | self.details if self.words <= _COMMONPLACE else self.words

    @property
    def is_bare(self) -> bool:
        """Scalars and branches alone. Most fragments have each operator, so nothing says which have its bug."""
        return self.words <= INCIDENTAL | {RANDOM_KERNEL}

    def covers(self, other: "Needs") -> bool:
        if other.is_bare:
            return self.traits == other.traits and _embeds(other.outline, self.outline)
        return other.traits <= self.words | self.details and _embeds(other.outline, self.outline)


def _words_of_type(kind: Type) -> Iterator[str]:
    for part in parts_of(kind):
        if isinstance(part, Vector):
            yield from ("vector", "3-vector")[: 1 + (part.lanes == 3)]
        elif isinstance(part, Record):
            yield "union" if part.is_union else "struct"
        elif isinstance(part, Pointer) and part is not kind:
            yield "stored pointer"
        elif isinstance(part, Scalar) and part.name not in ("int", "uint", "size_t"):
            yield part.name.removeprefix("u")


def _word_of_call(name: str) -> str:
    if name in grid.QUERIES or name.startswith("as_"):
        return "sub-groups" if name in grid.OF_SUB_GROUPS else ""
    if name.startswith("convert_"):
        return "saturating conversion" if "_sat" in name else "conversion"
    if collective := re.match(r"(work|sub)_group_", name):
        return f"{collective[1]}-group function"
    return "atomic" if name.startswith("atomic_") else re.sub(r"(?<=vload|store)\d+$", "", name)


def _words(node: nodes.Node, helpers: Mapping[str, nodes.Function]) -> Iterator[str]:
    match node:
        case nodes.Declare():
            yield from _words_of_type(node.type)
            if not node.space and isinstance(node.type, Array):
                yield "private array"
        case (
            nodes.Name(space="global" | "local" | "constant" as space)
            | nodes.Name(type=Pointer(space="local" | "constant" as space))
        ):
            yield "program-scope variable" if space == "global" else f"{space} memory"
        case nodes.Call():
            yield "helper" if node.name in helpers else _word_of_call(node.name)
        case nodes.Binary():
            yield _OPERATORS.get(node.operator, "")
    if (
        isinstance(node, nodes.Expression)
        and isinstance(node.type, Scalar | Vector)
        and not isinstance(node, nodes.Binary)
    ):
        yield from _words_of_type(node.type)


def _detail(node: nodes.Node) -> str:
    match node:
        case nodes.Binary() | nodes.Assign() if node.operator not in _IN_ANY_LOOP:
            return f"operator {node.operator}"
        case nodes.Binary(type=Vector()) if node.operator in COMPARISONS:
            return "vector comparison"
        case nodes.Conditional():
            return "operator ?:"
        case nodes.Call() if node.name in grid.QUERIES and node.name != "get_global_id":
            return node.name
    return ""


def _tests_global_id(node: nodes.Node) -> bool:
    """A compiler for processors turns such tests into the bounds of its loop over work-items."""
    is_test = isinstance(node, nodes.Binary) and node.operator in COMPARISONS
    return is_test and any(
        isinstance(each, nodes.Call) and each.name == "get_global_id" for each in nodes.walk(node)
    )


def _outline(node: nodes.Node, helpers: Mapping[str, nodes.Function]) -> Outline:
    inside = tuple(entry for child in nodes.children(node) for entry in _outline(child, helpers))
    match node:
        case nodes.If() | nodes.Loop() | nodes.Switch():
            return ((type(node).__name__.lower(), inside),)
        case nodes.Barrier():
            return (("barrier", ()),)
        case nodes.Jump(value=None):
            return ((node.word, ()),)
        case nodes.Call() if node.name in helpers:
            return (*inside, ("helper", _outline(helpers[node.name], helpers)))
        case nodes.Call() if node.name.startswith(("work_group", "sub_group", "wait_group")):
            return (*inside, ("barrier", ()))
        case nodes.Assign(target=nodes.Lvalue(space="local")):
            return (*_outline(node.value, helpers), ("local store", ()))
        case nodes.Index(space="local") | nodes.Pointee(space="local"):
            return (*inside, ("local load", ()))
    return inside


def _words_of_outline(outline: Outline, outer: str = "") -> Iterator[str]:
    for label, inside in outline:
        if not label.startswith("local"):
            yield label
        if label == "barrier" and outer:
            yield from (f"barrier in {each}" for each in outer.split())
        yield from _words_of_outline(inside, f"{outer} {label}")


def needs_of(unit: nodes.Unit, features: frozenset[str]) -> Needs:
    """Only what the kernel's body uses counts, so a parameter or a helper that is left over does not."""
    helpers, words = {helper.name: helper for helper in unit.helpers}, {RANDOM_KERNEL}
    body = nodes.Block(unit.kernel.body)
    reached: list[nodes.Node] = [body]
    declared = {each.name: each for each in (*unit.variables, *unit.kernel.params)}
    unseen, tests_of_id, details = dict(helpers), 0, set[str]()
    for part in reached:
        for node in nodes.walk(part):
            words.update(_words(node, helpers))
            details.add(_detail(node))
            tests_of_id += _tests_global_id(node)
            if isinstance(node, nodes.Call) and node.name in unseen:
                reached.append(unseen.pop(node.name))
            elif isinstance(node, nodes.Name) and (variable := declared.pop(node.name, None)):
                words.update(_words_of_type(getattr(variable.type, "target", variable.type)))
                words.add("struct argument" * (isinstance(variable.type, Record) and not variable.space))
            elif isinstance(node, nodes.Declare) and isinstance(node.type, Pointer):
                words.update(("pointer", "generic pointer" * (GENERIC in features and not node.type.space)))
    words.add("two tests of the global id" * (tests_of_id > 1))
    outline = _outline(body, helpers)
    words.update(_words_of_outline(outline))
    words.update(
        ("required group size" * bool(unit.group_size), "required sub-group size" * bool(unit.sub_group_size))
    )
    is_of_one = not outline and len(_blocks(unit)) <= 1
    return Needs(frozenset(words - {""}), outline, frozenset(details - {""}), is_of_one)


def _flatten(outline: Outline, into: list[tuple[str, int]]) -> list[tuple[str, int]]:
    """Each label, with the index at which what it encloses ends."""
    for label, inside in outline:
        at = len(into)
        into.append((label, 0))
        into[at] = label, len(_flatten(inside, into))
    return into


def _embeds(wanted: Outline, outline: Outline) -> bool:
    """Can `wanted` be had by leaving entries out, whose contents then take their place?"""
    flat = _flatten(outline, [])

    def earliest_end(forest: Outline, start: int, stop: int) -> int | None:
        for label, inside in forest:
            ends = [
                end
                for at, (found, end) in enumerate(flat[start:stop], start)
                if found == label and earliest_end(inside, at + 1, end) is not None
            ]
            if not ends:
                return None
            start = min(ends)
        return start

    return earliest_end(wanted, 0, len(flat)) is not None


def _blocks(unit: nodes.Unit) -> list[nodes.Statement]:
    return [statement for statement in unit.kernel.body if isinstance(statement, nodes.Block)]


def _with_only(unit: nodes.Unit, blocks: Sequence[nodes.Statement]) -> nodes.Unit:
    body = (
        s for s in unit.kernel.body if not isinstance(s, nodes.Block) or any(s is each for each in blocks)
    )
    return structs.replace(unit, kernel=structs.replace(unit.kernel, body=tuple(body)))


def fragments_of(unit: nodes.Unit) -> list[nodes.Unit]:
    """The kernel with each of its outermost blocks alone, if it has several."""
    return [_with_only(unit, [block]) for block in _blocks(unit) if len(_blocks(unit)) > 1]


def without(unit: nodes.Unit, features: frozenset[str], avoided: Needs) -> nodes.Unit | None:
    """The kernel with as many of its outermost blocks as do not cover `avoided`; None if that leaves none."""
    kept: list[nodes.Statement] = []
    for block in _blocks(unit):
        together = [block] if avoided.is_of_one_fragment else [*kept, block]
        if not needs_of(_with_only(unit, together), features).covers(avoided):
            kept.append(block)
    return _with_only(unit, kept) if kept else None
