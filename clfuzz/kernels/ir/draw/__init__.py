"""Random kernels that are defined by construction, each with a random few of the features.

A kernel is one fragment, or many, each in a block of its own with its own words of `out`.
"""

from contextlib import suppress

from clfuzz.api.limits import Limits
from clfuzz.choices import Choices
from clfuzz.kernels.base import HARMLESS_OPTIONS
from clfuzz.kernels.ir import launches
from clfuzz.kernels.ir.draw import data, flow, idioms, sharing, sweeps
from clfuzz.kernels.ir.draw.writer import Exit, Unsuitable, Variable, Writer
from clfuzz.kernels.ir.effects import GENERIC, SUB_GROUPS
from clfuzz.kernels.ir.launches import ITEMS
from clfuzz.kernels.ir.naming import numbered
from clfuzz.kernels.ir.parser import PROGRAM_VARIABLES, parse
from clfuzz.kernels.ir.printer import show_record
from clfuzz.kernels.ir.pruning import pruned
from clfuzz.kernels.ir.types import UINT, Array

# The percent of fragments that have each feature, and of kernels.
_OF_FRAGMENTS = {
    "ifs": 75, "loops": 45, "switches": 20, "jumps": 40, "helpers": 22, "tiles": 60, "idioms": 15, "arrays": 40,
    "structs": 25, "unions": 12, "vectors": 25, "integers": 30, "floats": 12, "pointers": 30, "atomics": 12,
    "async": 8, "global": 25, "local": 15, "constant": 15, "printf": 3,
}  # fmt: skip
_OF_KERNELS = {"barriers": 55, "groups": 25, "guarded": 22, "required size": 10, "skeleton": 20}
_OF_NEWER_KERNELS = {
    "generic": (35, GENERIC), "variables": (30, PROGRAM_VARIABLES), "sub-groups": (20, SUB_GROUPS),
    "collectives": (35, "work_group_collective_functions"), "linear ids": (20, ""),
}  # fmt: skip
_SWEEPING, _SWEEPS = 10, 24  # the percent of kernels that are sweeps, and the fragments of one
_SPARE = 16  # words at the end of `out` that nothing writes
_OWN_DATA = {
    "global": data.own_global,
    "local": data.own_local,
    "constant": data.constant_data,
    "variables": data.program_variables,
}


def _some(choices: Choices, chances: dict[str, int]) -> set[str]:
    return {feature for feature, percent in chances.items() if choices.below(100) < percent}


def _features(choices: Choices, limits: Limits, options: str) -> frozenset[str]:
    newer = "-cl-std" in options
    offered = {
        name: percent
        for name, (percent, needs) in _OF_NEWER_KERNELS.items()
        if needs in ("", *limits.c_features)
    }
    if choices.below(100) < _SWEEPING:
        return frozenset({"sweeps"})
    features = _some(choices, _OF_KERNELS) | _some(choices, offered if newer else {})
    if not limits.sub_group_sizes:
        features.discard("sub-groups")
    if "sub-groups" in features:
        features = features - {"linear ids"} | {"groups"}
    if (
        newer
        and limits.non_uniform_groups
        and launches.EVEN_GROUPS not in options
        and features.isdisjoint({"sub-groups", "required size"})
    ):
        features.add("uneven")
    if any(option in options for option in launches.FLOAT_OPTIONS):
        features.add("relaxed")
    if features & {"collectives", "skeleton"}:
        features.add("barriers")
    return frozenset(features)


def _linear(dimensions: int, position: str, size: str) -> str:
    text = position.format(dimensions - 1)
    for axis in reversed(range(dimensions - 1)):
        text = f"({text}) * {size}({axis}) + {position.format(axis)}"
    return text


def _ids(w: Writer, sub_group: int) -> str:
    offset = " - get_global_offset({0})" * (w.dimensions > 1 or w.choices.below(2))
    i = _linear(w.dimensions, f"(get_global_id({{0}}){offset})", "get_global_size")
    local = _linear(w.dimensions, "get_local_id({0})", "get_local_size")
    if w.has("linear ids"):
        i, local = "get_global_linear_id()", "get_local_linear_id()"
    if sub_group:
        i, local = "g * n + l", f"get_sub_group_id() * {sub_group} + get_sub_group_local_id()"
    size = " * ".join(f"get_local_size({axis})" for axis in range(w.dimensions))
    group = _linear(w.dimensions, "get_group_id({0})", "get_num_groups")
    return f"uint l = {local}; uint n = {size}; uint g = {group}; uint i = {i};"


