"""Fragments that give one integer function or operator the values at which it turns, in one of its overloads.

There are well over a thousand overloads, each with its own code in a driver, and an ordinary fragment calls few.
"""

from collections.abc import Callable

from clfuzz.kernels.ir.draw.values import as_word
from clfuzz.kernels.ir.draw.writer import Writer
from clfuzz.kernels.ir.launches import ITEMS
from clfuzz.kernels.ir.pure_functions import LANEWISE
from clfuzz.kernels.ir.types import (
    INTEGERS,
    LANES,
    SIGNED,
    UNSIGNED,
    Number,
    Scalar,
    Vector,
    element_of,
    lanes_of,
    with_lanes,
)

_VALUES, _SHOWN = 4, 4  # scalars to make the arguments of, and words of a vector result


def _extreme(w: Writer, element: Scalar, *, is_constant: bool) -> str:
    """A number of any magnitude and sign; mostly one at or just beyond an end of its type, or of half of it."""
    bits, width = UNSIGNED[element.size], 8 * element.size
    source = (
        f"{w.choices.below(1 << 32)}u" if is_constant else f"in[(i + {w.choices.below(ITEMS)}) % {ITEMS}]"
    )
    w.add(f"uint {(x := w.name('x'))} = {source};")
    suffix, wide = ("UL", "ulong") if element.size == 8 else ("u", "uint")
    start = f"{bits.most}{suffix}"
    if w.choices.one_in(3):
        start = f"({x} * 0x9e3779b97f4a7c15UL)" if element.size == 8 else f"({x} >> {32 - width})"
    shifts = w.pick((width // 2 + 1, width // 2 + 1, width - 1))
    text = f"({bits.name})((({start} >> ({x} & {shifts})) ^ -({wide})({x} >> 6 & 1)) + ({x} >> 7 & 1))"
    w.add(
        f"{element.name} {(name := w.name('e'))} = {text if element == bits else f'as_{element.name}({text})'};"
    )
    return name


def _call(w: Writer, kind: Number, args: list[str]) -> tuple[str, Number]:
    element = element_of(kind)
    total = [name for name, each in LANEWISE.items() if each.is_total and each.takes(element)]
    name, (a, b, c) = w.pick((*total, "select", "clamp")), args
    if name in ("select", "clamp"):
        return f"select({a}, {b}, {c})" if name == "select" else f"clamp({a}, min({b}, {c}), {c})", kind
    function = LANEWISE[name]
    return f"{name}({', '.join(args[: function.arity])})", with_lanes(
        function.result(element), lanes_of(kind)
    )


def _conversion(w: Writer, kind: Number, args: list[str]) -> tuple[str, Number]:
    target = with_lanes(w.pick(INTEGERS), lanes_of(kind))
    saturates = element_of(target).kind == "i" or w.choices.below(3)
    return f"convert_{target.name}{'_sat' * bool(saturates)}({args[0]})", target


def _operation(w: Writer, kind: Number, args: list[str]) -> tuple[str, Number]:
    element, (a, b, _) = element_of(kind), args
    operator = w.one_of("/ % >> < >=" + " << * -" * (element.kind == "u"))
    if operator in ("/", "%"):  # neither 0 nor -1
        b = f"(({b} | ({kind.name})(3)) ^ ({kind.name})(2))"
    if isinstance(kind, Vector):
        is_test = operator in ("<", ">=")
        return f"{a} {operator} {b}", Vector(SIGNED[element.size], kind.lanes) if is_test else kind
    if element.kind == "u" and element.size < 4:  # as an int it could overflow
        a = f"(uint){a}"
    return f"({kind.name})({a} {operator} {b})", kind


_USES: tuple[Callable[[Writer, Number, list[str]], tuple[str, Number]], ...] = (
    *[_call] * 5,
    *[_conversion] * 2,
    _operation,
)


def sweep(w: Writer) -> None:
    element = w.pick(INTEGERS)
    kind = with_lanes(element, w.pick((1, *LANES)))
    is_constant = w.choices.one_in(4)  # a compiler folds those with code of its own
    with w.block(""):
        numbers = [_extreme(w, element, is_constant=is_constant) for _ in range(_VALUES)]
        args = numbers[:3]
        if isinstance(kind, Vector):
            rows = ([first, *(w.pick(numbers) for _ in range(kind.lanes - 1))] for first in args)
            args = [f"({kind.name})({', '.join(row)})" for row in rows]
        text, result = w.pick(_USES)(w, kind, args)
        w.add(f"{result.name} {(name := w.name('r'))} = {text};")
        if isinstance(result, Vector):
            for _ in range(_SHOWN):
                w.result(as_word(w, name, result))
        else:
            w.result(f"(uint){name}")
            if result.size == 8:
                w.result(f"(uint)({name} >> 32)")
