"""Simpler kernels. A pass only proposes: the parser, the interpreter and the driver say whether an edit stands.

Each candidate costs a compile, so the edits that take the most away come first.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from msgspec import structs

from clfuzz.kernels.ir import grid, lanes, nodes
from clfuzz.kernels.ir.nodes import Body, Expression, Node, Unit
from clfuzz.kernels.ir.pruning import has_effects
from clfuzz.kernels.ir.types import INT, UINT, Array, Record, Scalar, Vector

# Nodes that an edit does not touch keep their identity, so edits at different places can follow one another.
Edit = Callable[[Unit], Unit]
Edits = Sequence[Edit]  # the choices at one place
Pass = Callable[[Unit], Iterator[Edits]]


def _swap(old: Node, new: Node | tuple[Node, ...]) -> Edit:
    return partial(nodes.replaced, old=old, new=new)


def _dropping(statements: Body) -> Edit:
    return partial(nodes.edited, edit=lambda node: () if any(node is each for each in statements) else node)


def _bodies(unit: Unit) -> Iterator[Body]:
    """The outer ones first."""
    level: list[Node] = [unit.kernel, *unit.helpers]
    for node in level:
        for body in (getattr(node, "body", ()), node.otherwise if isinstance(node, nodes.If) else ()):
            level += body
            yield body


def drop_statements(unit: Unit) -> Iterator[Edits]:
    """Halves before quarters. Declarations go by themselves, once nothing uses them."""
    for body in _bodies(unit):
        rest = tuple(each for each in body if not isinstance(each, nodes.Declare))
        size = (len(rest) + 1) // 2
        while size:
            for end in range(len(rest), 0, -size):
                yield [_dropping(rest[max(end - size, 0) : end])]
            size = (size + 1) // 2 * (size > 1)


def _contents(statement: Node) -> list[Body]:
    match statement:
        case nodes.Block():
            return [statement.body]
        case nodes.If() if statement.otherwise:
            one_sided = nodes.If(statement.condition, statement.otherwise)
            return [statement.body, statement.otherwise, (one_sided,)]
        case nodes.If():
            return [statement.body]
        case nodes.Loop(start=start):
            return [(start, *statement.body) if start else statement.body]
        case nodes.Switch():
            return [
                tuple(each for each in case.body if each != nodes.Jump("break")) for case in statement.body
            ]
        case nodes.Declare(value=nodes.Call(has_effects=True) as call):
            return [(nodes.Evaluate(call),)]
    return []


def unwrap_statements(unit: Unit) -> Iterator[Edits]:
    for body in _bodies(unit):
        for statement in body:
            if contents := _contents(statement):
                yield [_swap(statement, each) for each in contents]


def _inlined(statement: nodes.Statement, call: nodes.Call, helper: nodes.Function, unit: Unit) -> Unit:
    values = tuple(
        structs.replace(param, value=arg) for param, arg in zip(helper.params, call.args, strict=True)
    )
    last = helper.body[-1] if helper.body else None
    if isinstance(last, nodes.Jump) and last.value and not isinstance(statement, nodes.Evaluate):
        return nodes.replaced(
            unit, statement, (*values, *helper.body[:-1], nodes.replaced(statement, call, last.value))
        )
    return nodes.replaced(
        unit, statement, (*values, *(each for each in helper.body if not isinstance(each, nodes.Jump)))
    )


def inline_helpers(unit: Unit) -> Iterator[Edits]:
    helpers = {helper.name: helper for helper in unit.helpers}
    for statement in (each for body in _bodies(unit) for each in body if not hasattr(each, "body")):
        for call in nodes.walk(statement):
            if isinstance(call, nodes.Call) and call.name in helpers:
                yield [partial(_inlined, statement, call, helpers[call.name])]


def _constant(kind: object, value: int) -> list[Expression]:
    if isinstance(kind, Vector):
        return [nodes.Compound(kind, (nodes.Literal(INT, value),))]
    if not isinstance(kind, Scalar):
        return []
    literal = nodes.Literal(UINT if kind == UINT else INT, value)
    return [literal] if kind in (INT, UINT) or kind.name == "size_t" else [literal, nodes.Cast(kind, literal)]


def _size(node: Node) -> int:
    return sum(1 for _ in nodes.walk(node))


def _stand_ins(node: Expression) -> list[Expression]:
    if isinstance(node, nodes.Literal):
        return _constant(node.type, 1) if node.type in (INT, UINT) and int(node.value) > 256 else []
    if isinstance(node, nodes.Compound) and isinstance(node.type, Array | Record):
        zero = nodes.Compound(node.type, node.parts[:1])
        return [zero] if node.parts[1:] else []
    inside = [each for each in nodes.walk(node) if isinstance(each, Expression)][1:]
    queries = [
        each
        for each in inside
        if isinstance(each, nodes.Call) and each.name in grid.OWN_IDS | {"get_local_size"}
    ]
    operands = [
        each
        for each in nodes.children(node)
        if isinstance(each, Expression) and not isinstance(each, nodes.Literal)
    ]
    alike = [each for each in inside if each.type == node.type and not isinstance(each, nodes.Literal)]
    is_bare = isinstance(node, nodes.Call) and node.name in grid.QUERIES
    constants = _constant(node.type, 0) + ([] if is_bare else _constant(node.type, 1))
    simpler = [each for each in constants if _size(each) <= _size(node) and each != node]
    return [*simpler, *queries[-1:], *operands, *(alike[:2] if not operands else alike[:1])]


def simplify_expressions(unit: Unit) -> Iterator[Edits]:
    statements = [each for each in nodes.walk(unit) if isinstance(each, nodes.Assign | nodes.Evaluate)]
    fixed = {id(nodes.children(statement)[0]) for statement in statements}
    fixed |= {
        id(each.value)
        for each in statements
        if isinstance(each, nodes.Assign) and each.value == nodes.Literal(INT, 1)
    }
    for node in nodes.walk(unit):
        if isinstance(node, Expression) and id(node) not in fixed and (options := _stand_ins(node)):
            yield [_swap(node, option) for option in options]
        elif isinstance(node, nodes.Assign) and node.operator and not isinstance(node.value, nodes.Literal):
            yield [_swap(node, structs.replace(node, operator=""))]
        elif isinstance(node, nodes.Barrier) and node.spaces[1:]:
            yield [_swap(node, nodes.Barrier((space,))) for space in node.spaces]


def narrow_vectors(unit: Unit) -> Iterator[Edits]:
    """Where one lane of a result is used, a scalar or a shorter vector may do."""
    for node in nodes.walk(unit):
        if isinstance(node, nodes.Swizzle) and len(node.lanes) == 1:
            yield [_swap(node, each) for each in lanes.narrower(node)]


def _substituted(name: str, value: Expression, unit: Unit) -> Unit:
    return nodes.edited(
        unit, lambda node: value if isinstance(node, nodes.Name) and node.name == name else node
    )


def inline_variables(unit: Unit) -> Iterator[Edits]:
    """Those that only rename something, or are used once."""
    names = [node.name for node in nodes.walk(unit) if isinstance(node, nodes.Name)]
    for variable in nodes.walk(unit):
        if isinstance(variable, nodes.Declare) and variable.value and (uses := names.count(variable.name)):
            is_short = uses == 1 or _size(variable.value) == 1
            yield [partial(_substituted, variable.name, variable.value)] * (
                is_short and not has_effects(variable)
            )


def _without_parameter(helper: nodes.Function, at: int, unit: Unit) -> Unit:
    def edit(node: Node) -> Node:
        if isinstance(node, nodes.Call) and node.name == helper.name:
            return structs.replace(node, args=node.args[:at] + node.args[at + 1 :])
        return node

    return nodes.edited(nodes.replaced(unit, helper.params[at], ()), edit)


def _without_member(record: Record, at: int, unit: Unit) -> Unit:
    def edit(node: Node) -> Node:
        if (
            isinstance(node, nodes.Compound)
            and isinstance(node.type, Record)
            and node.type.name == record.name
        ):
            return structs.replace(
                node, parts=node.parts[:at] + node.parts[at + 1 :] or (nodes.Literal(INT, 0),)
            )
        return node

    smaller = structs.replace(record, members=record.members[:at] + record.members[at + 1 :])
    records = tuple(smaller if each is record else each for each in unit.records)
    return structs.replace(nodes.edited(unit, edit), records=records)


def simplify_declarations(unit: Unit) -> Iterator[Edits]:
    yield [partial(structs.replace, group_size=()), partial(structs.replace, sub_group_size=0)]
    for helper in unit.helpers:
        yield from ([partial(_without_parameter, helper, at)] for at in range(len(helper.params)))
    for record in unit.records:
        yield from ([partial(_without_member, record, at)] for at in range(len(record.members)))
    for variable in nodes.walk(unit):
        if isinstance(variable, nodes.Declare) and isinstance(kind := variable.type, Array):
            given = len(variable.value.parts) if isinstance(variable.value, nodes.Compound) else 1
            lengths = sorted({given, 4, 16, 64, kind.length // 2} & set(range(given, kind.length)))
            yield [_swap(variable, structs.replace(variable, type=Array(kind.element, n))) for n in lengths]


def with_plain_pointers(unit: Unit) -> Iterator[Edits]:
    """A parameter's length tells the generator how large a buffer to give, and keeps the minimizer from less."""
    yield [
        partial(
            nodes.edited,
            edit=lambda node: structs.replace(node, length=0) if getattr(node, "length", 0) else node,
        )
    ]


COARSE: tuple[Pass, ...] = (drop_statements, unwrap_statements)
FINE: tuple[Pass, ...] = (
    with_plain_pointers,
    simplify_expressions,
    inline_helpers,
    inline_variables,
    narrow_vectors,
    simplify_declarations,
)