def _fragment(w: Writer, size: int, *, is_last: bool) -> None:
    """Only the last may return early, or the others would seldom run."""
    of_kernel, outer = w.features, len(w.variables)
    w.features |= _some(w.choices, _OF_FRAGMENTS) - ({"printf"} if w.limits.prints_elsewhere else set())
    if w.has("skeleton"):
        w.features = of_kernel | {"ifs"} | w.features & {"loops", "switches", "jumps"}
    if w.has("relaxed"):
        w.features -= {"floats"}
    if not (w.has("barriers") or w.has("groups")):
        w.features -= {"local"}
    returns = [Exit("return;", not w.together)] * is_last
    with w.block("", *returns):
        for feature, draw in _OWN_DATA.items():
            with suppress(Unsuitable):
                draw(w) if feature in w.features else None
        for kind in (UINT, None, None)[: w.choices.between(1, 3)]:
            with suppress(Unsuitable):
                data.declare(w, kind)
        with suppress(Unsuitable):
            sharing.new_tile(w) if w.has("barriers") and w.has("tiles") else None
        flow.statements(w, size)
        together = w.together
        if is_last and w.has("jumps", 2):  # no barrier follows, so any work-items may leave
            w.together, w.exits = False, [Exit("return;", True)]
            flow.statements(w, 3)
        for variable in w.variables[outer:]:
            if variable.space == "local" or (variable.writable and not variable.space):
                data.show(w, variable.text, variable.type)
        for tile in w.tiles:
            data.show(w, tile.at("l"), tile.element)
        w.together = together
    w.features = of_kernel


def _body(w: Writer, fragments: int) -> None:
    w.variables = [
        Variable("in", Array(UINT, ITEMS), "global", writable=False),
        *(Variable(name, UINT, writable=False, uniform=True) for name in "ab"),
        *flow.ids(w),
    ]
    if "sweeps" in w.features:
        for _ in range(_SWEEPS):
            sweeps.sweep(w)
        return
    if "guarded" in w.features and fragments == 1:
        w.features -= {"barriers", "skeleton"}
        if w.choices.one_in(3):
            w.add(f"if ({idioms.guard(w)}) return;")
        with w.block(f"if ({idioms.guard(w)})", varying=True):
            _fragment(w, w.choices.below(4), is_last=True)
        return
    w.together = "barriers" in w.features or "sub-groups" in w.features or w.choices.one_in(2)
    for left in reversed(range(fragments)):
        most = 14 if fragments == 1 and not w.has("skeleton") else 8
        _fragment(w, w.choices.between(3, most), is_last=not left)


def draw_options(choices: Choices, limits: Limits) -> str:
    """Kernels that are built together share them, so they come first."""
    language = choices.pick(limits.c_versions) if limits.c_versions and choices.below(2) else 0
    options = [f"-cl-std=CL{language // 10}.{language % 10}"] * bool(language)
    if language and limits.non_uniform_groups and choices.below(3):
        options.append(launches.EVEN_GROUPS)
    options += (option for option in (*HARMLESS_OPTIONS, *launches.FLOAT_OPTIONS) if choices.one_in(16))
    return " ".join(options)


def draw_kernel(choices: Choices, limits: Limits, options: str, fragments: int = 1, number: int = 1) -> str:
    """Kernels with different `number`s can be joined into one program."""
    w = Writer(choices, limits, _features(choices, limits, options))
    w.dimensions = 3 if w.has("linear ids") else choices.pick((1, 1, 1, 1, 1, 2, 2, 3))
    sub_group, attributes = 0, []
    if w.has("sub-groups"):
        sub_group = choices.pick(
            [size for size in limits.sub_group_sizes if size <= ITEMS // 2] or limits.sub_group_sizes
        )
        attributes.append(f"intel_reqd_sub_group_size({sub_group})")
    if w.has("required size"):
        sides = (*launches.draw_group(choices, limits, 1 if sub_group else w.dimensions), 1, 1)[:3]
        attributes.append(f"reqd_work_group_size{sides}")
    w.ids = _ids(w, sub_group)
    _body(w, fragments)
    params = (
        f"global uint out[{w.slots * ITEMS + _SPARE}], const global uint in[{ITEMS}]",
        *w.params,
        "uint a, uint b, int shift, int limit",
    )
    head = (
        f"{' '.join(f'__attribute__(({each}))' for each in attributes)} kernel void test({', '.join(params)})"
    )
    text = "\n".join(
        (
            *map(show_record, w.records),
            *w.top,
            f"{head} {{",
            *(f"{each};" for each in w.locals),
            w.ids,
            *w.lines,
            "}",
        )
    )
    return numbered(pruned(parse(text).unit), number)
