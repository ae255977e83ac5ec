"""Plain words for what a recipe has."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import product

from clfuzz.kernels.structs.layout import Array, Number, Record, Type, members, parts, split_array
from clfuzz.kernels.structs.recipe import Barrier, Parameter, Private, Recipe

# A statement that does what a simpler one does has its words too, so steering round one avoids both.
_VERB_TRAITS = {
    "copy": (),
    "index": ("index",),
    "change": ("change",),
    "poke": ("change", "index"),
    "loop": ("change", "loop"),
    "call": ("call",),
    "lend": ("call by pointer",),
    "share": ("local array", "barrier"),
    "write": ("write",),
}
_SCALAR_TRAITS = {"float": "float", "double": "double", "long": "long", "ulong": "long"}
_FILLING = re.compile(r"array|vector|nested|index|loop|float|double|long|narrow integer|over \d+ bytes")
_SIZE_STEPS = (16, 64, 256, 1024)
_COUNT_STEPS = (8, 32)
_PASSING_STEPS = (0, 8, 16, 32, 64, 256)  # bytes
_NEEDS_ROOM = {"private array", "local array", "over 8 arguments"}


@lru_cache(maxsize=1024)
def traits(recipe: Recipe) -> frozenset[str]:
    found = {f"over {count} arguments" for count in _COUNT_STEPS if len(recipe.params) > count}
    for param in recipe.params:
        found.update(_param_traits(param))
    for statement in recipe.statements:
        if isinstance(statement, Barrier):
            found.add("barrier")
        elif isinstance(statement, Private):
            found.update(("private array", *_type_traits(split_array(statement.type)[0])))
        else:
            found.update(_VERB_TRAITS[statement.verb])
    if recipe.uses_groups:
        found.add("barrier")
    return frozenset(found)


def encounters(recipe: Recipe) -> set[tuple[object, ...]]:
    """Each way in which a struct is passed, with what is done to that one and what else needs room in the kernel.

    A calling convention goes by a struct's size, so one struct says little about another in the same kernel.
    """
    found = set[tuple[object, ...]]()
    company = traits(recipe) & _NEEDS_ROOM
    for index, param in enumerate(recipe.params):
        if isinstance(param.type, Record) and param.space == "value":
            verbs = {use.verb for use in recipe.uses if use.param == index}
            sizes = (size for size in _PASSING_STEPS if param.type.size > size)
            found.update(product(sizes, company | verbs))
    return found


def _param_traits(param: Parameter) -> Iterator[str]:
    type_ = param.type
    if param.space != "value":
        yield f"{param.space} pointer"
    if isinstance(type_, Record):
        yield f"{'by-value' if param.space == 'value' else param.space} struct"
    elif isinstance(type_, Number) and type_.width < 4:
        yield "narrow integer"
    yield from (f"over {size} bytes" for size in _SIZE_STEPS if type_.size > size)
    yield from _type_traits(type_)


def _type_traits(type_: Type) -> Iterator[str]:
    for part in parts(type_):
        if isinstance(part, Array):
            yield "array"
        elif isinstance(part, Record):
            yield from record_traits(part)
        else:
            if part.scalar in _SCALAR_TRAITS:
                yield _SCALAR_TRAITS[part.scalar]
            if part.lanes > 1:
                yield "vector"
            if part.lanes == 3:
                yield "3-vector"


def record_traits(record: Record) -> list[str]:
    """Those of the struct or union itself, not of its members."""
    has = {
        "union": record.union,
        "packed": record.packed,
        "aligned": record.aligned is not None,
        "nested": any(isinstance(split_array(field)[0], Record) for field in members(record)),
        "inner padding": record.end > sum(field.size for field in record.fields),
        "tail padding": record.size > record.end,
    }
    return [trait for trait, present in has.items() if present]


def is_filling(trait: str) -> bool:
    """Does it only say what a struct is made of, or how its members are got at?"""
    return _FILLING.fullmatch(trait) is not None


@lru_cache(maxsize=1024)
def without_filling(words: frozenset[str]) -> frozenset[str]:
    """One bug in handling structs shows with many fillings, as long as something else says what it is."""
    telling = frozenset(word for word in words if not is_filling(word))
    return telling if len(telling) > 1 and any(word.endswith(" struct") for word in telling) else words
